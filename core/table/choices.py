"""User overrides of the inferred layout, and the errors that request one."""

from dataclasses import dataclass, field

from ..errors import InputError
from ..text.formatting import format_message


@dataclass(frozen=True)
class Choices:
    """`None` selects the inferred value. Rows are 1-based file row numbers, and columns are 0-based indices."""

    sheet: str | None = None
    header: int | None = None
    """0 means that there is no header."""
    first: int | None = None
    last: int | None = None
    x: int | None = None
    y: int | None = None
    names: tuple[tuple[int, str], ...] = ()
    answers: tuple[tuple[str, str], ...] = ()


class Ambiguous(InputError):
    """The file has more than one valid interpretation. `choices` maps each answer to its display text."""

    def __init__(self, message: str, key: str = "", choices: dict[str, str] | None = None) -> None:
        super().__init__(message)
        self.key, self.choices = key, choices or {}


@dataclass
class Diagnostics:
    """Collects errors instead of raising them, so that parsing completes and the grid can be displayed."""

    answers: dict[str, str]
    errors: list[InputError] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def add_error(self, template: str, **slots: object) -> None:
        self.errors.append(InputError(format_excerpts(template, **slots)))

    def add_note(self, template: str, **slots: object) -> None:
        self.notes.append(format_excerpts(template, **slots))

    def resolve_ambiguity(self, key: str, question: str, choices: dict[str, str], **slots: object) -> str:
        """Return the answer for `key`, or record `Ambiguous` and return the first choice. `slots` fill every text."""
        if self.answers.get(key) in choices:
            return self.answers[key]
        labels = {choice: format_excerpts(template, **slots) for choice, template in choices.items()}
        self.errors.append(Ambiguous(format_excerpts(question, **slots), key, labels))
        return next(iter(choices))


def format_excerpts(template: str, **slots: object) -> str:
    """Fill `template`, with each string slot truncated to 40 characters."""
    excerpts = {key: f"{text[:39]}…" for key, text in slots.items() if isinstance(text, str) and len(text) > 40}
    return format_message(template, **slots | excerpts)


def create_error(template: str, **slots: object) -> InputError:
    return InputError(format_message(template, **slots))


def is_conclusive(evidence_count: int, row_count: int) -> bool:
    """Whether `evidence_count` rows determine a format. One row can be damaged, so it suffices only in a tiny table."""
    return evidence_count > (row_count > 3)
