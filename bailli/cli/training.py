"""Conduct a training for `train`: where it starts from, the learning curve, Ctrl-C, and where the bot is kept."""

from __future__ import annotations

import os
import statistics
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import typer

from bailli.bots.learning import shelf, supply
from bailli.bots.learning.trained import Checkpoint, Trained
from bailli.cli.common import print_json
from bailli.cli.output import INTERRUPTED
from bailli.cli.progress import progress_bar
from bailli.core import processes
from bailli.core.files import check_writable, write_whole, writing
from bailli.core.inner_game import InnerGame
from bailli.terminal.console import say
from dsl.diagnostics import Code, counted, fault, listing
from dsl.source import Span, printable

if TYPE_CHECKING:
    from bailli.bots.learning.training import Training

_BAR = 20


class Request(NamedTuple):
    players: list[int] | None
    seconds: float | None
    games: int | None
    seed: int
    runs: int | None
    fresh: bool
    jobs: int
    output: str | None
    force: bool


def conduct(game_for: Callable[[int | None], InnerGame], asked: Request, wants_json: bool) -> None:
    if not supply.can_train():
        raise typer.BadParameter(supply.CANNOT_TRAIN)
    from bailli.bots.learning.training import Budget, Training  # noqa: PLC0415 (numba is an extra)

    first = game_for(min(asked.players) if asked.players else None)
    own = _bot_in_the_way(first, asked)
    counts = {*(asked.players or ()), *(own.about.players if own else [first.players])}
    games = [first if count == first.players else game_for(count) for count in sorted(counts)]
    start = own or (None if asked.fresh else supply.to_start_from(first))
    _check_runs(start, asked.output if own else None if asked.output else shelf.place_for(games), asked.runs)
    training = Training(games, asked.seed, asked.runs, start)
    budget, curve, status = Budget(asked.seconds, asked.games), _Curve(training, games[0], wants_json), 0
    say(_opening(games, training), stream=sys.stderr if wants_json else None)
    try:
        with progress_bar(100, "%") as bar:
            training.run(
                budget, asked.jobs, lambda: bar(100 * min(1, training.share_done(budget)), "", curve.show_news)
            )
    except KeyboardInterrupt:
        status = INTERRUPTED
    with processes.uninterrupted():
        faults = sum(pupil.faults for pupil in training.pupils)
        if faults == training.games:
            if status:
                raise typer.Exit(status)
            message, hint = "the rules failed in every game of the training", "`bailli simulate` shows how"
            raise fault(games[0].rules.span, Code.RUN_TIME, message, hint).quoting(games[0].rules.texts)
        trained = training.result(asked.jobs)
        path = _keep(trained, games, asked.output)
        curve.show_news()
        _conclude(training, trained, path, asked, wants_json)
    if status:
        say(
            "Stopped early. Run the same command to go on" + ", without --fresh" * asked.fresh + ".",
            "bold yellow",
            sys.stderr,
        )
    raise typer.Exit(status)


def _bot_in_the_way(game: InnerGame, asked: Request) -> Trained | None:
    """The file that `-o` names is gone on from, if it is a bot for these rules."""
    if asked.output is None:
        return None
    own = None
    if os.path.isfile(asked.output) and not asked.force and not asked.fresh:
        try:
            own = supply.read(asked.output)
            if problem := supply.other_rules(own, game):
                raise ValueError(f"{asked.output} {problem}")
        except ValueError as error:
            raise fault(Span(asked.output), Code.UNREADABLE, str(error), "add `--force` to replace it") from None
    check_writable(asked.output, overwrite=asked.force or own is not None)
    return own


def _check_runs(start: Trained | None, replaced: str | Path | None, runs: int | None) -> None:
    if start and runs and runs < len(start.about.runs) and replaced and os.path.isfile(replaced):
        problem = f"{replaced} has {len(start.about.runs)} runs, and some would be lost: name a new file with -o"
        raise typer.BadParameter(printable(problem), param_hint="--runs")


def _keep(trained: Trained, games: Sequence[InnerGame], output: str | None) -> str:
    if output is not None:
        write_whole(output, trained.data, overwrite=True)
        return output
    with writing(str(path := shelf.place_for(games))):
        supply.keep(trained, path)
    return str(path)


def _opening(games: Sequence[InnerGame], training: Training) -> str:
    counts = [str(game.players) for game in games]
    seats = counted(games[0].players, "player") if len(games) == 1 else f"{listing(counts)} players"
    origin = "starting from nothing"
    if start := training.start:
        is_same = start.about.lineage == games[0].rules.lineage
        base = "an earlier bot for this game" if is_same else f"the bot for {start.about.lineage[-1]}"
        origin = f"going on after {counted(start.games, 'game')}" if training.goes_on else f"starting from {base}"
    return f"{games[0].title}, {seats}: training {counted(len(training.pupils), 'run')}, {origin}."


class _Curve:
    """Prints a line whenever every run has a new checkpoint."""

    def __init__(self, training: Training, game: InnerGame, is_quiet: bool) -> None:
        self._runs, self._is_quiet = [pupil.run for pupil in training.pupils], is_quiet
        self._first, self._shown = [len(run.curve) for run in self._runs], 0
        self._has_scores, self._has_rivals = bool(game.rules.rank), training.has_rivals
        self._has_wins = self._has_rivals or not self._has_scores

    def show_news(self) -> None:
        news = zip(
            *(run.curve[first + self._shown :] for run, first in zip(self._runs, self._first, strict=True)),
            strict=False,
        )
        for points in news if not self._is_quiet else ():
            if not self._shown:
                wins = f"{'Wins against random' if self._has_rivals else 'Wins':<{_BAR + 5}}" * self._has_wins
                say()
                say(f"{'Games':>11}  {wins}{'  Score among its copies, by run' * self._has_scores}".rstrip())
            self._shown += 1
            say(self._line(points))

    def _line(self, points: Sequence[Checkpoint]) -> str:
        share = statistics.fmean(point.against_random for point in points)
        wins = f"{share:4.0%} {'#' * round(_BAR * share):<{_BAR}}" * self._has_wins
        scores = "".join(f"{point.score:8.1f}" for point in points if self._has_scores)
        return f"{sum(point.games for point in points):11,}  {wins}{scores}".rstrip()


def _conclude(training: Training, trained: Trained, path: str, asked: Request, wants_json: bool) -> None:
    faults, unfinished = (sum(getattr(pupil, name) for pupil in training.pupils) for name in ("faults", "unfinished"))
    if faults:
        say(
            f"warning: the rules failed in {counted(faults, 'game')}. `bailli simulate` shows how.",
            "yellow",
            sys.stderr,
        )
    if 10 * unfinished > training.games:
        say(f"warning: {counted(unfinished, 'game')} went on too long, and counted as lost.", "yellow", sys.stderr)
    if wants_json:
        runs = [run.model_dump(include={"games", "curve"}) for run in trained.about.runs]
        figures = {"games": training.games, "seconds": round(training.seconds, 3), "all_games": trained.games}
        print_json(figures | {"file": path, "errors": faults, "unfinished": unfinished, "runs": runs})
        return
    setting = "" if asked.output is None else f":file={path}"
    say()
    say(
        f"Played {counted(training.games, 'game')} in {training.seconds:,.1f} seconds, and kept the best in {path}.",
        "green",
    )
    say(f"To use it: --bots learned{setting} for a study, or --bots expert{setting} for a stronger rival.")
