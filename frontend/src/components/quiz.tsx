import type { Quiz } from "../protocol.ts";
import { ChangedRunNotice } from "./changed_run.tsx";
import { usePlayer } from "./hooks.ts";
import { LivePoll } from "./live_poll.tsx";
import { describeOutcome } from "./outcome.ts";

export function QuizView({ question }: { question: Quiz }) {
  const { live } = usePlayer().backend;
  return live?.poll ? <LivePoll live={live} question={question} /> : <PredictionView question={question} />;
}

function PredictionView({ question }: { question: Quiz }) {
  const player = usePlayer();
  const { phase, chosenIndex, isOpen } = player.quiz;
  const { withholdingMessage } = player.fields;
  // The marked answer and the explanation are about the run that Python computed.
  const isChanged = player.preview.isActive;
  const isMarked = !isOpen && !isChanged && !withholdingMessage && question.correct_index !== null;
  const getChoiceClass = (index: number) => {
    if (isMarked && index === question.correct_index) return "right";
    return isMarked && index === chosenIndex ? "wrong" : undefined;
  };
  const outcome = describeOutcome(chosenIndex, question.correct_index);
  const result = isOpen ? "" : withholdingMessage || `${outcome} ${question.explanation}`.trim();
  return (
    <div class="quiz">
      <p class="strong">{question.prompt}</p>
      <div class="row">
        <div class="choices" role="group" aria-label="Your prediction">
          {question.choices.map((choice, i) => (
            <button
              key={i}
              type="button"
              class={getChoiceClass(i)}
              aria-pressed={i === chosenIndex}
              aria-disabled={phase !== "asking" || undefined}
              onClick={() => player.answerQuestion(i)}
            >
              {choice}
            </button>
          ))}
        </div>
        {phase === "asking" && (
          <button type="button" class="subtle" onClick={() => player.answerQuestion(null)}>
            Just show me
          </button>
        )}
      </div>
      <div class="messages">
        <p class="result" role="status">
          {result}
        </p>
        {result && isChanged && !player.backend.hasServer && <ChangedRunNotice />}
      </div>
    </div>
  );
}
