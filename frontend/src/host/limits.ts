/** The limits of the server and of browsers that the client must stay within. */

/** No action accepts more code points than this. */
export const MAX_TEXT_LENGTH = 2_000_000;
/** Below `server.maxMessageSize`. For a larger message the server closes the connection. */
export const MAX_REQUEST_BYTES = 15_000_000;

/** Safari throws after 100 history writes in 10 seconds. A change makes two, and a few may be under way. */
const MAX_HISTORY_WRITES = 90;
const HISTORY_WINDOW_MS = 10_000;

/** Shorten a text to just over the limit, for which the server gives the same error. Also replace lone surrogates. */
export function limitText(text: string): string {
  const length = MAX_TEXT_LENGTH + 1;
  const limited = text.length > length ? [...text.slice(0, 2 * length)].slice(0, length).join("") : text;
  return limited.replace(/\p{Surrogate}/gu, "\ufffd");
}

/** The URL holds the settings, so a change must wait until the browser would accept its history write. */
export class HistoryRateLimiter {
  private readonly writeTimes: number[] = [];

  recordWrite(now: number): void {
    if (this.writeTimes.push(now) > MAX_HISTORY_WRITES) this.writeTimes.shift();
  }

  /** Beyond half of the allowance, writes are spaced evenly, so that the wait is never long. */
  getDelay(now: number): number {
    const half = MAX_HISTORY_WRITES / 2;
    const recentTimes = this.writeTimes.filter((time) => now - time < HISTORY_WINDOW_MS);
    if (recentTimes.length < half) return 0;
    return Math.max(0, (recentTimes.at(-1) ?? 0) + (2 * HISTORY_WINDOW_MS) / half - now);
  }
}
