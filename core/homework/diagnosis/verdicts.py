"""The verdict on one answer, and its summary."""

from ...text.formatting import format_message, format_plural
from ..parsing.answer import SubmittedValue, list_steps_after_start
from ..simulation.predictions import Prediction
from .advice import (
    describe_divergence,
    describe_induced_divergence,
    describe_skipped,
    describe_slow_convergence,
    join_sentences,
    suggest_cause,
    suggest_early_log,
    suggest_smaller_alpha,
    suggest_step_count,
)
from .comparison import Comparison, misses_exact_answer
from .evidence import matches_exactly
from .explanations import Explanation
from .result import Diagnosis, Slip, Verdict

_MIN_RELATIVE_CHANGE = 3e-4
"""A mistake that changes a value by more than this fraction must be ruled out before the value is right."""
_ROUNDING_TOLERANCE = 1e-3


class VerdictBuilder(Comparison):
    def diagnose_match(self) -> Diagnosis:
        """Return the diagnosis of an answer that has no wrong digit."""
        if not all(submitted.number.is_finite for submitted in self.answer):
            return self._diagnose_overflow()
        tied_predictions = {
            explanation: self.search.predict_output(explanation, self.answer)
            for explanation in self.search.find_common(self.answer)
        }
        if any(map(misses_exact_answer, self.rows)) and self.is_hand_problem:
            if exact := [
                explanation
                for explanation, predictions in tied_predictions.items()
                if matches_exactly(self.answer, predictions)
            ]:
                return self.diagnose_mistake(exact)
            advice = format_message("This problem can be worked exactly by hand, so give every digit of the answer.")
            return self._create_diagnosis("too_few_digits", format_message("There are too few digits to tell."), advice)
        tied_mistake = next(
            (
                explanation
                for explanation, predictions in tied_predictions.items()
                if self._has_same_rounding(explanation, predictions)
            ),
            None,
        )
        if tied_mistake or self.has_too_few_digits:
            caveat = (
                format_message("“{title}” gives the same digits.", title=self._create_slip(tied_mistake).title)
                if tied_mistake
                else ""
            )
            advice = format_message("Give all the digits that your program prints.")
            return self._create_diagnosis(
                "too_few_digits", format_message("There are too few digits to tell."), caveat, advice
            )
        last = [submitted for submitted in self.answer if submitted.step == self.last_step]
        if self.is_log:
            verdict = "Right: your log agrees with the correct run, up to step {step}."
            if self.answer[0].step > 1:
                verdict = "Right: your log agrees with the correct run, from step {first} to step {step}."
            verdict = format_message(verdict, first=self.answer[0].step, step=self.last_step)
        else:
            verdict = format_message(
                "Right, to the digits you typed: the correct run gives {values}.", values=self.format_expected(last)
            )
        return self._create_diagnosis("right", verdict, self._describe_ties(tied_predictions), self._run_message)

    def diagnose_mistake(self, explanations: list[Explanation]) -> Diagnosis:
        slips = tuple(map(self._create_slip, explanations))
        verdict = format_plural(
            len(slips),
            "“{title}” reproduces your answer.",
            "{n} mistakes reproduce your answer. The likeliest is “{title}”.",
            title=slips[0].title,
        )
        remark = describe_induced_divergence(self.search, explanations[0]) or describe_divergence(self.search.exercise)
        advice = (
            format_message("The tiny test can help to tell them apart.")
            if len(slips) > 1 and not self.is_practice
            else ""
        )
        step_count_hint = "" if self.is_log or self.is_practice else suggest_step_count(explanations[0], self.last_step)
        return self._create_diagnosis(
            "mistake", verdict, self.difference_message, remark, step_count_hint, advice, slips=slips
        )

    def diagnose_unknown(self) -> Diagnosis:
        parameters = VerdictBuilder(self.search, [submitted for submitted in self.answer if submitted.quantity != "J"])
        has_both = 0 < len(parameters.answer) < len(self.answer)
        if (
            has_both
            and parameters.has_wrong_number
            and (explanations := self.search.find_explanations(parameters.answer))
        ):
            hint = "“{title}” fits all but your J, so check that and your formula for J."
            hint = format_message(hint, title=self._create_slip(explanations[0]).title)
        elif has_both and {submitted.quantity for submitted in self.wrong_values} == {"J"}:
            hint = format_message("Check your formula for J.")
        elif all(
            submitted.number.compute_error(expected.value) <= _ROUNDING_TOLERANCE * abs(expected.value)
            for submitted, expected in self.rows
        ):
            hint = format_message("You are within 0.1%, so the cause may be rounding along the way.")
        elif self.is_practice:
            hint = format_message("Check each error h(x) − y, and then the two sums.")
        else:
            hint = suggest_cause(self.search.exercise, self.answer, self.wrong_values)
        verdict = format_message("None of the known mistakes reproduces your answer.")
        return self._create_diagnosis(
            "unknown", verdict, self.difference_message, describe_divergence(self.search.exercise), hint
        )

    def _diagnose_overflow(self) -> Diagnosis:
        exercise = self.search.exercise
        advice = suggest_early_log()
        if not self.wrong_values:
            verdict = format_message(
                "A correct program overflows here too, so NaN or inf cannot show whether yours is right."
            )
            return self._create_diagnosis("overflow", verdict, describe_divergence(exercise), advice)
        if self.is_practice:
            return self._create_diagnosis(
                "overflow", format_message("No number overflows in this problem."), self.difference_message
            )
        is_only_cost_wrong = all(submitted.quantity == "J" for submitted in self.wrong_values)
        if is_only_cost_wrong and any(submitted.quantity != "J" for submitted in self.answer):
            return self._create_diagnosis(
                "overflow", self.difference_message, format_message("Check your formula for J.")
            )
        verdict = format_message("NaN or inf has many causes, such as no 1/m, a wrong sign or a gap in the data.")
        first = [submitted for submitted in self.wrong_values if submitted.step == self.wrong_values[0].step]
        if exercise.run.fate == "diverges":
            expected_message = "The correct run diverges too, but at step {step} it still gives {values}."
        else:
            expected_message = "The correct run gives {values} at step {step}, so α alone is not the cause."
        constant = exercise.scaled and not exercise.data.bowl.var_x
        cause = format_message("Every x is the same, so dividing by std(x) can itself give NaN.") if constant else ""
        expected_message = format_message(expected_message, step=first[0].step, values=self.format_expected(first))
        if first[0].step <= 1 and exercise.run.stable and not constant:
            verdict = format_message(
                "NaN or inf at the very first step does not come from a run that diverges. Look for a NaN or an "
                "empty cell in x or y, for a header row that was read as numbers, and for a division by 0."
            )
            return self._create_diagnosis("overflow", verdict, expected_message)
        return self._create_diagnosis(
            "overflow",
            verdict,
            expected_message,
            describe_divergence(exercise) or suggest_smaller_alpha(exercise),
            cause,
            advice,
        )

    def _create_diagnosis(self, verdict: Verdict, *sentences: str, slips: tuple[Slip, ...] = ()) -> Diagnosis:
        return Diagnosis(
            right=verdict == "right" or (verdict == "overflow" and not self.wrong_values),
            summary=join_sentences(*sentences),
            slips=slips,
            verdict=verdict,
            skipped=describe_skipped(self.search) if verdict == "unknown" else "",
            first_difference=self.wrong_values[0].step if self.wrong_values else None,
            differing=tuple(
                submitted.quantity for submitted in self.wrong_values if submitted.step == self.wrong_values[0].step
            ),
            run=self.search.exercise.run,
        )

    def _create_slip(self, explanation: Explanation) -> Slip:
        return Slip.from_explanation(explanation, self.search.simulator)

    @property
    def _is_exact(self) -> bool:
        return all(expected.matches_exactly(submitted.number) for submitted, expected in self.rows)

    @property
    def _run_message(self) -> str:
        return describe_divergence(self.search.exercise) or describe_slow_convergence(
            self.search.exercise, self.last_step
        )

    def _has_same_rounding(self, explanation: Explanation, predictions: list[Prediction]) -> bool:
        """Return whether `explanation` changes a value significantly, and still rounds to this answer."""
        if self._is_exact:
            return False
        if "no_update" in explanation.ids and matches_exactly(self.answer, predictions):
            return True
        pairs = list(zip(self.rows, predictions, strict=True))
        rounds = all(
            submitted.number.compute_error(predicted.value) <= submitted.number.last_digit_value / 2
            for (submitted, _), predicted in pairs
        )
        return (
            rounds
            and any(
                abs(predicted.value - expected.value)
                > max(_MIN_RELATIVE_CHANGE * abs(expected.value), predicted.tolerance)
                and submitted.number.significant_digit_count < 5
                for (submitted, expected), predicted in pairs
            )
            and not self.has_converged
        )

    def _describe_ties(self, tied_predictions: dict[Explanation, list[Prediction]]) -> str:
        """Return a caveat for a right answer that one of `ties` also reproduces, or an empty string."""
        if tied_predictions and self.has_converged and list_steps_after_start(self.answer)[0] > 2:
            return format_message(
                "This close to the minimum a mistake can give the same digits, so check step 2 as well."
            )
        for name in "θ₀", "θ₁":
            if any(submitted.quantity == name for submitted in self.answer):
                continue
            other = [SubmittedValue(self.last_step, name, self.answer[0].number)]
            (expected,) = self.search.predict_correct(other)
            for explanation in tied_predictions:
                (predicted,) = self.search.predict_output(explanation, other)
                # A swap never changes J, so it would tie with every answer that has only J.
                if (
                    abs(predicted.value - expected.value) > predicted.tolerance
                    and explanation.program.output_form != "swapped"
                ):
                    caveat = "“{title}” gives the same, so type {name} as well to be sure."
                    return format_message(caveat, title=self._create_slip(explanation).title, name=format_message(name))
        if self._is_exact:  # There are no more digits to type.
            return ""
        for explanation, predictions in tied_predictions.items():
            if any(
                abs(predicted.value - expected.value) > predicted.tolerance
                for (_, expected), predicted in zip(self.rows, predictions, strict=True)
            ):
                caveat = "With so few digits, “{title}” can give the same, so more digits are needed to be sure."
                return format_message(caveat, title=self._create_slip(explanation).title)
        return ""
