import { downloadBlob } from "../browser/dom.ts";
import { type CanvasContext, resetCanvas } from "../charts/canvas_renderer.ts";
import type { Player } from "../player.ts";

const INCLUDED_SELECTOR = ".stage :is(.title, .idea, .quiz, .panels, .counter, .feedback .messages, .readouts)";
const EXCLUDED_SELECTOR = ".visually-hidden, .hint, .tooltip, .heading .row, .subtle, .inline";
/** A MathML operator that is taller than this many font sizes has been stretched. */
const MIN_STRETCH = 1.6;

export function savePng(player: Player): void {
  const fileName = `descent-lab-step-${player.stage?.dataset.step}.png`;
  paintStage(player, document.createElement("canvas"), 2).toBlob((blob) => blob && downloadBlob(blob, fileName));
}

/** Paint the stage's caption, panels and verdict on `canvas` as they are laid out, without the playback controls. */
export function paintStage(player: Player, canvas: HTMLCanvasElement, pixelRatio: number): HTMLCanvasElement {
  const { colors, sizeScale } = player.canvasTheme;
  const padding = 14 * sizeScale;
  const sections = [...player.element.querySelectorAll(INCLUDED_SELECTOR)]
    .map((element) => ({ element, box: element.getBoundingClientRect() }))
    .filter(({ box }) => box.height);
  const width = (player.stage?.getBoundingClientRect().width ?? 0) + 2 * padding;
  const height = sections.reduce((sum, { box }) => sum + box.height + padding / 2, 1.5 * padding);
  const context = resetCanvas(canvas, [width, height], pixelRatio);
  context.fillStyle = colors.paper;
  context.fillRect(0, 0, width, height);
  context.textBaseline = "middle";
  let top = padding;
  for (const { element, box } of sections) {
    context.save();
    context.translate(padding - box.left, top - box.top);
    paintElement(context, element);
    context.restore();
    top += box.height + padding / 2;
  }
  return canvas;
}

function paintElement(context: CanvasContext, element: Element): void {
  const style = getComputedStyle(element);
  if (style.display === "none" || style.visibility === "hidden" || element.matches(EXCLUDED_SELECTOR)) return;
  const box = element.getBoundingClientRect();
  if (element instanceof HTMLCanvasElement) {
    if (box.width) context.drawImage(element, box.left, box.top, box.width, box.height);
    return;
  }
  paintBox(context, box, style);
  if (
    element instanceof HTMLInputElement ||
    element instanceof HTMLTextAreaElement ||
    element instanceof HTMLSelectElement
  ) {
    paintControl(context, element, style);
    return;
  }
  if (element.localName === "mfrac") paintFractionBar(context, element, style);
  if (element.localName === "mo" && box.height > MIN_STRETCH * parseFloat(style.fontSize)) {
    paintStretchedOperator(context, element.textContent, box, style);
    return;
  }
  for (const node of element.childNodes) {
    if (node instanceof Element) paintElement(context, node);
    else if (node instanceof Text) paintTextNode(context, node, style);
  }
}

/** Paint the background and the borders. A border on all four sides has one colour, and follows the corners. */
function paintBox(context: CanvasContext, box: DOMRect, style: CSSStyleDeclaration): void {
  const { left, top, right, bottom, width, height } = box;
  const radii = (["TopLeft", "TopRight", "BottomRight", "BottomLeft"] as const).map(
    (corner) => parseFloat(style[`border${corner}Radius`]) || 0,
  );
  context.fillStyle = style.backgroundColor;
  context.beginPath();
  context.roundRect(left, top, width, height, radii);
  context.fill();
  const sides = ["Top", "Right", "Bottom", "Left"] as const;
  const widths = sides.map((side) => parseFloat(style[`border${side}Width`]) || 0);
  const [topWidth, rightWidth, bottomWidth, leftWidth] = widths;
  if (widths.every(Boolean)) {
    const innerRadii = radii.map((radius) => Math.max(radius - topWidth, 0));
    const [innerWidth, innerHeight] = [width - leftWidth - rightWidth, height - topWidth - bottomWidth];
    context.roundRect(left + leftWidth, top + topWidth, innerWidth, innerHeight, innerRadii);
    context.fillStyle = style.borderTopColor;
    context.fill("evenodd");
    return;
  }
  const edges = [
    [left, top, width, topWidth],
    [right, top, -rightWidth, height],
    [left, bottom, width, -bottomWidth],
    [left, top, leftWidth, height],
  ] as const;
  for (const [index, [x, y, edgeWidth, edgeHeight]] of edges.entries()) {
    context.fillStyle = style[`border${sides[index]}Color`];
    context.fillRect(x, y, edgeWidth, edgeHeight);
  }
}

function paintFractionBar(context: CanvasContext, fraction: Element, style: CSSStyleDeclaration): void {
  const [numerator, denominator] = [...fraction.children].map((child) => child.getBoundingClientRect());
  const { left, width } = numerator.width > denominator.width ? numerator : denominator;
  context.fillStyle = style.color;
  context.fillRect(left, (numerator.bottom + denominator.top - 1) / 2, width, 1);
}

/** A canvas has no tall variants of a bracket or a sum, so the ordinary glyph is scaled to the height of `box`. */
function paintStretchedOperator(context: CanvasContext, text: string, box: DOMRect, style: CSSStyleDeclaration): void {
  context.save();
  setTextStyle(context, style);
  const { width, actualBoundingBoxAscent: ascent, actualBoundingBoxDescent: descent } = context.measureText(text);
  context.translate(box.left + box.width / 2, box.top);
  context.scale(1, box.height / (ascent + descent));
  context.fillText(text, -width / 2, ascent);
  context.restore();
}

function setTextStyle(context: CanvasContext, style: CSSStyleDeclaration): void {
  context.fillStyle = style.color;
  context.font = `${style.fontStyle} ${style.fontWeight} ${style.fontSize} ${style.fontFamily}`;
}

/** Paint each word where the browser laid it out. */
function paintTextNode(context: CanvasContext, node: Text, style: CSSStyleDeclaration): void {
  setTextStyle(context, style);
  const range = new Range();
  for (const { 0: word, index } of node.data.matchAll(/\S+/g)) {
    range.setStart(node, index);
    range.setEnd(node, index + word.length);
    const [box] = range.getClientRects();
    if (box) context.fillText(word, box.left, box.top + box.height / 2);
  }
}

type FormControl = HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement;

/** A control's value is not a text node, so it is laid out here. */
function paintControl(context: CanvasContext, control: FormControl, style: CSSStyleDeclaration): void {
  if (control.type === "range") return;
  const { left, top, width, height } = control.getBoundingClientRect();
  const padding = parseFloat(style.paddingLeft) + 1;
  const fontSize = parseFloat(style.fontSize);
  context.save();
  context.strokeStyle = style.color;
  if (control.type === "checkbox") context.strokeRect(left, top, width, height);
  context.beginPath();
  context.rect(left, top, width, height);
  context.clip();
  setTextStyle(context, style);
  if (control instanceof HTMLTextAreaElement) {
    const lineHeight = parseFloat(style.lineHeight) || 1.35 * fontSize;
    const lines = wrapText(context, control.value, width - 2 * padding, height / lineHeight);
    for (const [i, line] of lines.entries()) {
      context.fillText(line, left + padding, top + parseFloat(style.paddingTop) + (i + 0.5) * lineHeight);
    }
  } else {
    context.fillText(getDisplayedValue(control), left + padding, top + height / 2, width - padding);
  }
  context.restore();
}

function getDisplayedValue(control: HTMLInputElement | HTMLSelectElement): string {
  if (control instanceof HTMLSelectElement) return control.selectedOptions[0]?.text ?? "";
  if (control.type === "checkbox") return control.checked ? "✓" : "";
  return control.value;
}

function wrapText(context: CanvasContext, text: string, maxWidth: number, maxLineCount: number): string[] {
  const lines = [""];
  for (const [token] of text.matchAll(/\n|[^\S\n]*\S+/g)) {
    const line = lines[lines.length - 1];
    if (token === "\n" || (line && context.measureText(line + token).width > maxWidth)) lines.push(token.trim());
    else lines[lines.length - 1] += token;
    if (lines.length > maxLineCount + 1) break;
  }
  return lines;
}
