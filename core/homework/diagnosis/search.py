"""Find the explanations that reproduce an answer, and keep those that its digits support."""

import math
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress, groupby
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...quadratic_cost import Array
from ..mistakes import COMMON, CORRELATED_PAIRS, MISTAKES, Mistake
from ..mistakes.factors import create_divisor_mistake, create_other_alpha_mistake
from ..mistakes.loops import create_early_stop_mistake
from ..parsing.answer import Answer, SubmittedValue, is_log, list_steps, list_steps_after_start
from ..program import CORRECT, Program
from ..simulation.exercise import Exercise
from ..simulation.predictions import (
    QUANTITIES,
    Prediction,
    PredictionRow,
    compute_program_cost,
    predict_correct_rows,
    predict_row,
)
from ..simulation.simulator import Simulator, get_cost_key
from .evidence import allow_float32_drift, has_enough_evidence, is_float32_output
from .explanations import MAX_RARITY, Explanation, list_explanations

MAX_ROW_COUNT = 20_000
"""A program that must iterate over the examples is tried up to this many examples."""
_MAX_COMBINED_ROW_COUNT = 200
_MAX_COMBINED_STEP_COUNT = 20
_MAX_ITERATION_COUNT = 3_000_000
_MAX_COST_ONLY_RARITY = 10
_MAX_STOP_STEP = 50_000
_MAX_DIVISOR = 100
_ROUND_MANTISSAS = (1, 1.5, 2, 2.5, 3, 4, 5, 6, 7, 8, 9)
_PREFILTER_TOLERANCE = 1e-4
_RARITY_MARGIN = 2
"""An explanation up to this many bits rarer than the best is also reported."""
_CORRELATED_RUN_IDS = {run_id for run_id, _ in CORRELATED_PAIRS}
_COST_MISTAKE_IDS = {mistake.id for mistake in MISTAKES if mistake.affects_cost}


@dataclass
class _Tier:
    """Explanations of equal rarity. Every reading of an answer is compared with the same simulation of them."""

    simulator: Simulator
    explanations: list[Explanation]
    steps: Array

    @cached_property
    def thetas(self) -> Array:
        return self.simulator.compute_theta([each.program for each in self.explanations], self.steps)

    @cached_property
    def outputs(self) -> Array:
        """The θ that each program prints at the first of `steps`."""
        pairs = zip(self.explanations, self.thetas[:, 0], strict=True)
        return np.array([self.simulator.to_output(each.program, theta) for each, theta in pairs])

    def find_near(self, submitted_values: Answer) -> NDArray[np.bool_]:
        """Return whether each program passes the prefilter for `submitted_values`, at the first of `steps`."""
        is_near, magnitudes = ~np.isnan(self.thetas[:, 0, 0]), abs(self.outputs).max(axis=1)
        with np.errstate(all="ignore"):
            for submitted in (each for each in submitted_values if each.quantity != "J" and each.number.is_finite):
                is_near &= _is_near(submitted, self.outputs[:, QUANTITIES.index(submitted.quantity)], magnitudes)
        return np.asarray(is_near)


@dataclass
class Search:
    """The search for one exercise. `is_allowed` filters the mistakes."""

    exercise: Exercise
    is_allowed: Callable[[Mistake], bool] = lambda mistake: True
    has_exact_steps: bool = False
    """Whether the step numbers of a log are certain. In a pasted log they may be off by one with no mistake."""
    skipped: dict[Mistake, None] = field(default_factory=dict, init=False)
    """The mistakes that were too expensive to try."""
    has_skipped_combinations: bool = False

    def __post_init__(self) -> None:
        self.simulator = Simulator(self.exercise)
        self._correct_rows: dict[float, PredictionRow] = {}
        self._allowed: dict[Hashable, list[Explanation]] = {}
        self._tiers: dict[Hashable, list[_Tier]] = {}

    def predict_correct(self, answer: Answer) -> list[Prediction]:
        """Return what a correct program prints for each value of `answer`."""
        if missing_steps := [step for step in list_steps(answer) if step not in self._correct_rows]:
            rows = predict_correct_rows(self.exercise, np.array(missing_steps, dtype=float))
            self._correct_rows.update(zip(missing_steps, rows, strict=True))
        return _select_predictions(self._correct_rows, answer)

    def predict_output(self, explanation: Explanation, answer: Answer) -> list[Prediction]:
        """Return what the program of `explanation` prints for each value of `answer`."""
        program, steps = explanation.program, np.array(list_steps(answer), dtype=float)
        thetas = self.simulator.compute_theta([program], np.concatenate([steps, program.cost_step(steps)]))[0]
        with np.errstate(all="ignore"):
            costs = compute_program_cost(self.exercise, program, thetas[len(steps) :]).tolist()
            rows = zip(steps.tolist(), thetas, costs, strict=False)
            predictions = {step: predict_row(self.simulator, program, step, theta, cost) for step, theta, cost in rows}
        return _select_predictions(predictions, answer)

    def find_common(self, answer: Answer) -> list[Explanation]:
        """Return the common mistakes that reproduce `answer`, whatever the evidence."""
        step = list_steps_after_start(answer)[0]
        return list(self._generate_matches(_sample_answer(answer, step), step, COMMON))

    def find_explanations(self, answer: Answer, extra_bits: float = 0.0) -> list[Explanation]:
        """Return the simplest explanations of `answer` that have the required evidence, plus `extra_bits`."""
        if explanations := self._find_supported(answer, extra_bits):
            return explanations
        # 32-bit rounding combines with any mistake, so it is a tolerance here and not a part of the explanation.
        is_exact = not any(submitted.tolerance for submitted in answer)
        is_float32 = is_exact and is_float32_output(answer)
        return self._find_supported(allow_float32_drift(answer), extra_bits) if is_float32 else []

    def _find_supported(self, answer: Answer, extra_bits: float) -> list[Explanation]:
        pairs = zip(answer, self.predict_correct(answer), strict=True)
        wrong_steps = [
            submitted.step
            for submitted, expected in pairs
            if submitted.number.is_finite and not expected.matches_rounded(submitted.number)
        ]
        if not wrong_steps:
            return []
        step = next(filter(None, wrong_steps), 0)  # Step 0 does not depend on the update, so it is a poor prefilter.
        sample, accepted = _sample_answer(answer, step), list[Explanation]()
        for match in self._generate_matches(sample, step, MAX_RARITY, accepted):
            if has_enough_evidence(
                match, sample, self.predict_output(match, sample), self.predict_correct(sample), extra_bits
            ):
                accepted.append(match)
        # 32-bit rounding can account for any small difference, so it has the lowest priority.
        accepted = [match for match in accepted if not match.program.is_float32] or accepted
        accepted.sort(key=lambda match: match.rarity)
        return [match for match in accepted if match.rarity <= accepted[0].rarity + _RARITY_MARGIN][:5]

    def _generate_matches(
        self, answer: Answer, step: int, max_rarity: float, accepted: Sequence[Explanation] = ()
    ) -> Iterator[Explanation]:
        """Prefilter by the values at `step`, then test the rest. Stops soon after `accepted` gets an entry."""
        submitted_values = [submitted for submitted in answer if submitted.step == step and submitted.number.is_finite]
        costs = [submitted for submitted in submitted_values if submitted.quantity == "J"]
        has_cost = any(submitted.quantity == "J" for submitted in answer)
        cost_explanations = self._list_allowed(True, answer, max_rarity) if has_cost else [Explanation()]
        if len(costs) == len(submitted_values):  # J alone has no θ to prefilter by, and gives less evidence.
            max_rarity = min(max_rarity, _MAX_COST_ONLY_RARITY)
        steps = np.array([step, max(step - 1, 0), 0], dtype=float)
        seen: list[frozenset[str]] = []
        # The first few programs that give the right θ get a full search of J.
        full_search_count = 3 if len(costs) < len(submitted_values) and max_rarity > COMMON else 0
        matches = self._generate_theta_matches(answer, submitted_values, steps, max_rarity, accepted)
        for rank, (run, theta, run_cost) in enumerate(matches):
            has_correlated_pair = max_rarity > COMMON and not run.ids.isdisjoint(_CORRELATED_RUN_IDS)
            rarity_budget = (
                max_rarity if rank < full_search_count else max_rarity - run.rarity + 2 * has_correlated_pair
            )
            unscaled_costs = {get_cost_key(CORRECT): run_cost}
            for cost in cost_explanations:
                if cost.rarity > rarity_budget:
                    break
                if costs:
                    if (key := get_cost_key(cost.program)) not in unscaled_costs:
                        changes = {name: value for each in cost.mistakes for name, value in each.changes.items()}
                        changes.pop("cost_factor", None)
                        program = replace(run.program, **changes)
                        unscaled_costs[key] = self._compute_costs(program, theta[None], steps)[0]
                    value = unscaled_costs[key] * cost.program.cost_factor(self.exercise.count_examples(run.program))
                    if not _is_near(costs[0], value, max(abs(value), 1e-12)):
                        continue
                combined = Explanation(run.mistakes + cost.mistakes) if cost.mistakes else run
                if not combined.mistakes or any(ids <= combined.ids for ids in seen):
                    continue
                pairs = zip(self.predict_output(combined, answer), answer, strict=True)
                if all(predicted.matches_rounded(submitted.number) for predicted, submitted in pairs):
                    seen.append(combined.ids)
                    yield combined

    def _generate_theta_matches(
        self, answer: Answer, submitted_values: Answer, steps: Array, max_rarity: float, accepted: Sequence[Explanation]
    ) -> Iterator[tuple[Explanation, Array, float]]:
        """Yield the programs whose θ is near `submitted_values`, each with its θ at `steps` and its own J."""
        tiers = self._list_tiers(answer, steps, max_rarity)
        if max_rarity > COMMON and not is_log(answer) and (stops := self._list_early_stops(submitted_values)):
            tiers = [*tiers, _Tier(self.simulator, stops, steps)]
        for tier in sorted(tiers, key=lambda tier: tier.explanations[0].rarity):
            if accepted and tier.explanations[0].rarity > min(each.rarity for each in accepted) + _RARITY_MARGIN:
                return
            for explanation in compress(tier.explanations, np.isnan(tier.thetas[:, 0, 0])):
                self.skipped.update(dict.fromkeys(explanation.mistakes))
            is_near = tier.find_near(submitted_values)
            # Many programs make the same first step. Their last step is cheaper to test as a batch.
            if is_near.sum() > 8 and self.has_exact_steps and answer[-1].quantity != "J":
                last = _Tier(self.simulator, list(compress(tier.explanations, is_near)), np.r_[float(answer[-1].step)])
                is_near[is_near.copy()] = last.find_near([each for each in answer if each.step == answer[-1].step])
            explanations, thetas = list(compress(tier.explanations, is_near)), tier.thetas[is_near]
            costs = self._compute_tier_costs([each.program for each in explanations], thetas, steps)
            yield from zip(explanations, thetas, costs, strict=True)

    def _list_tiers(self, answer: Answer, steps: Array, max_rarity: float) -> list[_Tier]:
        candidates = self._list_allowed(False, answer, max_rarity)
        if (key := (id(candidates), steps[0])) not in self._tiers:
            groups = [list(group) for _, group in groupby(candidates, lambda explanation: explanation.rarity)]
            if max_rarity > COMMON:
                groups += [self._list_other_alphas(), *self._list_other_divisors(answer[-1].step)]
            self._tiers[key] = [_Tier(self.simulator, group, steps) for group in groups if group]
        return self._tiers[key]

    def _list_allowed(self, affects_only_cost: bool, answer: Answer, max_rarity: float) -> list[Explanation]:
        excluded_ids: set[str] = {"step_short", "step_over"} if is_log(answer) and not self.has_exact_steps else set()
        if excluded_ids and all(submitted.quantity == "J" for submitted in answer):
            excluded_ids.add("cost_early")
        if all(submitted.quantity != "J" for submitted in answer):
            excluded_ids |= _COST_MISTAKE_IDS
        key = affects_only_cost, frozenset(excluded_ids), answer[-1].step, max_rarity
        if key not in self._allowed:
            allowed = {mistake for mistake in MISTAKES if mistake.id not in excluded_ids and self.is_allowed(mistake)}
            self._allowed[key] = [
                explanation
                for explanation in list_explanations(self.exercise.scaled, affects_only_cost, max_rarity > COMMON)
                if explanation.rarity <= max_rarity
                and allowed.issuperset(explanation.mistakes)
                and self._is_affordable(explanation, answer)
            ]
        return self._allowed[key]

    def _is_affordable(self, explanation: Explanation, answer: Answer) -> bool:
        program, m, steps = explanation.program, self.exercise.data.m, answer[-1].step
        iterates_examples = program.timing != "batch" or program.nonlinear_terms or program.cost_form == "absolute"
        if len(explanation.mistakes) > 1:
            if not program.is_affine:
                return steps <= _MAX_COMBINED_STEP_COUNT and m <= _MAX_COMBINED_ROW_COUNT
            self.has_skipped_combinations |= m > _MAX_COMBINED_ROW_COUNT
            return not iterates_examples or m <= _MAX_COMBINED_ROW_COUNT
        if iterates_examples and (
            m > MAX_ROW_COUNT or (program.nonlinear_terms and m * min(steps, 10_000) > _MAX_ITERATION_COUNT)
        ):
            self.skipped.update(dict.fromkeys(explanation.mistakes))
            return False
        return True

    def _compute_costs(self, program: Program, thetas: Array, steps: Array) -> list[float]:
        """Return the J that `program` prints at `steps[0]`, for each of `thetas`, which holds θ at each of `steps`."""
        row = steps.tolist().index(program.cost_step(steps[:1])[0])
        with np.errstate(all="ignore"):
            return list(map(float, compute_program_cost(self.exercise, program, thetas[:, row])))

    def _compute_tier_costs(self, programs: list[Program], thetas: Array, steps: Array) -> list[float]:
        batches: dict[Hashable, list[int]] = {}
        for index, program in enumerate(programs):
            batches.setdefault(program if "running" in program.cost_form else get_cost_key(program), []).append(index)
        costs = np.empty(len(programs))
        for indices in batches.values():
            costs[indices] = self._compute_costs(programs[indices[0]], thetas[indices], steps)
        return list(map(float, costs))

    def _list_other_alphas(self) -> list[Explanation]:
        """Return the correct loop with each round α within about three powers of ten."""
        expected_alpha = self.exercise.alpha
        exponent = math.floor(math.log10(expected_alpha))
        round_alphas = (
            float(f"{mantissa}e{power}") for power in range(exponent - 3, exponent + 3) for mantissa in _ROUND_MANTISSAS
        )
        mistakes = (
            create_other_alpha_mistake(used_alpha, expected_alpha)
            for used_alpha in round_alphas
            if used_alpha != expected_alpha
        )
        return [Explanation((mistake,)) for mistake in mistakes if self.is_allowed(mistake)]

    def _list_other_divisors(self, steps: int) -> list[list[Explanation]]:
        """Return two tiers of the correct loop: with its sums divided by `steps`, and by any small integer."""
        m = self.exercise.data.m
        covered_divisors = {0, 1, 2, m - 1, m, m + 1, 2 * m, m * m}
        tiers = {steps} - covered_divisors, set(range(_MAX_DIVISOR + 1)) - covered_divisors - {steps}
        mistakes = [[create_divisor_mistake(count, steps) for count in sorted(tier)] for tier in tiers]
        return [[Explanation((mistake,)) for mistake in tier if self.is_allowed(mistake)] for tier in mistakes]

    def _list_early_stops(self, submitted_values: Answer) -> list[Explanation]:
        """Return the correct loop, stopped at the step that is nearest to `submitted_values`."""
        run, steps = self.exercise.run, np.arange(2.0, _MAX_STOP_STEP + 1)
        values = np.column_stack([run.theta(steps), run.cost(steps)])
        with np.errstate(all="ignore"):
            distances = [
                abs(values[:, QUANTITIES.index(submitted.quantity)] - submitted.value)
                / submitted.number.last_digit_value
                for submitted in submitted_values
            ]
        mistake = create_early_stop_mistake(
            int(steps[np.argmin(np.nan_to_num(np.max(distances, axis=0), nan=np.inf))]), submitted_values[0].step
        )
        return [Explanation((mistake,))] if self.is_allowed(mistake) else []


def _select_predictions(rows: Mapping[float, PredictionRow], answer: Answer) -> list[Prediction]:
    return [submitted.adjust_prediction(rows[submitted.step][submitted.quantity]) for submitted in answer]


def _is_near(submitted: SubmittedValue, values: Any, magnitudes: Any) -> Any:
    """Return whether each of `values`, a float or an array, passes the prefilter."""
    tolerances = _PREFILTER_TOLERANCE * magnitudes * submitted.factor + submitted.tolerance
    (low, high), scaled = submitted.bounds, values * submitted.factor
    return (low - tolerances <= scaled) & (scaled <= high + tolerances) & (abs(values) < math.inf)


def _sample_answer(answer: Answer, step: int) -> Answer:
    """Return the values at `step`, at the first few steps, and at a few evenly spaced later steps."""
    steps = list_steps(answer)
    sampled_steps = {step, *steps[:4], *steps[:: max(len(steps) // 6, 1)], steps[-1]}
    return [submitted for submitted in answer if submitted.step in sampled_steps]
