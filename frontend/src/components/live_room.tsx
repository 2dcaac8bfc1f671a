/** The parts of a live class that do not depend on its poll. */
import { useLayoutEffect } from "preact/hooks";
import type { LiveClass } from "../host/live_class.ts";
import type { Invitation, LectureProgress } from "../protocol.ts";
import { formatMessage } from "../text/format.ts";
import { useListener, usePlayer } from "./hooks.ts";
import { useForceUpdate } from "./use_force_update.ts";

/** Render the component again whenever the class's state changes without a new page. */
export function useLiveUpdates(live: LiveClass): void {
  useListener(live.listeners, useForceUpdate());
}

export function RoomButton({ live }: { live: LiveClass }) {
  useLiveUpdates(live);
  const { lecturer } = live;
  if (!lecturer.state) return null;
  const { invitation, counts } = lecturer.state;
  const template = counts.student_count === 1 ? "1 student" : "{count} students";
  const students = formatMessage(template, { count: counts.student_count });
  return (
    <>
      <button
        type="button"
        class="room-button"
        title="Show or hide the QR code"
        aria-expanded={lecturer.isInvitationOpen}
        onClick={() => lecturer.toggleInvitation()}
      >
        <b data-testid="room-code">{invitation.code}</b> <span>{students}</span>
      </button>
      {lecturer.isInvitationOpen && <InvitationPanel invitation={invitation} />}
    </>
  );
}

function InvitationPanel({ invitation }: { invitation: Invitation }) {
  const { code, address, qr_path: path, qr_size: size, warning, command } = invitation;
  return (
    <aside class="invitation" aria-label="How to join">
      <svg viewBox={`0 0 ${size} ${size}`} role="img" aria-label="The QR code of this class">
        <path d={path} />
      </svg>
      <p>Scan it, or type the code at</p>
      <p class="strong">{address.replace(/^http:\/\//, "")}</p>
      <p class="large-code">{`${code.slice(0, 4)} ${code.slice(4)}`}</p>
      {warning && (
        <p class="bad" role="alert">
          {warning}{" "}
          <code>
            {command.split(/(?<= )/).map((word) => (
              <span key={word}>{word}</span>
            ))}
          </code>
        </p>
      )}
    </aside>
  );
}

export function StudentBar({ live, progress }: { live: LiveClass; progress: LectureProgress }) {
  const player = usePlayer();
  useLayoutEffect(() => player.setVariables(live.student.sentVariables));
  const slots = { number: progress.number, count: progress.titles.length };
  return (
    <div class="lecture-bar student-bar">
      <button type="button" onClick={() => live.student.leaveClass()}>
        Leave the class
      </button>
      <span>{progress.number > 0 && formatMessage("Scene {number} of {count}", slots)}</span>
    </div>
  );
}

export function ClassSummary() {
  const player = usePlayer();
  return (
    <div class="lecture-summary stack" role="status">
      <h1>The end of the lesson</h1>
      <p>The class stays open until you end it. You can still download its counts afterwards, on the Teach page.</p>
      <div class="row">
        <button type="button" class="primary" onClick={() => player.dispatchAction("save-counts")}>
          Download the counts
        </button>
        <button type="button" onClick={() => player.dispatchAction("end-class")}>
          End class
        </button>
      </div>
    </div>
  );
}
