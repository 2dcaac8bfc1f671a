import assert from "node:assert/strict";
import { test } from "node:test";
import { computeGridLayout } from "../src/charts/grid_layout.ts";

test("rows of different lengths share a column count, and a row of cards is not stretched", () => {
  assert.deepEqual(computeGridLayout("aab cd", ["chart", "card", "card", "card", "surface"]), {
    areas: ["a", "b", "c", "d", ""],
    hasFlexibleRow: true,
    style: {
      gridTemplateAreas: '"a a a a b b " "c c c d d d "',
      gridTemplateColumns: "repeat(6, minmax(0, 1fr))",
      gridTemplateRows: "1fr auto",
    },
  });
});
