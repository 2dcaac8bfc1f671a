import assert from "node:assert/strict";
import { test } from "node:test";
import { solveLinearRecurrence } from "../src/expression/recurrence.ts";
import { createRng } from "./random.ts";

/** Return the vector at each of `steps`. */
function solve(coefficients: number[], steps: number[]): number[][] {
  const results = Array.from({ length: Math.sqrt(coefficients.length) }, () => new Float64Array(steps.length));
  solveLinearRecurrence(coefficients, new Float64Array(steps), results);
  return steps.map((_, i) => results.map((component) => component[i]));
}

test("doubling matches a plain loop", () => {
  const rng = createRng(1);
  const steps = [0, 1, 2, 7, 64, 301];
  for (const size of [1, 2, 3, 4]) {
    const matrix = Array.from({ length: size * size }, () => (rng() - 0.5) / 20);
    let vector = Array.from({ length: size }, rng);
    const actual = solve([...vector, ...matrix], steps);
    const expected = [vector];
    for (let step = 0; step < 301; step++) {
      vector = vector.map((entry, i, old) => old.reduce((sum, other, j) => sum - matrix[i * size + j] * other, entry));
      expected.push(vector);
    }
    for (const [i, step] of steps.entries()) {
      const error = Math.hypot(...actual[i].map((entry, j) => entry - expected[step][j]));
      assert.ok(error <= 1e-11 * Math.hypot(...expected[step]), `size ${size}, step ${step}: error ${error}`);
    }
  }
});

test("a coefficient below machine epsilon still takes effect", () => {
  const [[actual]] = solve([1, 1e-17], [1e12]);
  assert.ok(Math.abs(actual - Math.exp(-1e-5)) < 1e-14, String(actual));
});

test("an overflow in one component leaves an independent component finite", () => {
  const [[diverged, constant]] = solve([1, 5, 10, 0, 0, 0], [1000]);
  assert.deepEqual([Number.isFinite(diverged), constant], [false, 5]);
});
