"""From what the user asks to compare, such as variants or a sweep, to the versions that a study plays."""

import re
from collections.abc import Sequence
from pathlib import PurePath

from bailli.analysis.simulation.plan import Version
from bailli.core.inner_game import InnerGame
from bailli.core.rulebook import read_rulebook, typed_setting
from dsl.front_end import Setting
from dsl.source import printable

_MOST_VERSIONS = 30
_RANGE = re.compile(r"(-?\d{1,10}) *\.\. *(-?\d{1,10})(?: *: *([1-9]\d{0,9}))?", re.ASCII)
Wanted = tuple[str, Sequence[str], tuple[str, str] | None]
"""A game, the variants to lay on it, and the swept option with its value."""


def load_versions(
    wanted: Sequence[Wanted], players: int | None, shared: Sequence[Setting], backend: str
) -> list[Version]:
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


def swept_values(sweep: str) -> tuple[str, list[str]]:
    """The name and the values in `rounds=2..6`, `rounds=10..50:10` or `rounds=2,4`. Raises `ValueError`."""
    name, _, written = (part.strip() for part in sweep.partition("="))
    values: Sequence[object] = [value.strip() for value in written.split(",")]
    if ends := _RANGE.fullmatch(written):
        values = range(int(ends[1]), int(ends[2]) + 1, int(ends[3] or 1))
    if len(values) > _MOST_VERSIONS:
        raise ValueError(f"a sweep takes at most {_MOST_VERSIONS} values: give a step, as in 10..500:50")
    if not name or len(values) < 2 or "" in values:
        example = "such as rounds=2..6 or rounds=2,4"
        raise ValueError(f"{printable(sweep)!r} is not a name with two values or more, {example}")
    return name, list(map(str, values))
