/** The boundary between the player and what runs it: the Streamlit host, or an exported file. */
import type { LiveClass } from "./host/live_class.ts";
import type { PagePayload } from "./protocol.ts";

export type ColorScheme = "light" | "dark";

/** What the player asks of its host. */
export interface Backend {
  /** False in an exported file, a notebook or a live class's phone, where only the player's own commands and previews work. */
  readonly hasServer: boolean;
  readonly live?: LiveClass;
  /** `isFinal` is false for each pointer move of a drag, and true for its release. */
  sendAction(action: string, value: string | number | [number, number] | null, isFinal: boolean): void;
  /** Send the settings that a drag sets. */
  setSettings(values: Record<string, number>, isFinal: boolean): void;
  /** Request a scene whose timeline includes `tick`. */
  requestTick(tick: number): void;
  navigate(page: string, view: string): void;
  /** Open the lecture's slide number `current + offset`. */
  openSlide(current: number, offset: number): void;
  uploadFile(action: string, file: File): void;
  /** Whether a request has no response yet: one for `action`, or any change if it is omitted. A drag's action is "set", and a slide's is "turn". */
  isPending(action?: string): boolean;
  /** Return the `href` of a link to `page`, with the settings that carry over to it. */
  getHref(page: string, view: string): string;
  /** Return the absolute URL to share for `query`, on `page` or else on the current page. */
  getShareUrl(query: string, page?: string): string;
}

export interface ShowOptions {
  error?: string;
  /** The action whose value the server rejected with `error`. */
  rejectedAction?: string;
  /** Play from the start, even if the run is the same. */
  restartsPlayback?: boolean;
  /** The page was reached by a load, Back or Forward, so its `initial_tick` applies. */
  isOpened?: boolean;
}

/** What the host asks of the player. */
export interface PlayerApi {
  /** The element that holds the whole player. The host inserts it in the document, and may move it. */
  readonly element: HTMLElement;
  /** The tick that the playhead is at, or is waiting for. */
  readonly tick: number;
  showPage(payload: PagePayload, options?: ShowOptions): void;
  showError(message: string): void;
  /** Show `message` until the next call. An empty string clears it. */
  setStatus(message: string): void;
  /** Show `message` for a few seconds. */
  announce(message: string): void;
  showLink(url: string, note: string): void;
  setBusy(isBusy: boolean): void;
  cancelDrag(): void;
  /** Follow the host's colour scheme, and hide the player's own Theme control. */
  setColorScheme(scheme: ColorScheme): void;
}
