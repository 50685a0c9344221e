"""Where trained bots are kept: in the user's cache, and beside the shipped games. Looking there needs no NumPy."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import platformdirs

from bailli.bots.learning.mechanics import mechanics, of_strategy
from bailli.core.inner_game import InnerGame
from bailli.core.shipped import games_folder, shipped_games

SUFFIX = ".bot"


def folder() -> Path:
    return platformdirs.user_cache_path("bailli") / "bots"


def place_for(games: Sequence[InnerGame], strategy: str | None = None) -> Path:
    """The games differ only in their numbers of players."""
    players = "_".join(str(game.players) for game in games)
    return folder() / f"{_stem(games[0].rules.lineage)}-{_key(games[0], strategy)}-{players}{SUFFIX}"


def places(game: InnerGame, strategy: str | None = None) -> Iterator[Path]:
    """The files that may hold a bot for this game, the latest first. The shipped one may be for other rules."""
    for path in _latest(f"*-{_key(game, strategy)}-*"):
        if str(game.players) in path.stem.rpartition("-")[2].split("_"):
            yield path
    if not strategy:
        yield from shipped(game)


def relatives(game: InnerGame) -> Iterator[Path]:
    """Bots that a training may start from: for these rules as they were, and then for each base in turn."""
    lineage = game.rules.lineage
    for length in range(len(lineage), 0, -1):
        paths = [path for path in _latest(f"{_stem(lineage[:length])}-*") if "+" not in path.name]
        yield from sorted(paths, key=lambda path: not path.stem.endswith(f"-{game.players}"))
    yield from shipped(game)


def shipped(game: InnerGame) -> list[Path]:
    name = game.rules.lineage[0]
    path = games_folder() / name / f"{name}{SUFFIX}"
    return [path] if name in shipped_games() and path.is_file() else []


def _key(game: InnerGame, strategy: str | None) -> str:
    return mechanics(game) + (f"+{of_strategy(game, strategy)}" if strategy else "")


def _stem(lineage: Sequence[str]) -> str:
    readable = re.sub(r"\W", "", lineage[-1], flags=re.ASCII)[:40]
    return f"{readable}_{hashlib.sha256(' '.join(lineage).encode()).hexdigest()[:6]}"


def _latest(pattern: str) -> list[Path]:
    with suppress(OSError):
        return sorted(folder().glob(pattern + SUFFIX), key=lambda path: -path.stat().st_mtime_ns)
    return []
