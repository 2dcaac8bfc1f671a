"""One mistake: the fields of `Program` that it changes, and its description for a student."""

from typing import Any

COMMON, KNOWN, RARE = 3, 5, 7
"""The rarity of a mistake: its negative log prior, in bits. These are a model's judgement, and were not measured."""


class Mistake:
    """`wrong` replaces `right` in a correct program. `changes` are fields of `Program`.

    The strings are templates for `format_message`, with the values in `slots`. `scaled` limits the mistake to
    exercises that do, or do not, standardise x. An exclusive mistake combines only with mistakes in J.
    """

    def __init__(
        self,
        id: str,
        rarity: float,
        title: str,
        explanation: str,
        right: str,
        wrong: str,
        *,
        scaled: bool | None = None,
        is_exclusive: bool = False,
        slots: dict[str, object] | None = None,
        **changes: Any,
    ) -> None:
        self.id, self.rarity, self.title, self.explanation = id, rarity, title, explanation
        self.right, self.wrong, self.scaled, self.slots, self.changes = right, wrong, scaled, slots or {}, changes
        self.is_exclusive = is_exclusive

    @property
    def affects_cost(self) -> bool:
        return any(name.startswith("cost_") for name in self.changes)

    @property
    def affects_only_cost(self) -> bool:
        return all(name.startswith("cost_") for name in self.changes)
