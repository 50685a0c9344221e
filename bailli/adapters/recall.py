"""`State.information`, worked out a move at a time. Solvers ask for it at every node, where a replay is too slow."""

from __future__ import annotations

import copy
import json
from collections.abc import Iterable
from itertools import islice, takewhile

from bailli import history
from bailli.history import Entry, Moved
from bailli.information import _facts
from bailli.narration import Line, Narrator
from bailli.state import State
from dsl import limits
from interpreter import views
from interpreter.engine import Position
from interpreter.records import Observer


class Recall(Narrator):
    """What one viewer has seen up to a point of a game. It never changes once made, so branches share it."""

    def __init__(self, state: State, viewer: int) -> None:
        super().__init__(state, viewer, "en")
        *_, self._link = state._history.backwards()
        self._position = history.begin(self._machine, state._opening, True, self._observer)
        self._seen = self._facts_of(self._position._replace(slots=self._machine.engine.first_slots))
        self.text = "\n".join(self._lines([]))

    def up_to(self, state: State) -> Recall:
        """`state` must follow from the one that this recalls."""
        links = list(takewhile(lambda link: link is not self._link, state._history.backwards()))
        if not links:
            return self
        later = copy.copy(self)
        later._link, later._phases, later._observer = state._history, self._phases[:], Observer()
        lines = [line for link in reversed(links) if link.entry for line in later._witness(link.entry)]
        later.text = "\n".join([self.text, *lines])
        return later

    def _witness(self, entry: Entry) -> list[str]:
        told: list[Line] = []
        if isinstance(entry, Moved) and self._position.site.kind != "draw":
            told += self._told("move", self._move(entry, self._position))
        self._position = history.apply(self._machine, self._position, entry, self._observer)
        return self._lines(told)

    def _lines(self, told: Iterable[Line]) -> list[str]:
        position, before = self._position, self._seen
        lines = [line.text for line in (*told, *islice(self._events(), limits.LOG_LINES + 1))]
        now = self._seen = self._facts_of(position)
        lines += (f"{p[1:]} = {json.dumps(now.get(p))}" for p in before | now if before.get(p) != now.get(p))
        if position.seat and position.seat == self._viewer:
            return [*lines, f"? {'; '.join(map(str, self._state.game._notation.moves(position)))}"]
        return [*lines, "the game is over" if position.is_over else f"? {self._machine.wording.seat(position.seat)}"]

    def _facts_of(self, position: Position) -> dict[str, object]:
        return dict(_facts("", views.view(self._machine, position, self._viewer)))
