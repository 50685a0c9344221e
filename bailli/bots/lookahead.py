"""Play on at random from a position, and see who is then ahead."""

from __future__ import annotations

from bailli.core.inner_game import InnerGame
from dsl.diagnostics import Faulty
from interpreter import bulk, layout
from interpreter.backends.python import Trap
from interpreter.chance import Picker
from interpreter.engine import Position

Ranking = tuple[list[int], list[tuple[int, ...]]]
"""By seat: the scores, and the keys that order the players."""


class Lookahead:
    """`decisions` counts the moves that it has imagined."""

    def __init__(self, game: InnerGame, picker: Picker, horizon: int) -> None:
        self._game, self._machine, self._picker, self._horizon = game, game.machine, picker, horizon
        self._bulk: bulk.Bulk | None = None
        self._scores_early = "scoring" in game.rules.stages
        self.decisions = 0

    def ranking(self, position: Position) -> Ranking | None:
        """At the end of the game, or at the horizon as if the game ended there. None if the rules fail on the way."""
        try:
            slots = self._played_on(position)
            if self._scores_early and slots[layout.STAGE] == layout.PLAY:
                slots = self._scored(position._replace(slots=slots))
            return self._machine.engine.ranking(slots)
        except (bulk.Failed, Faulty, Trap):
            return None

    def _played_on(self, position: Position) -> list[int]:
        if position.is_over:
            return position.slots
        if not position.program.traced:
            self._bulk = self._bulk or self._game.bulk()
            slots, decisions, _ = self._bulk.rollout(position, self._picker.pick(2**31), self._horizon)
            self.decisions += decisions
            return slots
        for _ in range(self._horizon):
            position = self._machine.play(position, position.moves[self._picker.pick(len(position.moves))])
            self.decisions += 1
            if position.is_over:
                break
        return position.slots

    def _scored(self, position: Position) -> list[int]:
        try:
            return self._machine.scored(position).slots
        except Faulty:
            self._scores_early = False  # it counts on something that holds only at the true end
            return position.slots
