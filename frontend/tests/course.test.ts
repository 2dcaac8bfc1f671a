import assert from "node:assert/strict";
import { test } from "node:test";
import { findAnswerRange, gradeAnswer } from "../src/course/grading.ts";
import { ProgressStore, type ScreenRecord } from "../src/course/progress.ts";
import type { NumberTask } from "../src/protocol.ts";

const TASK: NumberTask = {
  kind: "number",
  prompt: "",
  hint: "",
  label: "",
  correct: { low: 0.3, high: 0.3, response: "right" },
  mistakes: [{ low: -0.3, high: -0.3, response: "sign" }],
  working: [],
};
const EMPTY_RECORD: ScreenRecord = { answer: "", helpLevel: 0, isSolved: false, values: {}, tick: 0 };

function listHelpLevels(answers: string[]): number[] {
  const record = { ...EMPTY_RECORD };
  return answers.map((answer) => Object.assign(record, gradeAnswer(TASK, record, answer)).helpLevel);
}

function createStorage(text: string | null = null) {
  return {
    getItem: () => text,
    setItem(_key: string, value: string) {
      text = value;
    },
  };
}

test("every way of typing a value finds its range", () => {
  for (const text of ["0.3", "0,3", ".30", "3/10", "−3/−10", "0.03/0.1", "0,9 / 3", "3e-1"]) {
    assert.equal(findAnswerRange(TASK, text)?.response, "right", text);
  }
  assert.equal(findAnswerRange(TASK, "−0,3")?.response, "sign");
  for (const text of ["0.31", "", "3/0", "3/10/1", "x"]) assert.equal(findAnswerRange(TASK, text), undefined, text);
});

test("wrong answers get the cause, then the hint, then the working", () => {
  assert.deepEqual(listHelpLevels(["-0.3", "5", "6", "7"]), [0, 1, 2, 2]);
  assert.deepEqual(listHelpLevels(["5", "-0.3"]), [1, 2]);
});

test("a solved task stays solved", () => {
  const solved = { ...EMPTY_RECORD, ...gradeAnswer(TASK, EMPTY_RECORD, "0.3") };
  assert.deepEqual({ ...solved, ...gradeAnswer(TASK, solved, "5") }, { ...EMPTY_RECORD, answer: "5", isSolved: true });
});

test("two tabs keep each other's records", () => {
  const storage = createStorage();
  const [first, second] = [new ProgressStore(() => storage), new ProgressStore(() => storage)];
  first.updateRecord("cost", { answer: "1" });
  second.updateRecord("sum", { answer: "2" });
  assert.deepEqual([second.readRecord("cost").answer, first.readRecord("sum").answer], ["1", "2"]);
});

test("the first stored format is read", () => {
  const record = { answer: "7/3", helpLevel: 1, isSolved: true, values: { theta1: 2 }, tick: 3 };
  const stored = { lastScreen: { id: "sum", title: "Sum" }, quizId: "quiz-2-1", records: { sum: record } };
  const store = new ProgressStore(() => createStorage(JSON.stringify(stored)));
  assert.deepEqual([store.readProgress(), store.readRecord("sum")], [stored, record]);
});

test("corrupt storage counts as empty", () => {
  for (const text of ["{", "7", '{"records": null}', '{"records": {"cost": {"answer": 5, "values": null}}}']) {
    assert.deepEqual(new ProgressStore(() => createStorage(text)).readRecord("cost"), EMPTY_RECORD, text);
  }
});

test("without storage, progress lasts in memory", () => {
  const store = new ProgressStore(() => {
    throw new Error("SecurityError");
  });
  store.updateRecord("cost", { isSolved: true });
  assert.deepEqual([store.readRecord("cost").isSolved, store.isPersistent], [true, false]);
});
