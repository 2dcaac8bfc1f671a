"""The student's answers, their storage, and their cached diagnoses."""

import hashlib
from collections.abc import Callable, Hashable
from dataclasses import dataclass

from core import Dataset, InputError
from core.homework import TINY_TEST, Diagnosis, check
from core.homework.parsing.tokens import Role
from core.text.formatting import format_message
from ui.framework.context import LessonContext
from ui.lessons.homework.practice import get_active_problem
from ui.lessons.homework.settings import MAX_LINK_OUTPUT_LENGTH, ROLE_IDS, HomeworkContext
from ui.session.url_state import StateUpdate

MAX_OUTPUT_LENGTH = 100_000
_DIGEST_PREFIX = "kept:"

type CheckResult = Diagnosis | str | None
"""A string is the error for an answer that cannot be parsed. None means that there is no answer yet."""


@dataclass(frozen=True)
class StoredOutput:
    """A program's output. The setting `key` holds a short text, or the digest of a long one in browser storage."""

    context: LessonContext
    key: str

    @property
    def setting(self) -> str:
        return str(getattr(self.context.settings, self.key))

    @property
    def text(self) -> str:
        storage = self.context.session.storage
        if not self.setting.startswith(_DIGEST_PREFIX):
            return self.setting
        return storage.get_text(self.key) if self.setting == _DIGEST_PREFIX + storage.get_digest(self.key) else ""

    def store_text(self, pasted: str) -> StateUpdate:
        text, storage = pasted.strip(), self.context.session.storage
        if len(text) > MAX_OUTPUT_LENGTH:
            template = "This output has {n} characters, and the limit is {limit}. Paste its first lines only."
            raise InputError(format_message(template, n=len(text), limit=MAX_OUTPUT_LENGTH))
        if len(text) <= MAX_LINK_OUTPUT_LENGTH and not text.startswith(_DIGEST_PREFIX):
            return StateUpdate({self.key: text or None})
        storage.set_text(self.key, text)
        return StateUpdate({self.key: _DIGEST_PREFIX + storage.get_digest(self.key)})


def check_answer(context: HomeworkContext) -> CheckResult:
    is_practice = get_active_problem(context) is not None
    settings, output = context.settings, StoredOutput(context, "my_output")
    theta0, theta1, cost = typed = settings.my_theta0, settings.my_theta1, settings.my_cost
    if not any(typed) and not output.setting:
        return None
    exercise = context.unscaled_data, settings.alpha, settings.start, settings.steps
    return _get_cached_result(
        output,
        (
            _compute_digest(context.unscaled_data),
            context.is_scaled,
            exercise[1:],
            typed,
            settings.my_roles,
            is_practice,
        ),
        lambda: check(
            *exercise,
            theta0=theta0,
            theta1=theta1,
            cost=cost,
            printed=output.text,
            scaled=context.is_scaled,
            practice=is_practice,
            number_roles=_select_overrides(settings.role_overrides, "n"),
            column_roles=_select_overrides(settings.role_overrides, "c"),
        ),
    )


def check_test_output(context: HomeworkContext) -> CheckResult:
    output = StoredOutput(context, "my_test")
    return _get_cached_result(output, (), lambda: TINY_TEST.check(output.text)) if output.setting else None


def _select_overrides(overrides: dict[str, str], prefix: str) -> dict[int, Role]:
    return {int(key[1:]): ROLE_IDS[role_id] for key, role_id in overrides.items() if key.startswith(prefix)}


def _compute_digest(data: Dataset) -> bytes:
    """Return a cache key for `data` that does not keep it alive."""
    digest = hashlib.sha256(data.x.data)
    digest.update(data.y.data)
    return digest.digest()


def _get_cached_result(output: StoredOutput, cache_key: Hashable, diagnose: Callable[[], Diagnosis]) -> CheckResult:
    if output.setting and not output.text:
        return format_message("A long output is not stored in the link, and this tab does not have it. Paste it again.")

    def compute_result() -> CheckResult:
        try:
            return diagnose().without_data()
        except InputError as error:
            return str(error)

    return output.context.session.get_or_compute(
        (output.key, output.setting, output.context.settings.notation, cache_key), compute_result
    )
