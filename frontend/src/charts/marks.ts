import { type Frame, getValue, interpolateValue } from "../expression/frame.ts";
import type { Arrow, Contours, Curve, Dot, Line, Mark, Path, Points, Timeline } from "../protocol.ts";
import { formatMessage } from "../text/format.ts";
import { formatText } from "../text/template.ts";
import type { CanvasRenderer } from "./canvas_renderer.ts";
import { clipSegment, getDistance, interpolatePoint, type Point, type Segment, samplePolyline } from "./geometry.ts";
import type { LabelLayout } from "./labels.ts";
import type { Viewport } from "./viewport.ts";
import { thinZigzag } from "./zigzag.ts";

export interface Projection {
  viewport: Viewport;
  frame: Frame;
}

export interface DrawContext extends Projection {
  renderer: CanvasRenderer;
  labels: LabelLayout;
  /** Every mark of the chart, in either layer. */
  marks: Mark[];
}

const MAX_STEP_MARKER_COUNT = 60;
const ZIGZAG_GAP_IN_WIDTHS = 5;
const CONTOUR_SEGMENT_COUNT = 120;

export function drawMark(mark: Mark, context: DrawContext): void {
  if (!getValue(mark.visibility, context.frame)) return;
  const anchors = drawShape(mark, context);
  const gap = mark.kind === "dot" ? mark.size + 4 : mark.kind === "path" ? 10 : 6;
  context.labels.addLabel(formatText(mark.label, context.frame), anchors, mark.color, gap);
}

export function projectPoints({ x, y }: Points | Curve, { viewport, frame }: Projection): Point[] {
  return x.map((value, i) => viewport.toPixel(getValue(value, frame), getValue(y[i], frame)));
}

/** Return a path's pixel at each frame, up to the first frame after it leaves the viewport for the last time. */
export function projectPath({ x, y }: Path, { viewport, frame }: Projection): Point[] {
  const points = frame.timeline.ticks.map((_, i) => viewport.toPixel(getValue(x, frame, i), getValue(y, frame, i)));
  const exitIndex = points.findLastIndex((point) => viewport.contains(point)) + 1;
  const exit = points[exitIndex];
  // A cost is NaN when its terms overflow with opposite signs. It is never negative, so it leaves upwards.
  if (exit && Number.isNaN(exit[1])) exit[1] = viewport.y.toPixel(Infinity);
  return points.slice(0, exitIndex + 1);
}

/** Return the label for a path that is outside its chart from `frameIndex` on: diverged, or else `isTooSmall`. */
export function describeExit(timeline: Timeline, frameIndex: number, isTooSmall = false): string {
  const { ticks, ticks_per_step: ticksPerStep, unit } = timeline;
  const isExact = ticks[frameIndex] - ticks[frameIndex - 1] === 1;
  const slots = { unit, step: Math.ceil(ticks[frameIndex] / ticksPerStep) };
  if (isTooSmall) return formatMessage("too small to draw from {unit} {step}", slots);
  return formatMessage(isExact ? "leaves at {unit} {step}" : "leaves by {unit} {step}", slots);
}

/** Draw `mark` without its label, and return the label's anchors, best first. */
function drawShape(mark: Mark, context: DrawContext): Point[] {
  switch (mark.kind) {
    case "points":
      return drawPoints(mark, context);
    case "curve":
      return drawCurve(mark, context);
    case "contours":
      return drawContours(mark, context);
    case "line":
      return drawLine(mark, context);
    case "path":
      return drawPath(mark, context);
    case "arrow":
      return drawArrow(mark, context);
    case "dot":
      return drawDot(mark, context);
  }
}

function sampleSegment(segment: Segment, fractions: number[]): Point[] {
  return fractions.map((fraction) => interpolatePoint(...segment, fraction));
}

/** Return up to five of `points`, from the middle outwards. */
function selectAnchors(points: Point[]): Point[] {
  return [0.5, 0.7, 0.3, 0.85, 0.15].map((fraction) => points[Math.floor(fraction * points.length)]).filter(Boolean);
}

function drawPoints(mark: Points, context: DrawContext): Point[] {
  const points = projectPoints(mark, context).filter((point) => context.viewport.contains(point));
  context.renderer.drawSymbols(points, mark, mark.size, points.length > 150 ? 0.55 : 0.9);
  context.labels.addObstacles(points.slice(0, 150), mark.size);
  return selectAnchors(points);
}

function drawCurve(mark: Curve, context: DrawContext): Point[] {
  const polylines: Point[][] = [[]];
  for (const point of projectPoints(mark, context)) {
    if (Number.isNaN(point[0])) polylines.push([]);
    else polylines[polylines.length - 1].push(point);
  }
  if (mark.fill) context.renderer.fillPolygons(polylines, mark.color, mark.fill);
  if (mark.width) context.renderer.strokePolylines(polylines, mark);
  return mark.label ? selectAnchors(samplePolyline(context.viewport.box, polylines[0], 10)) : [];
}

function drawContours(mark: Contours, { renderer, viewport, labels }: DrawContext): Point[] {
  const { centre, first_axis: first, second_axis: second, radii } = mark;
  const { box } = viewport;
  const originPixel = viewport.toPixel(0, 0);
  const centrePixel = viewport.toPixel(...centre);
  const oppositeCorner: Point = [
    originPixel[0] < centrePixel[0] ? box.right : box.left,
    originPixel[1] > centrePixel[1] ? box.top : box.bottom,
  ];
  const getAnchorCost = (point: Point) => getDistance(point, oppositeCorner) + 1.5 * getDistance(point, centrePixel);
  for (const [i, radius] of radii.entries()) {
    const ellipse = Array.from({ length: CONTOUR_SEGMENT_COUNT + 1 }, (_, j) => {
      const angle = (2 * Math.PI * j) / CONTOUR_SEGMENT_COUNT;
      const [cos, sin] = [radius * Math.cos(angle), radius * Math.sin(angle)];
      return viewport.toPixel(
        centre[0] + cos * first[0] + sin * second[0],
        centre[1] + cos * first[1] + sin * second[1],
      );
    });
    renderer.fillPolygons([ellipse], "valley", 0.8 / radii.length);
    renderer.strokePolylines([ellipse], { color: "ring", width: 1, dash: "solid" }, 0.8);
    if (!mark.labels[i]) continue;
    const anchors = samplePolyline(box, ellipse, 12)
      .filter((point) => getDistance(point, centrePixel) > 44 * renderer.theme.sizeScale)
      .sort((a, b) => getAnchorCost(a) - getAnchorCost(b));
    labels.addLabel(mark.labels[i], anchors.slice(0, 24), "muted", 0);
  }
  return [];
}

function drawLine(mark: Line, context: DrawContext): Point[] {
  const { renderer, viewport, frame, labels } = context;
  const { box } = viewport;
  const intercept = interpolateValue(mark.intercept, frame);
  const slope = interpolateValue(mark.slope, frame);
  const projectPrediction = (x: number) => viewport.toPixel(x, intercept + slope * x);
  if (mark.error_style) drawResiduals(mark, projectPrediction, context);
  const [start, end] = viewport.x.domain.map(projectPrediction);
  const segment = clipSegment(box, start, end);
  if (!segment) {
    const anchor: Point = [(box.left + box.right) / 2, start[1] + end[1] > 2 * box.bottom ? box.bottom : box.top];
    if (mark.error_style) labels.addLabel("the line is off the chart", [anchor], mark.color);
    return [];
  }
  renderer.strokePolylines([segment], mark);
  labels.addObstacles(samplePolyline(box, segment, 12), 2, 2);
  return sampleSegment(segment, typeof mark.slope === "number" ? [0.75, 0.6, 0.9, 0.45] : [0.25, 0.4, 0.1, 0.55, 0.7]);
}

/** Draw each example's error as a vertical segment or as a square. */
function drawResiduals(mark: Line, projectPrediction: (x: number) => Point, context: DrawContext): void {
  const { renderer, viewport, marks, labels } = context;
  const data = marks.find((other) => other.kind === "points");
  if (!data) return;
  const residuals = data.x
    .slice(0, mark.error_count)
    .map((x, i): Segment => [viewport.toPixel(Number(x), Number(data.y[i])), projectPrediction(Number(x))]);
  if (mark.error_style === "squares") {
    const centreX = (viewport.box.left + viewport.box.right) / 2;
    const squares = residuals.map(
      ([[x, y], [, endY]]): Segment => [
        [x, y],
        [x + Math.abs(endY - y) * (x < centreX ? 1 : -1), endY],
      ],
    );
    renderer.drawRectangles(squares, "error", Math.max(0.03, 0.25 / Math.sqrt(squares.length)));
  } else {
    renderer.strokePolylines(residuals, { color: "error", width: 1.2, dash: "solid" }, 0.6);
  }
  if (!mark.error_label) return;
  const [longest] = residuals
    .map((residual) => clipSegment(viewport.box, ...residual))
    .filter((segment) => segment !== null)
    .sort((a, b) => getDistance(...b) - getDistance(...a));
  if (longest && getDistance(...longest) > 14) {
    labels.addLabel(mark.error_label, sampleSegment(longest, [0.5, 0.3, 0.7]), "error", 4);
  }
}

function drawPath(mark: Path, context: DrawContext): Point[] {
  const { renderer, viewport, frame, labels } = context;
  const points = projectPath(mark, context);
  const lastIndex = points.length - 1;
  const frameIndex = Math.floor(frame.position);
  const isDrawn = thinZigzag(points, ZIGZAG_GAP_IN_WIDTHS * mark.width * renderer.theme.sizeScale);
  const past = points.filter((_, i) => i === frameIndex || (i < frameIndex && isDrawn[i]));
  const head = viewport.toPixel(interpolateValue(mark.x, frame), interpolateValue(mark.y, frame));
  const hasFuture = frame.position < lastIndex;
  if (frame.showsFuture && hasFuture) {
    const future = points.filter((_, i) => i > frameIndex && isDrawn[i]);
    renderer.strokePolylines([[head, ...future]], { ...mark, width: mark.width * 0.6 }, 0.4);
  }
  renderer.strokePolylines([hasFuture ? [...past, head] : past], mark);

  // Steps get markers until two of them would overlap.
  const overlapIndex = past.findIndex((point, i) => i > 0 && getDistance(point, past[i - 1]) < 6);
  const markers = past.slice(0, Math.min(MAX_STEP_MARKER_COUNT, overlapIndex < 0 ? Infinity : overlapIndex));
  const isHeadVisible = viewport.contains(head) && frame.position <= lastIndex;
  if (mark.has_step_markers) {
    renderer.drawSymbols(
      markers.filter((point) => viewport.contains(point)),
      mark,
      Math.min(3.5, mark.width + 0.8),
    );
    if (isHeadVisible) renderer.drawSymbols([head], mark, 6.5);
  }
  const firstSteps = samplePolyline(viewport.box, markers.slice(0, 12), 16);
  labels.addObstacles(firstSteps, 3, 0.5);

  if (mark.has_step_markers && (frame.showsFuture || !hasFuture)) drawExit(mark, points, context);
  if (isHeadVisible && mark.is_label_at_head) return [head, ...selectAnchors(firstSteps)];
  return selectAnchors(samplePolyline(viewport.box, past.slice(0, 2), 8));
}

/** If the last of `points` is outside the viewport, mark where the path leaves it. */
function drawExit(mark: Path, points: Point[], { renderer, viewport, frame, labels }: DrawContext): void {
  const lastIndex = points.length - 1;
  if (lastIndex < 1 || viewport.contains(points[lastIndex])) return;
  const segment = clipSegment(viewport.box, points[lastIndex - 1], points[lastIndex]);
  if (!segment) return;
  labels.addObstacles([segment[1]], 10, 8);
  renderer.drawArrowhead(points[lastIndex - 1], segment[1], mark.color);
  const isTooSmall = viewport.y.type === "log" && points[lastIndex][1] > viewport.box.bottom;
  labels.addLabel(describeExit(frame.timeline, lastIndex, isTooSmall), [segment[1]], mark.color, 10);
}

function drawArrow(mark: Arrow, { renderer, viewport, frame, labels }: DrawContext): Point[] {
  const tail = viewport.toPixel(interpolateValue(mark.x0, frame), interpolateValue(mark.y0, frame));
  const tip = viewport.toPixel(interpolateValue(mark.x, frame), interpolateValue(mark.y, frame));
  renderer.strokePolylines([[tail, tip]], mark);
  if (mark.has_arrowhead && viewport.contains(tip)) renderer.drawArrowhead(tail, tip, mark.color);
  labels.addObstacles(samplePolyline(viewport.box, [tail, tip], 10), 3);
  const segment = clipSegment(viewport.box, tail, tip);
  return segment ? sampleSegment(segment, [1, 0.7, 0.5]) : [];
}

function drawDot(mark: Dot, { renderer, viewport, frame, labels }: DrawContext): Point[] {
  const point = viewport.toPixel(interpolateValue(mark.x, frame), interpolateValue(mark.y, frame));
  if (!viewport.contains(point)) return [];
  renderer.drawSymbols([point], mark, mark.size);
  labels.addObstacles([point], mark.size, 8);
  return [point];
}
