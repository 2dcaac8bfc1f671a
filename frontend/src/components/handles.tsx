import { useRef } from "preact/hooks";
import { setAttribute } from "../browser/dom.ts";
import type { ChartPlot } from "../charts/chart_plot.ts";
import { clipSegment, getDistance, type Point } from "../charts/geometry.ts";
import { getValue } from "../expression/frame.ts";
import { ARROW_DIRECTIONS, beginHandleDrag, type HandleDrag, trackPointer } from "../input/handle_drag.ts";
import type { Dot, Line } from "../protocol.ts";
import { formatMessage } from "../text/format.ts";
import { useListener, usePlayer } from "./hooks.ts";

const KEY_STEP_PIXELS = 8;

/** A transparent button over a draggable dot, for the mouse, touch or the arrow keys. */
export function DotHandle({ plot, dot }: { plot: ChartPlot; dot: Dot }) {
  const player = usePlayer();
  const ref = useRef<HTMLButtonElement>(null);
  const pixel = useRef<Point>([0, 0]);
  const keyDrag = useRef<HandleDrag | null>(null);

  useListener(plot.drawListeners, ({ viewport, frame }) => {
    const { draggedDot } = plot;
    const [x, y] =
      draggedDot?.action === dot.action ? draggedDot.point : [getValue(dot.x, frame), getValue(dot.y, frame)];
    pixel.current = viewport.toPixel(x, y);
    if (player.skipsWrites) return;
    setAttribute(ref.current, "hidden", viewport.contains(pixel.current) || player.preview.isDragging ? null : "");
    if (ref.current) ref.current.style.translate = `${pixel.current[0]}px ${pixel.current[1]}px`;
  });

  const beginDrag = () =>
    plot.projection && beginHandleDrag(player, plot, plot.projection.viewport, dot, pixel.current);
  const handlePointerDown = (event: PointerEvent) => {
    const drag = beginDrag();
    if (drag) trackPointer(event, drag);
  };
  const handleKeyDown = (event: KeyboardEvent) => {
    const direction = ARROW_DIRECTIONS[event.key];
    if (!direction) return;
    event.preventDefault();
    keyDrag.current ??= beginDrag();
    const drag = keyDrag.current;
    drag?.moveTo([
      drag.position[0] + KEY_STEP_PIXELS * direction[0],
      drag.position[1] + KEY_STEP_PIXELS * direction[1],
    ]);
  };
  const endKeyDrag = () => {
    keyDrag.current?.release();
    keyDrag.current = null;
  };

  return (
    <button
      ref={ref}
      type="button"
      data-handle={dot.action}
      aria-label={formatMessage("{name}. Drag it, or move it with the arrow keys.", { name: dot.accessible_name })}
      onPointerDown={handlePointerDown}
      onKeyDown={handleKeyDown}
      onKeyUp={endKeyDrag}
      onBlur={endKeyDrag}
    />
  );
}

/** A transparent strip over a draggable line. */
export function LineHandle({ plot, line }: { plot: ChartPlot; line: Line }) {
  const player = usePlayer();
  const ref = useRef<HTMLDivElement>(null);

  useListener(plot.drawListeners, ({ viewport, frame }) => {
    if (player.skipsWrites) return;
    const [intercept, slope] = [getValue(line.intercept, frame), getValue(line.slope, frame)];
    const [left, right] = viewport.x.domain.map((x) => viewport.toPixel(x, intercept + slope * x));
    const [start, end] = clipSegment(viewport.box, left, right) ?? [
      [0, 0],
      [0, 0],
    ];
    const angle = Math.atan2(end[1] - start[1], end[0] - start[0]);
    if (!ref.current) return;
    ref.current.style.cssText = `width: ${getDistance(start, end)}px; translate: ${start[0]}px ${start[1]}px; rotate: ${angle}rad`;
  });

  const handlePointerDown = (event: PointerEvent) => {
    const bounds = plot.containerRef.current?.getBoundingClientRect();
    if (!bounds || !plot.projection) return;
    const origin: Point = [event.clientX - bounds.left, event.clientY - bounds.top];
    trackPointer(event, beginHandleDrag(player, plot, plot.projection.viewport, line, origin));
  };

  return <div ref={ref} data-handle={line.action} onPointerDown={handlePointerDown} />;
}
