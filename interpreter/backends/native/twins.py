"""Compile pieces of code that differ only in their numbers, as the cards of a sheet do, as one piece and some tables.

The writers mark each number, table and callee as a *hole* in the text. Pieces that are alike but for those are twins.
"""

import re
from collections.abc import Callable, Sequence

_HOLE = re.compile("«([^»]*)»")
FEWEST = 4
"""Fewer twins run faster apart, and take no longer to compile."""

Fetch = Callable[[tuple[str, ...], str], list[str]]
"""Gives the lines that put into a name whichever of these values is meant."""


def hole(value: object) -> str:
    return f"«{value}»"


def filled(text: str) -> str:
    return _HOLE.sub(r"\1", text)


def families(texts: Sequence[str]) -> list[list[int]]:
    """The places of the texts, with twins together."""
    found: dict[str, list[int]] = {}
    for place, text in enumerate(texts):
        found.setdefault(_HOLE.sub("«»", text), []).append(place)
    return list(found.values())


def merged(texts: Sequence[str], prefix: str, fetch: Fetch) -> tuple[list[str], str]:
    """The lines that fetch what differs between these twins, and their one text."""
    columns, names = list(zip(*map(_HOLE.split, texts), strict=True)), dict[tuple[str, ...], str]()
    pieces = [column[0] for column in columns]
    for place in range(1, len(columns), 2):
        is_same = len(set(column := columns[place])) == 1
        pieces[place] = hole(column[0]) if is_same else names.setdefault(column, f"{prefix}{len(names)}")
    return [line for column, name in names.items() for line in fetch(column, name)], "".join(pieces)
