import type { Axis } from "../protocol.ts";
import { formatNumber } from "../text/format.ts";
import { clamp } from "./geometry.ts";

/** An infinite value maps to this, so that a segment towards it still has a direction and can be clipped. */
const MAX_PIXEL = 1e300;

export type Interval = [low: number, high: number];

export interface AxisTick {
  value: number;
  label: string;
}

interface Transform {
  forward(value: number): number;
  inverse(value: number): number;
}

/** "count" is a logarithmic scale that includes 0. */
const TRANSFORMS: Record<Axis["scale"], Transform> = {
  linear: { forward: (value) => value, inverse: (value) => value },
  log: { forward: (value) => Math.log10(Math.max(value, Number.MIN_VALUE)), inverse: (value) => 10 ** value },
  count: { forward: (value) => Math.log10(1 + value), inverse: (value) => 10 ** value - 1 },
};

/** Maps one axis between data values and pixels. */
export class Scale {
  readonly domain: Interval;
  readonly type: Axis["scale"];
  private readonly transform: Transform;
  private readonly range: Interval;
  private readonly origin: number;
  private readonly factor: number;

  constructor(type: Axis["scale"], domain: Interval, range: Interval) {
    this.type = type;
    this.domain = domain;
    this.range = range;
    this.transform = TRANSFORMS[type];
    this.origin = this.transform.forward(domain[0]);
    this.factor = (range[1] - range[0]) / (this.transform.forward(domain[1]) - this.origin);
  }

  toPixel(value: number): number {
    const pixel = this.range[0] + (this.transform.forward(value) - this.origin) * this.factor;
    return clamp(pixel, -MAX_PIXEL, MAX_PIXEL);
  }

  toValue(pixel: number): number {
    return this.transform.inverse(this.origin + (pixel - this.range[0]) / this.factor);
  }

  /** Return round values about `spacing` pixels apart. */
  getTicks(spacing: number): AxisTick[] {
    const targetCount = Math.max(2, Math.abs(this.range[1] - this.range[0]) / spacing);
    return this.type === "linear" ? this.getLinearTicks(targetCount) : this.getLogTicks(targetCount);
  }

  private getLinearTicks(targetCount: number): AxisTick[] {
    const [low, high] = this.domain;
    const targetStep = (high - low) / targetCount;
    const power = 10 ** Math.floor(Math.log10(targetStep));
    const step = power * ([1, 2, 5].find((multiple) => multiple * power >= targetStep * 0.8) ?? 10);
    const firstIndex = Math.ceil(low / step);
    const digits = Math.max(1, Math.min(16, Math.ceil(Math.log10(Math.max(-low, high) / step)) + 1));
    return Array.from({ length: Math.floor(high / step) - firstIndex + 1 }, (_, i) => {
      const value = (firstIndex + i) * step;
      return { value, label: formatNumber(value, digits) };
    });
  }

  private getLogTicks(targetCount: number): AxisTick[] {
    const [low, high] = this.domain;
    const firstExponent = this.type === "count" ? 1 : Math.ceil(Math.log10(low));
    const decadeCount = Math.floor(Math.log10(high)) - firstExponent + 1;
    const stride = Math.max(1, Math.ceil(decadeCount / targetCount));
    const powers = Array.from(
      { length: Math.ceil(decadeCount / stride) },
      (_, i) => 10 ** (firstExponent + i * stride),
    );
    return (this.type === "count" ? [0, ...powers] : powers).map((value) => ({
      value,
      label: value > 1e4 ? value.toExponential(0).replace("e+", "e") : formatNumber(value),
    }));
  }
}
