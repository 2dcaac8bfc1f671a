import type { CanvasContext } from "./canvas_renderer.ts";
import type { CanvasTheme } from "./theme.ts";
import type { Viewport } from "./viewport.ts";

/** Draw the grid, the tick labels and the axis titles. */
export function drawAxes(
  context: CanvasContext,
  viewport: Viewport,
  { colors, sizeScale, fontFamily, tickFontSize, labelFontSize }: CanvasTheme,
  [xTitle, yTitle]: [string, string],
): void {
  const { left, top, right, bottom } = viewport.box;
  context.font = `${tickFontSize}px ${fontFamily}`;
  context.fillStyle = colors.muted;
  context.strokeStyle = colors.grid;
  context.lineWidth = 1;
  context.textBaseline = "middle";
  context.textAlign = "center";
  context.beginPath();

  const minSpacing = 60 * sizeScale;
  const maxLabelWidth = Math.max(
    ...viewport.x.getTicks(minSpacing).map(({ label }) => context.measureText(label).width),
  );
  let previousLabelEnd = 0;
  for (const { value, label } of viewport.x.getTicks(Math.max(minSpacing, maxLabelWidth * 1.5))) {
    const x = Math.round(viewport.x.toPixel(value)) + 0.5;
    context.moveTo(x, top);
    context.lineTo(x, bottom);
    const halfWidth = context.measureText(label).width / 2;
    const centre = Math.min(x, right + 3 * sizeScale - halfWidth);
    if (centre - halfWidth < previousLabelEnd) continue;
    context.fillText(label, centre, bottom + 10 * sizeScale);
    previousLabelEnd = centre + halfWidth + 4 * sizeScale;
  }

  context.textAlign = "right";
  for (const { value, label } of viewport.y.getTicks(48 * sizeScale)) {
    const y = Math.round(viewport.y.toPixel(value)) + 0.5;
    context.moveTo(left, y);
    context.lineTo(right, y);
    context.fillText(label, left - 5 * sizeScale, y);
  }
  context.rect(Math.round(left) + 0.5, Math.round(top) + 0.5, Math.round(right - left), Math.round(bottom - top));
  context.stroke();

  context.font = `${labelFontSize}px ${fontFamily}`;
  context.fillStyle = colors.ink;
  context.textAlign = "center";
  context.fillText(truncateText(context, xTitle, right - left), (left + right) / 2, bottom + 25.5 * sizeScale);
  context.save();
  context.translate(9 * sizeScale, (top + bottom) / 2);
  if (yTitle.length > 2) context.rotate(-Math.PI / 2);
  context.fillText(truncateText(context, yTitle, bottom), 0, 0);
  context.restore();
}

function truncateText(context: CanvasContext, text: string, maxWidth: number): string {
  const fraction = maxWidth / context.measureText(text).width;
  return fraction >= 1 ? text : `${text.slice(0, Math.max(1, text.length * fraction - 2))}…`;
}
