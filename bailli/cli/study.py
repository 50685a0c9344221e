"""Conduct a study for `simulate` or `compare`: the progress bar, Ctrl-C, and what is printed and written."""

import sys
import time
from collections.abc import Sequence
from contextlib import ExitStack, closing, redirect_stdout
from dataclasses import asdict, dataclass

import typer

from bailli.analysis.simulation import comparison, executors, plain_text
from bailli.analysis.simulation.cluster import cluster
from bailli.analysis.simulation.files import RowFile
from bailli.analysis.simulation.findings import findings_of
from bailli.analysis.simulation.own_measures import OwnMeasures
from bailli.analysis.simulation.plan import Plan, Version
from bailli.analysis.simulation.resume_file import ResumeFile
from bailli.analysis.simulation.study import Study
from bailli.analysis.simulation.summary import Summary, summarise
from bailli.analysis.simulation.verdicts import verdicts
from bailli.analysis.simulation.versions import with_trained_bots
from bailli.cli.common import print_json, repeat
from bailli.cli.output import INTERRUPTED
from bailli.cli.progress import progress_bar
from bailli.core.errors import RulesError
from bailli.core.files import check_writable, write_whole
from bailli.terminal.console import say
from dsl.source import printable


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
    versions: Sequence[Version],
    games: int,
    bots: str,
    seed: int,
    most_decisions: int,
    occupants: bool | None,
    measures: Sequence[str] | None,
) -> Plan:
    repeat(found for version in versions for found in version.game.rulebook.doubts)
    specs = tuple(spec.strip() for spec in bots.split(","))
    # Finding occupants replays each game. That cost matters only beside random play, which is very fast.
    occupants = set(specs) != {"random"} if occupants is None else occupants
    plan = Plan(tuple(versions), games, specs, seed, most_decisions, occupants, tuple(dict.fromkeys(measures or ())))
    for version in versions:
        OwnMeasures(version.game, plan.measures)
    return plan


def _with_bots(plan: Plan, jobs: int | None) -> Plan:
    """Whatever else is wrong with the bots is found before any is trained."""
    try:
        with redirect_stdout(sys.stderr):
            plan.check_seating()
            plan = with_trained_bots(plan, jobs)
            plan.check_bots()
    except ValueError as error:
        if isinstance(error, RulesError):
            raise
        raise typer.BadParameter(printable(str(error)), param_hint="--bots") from None
    except KeyboardInterrupt:
        raise typer.Exit(INTERRUPTED) from None
    return plan


def conduct(plan: Plan, jobs: int | None, scheduler: str | None, outputs: Outputs) -> None:
    if outputs.report:
        check_writable(outputs.report, overwrite=outputs.force)
    if outputs.rows:
        check_writable(outputs.rows, overwrite=outputs.force)
    plan = plan if plan.playtests else _with_bots(plan, jobs)
    began, status = time.perf_counter(), 0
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
            status = INTERRUPTED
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
            if study.done.games or not is_cut or outputs.wants_json:
                _print(plan, summaries, comparisons, outputs.wants_json)
    if is_cut:
        advice = "Run the same command to go on." if outputs.resume else "With --resume FILE, a run can go on later."
        say(f"Stopped after {study.done.games:,} of {plan.games:,} games. {advice}", "bold yellow", sys.stderr)
    raise typer.Exit(status or int(any(summary.errors for summary in summaries)))


def _play(study: Study, jobs: int | None, scheduler: str | None) -> None:
    plan = study.plan
    if study.done.games < plan.games:
        workers = cluster(plan, scheduler) if scheduler else executors.local(plan, jobs or executors.cores())
        # What a user's bot prints must not land in the results.
        with (
            redirect_stdout(sys.stderr),
            workers as executor,
            progress_bar(plan.games, "games", study.done.games) as bar,
        ):
            study.run(executor, lambda: bar(study.done.games, study.troubles))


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


def _print(
    plan: Plan, summaries: Sequence[Summary], comparisons: Sequence[comparison.Comparison], wants_json: bool
) -> None:
    settled = verdicts(plan, summaries, comparisons)
    if not wants_json:
        lines = (
            plain_text.comparison_lines(summaries, comparisons, settled)
            if comparisons
            else plain_text.summary_lines(summaries[0])
        )
        for line in lines:
            say(line)
        return
    versions = [asdict(summary) | {"findings": list(map(asdict, findings_of(summary)))} for summary in summaries]
    shared = {key: getattr(summaries[0], key) for key in ("games", "seconds", "backend")}
    compared = {"versions": versions, "comparisons": list(map(asdict, comparisons)), **asdict(settled)}
    print_json(shared | compared if comparisons else versions[0])
