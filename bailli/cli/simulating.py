"""The commands `simulate` and `compare`."""

import importlib.util
import os
import re
from collections.abc import Sequence
from pathlib import PurePath
from typing import TYPE_CHECKING, Annotated

import typer

from bailli.cli.common import Backend, GameArgument, Json, Options, Players, Variants, reporting, settings
from bailli.core.errors import needs_extra
from bailli.core.inner_game import InnerGame
from bailli.core.platforms import MOST_JOBS
from bailli.core.rulebook import read_rulebook, typed_setting
from dsl import limits
from dsl.source import printable

if TYPE_CHECKING:
    from bailli.analysis.simulation.plan import Version

_GAMES = 1000
_MOST_SAVED = 100
_SAVE_TO = "saved_games"
_MOST_VERSIONS = 30
_RANGE = re.compile(r"(-?\d{1,10}) *\.\. *(-?\d{1,10})(?: *: *([1-9]\d{0,9}))?", re.ASCII)
_ADDRESS = re.compile(r"(\w+://)?[^\s/]+:(?P<port>\d{1,5})/?", re.ASCII)


def _need(module: str, extra: str) -> None:
    if importlib.util.find_spec(module) is None:
        raise typer.BadParameter(needs_extra("this", extra))


def _checked_rows(path: str | None) -> str | None:
    if path is not None and not path.lower().endswith((".csv", ".jsonl")):
        raise typer.BadParameter("the file's name must end in .csv or .jsonl")
    return path


def _checked_report(path: str | None) -> str | None:
    if path is not None:
        if not path.lower().endswith((".html", ".htm")):
            raise typer.BadParameter("the file's name must end in .html")
        _need("matplotlib", "report")
    return path


def _checked_folder(path: str) -> str:
    if not path or (os.path.lexists(path) and not os.path.isdir(path)):
        raise typer.BadParameter(f"{printable(path)!r} is not a folder")
    return path


def _checked_scheduler(address: str | None) -> str | None:
    if address is not None:
        if not (parts := _ADDRESS.fullmatch(address)) or not 0 < int(parts["port"]) < 2**16:
            raise typer.BadParameter("write the scheduler's address as tcp://HOST:PORT, with a port from 1 to 65535")
        _need("distributed", "cluster")
    return address


Games = Annotated[int, typer.Option("--games", metavar="N", min=1, help="How many games to play.")]
Bots = Annotated[
    str,
    typer.Option(
        "--bots", metavar="A,B", help="Such as mcts:iterations=200,greedy. The last fills the table; all change seats."
    ),
]
Seed = Annotated[int, typer.Option("--seed", metavar="S", help="The same seed gives the same games.")]
Jobs = Annotated[
    int | None,
    typer.Option("--jobs", metavar="J", min=1, max=MOST_JOBS, help="Processes to use; by default, one a core."),
]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", callback=_checked_scheduler, help="Play on a Dask cluster.")
]
MostDecisions = Annotated[
    int, typer.Option(metavar="N", min=1, max=100 * limits.DECISIONS, help="A longer game counts as unfinished.")
]
Occupants = Annotated[
    bool | None,
    typer.Option(
        "--occupants/--no-occupants",
        help="A move that names a space uses what stands there. By default, on unless all bots are random.",
    ),
]
Report = Annotated[
    str | None, typer.Option(metavar="F.html", callback=_checked_report, help="Write a page with plots.")
]
Rows = Annotated[
    str | None, typer.Option(metavar="FILE", callback=_checked_rows, help="Write a row a game, as .csv or .jsonl.")
]
Resume = Annotated[str | None, typer.Option(metavar="FILE", help="Keep progress in this file, and go on from it.")]
SaveTo = Annotated[
    str, typer.Option(metavar="FOLDER", callback=_checked_folder, help="Where unfinished and failed games are saved.")
]
MostSaved = Annotated[int, typer.Option(metavar="N", min=1, help="Save this many unfinished games, and failed ones.")]
Force = Annotated[bool, typer.Option("--force", help="Replace the report and the rows if they exist.")]


def register(app: typer.Typer) -> None:
    app.command()(simulate)
    app.command()(compare)


def simulate(
    game: GameArgument,
    games: Games = _GAMES,
    bots: Bots = "random",
    seed: Seed = 0,
    players: Players = None,
    options: Options = None,
    variants: Variants = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    backend: Backend = "auto",
    most_decisions: MostDecisions = limits.DECISIONS,
    occupants: Occupants = None,
    report: Report = None,
    rows: Rows = None,
    resume: Resume = None,
    save_to: SaveTo = _SAVE_TO,
    most_saved: MostSaved = _MOST_SAVED,
    force: Force = False,
    wants_json: Json = False,
) -> None:
    """Let bots play many games, and measure who wins, with what, and by how much."""
    from bailli.cli.studying import Outputs, conduct, make_plan

    _check_usage(jobs, scheduler, report, rows, resume)
    with reporting(wants_json):
        versions = _versions([(game, variants or [], None)], players, options, backend)
        plan = make_plan(versions, games, bots, seed, most_decisions, occupants)
        conduct(plan, jobs, scheduler, Outputs(report, rows, resume, save_to, most_saved, force, wants_json))


def compare(
    names: Annotated[
        list[str], typer.Argument(metavar="GAME...", help="Games or variants; each is compared with the first.")
    ],
    sweep: Annotated[
        str | None,
        typer.Option(metavar="NAME=VALUES", help="Compare an option's values: 2..6, 10..50:10 or a,b,c."),
    ] = None,
    games: Games = _GAMES,
    bots: Bots = "random",
    seed: Seed = 0,
    players: Players = None,
    options: Options = None,
    variants: Variants = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    backend: Backend = "auto",
    most_decisions: MostDecisions = limits.DECISIONS,
    occupants: Occupants = None,
    report: Report = None,
    rows: Rows = None,
    resume: Resume = None,
    save_to: SaveTo = _SAVE_TO,
    most_saved: MostSaved = _MOST_SAVED,
    force: Force = False,
    wants_json: Json = False,
) -> None:
    """Play versions of a game on the same seeds, and say what changed and what is within noise."""
    from bailli.cli.studying import Outputs, conduct, make_plan

    _check_usage(jobs, scheduler, report, rows, resume)
    wanted: list[_Wanted]
    if sweep is not None:
        if len(names) > 1:
            raise typer.BadParameter("a sweep takes one game", param_hint="--sweep")
        wanted = [(names[0], variants or [], setting) for setting in _swept(sweep, options)]
    elif len(names) > 1 or variants:
        wanted = [(names[0], [], None), *((name, variants or [], None) for name in names[1:] or names)]
    else:
        raise typer.BadParameter("name a second game, or give --with or --sweep", param_hint="GAME")
    with reporting(wants_json):
        plan = make_plan(_versions(wanted, players, options, backend), games, bots, seed, most_decisions, occupants)
        conduct(plan, jobs, scheduler, Outputs(report, rows, resume, save_to, most_saved, force, wants_json))


def _check_usage(jobs: int | None, scheduler: str | None, *paths: str | None) -> None:
    if jobs and scheduler:
        raise typer.BadParameter("a cluster uses all its workers: leave out --jobs", param_hint="--scheduler")
    files = [os.path.realpath(path) for path in paths if path is not None]
    if len(set(files)) < len(files) or "" in paths:
        raise typer.BadParameter("--report, --rows and --resume each need a file of their own")


def _swept(sweep: str, options: Sequence[str] | None) -> list[tuple[str, str]]:
    name, _, written = (part.strip() for part in sweep.partition("="))
    values: Sequence[object] = [value.strip() for value in written.split(",")]
    if ends := _RANGE.fullmatch(written):
        values = range(int(ends[1]), int(ends[2]) + 1, int(ends[3] or 1))
    if len(values) > _MOST_VERSIONS:
        problem = f"a sweep takes at most {_MOST_VERSIONS} values: give a step, as in 10..500:50"
    elif not name or len(values) < 2 or "" in values:
        problem = f"{printable(sweep)!r} is not a name with two values or more, such as rounds=2..6 or rounds=2,4"
    elif any(option.partition("=")[0].strip() == name for option in options or ()):
        problem = f"`{printable(name)}` is also set by --option"
    else:
        return [(name, str(value)) for value in values]
    raise typer.BadParameter(problem, param_hint="--sweep")


_Wanted = tuple[str, Sequence[str], tuple[str, str] | None]
"""A game, the variants to lay on it, and the swept option with its value."""


def _versions(
    wanted: Sequence[_Wanted], players: int | None, options: Sequence[str] | None, backend: str
) -> list["Version"]:
    from bailli.analysis.simulation.plan import Version

    shared = settings(options)
    keys = [(game, *variants) for game, variants, _ in wanted]
    books = {key: read_rulebook(key[0], key[1:]) for key in dict.fromkeys(keys)}
    players = max(book.rules.fewest_players for book in books.values()) if players is None else players
    versions: list[Version] = []
    for key, (_, _, swept) in zip(keys, wanted, strict=True):
        game = InnerGame(books[key], players, [*shared, *([typed_setting(*swept)] if swept else [])], backend=backend)
        name = "=".join(swept) if swept else "+".join(PurePath(part).stem or game.name for part in key)
        if any(version.name == name for version in versions):
            name = f"{name} ({len(versions) + 1})"
        versions.append(Version(name, game))
    return versions
