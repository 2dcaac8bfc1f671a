import { getValue } from "../expression/frame.ts";
import type { Mark } from "../protocol.ts";
import { formatMessage, formatNumber } from "../text/format.ts";
import { getDistance, type Point } from "./geometry.ts";
import { type Projection, projectPath, projectPoints } from "./marks.ts";

const MAX_DISTANCE_PIXELS = 10;

/** Return the coordinates of the example or the step nearest to `pointer`, or "" if none is close. */
export function describeNearestPoint(pointer: Point, marks: Mark[], projection: Projection): string {
  const { frame } = projection;
  const { ticks, ticks_per_step: ticksPerStep, unit } = frame.timeline;
  let minDistance = MAX_DISTANCE_PIXELS;
  let description = "";
  for (const mark of marks) {
    if (mark.kind !== "points" && mark.kind !== "path") continue;
    const isPath = mark.kind === "path";
    const pixels = isPath
      ? projectPath(mark, projection).slice(0, frame.showsFuture ? undefined : frame.position + 1)
      : projectPoints(mark, projection);
    for (const [i, pixel] of pixels.entries()) {
      const distance = getDistance(pixel, pointer);
      if (!(distance < minDistance)) continue;
      minDistance = distance;
      const x = formatNumber(isPath ? getValue(mark.x, frame, i) : getValue(mark.x[i], frame));
      const y = formatNumber(isPath ? getValue(mark.y, frame, i) : getValue(mark.y[i], frame));
      description = isPath
        ? formatMessage("{unit} {step}: ({x}, {y})", { x, y, unit, step: Math.floor(ticks[i] / ticksPerStep) })
        : formatMessage("({x}, {y})", { x, y });
    }
  }
  return description;
}
