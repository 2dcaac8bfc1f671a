import type { AnswerRange, NumberTask } from "../protocol.ts";
import { parseNumber } from "../text/parse_number.ts";
import type { ScreenRecord } from "./progress.ts";

export const HINT_LEVEL = 1;
export const SOLUTION_LEVEL = 2;
/** Dividing a typed fraction can miss its exact value. */
const ROUNDING_ERROR = 1e-9;

/** Return the range that contains a reading of `text`: the correct one, a known mistake, or none. */
export function findAnswerRange(task: NumberTask, text: string): AnswerRange | undefined {
  const readings = parseNumber(text);
  const ranges = [task.correct, ...task.mistakes];
  return ranges.find(({ low, high }) => readings.some((x) => low - ROUNDING_ERROR <= x && x <= high + ROUNDING_ERROR));
}

/** Wrong answers get their cause, then the hint, then the working. One with no known cause starts at the hint. */
export function gradeAnswer(task: NumberTask, record: ScreenRecord, answer: string): Partial<ScreenRecord> {
  const range = findAnswerRange(task, answer);
  if (range === task.correct) return { answer, isSolved: true };
  if (record.isSolved) return { answer };
  const helpLevel = record.answer ? record.helpLevel + 1 : Math.max(record.helpLevel, range ? 0 : HINT_LEVEL);
  return { answer, helpLevel: Math.min(helpLevel, SOLUTION_LEVEL) };
}
