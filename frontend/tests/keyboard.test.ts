import assert from "node:assert/strict";
import { test } from "node:test";
import { type ControlKind, type FocusState, isKeyForControl } from "../src/input/keyboard.ts";

const CONTROLS: (ControlKind | undefined)[] = [undefined, "text", "slider", "select", "button", "table"];

function listControlsTaking(key: string, state: Partial<FocusState> = {}) {
  return CONTROLS.filter((control) =>
    isKeyForControl(key, { control, isReachedByTab: false, isEditFinished: false, ...state }),
  );
}

test("no control takes Page Down or Page Up", () => {
  for (const key of ["PageDown", "PageUp"]) {
    assert.deepEqual([listControlsTaking(key), listControlsTaking(key, { isReachedByTab: true })], [[], []]);
  }
});

test("Space activates a button or a select only if it was reached by Tab", () => {
  assert.deepEqual(listControlsTaking(" "), ["text"]);
  assert.deepEqual(listControlsTaking(" ", { isReachedByTab: true }), ["text", "select", "button"]);
});

test("arrow keys move a select or a table only if it was reached by Tab", () => {
  assert.deepEqual(listControlsTaking("ArrowRight"), ["text", "slider"]);
  assert.deepEqual(listControlsTaking("ArrowRight", { isReachedByTab: true }), ["text", "slider", "select", "table"]);
});

test("Space leaves a field whose edit is finished, and the arrow keys do not", () => {
  assert.deepEqual(listControlsTaking(" ", { isEditFinished: true }), []);
  assert.deepEqual(listControlsTaking("ArrowLeft", { isEditFinished: true }), ["text", "slider"]);
});

test("a popup of the host takes every key", () => {
  for (const key of [" ", "PageDown", "ArrowLeft"]) {
    assert.ok(isKeyForControl(key, { control: "popup", isReachedByTab: false, isEditFinished: false }), key);
  }
});
