import { tryStorage } from "../browser/storage.ts";
import type { FollowResult, StudentResponse, StudentUpdate } from "../protocol.ts";
import { formatMessage } from "../text/format.ts";
import { parseNumber } from "../text/parse_number.ts";
import type { Connection } from "./live_class.ts";

const STORAGE_KEY = "descent-lab-student";
const MAX_STORED_RESPONSE_COUNT = 100;
const MIN_RETRY_MS = 1500;
const MAX_RETRY_MS = 10_000;
const MAX_RETRY_COUNT = 150;

/** What outlasts a reload. */
interface StoredState {
  /** It identifies the tab, so that a second response replaces the first. */
  token: string;
  /** The last code with which the tab was admitted. */
  code: string;
  /** Those that the server has counted, oldest first. */
  responses: StudentResponse[];
}

/** Follows a room, and sends the student's responses until they are counted. */
export class StudentClient {
  /** The room's latest state. Null unless the player shows the room's page. */
  update: StudentUpdate | null = null;
  /** A response that the server has yet to count. */
  pendingResponse: StudentResponse | null = null;
  /** Why the last response was not counted. */
  error = "";
  private code = "";
  private readonly stored = loadState();
  /** The room's epoch and the round for which the server last counted the stored response. */
  private synchronisedKey = "";
  private isInFlight = false;
  private isOutdated = false;
  private retryCount = 0;
  private retryTimer: ReturnType<typeof setTimeout> | undefined;
  private readonly connection: Connection;
  private readonly onChange: () => void;

  constructor(connection: Connection, onChange: () => void) {
    this.connection = connection;
    this.onChange = onChange;
  }

  /** The student's response in the current round. */
  get response(): StudentResponse | undefined {
    const candidates = [this.pendingResponse ?? [], this.stored.responses].flat();
    return candidates.find(({ round_id }) => round_id === this.update?.poll?.round_id);
  }

  /** The variables from which `ui/classroom/activities/own_run.py` draws the last values sent in any round of the poll. */
  get sentVariables(): Record<string, number> {
    const prefix = this.update?.poll?.round_id.replace(/\d+$/, "");
    const isSentToPoll = ({ round_id, values }: StudentResponse) =>
      prefix && round_id.startsWith(prefix) && values.length;
    const { values = [] } = this.stored.responses.findLast(isSentToPoll) ?? {};
    const entries = values.map((text, i) => [`sent_${i}`, parseNumber(text)[0]]);
    return { ...Object.fromEntries(entries), sent_count: values.length };
  }

  /** An empty `code` stops following. */
  followCode(code: string): void {
    if (code !== this.code || !code) {
      this.update = this.pendingResponse = null;
      this.stopWaiting();
    }
    this.code = code;
    this.synchronise();
  }

  leaveClass(): void {
    this.connection.enqueue({ kind: "action", action: "code", value: "", is_final: true });
  }

  submitResponse(changes: Partial<StudentResponse>): void {
    const poll = this.update?.poll;
    if (poll?.phase !== "asking") return;
    this.pendingResponse = { round_id: poll.round_id, choice: null, values: [], ...this.response, ...changes };
    this.error = "";
    this.onChange();
    this.synchronise();
  }

  /** Send the current response, and get the room's state. One such request is pending at a time. */
  async synchronise(): Promise<void> {
    this.isOutdated = this.isInFlight;
    if (!this.code || this.isInFlight || this.update?.is_ended) return;
    clearTimeout(this.retryTimer);
    const { code, update } = this;
    const response = this.pendingResponse ?? (update?.poll?.phase === "asking" ? this.response : null) ?? null;
    this.isInFlight = true;
    const command = { code, token: this.stored.token, page_id: update?.page_id ?? "", response };
    const result = await this.connection.call({ kind: "follow", ...command });
    this.isInFlight = false;
    if (result.kind === "follow" && code === this.code) this.receiveResult(result, response);
    if (this.isOutdated) this.synchronise();
  }

  /** The feed can skip a message, repeat one, or overtake a response. */
  receiveFeedUpdate(update: StudentUpdate): void {
    if (update.epoch === this.update?.epoch) this.applyUpdate(update);
    else this.synchronise();
  }

  private receiveResult({ update, error }: FollowResult, response: StudentResponse | null): void {
    if (!update) {
      this.handleRefusal(error);
      return;
    }
    this.stopWaiting();
    if (this.stored.code !== normaliseCode(this.code)) this.stored.responses = [];
    this.stored.code = normaliseCode(this.code);
    if (response && response === this.pendingResponse) {
      this.pendingResponse = null;
      this.error = error;
    }
    if (response && !error) {
      this.synchronisedKey = `${update.epoch} ${response.round_id}`;
      const others = this.stored.responses.filter(({ round_id }) => round_id !== response.round_id);
      this.stored.responses = [...others, response].slice(-MAX_STORED_RESPONSE_COUNT);
    }
    this.saveState();
    this.applyUpdate(update);
    this.onChange();
  }

  /** A tab that has been in this room waits for it, since the lecturer's tab restores it after a restart. */
  private handleRefusal(error: string): void {
    const { player } = this.connection;
    if (this.stored.code !== normaliseCode(this.code) || this.retryCount >= MAX_RETRY_COUNT) {
      this.stopWaiting();
      this.code = "";
      player.showError(error);
      return;
    }
    player.setStatus(formatMessage("{error} This page tries again by itself.", { error }));
    const delayMs = Math.min(MAX_RETRY_MS, MIN_RETRY_MS * 1.3 ** this.retryCount++);
    this.retryTimer = setTimeout(() => this.synchronise(), delayMs * (1 + Math.random() / 2));
  }

  private saveState(): void {
    tryStorage(() => sessionStorage.setItem(STORAGE_KEY, JSON.stringify(this.stored)));
  }

  private stopWaiting(): void {
    clearTimeout(this.retryTimer);
    if (this.retryCount) this.connection.player.setStatus("");
    this.retryCount = 0;
  }

  private applyUpdate(update: StudentUpdate): void {
    const previous = this.update;
    if (update.epoch === previous?.epoch && update.version <= previous.version) return;
    const isNewPage = update.page_id !== previous?.page_id;
    if (isNewPage && !update.page) {
      this.synchronise();
      return;
    }
    this.update = update;
    if (update.is_ended) {
      this.stored.code = "";
      this.saveState();
    }
    if (update.poll?.round_id !== previous?.poll?.round_id) this.error = "";
    if (isNewPage && update.page) this.connection.player.showPage(update.page);
    this.onChange();
    // The server may have lost this round's responses, or may not have seen this one since a reload.
    const { poll, epoch } = update;
    const isUnconfirmed = poll?.phase === "asking" && this.synchronisedKey !== `${epoch} ${poll.round_id}`;
    if (isUnconfirmed && this.response) this.synchronise();
  }
}

function normaliseCode(code: string): string {
  return code.replace(/[\s-]/g, "").toUpperCase();
}

function loadState(): StoredState {
  const state = tryStorage(() => JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? "null"));
  if (/^[0-9a-f]{24}$/.test(state?.token) && Array.isArray(state.responses)) return state;
  const bytes = crypto.getRandomValues(new Uint8Array(12));
  return { token: Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join(""), code: "", responses: [] };
}
