import { type Cursor, getValue } from "../expression/frame.ts";
import type { NumberSlot, Text } from "../protocol.ts";
import { formatCount, formatNumber } from "./format.ts";

/** Evaluate the number slots and branches of `text` at `cursor`. */
export function formatText(text: Text, cursor: Cursor): string {
  if (typeof text === "string") return text;
  let result = "";
  for (const part of text) {
    if (typeof part === "string") result += part;
    else if (part.kind === "branch") result += formatText(part.options[getValue(part.index, cursor)] ?? "", cursor);
    else result += formatNumberSlot(part, cursor);
  }
  return result;
}

/** A slot with a hand-calculated value shows only the digits on which that value and the exact one agree. */
function formatNumberSlot(slot: NumberSlot, cursor: Cursor): string {
  const exact = getValue(slot.value, cursor);
  const displayed = getValue(slot.hand_calculated ?? slot.value, cursor);
  if (!slot.digits) return formatCount(displayed);
  let digits = slot.digits;
  while (exact !== displayed && digits > 1 && formatNumber(exact, digits) !== formatNumber(displayed, digits)) digits--;
  const text = formatNumber(displayed, digits, digits < slot.digits);
  return slot.parenthesizes_negative && text[0] === "−" ? `(${text})` : text;
}
