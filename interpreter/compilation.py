"""Make one game's machine code: foresee how long that takes, and tell how far it has got."""

from __future__ import annotations

import functools
import time
import timeit
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from interpreter.backends.native.driver import Native
    from interpreter.backends.native.module import Module

watcher: ContextVar[Callable[[float | None], None]] = ContextVar("watcher", default=lambda share: None)
"""It hears what share of a compile is done, several times a second, and then None."""

# In paces, which are milliseconds on an AMD EPYC. They are the most that any shipped game takes there.
_TO_LOAD = 200
_TO_COMPILE = 200
_A_LINE = 0.13
_FOR_EACH_SPENT_WRITING = 1.2  # the text that is slow to write, a sieve's, is also slow to compile
_SECONDS_UNINTERRUPTED = 1.0


@functools.cache
def pace() -> float:
    """In seconds. A slow machine is as slow at compiling as at playing."""
    return min(timeit.repeat("sum(n % 7 for n in range(20_000))", repeat=3, number=1))


@contextmanager
def watched() -> Iterator[Callable[[float], None]]:
    try:
        yield watcher.get()
    finally:
        watcher.get()(None)


class _TooSlow(Exception):
    pass


class Compilation:
    """The text of the code is written first. It tells how long LLVM will take, and whether the cache has the result."""

    def __init__(self, new_module: Callable[[], Module]) -> None:
        self._module = functools.cache(new_module)
        self._text = ""
        self._seconds_writing = 0.0
        self._needs_more_than = 0.0

    def takes_less_than(self, seconds: float) -> bool:
        """Finding out takes half of that time at most. It is quick to ask again and again."""
        if seconds <= max(self._needs_more_than, _TO_LOAD * pace()):
            return False
        began, self._needs_more_than = time.monotonic(), 2 * seconds

        def tick() -> None:
            watcher.get()(0)
            if time.monotonic() - began > seconds / 2:
                raise _TooSlow

        with suppress(_TooSlow), watched():
            from interpreter.backends.native import jit  # noqa: PLC0415 - llvmlite is slow, and optional

            text = self._write(tick)
            self._needs_more_than = 0 if jit.is_cached(text) else self._seconds_compiling(text)
        return seconds - (time.monotonic() - began) > self._needs_more_than

    def native(self) -> Native:
        from interpreter.backends.native.driver import Native  # noqa: PLC0415
        from interpreter.backends.native.jit import LoadedCode  # noqa: PLC0415

        with watched() as show:
            text = self._write(lambda: show(0))
            began, seconds = time.monotonic(), self._seconds_compiling(text)

            def tick() -> None:
                show(min(0.99, (time.monotonic() - began) / seconds))

            return Native(self._module(), LoadedCode(text, tick if seconds > _SECONDS_UNINTERRUPTED else None))

    def _write(self, tick: Callable[[], None]) -> str:
        module, began = self._module(), time.monotonic()
        try:
            self._text = self._text or module.text(tick)
        finally:
            self._seconds_writing += time.monotonic() - began
        return self._text

    def _seconds_compiling(self, text: str) -> float:
        paces = _TO_COMPILE + _A_LINE * text.count("\n")
        return paces * pace() + _FOR_EACH_SPENT_WRITING * self._seconds_writing
