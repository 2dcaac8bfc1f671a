import assert from "node:assert/strict";
import { test } from "node:test";
import { findTextFields, RejectedFields } from "../src/input/rejected_fields.ts";
import type { TextField } from "../src/protocol.ts";

function createFields(values: Record<string, string>): TextField[] {
  return Object.entries(values).map(([action, value]) => ({ kind: "text_field", action, value }) as TextField);
}

function createRejection(values: Record<string, string>, action: string): RejectedFields {
  const rejected = new RejectedFields();
  rejected.setFields(createFields(values));
  assert.ok(rejected.rejectText(action, "3o", "Not a number."));
  return rejected;
}

function readRejection(rejected: RejectedFields, action: string): (string | undefined)[] {
  const rejection = rejected.getRejection(action);
  return [rejection?.text, rejection?.acceptedValue];
}

test("a rejection survives other changes, including a side effect on its own value", () => {
  const rejected = createRejection({ alpha: "0.1", steps: "5" }, "steps");
  rejected.setFields(createFields({ alpha: "0.2", steps: "9" }));
  rejected.setFields(createFields({ alpha: "0.3", steps: "9" }));
  assert.deepEqual(readRejection(rejected, "steps"), ["3o", "9"]);
  assert.equal(rejected.getRejection("steps")?.message, "Not a number.");
});

test("a rejection outlasts a button or Back that changes its field, and Escape then gives the new value", () => {
  const rejected = createRejection({ alpha: "0.1" }, "alpha");
  rejected.setFields(createFields({ alpha: "0.2" }));
  assert.deepEqual(readRejection(rejected, "alpha"), ["3o", "0.2"]);
});

test("a rejection outlasts the undo of its cell, and ends with the deletion of its row", () => {
  const rejected = createRejection({ "x-1": "1", "y-1": "10", "x-2": "2", "y-2": "20" }, "y-1");
  rejected.setFields(createFields({ "x-1": "1", "y-1": "15", "x-2": "2", "y-2": "20" }));
  assert.deepEqual(readRejection(rejected, "y-1"), ["3o", "15"]);
  rejected.setFields(createFields({ "x-1": "2", "y-1": "20" }));
  assert.equal(rejected.getFirstRejectedField(), undefined);
});

for (const action of ["y-1", "y-2"]) {
  test(`a rejection in ${action} outlasts a swap of the columns`, () => {
    const rejected = createRejection({ "x-1": "1", "y-1": "10", "x-2": "2", "y-2": "20" }, action);
    rejected.setFields(createFields({ "x-1": "10", "y-1": "1", "x-2": "20", "y-2": "2" }));
    assert.deepEqual(readRejection(rejected, action), ["3o", action.slice(2)]);
  });
}

test("a rejection outlasts the undo of a drag, and ends with the deletion of a page's last row", () => {
  const rejected = createRejection({ "x-1": "1", "y-1": "10", "x-2": "2", "y-2": "20" }, "y-1");
  rejected.rejectText("y-2", "4o", "Not a number.");
  rejected.setFields(createFields({ "x-1": "5", "y-1": "50", "x-2": "2", "y-2": "20" }));
  rejected.setFields(createFields({ "x-1": "5", "y-1": "50", "x-2": "3", "y-2": "30" }));
  assert.deepEqual(readRejection(rejected, "y-1"), ["3o", "50"]);
  assert.equal(rejected.getRejection("y-2"), undefined);
});

test("the rejection of an absent field is inactive until the field returns", () => {
  const rejected = createRejection({ "caption-2": "" }, "caption-2");
  rejected.setFields(createFields({ "caption-1": "" }));
  assert.equal(rejected.getFirstRejectedField(), undefined);
  rejected.setFields(createFields({ "caption-2": "" }));
  assert.equal(rejected.getRejection("caption-2")?.text, "3o");
});

test("a rejection follows its table row through a deletion and an undo", () => {
  const rows = { "x-1": "10", "x-2": "20", "x-3": "30" };
  const rejected = createRejection(rows, "x-3");
  rejected.setFields(createFields({ "x-1": "20", "x-2": "30" }));
  assert.equal(rejected.getFirstRejectedField()?.action, "x-2");
  rejected.setFields(createFields(rows));
  assert.equal(rejected.getFirstRejectedField()?.action, "x-3");
});

test("fields are found in table cells and among a chart's controls", () => {
  const [cell, control] = createFields({ cell: "", control: "" });
  const panels = [
    { kind: "table", rows: [{ cells: ["1", cell] }] },
    { kind: "chart", controls: [control] },
  ];
  assert.deepEqual(findTextFields(panels), [cell, control]);
});
