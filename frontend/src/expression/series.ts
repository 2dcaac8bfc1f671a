import { SCALAR_OPERATIONS, type ScalarOperation } from "./operations.ts";

/** A number, or one number for each frame of the timeline. */
export type Series = number | Float64Array;

const SCALAR_ARGUMENTS = [0, 1, 2].map(() => new Float64Array(1));

export function getElement(series: Series, index: number): number {
  return typeof series === "number" ? series : series[index];
}

/** Write `op` of `args` at every index of `result`, repeating any argument that is a number. */
export function applyElementwise(op: ScalarOperation, args: Series[], result: Float64Array): void {
  const [a, b, c] = SCALAR_ARGUMENTS.map((scalar, i) => {
    const series = args[i] ?? 0;
    return typeof series === "number" ? scalar.fill(series) : series;
  });
  // With a stride of 0, one loop serves numbers and arrays.
  const [strideA, strideB, strideC] = [a, b, c].map(({ length }) => Number(length > 1));
  const { length } = result;
  if (op === "add") for (let k = 0; k < length; k++) result[k] = a[k * strideA] + b[k * strideB];
  else if (op === "subtract") for (let k = 0; k < length; k++) result[k] = a[k * strideA] - b[k * strideB];
  else if (op === "multiply") for (let k = 0; k < length; k++) result[k] = a[k * strideA] * b[k * strideB];
  else {
    const apply = SCALAR_OPERATIONS[op];
    for (let k = 0; k < length; k++) result[k] = apply(a[k * strideA], b[k * strideB], c[k * strideC]);
  }
}
