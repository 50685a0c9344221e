"""Conduct `test --mutate`: the progress bar, Ctrl-C, and what is printed."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from bailli.terminal import console
from bailli.terminal.console import say
from bailli.testing.changes import Change
from bailli.testing.mutation import Findings, Mutation
from bailli.testing.timed_pool import WorkerError
from dsl.diagnostics import Faulty, counted

_INTERRUPTED = 130


def run(mutation: Mutation, seconds: float) -> int:
    """Gives the exit status."""
    try:
        with _progress(mutation.findings, seconds) as draw:
            mutation.run(seconds, draw)
    except KeyboardInterrupt:
        return _INTERRUPTED
    except Faulty as error:  # a file has been edited since the scenarios ran
        console.show(error.diagnostics, sys.stderr)
        return 1
    except WorkerError as error:
        say(f"error: {error}", "bold red", sys.stderr)
        return 1
    return 0


@contextmanager
def _progress(found: Findings, seconds: float) -> Iterator[Callable[[], None]]:
    if not sys.stderr.isatty():
        yield lambda: None
        return
    from rich.console import Console  # noqa: PLC0415 (slow to import)
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn  # noqa: PLC0415 (slow to import)

    columns = BarColumn(), TaskProgressColumn(), TextColumn("{task.description}")
    # Drawn by hand: a thread that drew it would make forking the workers unsafe.
    with Progress(
        *columns, console=Console(stderr=True), transient=True, auto_refresh=False, redirect_stdout=False
    ) as bar:
        task = bar.add_task("", total=1)

        def draw() -> None:
            # The run ends with the time or with the changes, whichever comes first.
            done = max(found.seconds / seconds, found.tried / max(1, found.total))
            words = f"{found.tried:,} of {found.total:,} changes, {len(found.unnoticed):,} not noticed"
            bar.update(task, completed=min(1, done), description=words, refresh=True)

        yield draw


def show(mutation: Mutation) -> None:
    found = mutation.findings
    for change in found.unnoticed:
        say(f"{_place(change)}: not noticed: {change.words} in: {change.text}")
    for change in found.timed_out:
        say(f"{_place(change)}: ran too long to judge: {change.words} in: {change.text}")
    if not mutation.has_witnesses:
        say("Mutation: no scenario passes under the rules as they are on disk", "yellow")
        return
    counts = [f"{found.noticed:,} noticed", f"{len(found.unnoticed):,} not noticed"]
    counts += [f"{found.invalid:,} made the rules invalid"] if found.invalid else []
    counts += [f"{len(found.timed_out):,} ran too long"] if found.timed_out else []
    summary = f"Mutation: tried {found.tried:,} of {counted(found.total, 'change')}: {', '.join(counts)}"
    say(summary, "yellow" if found.unnoticed else None)
    if found.tried < found.total:
        say(f"hint: it stopped after {found.seconds:.0f} s; a larger --seconds tries more", "cyan")


def _place(change: Change) -> str:
    """With the column, since a line may have the same number twice."""
    span = change.span
    return f"{span}, cell {span.cell}" if span.in_cell else f"{span}:{span.column}"
