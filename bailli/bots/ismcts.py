"""Information-set Monte Carlo tree search: a player's choice may depend only on what that player can see."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from functools import cached_property

from bailli.bots.evaluation import Evaluator
from bailli.bots.search import Searcher, Tally
from bailli.bots.sightings import SeatView
from dsl.diagnostics import Faulty
from interpreter.codebook import SiteKind
from interpreter.engine import Position


class IsmctsBot(Searcher):
    """All the worlds share one table of decisions, told apart by the moves that the mover saw and by their view."""

    @cached_property
    def _seat_views(self) -> list[SeatView]:
        return [SeatView(self._game, seat + 1) for seat in range(self._game.players)]

    def _search(self, worlds: list[Position], evaluator: Evaluator, budget: Iterator[int]) -> int:
        root, table = Tally(len(worlds[0].moves)), dict[Hashable, Tally]()
        for _ in budget:
            self._iterate(root, table, worlds[self._picker.pick(len(worlds))], evaluator)
        return max(range(len(root.visits)), key=root.standing)

    def _iterate(self, root: Tally, table: dict[Hashable, Tally], position: Position, evaluator: Evaluator) -> None:
        path: list[tuple[Tally, int, int]] = []
        # By seat, a hash of the moves that it has seen since the root. What it saw of a draw shows in its view.
        seen = [0] * self._game.players
        try:
            for depth in range(self._horizon):
                seat, moves, site, is_new = position.seat, position.moves, position.site, False
                if seat:
                    tally = root
                    if depth:
                        view = self._seat_views[seat - 1].visible(position).tobytes()
                        key = seat, len(moves), hash((seen[seat - 1], view, *moves))
                        is_new = key not in table
                        tally = table[key] = table.get(key) or Tally(len(moves))
                    index = tally.select(self._picker, self._exploration)
                    path.append((tally, index, seat - 1))
                else:
                    index = self._picker.pick(len(moves))
                is_public = not site.secret and site.kind is not SiteKind.DRAW
                seen = [hash((own, moves[index] if is_public or s == seat else ())) for s, own in enumerate(seen, 1)]
                evaluator.decisions += 1
                position = self._machine.play(position, moves[index])
                if is_new or position.is_over:
                    break
            rewards = evaluator.rewards(position, len(path))
        except Faulty:
            rewards = evaluator.neutral
        for tally, index, mover in path:
            tally.add(index, rewards[mover])
