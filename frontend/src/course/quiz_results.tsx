import type { CourseQuiz } from "../protocol.ts";
import { formatMessage } from "../text/format.ts";
import { PROGRESS } from "./progress.ts";
import { ReviewButton } from "./review_button.tsx";
import { useScreen } from "./screen_context.ts";

export function QuizResults({ quiz }: { quiz: CourseQuiz }) {
  const { openScreen } = useScreen();
  const items = quiz.items.map((item, i) => ({ ...item, ...PROGRESS.readRecord(item.id), number: i + 1 }));
  const missedItems = items.filter((item) => !item.isSolved);
  const slots = { score: items.length - missedItems.length, total: items.length, needed: quiz.pass_count };
  const hasPassed = slots.score >= slots.needed;
  const verdict = hasPassed
    ? "You passed. You needed {needed} right answers."
    : "To pass, you need {needed} right answers.";
  const startNewQuiz = () => {
    // An offline file has a limited number of quizzes, so the next one may have been answered before.
    PROGRESS.deleteRecords(quiz.next_quiz_ids);
    openScreen(quiz.next_quiz_ids[0]);
  };
  return (
    <div class="stack quiz-results">
      <div class="score">
        <p>{formatMessage("{score} of {total}", slots)}</p>
        <button type="button" class="primary" onClick={startNewQuiz}>
          New quiz
        </button>
      </div>
      <p class={hasPassed ? "good" : "plain"}>{formatMessage(verdict, slots)}</p>
      {missedItems.length > 0 && (
        <ul aria-label="The questions that you missed">
          {missedItems.map(({ id, review_id: reviewId, number, answer }) => (
            <li key={id}>
              <button type="button" class="inline" onClick={() => openScreen(id)}>
                {formatMessage(answer ? "See question {number}" : "Answer question {number}", { number })}
              </button>
              <ReviewButton screenId={reviewId} />
            </li>
          ))}
        </ul>
      )}
    </div>
  );
}
