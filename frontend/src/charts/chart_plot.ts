import { containsExpression, type Frame, interpolateValue } from "../expression/frame.ts";
import type { Player } from "../player.ts";
import type { Chart, Dot, Line, Mark } from "../protocol.ts";
import { formatText } from "../text/template.ts";
import { drawAxes } from "./axes.ts";
import { type CanvasContext, CanvasRenderer } from "./canvas_renderer.ts";
import { clamp, type Point } from "./geometry.ts";
import { LabelLayout } from "./labels.ts";
import { drawMark, type Projection } from "./marks.ts";
import { Plot } from "./plot.ts";
import type { Interval } from "./scale.ts";
import { describeNearestPoint } from "./tooltip.ts";
import { Viewport } from "./viewport.ts";

const MIN_ZOOM = 1 / 4;
const MAX_ZOOM = 256;

/** A 2D chart. */
export class ChartPlot extends Plot {
  chart: Chart;
  draggableMarks: (Dot | Line)[] = [];
  /** A data point to ring, while the pointer is over its table row. */
  highlightedPoint: Point | null = null;
  /** A dot that only the server can move. It is drawn where it was dragged until the server responds. */
  draggedDot: { action: string; point: Point } | null = null;
  /** The viewport and the frame that were drawn last. */
  projection: Projection | null = null;
  /** Handles, which position themselves after each draw. */
  readonly drawListeners = new Set<(projection: Projection) => void>();
  private staticMarks: Mark[] = [];
  private dynamicMarks: Mark[] = [];
  private staticLayer: { viewport: Viewport; labels: LabelLayout } | null = null;
  private hasDynamicAxes = false;
  private zoom = 1;

  constructor(player: Player, chart: Chart) {
    super(player);
    this.chart = chart;
  }

  get isClickable(): boolean {
    return Boolean(this.chart.click_action) && this.player.isAvailable(this.chart.click_action);
  }

  get isInteractive(): boolean {
    return this.isClickable || this.draggableMarks.length > 0;
  }

  /** During a drag the axes keep their ranges, unless those are expressions. */
  setChart(chart: Chart): void {
    const { chart: previous, player } = this;
    this.hasDynamicAxes = containsExpression([chart.x, chart.y]);
    const keepsAxes = player.preview.isDragPending && !this.hasDynamicAxes;
    if (String(previous.zoom_centre) !== String(chart.zoom_centre) && !keepsAxes) this.zoom = 1;
    this.chart = keepsAxes ? { ...chart, x: previous.x, y: previous.y } : chart;
    const actionMarks = chart.marks.filter((mark): mark is Dot | Line => "action" in mark && mark.action !== "");
    this.draggableMarks = actionMarks.filter((mark) => player.isAvailable(mark.action));
    this.dynamicMarks = chart.marks.filter(
      (mark) => actionMarks.some((other) => other === mark) || containsExpression(mark),
    );
    this.staticMarks = chart.marks.filter((mark) => !this.dynamicMarks.includes(mark));
    this.invalidate();
  }

  zoomBy(factor: number): void {
    if (this.chart.zoom_centre) this.zoom = clamp(this.zoom * factor, MIN_ZOOM, MAX_ZOOM);
    this.invalidate();
  }

  /** Run the chart's click action at `pixel`. Returns false if there is none there. */
  handleClick(pixel: Point): boolean {
    const viewport = this.projection?.viewport;
    if (!this.isClickable || !viewport?.contains(pixel)) return false;
    const point = viewport.toData(pixel);
    this.player.preview.beginGesture(this.chart.click_action, point)(point, true);
    return true;
  }

  /** Set the hover variables for `pixel`, which is null when the pointer leaves. Returns the tooltip's text. */
  handleHover(pixel: Point | null): string {
    const { projection, chart, player } = this;
    if (!projection) return "";
    const { viewport, frame } = projection;
    const pointer = pixel && viewport.contains(pixel) && !player.preview.isDragging ? pixel : null;
    const point = pointer && chart.hover_text && frame.showsFuture ? viewport.toData(pointer) : null;
    if (chart.hover_text) player.setVariables({ hover_x: point?.[0], hover_y: point?.[1] });
    if (!pointer) return "";
    return describeNearestPoint(pointer, chart.marks, projection) || (point ? formatText(chart.hover_text, frame) : "");
  }

  protected drawLayers(frame: Frame): void {
    const { player } = this;
    if (this.isStale || this.hasDynamicAxes || !this.staticLayer) {
      this.staticLayer = this.drawStaticLayer((context) => this.drawStaticMarks(context, frame));
    }
    const { viewport, labels: staticLabels } = this.staticLayer;
    if (!player.preview.isDragPending) this.draggedDot = null;
    this.projection = { viewport, frame };
    for (const listener of this.drawListeners) listener(this.projection);

    const { draggedDot, highlightedPoint } = this;
    const renderer = new CanvasRenderer(this.resetDynamicLayer(), player.canvasTheme, viewport.box);
    const labels = new LabelLayout(viewport.box, staticLabels.obstacles);
    const context = { renderer, labels, viewport, frame, marks: this.chart.marks };
    for (const mark of this.dynamicMarks) {
      const isDragged = mark.kind === "dot" && mark.action === draggedDot?.action;
      drawMark(isDragged ? { ...mark, x: draggedDot.point[0], y: draggedDot.point[1] } : mark, context);
    }
    if (highlightedPoint)
      renderer.drawSymbols([viewport.toPixel(...highlightedPoint)], { color: "ink", shape: "ring" }, 10);
    // The names of static marks are placed here too, so that they avoid whatever moves.
    labels.drawLabels(renderer, [...staticLabels.labels, ...labels.labels]);
  }

  /** Draws only the contour levels of the layer's labels, and returns the others. */
  private drawStaticMarks(context: CanvasContext, frame: Frame): { viewport: Viewport; labels: LabelLayout } {
    const { chart, zoom, size } = this;
    const { canvasTheme: theme, preview } = this.player;
    const domains = [chart.x, chart.y].map(({ low, high }, i) => {
      const centre = zoom === 1 ? 0 : (chart.zoom_centre?.[i] ?? 0);
      return [low, high].map((end) => centre + (interpolateValue(end, frame) - centre) / zoom) as Interval;
    });
    const scaleTypes = [chart.x.scale, chart.y.scale];
    const leftMargin = preview.isDragPending ? this.staticLayer?.viewport.box.left : undefined;
    const options = { size, domains, scaleTypes, hasEqualScale: chart.has_equal_scale, leftMargin };
    const viewport = new Viewport(options, context, theme);
    drawAxes(context, viewport, theme, [chart.x.label, chart.y.label]);

    const renderer = new CanvasRenderer(context, theme, viewport.box);
    const labels = new LabelLayout(viewport.box);
    for (const mark of this.staticMarks) drawMark(mark, { renderer, labels, viewport, frame, marks: chart.marks });
    labels.drawLabels(
      renderer,
      labels.labels.filter((label) => !label.gap),
    );
    labels.labels = labels.labels.filter((label) => label.gap);
    return { viewport, labels };
  }
}
