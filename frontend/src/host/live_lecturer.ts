import type { KeyCommand } from "../playback/lecture_navigator.ts";
import type { ClassCounts, LecturerState } from "../protocol.ts";
import type { Connection } from "./live_class.ts";

type PollAction = "show-results" | "vote-again" | "reveal-answer" | "run-class";

/** The lecturer's view of the room, and the commands that move a poll on. */
export class LecturerClient {
  state: LecturerState | null = null;
  /** Whether the QR code is on screen. */
  isInvitationOpen = false;
  /** Whether a poll's action has no response yet. */
  isBusy = false;
  private isRenewing = false;
  private readonly connection: Connection;
  private readonly onChange: () => void;

  constructor(connection: Connection, onChange: () => void) {
    this.connection = connection;
    this.onChange = onChange;
  }

  /** The invitation opens with the class, and closes when the lecturer first moves on. */
  setState(state: LecturerState | null): void {
    const previous = this.state;
    const hasMovedOn =
      previous?.poll?.round_id !== state?.poll?.round_id || previous?.poll?.phase !== state?.poll?.phase;
    if (!previous?.is_presenting_class) this.isInvitationOpen = (state?.poll?.phase ?? "asking") === "asking";
    else if (hasMovedOn) this.isInvitationOpen = false;
    this.state = state;
  }

  toggleInvitation(): void {
    this.isInvitationOpen = !this.isInvitationOpen;
    this.onChange();
  }

  receiveCounts(counts: ClassCounts): void {
    if (counts.round_id !== this.state?.counts.round_id) return;
    this.state.counts = counts;
    this.onChange();
  }

  async renewSubscription(): Promise<void> {
    if (!this.state || this.isRenewing) return;
    this.isRenewing = true;
    const result = await this.connection.call({ kind: "renew" });
    this.isRenewing = false;
    if (result.kind === "renew" && result.live) this.receiveCounts(result.live.counts);
    // The class has ended or could not be restored, and the page says which.
    else if (result.kind === "renew") this.connection.enqueue({ kind: "seek", tick: this.connection.player.tick });
  }

  async sendAction(action: PollAction): Promise<void> {
    const value = this.state?.poll?.round_id;
    if (!value || this.isBusy) return;
    this.isBusy = true;
    await this.connection.call({ kind: "action", action, value, is_final: true });
    this.isBusy = false;
  }

  /** Return what a clicker's forward key does to the poll, if anything. */
  getForwardCommand(): KeyCommand | undefined {
    const phase = this.state?.poll?.phase;
    if (phase === "asking") return { label: "results", run: () => this.sendAction("show-results") };
    if (phase === "results") return { label: "reveal", run: () => this.sendAction("reveal-answer") };
    return this.state?.class_runs_label ? { label: "our runs", run: () => this.sendAction("run-class") } : undefined;
  }

  getBackwardCommand(): KeyCommand | undefined {
    return this.state?.can_vote_again ? { label: "vote again", run: () => this.sendAction("vote-again") } : undefined;
  }
}
