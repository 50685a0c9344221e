"""`bailli simulate`."""

from typing import Annotated

import typer

from bailli.analysis.simulation.playtests import plan_of_saves
from bailli.analysis.simulation.versions import load_versions
from bailli.cli import study_options as shared
from bailli.cli.common import Backend, GameArgument, Json, Options, Players, Variants, reporting, settings
from bailli.cli.study import Outputs, conduct, make_plan
from dsl import limits


def command(
    game: GameArgument,
    games: shared.Games = shared.GAMES,
    bots: shared.Bots = "random",
    seed: shared.Seed = 0,
    measures: shared.Measures = None,
    saves: Annotated[
        str | None, typer.Option(metavar="FOLDER", help="Count the games saved in this folder, and play none.")
    ] = None,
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
    """Let bots play many games, and measure who wins, with what, and by how much."""
    shared.check_usage(jobs, scheduler, report, rows, resume)
    if saves is not None and (resume or scheduler or bots != "random" or games != shared.GAMES):
        raise typer.BadParameter("it cannot go with --bots, --games, --resume or --scheduler", param_hint="--saves")
    with reporting(wants_json):
        versions = load_versions([(game, variants or [], None)], players, settings(options), backend)
        plan = make_plan(versions, games, bots, seed, most_decisions, occupants, measures)
        if saves is not None:
            plan = plan_of_saves(plan, saves, keeps_setup=bool(players or options))
        conduct(plan, jobs, scheduler, Outputs(report, rows, resume, save_to, most_saved, force, wants_json))
