import type { ElementwiseOperation } from "../protocol.ts";

export type ScalarFunction = (a: number, b: number, c: number) => number;

/** The elementwise operations of ui/scene/expression.py, except `take`, whose first argument is a table. */
export const SCALAR_OPERATIONS: Record<Exclude<ElementwiseOperation, "take">, ScalarFunction> = {
  add: (a, b) => a + b,
  subtract: (a, b) => a - b,
  multiply: (a, b) => a * b,
  divide: (a, b) => a / b,
  // In C and NumPy these are 1. In JavaScript they are NaN.
  power: (a, b) => (a === 1 || (a === -1 && Math.abs(b) === Infinity) ? 1 : a ** b),
  abs: Math.abs,
  sign: (a) => Math.sign(a) + 0, // The sum turns −0 into 0.
  floor: Math.floor,
  sqrt: Math.sqrt,
  exp: Math.exp,
  log: Math.log,
  log2: Math.log2,
  log10: Math.log10,
  sin: Math.sin,
  cos: Math.cos,
  tan: Math.tan,
  asin: Math.asin,
  acos: Math.acos,
  atan: Math.atan,
  sinh: Math.sinh,
  cosh: Math.cosh,
  tanh: Math.tanh,
  min: (a, b) => Math.min(a, b),
  max: (a, b) => Math.max(a, b),
  hypot: (a, b) => Math.hypot(a, b),
  atan2: Math.atan2,
  less: (a, b) => Number(a < b),
  equal: (a, b) => Number(a === b),
  where: (a, b, c) => (a === 0 ? c : b),
  round_significant: (a, b) => Number(a.toPrecision(b)),
};

export type ScalarOperation = keyof typeof SCALAR_OPERATIONS;
