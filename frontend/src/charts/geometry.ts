export type Point = [x: number, y: number];
export type Segment = [start: Point, end: Point];

export interface Box {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

export function getDistance(a: Point, b: Point): number {
  return Math.hypot(a[0] - b[0], a[1] - b[1]);
}

export function clamp(value: number, low: number, high: number): number {
  return Math.max(low, Math.min(high, value));
}

export function interpolatePoint(a: Point, b: Point, fraction: number): Point {
  return [a[0] + fraction * (b[0] - a[0]), a[1] + fraction * (b[1] - a[1])];
}

/** The box is widened by half a pixel, so that a point on its edge survives rounding. */
export function containsPoint({ left, top, right, bottom }: Box, point: Point): boolean {
  return point[0] >= left - 0.5 && point[0] <= right + 0.5 && point[1] >= top - 0.5 && point[1] <= bottom + 0.5;
}

/** Return the part of the segment from `a` to `b` inside `box`. A canvas cannot stroke towards 1e300. */
export function clipSegment(box: Box, a: Point, b: Point): Segment | null {
  if (containsPoint(box, a) && containsPoint(box, b)) return [a, b];
  const dx = b[0] - a[0];
  const dy = b[1] - a[1];
  if (!Number.isFinite(dx + dy)) return null;
  const edges = [
    [-dx, a[0] - box.left],
    [dx, box.right - a[0]],
    [-dy, a[1] - box.top],
    [dy, box.bottom - a[1]],
  ];
  let entry = 0;
  let exit = 1;
  for (const [velocity, clearance] of edges) {
    if (velocity < 0) entry = Math.max(entry, clearance / velocity);
    else if (velocity > 0) exit = Math.min(exit, clearance / velocity);
    else if (clearance < 0) return null;
  }
  const segment: Segment = [interpolatePoint(a, b, entry), interpolatePoint(a, b, exit)];
  return entry <= exit && segment.every((end) => containsPoint(box, end)) ? segment : null;
}

/** Return the part of a polygon inside `box`. */
export function clipPolygon(box: Box, vertices: Point[]): Point[] {
  const edges = [
    [0, box.left, 1],
    [0, box.right, -1],
    [1, box.top, 1],
    [1, box.bottom, -1],
  ];
  return edges.reduce(
    (polygon, [axis, edge, sign]) =>
      polygon.flatMap((a, i) => {
        const b = polygon[(i + 1) % polygon.length];
        const depthA = sign * (a[axis] - edge);
        const depthB = sign * (b[axis] - edge);
        const inside = depthA >= 0 ? [a] : [];
        return depthA * depthB < 0 ? [...inside, interpolatePoint(a, b, depthA / (depthA - depthB))] : inside;
      }),
    vertices,
  );
}

/** Return points about `spacing` pixels apart along the part of a polyline inside `box`. */
export function samplePolyline(box: Box, points: Point[], spacing: number): Point[] {
  return points.slice(1).flatMap((point, i) => {
    const segment = clipSegment(box, points[i], point);
    if (!segment) return [];
    const count = Math.ceil(getDistance(...segment) / spacing);
    return Array.from({ length: count }, (_, j) => interpolatePoint(...segment, (j + 0.5) / count));
  });
}
