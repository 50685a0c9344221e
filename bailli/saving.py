"""Write a state as a playthrough."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from bailli.history import Entry, Given, Moved, StopAfter
from dsl.syntax.texts import quoted

if TYPE_CHECKING:
    from bailli.game import Game
    from bailli.state import State

FORMAT = 1


def dump(state: State, *pending: Entry) -> str:
    lines = [*_header(state), ""]
    opening = state._opening
    for given in opening.givens:
        lines += _given(given)
    if opening.phase:
        lines.append(
            f"start at {opening.phase}" + (f" as {state.game.seats[opening.seat - 1]}" if opening.seat else "")
        )
    if opening.stop_after:
        lines.append(f"stop after {opening.stop_after}")
    for entry in (*state._history.entries(), *pending):
        match entry:
            case Moved():
                lines.append(f"{state.game._machine.wording.seat(entry.seat)}: {entry.text}")
            case Given():
                lines += _given(entry)
            case StopAfter():
                lines.append(f"stop after {entry.phase}")
    return "\n".join(lines) + "\n"


def _header(state: State) -> Iterator[str]:
    game = state.game
    yield f"format {FORMAT}"
    yield f"game {', '.join(_references(game))}"
    yield f"rules {quoted(game._rulebook.rules.fingerprint)}"
    yield f"players {', '.join(game.seats)}"
    yield from (f"option {name} = {value}" for name, value in game._written_options())
    yield f"seed {state._seed}"
    if state._manual:
        yield "chance manual"


def _references(game: Game) -> Iterator[str]:
    names = {path: name for name, path in game._rulebook.shipped.items()}
    return (names.get(path) or quoted(path) for path in game._rulebook.absolute_paths)


def _given(given: Given) -> list[str]:
    """Its statements as they were written, since the indentation of a block is its own affair."""
    first, last = given.body[0].span, given.body[-1].span
    lines = [given.texts.line(first.file, number) for number in range(first.line, last.end_line + 1)]
    if first.line == given.span.line:
        return [f"given: {lines[0][first.column - 1 :]}", *lines[1:]]
    return ["given:", *lines]
