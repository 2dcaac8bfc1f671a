import { useLayoutEffect, useRef } from "preact/hooks";
import { describePlot } from "../accessibility/description.ts";
import { isRepeatedClick, setAttribute, setText } from "../browser/dom.ts";
import type { ChartPlot } from "../charts/chart_plot.ts";
import type { Point } from "../charts/geometry.ts";
import type { Plot } from "../charts/plot.ts";
import type { SurfacePlot } from "../charts/surface_plot.ts";
import { ARROW_DIRECTIONS } from "../input/handle_drag.ts";
import type { Chart, Surface } from "../protocol.ts";
import { DotHandle, LineHandle } from "./handles.tsx";
import { joinClasses, useFrame, usePlayer } from "./hooks.ts";

const KEY_ROTATION_PIXELS = 12;

/** Follow the size of the plot's container, and whether it is in the viewport. */
function useObservers(plot: Plot): void {
  const player = usePlayer();
  useLayoutEffect(() => {
    const container = plot.containerRef.current;
    if (!container) return;
    const { resizeObserver } = player.panels;
    const intersectionObserver = new IntersectionObserver((entries) => {
      const wasOffscreen = plot.isOffscreen;
      plot.isOffscreen = !entries[entries.length - 1].isIntersecting;
      if (wasOffscreen) player.requestDraw();
    });
    resizeObserver.observe(container);
    intersectionObserver.observe(container);
    return () => {
      resizeObserver.unobserve(container);
      intersectionObserver.disconnect();
    };
  }, [plot, player]);
}

/** A description reads the whole run, so a drag updates it only when the pointer stops. */
function useDescription(plot: Plot, panel: Chart | Surface): void {
  const { page, preview, throttle } = usePlayer();
  useFrame((frame) => {
    if (preview.isDragging && throttle.isPointerMoving) return;
    setAttribute(plot.staticCanvasRef.current, "aria-label", describePlot(panel, page.scene.runs, frame));
  });
}

export function ChartView({ plot }: { plot: ChartPlot }) {
  const tooltipRef = useRef<HTMLDivElement>(null);
  useObservers(plot);
  useDescription(plot, plot.chart);

  const updateTooltip = (pixel: Point | null) => {
    const tooltip = tooltipRef.current;
    setText(tooltip, plot.handleHover(pixel));
    if (!pixel || !tooltip) return;
    const offset = pixel[0] > plot.size[0] / 2 ? "- 100% - 8px" : "+ 8px";
    tooltip.style.translate = `calc(${pixel[0]}px ${offset}) calc(${pixel[1]}px - 130%)`;
  };
  const handleClick = (event: MouseEvent) => {
    const pixel: Point = [event.offsetX, event.offsetY];
    if (isRepeatedClick(event) || !plot.handleClick(pixel)) updateTooltip(pixel);
  };

  return (
    <div ref={plot.containerRef} class={joinClasses("plot", { clickable: plot.isClickable })}>
      <canvas ref={plot.staticCanvasRef} role="img" />
      <canvas
        ref={plot.dynamicCanvasRef}
        aria-hidden="true"
        onPointerMove={(event) => event.pointerType !== "touch" && updateTooltip([event.offsetX, event.offsetY])}
        onPointerLeave={() => updateTooltip(null)}
        onClick={handleClick}
      />
      <div class="line-handles">
        {plot.draggableMarks
          .filter((mark) => mark.kind === "line")
          .map((line, i) => (
            <LineHandle key={i} plot={plot} line={line} />
          ))}
      </div>
      <div class="dot-handles">
        {plot.draggableMarks
          .filter((mark) => mark.kind === "dot")
          .map((dot, i) => (
            <DotHandle key={i} plot={plot} dot={dot} />
          ))}
      </div>
      <div ref={tooltipRef} class="tooltip" />
    </div>
  );
}

export function SurfaceView({ plot }: { plot: SurfacePlot }) {
  const { lecture } = usePlayer();
  const lastPointer = useRef<Point | null>(null);
  useObservers(plot);
  useDescription(plot, plot.surface);

  return (
    <div
      ref={plot.containerRef}
      class="plot surface"
      tabIndex={0}
      role="group"
      aria-label="Turn the bowl with the arrow keys"
      onPointerDown={(event) => {
        lastPointer.current = [event.clientX, event.clientY];
        event.currentTarget.setPointerCapture(event.pointerId);
      }}
      onPointerMove={({ clientX, clientY }) => {
        if (!lastPointer.current) return;
        plot.rotateBy([clientX - lastPointer.current[0], clientY - lastPointer.current[1]]);
        lastPointer.current = [clientX, clientY];
      }}
      onLostPointerCapture={() => {
        lastPointer.current = null;
      }}
      onKeyDown={(event) => {
        const direction = ARROW_DIRECTIONS[event.key];
        // After a drag in a lecture, the arrow keys still belong to the clicker.
        if (!direction || (lecture.progress && !event.currentTarget.matches(":focus-visible"))) return;
        event.preventDefault();
        plot.rotateBy([KEY_ROTATION_PIXELS * direction[0], KEY_ROTATION_PIXELS * direction[1]]);
      }}
    >
      <canvas ref={plot.staticCanvasRef} role="img" />
      <canvas ref={plot.dynamicCanvasRef} aria-hidden="true" />
    </div>
  );
}
