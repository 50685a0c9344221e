"""The progress bar. It goes to standard error, and only if that is a terminal."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from bailli.analysis.deep.clock import Clock

_SECONDS_BETWEEN_DRAWINGS = 0.1


@contextmanager
def timed(seconds: float, describe: Callable[[], str], *, show: bool) -> Iterator[Clock]:
    """A clock that moves the bar as it is read."""
    if not (show and sys.stderr.isatty()):
        yield Clock(seconds)
        return
    from rich.console import Console  # noqa: PLC0415 (slow to import)
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn  # noqa: PLC0415 (slow to import)

    columns = (BarColumn(), TaskProgressColumn(), TextColumn("{task.description}", markup=False))
    console = Console(file=sys.stderr)
    with Progress(*columns, console=console, transient=True, auto_refresh=False, redirect_stdout=False) as bar:
        task, due = bar.add_task(describe(), total=seconds), 0.0

        def draw() -> None:
            nonlocal due
            if (spent := clock.spent) >= due:
                due = spent + _SECONDS_BETWEEN_DRAWINGS
                bar.update(task, completed=min(spent, seconds), description=describe(), refresh=True)

        clock = Clock(seconds, draw)
        yield clock
