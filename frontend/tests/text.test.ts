import assert from "node:assert/strict";
import { test } from "node:test";
import { ExpressionGraph } from "../src/expression/graph.ts";
import type { NumberSlot } from "../src/protocol.ts";
import { formatCount, formatMessage, formatNumber } from "../src/text/format.ts";
import { formatText } from "../src/text/template.ts";
import { createRng } from "./random.ts";

const CURSOR = { graph: new ExpressionGraph([{ op: "constant", precomputed: [0, 1] }]), position: 1 };

function createSlot(value: number, options: Partial<NumberSlot> = {}): NumberSlot {
  return { kind: "number", value, digits: 5, parenthesizes_negative: false, hand_calculated: null, ...options };
}

test("numbers use an exponent only when they are very small or very large", () => {
  const values = [0, -3.63029, 1200, 1234567, 12345678, 0.0001, 0.00004, NaN, -Infinity];
  const expected = ["0", "−3.6303", "1200", "1234567", "1.2346e7", "0.0001", "4e-5", "overflow", "overflow"];
  assert.deepEqual(
    values.map((value) => formatNumber(value)),
    expected,
  );
});

test("a formatted number parses back to within half a unit of its last digit", () => {
  const rng = createRng(2);
  for (let i = 0; i < 2000; i++) {
    const value = (rng() - 0.5) * 10 ** Math.floor(40 * rng() - 20);
    const digits = 1 + Math.floor(9 * rng());
    const parsed = Number(formatNumber(value, digits).replace("−", "-"));
    assert.ok(Math.abs(parsed / value - 1) <= 5.001 * 10 ** -digits, `${value} with ${digits} digits gave ${parsed}`);
  }
});

test("counts have thousands separators, and a slot's text is not interpreted", () => {
  assert.equal(formatCount(1e12), "1,000,000,000,000");
  assert.equal(formatMessage("{title}: {count}", { title: "$& {count}", count: 1500 }), "$& {count}: 1,500");
});

test("a text evaluates its branches and number slots at the cursor", () => {
  const negative = createSlot(-2, { parenthesizes_negative: true });
  assert.equal(
    formatText(["α × ", { kind: "branch", index: { node: 0 }, options: ["0", [negative]] }], CURSOR),
    "α × (−2)",
  );
});

test("a hand-calculated number shows only the digits that agree with the exact one", () => {
  assert.equal(formatText([createSlot(1.20012, { hand_calculated: 1.20034 })], CURSOR), "1.200");
});
