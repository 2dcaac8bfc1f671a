import type { Player } from "../player.ts";
import type { LectureProgress } from "../protocol.ts";
import { ScoreStore, type Scores } from "./scores.ts";

export interface KeyCommand {
  /** What the key hint calls it. */
  label: string;
  run(): void;
}

/** Moves through a lecture's slides to its summary, and scores the predictions. */
export class LectureNavigator {
  isSummaryOpen = false;
  private readonly player: Player;
  private readonly scoreStore = new ScoreStore();

  constructor(player: Player) {
    this.player = player;
  }

  get progress(): LectureProgress | null {
    return this.player.page.chrome.lecture_progress;
  }

  get scores(): Scores {
    return this.progress ? this.scoreStore.getScores(this.progress.id) : {};
  }

  /** Return what a clicker's forward key does now. */
  getForwardCommand(): KeyCommand {
    const { playhead, quiz } = this.player;
    const pollCommand = this.isSummaryOpen ? undefined : this.player.backend.live?.lecturer.getForwardCommand();
    if (pollCommand && (quiz.phase === "asking" || playhead.isAtEnd)) return pollCommand;
    if (quiz.phase === "asking") return { label: "show", run: () => this.player.answerQuestion(null) };
    if (playhead.isAtEnd || this.isSummaryOpen) return { label: "next", run: () => this.moveBy(1) };
    const lines = this.getLineRange();
    if (lines && playhead.tick < lines.lastTick) return { label: "next line", run: () => playhead.stepBy(1) };
    if (lines || playhead.isPlaying) return { label: "skip", run: () => playhead.seek(Infinity) };
    return { label: "play", run: () => playhead.play() };
  }

  /** Return what a clicker's back key does now. */
  getBackwardCommand(): KeyCommand {
    const { playhead, backend } = this.player;
    const pollCommand = this.isSummaryOpen ? undefined : backend.live?.lecturer.getBackwardCommand();
    if (pollCommand) return pollCommand;
    if (playhead.isPlaying && !this.isSummaryOpen) return { label: "pause", run: () => playhead.pause() };
    const lines = this.isSummaryOpen ? null : this.getLineRange();
    if (lines && playhead.tick > lines.firstTick) {
      return { label: "line back", run: () => playhead.seek(Math.min(playhead.tick - 1, lines.lastTick)) };
    }
    return { label: "back", run: () => this.moveBy(-1) };
  }

  /** Open the next or the previous slide. The summary follows the last one. */
  moveBy(offset: 1 | -1): void {
    if (!this.progress) return;
    const { number, titles } = this.progress;
    if (this.isSummaryOpen || number + offset > titles.length) this.setSummaryOpen(offset > 0);
    else if (number + offset >= 1) this.player.backend.openSlide(number, offset);
  }

  openSlide(number: number): void {
    this.setSummaryOpen(false);
    this.player.backend.openSlide(number, 0);
  }

  restartLecture(): void {
    if (this.progress) this.scoreStore.setScores(this.progress.id, {});
    this.openSlide(1);
  }

  /** Only the first prediction on a slide counts. */
  recordPrediction(isCorrect: boolean): void {
    const { progress } = this;
    if (progress) this.scoreStore.setScores(progress.id, { [progress.number]: isCorrect, ...this.scores });
  }

  /** In a line-by-line scene, the clicker visits each line of the step that it opens at, and skips the rest. */
  private getLineRange(): { firstTick: number; lastTick: number } | null {
    const { playhead, page } = this.player;
    const ticksPerStep = playhead.timeline.ticks_per_step;
    if (ticksPerStep === 1) return null;
    const firstTick = ticksPerStep * Math.floor((page.chrome.initial_tick ?? 0) / ticksPerStep);
    return { firstTick, lastTick: firstTick + ticksPerStep };
  }

  private setSummaryOpen(isOpen: boolean): void {
    if (isOpen === this.isSummaryOpen) return;
    this.isSummaryOpen = isOpen;
    this.player.update();
  }
}
