"""`bailli compare`."""

from collections.abc import Sequence
from typing import Annotated

import typer

from bailli.analysis.simulation.versions import Wanted, load_versions, swept_values
from bailli.cli import study_options as shared
from bailli.cli.common import Backend, Json, Options, Players, Variants, reporting, settings
from bailli.cli.study import Outputs, conduct, make_plan
from dsl import limits
from dsl.source import printable


def command(
    names: Annotated[
        list[str], typer.Argument(metavar="GAME...", help="Games or variants; each is compared with the first.")
    ],
    sweep: Annotated[
        str | None,
        typer.Option(metavar="NAME=VALUES", help="Compare an option's values: 2..6, 10..50:10 or a,b,c."),
    ] = None,
    games: shared.Games = shared.GAMES,
    bots: shared.Bots = "random",
    seed: shared.Seed = 0,
    players: Players = None,
    options: Options = None,
    variants: Variants = None,
    jobs: shared.Jobs = None,
    scheduler: shared.Scheduler = None,
    backend: Backend = "auto",
    most_decisions: shared.MostDecisions = limits.DECISIONS,
    occupants: shared.Occupants = None,
    report: shared.Report = None,
    rows: shared.Rows = None,
    resume: shared.Resume = None,
    save_to: shared.SaveTo = shared.SAVE_TO,
    most_saved: shared.MostSaved = shared.MOST_SAVED,
    force: shared.Force = False,
    wants_json: Json = False,
) -> None:
    """Play versions of a game on the same seeds, and say what changed and what is within noise."""
    shared.check_usage(jobs, scheduler, report, rows, resume)
    wanted: list[Wanted]
    if sweep is not None:
        if len(names) > 1:
            raise typer.BadParameter("a sweep takes one game", param_hint="--sweep")
        wanted = [(names[0], variants or [], setting) for setting in _swept(sweep, options)]
    elif len(names) > 1 or variants:
        wanted = [(names[0], [], None), *((name, variants or [], None) for name in names[1:] or names)]
    else:
        raise typer.BadParameter("name a second game, or give --with or --sweep", param_hint="GAME")
    with reporting(wants_json):
        plan = make_plan(
            load_versions(wanted, players, settings(options), backend), games, bots, seed, most_decisions, occupants
        )
        conduct(plan, jobs, scheduler, Outputs(report, rows, resume, save_to, most_saved, force, wants_json))


def _swept(sweep: str, options: Sequence[str] | None) -> list[tuple[str, str]]:
    try:
        name, values = swept_values(sweep)
    except ValueError as error:
        raise typer.BadParameter(str(error), param_hint="--sweep") from None
    if any(option.partition("=")[0].strip() == name for option in options or ()):
        raise typer.BadParameter(f"`{printable(name)}` is also set by --option", param_hint="--sweep")
    return [(name, value) for value in values]
