/**
 * Write the vector e after each of `steps` (ascending) iterations of e ← e − N·e. `results` has one array for each
 * component of e.
 *
 * 2ᵏ iterations at once are e ← e − D·e, and D doubles by D ← 2D − D². I − N is never formed, because that would
 * round away a small N.
 *
 * @param coefficients The vector e, followed by the square matrix N in row-major order.
 */
export function solveLinearRecurrence(coefficients: number[], steps: Float64Array, results: Float64Array[]): void {
  const size = results.length;
  const matrixLength = size * size;
  const matrixCount = Math.ceil(Math.log2(steps[steps.length - 1] + 2));
  // One array holds e, a copy of e, and the matrix D for each k.
  const matrixStart = 2 * size;
  const values = new Float64Array(matrixStart + matrixCount * matrixLength);
  values.set(coefficients.slice(0, size));
  values.set(coefficients.slice(size), matrixStart);
  for (let matrix = matrixStart; matrix + matrixLength < values.length; matrix += matrixLength) {
    for (let i = 0; i < matrixLength; i++) {
      const square = multiplyRowByColumn(values, matrix + i - (i % size), matrix + (i % size), size, size);
      values[matrix + matrixLength + i] = 2 * values[matrix + i] - square;
    }
  }

  for (let frame = 0; frame < steps.length; frame++) {
    let remaining = steps[frame] - (frame ? steps[frame - 1] : 0);
    for (let matrix = matrixStart; remaining > 0; matrix += matrixLength) {
      const half = Math.floor(remaining / 2);
      if (remaining > 2 * half) {
        for (let i = 0; i < size; i++) values[size + i] = values[i];
        for (let i = 0; i < size; i++) values[i] -= multiplyRowByColumn(values, matrix + i * size, size, 1, size);
      }
      remaining = half;
    }
    for (let i = 0; i < size; i++) results[i][frame] = values[i];
  }
}

/** A dot product in which 0 × Infinity is 0, so that one overflowed entry does not turn the others into NaN. */
function multiplyRowByColumn(
  values: Float64Array,
  rowOffset: number,
  columnOffset: number,
  columnStride: number,
  size: number,
): number {
  let sum = 0;
  for (let j = 0; j < size; j++) {
    const a = values[rowOffset + j];
    const b = values[columnOffset + j * columnStride];
    if (a !== 0 && b !== 0) sum += a * b;
  }
  return sum;
}
