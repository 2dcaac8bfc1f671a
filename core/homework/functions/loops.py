"""Find the training loop of a function that takes no number of steps, and leave it after a given iteration."""

import dis
from dataclasses import dataclass, field
from functools import cached_property
from types import CodeType, FrameType


class LoopInterrupt(BaseException):
    """Ends a call inside its loop. It is not an `Exception`, so that the user's own handlers do not catch it."""


def has_unrepeated_loop(code: CodeType) -> bool:
    """Return whether a `for` loop of `code` has no backward jump, as when `return` is indented too far."""
    instructions = list(dis.get_instructions(code))
    starts = [each.line_number for each in instructions if each.opname == "FOR_ITER"]
    targets = {each.jump_target for each in instructions if each.opname == "JUMP_BACKWARD"}
    return bool(set(starts) - {each.line_number for each in instructions if each.offset in targets})


@dataclass(frozen=True)
class Loop:
    code: CodeType
    offset: int
    """That of its first instruction, the target of its backward jumps."""

    @cached_property
    def _instructions(self) -> list[dis.Instruction]:
        return [each for each in dis.get_instructions(self.code) if each.offset >= self.offset]

    @property
    def first_line(self) -> int | None:
        return self._instructions[0].line_number

    @cached_property
    def exit_line(self) -> int | None:
        """The line that runs after the loop's first exit, or None if that exit has no line of its own."""
        end = max(each.offset for each in self._instructions if each.jump_target == self.offset)
        target = None
        for each in self._instructions:
            if target is None:
                if each.opname == "RETURN_VALUE":
                    is_conditional = any(
                        other.jump_target for other in self._instructions if other.line_number == each.line_number
                    )
                    return None if is_conditional else each.line_number
                target = each.jump_target if (each.jump_target or 0) > end else None
            elif each.offset >= target:
                if each.opname == "JUMP_FORWARD":
                    target = each.jump_target
                elif each.line_number not in (None, self.first_line):
                    return each.line_number
                elif each.opname in ("RETURN_VALUE", "JUMP_BACKWARD"):
                    break
        return None


@dataclass
class LoopLimiter:
    """Leaves `loop` after `limit` iterations. Without `loop`, it ends the call when any loop reaches `limit`."""

    loop: Loop | None
    limit: int
    has_reached_limit: bool = False
    counts: dict[FrameType, dict[int, int]] = field(default_factory=dict)
    """For each frame, the iterations of each loop since it was last entered, by offset."""

    def count_iteration(self, frame: FrameType, source: int, target: int) -> None:
        """Handle a backward jump between the offsets `source` and `target`."""
        if self.loop and (frame.f_code is not self.loop.code or target != self.loop.offset):
            return
        counts = self.counts.setdefault(frame, {})
        for inner in [offset for offset in counts if target < offset <= source]:
            del counts[inner]
        counts[target] = counts.get(target, 0) + 1
        if counts[target] >= self.limit:
            self.leave_loop(frame)

    def leave_loop(self, frame: FrameType) -> None:
        """Jump as a debugger does, so that the code after the loop still computes the result."""
        is_reentered, self.has_reached_limit = self.has_reached_limit, True
        if is_reentered or not (self.loop and self.loop.exit_line):
            raise LoopInterrupt
        try:
            frame.f_lineno = self.loop.exit_line  # type: ignore[misc]
        except ValueError:
            raise LoopInterrupt from None

    @property
    def iteration_counts(self) -> dict[Loop, int]:
        """Those of the loops that are too long to be over the columns or the parameters."""
        pairs = ((frame.f_code, *item) for frame, counts in self.counts.items() for item in counts.items())
        return {Loop(code, offset): count for code, offset, count in pairs if count > 3}
