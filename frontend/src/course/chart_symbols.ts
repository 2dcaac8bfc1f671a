import type { ChartPlot } from "../charts/chart_plot.ts";
import type { GlossaryEntry } from "../protocol.ts";
import { findEntries } from "./glossary.tsx";

const TAP_MARGIN_PIXELS = 10;

/**
 * Return the id of the entry that a click on a chart's title or axis means. Neither has an element for a symbol: a
 * title is rewritten on each frame, and an axis is on a canvas.
 */
export function findChartEntryId(
  event: MouseEvent,
  charts: ChartPlot[],
  glossary: GlossaryEntry[],
): string | undefined {
  const target = event.target as Element;
  if (target.matches(".panel h2") && target.firstChild) {
    const range = new Range();
    const getDistance = ({ start, end }: { start: number; end: number }) => {
      range.setStart(target.firstChild as Node, start);
      range.setEnd(target.firstChild as Node, end);
      const { left, right } = range.getBoundingClientRect();
      return Math.max(left - event.clientX, event.clientX - right);
    };
    return findEntries(target.textContent, glossary).find((match) => getDistance(match) < TAP_MARGIN_PIXELS)?.entry.id;
  }
  const plot = charts.find(({ dynamicCanvasRef }) => dynamicCanvasRef.current === target);
  const box = plot?.projection?.viewport.box;
  const axis = box && (event.offsetX < box.left ? plot.chart.y : event.offsetY > box.bottom ? plot.chart.x : undefined);
  // A label ends in its symbol, as "slope θ₁" does.
  return axis && findEntries(axis.label, glossary).at(-1)?.entry.id;
}
