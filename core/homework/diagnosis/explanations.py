"""The likely combinations of mistakes, simplest first."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property

from ..mistakes import COMMON, CORRELATED_PAIRS, MISTAKES, Mistake
from ..program import Program

MAX_RARITY = 11
"""Up to two common mistakes with a known one, two known ones, or a rare one with a common one."""
_EXCLUSIVE_FIELDS = dict.fromkeys(("timing", "rows", "broadcast_term", "nonlinear_terms"), "summation")


@dataclass(frozen=True)
class Explanation:
    """Mistakes that one program makes together."""

    mistakes: tuple[Mistake, ...] = ()

    @cached_property
    def program(self) -> Program:
        return Program(**{name: value for mistake in self.mistakes for name, value in mistake.changes.items()})

    @cached_property
    def ids(self) -> frozenset[str]:
        return frozenset(mistake.id for mistake in self.mistakes)

    @property
    def update_fields(self) -> set[str]:
        """The fields of `Program` that it changes, except those of J."""
        return {name for mistake in self.mistakes if not mistake.affects_only_cost for name in mistake.changes}

    @cached_property
    def rarity(self) -> float:
        pair_count = sum(self.ids.issuperset(pair) for pair in CORRELATED_PAIRS)
        return sum(mistake.rarity for mistake in self.mistakes) - 2 * pair_count


@cache
def list_explanations(scaled: bool, affects_only_cost: bool, includes_rare: bool) -> tuple[Explanation, ...]:
    """Return the explanations that change only J, or else those that change θ. The first is the correct program.

    Without `includes_rare`, each has at most one common mistake.
    """
    candidates = [
        mistake
        for mistake in MISTAKES
        if mistake.affects_only_cost == affects_only_cost and mistake.scaled in (None, scaled)
    ]
    changed_fields = [{_EXCLUSIVE_FIELDS.get(name, name) for name in mistake.changes} for mistake in candidates]

    def generate_combinations(
        selected: tuple[Mistake, ...], used_fields: set[str], start_index: int, rarity_budget: float
    ) -> Iterable[Explanation]:
        yield Explanation(selected)
        for i in range(start_index, len(candidates)):
            mistake = candidates[i]
            if (
                mistake.rarity <= rarity_budget
                and not used_fields & changed_fields[i]
                and not (mistake.is_exclusive and selected)
            ):
                remaining_budget = 0 if mistake.is_exclusive else rarity_budget - mistake.rarity
                yield from generate_combinations(
                    (*selected, mistake), used_fields | changed_fields[i], i + 1, remaining_budget
                )

    distinct: dict[Program, Explanation] = {}
    combinations = generate_combinations((), set(), 0, MAX_RARITY if includes_rare else COMMON)
    for explanation in sorted(combinations, key=lambda explanation: explanation.rarity):
        distinct.setdefault(explanation.program, explanation)
    return tuple(distinct.values())
