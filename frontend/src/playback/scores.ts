import { tryStorage } from "../browser/storage.ts";

const STORAGE_KEY = "descent-lab-results";

/** By slide number, whether the prediction was correct. */
export type Scores = Record<string, boolean>;

/** The scores of each lecture by its id, kept in session storage. */
export class ScoreStore {
  private readonly scoresByLecture: Record<string, Scores> =
    tryStorage(() => JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? "{}")) ?? {};

  getScores(lectureId: string): Scores {
    return this.scoresByLecture[lectureId] ?? {};
  }

  setScores(lectureId: string, scores: Scores): void {
    this.scoresByLecture[lectureId] = scores;
    tryStorage(() => sessionStorage.setItem(STORAGE_KEY, JSON.stringify(this.scoresByLecture)));
  }
}
