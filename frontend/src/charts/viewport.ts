import type { Axis } from "../protocol.ts";
import type { CanvasContext } from "./canvas_renderer.ts";
import { type Box, containsPoint, type Point } from "./geometry.ts";
import { type Interval, Scale } from "./scale.ts";
import type { CanvasTheme } from "./theme.ts";

export interface ViewportOptions {
  size: Point;
  domains: Interval[];
  scaleTypes: Axis["scale"][];
  hasEqualScale: boolean;
  /** If omitted, the margin fits the y axis's tick labels. */
  leftMargin?: number;
}

/** A chart's plotting area and its two scales. */
export class Viewport {
  readonly box: Box;
  readonly x: Scale;
  readonly y: Scale;

  constructor(options: ViewportOptions, context: CanvasContext, theme: CanvasTheme) {
    const { size, scaleTypes, hasEqualScale } = options;
    const { sizeScale } = theme;
    const [top, bottom, right] = [4 * sizeScale, size[1] - 36 * sizeScale, size[0] - 4 * sizeScale];
    context.font = `${theme.tickFontSize}px ${theme.fontFamily}`;
    const ticks = new Scale(scaleTypes[1], options.domains[1], [bottom, top]).getTicks(48 * sizeScale);
    const labelWidths = ticks.map(({ label }) => context.measureText(label).width);
    const left = options.leftMargin ?? 24 * sizeScale + Math.max((hasEqualScale ? 24 : 10) * sizeScale, ...labelWidths);
    const domains = hasEqualScale ? equalizeDomains(options.domains, [right - left, bottom - top]) : options.domains;
    this.box = { left, top, right, bottom };
    this.x = new Scale(scaleTypes[0], domains[0], [left, right]);
    this.y = new Scale(scaleTypes[1], domains[1], [bottom, top]);
  }

  toPixel(x: number, y: number): Point {
    return [this.x.toPixel(x), this.y.toPixel(y)];
  }

  toData([x, y]: Point): Point {
    return [this.x.toValue(x), this.y.toValue(y)];
  }

  contains(pixel: Point): boolean {
    return containsPoint(this.box, pixel);
  }
}

/** Widen the domains about their centres until one pixel is the same distance on both axes. */
function equalizeDomains(domains: Interval[], pixelLengths: number[]): Interval[] {
  const unitsPerPixel = Math.max(...domains.map(([low, high], i) => (high - low) / pixelLengths[i]));
  return domains.map(([low, high], i) => {
    const padding = (unitsPerPixel * pixelLengths[i] - (high - low)) / 2;
    return [low - padding, high + padding];
  });
}
