"""Progress on the error stream, if that is a terminal."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Protocol

_SECONDS_BETWEEN_DRAWINGS = 0.1
_SECONDS_UNANNOUNCED = 0.3
_compiling_since: float | None = None
_shown = ""


class Advance(Protocol):
    def __call__(self, done: float, trouble: str, write: Callable[[], None] = ...) -> None:
        """`write` may print lines, which then stand above the bar."""


def _nothing() -> None:
    pass


@contextmanager
def progress_bar(total: int, unit: str, done: int = 0) -> Iterator[Advance]:
    if not sys.stderr.isatty():
        yield lambda done, trouble, write=_nothing: write()
        return
    from rich import progress  # noqa: PLC0415 (slow to import)
    from rich.console import Console  # noqa: PLC0415 (slow to import)

    count = (progress.TaskProgressColumn(),) if unit == "%" else (progress.MofNCompleteColumn(), unit)
    columns = (
        progress.BarColumn(),
        *count,
        progress.TimeRemainingColumn(),
        progress.TextColumn("{task.description}", "yellow"),
    )
    # Drawn by hand: a thread that drew it would make forking the workers unsafe.
    bar = progress.Progress(
        *columns, console=Console(stderr=True), transient=True, auto_refresh=False, redirect_stdout=False
    )
    task, drawn_at = bar.add_task("", total=total, completed=done), 0.0

    def advance(done: float, trouble: str, write: Callable[[], None] = _nothing) -> None:
        nonlocal drawn_at
        if time.monotonic() - drawn_at > _SECONDS_BETWEEN_DRAWINGS:
            if write is not _nothing:
                bar.update(task, visible=False, refresh=True)
                write()
            bar.update(task, completed=done, description=trouble, visible=True, refresh=True)
            drawn_at = time.monotonic()

    with bar:
        yield advance


def show_compiling(share: float | None) -> None:
    """One line that is written over, and wiped at the end. A quick compile shows nothing."""
    global _compiling_since, _shown
    if share is None:
        line, _compiling_since = "", None
    else:
        _compiling_since = _compiling_since or time.monotonic()
        is_slow = time.monotonic() - _compiling_since > _SECONDS_UNANNOUNCED
        line = f"Compiling to machine code: {share:.0%}" * is_slow
    # Not `sys.stderr`, which a bar may have taken over.
    if line != _shown and sys.__stderr__ and sys.__stderr__.isatty():
        print(f"\r{line.ljust(len(_shown))}\r", end="", file=sys.__stderr__, flush=True)
    _shown = line
