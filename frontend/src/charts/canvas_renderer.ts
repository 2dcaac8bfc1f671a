import type { Dash, Shape } from "../protocol.ts";
import { type Box, clamp, clipPolygon, clipSegment, getDistance, type Point } from "./geometry.ts";
import type { CanvasTheme } from "./theme.ts";

export type CanvasContext = CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D;

export interface StrokeStyle {
  color: string;
  width: number;
  dash: Dash;
}

export interface SymbolStyle {
  color: string;
  shape: Shape;
}

const DASH_PATTERNS: Record<Dash, number[]> = {
  solid: [],
  dash: [7, 6],
  dot: [0.5, 4.5],
  long: [14, 7],
  mixed: [9, 5, 0.5, 5],
};

/** Resize and clear `canvas`, and return a context whose unit is the CSS pixel. */
export function resetCanvas(
  canvas: HTMLCanvasElement | OffscreenCanvas,
  [width, height]: Point,
  pixelRatio = devicePixelRatio,
): CanvasContext {
  const size = { width: Math.round(width * pixelRatio), height: Math.round(height * pixelRatio) };
  if (canvas.width !== size.width || canvas.height !== size.height) Object.assign(canvas, size);
  const context = canvas.getContext("2d") as CanvasContext;
  context.setTransform(pixelRatio, 0, 0, pixelRatio, 0, 0);
  context.clearRect(0, 0, width, height);
  context.lineJoin = "round";
  context.lineCap = "round";
  return context;
}

/** Draws primitives in pixel coordinates, with colours named by the theme. */
export class CanvasRenderer {
  readonly context: CanvasContext;
  readonly theme: CanvasTheme;
  private readonly clipBox: Box | null;

  constructor(context: CanvasContext, theme: CanvasTheme, clipBox: Box | null = null) {
    this.context = context;
    this.theme = theme;
    this.clipBox = clipBox;
  }

  strokePolylines(polylines: Point[][], { color, width, dash }: StrokeStyle, opacity = 1): void {
    const { context, theme, clipBox } = this;
    context.beginPath();
    for (const points of polylines) {
      let start = points[0];
      let currentPoint: Point | undefined;
      for (let i = 1; i < points.length; i++) {
        const end = points[i];
        // A run that has converged makes hundreds of steps within one pixel.
        if (i < points.length - 1 && Math.abs(end[0] - start[0]) + Math.abs(end[1] - start[1]) < 1) continue;
        const segment = clipBox ? clipSegment(clipBox, start, end) : [start, end];
        start = end;
        if (!segment) continue;
        if (segment[0] !== currentPoint) context.moveTo(segment[0][0], segment[0][1]);
        currentPoint = segment[1];
        context.lineTo(currentPoint[0], currentPoint[1]);
      }
    }
    context.setLineDash(DASH_PATTERNS[dash].map((length) => length * theme.sizeScale));
    context.strokeStyle = theme.colors[color];
    context.lineWidth = width * theme.sizeScale;
    context.globalAlpha = opacity;
    context.stroke();
    context.setLineDash([]);
    context.globalAlpha = 1;
  }

  fillPolygons(polygons: Point[][], color: string, opacity: number): void {
    const { context, clipBox } = this;
    context.beginPath();
    for (const polygon of polygons) {
      for (const [i, [x, y]] of (clipBox ? clipPolygon(clipBox, polygon) : polygon).entries()) {
        if (i) context.lineTo(x, y);
        else context.moveTo(x, y);
      }
    }
    context.fillStyle = this.theme.colors[color];
    context.globalAlpha = opacity;
    context.fill("evenodd");
    context.globalAlpha = 1;
  }

  /** Fill and outline axis-aligned rectangles, each given by two opposite corners. */
  drawRectangles(rectangles: Point[][], color: string, fillOpacity: number): void {
    const { context, theme, clipBox: box } = this;
    context.fillStyle = theme.colors[color];
    context.strokeStyle = theme.colors[color];
    context.lineWidth = 1;
    for (const corners of rectangles) {
      const [[x0, y0], [x1, y1]] = box
        ? corners.map(([x, y]) => [clamp(x, box.left, box.right), clamp(y, box.top, box.bottom)])
        : corners;
      context.globalAlpha = fillOpacity;
      context.fillRect(x0, y0, x1 - x0, y1 - y0);
      context.globalAlpha = 0.6;
      context.strokeRect(x0, y0, x1 - x0, y1 - y0);
    }
    context.globalAlpha = 1;
  }

  drawSymbols(points: Point[], { color, shape }: SymbolStyle, radius: number, opacity = 1): void {
    const { context, theme } = this;
    const isRing = shape === "ring";
    context.globalAlpha = opacity;
    context.fillStyle = theme.colors[color];
    context.strokeStyle = theme.colors[isRing ? color : "paper"];
    context.lineWidth = 2 * theme.sizeScale;
    for (const point of points) {
      traceSymbol(context, shape, point, radius * theme.sizeScale);
      if (isRing || radius > 3.5) context.stroke();
      if (!isRing) context.fill();
    }
    context.globalAlpha = 1;
  }

  /** Draw an arrowhead at `tip` that points away from `tail`. */
  drawArrowhead(tail: Point, tip: Point, color: string): void {
    const { context, theme } = this;
    const angle = Math.atan2(tip[1] - tail[1], tip[0] - tail[0]);
    const length = Math.min(12 * theme.sizeScale, getDistance(tail, tip));
    context.beginPath();
    context.moveTo(tip[0] + 2 * Math.cos(angle), tip[1] + 2 * Math.sin(angle));
    for (const barbAngle of [angle - 0.42, angle + 0.42]) {
      context.lineTo(tip[0] - length * Math.cos(barbAngle), tip[1] - length * Math.sin(barbAngle));
    }
    context.fillStyle = theme.colors[color];
    context.fill();
  }
}

function traceSymbol(context: CanvasContext, shape: Shape, [x, y]: Point, radius: number): void {
  context.beginPath();
  if (shape === "square") {
    context.rect(x - 0.9 * radius, y - 0.9 * radius, 1.8 * radius, 1.8 * radius);
  } else if (shape === "star" || shape === "diamond") {
    const [vertexCount, innerRatio] = shape === "star" ? [10, 0.6] : [4, 1.3];
    for (let i = 0; i < vertexCount; i++) {
      const distance = radius * (i % 2 ? innerRatio : 1.3);
      const angle = (2 * Math.PI * i) / vertexCount;
      context.lineTo(x + distance * Math.sin(angle), y - distance * Math.cos(angle));
    }
    context.closePath();
  } else {
    context.arc(x, y, radius, 0, 2 * Math.PI);
  }
}
