import type { Timeline, Value } from "../protocol.ts";
import type { ExpressionGraph } from "./graph.ts";
import { getElement } from "./series.ts";

/** Where to evaluate an expression. */
export interface Cursor {
  graph: ExpressionGraph;
  /** An index into the timeline's ticks, with a fraction during the transition to the next one. */
  position: number;
}

/** The state of playback that one animation frame draws. */
export interface Frame extends Cursor {
  timeline: Timeline;
  /** False while a question is open, when the rest of the run would reveal its answer. */
  showsFuture: boolean;
}

/** Return `value` at the cursor's frame. With `frameIndex`, as when a path is drawn, every frame is computed at once. */
export function getValue(value: Value, { graph, position }: Cursor, frameIndex?: number): number {
  if (frameIndex === undefined) return graph.evaluateAt(value, Math.floor(position));
  return getElement(graph.evaluate(value), frameIndex);
}

/** Interpolate linearly between the frames on either side of the cursor. */
export function interpolateValue(value: Value, cursor: Cursor): number {
  const current = getValue(value, cursor);
  const fraction = cursor.position % 1;
  return fraction
    ? current + fraction * (cursor.graph.evaluateAt(value, Math.ceil(cursor.position)) - current)
    : current;
}

/** Whether any value inside `part` of a scene is an expression, so that it can change between frames. */
export function containsExpression(part: unknown): boolean {
  return typeof part === "object" && part !== null && ("node" in part || Object.values(part).some(containsExpression));
}
