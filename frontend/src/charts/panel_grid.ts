import { createRef } from "preact";
import { IS_PHONE } from "../browser/media.ts";
import type { Frame } from "../expression/frame.ts";
import type { Player } from "../player.ts";
import type { Panel } from "../protocol.ts";
import { ChartPlot } from "./chart_plot.ts";
import type { Point } from "./geometry.ts";
import { computeGridLayout, type GridLayout } from "./grid_layout.ts";
import { SurfacePlot } from "./surface_plot.ts";

/** The state of a scene's panels that outlives a response: each plot's zoom, rotation and cached layer. */
export class PanelGrid {
  readonly elementRef = createRef<HTMLDivElement>();
  readonly resizeObserver = new ResizeObserver(() => this.player.redrawPlots());
  /** By panel index. A card has no plot. */
  plots: (ChartPlot | SurfacePlot | null)[] = [];
  private readonly player: Player;

  constructor(player: Player) {
    this.player = player;
  }

  get charts(): ChartPlot[] {
    return this.plots.filter((plot) => plot instanceof ChartPlot);
  }

  getLayout(): GridLayout {
    const { scene, chrome } = this.player.page;
    const { phone, projector, wide } = scene.layout;
    const template = IS_PHONE.matches ? phone : (chrome.is_presenting && projector) || wide;
    return computeGridLayout(
      template,
      scene.panels.map((panel) => panel.kind),
    );
  }

  setPanels(panels: Panel[], isNewView: boolean): void {
    const previousPlots = isNewView ? [] : this.plots;
    this.plots = panels.map((panel, i) => {
      const previous = previousPlots[i];
      if (panel.kind === "chart") {
        const plot = previous instanceof ChartPlot ? previous : new ChartPlot(this.player, panel);
        plot.setChart(panel);
        return plot;
      }
      if (panel.kind === "surface") {
        const plot = previous instanceof SurfacePlot ? previous : new SurfacePlot(this.player, panel);
        plot.setSurface(panel);
        return plot;
      }
      return null;
    });
  }

  /** Fix the grid's height during a drag, so that text that wraps differently does not move the charts. */
  lockHeight(isLocked: boolean): void {
    const grid = this.elementRef.current;
    if (!grid || isLocked === Boolean(grid.style.height)) return;
    grid.style.height = isLocked ? `${grid.getBoundingClientRect().height}px` : "";
    grid.style.flex = isLocked ? "none" : "";
  }

  /** Ring a data point on the first chart. */
  highlightPoint(point: Point | null): void {
    const [chart] = this.charts;
    if (!chart || chart.highlightedPoint === point) return;
    chart.highlightedPoint = point;
    this.player.requestDraw();
  }

  invalidate(): void {
    for (const plot of this.plots) plot?.invalidate();
  }

  drawPlots(frame: Frame): void {
    for (const plot of this.plots) plot?.draw(frame);
  }
}
