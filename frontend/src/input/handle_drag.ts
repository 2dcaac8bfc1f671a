import type { ChartPlot } from "../charts/chart_plot.ts";
import { clamp, type Point } from "../charts/geometry.ts";
import type { Viewport } from "../charts/viewport.ts";
import type { Player } from "../player.ts";
import type { Dot, Line } from "../protocol.ts";

export const ARROW_DIRECTIONS: Record<string, Point | undefined> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

const DRAG_THRESHOLD_PIXELS = 2;

/** One drag of a handle, in pixels. */
export interface HandleDrag {
  readonly origin: Point;
  position: Point;
  moveTo(pixel: Point): void;
  release(): void;
}

export function beginHandleDrag(
  player: Player,
  plot: ChartPlot,
  viewport: Viewport,
  mark: Dot | Line,
  origin: Point,
): HandleDrag {
  const { left, top, right, bottom } = viewport.box;
  const { action } = mark;
  const axes = mark.kind === "dot" ? mark.drag_axes : "xy";
  const reportPoint = player.preview.beginGesture(action, viewport.toData(origin));
  const canPreview = player.preview.canPreview(action);
  return {
    origin,
    position: origin,
    moveTo([x, y]) {
      this.position = [
        axes === "y" ? origin[0] : clamp(x, left, right),
        axes === "x" ? origin[1] : clamp(y, top, bottom),
      ];
      const point = viewport.toData(this.position);
      plot.draggedDot = canPreview ? null : { action, point };
      reportPoint(point, false);
      player.requestDraw();
    },
    release() {
      if (this.position !== origin) reportPoint(viewport.toData(this.position), true);
    },
  };
}

/** Capture the pointer of `press`, and move `drag` with it until it is released. */
export function trackPointer(press: PointerEvent, drag: HandleDrag): void {
  const handle = press.currentTarget as HTMLElement;
  const controller = new AbortController();
  const { signal } = controller;
  // Blurring a field submits its text before the drag changes anything.
  if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
  handle.setPointerCapture(press.pointerId);
  const handleMove = (event: PointerEvent) => {
    const [dx, dy] = [event.clientX - press.clientX, event.clientY - press.clientY];
    const hasStarted = drag.position !== drag.origin || Math.hypot(dx, dy) > DRAG_THRESHOLD_PIXELS;
    if (hasStarted) drag.moveTo([drag.origin[0] + dx, drag.origin[1] + dy]);
  };
  const handleRelease = () => {
    controller.abort();
    drag.release();
  };
  handle.addEventListener("pointermove", handleMove, { signal });
  handle.addEventListener("pointerup", handleRelease, { signal });
  handle.addEventListener("lostpointercapture", handleRelease, { signal });
}
