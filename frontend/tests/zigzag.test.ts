import assert from "node:assert/strict";
import { test } from "node:test";
import { getDistance, type Point } from "../src/charts/geometry.ts";
import { thinZigzag } from "../src/charts/zigzag.ts";

const MIN_GAP = 10;

function createPoints(getPoint: (i: number) => Point): Point[] {
  return Array.from({ length: 400 }, (_, i) => getPoint(i));
}

test("a dense zigzag keeps its ends, its alternation and its outline", () => {
  const points = createPoints((i) => [i / 2, 100 * (i % 2)]);
  const isDrawn = thinZigzag(points, MIN_GAP);
  const drawn = points.filter((_, i) => isDrawn[i]);
  assert.ok(drawn.length < 60);
  assert.deepEqual([drawn[0], drawn.at(-1)], [points[0], points.at(-1)]);
  assert.ok(drawn.every(([, y], i) => y === 100 * (i % 2)));
  assert.ok(points.every((point) => drawn.some((other) => getDistance(point, other) < MIN_GAP)));
});

test("a smooth path, a sparse zigzag and a short path are drawn whole", () => {
  const paths = [createPoints((i) => [i / 2, i]), createPoints((i) => [6 * i, 100 * (i % 2)]), [[0, 0] as Point]];
  for (const points of paths) assert.ok(thinZigzag(points, MIN_GAP).every(Boolean));
});
