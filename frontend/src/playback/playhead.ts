import { clamp } from "../charts/geometry.ts";
import type { Timeline } from "../protocol.ts";

const MAX_FRAMES_PER_SECOND = 90;
const MAX_ELAPSED_SECONDS = 0.1;

/** The timeline of a scene with no run. */
export const EMPTY_TIMELINE: Timeline = {
  ticks: [0],
  ticks_per_step: 1,
  unit: "step",
  playback_rate: [0, 0],
  opens_at_end: false,
};

/** The position in a timeline, whose frames may be a sample of the run's ticks. */
export class Playhead {
  timeline = EMPTY_TIMELINE;
  /** A frame index, with a fraction during playback. */
  position = 0;
  isPlaying = false;
  speed = 1;
  /** A tick that was requested and is not yet in the timeline. */
  private pendingTick: number | null = null;
  private animationRequest = 0;
  private readonly onChange: () => void;
  private readonly requestTick: (tick: number) => boolean;

  /** @param requestTick Requests a timeline that includes `tick`, and returns whether one will arrive. */
  constructor(onChange: () => void, requestTick: (tick: number) => boolean) {
    this.onChange = onChange;
    this.requestTick = requestTick;
  }

  get frameIndex(): number {
    return Math.floor(this.position);
  }

  get lastFrameIndex(): number {
    return this.timeline.ticks.length - 1;
  }

  get tick(): number {
    return this.timeline.ticks[this.frameIndex];
  }

  get lastTick(): number {
    return this.timeline.ticks[this.lastFrameIndex];
  }

  /** The tick that the playhead is at, or is waiting for. */
  get targetTick(): number {
    return this.pendingTick ?? this.tick;
  }

  get isAtEnd(): boolean {
    return this.frameIndex === this.lastFrameIndex;
  }

  /** Switch to the timeline of another run, paused at `tick` or else where the timeline opens. */
  openTimeline(timeline: Timeline, tick: number | null): void {
    this.timeline = timeline;
    this.isPlaying = false;
    this.pendingTick = null;
    this.moveToTick(tick ?? (timeline.opens_at_end ? Infinity : 0));
  }

  /** Switch to another timeline of the same run, keeping the tick and the play state. */
  updateTimeline(timeline: Timeline): void {
    const { targetTick, isAtEnd } = this;
    this.timeline = timeline;
    if (timeline.opens_at_end && isAtEnd) this.position = this.lastFrameIndex;
    else if (!this.isPlaying) this.moveToTick(targetTick);
    else this.position = Math.min(this.lastFrameIndex, this.findFrameIndex(targetTick) + (this.position % 1));
  }

  /** Pause at exactly `tick`. If it has to be requested, stay at the current frame until it arrives. */
  seek(tick: number): void {
    const { frameIndex } = this;
    this.isPlaying = false;
    this.moveToTick(tick);
    if (this.pendingTick !== null) this.position = frameIndex;
    this.onChange();
  }

  /** Move by `offset` ticks, or by `offset` frames if the tick is unavailable. */
  stepBy(offset: number): void {
    const { frameIndex } = this;
    this.seek(this.targetTick + offset);
    if (this.pendingTick === null && this.frameIndex === frameIndex) {
      this.seek(this.timeline.ticks[frameIndex + offset] ?? this.tick);
    }
  }

  pause(): void {
    this.seek(this.tick);
  }

  /** Play from the current position, or from the start if the playhead is at the end. */
  play(): void {
    if (this.isAtEnd) this.position = 0;
    this.isPlaying = this.lastFrameIndex > 0;
    this.pendingTick = null;
    cancelAnimationFrame(this.animationRequest);
    this.scheduleAdvance(performance.now());
    this.onChange();
  }

  togglePlayback(): void {
    if (this.isPlaying) this.pause();
    else this.play();
  }

  /** Return the frames per second of playback at `position`. */
  getRate(position: number): number {
    const [baseRate, acceleration] = this.timeline.playback_rate;
    return this.speed * Math.min(MAX_FRAMES_PER_SECOND, baseRate + acceleration * position);
  }

  private scheduleAdvance(previousTime: number): void {
    this.animationRequest = requestAnimationFrame((time) => {
      if (!this.isPlaying) return;
      const seconds = clamp((time - previousTime) / 1000, 0, MAX_ELAPSED_SECONDS);
      this.position = Math.min(this.lastFrameIndex, this.position + seconds * this.getRate(this.position));
      this.isPlaying = this.position < this.lastFrameIndex;
      this.onChange();
      this.scheduleAdvance(time);
    });
  }

  private findFrameIndex(tick: number): number {
    return this.timeline.ticks.findLastIndex((other) => other <= tick);
  }

  private moveToTick(tick: number): void {
    const target = clamp(tick, 0, this.lastTick);
    this.position = this.findFrameIndex(target);
    const isPending = this.tick !== target && (target === this.pendingTick || this.requestTick(target));
    this.pendingTick = isPending ? target : null;
  }
}
