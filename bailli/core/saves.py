"""Write a state as a playthrough."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator, Sequence

from bailli.core.editions import carried_files
from bailli.core.history import Entry, Given, Moved, Opening, StopAfter
from bailli.core.inner_game import InnerGame
from bailli.core.rulebook import Rulebook
from dsl.spellings import edited, respelt
from dsl.syntax.carried import carried
from dsl.syntax.texts import quoted

# The latest format. Every version reads format 1, so that is written for a save with no file and only one-word names.
FORMAT = 2


def dump(
    game: InnerGame,
    seed: int,
    manual: bool,
    opening: Opening,
    entries: Sequence[Entry],
    path_of: Callable[[str], str] | None = None,
) -> str:
    """`path_of` gives the path to write for each of the user's rule files, in place of its absolute one."""
    lines = [*_header(game, seed, manual, path_of), ""]
    for given in opening.givens:
        lines += _given(given)
    if opening.phase:
        lines.append(f"start at {opening.phase}" + (f" as {game.wording.seat(opening.seat)}" if opening.seat else ""))
    if opening.stop_after:
        lines.append(f"stop after {opening.stop_after}")
    for entry in entries:
        match entry:
            case Moved():
                lines.append(f"{game.wording.seat(entry.seat)}: {entry.text}")
            case Given():
                lines += _given(entry)
            case StopAfter():
                lines.append(f"stop after {entry.phase}")
    return "\n".join(lines) + "\n"


def as_scenario(save: str) -> str:
    """The same steps, with no rules of their own: they follow the rule files."""
    header, blank, steps = save.partition("\n\n")
    kept = (line for line in header.split("\n")[1:] if not line.startswith(("rules ", "file ", " ")))
    return "\n".join(["format 1", *kept]) + blank + steps


@functools.lru_cache(maxsize=8)
def _files(book: Rulebook) -> list[str]:
    return [carried(name, text) for name, text in carried_files(book).items()]


def _header(game: InnerGame, seed: int, manual: bool, path_of: Callable[[str], str] | None) -> Iterator[str]:
    yield f"format {FORMAT if _files(game.rulebook) or not all(map(str.isidentifier, game.seats)) else 1}"
    yield f"game {', '.join(_references(game.rulebook, path_of))}"
    yield f"rules {quoted(game.rules.fingerprint)}"
    yield f"players {', '.join(game.seats)}"
    yield from (f"option {name} = {value}" for name, value in game.written_options.items())
    yield f"seed {seed}"
    if manual:
        yield "chance manual"
    yield from _files(game.rulebook)


def _references(book: Rulebook, path_of: Callable[[str], str] | None) -> Iterator[str]:
    names = {path: name for name, path in book.shipped.items()}
    for path, absolute in zip(book.paths, book.absolute_paths, strict=True):
        yield names.get(path) or names.get(absolute) or quoted(path_of(path) if path_of else absolute)


def _given(given: Given) -> list[str]:
    """Its statements as they were written, with their own indentation, but with names in place of labels."""
    first, last = given.body[0].span, given.body[-1].span
    lines = [given.texts.line(first.file, number) for number in range(first.line, last.end_line + 1)]
    lines = edited(lines, respelt(given.body, given.texts), first.line)
    if first.line == given.span.line:
        return [f"given: {lines[0][first.column - 1 :]}", *lines[1:]]
    return ["given:", *lines]
