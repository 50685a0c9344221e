"""Tell a game in words, by replaying it on the traced program. Playing itself keeps no log."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple

from bailli import history
from bailli.history import Moved
from dsl import limits
from dsl.types import BUNDLE
from interpreter import views
from interpreter.engine import Position
from interpreter.records import Observer
from interpreter.wording import Wording

if TYPE_CHECKING:
    from bailli.state import State

_TRANSFERS = {"lose": ("{} loses {}", "{} gives {} to {}"), "pay": ("{} pays {}", "{} pays {} to {}")}


class Line(NamedTuple):
    """A "phase" heading, a "move", something that the rules "say", or a "change" in what a player holds."""

    kind: str
    text: str
    depth: int  # how many phases are running


def narrate(state: State, viewer: int, language: str) -> list[Line]:
    lines = list(islice(_Narrator(state, viewer, language).lines(), limits.LOG_LINES + 1))
    if len(lines) > limits.LOG_LINES:
        lines[-1] = Line("say", f"The log stops here, at the limit of {limits.LOG_LINES:,} lines.", 0)
    return lines


class _Narrator:
    def __init__(self, state: State, viewer: int, language: str) -> None:
        self._state, self._viewer, self._machine = state, viewer, state.game._machine
        self._wording = Wording(self._machine.engine.binding, state.game.seats, language)
        self._observer = Observer()
        self._phases: list[Line | None] = []  # a heading waits here until its phase has something to tell

    def lines(self) -> Iterator[Line]:
        position = history.begin(self._machine, self._state._opening, True, self._observer)
        yield from self._events()
        for entry in self._state._history.entries():
            if isinstance(entry, Moved) and position.site.kind != "draw":
                yield from self._told("move", self._move(entry, position))
            position = history.apply(self._machine, position, entry, self._observer)
            yield from self._events()

    def _told(self, kind: str, text: str) -> Iterator[Line]:
        yield from filter(None, self._phases)
        self._phases = [None] * len(self._phases)
        yield Line(kind, text, len(self._phases))

    def _move(self, move: Moved, position: Position) -> str:
        wording = self._wording
        who = wording.seat(move.seat) if move.seat else wording.phrase("chance")
        if position.site.secret and not views.sees(self._viewer, "private" if move.seat else "hidden", move.seat):
            return wording.phrase("{} makes a secret move", who)
        if wording.language == "en":
            return f"{who}: {move.text}"
        values = self._state.game._notation.values(position.site.offers[move.action].types, move.words)
        action = wording.label(move.action, wording.phrase(move.action))
        return wording.phrase(
            "{}: {}", who, f"{action} {', '.join(wording.spoken(*value) for value in values)}".rstrip()
        )

    def _events(self) -> Iterator[Line]:
        wording = self._wording
        for event, values in self._observer.records(self._machine.engine.layout.resources):
            if event.message:
                yield from self._told("say", wording.message(event.message, values))
            elif event.kind == "scoring":
                self._phases = [Line("phase", wording.label("scoring", wording.phrase("Scoring")), 0)]
            elif event.kind == "phase":
                title = wording.label(event.name, event.name.replace("_", " ").capitalize())
                self._phases.append(Line("phase", title, len(self._phases)))
            elif event.kind == "phase end":
                del self._phases[-1:]
            elif event.kind == "draw":
                yield from self._told("move", self._draw(wording.spoken(values[0], event.types[0]), values[1:]))
            elif text := self._transfer(event.kind, *values):
                yield from self._told("change", text)

    def _draw(self, card: str, addresses: list[int]) -> str:
        wording = self._wording
        for address in addresses:
            region = self._machine.engine.layout.region_at(address)
            if views.sees(self._viewer, region.storage.secrecy, region.owner_at(address)):
                return wording.phrase("{}: {}", wording.phrase("chance"), f"{wording.phrase('draw')} {card}")
        return wording.phrase("chance: draw, unseen")

    def _transfer(self, verb: str, seat: int, amounts: Any, receiver: int | None = None) -> str | None:
        wording = self._wording
        is_party = self._viewer in (seat, receiver, views.REFEREE)
        seen = [n * (is_party or not r.private) for n, r in zip(amounts, self._machine.rules.resources, strict=True)]
        if not any(seen):
            return None
        phrase = _TRANSFERS[verb][bool(receiver)] if verb in _TRANSFERS else "{} gains {}"
        return wording.phrase(phrase, wording.seat(seat), wording.spoken(seen, BUNDLE), wording.seat(receiver or 0))
