"""Visit every position, nearest first, so that the way to each fault is a shortest one."""

import hashlib
from array import array
from collections import deque
from itertools import chain

from bailli.analysis.deep.clock import Clock
from bailli.analysis.deep.referee import Referee, Trail
from dsl.diagnostics import Code, Diagnostic, counted
from interpreter.engine import Position

# Together these keep the search within about 300 MB.
_MOST_WAITING_WORDS = 3_000_000
_MOST_POSITIONS = 500_000
_MOST_LINKS = 5_000_000
_WORDS_A_MOVE = 8


def _digest(position: Position) -> bytes:
    """The legal moves are hashed too, since they may depend on a value that is no longer in the slots."""
    words = array("q", [len(position.slots), *position.slots, *chain.from_iterable(position.moves)])
    return hashlib.blake2b(words, digest_size=16).digest()


def _words(position: Position) -> int:
    return len(position.slots) + _WORDS_A_MOVE * len(position.moves)


class ExhaustiveSearch:
    """Positions are numbered in the order in which they are met."""

    def __init__(self, referee: Referee, start: Position) -> None:
        self._referee, self._start = referee, start
        self._numbers: dict[bytes, int] = {}
        self._trails: list[Trail] = []
        self._sites: list[int] = []
        self._parents: list[list[int]] = []
        self._exits: list[int] = []  # where the game is over, or a move fails
        self._waiting: deque[tuple[int, Position]] = deque()
        self._waiting_words = self._links = 0
        self._number(start, None)

    @property
    def positions(self) -> int:
        return len(self._trails)

    @property
    def is_complete(self) -> bool:
        return not self._waiting

    @property
    def may_complete(self) -> bool:
        """Whether the search is likely to finish. In a large tree, most known positions are still unvisited."""
        return bool(self._exits) or len(self._waiting) < self.positions / 10

    def run(self, clock: Clock) -> None:
        """It goes on from where it stopped."""
        while self._waiting and self._expand(*self._waiting[0], clock):
            self._waiting_words -= _words(self._waiting.popleft()[1])

    def _has_room(self) -> bool:
        return (
            self._waiting_words < _MOST_WAITING_WORDS and self.positions < _MOST_POSITIONS and self._links < _MOST_LINKS
        )

    def _expand(self, number: int, position: Position, clock: Clock) -> bool:
        trail = self._trails[number]
        for move in dict.fromkeys(position.moves):
            if not (self._has_room() and clock.is_running()):
                return False
            if reached := self._referee.advance(position, trail, move):
                self._parents[self._number(reached, (trail, move))].append(number)
                self._links += 1
            else:
                self._exits.append(number)
        return True

    def _number(self, position: Position, trail: Trail) -> int:
        number = self._numbers.setdefault(_digest(position), self.positions)
        if number == self.positions:
            self._trails.append(trail)
            self._parents.append([])
            self._sites.append(0 if position.is_over else position.site.number)
            if position.is_over:
                self._exits.append(number)
            else:
                self._waiting.append((number, position))
                self._waiting_words += _words(position)
        return number

    def find_trap(self) -> None:
        """Find a position from which the game cannot end.

        An unvisited position counts as a way out, so the answer is a proof even if the search was cut short.
        """
        pending = [*self._exits, *(number for number, _ in self._waiting)]
        has_way_out = set(pending)
        while pending:
            parents = set(self._parents[pending.pop()]) - has_way_out
            has_way_out |= parents
            pending += parents
        trapped = [number for number in range(self.positions) if number not in has_way_out]
        if not trapped:
            return
        first = trapped[0]
        span = self._start.program.codebook.sites[self._sites[first]].span
        message = "the game can reach a position from which it cannot end" if first else "the game cannot end"
        note = f"proved: from {counted(len(trapped), 'position')}, no moves lead to the end"
        hint = "check the condition of the loop around this decision, and the moves that should make it true"
        diagnostic = Diagnostic(span, Code.ENDLESS, message, hint, (note,))
        self._referee.note(diagnostic.quoting(self._referee.machine.rules.texts), self._trails[first])
