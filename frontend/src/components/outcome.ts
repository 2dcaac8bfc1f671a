/** Return the sentence for a choice, or "" if none was made or none is marked as correct. */
export function describeOutcome(chosenIndex: number | null, correctIndex: number | null): string {
  if (chosenIndex === null || correctIndex === null) return "";
  return chosenIndex === correctIndex ? "You were right." : "That was not right.";
}
