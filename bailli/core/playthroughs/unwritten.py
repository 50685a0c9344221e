"""Tell a script that fails about the moves that were made for it, since its game may not be the one that was meant."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from bailli.core.history import Link, Moved
from bailli.core.inner_game import InnerGame
from bailli.core.playthroughs.script import Scenario, Step, place_of
from dsl.diagnostics import Code, Diagnostic, counted, listing

_DEPEND_ON_THE_GAME = (Code.ILLEGAL_MOVE, Code.EXPECTATION, Code.ARGUMENTS, Code.RUN_TIME)
_MOST_DRAWN = 30
_MOST_ASSUMED = 8


class Unwritten(NamedTuple):
    """A move that was made before this step, or after the last one."""

    before: Step | None
    move: Moved
    link: Link

    def was_forced(self, game: InnerGame) -> bool:
        assert self.link.earlier
        return len(set(self.link.earlier.position(game.machine).moves)) == 1


def with_unwritten(
    found: Diagnostic, unwritten: Sequence[Unwritten], game: InnerGame, scenario: Scenario
) -> Diagnostic:
    # A table keeps its games with manual chance, and shows their faults to every player.
    if found.code not in _DEPEND_ON_THE_GAME or scenario.header.manual_chance:
        return found
    if last := [u.move for u in unwritten if u.move.seat and u.before and place_of(u.before).line == found.line]:
        moves = [f"`{game.wording.seat(move.seat)}: {move.text}`" for move in last[-_MOST_ASSUMED:]]
        found = found.noting(f"just before it, the script is taken to leave out {listing(moves)}")
    drawn = [each for each in unwritten if not each.move.seat]
    shown = drawn[:_MOST_DRAWN]
    if all(each.was_forced(game) for each in shown):
        return found
    notes = [
        f"{counted(len(drawn), 'chance move')} that the script does not give came from seed {scenario.header.seed}"
    ]
    for step, moves_before in groupby(shown, key=lambda each: each.before):
        where = f"above line {place_of(step).line}" if step else "at the end"
        notes.append(f"to say what happened in your game, write lines like these {where}:")
        notes += (f"  chance: {each.move.text}" for each in moves_before)
    return found.noting(*notes, *([f"  and {len(drawn) - len(shown):,} more"] if len(drawn) > len(shown) else []))
