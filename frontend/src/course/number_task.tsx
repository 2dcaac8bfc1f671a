import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { usePlayer } from "../components/hooks.ts";
import type { NumberTask } from "../protocol.ts";
import { formatMessage } from "../text/format.ts";
import { parseNumber } from "../text/parse_number.ts";
import { Prose } from "./glossary.tsx";
import { findAnswerRange, gradeAnswer, HINT_LEVEL, SOLUTION_LEVEL } from "./grading.ts";
import { ReviewButton } from "./review_button.tsx";
import { useScreen } from "./screen_context.ts";

/** The characters that a phone's numeric keyboard lacks, by accessible name. */
const EXTRA_KEYS = { "Minus sign": "−", "Fraction bar": "/" };

/** A question in the quiz takes one answer, and then shows its working. */
export function NumberTaskView({ task }: { task: NumberTask }) {
  const player = usePlayer();
  const { screen, record, updateRecord } = useScreen();
  const inputRef = useRef<HTMLInputElement>(null);
  const responseRef = useRef<HTMLDivElement>(null);
  const [isUnreadable, setUnreadable] = useState(false);
  const promptId = useId();
  const { answer, helpLevel } = record;
  const range = findAnswerRange(task, answer);
  const isCorrect = range === task.correct;
  const isLocked = Boolean(screen.quiz && answer);
  const reviewId = screen.quiz?.items.find((item) => item.id === screen.id)?.review_id;

  useLayoutEffect(() => {
    player.setVariables({ typed_answer: isCorrect ? undefined : parseNumber(answer)[0] });
  }, [player, player.graph, answer, isCorrect]);
  useLayoutEffect(() => {
    if (inputRef.current) inputRef.current.value = answer;
  }, [answer]);
  useLayoutEffect(() => {
    if (answer || helpLevel || isUnreadable) responseRef.current?.scrollIntoView({ block: "nearest" });
  }, [answer, helpLevel, isUnreadable]);

  const checkAnswer = () => {
    const text = inputRef.current?.value.trim() ?? "";
    const isNumber = parseNumber(text).length > 0;
    setUnreadable(!isNumber);
    if (!isNumber || isLocked || text === answer) return;
    const changes = gradeAnswer(task, record, text);
    updateRecord(screen.quiz ? { ...changes, helpLevel: SOLUTION_LEVEL } : changes);
    // This also closes a phone's keyboard, which would cover the response.
    if (changes.isSolved || screen.quiz) player.stage?.querySelector<HTMLElement>(".next")?.focus();
    else if (matchMedia("(pointer: coarse)").matches) inputRef.current?.blur();
  };
  const handleKeyDown = (event: KeyboardEvent) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    checkAnswer();
  };
  const insertCharacter = (character: string) => {
    const input = inputRef.current;
    input?.setRangeText(character, input.selectionStart ?? 0, input.selectionEnd ?? 0, "end");
    input?.focus();
  };

  return (
    <>
      <div id={promptId}>
        <Prose text={task.prompt} tone="prompt" />
      </div>
      {/* Not a form, because a sandboxed frame does not submit one. */}
      <div class="answer">
        <Prose text={task.label} />
        <input
          ref={inputRef}
          type="text"
          inputMode="decimal"
          enterKeyHint="done"
          autocomplete="off"
          maxLength={40}
          readOnly={isLocked}
          aria-label="Your answer"
          onKeyDown={handleKeyDown}
          aria-describedby={promptId}
          aria-invalid={isUnreadable || (answer && !isCorrect) ? true : undefined}
        />
        {!isLocked && (
          <>
            {Object.entries(EXTRA_KEYS).map(([name, character]) => (
              <button
                key={name}
                type="button"
                class="extra-key"
                aria-label={name}
                onMouseDown={(event) => event.preventDefault()}
                onClick={() => insertCharacter(character)}
              >
                {character}
              </button>
            ))}
            <button type="button" onClick={checkAnswer} class={record.isSolved ? undefined : "primary"}>
              Check
            </button>
          </>
        )}
      </div>
      {screen.quiz && !isLocked && (
        <p class="quiet">
          {formatMessage(
            "You have one try. You can skip a question and return. To pass, you need {count} right answers.",
            {
              count: screen.quiz.pass_count,
            },
          )}
        </p>
      )}
      <div ref={responseRef} class="response" role="status">
        {isUnreadable && <p class="bad">Type one number, such as 4, −0.5 or 7/3.</p>}
        {answer && !isUnreadable && (
          <Prose text={range?.response ?? "That is not the answer."} tone={isCorrect ? "good" : "bad"} />
        )}
        {!isCorrect && helpLevel === HINT_LEVEL && <Prose text={task.hint} tone="ask" />}
        {!isCorrect && helpLevel === SOLUTION_LEVEL && (
          <div class="working">
            {task.working.map((line) => (
              <Prose key={line} text={line} />
            ))}
            {reviewId && <ReviewButton screenId={reviewId} />}
          </div>
        )}
      </div>
    </>
  );
}
