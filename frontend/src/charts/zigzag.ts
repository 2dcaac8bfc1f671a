import { getDistance, type Point } from "./geometry.ts";

/** The first steps show how a zigzag begins, so they are always drawn. */
const EXACT_POINT_COUNT = 8;

/**
 * Return for each of `points` whether to draw it. A jump and its return are omitted while both land within `minGap` of
 * the last ones drawn, so a dense zigzag keeps its outline and does not become a solid block.
 */
export function thinZigzag(points: Point[], minGap: number): boolean[] {
  const isDrawn = points.map(() => true);
  let [first, second] = points.slice(EXACT_POINT_COUNT - 2, EXACT_POINT_COUNT);
  for (let i = EXACT_POINT_COUNT; i < points.length - 2; i++) {
    const isRepeated =
      getDistance(first, second) > 2 * minGap &&
      getDistance(first, points[i]) < minGap &&
      getDistance(second, points[i + 1]) < minGap;
    if (isRepeated) {
      isDrawn.fill(false, i, i + 2);
      i++;
    } else {
      [first, second] = [second, points[i]];
    }
  }
  return isDrawn;
}
