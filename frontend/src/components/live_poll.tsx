/** A live class's question, on the projector and on a phone. */
import { useLayoutEffect } from "preact/hooks";
import { isRepeatedClick } from "../browser/dom.ts";
import type { LiveClass } from "../host/live_class.ts";
import type { LecturerClient } from "../host/live_lecturer.ts";
import type { StudentClient } from "../host/live_student.ts";
import type { LecturerState, PollState, Quiz, ValueForm } from "../protocol.ts";
import { formatMessage } from "../text/format.ts";
import { ChangedRunNotice } from "./changed_run.tsx";
import { joinClasses, usePlayer } from "./hooks.ts";
import { useLiveUpdates } from "./live_room.tsx";
import { describeOutcome } from "./outcome.ts";
import { TopLayer } from "./top_layer.tsx";

const MAX_VALUE_LENGTH = 30;

export function LivePoll({ live, question }: { live: LiveClass; question: Quiz }) {
  useLiveUpdates(live);
  const player = usePlayer();
  const { poll, lecturer } = live;
  const student = live.student.update ? live.student : null;
  const isRevealed = poll?.phase === "revealed" || poll?.phase === "class_runs";
  // The run plays once the page that reveals it is on screen.
  useLayoutEffect(() => {
    if (isRevealed && player.quiz.phase === "asking") queueMicrotask(() => player.answerQuestion(null));
  });
  if (!poll) return null;
  const isChanged = player.preview.isActive;
  const content = (
    <div class="quiz live-poll" data-phase={poll.phase}>
      <p class="strong">{question.prompt}</p>
      <Choices question={question} poll={poll} student={student} />
      <Causes poll={poll} />
      {poll.phase === "asking" && <p>{poll.form?.instruction}</p>}
      {student && poll.form && poll.phase === "asking" && (
        <ValueInputs key={poll.round_id} form={poll.form} student={student} />
      )}
      <p role="status">{isChanged ? "" : question.explanation}</p>
      {isChanged && question.explanation && student && <ChangedRunNotice />}
      {student && <StudentStatus question={question} poll={poll} student={student} />}
      {!student && lecturer.state && <PollControls lecturer={lecturer} state={lecturer.state} poll={poll} />}
    </div>
  );
  return student && poll.phase === "asking" ? <TopLayer>{content}</TopLayer> : content;
}

function Choices({ question, poll, student }: { question: Quiz; poll: PollState; student: StudentClient | null }) {
  const { choices, correct_index: correctIndex } = question;
  const chosenIndex = student?.response?.choice;
  if (!choices.length) return null;
  // Streamlit's dialog stops the propagation of a click outside it, but not the submission of a form.
  const handleSubmit = (event: SubmitEvent) => {
    event.preventDefault();
    student?.submitResponse({ choice: Number(event.submitter?.dataset.choice) });
  };
  return (
    <form
      onSubmit={handleSubmit}
      class={joinClasses("choices", { counted: poll.choice_counts.length > 0 })}
      aria-label="The choices"
    >
      {choices.map((choice, i) => (
        <div key={i}>
          <button
            type="submit"
            class={i === correctIndex ? "right" : i === chosenIndex && correctIndex !== null ? "wrong" : undefined}
            data-choice={i}
            aria-pressed={student ? i === chosenIndex : undefined}
            aria-disabled={poll.phase !== "asking" || undefined}
            disabled={!student}
          >
            {choice}
          </button>
          <Bars counts={poll.choice_counts[i] ?? []} maxCount={Math.max(...poll.choice_counts.flat())} />
        </div>
      ))}
    </form>
  );
}

function Causes({ poll: { causes } }: { poll: PollState }) {
  const maxCount = Math.max(...causes.flatMap(({ counts }) => counts));
  if (!causes.length) return null;
  return (
    <div class="causes" role="group" aria-label="The answers by cause">
      {causes.map(({ label, counts }) => (
        <div key={label}>
          <span>{label}</span>
          <Bars counts={counts} maxCount={maxCount} />
        </div>
      ))}
    </div>
  );
}

/** One bar for each round. */
function Bars({ counts, maxCount }: { counts: number[]; maxCount: number }) {
  return (
    <div class="bars">
      {counts.map((count, i) => (
        <p key={i} data-round={i + 1} data-count={count}>
          {counts.length > 1 && <small>{formatMessage("Vote {number}", { number: i + 1 })}</small>}
          <i style={{ flexGrow: count / (maxCount || 1) }} />
          <b style={{ flexGrow: 1 - count / (maxCount || 1) }}>{count}</b>
        </p>
      ))}
    </div>
  );
}

/** A field with a default is a variable of the scene, and any other is typed here. */
function ValueInputs({ form: { fields, button_label: label }, student }: { form: ValueForm; student: StudentClient }) {
  const player = usePlayer();
  const { preview } = player;
  // After a reload, the scene shows the values that were sent.
  useLayoutEffect(() => {
    const sent = student.response?.values ?? [];
    if (!sent.length || preview.isActive || fields[0].default === null) return;
    const entries = fields.map(({ key }, i) => [key, Number(sent[i])]);
    queueMicrotask(() => preview.previewSettings(Object.fromEntries(entries)));
  }, []);
  const handleSubmit = (event: SubmitEvent) => {
    event.preventDefault();
    // Safari leaves the focus in a scene's field when a button is tapped, and the field commits its text on blur.
    player.element.querySelector<HTMLElement>("[data-action]:focus")?.blur();
    if (fields.some(({ key }) => player.fields.rejected.getRejection(key))) {
      player.announce("Nothing was sent. Correct the marked field first.");
      return;
    }
    const typed = new FormData(event.currentTarget as HTMLFormElement);
    const values = fields.map((field) => String(typed.get(field.key) ?? preview.values[field.key] ?? field.default));
    student.submitResponse({ values: values.map((text) => text.trim()) });
  };
  return (
    <form class="row" onSubmit={handleSubmit}>
      {fields.map(
        (field, i) =>
          field.default === null && (
            <label key={field.key} class="field">
              <span>{field.label}</span>
              <input
                type="text"
                name={field.key}
                size={6}
                maxLength={MAX_VALUE_LENGTH}
                autocomplete="off"
                defaultValue={student.response?.values[i]}
              />
            </label>
          ),
      )}
      <button type="submit" class="primary">
        {label}
      </button>
    </form>
  );
}

function describeResponse(
  { choices, correct_index: correctIndex }: Quiz,
  poll: PollState,
  student: StudentClient,
): string {
  const { choice = null, values = [] } = student.response ?? {};
  const sent = values.map((text, i) => `${poll.form?.fields[i]?.label} = ${text}`).join(", ");
  const sentMessage = values.length ? formatMessage("Sent: {sent}.", { sent }) : "";
  if (student.pendingResponse) return "Sending…";
  if (poll.phase === "results") return `${sentMessage} The vote has closed. Look at the projector.`;
  if (poll.phase !== "asking") {
    const cause = poll.answer_causes[values.join(" ")];
    const causeMessage = cause ? formatMessage("Your answer is in the group “{cause}”.", { cause }) : "";
    return `${describeOutcome(choice, correctIndex)} ${sentMessage} ${causeMessage}`;
  }
  if (choice !== null) return `Your vote is counted. ${sentMessage || "You can change it."}`;
  if (sentMessage && choices.length) return `${sentMessage} You have not voted yet.`;
  if (poll.round_number > 1) return sentMessage || "Answer again, with the same answer or a new one.";
  return sentMessage || (poll.form || choices.length ? "You have not answered yet." : "");
}

function StudentStatus({ question, poll, student }: { question: Quiz; poll: PollState; student: StudentClient }) {
  return (
    <p class={student.error ? "response-status bad" : "response-status"} role="status">
      {student.error || describeResponse(question, poll, student)}
    </p>
  );
}

function PollControls({ lecturer, state, poll }: { lecturer: LecturerClient; state: LecturerState; poll: PollState }) {
  const [count, valueCount] = poll.final_counts ?? [state.counts.response_count, state.counts.value_count];
  const isOpen = poll.phase === "asking";
  const isHidden = isOpen || poll.phase === "results";
  const buttons = [
    ["show-results", isOpen && "Show results"],
    ["vote-again", state.can_vote_again && "Vote again"],
    ["reveal-answer", isHidden && "Reveal answer"],
    ["run-class", state.class_runs_label],
  ] as const;
  const countTemplate = poll.round_number > 1 ? "{label} in this vote: {count}" : "{label}: {count}";
  const primaryAction = isOpen ? "show-results" : isHidden ? "reveal-answer" : "run-class";
  return (
    <div class="row poll-controls">
      {isHidden && (
        <p aria-live="polite">
          {poll.round_number > 1 && formatMessage("Vote {number}: ", { number: poll.round_number })}
          <b data-testid="response-count">{count}</b> {count === 1 ? "response" : "responses"}
          {poll.form?.count_label && (
            <span>{formatMessage(countTemplate, { label: poll.form.count_label, count: valueCount })}</span>
          )}
        </p>
      )}
      {buttons.map(
        ([action, label]) =>
          label && (
            <button
              key={action}
              type="button"
              class={joinClasses(action, { primary: action === primaryAction })}
              onClick={(event) => isRepeatedClick(event) || lecturer.sendAction(action)}
            >
              {label}
            </button>
          ),
      )}
    </div>
  );
}
