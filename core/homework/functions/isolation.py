"""Run a user's function with no output, with fixed random seeds and with a timeout."""

import contextlib
import io
import random
import sys
import threading
import time
import traceback
import warnings
from collections.abc import Iterator, Sequence
from types import CodeType
from typing import Any
lazy from unittest import mock

import numpy as np

from .loops import LoopInterrupt, LoopLimiter

_create_generator = np.random.default_rng

TIMEOUT_SECONDS = 3.0
"""The CPU time of one call."""


class CallTimeout(BaseException):
    """It is not an `Exception`, so that the user's own handlers do not catch it."""


def _create_seeded_generator(seed: Any = None) -> np.random.Generator:
    return _create_generator(0 if seed is None else seed)


@contextlib.contextmanager
def _seed_torch() -> Iterator[None]:
    """PyTorch is not a dependency, so it is used only if the user has imported it."""
    torch = sys.modules.get("torch")
    with torch.random.fork_rng(devices=[]) if torch else contextlib.nullcontext():
        if torch:
            torch.default_generator.manual_seed(0)
        yield


@contextlib.contextmanager
def isolate_call(codes: Sequence[CodeType], limiter: LoopLimiter | None) -> Iterator[dict[str, Any]]:
    """Yield a dictionary that receives the local variables of `codes[0]` when it returns.

    A loop in any of `codes` is reported to `limiter`, and raises `CallTimeout` after `TIMEOUT_SECONDS`.
    """
    monitoring, events = sys.monitoring, sys.monitoring.events
    tool_id = next(index for index in (4, 3, 5, 2, 1, 0) if monitoring.get_tool(index) is None)
    deadline, thread_id = time.process_time() + TIMEOUT_SECONDS, threading.get_ident()
    local_variables: dict[str, Any] = {}

    def handle_jump(_: CodeType, source: int, target: int) -> None:
        if target < source and threading.get_ident() == thread_id:
            if time.process_time() > deadline:
                raise CallTimeout
            if limiter:
                limiter.count_iteration(sys._getframe(1), source, target)

    def skip_loop(_: CodeType, line: int) -> None:
        if limiter and limiter.loop and line == limiter.loop.first_line:
            limiter.leave_loop(sys._getframe(1))

    def record_locals(*_: object) -> None:
        local_variables.update(sys._getframe(1).f_locals)

    # A student's code uses NumPy's legacy global generator.
    random_states = random.getstate(), np.random.get_state()  # noqa: NPY002
    monitoring.use_tool_id(tool_id, "descent_lab")
    try:
        random.seed(0)
        np.random.seed(0)  # noqa: NPY002
        monitoring.register_callback(tool_id, events.JUMP, handle_jump)
        monitoring.register_callback(tool_id, events.LINE, skip_loop)
        monitoring.register_callback(tool_id, events.PY_RETURN, record_locals)
        for code in codes:
            is_skipped = bool(limiter and limiter.loop and limiter.loop.code is code and not limiter.limit)
            event_set = events.JUMP | events.PY_RETURN * (code is codes[0]) | events.LINE * is_skipped
            monitoring.set_local_events(tool_id, code, event_set)
        with (
            contextlib.redirect_stdout(io.StringIO()),
            contextlib.redirect_stderr(io.StringIO()),
            warnings.catch_warnings(action="ignore"),
            np.errstate(all="ignore"),
            mock.patch.object(np.random, "default_rng", _create_seeded_generator),
            _seed_torch(),
        ):
            yield local_variables
    except LoopInterrupt as interrupt:
        for frame, _ in traceback.walk_tb(interrupt.__traceback__):
            local_variables.update(frame.f_locals if frame.f_code in codes else {})
    except SystemExit as error:  # A wrong way to call the function must not end the user's session.
        raise RuntimeError(f"exit({error.code!r}) was called").with_traceback(error.__traceback__) from None
    finally:
        monitoring.free_tool_id(tool_id)
        random.setstate(random_states[0])
        np.random.set_state(random_states[1])  # noqa: NPY002
