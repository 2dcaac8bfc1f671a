import assert from "node:assert/strict";
import { type TestContext, test } from "node:test";
import type { AnyCommand } from "../protocol.ts";
import { type PendingRequest, PING_INTERVAL_MS, RESPONSE_TIMEOUT_MS, RequestQueue } from "./request_queue.ts";

const createAction = (action: string, value: number, is_final = true): AnyCommand => ({
  kind: "action",
  action,
  value,
  is_final,
});
const createSet = (values: Record<string, number>, is_final: boolean): AnyCommand => ({
  kind: "set",
  values,
  is_final,
});

function createFixture(context: TestContext) {
  context.mock.timers.enable({ apis: ["setTimeout"] });
  const state = { sent: [] as PendingRequest[], pingCount: 0, delayMs: 0 };
  const queue = new RequestQueue({
    send: (request) => state.sent.push(request),
    ping: () => state.pingCount++,
    getDelay: () => state.delayMs,
  });
  const drain = () => {
    while (queue.requests.length) queue.complete(() => {});
    return state.sent.map((request) => request.command);
  };
  return { queue, state, drain, advance: (ms: number) => context.mock.timers.tick(ms) };
}

test("requests are sent in order, one at a time, and equal actions are all sent", (context) => {
  const { queue, state, drain } = createFixture(context);
  const commands = [1, 2, 2].map((value) => createAction("add", value));
  for (const command of commands) queue.enqueue(command);
  assert.equal(state.sent.length, 1);
  assert.deepEqual(drain(), commands);
});

test("a drag sends the position in flight and its release", (context) => {
  const { queue, drain } = createFixture(context);
  for (const value of [1, 2, 3, 4]) queue.enqueue(createAction("move", value, value === 4));
  assert.deepEqual(drain(), [createAction("move", 1, false), createAction("move", 4)]);
});

test("a setting is superseded only by a later value of itself", (context) => {
  const { queue, drain } = createFixture(context);
  const commands = [createSet({ a: 1 }, true), createSet({ b: 1 }, true), createSet({ a: 2 }, true)];
  for (const command of [...commands, createSet({ a: 3 }, true)]) queue.enqueue(command);
  assert.deepEqual(drain(), [...commands.slice(0, 2), createSet({ a: 3 }, true)]);
});

test("an overdue request causes pings, and is retransmitted with its id and twice the timeout", (context) => {
  const { queue, state, advance } = createFixture(context);
  queue.enqueue({ kind: "open" });
  advance(RESPONSE_TIMEOUT_MS);
  advance(PING_INTERVAL_MS);
  assert.deepEqual([state.sent.length, state.pingCount], [1, 2]);
  queue.retransmit();
  assert.equal(state.sent[1]?.id, state.sent[0]?.id);
  advance(2 * RESPONSE_TIMEOUT_MS - 1);
  assert.equal(state.pingCount, 2);
  advance(1);
  assert.equal(state.pingCount, 3);
  queue.complete(() => {});
  advance(60_000);
  assert.equal(state.pingCount, 3);
});

test("an exception while a response is applied does not stop the queue", (context) => {
  const { queue, state } = createFixture(context);
  queue.enqueue(createAction("a", 1));
  queue.enqueue(createAction("b", 1));
  assert.throws(() => queue.complete(() => assert.fail("in apply")));
  assert.equal(state.sent.length, 2);
});

test("a request that is enqueued while a response is applied is sent once", (context) => {
  const { queue, state } = createFixture(context);
  queue.enqueue(createAction("a", 1));
  queue.complete(() => queue.enqueue(createAction("b", 1)));
  assert.equal(state.sent.length, 2);
});

test("a restart discards changes, keeps file transfers, and waits to be retransmitted", (context) => {
  const { queue, state } = createFixture(context);
  queue.enqueue(createAction("a", 1));
  queue.enqueue(createAction("save-more", 1), () => {});
  queue.restartWith({ kind: "open" });
  assert.equal(state.sent.length, 1);
  assert.deepEqual(
    queue.requests.map((request) => request.command),
    [{ kind: "open" }, createAction("save-more", 1)],
  );
});

test("a delayed request is sent when its delay has passed", (context) => {
  const { queue, state, advance } = createFixture(context);
  state.delayMs = 400;
  queue.enqueue(createAction("a", 1));
  state.delayMs = 0;
  advance(399);
  assert.equal(state.sent.length, 0);
  advance(1);
  assert.equal(state.sent.length, 1);
});
