"""`bailli compare`."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated

import typer

from bailli.analysis.simulation.plan import Version
from bailli.analysis.simulation.versions import Wanted, load_versions, swept_member, swept_values
from bailli.cli import study_options as shared
from bailli.cli.common import Backend, Json, Options, Players, Variants, reporting, settings
from bailli.cli.study import Outputs, conduct, make_plan
from dsl import limits
from dsl.diagnostics import suggestion
from dsl.source import printable


def command(
    context: typer.Context,
    names: Annotated[
        list[str], typer.Argument(metavar="GAME...", help="Games or variants; each is compared with the first.")
    ],
    sweep: Annotated[
        str | None,
        typer.Option(
            metavar="NAME=VALUES", help="Compare the values of an option or of MEMBER.FIELD: 2..6, 10..50:10 or a,b,c."
        ),
    ] = None,
    strategies: Annotated[
        list[str] | None,
        typer.Option("--strategy", metavar="NAME", help="Measure what following a strategy is worth; repeatable."),
    ] = None,
    games: shared.Games = shared.GAMES,
    bots: shared.ComparedBots = "random",
    seed: shared.Seed = 0,
    measures: shared.Measures = None,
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
    if strategies:
        if len(names) > 1 or sweep is not None:
            raise typer.BadParameter("it takes one game, and no sweep", param_hint="--strategy")
        wanted = [(names[0], variants or [], None)]
    elif sweep is not None:
        if len(names) > 1:
            raise typer.BadParameter("a sweep takes one game", param_hint="--sweep")
        wanted = [(names[0], variants or [], setting) for setting in _swept(sweep, options)]
    elif len(names) > 1 or variants:
        wanted = [(names[0], [], None), *((name, variants or [], None) for name in names[1:] or names)]
    else:
        raise typer.BadParameter("name a second game, or give --with, --sweep or --strategy", param_hint="GAME")
    with reporting(wants_json):
        versions = load_versions(wanted, players, settings(options), backend)
        field = sweep.partition("=")[0] if sweep else ""
        member = swept_member(versions[0].game.rulebook, field) if "." in field else None
        if strategies:
            versions = _with_strategies(versions[0], strategies)
        # Random players would say nothing about a strategy or a price.
        if (strategies or member) and getattr(context.get_parameter_source("bots"), "name", "") == "DEFAULT":
            bots = "learned"
        plan = make_plan(versions, games, bots, seed, most_decisions, occupants, measures)
        plan = replace(plan, focus=(member.type.name, member.copy_of or member.name)) if member else plan
        conduct(plan, jobs, scheduler, Outputs(report, rows, resume, save_to, most_saved, force, wants_json))


def _with_strategies(free: Version, names: Sequence[str]) -> list[Version]:
    known = free.game.rules.strategies
    for name in (name for name in names if name not in known):
        hint = suggestion(name, known, "the strategies are") or "declare one with `strategy NAME:`"
        raise typer.BadParameter(
            printable(f"{free.game.name} has no strategy `{name}`: {hint}"), param_hint="--strategy"
        )
    return [
        replace(free, name="free play"),
        *(replace(free, name=name, strategy=name) for name in dict.fromkeys(names)),
    ]


def _swept(sweep: str, options: Sequence[str] | None) -> list[tuple[str, str]]:
    try:
        name, values = swept_values(sweep)
    except ValueError as error:
        raise typer.BadParameter(str(error), param_hint="--sweep") from None
    if any(option.partition("=")[0].strip() == name for option in options or ()):
        raise typer.BadParameter(f"`{printable(name)}` is also set by --option", param_hint="--sweep")
    return [(name, value) for value in values]
