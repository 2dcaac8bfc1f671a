import { ChartPlot } from "../charts/chart_plot.ts";
import { SurfacePlot } from "../charts/surface_plot.ts";
import { joinClasses, usePlayer } from "./hooks.ts";
import { ChartView, SurfaceView } from "./plots.tsx";
import { TextElement } from "./text.tsx";
import { WidgetList } from "./widgets.tsx";
import { isPartWithheld } from "./withholding.ts";

/** The panels that have a grid area in `areas`, or with `isPlaced` false, those that have none. */
export function PanelList({ areas, isPlaced }: { areas: string[]; isPlaced: boolean }) {
  const { scene, chrome } = usePlayer().page;
  const elements = scene.panels.map(
    ({ kind }, i) =>
      Boolean(areas[i]) === isPlaced && <PanelView key={`${chrome.view_id} ${i} ${kind}`} index={i} area={areas[i]} />,
  );
  return <>{elements}</>;
}

function PanelView({ index, area }: { index: number; area: string }) {
  const player = usePlayer();
  const { page, panels } = player;
  const panel = page.scene.panels[index];
  const plot = panels.plots[index];
  const classes = {
    untitled: !panel.title && !panel.controls.length,
    colored: panel.color !== "ink",
    withheld: isPartWithheld(player, index),
  };
  const showsHint = panel.kind !== "card" && (!(plot instanceof ChartPlot) || plot.isInteractive);
  return (
    <section
      class={joinClasses(`panel ${panel.kind}-panel`, classes)}
      style={{ "--panel-color": `var(--${panel.color})`, gridArea: area }}
    >
      <div class="heading">
        <TextElement tag="h2" text={panel.title} />
        <span class="hint">{showsHint && panel.hint}</span>
        <div class="row">
          <WidgetList widgets={panel.controls} />
        </div>
      </div>
      {plot instanceof ChartPlot && <ChartView plot={plot} />}
      {plot instanceof SurfacePlot && <SurfaceView plot={plot} />}
      {panel.kind === "card" && (
        <div class="stack">
          <WidgetList widgets={panel.children} />
        </div>
      )}
    </section>
  );
}
