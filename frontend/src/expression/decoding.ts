import { decodeBase64 } from "../text/base64.ts";
import type { Series } from "./series.ts";

/** JSON has no infinity or NaN, so Python sends the largest float for one and null for the other. */
export function decodeNumber(value: number | null): number {
  if (value === null) return NaN;
  return Math.abs(value) === Number.MAX_VALUE ? value * Infinity : value;
}

/** Decode a node's `precomputed`. A string is the Base64 of little-endian 64-bit floats. */
export function decodeSeries(encoded: number | null | string | (number | null)[]): Series {
  if (Array.isArray(encoded)) return new Float64Array(encoded.map(decodeNumber));
  if (typeof encoded !== "string") return decodeNumber(encoded);
  return new Float64Array(decodeBase64(encoded).buffer);
}
