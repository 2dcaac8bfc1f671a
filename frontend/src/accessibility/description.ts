/** A chart in words. It reads the values that the chart draws, so it is true in any view, preview or export. */

import { type Frame, getValue } from "../expression/frame.ts";
import type { Axis, Chart, Line, Mark, Path, RunValues, Surface, Value } from "../protocol.ts";
import { formatMessage, formatNumber } from "../text/format.ts";
import { formatText } from "../text/template.ts";
import { listShownSteps, type Step } from "./steps.ts";

const DIGITS = 4;
/** A change below this fraction of a value is rounding error. */
const RELATIVE_TOLERANCE = 1e-9;
/** A move below this fraction of an axis is not visible. */
const MIN_VISIBLE_MOVE = 0.005;
const MIN_ZIGZAG_REVERSAL_COUNT = 3;

interface DescriptionContext {
  frame: Frame;
  steps: Step[];
  runs: RunValues[];
}

export function describePlot(panel: Chart | Surface, runs: RunValues[], frame: Frame): string {
  const context = { frame, runs, steps: listShownSteps(frame) };
  if (panel.kind === "surface") {
    const [x, y, cost] = panel.path;
    return joinSentences([panel.description, describeTrend("J", cost, context), describeEnds(x, y, context)]);
  }
  const marks = panel.marks.filter((mark) => getValue(mark.visibility, frame));
  const hasCoordinates = marks.some((mark) => mark.kind === "path" || (mark.label && mark.kind !== "line"));
  const axes = { x: panel.x.label, y: panel.y.label };
  return joinSentences([
    panel.description,
    hasCoordinates ? formatMessage("Horizontal axis: {x}. Vertical axis: {y}.", axes) : "",
    ...marks.map((mark) => describeMark(mark, panel, context)),
  ]);
}

function joinSentences(sentences: string[]): string {
  return sentences.filter(Boolean).join(" ");
}

function prefixName(name: string, text: string): string {
  return name && text ? formatMessage("{name}: {text}", { name, text }) : text;
}

function formatPoint(x: Value, y: Value, frame: Frame, frameIndex?: number): string {
  return `(${[x, y].map((value) => formatNumber(getValue(value, frame, frameIndex), DIGITS)).join(", ")})`;
}

/** Paths and lines are always described. Any other mark with no label is a guide, a highlight or a button. */
function describeMark(mark: Mark, chart: Chart, context: DescriptionContext): string {
  const { frame } = context;
  const label = formatText(mark.label, frame);
  switch (mark.kind) {
    case "path":
      return prefixName(
        label || findRunName("cost", mark.theta_and_cost?.[2], context),
        describePath(mark, chart, context),
      );
    case "line":
      return prefixName(label || findRunName("theta1", mark.slope, context) || "line", describeLine(mark, context));
    case "dot":
      // A dot of size 0 only positions its label.
      if (!label || !mark.size) return label && `${label}.`;
      return prefixName(label, formatMessage("at {point}.", { point: formatPoint(mark.x, mark.y, frame) }));
    case "arrow":
      return label && describeSpan(label, formatPoint(mark.x0, mark.y0, frame), formatPoint(mark.x, mark.y, frame));
    case "points":
    case "curve": {
      if (!label || !mark.x.length) return "";
      const [first, last] = [0, mark.x.length - 1].map((i) => formatPoint(mark.x[i], mark.y[i], frame));
      return describeSpan(label, first, last);
    }
    case "contours":
      return "";
  }
}

function describeSpan(name: string, first: string, last: string): string {
  return prefixName(name, formatMessage("from {first} to {last}.", { first, last }));
}

/** If the scene has several runs, return the name of the one whose `key` is the expression `value`. */
function findRunName(key: "theta1" | "cost", value: Value | undefined, { runs }: DescriptionContext): string {
  const getNode = (each?: Value) => (each && typeof each === "object" ? each.node : Number.NaN);
  return (runs.length > 1 && runs.find((run) => getNode(run[key]) === getNode(value))?.name) || "";
}

function describeLine({ intercept, slope }: Line, { frame, steps }: DescriptionContext): string {
  const formatAt = (frameIndex?: number) => ({
    intercept: formatNumber(getValue(intercept, frame, frameIndex), DIGITS),
    slope: formatNumber(getValue(slope, frame, frameIndex), DIGITS),
  });
  const isAnimated = [intercept, slope].some((value) => typeof frame.graph.evaluate(value) !== "number");
  if (!isAnimated && Number.isNaN(getValue(intercept, frame))) return "";
  const current = formatMessage("intercept {intercept} and slope {slope}.", formatAt());
  const last = steps[steps.length - 1];
  if (!isAnimated || last.frameIndex <= frame.position) return current;
  const slots = { ...formatAt(last.frameIndex), unit: frame.timeline.unit, step: last.number };
  return joinSentences([
    current,
    formatMessage("At {unit} {step} it has intercept {intercept} and slope {slope}.", slots),
  ]);
}

function describePath({ x, y, theta_and_cost: values }: Path, chart: Chart, context: DescriptionContext): string {
  const { frame, steps } = context;
  const coordinates = [normalizeSeries(x, chart.x, context), normalizeSeries(y, chart.y, context)];
  const exitIndex = steps.findLastIndex((_, i) => coordinates.every((series) => series[i] >= 0 && series[i] <= 1)) + 1;
  const exitSlots = { unit: frame.timeline.unit, step: steps[exitIndex]?.number };
  const isTimeChart =
    steps.length > 1 && steps.every(({ frameIndex, number }) => getValue(x, frame, frameIndex) === number);
  return joinSentences([
    values && !isTimeChart ? describeTrend("J", values[2], context) : describeTrend(chart.y.label, y, context),
    isTimeChart ? "" : describeEnds(x, y, context),
    coordinates.some((series) => countReversals(series) >= MIN_ZIGZAG_REVERSAL_COUNT) ? "It zigzags." : "",
    exitIndex < steps.length ? formatMessage("It is off the chart from {unit} {step}.", exitSlots) : "",
  ]);
}

function evaluateSeries(value: Value, { frame, steps }: DescriptionContext): number[] {
  return steps.map(({ frameIndex }) => getValue(value, frame, frameIndex));
}

/** Return `value` at each step, on a scale from 0 to 1 between the ends of `axis`. */
function normalizeSeries(value: Value, axis: Axis, context: DescriptionContext): number[] {
  const transform = axis.scale === "log" ? Math.log : Number;
  const [low, high] = [axis.low, axis.high].map((bound) => transform(getValue(bound, context.frame)));
  return evaluateSeries(value, context).map((each) => (transform(each) - low) / (high - low));
}

function countReversals(series: number[]): number {
  let [count, direction] = [0, 0];
  for (let i = 1; i < series.length; i++) {
    const move = series[i] - series[i - 1];
    if (!(Math.abs(move) >= MIN_VISIBLE_MOVE)) continue;
    if (direction * move < 0) count++;
    direction = Math.sign(move);
  }
  return count;
}

function describeEnds(x: Value, y: Value, { frame, steps }: DescriptionContext): string {
  const [first, last] = [0, steps[steps.length - 1].frameIndex].map((i) => formatPoint(x, y, frame, i));
  const template = steps.length > 1 ? "It starts at {first} and ends at {last}." : "It is at {first}.";
  return formatMessage(template, { first, last });
}

function describeTrend(quantity: string, value: Value, context: DescriptionContext): string {
  const { steps, frame } = context;
  const series = evaluateSeries(value, context);
  const overflowIndex = series.findIndex((each) => !Number.isFinite(each));
  const [first, last] = [series[0], series[series.length - 1]];
  const slots = {
    quantity,
    unit: frame.timeline.unit,
    step: steps[overflowIndex < 0 ? steps.length - 1 : overflowIndex].number,
    first: formatNumber(first, DIGITS),
    last: formatNumber(last, DIGITS),
  };
  if (steps.length === 1) return formatMessage("{quantity} is {first}.", slots);
  if (overflowIndex >= 0) return formatMessage("{quantity} starts at {first} and overflows by {unit} {step}.", slots);
  const tolerance = RELATIVE_TOLERANCE * Math.abs(first);
  const hasMove = (sign: number) =>
    sign * (last - first) > tolerance ||
    series.some((each, i) => sign * (each - series[i - 1]) > tolerance + RELATIVE_TOLERANCE * Math.abs(each));
  const [rises, falls] = [hasMove(1), hasMove(-1)];
  if (rises && falls)
    return formatMessage("{quantity} goes up and down, from {first} to {last} at {unit} {step}.", slots);
  if (rises) return formatMessage("{quantity} rises from {first} to {last} at {unit} {step}.", slots);
  if (!falls) return formatMessage("{quantity} stays at {first} up to {unit} {step}.", slots);
  const earlyStep = steps[series.findIndex((each) => each - last <= 0.01 * (first - last))]?.number ?? slots.step;
  return joinSentences([
    formatMessage("{quantity} falls from {first} to {last} at {unit} {step}.", slots),
    earlyStep < slots.step
      ? formatMessage("99% of that fall is done by {unit} {step}.", { ...slots, step: earlyStep })
      : "",
  ]);
}
