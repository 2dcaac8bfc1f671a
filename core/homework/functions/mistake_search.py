"""Find the known mistakes that reproduce a function's results, without those that a wrong call could cause."""

from dataclasses import dataclass, field, replace

from ..diagnosis.explanations import Explanation
from ..diagnosis.result import Slip
from ..diagnosis.search import Search
from ..mistakes import Mistake
from ..program import Program
from .conventions import Convention
from .probes import Probe
from .routines import Observation, Routine

_DERIVATIVE_FIELDS = {"error", "multipliers", "broadcast_term", "nonlinear_terms", "rows", "columns"}
_DERIVATIVE_FIELDS |= {"divisor", "m_power", "factor", "sign"}
_COST_FIELDS = {"error", "columns", "cost_form", "cost_factor", "cost_rows"}
_STEP_COUNT_IDS = {"step_short", "step_over", "other_step", "one_step", "steps_times_m", "steps_doubled", "steps_are_m"}
_MSE_IDS = {"double_gradient", "cost_no_half"}


@dataclass(frozen=True)
class Finding:
    routine: Routine
    observation: Observation
    explanations: list[Explanation]
    search: Search

    @property
    def convention(self) -> Convention:
        """The sound choices in the likeliest explanation."""
        explanation = self.explanations[0]
        program: Program = explanation.program
        x_scaling = (
            program.x_scaling
            if any(map(_is_scaling, explanation.ids)) and program.x_scaling not in ("asked", "variance")
            else "none"
        )
        return Convention(2 if explanation.ids & _MSE_IDS else 1, x_scaling, program.y_scaling)

    @property
    def rarity(self) -> float:
        """That of the likeliest explanation, without its conventions."""
        mistakes = self.explanations[0].mistakes
        return sum(mistake.rarity for mistake in mistakes if not _is_convention(mistake.id))

    @property
    def slips(self) -> tuple[Slip, ...]:
        """Each names only the mistakes of its explanation, and simulates its conventions too."""
        slips: dict[str, Slip] = {}
        for explanation in self.explanations:
            mistakes = tuple(mistake for mistake in explanation.mistakes if not _is_convention(mistake.id))
            slip = Slip.from_explanation(Explanation(mistakes), self.search.simulator)
            slips.setdefault(slip.id, replace(slip, _program=explanation.program))
        return tuple(slips.values())


@dataclass
class MistakeFinder:
    _searches: dict[object, Search] = field(default_factory=dict)

    def find_mistakes(self, routine: Routine, probe: Probe, second: Probe, is_quick: bool = False) -> Finding | None:
        """Search on `probe`, and keep the explanations that hold on `second` too.

        `is_quick` skips the full search unless a common mistake reproduces the results.
        """
        is_guessed = routine.call.binding.guesses and not routine.is_iterative and routine.start != "given"
        # With α, the start and the steps all guessed, a match can be a coincidence.
        if is_guessed or not (observation := routine.observe_probe(probe)):
            return None
        excluded_ids = _list_excluded_ids(routine)
        fields = {"gradient": _DERIVATIVE_FIELDS, "cost": _COST_FIELDS}.get(routine.kind)

        def is_allowed(mistake: Mistake) -> bool:
            return mistake.id not in excluded_ids and (fields is None or mistake.changes.keys() <= fields)

        key = observation.probe, observation.alpha, observation.start, routine.kind, frozenset(excluded_ids)
        if key not in self._searches:
            self._searches[key] = Search(observation.exercise, is_allowed, has_exact_steps=True)
        search, answer = self._searches[key], observation.to_answer()
        if is_quick and not search.find_common(answer):
            return None
        explanations = search.find_explanations(answer)
        if not explanations and observation.rounding_error:
            explanations = search.find_explanations(observation.to_answer(observation.rounding_error))
        explanations = [each for each in explanations if not all(map(_is_convention, each.ids))]
        # Other mistakes leave one start unchanged, or truncate θ to 0, by chance.
        if observation.is_at_start or not (routine.kind == "cost" or observation.values.any()):
            explanations = [
                each
                for each in explanations
                if "no_update" in each.ids or (each.program.quantize and len(each.ids - _MSE_IDS) == 1)
            ]
        if explanations and (other := routine.observe_probe(second)):
            explanations = [each for each in explanations if _reproduces_observation(each, other)]
        return Finding(routine, observation, explanations, search) if explanations else None


def _reproduces_observation(explanation: Explanation, observation: Observation) -> bool:
    answer = observation.to_answer(observation.rounding_error + 1e-4 * abs(observation.values).max())
    predictions = Search(observation.exercise).predict_output(explanation, answer)
    return all(each.matches_rounded(submitted.number) for each, submitted in zip(predictions, answer, strict=True))


def _list_excluded_ids(routine: Routine) -> set[str]:
    """Return the mistakes that only the checker's own guesses would cause in `routine`."""
    binding = routine.call.binding
    excluded_ids = {"swapped", "float32"}  # No order of results is wrong.
    if routine.kind == "gradient":
        excluded_ids.add("slopes_swapped")
    if binding.guesses or "x" not in binding.roles:
        excluded_ids |= {"xy_swapped", "swapped_roles", "h_swapped"}
    if binding.guesses:  # Almost any function gives one of these results for some order of its arguments.
        excluded_ids |= {"no_update", "cost_zero"}
    if routine.call.layout.x == "design":  # The checker added the column of ones.
        excluded_ids.add("two_intercepts")
    if routine.start != "given":
        excluded_ids |= {"start_zero", "start_one", "swapped_roles"}
    if "steps" not in binding.roles or routine.reader.is_history:
        excluded_ids |= _STEP_COUNT_IDS
    if "steps" not in binding.roles or routine.reader.source != "result":
        excluded_ids |= {"no_update", "exact_minimum"}
    if routine.fixed_alpha or "alpha" not in binding.roles:
        excluded_ids |= {"other_alpha", "alpha_larger", "alpha_smaller", "no_alpha"}
    return excluded_ids


def _is_scaling(mistake_id: str) -> bool:
    return (mistake_id.startswith("scaled_") and "variance" not in mistake_id) or mistake_id == "converted_back"


def _is_convention(mistake_id: str) -> bool:
    return mistake_id in _MSE_IDS or _is_scaling(mistake_id)
