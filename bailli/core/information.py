"""All that a seat has seen of a game, in order: what it was told, what changed before its eyes, and its choices."""

from __future__ import annotations

import copy
import json
from collections.abc import Iterator
from typing import Any, NamedTuple

from bailli.core.history import Entry, Moved
from bailli.core.inner_state import InnerState
from bailli.core.log import Line, Narrator
from dsl.source import Span
from interpreter import views
from interpreter.engine import Position
from interpreter.records import Observer


class RecalledMove(NamedTuple):
    """`move` is None if the viewer did not see it. `text` is all that the viewer learnt at this step."""

    seat: int
    asked_at: Span
    move: Moved | None
    text: str


class Recall(Narrator):
    """What one viewer has seen up to a point of a game. It never changes once made, so branches share it."""

    def __init__(self, state: InnerState, viewer: int) -> None:
        """At the game's start."""
        super().__init__(state, viewer, "en")
        *_, self._link = state.history.backwards()
        self._seen = self._facts_of(state.position._replace(slots=self._machine.engine.first_slots))
        self.text = "\n".join(self._witness(*self.opening()))
        self.moves: list[RecalledMove] = []

    def up_to(self, state: InnerState) -> Recall:
        """`state` must follow from the one that this recalls."""
        later = copy.copy(self)
        later.catch_up(state)
        return later

    def catch_up(self, state: InnerState) -> None:
        """Only on a fresh copy, since branches share the original."""
        entries = state.history.entries_since(self._link)
        assert entries is not None
        self._link, self._phases, self._observer = state.history, self._phases[:], Observer()
        self.moves = self.moves[:]
        self.text = "\n".join([self.text, *(line for entry in entries for line in self._follow(entry))])

    def _follow(self, entry: Entry) -> list[str]:
        before = self._position
        lines = self._witness(*self.step(before, entry))
        if isinstance(entry, Moved):
            seen = entry if self.saw_move else None
            self.moves.append(RecalledMove(before.mover, before.site.span, seen, "\n".join(lines)))
        return lines

    def _witness(self, told: list[Line], position: Position) -> list[str]:
        before, now = self._seen, self._facts_of(position)
        self._position, self._seen = position, now
        lines = [line.text for line in told]
        lines += (f"{p[1:]} = {json.dumps(now.get(p))}" for p in before | now if before.get(p) != now.get(p))
        if position.seat and position.seat == self._viewer:
            lines.append(f"? {'; '.join(map(str, self._state.game.notation.moves(position)))}")
        elif not position.is_paused:
            mover = self._machine.wording.seat(position.mover)
            lines.append("the game is over" if position.is_over else f"? {mover}")
        return lines

    def _facts_of(self, position: Position) -> dict[str, object]:
        return dict(_facts("", views.stored(self._machine, position, self._viewer)))


def _facts(path: str, value: Any) -> Iterator[tuple[str, Any]]:
    if path == ".players":
        value = {player["name"]: player for player in value}
    if isinstance(value, dict) and value:
        for key, inner in value.items():
            yield from _facts(f"{path}.{key}", inner)
    else:
        yield path, value
