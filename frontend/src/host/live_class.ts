/** This tab's part in a live class. `ui/host/live_feed.py` explains how the server reaches it. */
import type { PlayerApi } from "../backend.ts";
import type { AnyCommand, ClassCounts, PageResult, PollState, Result, StudentUpdate } from "../protocol.ts";
import { LecturerClient } from "./live_lecturer.ts";
import { StudentClient } from "./live_student.ts";

/** A subscription is renewed after one to two times this, so that a class's phones do not all renew at once. */
const RENEWAL_MS = 25_000;

export interface Connection {
  readonly player: PlayerApi;
  /** Send a request that changes nothing on screen by itself. */
  call(command: AnyCommand): Promise<Result>;
  enqueue(command: AnyCommand): void;
}

export class LiveClass {
  /** The components that show the class's state. */
  readonly listeners = new Set<() => void>();
  readonly lecturer: LecturerClient;
  readonly student: StudentClient;

  constructor(connection: Connection) {
    const notifyListeners = () => {
      for (const listener of this.listeners) listener();
    };
    this.lecturer = new LecturerClient(connection, notifyListeners);
    this.student = new StudentClient(connection, notifyListeners);
    addEventListener("live-feed", (event) => {
      const message: ClassCounts | StudentUpdate = JSON.parse(new TextDecoder().decode((event as CustomEvent).detail));
      if (message.kind === "class_counts") this.lecturer.receiveCounts(message);
      else this.student.receiveFeedUpdate(message);
    });
    // A phone that has slept or changed network may have a connection that is dead but not yet closed.
    addEventListener("online", () => this.renewUnlessInDialog());
    document.addEventListener("visibilitychange", () => document.hidden || this.renewUnlessInDialog());
    setInterval(() => this.renewUnlessInDialog(), RENEWAL_MS * (1 + Math.random()));
  }

  get poll(): PollState | null {
    return (this.student.update ?? this.lecturer.state)?.poll ?? null;
  }

  /** Return whether the player should show the page, which it should not over a class's scene. */
  receivePage({ route, live }: PageResult): boolean {
    this.lecturer.setState(live);
    this.student.followCode(route.page === "join" ? (new URLSearchParams(route.query).get("code") ?? "") : "");
    return !this.student.update;
  }

  /** The server sends updates only from the run that answered the last request, and only for a limited time. */
  renewSubscription(): void {
    this.lecturer.renewSubscription();
    this.student.synchronise();
  }

  /** A subscription would block the reruns of a dialog. */
  private renewUnlessInDialog(): void {
    if (!document.querySelector("[role=dialog]")) this.renewSubscription();
  }
}
