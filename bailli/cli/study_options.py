"""The options that `simulate` and `compare` share."""

import importlib.util
import os
import re
from typing import Annotated

import typer

from bailli.core.errors import needs_extra
from bailli.core.platforms import MOST_JOBS
from dsl import limits
from dsl.source import printable

GAMES = 1000
MOST_SAVED = 100
SAVE_TO = "saved_games"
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
        "--bots",
        metavar="A,B",
        help="Such as learned, or mcts:iterations=200,greedy, a strategy, or mcts+STRATEGY. The last one takes any "
        "seats left. They change seats each game.",
    ),
]


ComparedBots = Annotated[
    str,
    typer.Option("--bots", metavar="A,B", help="As for simulate. For a strategy or a field, the default is learned."),
]


Measures = Annotated[
    list[str] | None,
    typer.Option(
        "--measure", metavar="EXPR", help="A number or a condition to take at the end of each game; repeatable."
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


def check_usage(jobs: int | None, scheduler: str | None, *paths: str | None) -> None:
    if jobs and scheduler:
        raise typer.BadParameter("a cluster uses all its workers: leave out --jobs", param_hint="--scheduler")
    files = [os.path.realpath(path) for path in paths if path is not None]
    if len(set(files)) < len(files) or "" in paths:
        raise typer.BadParameter("--report, --rows and --resume each need a file of their own")
