import type { Quiz } from "../protocol.ts";
import type { Playhead } from "./playhead.ts";

/** A question is asked, then its run plays, and then its answer is explained. */
type QuizPhase = "asking" | "watching" | "explained";

export class QuizState {
  question: Quiz | null = null;
  phase: QuizPhase = "explained";
  chosenIndex: number | null = null;

  /** Whether the answer is still hidden. */
  get isOpen(): boolean {
    return this.phase !== "explained";
  }

  /** Null if no choice was made, or none is marked as correct. */
  get isCorrect(): boolean | null {
    const correctIndex = this.question?.correct_index ?? null;
    return this.chosenIndex === null || correctIndex === null ? null : this.chosenIndex === correctIndex;
  }

  setQuestion(question: Quiz | null, isNewRun: boolean): void {
    if (isNewRun || question?.prompt !== this.question?.prompt) {
      this.phase = question ? "asking" : "explained";
      this.chosenIndex = null;
    }
    this.question = question;
  }

  /** @param index Null skips the prediction. */
  chooseAnswer(index: number | null): void {
    this.phase = "watching";
    this.chosenIndex = index;
  }

  /** Playback skips the prediction, and its end reveals the answer. Returns whether the phase changed. */
  advancePhase({ isPlaying, isAtEnd, position }: Playhead): boolean {
    const previousPhase = this.phase;
    if (this.phase === "asking" && isPlaying && position > 0) this.phase = "watching";
    if (this.phase === "watching" && isAtEnd) this.phase = "explained";
    return this.phase !== previousPhase;
  }
}
