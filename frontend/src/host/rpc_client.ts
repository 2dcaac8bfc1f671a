import type { Backend, PlayerApi } from "../backend.ts";
import { downloadBlob } from "../browser/dom.ts";
import { createPlayer } from "../player.ts";
import type {
  AnyCommand,
  Download,
  Message,
  PageResult,
  Request,
  Response,
  Result,
  Route,
  RunNotice,
} from "../protocol.ts";
import { formatMessage } from "../text/format.ts";
import { BrowserStorage } from "./browser_storage.ts";
import { downloadInChunks, type UploadProgress, uploadInChunks } from "./file_transfer.ts";
import { limitText, MAX_REQUEST_BYTES } from "./limits.ts";
import { LiveClass } from "./live_class.ts";
import { getActionName, type PendingRequest, RequestQueue } from "./request_queue.ts";
import { buildPublicUrl, hasSameUrl, Router, readLocation } from "./router.ts";

/** Slide turns add up only while the oldest pending request is younger than this. */
const TURN_ACCUMULATION_MS = 700;
/** benchmarks/client.py has the same number. */
const MAX_RETAINED_BYTES = 10_000;
const UPLOAD_MESSAGES: Record<UploadProgress["phase"], string> = {
  reading: "Reading {name}…",
  sending: "Sending {name}: {percent}%",
  deferred: "The server is busy with other files. {name} is waiting for its turn.",
};

export type Trigger = (name: "request" | "ping", value: Request | true) => void;

/** The player's backend in the app. It turns the player's calls into requests, and applies their responses. */
export class RpcClient implements Backend {
  private readonly storage = new BrowserStorage(() => sessionStorage);
  private readonly router = new Router(() => this.awaitPage({ kind: "open" }));
  private readonly queue = new RequestQueue({
    send: (request) => this.send(request),
    ping: () => this.ping(),
    getDelay: ({ command }) => ("is_final" in command && !command.is_final ? 0 : this.router.getDelay()),
  });
  readonly player: PlayerApi = createPlayer(this);
  readonly live: LiveClass = new LiveClass({
    player: this.player,
    call: (command) => this.call(command),
    enqueue: (command) => this.enqueue(command),
  });
  private trigger: Trigger = () => {};
  /** The page whose script ran last. Only its component can send a request. */
  private mountedPage = "";
  /** Whether Streamlit is running the script for a new URL. Its notice will release the next request. */
  private isAwaitingNotice = false;
  private links: readonly Route[] = [];
  private requestedKeys: readonly string[] = [];
  private upload: File | null = null;
  private transferStatus = "";
  private isOverdue = false;
  private lastRequestBytes = 0;
  /** An error to show with the next page. */
  private deferredError = "";

  constructor() {
    this.queue.restartWith({ kind: "open" });
  }

  /** A student's scene plays as an export does, so a class's drags cost the server nothing. */
  get hasServer(): boolean {
    return !this.live.student.update;
  }

  receiveMessage(message: Message, trigger: Trigger): void {
    this.trigger = trigger;
    if (message.kind === "notice") this.receiveNotice(message);
    else this.receiveResponse(message);
  }

  /** Report a click on a page link. Return whether Streamlit may follow it, which it must not before a pending change. */
  followLink(page: string): boolean {
    const isIdle = !this.queue.requests.length;
    if (isIdle) this.awaitPage({ kind: "navigate", page, view: "" });
    else this.navigate(page, "");
    return isIdle;
  }

  sendAction(action: string, value: string | number | [number, number] | null, isFinal: boolean): void {
    if (!this.hasServer) return;
    this.enqueue({
      kind: "action",
      action,
      value: typeof value === "string" ? limitText(value) : value,
      is_final: isFinal,
    });
  }

  setSettings(values: Record<string, number>, isFinal: boolean): void {
    if (this.hasServer) this.enqueue({ kind: "set", values, is_final: isFinal });
  }

  requestTick(tick: number): void {
    this.enqueue({ kind: "seek", tick });
  }

  navigate(page: string, view: string): void {
    this.enqueue({ kind: "navigate", page, view });
  }

  openSlide(current: number, offset: number): void {
    const { requests } = this.queue;
    const last = requests.findLast(({ command }) => getActionName(command) === "turn")?.command;
    const isRecent = performance.now() - (requests[0]?.createdAt ?? 0) < TURN_ACCUMULATION_MS;
    const base = offset && isRecent && last?.kind === "action" ? Number(last.value) : current;
    this.sendAction("turn", base + offset, true);
  }

  async uploadFile(action: string, file: File): Promise<void> {
    const isCurrent = () => this.upload === file;
    this.upload = file;
    try {
      await uploadInChunks(
        file,
        async (chunk) => (isCurrent() ? this.call({ kind: "chunk", action, ...chunk }) : null),
        (progress) => {
          const status = formatMessage(UPLOAD_MESSAGES[progress.phase], { name: file.name, ...progress });
          if (isCurrent()) this.setTransferStatus(status);
        },
      );
    } catch {
      this.player.showError(formatMessage("The browser could not read {name}. Choose it again.", { name: file.name }));
    }
    if (isCurrent()) this.setTransferStatus("");
  }

  isPending(action?: string): boolean {
    return this.queue.requests.some(({ command, onResult }) =>
      action ? getActionName(command) === action : !onResult,
    );
  }

  getHref(page: string, view: string): string {
    const query = new URLSearchParams(this.links.find((link) => link.page === page)?.query);
    if (view) query.set("view", view);
    return buildPublicUrl({ page, query: String(query) });
  }

  getShareUrl(query: string, page = this.router.route.page): string {
    return buildPublicUrl({ page, query });
  }

  private enqueue(command: AnyCommand, onResult?: PendingRequest["onResult"]): void {
    this.player.setBusy(true);
    this.queue.enqueue(command, onResult);
  }

  private call(command: AnyCommand): Promise<Result> {
    return new Promise((resolve) => this.enqueue(command, resolve));
  }

  /** Streamlit is about to run the script for a new URL, which pending changes do not belong to. */
  private awaitPage(command: AnyCommand): void {
    this.player.cancelDrag();
    this.player.setBusy(true);
    this.queue.restartWith(command);
  }

  private send({ id, command }: PendingRequest): void {
    if (this.isAwaitingNotice) return;
    const storage = this.storage.getState(this.requestedKeys);
    const { route } = this.router;
    const join_url = buildPublicUrl({ page: "join", query: "" });
    const request: Request = { id, command, route, tick: Math.floor(this.player.tick), storage, join_url };
    // A chunk has its own size limit, and measuring it costs as much as sending it.
    const { size } = new Blob([JSON.stringify(command.kind === "chunk" ? storage : request)]);
    this.lastRequestBytes = size + (command.kind === "chunk" ? command.content.length : 0);
    if (size <= MAX_REQUEST_BYTES) this.trigger("request", request);
    else {
      const result: Result = { kind: "failure", error: "That is too much to send at once. Use a shorter text." };
      this.receiveResponse({ kind: "response", request_id: id, result, storage_updates: {} });
    }
  }

  private ping(): void {
    this.isOverdue = true;
    this.player.setStatus("Waiting for the server. You can still play and drag.");
    // Streamlit misses Back while it is disconnected, and any other rerun would undo it.
    if (this.mountedPage === readLocation().page) this.trigger("ping", true);
    else this.router.notifyStreamlit();
  }

  private receiveNotice(notice: RunNotice): void {
    this.mountedPage = notice.page;
    this.isAwaitingNotice = false;
    if (!this.queue.requests.length && !hasSameUrl(readLocation(), this.router.route)) {
      // Streamlit has changed the URL for a reason of its own, such as a message from the page that frames it.
      this.router.route = readLocation();
      this.awaitPage({ kind: "open" });
    }
    const [request] = this.queue.requests;
    const followsRelease = this.lastRequestBytes > MAX_RETAINED_BYTES;
    this.lastRequestBytes = 0;
    const result = request && this.matchNotice(notice, request.command);
    if (result) this.receiveResponse({ kind: "response", request_id: request.id, result, storage_updates: {} });
    else if (request) this.queue.retransmit();
    // The server has lost the session that the scene came from. After a release, resending would cause another.
    else if (!followsRelease && !this.storage.hasDigests(notice.storage_digests)) this.refreshScene();
    this.live.renewSubscription();
  }

  /** Return the notice's page if it is what `command` would get. The server rendered it without a request. */
  private matchNotice({ result, storage_digests }: RunNotice, command: AnyCommand): PageResult | null {
    if (!result || !this.storage.hasDigests(storage_digests)) return null;
    const isLink = command.kind === "navigate" && !command.view;
    const linked = isLink ? this.links.find((link) => link.page === command.page) : undefined;
    const expected = command.kind === "open" ? this.router.route : linked;
    const { query, typed_keys, data_digest } = result.route;
    const isMatch =
      expected &&
      // A lecture's slide may be on another page than its URL names.
      hasSameUrl(expected, { page: this.mountedPage, query }) &&
      String(expected.typed_keys ?? typed_keys) === String(typed_keys) &&
      (expected.data_digest || data_digest) === data_digest;
    return isMatch ? result : null;
  }

  private receiveResponse({ request_id, result, storage_updates }: Response): void {
    const [request] = this.queue.requests;
    if (request?.id !== request_id) return;
    this.requestedKeys = result.kind === "missing_entries" ? result.keys : [];
    if (result.kind === "missing_entries") {
      this.queue.retransmit();
      return;
    }
    this.queue.complete(() => {
      try {
        if (this.isOverdue) this.player.setStatus(this.transferStatus);
        this.isOverdue = false;
        const isSaved = this.storage.update(storage_updates);
        this.applyResult(result, request);
        if (!isSaved) this.reportUnsavedWork();
      } finally {
        request.onResult?.(result);
        this.player.setBusy(this.queue.requests.length > 0);
      }
    });
    if (!request.onResult || result.kind === "page") this.releaseLastRequest();
  }

  /** The server's WebSocket code holds three copies of the last message, outside the memory budget, until the next. */
  private releaseLastRequest(): void {
    if (this.lastRequestBytes <= MAX_RETAINED_BYTES || this.queue.requests.length || this.isAwaitingNotice) return;
    this.trigger("ping", true);
  }

  private applyResult(result: Result, { command, onResult }: PendingRequest): void {
    if (result.kind === "page") this.showPage(result, command);
    else if (result.kind === "failure") this.player.showError(result.error);
    else if (result.kind === "file" && !onResult) this.saveFile(result.file);
    else if (result.kind === "link") {
      this.player.showLink(this.getShareUrl(result.link.query, result.link.page), result.link.note);
    }
  }

  private showPage(result: PageResult, command: AnyCommand): void {
    if (result.history !== "keep") this.isAwaitingNotice = this.router.commit(result.route, result.history);
    this.links = result.links;
    if (command.kind === "chunk") this.setTransferStatus("");
    if (!this.live.receivePage(result)) return;
    this.player.showPage(result.payload, {
      error: result.error || this.deferredError,
      rejectedAction: result.rejected_action,
      restartsPlayback: result.restarts_playback,
      isOpened: command.kind === "open",
    });
    this.deferredError = "";
    if (result.status_message) this.player.announce(result.status_message);
  }

  /** The page on screen was rendered before the write failed, and may say that the work is stored. */
  private reportUnsavedWork(): void {
    this.deferredError = "This browser would not store your work, so a reload will lose it.";
    this.refreshScene();
  }

  private refreshScene(): void {
    this.requestTick(Math.floor(this.player.tick));
  }

  private async saveFile(first: Download): Promise<void> {
    if (first.continuation) this.setTransferStatus(formatMessage("Saving {name}…", { name: first.name }));
    const blob = await downloadInChunks(first, (value) =>
      this.call({ kind: "action", action: "save-more", value, is_final: true }),
    );
    if (first.continuation) this.setTransferStatus("");
    if (blob) downloadBlob(blob, first.name);
  }

  private setTransferStatus(status: string): void {
    if (status !== this.transferStatus) this.player.setStatus(status);
    this.transferStatus = status;
  }
}
