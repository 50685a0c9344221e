"""Tell a script that fails about the moves that were made for it, since its game may not be the one that was meant."""

from collections.abc import Sequence
from itertools import groupby

from bailli.core.history import Moved
from bailli.core.inner_game import InnerGame
from bailli.core.playthroughs.script import Scenario, Step, place_of
from dsl.diagnostics import Code, Diagnostic, counted, listing

_DEPEND_ON_THE_GAME = (Code.ILLEGAL_MOVE, Code.EXPECTATION, Code.ARGUMENTS, Code.RUN_TIME)
_MOST_DRAWN = 30
_MOST_ASSUMED = 8


def with_unwritten(
    found: Diagnostic, unwritten: Sequence[tuple[Step | None, Moved]], game: InnerGame, scenario: Scenario
) -> Diagnostic:
    # A table keeps its games with manual chance, and shows their faults to every player.
    if found.code not in _DEPEND_ON_THE_GAME or scenario.header.manual_chance:
        return found
    last = [move for step, move in unwritten if move.seat and step and place_of(step).line == found.line]
    if last:
        moves = [f"`{game.wording.seat(move.seat)}: {move.text}`" for move in last[-_MOST_ASSUMED:]]
        found = found.noting(f"just before it, the script is taken to leave out {listing(moves)}")
    drawn = [(step, move) for step, move in unwritten if not move.seat]
    if not drawn:
        return found
    notes = [
        f"{counted(len(drawn), 'chance move')} that the script does not give came from seed {scenario.header.seed}"
    ]
    for step, moves_before in groupby(drawn[:_MOST_DRAWN], key=lambda pair: pair[0]):
        where = f"above line {place_of(step).line}" if step else "at the end"
        notes.append(f"to say what happened in your game, write lines like these {where}:")
        notes += (f"  chance: {move.text}" for _, move in moves_before)
    return found.noting(*notes, *([f"  and {len(drawn) - _MOST_DRAWN:,} more"] if drawn[_MOST_DRAWN:] else []))
