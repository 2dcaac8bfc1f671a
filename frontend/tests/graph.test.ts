import assert from "node:assert/strict";
import { test } from "node:test";
import { decodeNumber } from "../src/expression/decoding.ts";
import { containsExpression, getValue, interpolateValue } from "../src/expression/frame.ts";
import { ExpressionGraph, type Variables } from "../src/expression/graph.ts";
import type { ExpressionNode } from "../src/protocol.ts";
import { createRng } from "./random.ts";

/** alpha × tick + 1. Python's precomputed result is deliberately different, to show which one is used. */
const NODES: ExpressionNode[] = [
  { op: "variable", name: "alpha", precomputed: 2 },
  { op: "variable", name: "tick", precomputed: [0, 1, 2] },
  { op: "constant", precomputed: 1 },
  { op: "multiply", args: [0, 1] },
  { op: "add", args: [3, 2], precomputed: Buffer.from(Float64Array.of(10, 30, 50).buffer).toString("base64") },
];
const RESULT = { node: 4 };

test("a precomputed value applies only while its inputs are not overridden", () => {
  const graph = new ExpressionGraph(NODES);
  assert.deepEqual(graph.evaluate(RESULT), new Float64Array([10, 30, 50]));
  graph.setVariables({ alpha: 3 });
  assert.deepEqual(graph.evaluate(RESULT), new Float64Array([1, 4, 7]));
  graph.setVariables({ tick: [5] });
  assert.deepEqual(graph.evaluate(RESULT), new Float64Array([16]));
  graph.setVariables({ alpha: undefined, tick: undefined });
  assert.deepEqual(graph.evaluate(RESULT), new Float64Array([10, 30, 50]));
});

test("setting an unrelated or unchanged variable keeps the cache", () => {
  const graph = new ExpressionGraph(NODES);
  graph.setVariables({ alpha: 3 });
  (graph.evaluate(RESULT) as Float64Array).fill(-1); // A new evaluation would overwrite this.
  graph.setVariables({ alpha: 3, other: 1 });
  assert.deepEqual(graph.evaluate(RESULT), Float64Array.of(-1, -1, -1));
  assert.deepEqual([graph.hasVariable("alpha"), graph.hasVariable("other")], [true, false]);
});

test("infinity and NaN are decoded from their JSON representations", () => {
  const encoded = [Number.MAX_VALUE, -Number.MAX_VALUE, null, 1e308];
  assert.deepEqual(encoded.map(decodeNumber), [Infinity, -Infinity, NaN, 1e308]);
});

test("a traced loop matches a plain loop", () => {
  const table = [3, 1, 4, 1, 5];
  const graph = new ExpressionGraph([
    { op: "constant", precomputed: [0, 2, 5] },
    { op: "loop_variable" },
    { op: "loop_variable" },
    { op: "constant", precomputed: 2 },
    { op: "constant", precomputed: table },
    { op: "take", args: [4, 1] },
    { op: "divide", args: [2, 3] },
    { op: "subtract", args: [6, 5] },
    { op: "loop", args: [0, 1, 2, 3, 7] },
    { op: "constant", precomputed: 0 },
    { op: "component", args: [8, 9] },
  ]);
  const expected = [0, 2, 5].map((count) => table.slice(0, count).reduce((state, entry) => state / 2 - entry, 2));
  assert.deepEqual(graph.evaluate({ node: 10 }), new Float64Array(expected));
});

test("a loop that reads its counter does not stop at a repeated state", () => {
  const graph = new ExpressionGraph([
    { op: "constant", precomputed: 3 },
    { op: "loop_variable" },
    { op: "loop_variable" },
    { op: "constant", precomputed: 0 },
    { op: "add", args: [2, 1] },
    { op: "loop", args: [0, 1, 2, 3, 4] },
    { op: "component", args: [5, 3] },
  ]);
  assert.equal(graph.evaluate({ node: 6 }), 0 + 1 + 2);
});

test("after any changes and reads, the caches of a random graph match a plain evaluation", () => {
  const rng = createRng(3);
  const randomIndex = (count: number) => Math.floor(rng() * count);
  const defaults = { a: 2, b: -1, tick: [0, 1, 2, 3] };
  const nodes: ExpressionNode[] = Object.entries(defaults).map(([name, precomputed]) => ({
    op: "variable",
    name,
    precomputed,
  }));
  const operations = {
    add: (a: number, b: number) => a + b,
    subtract: (a: number, b: number) => a - b,
    hypot: Math.hypot,
  };
  while (nodes.length < 40) {
    const op = Object.keys(operations)[randomIndex(3)] as keyof typeof operations;
    nodes.push({ op, args: [randomIndex(nodes.length), randomIndex(nodes.length)] });
  }
  const graph = new ExpressionGraph(nodes);
  const values: Variables = { ...defaults };
  const evaluatePlainly = (index: number, frame: number): number => {
    const { op, name = "", args } = nodes[index];
    if (!args) return Array.isArray(values[name]) ? values[name][frame] : (values[name] as number);
    return operations[op as keyof typeof operations](evaluatePlainly(args[0], frame), evaluatePlainly(args[1], frame));
  };
  for (let round = 0; round < 2000; round++) {
    if (rng() < 0.2) {
      const name = (["a", "b", "tick"] as const)[randomIndex(3)];
      const override =
        rng() < 0.3 ? undefined : name === "tick" ? Array.from({ length: 4 + randomIndex(3) }, rng) : rng();
      graph.setVariables({ [name]: override });
      values[name] = override ?? defaults[name];
    }
    const [node, frame] = [randomIndex(nodes.length), randomIndex(4)];
    const actual = getValue({ node }, { graph, position: frame }, rng() < 0.3 ? frame : undefined);
    assert.equal(actual, evaluatePlainly(node, frame), `round ${round}`);
  }
});

test("a value is read at the cursor's frame, or interpolated towards the next", () => {
  const cursor = { graph: new ExpressionGraph(NODES), position: 1.25 };
  assert.deepEqual([getValue(RESULT, cursor), interpolateValue(RESULT, cursor), getValue(7, cursor)], [30, 35, 7]);
});

test("an expression is found at any depth", () => {
  assert.equal(containsExpression({ label: ["J = ", { value: RESULT }] }), true);
  assert.equal(containsExpression({ x: [1, null], label: "node" }), false);
});
