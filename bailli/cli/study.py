"""Conduct a study for `simulate` or `compare`: the progress bar, Ctrl-C, and what is printed and written."""

import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, redirect_stdout
from dataclasses import asdict, dataclass

import typer

from bailli.analysis.simulation import comparison, executors, plain_text
from bailli.analysis.simulation.cluster import cluster
from bailli.analysis.simulation.files import RowFile
from bailli.analysis.simulation.plan import Plan, Version
from bailli.analysis.simulation.resume_file import ResumeFile
from bailli.analysis.simulation.study import Study
from bailli.analysis.simulation.summary import Summary, summarise
from bailli.cli.common import print_json, repeat
from bailli.core.files import check_writable, write_whole
from bailli.terminal.console import say
from dsl.source import printable

_INTERRUPTED = 130
_SECONDS_BETWEEN_DRAWINGS = 0.1


@dataclass(frozen=True)
class Outputs:
    report: str | None
    rows: str | None
    resume: str | None
    save_to: str
    most_saved: int
    force: bool
    wants_json: bool


def make_plan(
    versions: Sequence[Version], games: int, bots: str, seed: int, most_decisions: int, occupants: bool | None
) -> Plan:
    repeat(found for version in versions for found in version.game.rulebook.doubts)
    specs = tuple(spec.strip() for spec in bots.split(","))
    # Finding occupants replays each game. That cost matters only beside random play, which is very fast.
    occupants = set(specs) != {"random"} if occupants is None else occupants
    plan = Plan(tuple(versions), games, specs, seed, most_decisions, occupants)
    try:
        with redirect_stdout(sys.stderr):
            plan.check_bots()
    except ValueError as error:
        raise typer.BadParameter(printable(str(error)), param_hint="--bots") from None
    return plan


def conduct(plan: Plan, jobs: int | None, scheduler: str | None, outputs: Outputs) -> None:
    began, status = time.perf_counter(), 0
    if outputs.report:
        check_writable(outputs.report, overwrite=outputs.force)
    with ExitStack() as stack:
        rows = resume_file = None
        if outputs.resume:
            resume_file = stack.enter_context(closing(ResumeFile(outputs.resume, plan)))
            plan = resume_file.plan
            if resume_file.news:
                say(resume_file.news, "yellow", sys.stderr)
        if outputs.rows:
            rows = stack.enter_context(closing(RowFile(outputs.rows, plan, overwrite=outputs.force)))
        study = Study(plan, outputs.save_to, outputs.most_saved, rows)
        if resume_file:
            study.resume(resume_file)
        try:
            _play(study, jobs, scheduler)
        except KeyboardInterrupt:
            status = _INTERRUPTED
        except executors.ExecutorError as error:
            status = 1
            say(f"error: {error}", "bold red", sys.stderr)
            if not study.done.games:
                if outputs.wants_json:
                    print_json({"error": str(error)})
                raise typer.Exit(status) from None

        seconds = time.perf_counter() - began
        summaries = [summarise(plan, study.done, index, seconds) for index in range(len(plan.versions))]
        comparisons = comparison.compare(plan, study.done)
        is_cut = study.done.games < plan.games
        try:
            # A run that can resume leaves its files for the end, so that the same command can finish it.
            if study.done.games and not (is_cut and outputs.resume):
                _write(plan, summaries, comparisons, rows, outputs)
        finally:
            _print(summaries, comparisons, outputs.wants_json)
    if is_cut:
        advice = "Run the same command to go on." if outputs.resume else "With --resume FILE, a run can go on later."
        say(f"Stopped after {study.done.games:,} of {plan.games:,} games. {advice}", "bold yellow", sys.stderr)
    raise typer.Exit(status or int(any(summary.errors for summary in summaries)))


def _play(study: Study, jobs: int | None, scheduler: str | None) -> None:
    plan = study.plan
    if study.done.games < plan.games:
        workers = cluster(plan, scheduler) if scheduler else executors.local(plan, jobs or executors.cores())
        # What a user's bot prints must not land in the results.
        with redirect_stdout(sys.stderr), _progress(study) as advance, workers as executor:
            study.run(executor, advance)


@contextmanager
def _progress(study: Study) -> Iterator[Callable[[], None]]:
    if not sys.stderr.isatty():
        yield lambda: None
        return
    from rich import progress  # noqa: PLC0415 (slow to import)
    from rich.console import Console  # noqa: PLC0415 (slow to import)

    columns = progress.BarColumn(), progress.MofNCompleteColumn(), "games", progress.TimeRemainingColumn()
    trouble = progress.TextColumn("{task.description}", "yellow")
    # Drawn by hand: a thread that drew it would make forking the workers unsafe.
    bar = progress.Progress(
        *columns, trouble, console=Console(stderr=True), transient=True, auto_refresh=False, redirect_stdout=False
    )
    task, drawn_at = bar.add_task("", total=study.plan.games, completed=study.done.games), 0.0

    def advance() -> None:
        nonlocal drawn_at
        if time.monotonic() - drawn_at > _SECONDS_BETWEEN_DRAWINGS:
            unended = ", ".join(f"{games:,} {status}" for status, games in study.unended.items())
            bar.update(task, completed=study.done.games, description=unended, refresh=True)
            drawn_at = time.monotonic()

    with bar:
        yield advance


def _write(
    plan: Plan,
    summaries: Sequence[Summary],
    comparisons: Sequence[comparison.Comparison],
    rows: RowFile | None,
    outputs: Outputs,
) -> None:
    if rows:
        rows.publish()
    if outputs.report:
        from bailli.analysis.simulation.report import page  # noqa: PLC0415 (matplotlib is an extra)

        text = page(plan, summaries, comparisons)
        write_whole(outputs.report, text.encode(errors="replace"), overwrite=outputs.force)


def _print(summaries: Sequence[Summary], comparisons: Sequence[comparison.Comparison], wants_json: bool) -> None:
    if not wants_json:
        lines = (
            plain_text.comparison_lines(summaries, comparisons)
            if comparisons
            else plain_text.summary_lines(summaries[0])
        )
        for line in lines:
            say(line)
    elif comparisons:
        shared = {key: getattr(summaries[0], key) for key in ("games", "seconds", "backend")}
        print_json(shared | {"versions": list(map(asdict, summaries)), "comparisons": list(map(asdict, comparisons))})
    else:
        print_json(asdict(summaries[0]))
