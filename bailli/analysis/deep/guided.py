"""Steer play towards what has not been seen yet.

Uniformly random play stays near average positions. So each game leans to its own random set of actions, prefers the
moves tried least, and often starts from a lead: a position that reached a new rule, or a new highest or lowest value.
"""

import operator
import random
from collections import Counter
from collections.abc import Callable
from itertools import compress, count
from typing import NamedTuple

from bailli.analysis.deep.clock import Clock
from bailli.analysis.deep.endless import EndlessGameSearch
from bailli.analysis.deep.referee import Referee, Trail
from interpreter.engine import MoveCode, Position

_LONGEST_GAME = 2000
_SHORT_TRY = 40
_DEEPEST_LEAD = 10_000
_MOST_LEAD_WORDS = 5_000_000
_MOST_MOVES_COUNTED = 200_000
_TASTES = (0.001, 0.05, 1.0, 1.0, 20.0, 1000.0)

Style = Callable[[Position], MoveCode]


class _Lead(NamedTuple):
    position: Position
    trail: Trail
    depth: int


class GuidedSearch:
    def __init__(self, referee: Referee, start: Position, follower: EndlessGameSearch) -> None:
        self._referee, self._follower, self._start = referee, follower, _Lead(start, None, 0)
        self._random = random.Random(0)
        self._tried: Counter[MoveCode] = Counter()
        self._offers_taken: set[int] = set()
        values = start.slots[: start.program.layout.size]
        self._records = [(operator.gt, values[:]), (operator.lt, values[:])]
        self._most_leads = _MOST_LEAD_WORDS // len(start.slots)
        self._rule_leads: list[_Lead] = []
        self._record_leads: dict[object, _Lead] = {}
        self.moves = 0

    def run(self, clock: Clock) -> None:
        for style in (self._first, self._last):
            self._play(self._start, style, clock)
        while clock.is_running():
            self._play(self._some_lead() if self._random.random() < 0.5 else self._start, self._new_style(), clock)
            # Short tries climb from record to record faster than whole games do.
            for _ in range(8):
                self._play(self._some_lead(), self._new_style(), clock, _SHORT_TRY)

    def _some_lead(self) -> _Lead:
        """The latest leads were the hardest to find, so they are taken most often."""
        leads = self._random.choice([self._rule_leads, list(self._record_leads.values())]) or [self._start]
        return leads[-1 - int(len(leads) * self._random.random() ** 3)]

    @staticmethod
    def _first(position: Position) -> MoveCode:
        return position.moves[0]

    @staticmethod
    def _last(position: Position) -> MoveCode:
        return position.moves[-1]

    def _new_style(self) -> Style:
        chooser, tried = self._random, self._tried
        tastes: dict[object, float] = {}
        by_argument, by_seat, is_curious = (chooser.random() < 0.5 for _ in range(3))

        def weight(move: MoveCode, seat: int) -> float:
            key = (move if by_argument else move[0], by_seat and seat)
            taste = tastes.get(key) or tastes.setdefault(key, chooser.choice(_TASTES))
            return taste**0.25 / (1 + tried[move]) ** 2 if is_curious else taste

        def style(position: Position) -> MoveCode:
            if max(len(tastes), len(tried)) > _MOST_MOVES_COUNTED:
                tastes.clear()
                tried.clear()
            moves = [move for move in position.moves if move[0] not in self._offers_taken] or position.moves
            return chooser.choices(moves, [weight(move, position.seat) for move in moves])[0]

        return style

    def _play(self, lead: _Lead, style: Style, clock: Clock, length: int = _LONGEST_GAME) -> None:
        position, trail, first = lead
        for depth in range(first + 1, first + length + 1):
            if not clock.is_running():
                return
            self.moves += 1
            move, passed = style(position), self._referee.points_passed
            self._tried[move] += 1
            self._offers_taken.add(move[0])
            reached = self._referee.advance(position, trail, move)
            if reached is None or reached.is_over:
                return
            position, trail = reached, (trail, move)
            if depth < _DEEPEST_LEAD:
                self._keep(_Lead(position, trail, depth), reaches_rule=self._referee.points_passed > passed)
        if length == _LONGEST_GAME:
            self._follower.follow(trail)

    def _keep(self, lead: _Lead, *, reaches_rule: bool) -> None:
        slots = lead.position.slots
        has_room = len(self._rule_leads) + len(self._record_leads) < self._most_leads
        if reaches_rule and has_room:
            self._rule_leads.append(lead)
        for beats, records in self._records:
            for slot in compress(count(), map(beats, slots, records)):
                records[slot] = slots[slot]
                if self._record_leads.pop((beats, slot), None) or has_room:
                    self._record_leads[beats, slot] = lead
