"""`bailli train`."""

from typing import Annotated

import typer

from bailli.cli.common import GameArgument, Json, Options, Variants, chosen_rules, reporting, settings
from bailli.core import processes
from bailli.core.inner_game import InnerGame
from bailli.core.platforms import MOST_JOBS

_MOST_SECONDS = 10_000_000


def _checked_seconds(seconds: float | None) -> float | None:
    if seconds is not None and not 0 < seconds <= _MOST_SECONDS:
        raise typer.BadParameter(f"it must be above 0, and at most {_MOST_SECONDS:,}")
    return seconds


def command(
    game: GameArgument,
    seconds: Annotated[
        float | None, typer.Option(metavar="S", callback=_checked_seconds, help="Train this long.")
    ] = None,
    games: Annotated[int | None, typer.Option(metavar="N", min=1, help="Train for this many games in all.")] = None,
    seed: Annotated[int, typer.Option(metavar="S", help="The same seed and --games give the same bot.")] = 0,
    players: Annotated[
        list[int] | None, typer.Option("--players", metavar="N", help="The number of players; repeat it for several.")
    ] = None,
    options: Options = None,
    variants: Variants = None,
    runs: Annotated[
        int | None, typer.Option(metavar="N", min=1, max=16, help="How many networks to train apart; 3 by default.")
    ] = None,
    fresh: Annotated[bool, typer.Option("--fresh", help="Start from nothing, and not from an earlier bot.")] = False,
    jobs: Annotated[
        int | None, typer.Option(metavar="J", min=1, max=MOST_JOBS, help="Cores to use; by default, all.")
    ] = None,
    output: Annotated[
        str | None, typer.Option("--output", "-o", metavar="FILE", help="Keep the bot here, and not in the cache.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace FILE if training cannot go on from it.")] = False,
    wants_json: Json = False,
) -> None:
    """Let a bot learn the game by playing against itself, for `--bots learned` and `--bots expert`."""
    from bailli.cli import training  # noqa: PLC0415 (NumPy and numba are slow to import)

    if seconds is not None and games is not None:
        raise typer.BadParameter("give --seconds or --games, not both", param_hint="--games")
    chosen = settings(options)
    with reporting(wants_json):
        book = chosen_rules(game, variants)
        asked = training.Request(players, seconds, games, seed, runs, fresh, jobs or processes.cores(), output, force)
        training.conduct(lambda count: InnerGame(book, count, chosen), asked, wants_json)
