import assert from "node:assert/strict";
import { test } from "node:test";
import { Scale } from "../src/charts/scale.ts";
import { createRng } from "./random.ts";

function getLabels(scale: Scale): string[] {
  return scale.getTicks(100).map((tick) => tick.label);
}

test("each type of scale has round ticks", () => {
  assert.deepEqual(getLabels(new Scale("linear", [-0.25, 0.75], [0, 500])), ["−0.2", "0", "0.2", "0.4", "0.6"]);
  assert.deepEqual(getLabels(new Scale("log", [0.005, 2e6], [500, 0])), ["0.01", "1", "100", "10000", "1e6"]);
  assert.deepEqual(getLabels(new Scale("count", [0, 1500], [0, 500])), ["0", "10", "100", "1000"]);
});

test("toValue inverts toPixel", () => {
  for (const type of ["linear", "log", "count"] as const) {
    const scale = new Scale(type, [1, 1000], [400, 20]);
    assert.deepEqual([Math.round(scale.toPixel(1)), Math.round(scale.toPixel(1000))], [400, 20]);
    assert.ok(Math.abs(scale.toValue(scale.toPixel(37)) - 37) < 1e-9, type);
  }
});

test("linear ticks lie in the domain and their labels give their values", () => {
  const rng = createRng(3);
  for (let i = 0; i < 1000; i++) {
    const width = 10 ** (24 * rng() - 12);
    const low = width * (rng() - 0.5) * 10 ** (6 * rng());
    const ticks = new Scale("linear", [low, low + width], [0, 400]).getTicks(60);
    assert.ok(ticks.length >= 2 && ticks.length <= 10, `${ticks.length} ticks from ${low} over ${width}`);
    for (const { value, label } of ticks) {
      assert.ok(Math.abs(value - low - width / 2) <= width * 0.500001, `${value} from ${low} over ${width}`);
      assert.ok(Math.abs(Number(label.replace("−", "-")) - value) < width / 1000, `${label} for ${value}`);
    }
  }
});
