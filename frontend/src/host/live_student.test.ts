import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate } from "node:timers/promises";
import type { FollowClass, PagePayload, PollState, Result, StudentUpdate } from "../protocol.ts";
import type { Connection } from "./live_class.ts";
import { StudentClient } from "./live_student.ts";

function createUpdate(version: number, pageId: string, changes: Partial<StudentUpdate> = {}): StudentUpdate {
  const page = pageId as unknown as PagePayload;
  const poll = { round_id: "round", phase: "asking" } as PollState;
  return { kind: "student_update", epoch: "first", version, page_id: pageId, page, poll, is_ended: false, ...changes };
}

/** Return a student who has joined, with the requests that await a response and the pages that were shown. */
async function joinClass() {
  sessionStorage.clear();
  const requests: { command: FollowClass; resolve: (result: Result) => void }[] = [];
  const shownPages: unknown[] = [];
  const connection = {
    player: { showPage: (page: unknown) => shownPages.push(page), setStatus() {}, showError() {} },
    call: (command: FollowClass) => new Promise((resolve) => requests.push({ command, resolve })),
  };
  const student = new StudentClient(connection as unknown as Connection, () => {});
  const respond = async (update: StudentUpdate, error = "") => {
    requests.shift()?.resolve({ kind: "follow", update, error });
    await setImmediate();
  };
  student.followCode("CODE");
  await respond(createUpdate(1, "a"));
  return { student, requests, shownPages, respond };
}

test("an update that was overtaken is ignored", async () => {
  const { student, shownPages } = await joinClass();
  student.receiveFeedUpdate(createUpdate(3, "c"));
  student.receiveFeedUpdate(createUpdate(2, "b"));
  assert.deepEqual(shownPages, ["a", "c"]);
});

test("a page that the feed skipped is requested", async () => {
  const { student, requests, shownPages, respond } = await joinClass();
  student.receiveFeedUpdate(createUpdate(3, "b", { page: null }));
  assert.equal(requests[0].command.page_id, "a");
  await respond(createUpdate(3, "b"));
  assert.deepEqual(shownPages, ["a", "b"]);
});

test("of several quick changes of a vote, the last is sent", async () => {
  const { student, requests, respond } = await joinClass();
  for (const choice of [0, 1, 2]) student.submitResponse({ choice });
  await respond(createUpdate(1, "a"));
  assert.deepEqual(
    requests.map(({ command }) => command.response?.choice),
    [2],
  );
  await respond(createUpdate(1, "a"));
  assert.deepEqual([student.response?.choice, student.pendingResponse, requests], [2, null, []]);
});

test("a refused response leaves the counted one in place", async () => {
  const { student, respond } = await joinClass();
  student.submitResponse({ choice: 1 });
  await respond(createUpdate(1, "a"));
  student.submitResponse({ choice: 0 });
  await respond(createUpdate(1, "a"), "The vote had closed.");
  assert.deepEqual([student.response?.choice, student.error], [1, "The vote had closed."]);
});

test("a restored room gets the vote again when its round returns", async () => {
  const { student, requests, respond } = await joinClass();
  student.submitResponse({ choice: 1 });
  await respond(createUpdate(1, "a"));
  student.synchronise();
  await respond(createUpdate(1, "waiting", { epoch: "second", poll: null }), "The vote had closed.");
  student.receiveFeedUpdate(createUpdate(2, "a", { epoch: "second" }));
  assert.equal(requests[0]?.command.response?.choice, 1);
});

test("the values of an earlier round are the student's own until the poll changes", async () => {
  const { student, respond } = await joinClass();
  const createRound = (version: number, id: string) =>
    createUpdate(version, "a", { poll: { round_id: id, phase: "asking" } as PollState });
  student.receiveFeedUpdate(createRound(2, "poll-1"));
  student.submitResponse({ values: ["1e-7", "-2"] });
  await respond(createRound(3, "poll-2"));
  student.submitResponse({ choice: 0 });
  await respond(createRound(3, "poll-2"));
  assert.deepEqual(student.sentVariables, { sent_0: 1e-7, sent_1: -2, sent_count: 2 });
  student.receiveFeedUpdate(createRound(4, "other-1"));
  assert.deepEqual(student.sentVariables, { sent_count: 0 });
});
