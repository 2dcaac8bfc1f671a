import { useRef } from "preact/hooks";
import { setAttribute } from "../browser/dom.ts";
import { clamp } from "../charts/geometry.ts";
import type { Slider } from "../protocol.ts";
import { joinClasses, useFrame, usePlayer } from "./hooks.ts";

const LOG_STEP = 0.01;
const LINEAR_STEP_COUNT = 200;

/** A held key, like a held pointer, is one drag. */
export function SliderView({ widget }: { widget: Slider }) {
  const { preview, backend } = usePlayer();
  const ref = useRef<HTMLInputElement>(null);
  const drag = useRef({ isHeld: false, hasMoved: false, slider: widget, shownValue: NaN }).current;
  drag.shownValue = NaN; // A render may change the range, which moves the thumb.
  // The range stays fixed during a drag.
  if (!drag.hasMoved) drag.slider = widget;
  const { action, low, high, is_logarithmic: isLogarithmic, stable_ranges: stableRanges } = drag.slider;

  const toPosition = (value: number) => (isLogarithmic ? Math.log10(value) : value);
  const min = isLogarithmic ? Math.floor(100 * toPosition(low)) / 100 : low;
  const max = toPosition(high);
  const toPercent = (value: number) => 100 * clamp((toPosition(value) - min) / (max - min), 0, 1);

  useFrame(() => {
    const value = preview.values[action] ?? drag.slider.value;
    setAttribute(ref.current, "aria-valuetext", String(value));
    if (!ref.current || drag.hasMoved || backend.isPending("set") || value === drag.shownValue) return;
    ref.current.value = String(toPosition(value));
    drag.shownValue = value;
  });

  const reportValue = (isFinal: boolean) => {
    const position = Number(ref.current?.value);
    drag.hasMoved = !isFinal;
    drag.shownValue = NaN;
    preview.dragSettings({ [action]: Number((isLogarithmic ? 10 ** position : position).toPrecision(3)) }, isFinal);
  };
  const handleRelease = () => {
    drag.isHeld = false;
    if (drag.hasMoved) reportValue(true);
  };

  return (
    <div class="slider">
      <div class={joinClasses("track", { plain: !stableRanges.length })} aria-hidden="true">
        {stableRanges.map(([start, end], i) => (
          <i key={i} style={{ left: `${toPercent(start)}%`, right: `${100 - toPercent(end)}%` }} />
        ))}
      </div>
      <input
        ref={ref}
        type="range"
        min={min}
        max={max}
        step={isLogarithmic ? LOG_STEP : (max - min) / LINEAR_STEP_COUNT}
        aria-label={drag.slider.label}
        onPointerDown={() => {
          drag.isHeld = true;
        }}
        onKeyDown={({ key }) => {
          drag.isHeld ||= /^(Arrow|Home|End)/.test(key);
        }}
        onInput={() => reportValue(false)}
        onChange={() => drag.isHeld || handleRelease()}
        onPointerUp={handleRelease}
        onTouchEnd={handleRelease}
        onKeyUp={handleRelease}
        onBlur={handleRelease}
      />
      <span class="note">{drag.slider.note}</span>
    </div>
  );
}
