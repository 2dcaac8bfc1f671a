/** Most of a frame at 60 Hz. The rest is for input. */
const MAX_WRITE_FRAME_MS = 14;
const MAX_CANVAS_FRAME_MS = 8;
/** A frame that is this fast at the reduced resolution should be on time at the full one. */
const FAST_CANVAS_FRAME_MS = 3;
const WRITE_PAUSE_MS = 250;
const SLOW_FRAME_COUNT = 2;
const POINTER_IDLE_MS = 400;

/**
 * Keeps the charts' frame rate on a slow device, in two stages. A DOM write costs style, layout and paint, so while
 * frames with one are slow, each is followed by a pause in writes. If a drag's canvases alone are still too slow, their
 * resolution drops while the pointer moves.
 */
export class FrameThrottle {
  areWritesPaused = false;
  isPointerMoving = false;
  private wasWriteSlow = false;
  private slowCanvasFrameCount = 0;
  private lastCanvasFrameMs = 0;
  private idleTimer: ReturnType<typeof setTimeout> | undefined;
  private readonly requestDraw: () => void;

  constructor(requestDraw: () => void) {
    this.requestDraw = requestDraw;
  }

  get isResolutionReduced(): boolean {
    return this.isPointerMoving && this.slowCanvasFrameCount >= SLOW_FRAME_COUNT;
  }

  /** Call this after a frame that began at `startTime` has written to the DOM. */
  recordWriteFrame(startTime: number): void {
    // On a busy thread the measurement arrives after the next frame, so the pause cannot wait for it.
    if (this.wasWriteSlow) this.pauseWrites();
    measureFrame(startTime, (durationMs) => {
      this.wasWriteSlow = durationMs > MAX_WRITE_FRAME_MS;
      if (this.wasWriteSlow) this.pauseWrites();
    });
  }

  /** Call this after a drag's frame that began at `startTime` has only drawn canvases. */
  recordCanvasFrame(startTime: number): void {
    if (!this.isPointerMoving) return;
    measureFrame(startTime, (durationMs) => {
      this.lastCanvasFrameMs = durationMs;
      if (durationMs > MAX_CANVAS_FRAME_MS) this.slowCanvasFrameCount++;
    });
  }

  recordPointerMove(): void {
    this.isPointerMoving = true;
    clearTimeout(this.idleTimer);
    this.idleTimer = setTimeout(() => {
      const isStillSlow = this.isResolutionReduced && this.lastCanvasFrameMs > FAST_CANVAS_FRAME_MS;
      if (!isStillSlow) this.slowCanvasFrameCount = 0;
      this.isPointerMoving = false;
      this.requestDraw();
    }, POINTER_IDLE_MS);
  }

  private pauseWrites(): void {
    if (this.areWritesPaused) return;
    this.areWritesPaused = true;
    setTimeout(() => {
      this.areWritesPaused = false;
      this.requestDraw();
    }, WRITE_PAUSE_MS);
  }
}

/** Time the main thread until it has painted. The interval between frames would also grow under a battery saver. */
function measureFrame(startTime: number, onMeasured: (durationMs: number) => void): void {
  setTimeout(() => onMeasured(performance.now() - startTime));
}
