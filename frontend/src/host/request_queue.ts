import type { AnyCommand, Result } from "../protocol.ts";

export const RESPONSE_TIMEOUT_MS = 3000;
export const PING_INTERVAL_MS = 1000;

export interface PendingRequest {
  readonly id: string;
  readonly command: AnyCommand;
  readonly createdAt: number;
  /** Set for the parts of a file transfer, which are never merged or discarded. */
  readonly onResult: ((result: Result) => void) | undefined;
}

export interface Transport {
  send(request: PendingRequest): void;
  /** Called repeatedly while a response is overdue. It should make the server run, and then call `retransmit`. */
  ping(): void;
  /** Return the milliseconds for which `request` must be held back. */
  getDelay(request: PendingRequest): number;
}

/** Return the name by which the player asks whether a command is pending. */
export function getActionName(command: AnyCommand): string {
  return command.kind === "action" ? command.action : command.kind;
}

/** Whether `next` makes `previous` redundant, if `previous` has not been sent. */
function supersedes(next: AnyCommand, previous: AnyCommand): boolean {
  if (next.kind === "set" && previous.kind === "set") {
    return Object.keys(previous.values).every((key) => key in next.values);
  }
  if (next.kind === "action" && previous.kind === "action") {
    return next.action === previous.action && (!previous.is_final || next.action === "turn");
  }
  return next.kind === previous.kind && (next.kind === "seek" || next.kind === "navigate");
}

/** Sends requests in order, one at a time, until each has a response. The server applies each id once. */
export class RequestQueue {
  private items: PendingRequest[] = [];
  private timer: ReturnType<typeof setTimeout> | undefined;
  private timeoutMs = RESPONSE_TIMEOUT_MS;
  private readonly transport: Transport;

  constructor(transport: Transport) {
    this.transport = transport;
  }

  /** The first is in flight. */
  get requests(): readonly PendingRequest[] {
    return this.items;
  }

  enqueue(command: AnyCommand, onResult?: PendingRequest["onResult"]): void {
    const last = this.items.length > 1 ? this.items.at(-1) : undefined;
    if (last && !last.onResult && supersedes(command, last.command)) this.items.pop();
    if (this.items.push(createRequest(command, onResult)) === 1) this.start();
  }

  /**
   * Discard all but file transfers, and put first a command that Streamlit has already taken to the server in its own
   * way. It is sent only by `retransmit`.
   */
  restartWith(command: AnyCommand): void {
    this.items = [createRequest(command), ...this.items.filter((request) => request.onResult)];
    this.timeoutMs = RESPONSE_TIMEOUT_MS;
    this.awaitResponse();
  }

  /** Remove the request in flight, call `apply`, and then send the next one, even if `apply` throws. */
  complete(apply: () => void): void {
    clearTimeout(this.timer);
    this.items.shift();
    const [next] = this.items;
    try {
      apply();
    } finally {
      if (next && next === this.items[0]) this.start();
    }
  }

  retransmit(): void {
    clearTimeout(this.timer);
    const [request] = this.items;
    if (!request) return;
    const delayMs = this.transport.getDelay(request);
    if (delayMs > 0) {
      this.timer = setTimeout(() => this.retransmit(), delayMs);
      return;
    }
    this.awaitResponse();
    this.transport.send(request);
  }

  private start(): void {
    this.timeoutMs = RESPONSE_TIMEOUT_MS;
    this.retransmit();
  }

  /** A ping interrupts a running script. The timeout therefore doubles, so that a slow request finishes in the end. */
  private awaitResponse(): void {
    const ping = () => {
      this.timer = setTimeout(ping, PING_INTERVAL_MS);
      this.transport.ping();
    };
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      this.timeoutMs *= 2;
      ping();
    }, this.timeoutMs);
  }
}

function createRequest(command: AnyCommand, onResult?: PendingRequest["onResult"]): PendingRequest {
  // crypto.randomUUID needs HTTPS, which a classroom's network does not have.
  return { id: Math.random().toString(36).slice(2), command, createdAt: performance.now(), onResult };
}
