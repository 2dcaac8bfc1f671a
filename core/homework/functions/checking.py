"""Check a user's function by running it. This is for their own machine: the server never calls it."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ...dataset import Dataset
from ...text.formatting import format_message
from ..diagnosis.advice import join_sentences, suggest_late_cause
from ..diagnosis.result import Diagnosis, Slip
from ..mistakes.mistake import KNOWN
from ..parsing.answer import Log
from ..user_data import to_dataset
from . import conventions, messages
from .binding import Binding, list_targets
from .calls import Call, Execution, generate_calls
from .confirmation import has_tested_guesses, is_scale_invariant, select_confirmed
from .conventions import Agreement, Convention, Precision, compare_observation
from .isolation import CallTimeout
from .mistake_search import Finding, MistakeFinder
from .probes import STANDARD_PROBES, Probe, ProbeSet, create_probes
from .roles import list_roles
from .routines import Candidate, Observation, Routine, generate_routines
from .secondary_checks import check_cost_history, check_early_return, check_two_features

_MAX_CALL_COUNT, _MAX_SEARCH_COUNT, _MAX_FULL_SEARCH_COUNT = 400, 24, 3
_SEARCH_TIMEOUT_SECONDS = 10.0
"""No further way to call the function is tried after this much CPU time."""
_EXACT_TOLERANCE, _VERIFICATION_TOLERANCE, _APPROXIMATE_TOLERANCE = 1e-9, 1e-6, 3e-6


def check_function(program: Any, data: Dataset | ArrayLike | None = None, y: ArrayLike | None = None) -> Diagnosis:
    """Run `program` on small probes, and say where it first differs from the chapter.

    `program` is a function, a class, an instance or a bound method that trains, makes one update, or gives J or a
    derivative. The probes use `data` if it is given: a `Dataset`, a frame of two columns, or x followed by `y`.
    """
    if data is None:
        checker = _FunctionChecker(STANDARD_PROBES, ())
    else:
        dataset = to_dataset(data, y)
        names = dataset.x_label, dataset.y_label
        checker = _FunctionChecker(create_probes(dataset), () if names == ("x", "y") else names)
    with np.errstate(all="ignore"):  # A wrong function can give any value, and so can a wrong call.
        return checker.diagnose_program(program)


@dataclass
class _FunctionChecker:
    probes: ProbeSet
    column_names: tuple[str, ...]
    is_relaxed: bool = False
    """Whether one parameter gets a role that its name does not suggest. Only a confirmed call can then be wrong."""
    attempts: list[tuple[Call, Execution | BaseException]] = field(default_factory=list)
    partial_matches: list[tuple[Routine, Convention, Agreement]] = field(default_factory=list)
    """The routines that are right on the identifying probe, each with its difference on another probe."""
    flat_bindings: set[Binding] = field(default_factory=set)
    """The bindings that give a readable result for a flat x."""
    candidates: dict[object, Candidate] = field(default_factory=dict)
    """One for each distinct result. A relaxed search starts with those that the first search could not explain."""
    requires_step_count: bool = False
    """Whether a call has made several steps. Another call or method that makes one update would hide the later ones."""
    finder: MistakeFinder = field(default_factory=MistakeFinder)

    def diagnose_program(self, program: object) -> Diagnosis:
        known_count = len(self.candidates)
        for candidate in self._generate_candidates(program):
            routine, observation = candidate
            values = tuple(f"{value:.10g}" for value in (*observation.values.ravel(), *observation.start))
            key = values, observation.alpha, observation.quantities, routine.kind, observation.steps
            is_new = self.candidates.setdefault(key, candidate) is candidate
            if (is_new or self.partial_matches) and (diagnosis := self._try_conventions(candidate, conventions.PLAIN)):
                return diagnosis
            if is_new and len(self.candidates) - known_count <= _MAX_SEARCH_COUNT:
                self.requires_step_count = self.requires_step_count or _depends_on_step_count(candidate)
                if is_scale_invariant(*candidate) and (
                    diagnosis := self._try_conventions(candidate, conventions.X_SCALED)
                ):
                    return diagnosis
        distinct = list(self.candidates.values())[known_count:]
        finite = [each for each in distinct if np.isfinite(each.observation.values).all()]
        for candidate in finite[:_MAX_SEARCH_COUNT]:
            if diagnosis := self._try_conventions(candidate, conventions.list_rare_conventions(candidate.routine)):
                return diagnosis
        if self.is_relaxed:
            finite = [] if self.partial_matches else select_confirmed(finite[:_MAX_SEARCH_COUNT])
        elif self.partial_matches:
            return self._diagnose_partial_match(*self.partial_matches[0])
        # A call that leaves θ at its start, when a likelier call moves it, has wrong shapes.
        moving = finite[:1] + [each for each in finite[1:] if not each.observation.is_at_start]
        moving = [each for each in moving[:_MAX_SEARCH_COUNT] if has_tested_guesses(*each)]
        moving.sort(key=lambda each: not each.has_named_values)
        if diagnosis := self._diagnose_mistake(moving):
            return diagnosis
        diagnosis = self._diagnose_unexplained(distinct)
        # With another role for its number of steps, a loop that never ends would be left at each tested step.
        if self.is_relaxed or any(isinstance(outcome, CallTimeout) for _, outcome in self.attempts):
            return diagnosis
        relaxed = replace(self, is_relaxed=True, attempts=[]).diagnose_program(program)
        return diagnosis if relaxed.verdict == "undetermined" else relaxed

    def _generate_candidates(self, program: object) -> Iterator[Candidate]:
        deadline, probe = time.process_time() + _SEARCH_TIMEOUT_SECONDS, self.probes.identifying
        readable_bindings, accepts_arrays = set[Binding](), False
        call_count = _MAX_CALL_COUNT // (3 if self.is_relaxed else 1)
        for target in list_targets(program):
            for index, call in enumerate(generate_calls(target, self.column_names, self.is_relaxed)):
                if time.process_time() > deadline:
                    return
                if index >= call_count and call.binding not in readable_bindings:
                    continue  # A binding that can give a wrong verdict gets every layout.
                if call.binding in self.flat_bindings and not call.layout.is_alternative_to_flat:
                    continue
                if call.layout.container == "pandas" and accepts_arrays:
                    continue  # Importing pandas takes longer than the whole check.
                try:
                    call = call.calibrate_steps(probe)
                    if self.requires_step_count and not call.has_step_count:
                        continue
                    execution = call.execute_cached(probe, probe.alpha, call.scale_step_count(probe.steps[-1]))
                except (Exception, CallTimeout) as error:
                    self.attempts.append((call, error))
                    continue
                self.attempts.append((call, execution))
                steps = probe.steps[:3] if execution.has_stopped_early else probe.steps[-1:]
                for routine in generate_routines(call, execution):
                    if observation := routine.observe_probe(probe, steps):
                        if (observation.values != observation.start[-1]).all():
                            readable_bindings.add(call.binding)
                            accepts_arrays |= call.layout.container != "pandas"
                            self.flat_bindings |= {call.binding} if call.layout.x == "flat" else set()
                        yield Candidate(routine, observation)

    def _try_conventions(self, candidate: Candidate, options: conventions.Conventions) -> Diagnosis | None:
        routine, observation = candidate
        # The result of a closed-form solver is measured as a start at the minimum, where the correct run stays too.
        if routine.start == "measured" and np.allclose(observation.values, observation.start, rtol=1e-12, atol=0):
            return None
        for convention in conventions.select_conventions(options, routine, observation):
            precision = Precision.from_observation(observation, routine, convention)
            agreements = [compare_observation(routine, observation, convention, precision)]
            if agreements[0].status != "equal":
                continue
            precision = replace(precision, relative=_VERIFICATION_TOLERANCE, absolute=precision.absolute + 1e-9)
            for other in _observe_probes(routine, self.probes.all):
                agreements.append(compare_observation(routine, other, convention, precision))
                if agreements[-1].status == "different":
                    # A few digits can match a start, or one of the many scalings, by chance.
                    is_chance = observation.is_at_start or (observation.rounding_error and options != conventions.PLAIN)
                    if not is_chance and has_tested_guesses(*candidate):
                        self.partial_matches.append((routine, convention, agreements[-1]))
                    break
            else:
                # An error on a probe must not hide the difference that another way to call the function showed there.
                failed_probes = {each.observation.probe for _, _, each in self.partial_matches}
                if failed_probes <= {each.observation.probe for each in agreements}:
                    needs_columns = routine.call.layout.y != "flat" and routine.call.binding in self.flat_bindings
                    return _diagnose_agreement(routine, convention, precision, agreements, needs_columns)
        return None

    def _diagnose_partial_match(self, routine: Routine, convention: Convention, agreement: Agreement) -> Diagnosis:
        probe = agreement.observation.probe
        finding = self.finder.find_mistakes(routine, probe, probe)
        # A mistake that the function always makes would have shown on the identifying probe.
        if finding and (explanations := [each for each in finding.explanations if each.program.quantize]):
            return _diagnose_finding(replace(finding, explanations=explanations), (probe,))
        return self._diagnose_difference(routine, convention, agreement)

    def _diagnose_mistake(self, candidates: list[Candidate]) -> Diagnosis | None:
        """Return the simplest explanation over all ways to call the function, or else a confirmed call's difference."""
        if finding := self._find_best_mistake(candidates, is_quick=True):
            return _diagnose_finding(finding, self.probes.all)
        confirmed = select_confirmed(candidates)[:_MAX_FULL_SEARCH_COUNT]
        likeliest = list(dict.fromkeys(confirmed + candidates))[:_MAX_FULL_SEARCH_COUNT]
        if finding := self._find_best_mistake(likeliest, is_quick=False):
            return _diagnose_finding(finding, self.probes.all)
        # The difference to report is that of the closest reading, from the closer of J and the mean squared error.
        pairs = sorted(
            product(conventions.PLAIN, confirmed), key=lambda pair: pair[0].measure_distance(pair[1].observation)
        )
        for convention, (routine, _) in pairs:
            if agreement := _find_first_difference(routine, convention, self.probes.all):
                return self._diagnose_difference(routine, convention, agreement)
        return None

    def _find_best_mistake(self, candidates: list[Candidate], is_quick: bool) -> Finding | None:
        findings = []
        for routine, _ in candidates:
            if finding := self.finder.find_mistakes(routine, self.probes.identifying, self.probes.second, is_quick):
                findings.append(finding)
                if finding.rarity <= KNOWN:
                    break
        return min(findings, key=lambda finding: finding.rarity, default=None)

    def _diagnose_unexplained(self, candidates: list[Candidate]) -> Diagnosis:
        if not self.attempts:
            return self._withhold_verdict(format_message("The names of its parameters do not fit together."), None)
        if not candidates:
            call, outcome = min(self.attempts, key=lambda attempt: -messages.measure_progress(attempt[1]))
            return self._withhold_verdict(messages.describe_failure(outcome), call)
        reason = (
            "Your function ran, but its result matches neither the chapter nor a known mistake. It may have "
            "been called in the wrong way."
        )
        return self._withhold_verdict(format_message(reason), candidates[0].routine.call)

    def _diagnose_difference(self, routine: Routine, convention: Convention, agreement: Agreement) -> Diagnosis:
        """Return the verdict "unknown", at the first step that differs."""
        if _is_approximate(routine, self.probes.all[0]):
            return self._diagnose_approximation(routine, convention)
        probe, hint = agreement.observation.probe, ""
        if routine.kind == "descent":
            low = max((step for step in agreement.observation.steps if step < agreement.step), default=0)
            while agreement.step - low > routine.call.min_step_count:
                middle = max((low + agreement.step) // 2, routine.call.min_step_count)
                bisected = _find_first_difference(routine, convention, (replace(probe, steps=(middle,)),))
                low, agreement = (low, bisected) if bisected else (middle, agreement)
            other = routine.observe_probe(replace(probe, alpha=probe.alpha / 2), agreement.observation.steps)
            if other and not routine.fixed_alpha and np.array_equal(other.values, agreement.observation.values):
                hint = format_message("Your function gives the same numbers for another α. Use the α that it is given.")
            elif low:
                hint = suggest_late_cause()
        variant = convention.describe_variant(routine, agreement.observation.alpha)
        return _create_wrong_diagnosis(routine, agreement, (), join_sentences(hint, variant))

    def _diagnose_approximation(self, routine: Routine, convention: Convention) -> Diagnosis:
        """A finite difference adds an error that does not grow with y or θ, unless the run diverges."""
        observations = list(_observe_probes(routine, tuple(each for each in self.probes.all if not each.is_divergent)))
        if len(observations) > 2 and not routine.fixed_alpha:
            error = min(map(convention.measure_distance, observations[:2]))
            precision = Precision(_APPROXIMATE_TOLERANCE, 100 * error)
            agreements = [compare_observation(routine, each, convention, precision) for each in observations]
            if all(each.status != "different" for each in agreements):
                return _diagnose_agreement(routine, convention, precision, agreements, needs_columns=False)
        reason = "Your function is very close to the chapter, but not exact. It may estimate the derivatives."
        return self._withhold_verdict(format_message(reason), routine.call)

    def _withhold_verdict(self, reason: str, call: Call | None) -> Diagnosis:
        summary = join_sentences(reason, messages.describe_attempts(call, len(self.attempts)))
        return Diagnosis(False, summary, verdict="undetermined")


def _depends_on_step_count(candidate: Candidate) -> bool:
    """Return whether the result changes with its loop, or with a parameter that is named as the number of steps."""
    (routine, observation), call = candidate, candidate.routine.call
    pairs = zip(call.target.slots, call.binding.roles, strict=True)
    is_named = call.loop or any(role == "steps" and role in list_roles(slot.name, ()) for slot, role in pairs)
    first = routine.observe_probe(observation.probe, (1,)) if is_named else None
    return bool(first and not np.array_equal(first.values[0], observation.values[-1], equal_nan=True))


def _observe_probes(routine: Routine, probes: tuple[Probe, ...]) -> Iterator[Observation]:
    """A step takes about 100 times longer in pandas or PyTorch, so they skip the long run."""
    is_slow = routine.call.layout.container in ("pandas", "tensor", "autograd")
    return filter(None, (routine.observe_probe(probe) for probe in probes if not (is_slow and probe.is_long)))


def _find_first_difference(
    routine: Routine, convention: Convention, probes: tuple[Probe, ...], tolerance: float = _EXACT_TOLERANCE
) -> Agreement | None:
    agreements = (
        compare_observation(routine, each, convention, Precision(tolerance, is_float32=each.is_float32))
        for each in _observe_probes(routine, probes)
    )
    return next((agreement for agreement in agreements if agreement.status == "different"), None)


def _is_approximate(routine: Routine, probe: Probe) -> bool:
    """Return whether the steps, from the first on, have a small error that is not rounding."""
    return any(
        _find_first_difference(routine, each, (replace(probe, steps=(1,)),), 1e-14)
        and not _find_first_difference(routine, each, (probe,), 1e-3)
        for each in conventions.PLAIN
    )


def _diagnose_agreement(
    routine: Routine, convention: Convention, precision: Precision, agreements: list[Agreement], needs_columns: bool
) -> Diagnosis:
    """Return the diagnosis of a function that is right on every probe with one feature."""
    first = agreements[0].observation
    if routine.kind == "descent" and (wrong_history := check_cost_history(routine, first, convention)):
        return wrong_history
    if not routine.is_iterative and (early_return := check_early_return(routine, first.exercise)):
        return early_return
    probe_count = len({agreement.observation.probe for agreement in agreements})
    two_features = check_two_features(routine, first.exercise, convention, precision)
    if two_features and two_features.verdict in ("mistake", "unknown"):
        remark = format_message("With one feature it agrees with the chapter on {n} test problems.", n=probe_count)
        summary = join_sentences(two_features.summary, remark, routine.call.description)
        return replace(two_features, summary=summary, two_features=two_features)
    remarks = {
        "It stops early when J is small or no longer falls much.": any(
            each.status == "stopped_early" for each in agreements
        ),
        "It uses 32-bit floats, so it was compared to about 5 digits.": precision.is_float32,
        "Its derivatives are close but not exact, as finite differences are.": precision.relative
        == _APPROXIMATE_TOLERANCE,
        "With flat arrays it gives other numbers, so check the shapes of your arrays.": needs_columns,
    }
    summary = join_sentences(
        format_message("Right: your function agrees with the chapter on {n} test problems.", n=probe_count),
        two_features.summary if two_features else "",
        convention.describe_variant(routine, first.alpha),
        messages.describe_reading(routine),
        routine.call.description,
        *(format_message(remark) for remark, applies in remarks.items() if applies),
    )
    path = routine.observe_probe(first.probe) or first
    log = Log.from_answer(path.to_answer()) if convention == Convention() else None
    return Diagnosis(True, summary, verdict="right", log=log, run=first.exercise.run, two_features=two_features)


def _diagnose_finding(finding: Finding, probes: tuple[Probe, ...]) -> Diagnosis:
    routine, convention = finding.routine, finding.convention
    agreement = _find_first_difference(routine, convention, probes) or compare_observation(
        routine, finding.observation, convention, Precision(0)
    )
    slips = tuple(slip.with_exercise(agreement.observation.exercise) for slip in finding.slips)
    variant = convention.describe_variant(routine, agreement.observation.alpha)
    return _create_wrong_diagnosis(routine, agreement, slips, variant)


def _create_wrong_diagnosis(routine: Routine, agreement: Agreement, slips: tuple[Slip, ...], remark: str) -> Diagnosis:
    difference, observation = messages.describe_difference(routine, agreement), agreement.observation
    repeated = routine.observe_probe(replace(observation.probe), observation.steps)  # A copy is not in the cache.
    if not (repeated and np.array_equal(repeated.values, observation.values, equal_nan=True)):
        reason = (
            "Your function gives other numbers each time it is called. Give its random numbers a seed, and set θ₀ "
            "and θ₁ to their start in each call."
        )
        return Diagnosis(
            False, join_sentences(format_message(reason), routine.call.description), verdict="undetermined"
        )
    summary = join_sentences(difference, messages.describe_slips(slips), remark, routine.call.description)
    log = Log.from_answer(observation.to_answer())
    return Diagnosis.from_slips(summary, slips, agreement.step, log, observation.exercise.run)
