import assert from "node:assert/strict";
import { test } from "node:test";
import type { Point } from "../src/charts/geometry.ts";
import { LabelLayout } from "../src/charts/labels.ts";
import { createRng } from "./random.ts";

const BOX = { left: 0, top: 0, right: 400, bottom: 300 };
const ANCHOR: Point = [200, 150];

test("a label goes above its anchor, or below if something is there", () => {
  assert.deepEqual(new LabelLayout(BOX).placeLabel([ANCHOR], 20, 8, 6), [200, 136]);
  const layout = new LabelLayout(BOX);
  layout.addObstacles([[200, 136]], 4);
  assert.deepEqual(layout.placeLabel([ANCHOR], 20, 8, 6), [200, 164]);
});

test("five labels of one anchor do not overlap, even at an edge or in a corner", () => {
  for (const anchor of [ANCHOR, [2, 0], [200, 0], [400, 300]] as Point[]) {
    const layout = new LabelLayout(BOX);
    const centres = Array.from({ length: 5 }, () => layout.placeLabel([anchor], 70, 8, 10) as Point);
    for (const [i, a] of centres.entries()) {
      for (const b of centres.slice(0, i)) assert.ok(Math.abs(a[0] - b[0]) >= 140 || Math.abs(a[1] - b[1]) >= 16);
    }
  }
});

test("a contour level is omitted if it does not fit, and a name is not", () => {
  const layout = new LabelLayout(BOX);
  layout.addObstacles([ANCHOR], 100);
  assert.equal(layout.placeLabel([ANCHOR], 20, 8, 0), null);
  assert.deepEqual(layout.placeLabel([ANCHOR, [50, 20]], 20, 8, 0), [50, 20]);
  assert.notEqual(layout.placeLabel([ANCHOR], 20, 8, 6), null);
});

test("a label stays inside the box wherever its anchor is", () => {
  const rng = createRng(4);
  const layout = new LabelLayout(BOX);
  for (let i = 0; i < 200; i++) {
    const [x, y] = layout.placeLabel([[400 * rng(), 300 * rng()]], 30, 8, 6) as Point;
    assert.ok(Math.abs(x - 200) <= 170.001 && Math.abs(y - 150) <= 142.001, `${x}, ${y}`);
  }
});
