const COLOR_NAMES = "paper ink muted grid edge ring valley data correct incorrect best error alarm s1 s2 s3 s4 s5";

/** The CSS theme, resolved for a canvas. */
export interface CanvasTheme {
  colors: Record<string, string>;
  /** The player's font size divided by 16 px. Every length on a canvas is multiplied by it. */
  sizeScale: number;
  fontFamily: string;
  tickFontSize: number;
  labelFontSize: number;
}

export function readCanvasTheme(element: HTMLElement): CanvasTheme {
  const style = getComputedStyle(element);
  const colors = COLOR_NAMES.split(" ").map((name) => [name, style.getPropertyValue(`--${name}`).trim()]);
  const sizeScale = parseFloat(style.fontSize) / 16;
  return {
    colors: Object.fromEntries(colors),
    sizeScale,
    fontFamily: style.fontFamily,
    tickFontSize: 13.2 * sizeScale,
    labelFontSize: 16 * Number(style.getPropertyValue("--label-scale")) * sizeScale,
  };
}
