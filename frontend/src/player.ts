import type { Backend, ColorScheme, PlayerApi, ShowOptions } from "./backend.ts";
import { ColorSchemeSetting } from "./browser/color_scheme.ts";
import { requestFullscreen, scrollAncestorsToTop, setAttribute } from "./browser/dom.ts";
import { FrameThrottle } from "./browser/frame_throttle.ts";
import { IS_PHONE, PREFERS_DARK, PREFERS_REDUCED_MOTION } from "./browser/media.ts";
import { PanelGrid } from "./charts/panel_grid.ts";
import { type CanvasTheme, readCanvasTheme } from "./charts/theme.ts";
import { renderPlayer } from "./components/root.tsx";
import type { Frame } from "./expression/frame.ts";
import { ExpressionGraph, type Variables } from "./expression/graph.ts";
import { COMMANDS } from "./input/commands.ts";
import { FieldController } from "./input/field_controller.ts";
import { FocusManager } from "./input/focus.ts";
import { getKeyBindings } from "./input/key_bindings.ts";
import { listenForKeys } from "./input/keyboard.ts";
import { PreviewController } from "./input/preview.ts";
import { ShareLinkState } from "./input/share_link.ts";
import { LectureNavigator } from "./playback/lecture_navigator.ts";
import { EMPTY_TIMELINE, Playhead } from "./playback/playhead.ts";
import { QuizState } from "./playback/quiz.ts";
import type { ActionValue, PageChrome, PagePayload } from "./protocol.ts";

const ANNOUNCEMENT_MS = 5000;

export function createPlayer(backend: Backend): PlayerApi {
  return new Player(backend);
}

/**
 * Plays any lesson's scene. There are two kinds of update: `render` rebuilds the component tree after a discrete
 * change, and `draw` writes one frame's text and canvases directly, without Preact.
 */
export class Player implements PlayerApi {
  readonly backend: Backend;
  readonly element = Object.assign(document.createElement("div"), { className: "player" });
  readonly playhead = new Playhead(
    () => this.draw(),
    (tick) => this.requestTick(tick),
  );
  readonly quiz = new QuizState();
  readonly colorScheme = new ColorSchemeSetting();
  readonly focus = new FocusManager(this.element);
  readonly fields: FieldController = new FieldController(this);
  readonly lecture: LectureNavigator = new LectureNavigator(this);
  readonly panels: PanelGrid = new PanelGrid(this);
  readonly preview: PreviewController = new PreviewController(this);
  readonly shareLink: ShareLinkState = new ShareLinkState(this);
  readonly throttle = new FrameThrottle(() => this.requestDraw());
  /** Components that write a frame's values to the DOM. */
  readonly frameListeners = new Set<(frame: Frame) => void>();
  /** The same for attributes that nothing displays, which are cheap and are never throttled. */
  readonly dataListeners = new Set<(frame: Frame) => void>();
  graph = new ExpressionGraph([]);
  errorMessage = "";
  statusMessage = "";

  private payload: PagePayload | null = null;
  private cachedTheme: CanvasTheme | null = null;
  private idleTasks: (() => void)[] = [];
  private drawRequest = 0;
  private isRendering = false;
  /** During playback, the frame index that the listeners last received. */
  private notifiedFrameIndex: number | null = null;

  constructor(backend: Backend) {
    this.backend = backend;
    listenForKeys(() => (this.payload && this.element.isConnected ? getKeyBindings(this) : {}));
    for (const query of [PREFERS_DARK, IS_PHONE]) query.addEventListener("change", () => this.refresh());
    document.fonts.addEventListener("loadingdone", () => this.refresh());
  }

  get hasPage(): boolean {
    return this.payload !== null;
  }

  get page(): PagePayload {
    if (!this.payload) throw new Error("Player.page was read before the first call of showPage.");
    return this.payload;
  }

  get stage(): HTMLElement | null {
    return this.element.querySelector(".stage");
  }

  get tick(): number {
    return this.playhead.targetTick;
  }

  get isAnimating(): boolean {
    return this.playhead.isPlaying || this.preview.isDragging;
  }

  /** Whether this frame leaves the DOM as it is, and only draws the canvases. */
  get skipsWrites(): boolean {
    return this.isAnimating && this.throttle.areWritesPaused;
  }

  /** Device pixels for each CSS pixel of a layer that is drawn on every frame. */
  get dynamicPixelRatio(): number {
    const isReduced = this.preview.isDragging && this.throttle.isResolutionReduced;
    return isReduced ? Math.min(1, devicePixelRatio) : devicePixelRatio;
  }

  get canvasTheme(): CanvasTheme {
    this.cachedTheme ??= readCanvasTheme(this.element);
    return this.cachedTheme;
  }

  showPage(page: PagePayload, options: ShowOptions = {}): void {
    const { scene, chrome } = page;
    const previous = this.payload?.chrome;
    const isNewRun = chrome.run_id !== previous?.run_id || Boolean(options.restartsPlayback);
    const isNewView = chrome.view_id !== previous?.view_id;
    this.payload = page;
    this.graph = new ExpressionGraph(page.nodes);
    this.errorMessage = this.fields.applyPage(page, options);
    this.shareLink.link = null;
    if (isNewRun) this.lecture.isSummaryOpen = false;
    const confirmsDrags = this.backend.hasServer && !scene.course;
    if (isNewRun || (confirmsDrags && !this.preview.isDragPending)) this.preview.values = {};
    if (isNewRun || chrome.is_presenting !== previous?.is_presenting) this.cachedTheme = null;
    this.quiz.setQuestion(chrome.quiz, isNewRun);
    this.panels.setPanels(scene.panels, isNewView);
    this.preview.applyValues();
    this.applyQuizPhase();

    const timeline = scene.timeline ?? EMPTY_TIMELINE;
    const hasInitialTick = chrome.initial_tick !== null;
    if (isNewRun || (hasInitialTick && options.isOpened)) this.playhead.openTimeline(timeline, chrome.initial_tick);
    else this.playhead.updateTimeline(timeline);

    this.render();
    this.panels.lockHeight(this.preview.isDragPending);
    updateFullscreen(chrome, previous);
    if (isNewRun && (isNewView || chrome.quiz || chrome.lecture_progress)) scrollAncestorsToTop(this.element);
    const waitsForUser = hasInitialTick || chrome.quiz || timeline.opens_at_end || PREFERS_REDUCED_MOTION.matches;
    if (isNewRun && !waitsForUser && !scene.course) this.playhead.play();
    else this.draw();
    this.focus.restoreFocus(isNewRun && Boolean(chrome.quiz));
    if (!this.backend.isPending()) for (const task of this.idleTasks.splice(0)) task();
  }

  showError(message: string): void {
    this.errorMessage = this.fields.applyError(message);
    this.render();
  }

  setStatus(message: string): void {
    if (message === this.statusMessage) return;
    this.statusMessage = message;
    this.render();
  }

  announce(message: string): void {
    this.setStatus(message);
    setTimeout(() => this.statusMessage === message && this.setStatus(""), ANNOUNCEMENT_MS);
  }

  showLink(url: string, note: string): void {
    this.shareLink.copyLink(url, note);
  }

  setBusy(isBusy: boolean): void {
    setAttribute(this.stage, "aria-busy", isBusy ? "true" : null);
  }

  cancelDrag(): void {
    this.preview.isDragging = false;
  }

  setColorScheme(scheme: ColorScheme): void {
    if (scheme === this.colorScheme.hostScheme) return;
    this.colorScheme.hostScheme = scheme;
    this.refresh();
  }

  /** Whether a control or a gesture with `action` works here. */
  isAvailable(action: string): boolean {
    if (action === "theme") return !this.colorScheme.hostScheme;
    return this.backend.hasServer || action in COMMANDS || this.preview.canPreview(action);
  }

  dispatchAction(action: string, value: ActionValue = null): void {
    if (action in COMMANDS) COMMANDS[action](this, value);
    else this.backend.sendAction(action, value, true);
  }

  /** Run `task` once every change that was sent so far is on screen. */
  runWhenIdle(task: () => void): void {
    if (this.backend.isPending()) this.idleTasks.push(task);
    else task();
  }

  /** Record the prediction, which null skips, and show the run. */
  answerQuestion(index: number | null): void {
    const { quiz, playhead, lecture } = this;
    if (quiz.phase !== "asking") return;
    quiz.chooseAnswer(index);
    if (quiz.isCorrect !== null && !this.preview.isActive) lecture.recordPrediction(quiz.isCorrect);
    this.render();
    if (PREFERS_REDUCED_MOTION.matches) playhead.seek(Infinity);
    else if (playhead.timeline.ticks_per_step > 1 && lecture.progress) playhead.stepBy(1);
    else if (playhead.isPlaying || playhead.isAtEnd) this.draw();
    else playhead.play();
    this.focus.restoreFocus();
  }

  setVariables(variables: Variables): void {
    this.graph.setVariables(variables);
    this.requestDraw();
  }

  /** Render and draw at once. */
  update(): void {
    this.render();
    this.draw();
    this.focus.restoreFocus();
  }

  /** Update everything, after a change of theme, font or screen size. */
  refresh(): void {
    this.render();
    this.redrawPlots();
  }

  /** Measure and draw the plots again, including their static layers. */
  redrawPlots(): void {
    this.cachedTheme = null;
    this.panels.invalidate();
    this.draw();
  }

  /** Render the component tree now, and draw its frame before the next paint. */
  render(): void {
    // Removing a focused field fires its blur handler in the middle of a render.
    if (this.isRendering) {
      queueMicrotask(() => this.render());
      return;
    }
    this.isRendering = true;
    this.throttle.areWritesPaused = false; // New elements get their text from the next frame.
    try {
      renderPlayer(this);
    } finally {
      this.isRendering = false;
    }
    this.requestDraw();
  }

  requestDraw(): void {
    this.notifiedFrameIndex = null;
    if (!this.playhead.isPlaying) this.drawRequest ||= requestAnimationFrame(() => this.draw());
  }

  draw(): void {
    if (!this.payload) return;
    const { playhead, quiz, shareLink } = this;
    if (quiz.advancePhase(playhead)) {
      this.applyQuizPhase();
      this.render();
    }
    if (shareLink.link?.tick !== playhead.tick) shareLink.close();
    cancelAnimationFrame(this.drawRequest);
    this.drawRequest = 0;

    const { timeline, frameIndex, isPlaying } = playhead;
    // A line of code runs all at once, so a line-by-line timeline is not interpolated.
    const isInterpolated = !PREFERS_REDUCED_MOTION.matches && timeline.ticks_per_step === 1;
    const position = isInterpolated ? playhead.position : frameIndex;
    const frame: Frame = { graph: this.graph, timeline, position, showsFuture: !quiz.isOpen };
    const startTime = performance.now();
    const hasWrites = !this.skipsWrites && (!isPlaying || frameIndex !== this.notifiedFrameIndex);
    // Text comes first, because it can change the size of the plots.
    if (hasWrites) {
      for (const listener of this.frameListeners) listener(frame);
      this.notifiedFrameIndex = isPlaying ? frameIndex : null;
    }
    for (const listener of this.dataListeners) listener(frame);
    this.panels.drawPlots(frame);
    if (hasWrites && this.isAnimating) this.throttle.recordWriteFrame(startTime);
    else if (this.preview.isDragging) this.throttle.recordCanvasFrame(startTime);
  }

  private applyQuizPhase(): void {
    this.graph.setVariables({ answered: this.quiz.isOpen ? 0 : undefined });
  }

  /** With no server, the player evaluates a missing tick itself if the scene allows it. */
  private requestTick(tick: number): boolean {
    if (this.backend.hasServer) {
      this.backend.requestTick(tick);
      return true;
    }
    if (!this.page.can_preview) return false;
    const { timeline } = this.playhead;
    queueMicrotask(() => {
      const ticks = [...timeline.ticks, tick].sort((a, b) => a - b);
      this.playhead.updateTimeline({ ...timeline, ticks });
      this.setVariables({ tick: ticks });
    });
    return true;
  }
}

function updateFullscreen(chrome: PageChrome, previous: PageChrome | undefined): void {
  if (chrome.is_presenting && !previous?.is_presenting) requestFullscreen();
  if (!chrome.is_presenting && previous?.is_presenting && document.fullscreenElement) document.exitFullscreen();
}
