import assert from "node:assert/strict";
import { test } from "node:test";
import { clipPolygon, clipSegment, type Point } from "../src/charts/geometry.ts";
import { Scale } from "../src/charts/scale.ts";

const BOX = { left: 0, top: 0, right: 100, bottom: 100 };

test("a segment towards a huge or infinite value ends on the edge that it crosses", () => {
  for (const type of ["linear", "log"] as const) {
    const scale = new Scale(type, [1, 10], [100, 0]);
    for (const value of [1e3, 1e300, Number.MAX_VALUE, Infinity]) {
      const segment = clipSegment(BOX, [10, 50], [20, scale.toPixel(value)]);
      assert.ok(segment && Math.abs(segment[1][1]) < 1e-9, `${type} scale, value ${value}`);
    }
  }
  const pixel = new Scale("linear", [0, 1], [100, 0]).toPixel(-Infinity);
  assert.deepEqual(clipSegment(BOX, [10, 50], [20, pixel])?.[1].map(Math.round), [10, 100]);
});

test("a segment that misses the box, or ends at NaN, is not drawn", () => {
  assert.equal(clipSegment(BOX, [-10, 5], [5, -20]), null);
  assert.equal(clipSegment(BOX, [10, 50], [20, NaN]), null);
});

test("a polygon is cut at the edge of the box", () => {
  const triangle: Point[] = [
    [50, 0],
    [150, 0],
    [50, 100],
  ];
  assert.deepEqual(clipPolygon(BOX, triangle), [
    [50, 0],
    [100, 0],
    [100, 50],
    [50, 100],
  ]);
});
