import { tryStorage } from "../browser/storage.ts";
import type { ScreenLink } from "../protocol.ts";

const STORAGE_KEY = "descent-lab-course";

/** What the learner has done on one screen. This is a stored format. */
export interface ScreenRecord {
  /** The latest number that was checked, as it was typed. */
  answer: string;
  /** 0 shows no help, 1 the hint, and 2 the solution. */
  helpLevel: number;
  isSolved: boolean;
  /** The variables that the learner has dragged. */
  values: Record<string, number>;
  tick: number;
}

interface Progress {
  /** The screen to continue from. */
  lastScreen: ScreenLink | null;
  /** The first screen of the latest quiz, or "". */
  quizId: string;
  records: Record<string, unknown>;
}

const EMPTY_RECORD: ScreenRecord = { answer: "", helpLevel: 0, isSolved: false, values: {}, tick: 0 };
const EMPTY_PROGRESS: Progress = { lastScreen: null, quizId: "", records: {} };

/** Return `defaults`, with each property replaced by that of `stored` if it has the same type. */
function mergeStored<T extends object>(defaults: T, stored: unknown): T {
  const entries = Object.entries(defaults).map(([key, fallback]) => {
    const value = (stored as Record<string, unknown> | null | undefined)?.[key];
    return [key, value !== null && typeof value === typeof fallback ? value : fallback];
  });
  return Object.fromEntries(entries);
}

/** The learner's progress, in local storage. Each access reads the storage, so that two tabs do not undo each other. */
export class ProgressStore {
  /** The progress since the first write that failed. It lasts until the page is closed. */
  private unsaved: Progress | null = null;
  private readonly getStorage: () => Pick<Storage, "getItem" | "setItem">;

  constructor(getStorage: () => Pick<Storage, "getItem" | "setItem">) {
    this.getStorage = getStorage;
  }

  get isPersistent(): boolean {
    return this.unsaved === null;
  }

  readProgress(): Progress {
    const readStored = () => JSON.parse(this.getStorage().getItem(STORAGE_KEY) ?? "null");
    return this.unsaved ?? mergeStored(EMPTY_PROGRESS, tryStorage(readStored));
  }

  updateProgress(changes: Partial<Progress>): void {
    const progress = { ...this.readProgress(), ...changes };
    const isSaved = tryStorage(() => {
      this.getStorage().setItem(STORAGE_KEY, JSON.stringify(progress));
      return true;
    });
    this.unsaved = isSaved ? null : progress;
  }

  readRecord(screenId: string): ScreenRecord {
    return mergeStored(EMPTY_RECORD, this.readProgress().records[screenId]);
  }

  updateRecord(screenId: string, changes: Partial<ScreenRecord>): void {
    const record = { ...this.readRecord(screenId), ...changes };
    this.updateProgress({ records: { ...this.readProgress().records, [screenId]: record } });
  }

  deleteRecords(screenIds: string[]): void {
    const entries = Object.entries(this.readProgress().records).filter(([id]) => !screenIds.includes(id));
    this.updateProgress({ records: Object.fromEntries(entries) });
  }

  clearProgress(): void {
    this.updateProgress(EMPTY_PROGRESS);
  }
}

export const PROGRESS = new ProgressStore(() => localStorage);
