import { useRef, useState } from "preact/hooks";
import { setAttribute, setText } from "../browser/dom.ts";
import { formatCount, formatMessage } from "../text/format.ts";
import { useFrame, usePlayer } from "./hooks.ts";

/** SVG paths by accessible name. */
const ICONS = {
  Restart: "M12 5V2L7 6l5 4V7a5.5 5.5 0 1 1-5.5 5.5h-2A7.5 7.5 0 1 0 12 5z",
  "Step back": "M6 6h2v12H6zm12 0v12l-9-6z",
  "Step forward": "M16 6h2v12h-2zM6 6l9 6-9 6z",
  Play: "M8 5l11 7-11 7z",
  Pause: "M7 5h4v14H7zm6 0h4v14h-4z",
};

function IconButton({
  name,
  className = "",
  onClick,
}: {
  name: keyof typeof ICONS;
  className?: string;
  onClick(): void;
}) {
  return (
    <button type="button" class={`icon ${className}`} title={name} aria-label={name} onClick={onClick}>
      <svg viewBox="0 0 24 24" aria-hidden="true">
        <path d={ICONS[name]} />
      </svg>
    </button>
  );
}

/** The playback buttons, the scrubber and the step counter. */
export function Transport() {
  const { playhead } = usePlayer();
  const [isPlaying, setPlaying] = useState(false);
  const scrubberRef = useRef<HTMLInputElement>(null);
  const counterRef = useRef<HTMLSpanElement>(null);
  const { unit, ticks_per_step: ticksPerStep } = playhead.timeline;
  const stepCount = Math.ceil(playhead.lastTick / ticksPerStep);
  const hasLines = ticksPerStep > 1;

  useFrame(() => {
    const { tick } = playhead;
    const scrubber = scrubberRef.current;
    const slots = { unit, stepCount, step: Math.ceil(tick / ticksPerStep), line: ((tick - 1) % ticksPerStep) + 1 };
    setPlaying(playhead.isPlaying);
    setText(
      counterRef.current,
      formatMessage(hasLines && tick ? "{unit} {step}, line {line}" : "{unit} {step}", slots),
    );
    setAttribute(scrubber, "max", String(playhead.lastFrameIndex));
    setAttribute(scrubber, "aria-valuetext", formatMessage("{unit} {step} of {stepCount}", slots));
    if (scrubber && scrubber.valueAsNumber !== playhead.frameIndex) scrubber.value = String(playhead.frameIndex);
  });

  const counterWidth = 0.9 * unit.length + formatCount(stepCount).length + (hasLines ? 6.5 : 1);
  return (
    <div class="transport">
      <IconButton name="Restart" onClick={() => playhead.seek(0)} />
      <IconButton name="Step back" onClick={() => playhead.stepBy(-1)} />
      <IconButton
        name={isPlaying ? "Pause" : "Play"}
        className="primary play"
        onClick={() => playhead.togglePlayback()}
      />
      <IconButton name="Step forward" onClick={() => playhead.stepBy(1)} />
      <input
        ref={scrubberRef}
        type="range"
        min="0"
        step="1"
        aria-label="Position in the run"
        onInput={(event) => playhead.seek(playhead.timeline.ticks[event.currentTarget.valueAsNumber])}
      />
      <span ref={counterRef} class="counter" style={{ width: `${counterWidth}ch` }} />
    </div>
  );
}
