"""Check what a student typed or pasted."""

import math
import re
from collections.abc import Mapping
from dataclasses import replace

from ..dataset import Dataset
from ..errors import InputError, create_argument_error
from ..quadratic_cost import Theta
from ..run import MAX_STEP_COUNT, descend
from ..text.formatting import format_message
from ..text.typed_number import parse_typed_number
from .diagnosis.advice import join_sentences
from .diagnosis.doubts import describe_doubt, describe_missing_values, find_reason_to_withhold
from .diagnosis.explanations import Explanation
from .diagnosis.result import Diagnosis
from .diagnosis.search import Search
from .diagnosis.verdicts import VerdictBuilder
from .parsing.answer import SubmittedValue
from .parsing.readings import ParsedOutput, Reading
from .parsing.tokens import ROLES, Role
from .simulation.exercise import Exercise
from .simulation.predictions import QUANTITIES

_MAX_FULL_SEARCH_COUNT = 4
_OVERFLOW_MESSAGE = re.compile(r"OverflowError|(?:Warning|FloatingPointError): overflow encountered")


def check(
    data: Dataset,
    alpha: float,
    start: Theta,
    steps: int,
    *,
    theta0: str = "",
    theta1: str = "",
    cost: str = "",
    printed: str = "",
    scaled: bool = False,
    practice: bool = False,
    number_roles: Mapping[int, Role] = {},
    column_roles: Mapping[int, Role] = {},
) -> Diagnosis:
    """Diagnose the values typed for step `steps`, or the text that a program `printed`.

    `data` is in its original units. `scaled` says that the exercise asks for standardised x.
    `practice` keeps the correct values out of the summary. `number_roles` and `column_roles` override how numbers of
    `printed` are read, by the indices in `Diagnosis.numbers`.
    """
    run = descend(data, alpha, start)
    run.theta(steps)  # Validates `steps`.
    if steps > MAX_STEP_COUNT:
        raise create_argument_error("steps", "at most 10¹²", steps)
    for role in (*number_roles.values(), *column_roles.values()):
        if role not in ROLES:
            raise create_argument_error("each role", f"one of {', '.join(ROLES)}", role)
    typed = [
        SubmittedValue(int(steps), quantity, parse_typed_number(text, format_message(quantity)))
        for quantity, text in zip(QUANTITIES, (theta0, theta1, cost), strict=True)
        if text.strip()
    ]
    if not typed and not printed.strip():
        raise InputError(format_message("There is nothing to check yet. Type your θ₀, θ₁ or J."))
    search = Search(Exercise(data, run.alpha, run.start, scaled))
    output = ParsedOutput(
        printed, typed, int(steps), search.exercise.run, search.predict_correct, number_roles, column_roles
    )
    diagnosis, reading = _diagnose_output(output, search, practice)
    if not reading.answer:
        diagnosis = replace(diagnosis, summary=describe_missing_values(output, printed))
    if _OVERFLOW_MESSAGE.search(printed) and not diagnosis.slips:
        if not reading.answer:
            overflow = SubmittedValue.from_float(int(steps), "J", math.inf)
            diagnosis = VerdictBuilder(search, [overflow], practice).diagnose_match()
        remark = format_message("An overflow error means that a number grew too large, so your run diverged.")
        diagnosis = replace(diagnosis, summary=join_sentences(remark, diagnosis.summary))
    is_undetermined = diagnosis.verdict == "undetermined"
    log = reading.log if reading.answer and not is_undetermined else None
    return replace(diagnosis, log=log, numbers=reading.create_annotations(is_undetermined))


def _diagnose_output(output: ParsedOutput, search: Search, is_practice: bool) -> tuple[Diagnosis, Reading]:
    """Return the diagnosis, and the reading that it depends on."""

    def compare_reading(reading: Reading) -> VerdictBuilder:
        return VerdictBuilder(search, reading.answer, is_practice)

    def withhold_verdict(reading: Reading, reason: str) -> tuple[Diagnosis, Reading]:
        return Diagnosis(False, reason, verdict="undetermined", run=search.exercise.run), reading

    likely_readings = [reading for reading in output.list_likely_readings() if reading.answer]
    if not likely_readings or output.has_too_many_blocks:
        return withhold_verdict(Reading(output, []), describe_missing_values(output, ""))

    candidates = (reading for reading in [*output.list_agreeing_readings(), likely_readings[0]] if reading.answer)
    correct = next((reading for reading in candidates if not compare_reading(reading).has_wrong_number), None)
    if correct and not correct.doubt:
        if output.step_count and not correct.answer[-1].step:
            return withhold_verdict(correct, describe_doubt(correct, "start"))
        return compare_reading(correct).diagnose_match(), correct
    # Skipping numbers is not a plausible reading of them if a known mistake reproduces them.
    if correct and correct.doubt != "unread":
        return withhold_verdict(correct, describe_doubt(correct, correct.doubt))

    wrong_readings = [reading for reading in likely_readings if compare_reading(reading).has_wrong_number]
    if explained := _find_best_explained(search, wrong_readings):
        reading, explanations = explained
        return compare_reading(reading).diagnose_mistake(explanations), reading
    best = likely_readings[0]
    if reason := find_reason_to_withhold(best, correct, compare_reading(best).wrong_values):
        return withhold_verdict(correct or best, reason)
    return compare_reading(best).diagnose_unknown(), best


def _find_best_explained(search: Search, readings: list[Reading]) -> tuple[Reading, list[Explanation]] | None:
    """Return the first reading that a mistake explains. Those that a common mistake reproduces are tried first."""
    ranked = list(enumerate(readings))
    if len(ranked) > 1 and (common := next((pair for pair in ranked if search.find_common(pair[1].answer)), None)):
        ranked = [common, *(pair for pair in ranked if pair is not common)]
    best: tuple[Reading, list[Explanation]] | None = None
    for rank, reading in ranked[:_MAX_FULL_SEARCH_COUNT]:
        # Each further reading is another chance of a coincidence, so it needs more evidence.
        explanations = search.find_explanations(reading.answer, extra_bits=math.log2(rank + 1))
        if explanations and (not best or explanations[0].rarity < best[1][0].rarity):
            best = reading, explanations
        if best and not any(explanation.ids & {"swapped", "cost_early"} for explanation in best[1]):
            break  # Another reading can account for only these two mistakes.
    return best
