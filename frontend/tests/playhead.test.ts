import assert from "node:assert/strict";
import { test } from "node:test";
import { EMPTY_TIMELINE, Playhead } from "../src/playback/playhead.ts";
import type { Timeline } from "../src/protocol.ts";

let pendingCallback: FrameRequestCallback | null = null;
let now = 0;
performance.now = () => now;
globalThis.requestAnimationFrame = (callback) => {
  pendingCallback = callback;
  return 1;
};
globalThis.cancelAnimationFrame = () => {
  pendingCallback = null;
};

function advanceClock(milliseconds: number): void {
  const callback = pendingCallback;
  pendingCallback = null;
  now += milliseconds;
  callback?.(now);
}

function createTimeline(ticks: number[], options: Partial<Timeline> = {}): Timeline {
  return { ...EMPTY_TIMELINE, ticks, playback_rate: [10, 0], ...options };
}

function createPlayhead(canRequest = true) {
  const requestedTicks: number[] = [];
  const playhead = new Playhead(
    () => {},
    (tick) => requestedTicks.push(tick) > 0 && canRequest,
  );
  playhead.openTimeline(createTimeline([0, 1, 2, 10, 100]), null);
  return { playhead, requestedTicks };
}

test("seeking is clamped to the timeline", () => {
  const { playhead, requestedTicks } = createPlayhead();
  playhead.seek(Infinity);
  assert.deepEqual([playhead.tick, playhead.isAtEnd], [100, true]);
  playhead.seek(-5);
  assert.deepEqual([playhead.tick, requestedTicks], [0, []]);
});

test("steps to missing ticks accumulate until a timeline includes the target", () => {
  const { playhead, requestedTicks } = createPlayhead();
  playhead.seek(10);
  playhead.stepBy(1);
  playhead.stepBy(1);
  assert.deepEqual([playhead.tick, playhead.targetTick, requestedTicks], [10, 12, [11, 12]]);
  playhead.updateTimeline(createTimeline([0, 11, 100]));
  playhead.updateTimeline(createTimeline([0, 11, 12, 100]));
  assert.deepEqual([playhead.tick, requestedTicks], [12, [11, 12]]);
});

test("a step moves by one frame if the tick is unavailable", () => {
  const { playhead } = createPlayhead(false);
  playhead.seek(10);
  playhead.stepBy(1);
  assert.equal(playhead.tick, 100);
  playhead.stepBy(-1);
  assert.equal(playhead.tick, 10);
});

test("playback follows the rate and the speed, stops at the end, and restarts from there", () => {
  const { playhead } = createPlayhead();
  playhead.speed = 2;
  playhead.play();
  advanceClock(50);
  assert.equal(playhead.position, 1);
  advanceClock(60_000);
  assert.equal(playhead.position, 3, "a background tab must not skip the run");
  advanceClock(100);
  assert.deepEqual([playhead.tick, playhead.isPlaying], [100, false]);
  playhead.togglePlayback();
  assert.deepEqual([playhead.tick, playhead.isPlaying], [0, true]);
});

test("a new timeline of the same run keeps the tick and the play state", () => {
  const { playhead } = createPlayhead();
  playhead.seek(2);
  playhead.play();
  playhead.updateTimeline(createTimeline([0, 2, 4]));
  assert.deepEqual([playhead.tick, playhead.isPlaying], [2, true]);
});

test("a timeline that opens at its end stays there when it grows", () => {
  const { playhead } = createPlayhead();
  playhead.openTimeline(createTimeline([0, 1], { opens_at_end: true }), null);
  playhead.updateTimeline(createTimeline([0, 1, 2], { opens_at_end: true }));
  assert.equal(playhead.tick, 2);
});
