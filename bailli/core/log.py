"""Tell a game in words, by replaying it on the traced program. Playing itself keeps no log."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, NamedTuple

from bailli.core import history
from bailli.core.history import Entry, Moved
from bailli.core.inner_game import InnerGame
from bailli.core.inner_state import InnerState
from dsl import limits
from dsl.types import BUNDLE, Type
from interpreter import secrecy
from interpreter.catalogue import ENGLISH, catalogue_for, translatable
from interpreter.codebook import Event, EventKind, SiteKind
from interpreter.engine import Position
from interpreter.records import Observer
from interpreter.wording import Wording

_TO_SUPPLY = translatable({EventKind.LOSE: "{} loses {}", EventKind.PAY: "{} pays {}"})
_TO_PLAYER = translatable({EventKind.LOSE: "{} gives {} to {}", EventKind.PAY: "{} pays {} to {}"})
_REVEALS = translatable(
    {EventKind.REVEAL: "{} reveals: {}", EventKind.DROP: "{} reveals {}, which is no longer legal and is dropped"}
)


class Line(NamedTuple):
    """A "phase" heading, a "move", something that the rules "say", or a "change" in what a player holds."""

    kind: str
    text: str
    depth: int  # how many phases are running
    follows: bool = False  # it results from the move or the `say` above it
    before: Position | None = None  # for a player's move, where it was made


def labelled_languages(game: InnerGame) -> list[str]:
    return sorted({ENGLISH, *game.rules.translations})


def narrate(state: InnerState, viewer: int, language: str) -> list[Line]:
    told = (line for lines, _ in Narrator(state, viewer, language).steps() for line in lines)
    lines = list(islice(told, limits.LOG_LINES + 1))
    if len(lines) > limits.LOG_LINES:
        text = catalogue_for(language).phrase("The log stops here, at the limit of {} lines.", f"{limits.LOG_LINES:,}")
        lines[-1] = Line("say", text, 0)
    return lines


class Narrator:
    def __init__(self, state: InnerState, viewer: int, language: str) -> None:
        self._state, self._viewer, self._machine = state, viewer, state.game.machine
        self._wording = Wording(self._machine.engine.binding, state.game.seats, language)
        self._observer = Observer()
        self._phases: list[Line | None] = []  # a heading waits here until its phase has something to tell
        self._cause: str | None = None  # the kind of line that the next ones follow from
        self._open_moves = 0  # a move may ask for others, and goes on after them
        self.saw_move: bool | None = None  # of the latest step; for a draw, its first card tells

    def steps(self) -> Iterator[tuple[list[Line], Position]]:
        """What is told of the opening, then of each entry of the history, with the position that it leads to."""
        lines, position = self.opening()
        yield lines, position
        for entry in self._state.history.entries():
            lines, position = self.step(position, entry)
            yield lines, position

    def opening(self) -> tuple[list[Line], Position]:
        position = history.begin(self._machine, self._state.opening, True, self._observer)
        return list(islice(self._events(position), limits.LOG_LINES + 1)), position

    def step(self, position: Position, entry: Entry) -> tuple[list[Line], Position]:
        lines: list[Line] = []
        self.saw_move = None
        if isinstance(entry, Moved) and position.site.kind is not SiteKind.DRAW:
            self.saw_move = secrecy.sees_move(self._viewer, position)
            lines += self._told("move", self._move(entry, position), position if entry.seat else None)
        after = history.apply(self._machine, position, entry, self._observer)
        return [*lines, *islice(self._events(position, after), limits.LOG_LINES + 1)], after

    def _told(self, kind: str, text: str, before: Position | None = None) -> Iterator[Line]:
        yield from filter(None, self._phases)
        self._phases = [None] * len(self._phases)
        follows = kind != "move" and (self._cause == "move" or (self._cause == "say" and kind == "change"))
        if not follows and kind != "change":
            self._cause = kind
        yield Line(kind, text, len(self._phases), follows, before)

    def _move(self, move: Moved, position: Position) -> str:
        wording = self._wording
        who = wording.seat(position.mover) if position.mover else wording.phrase("chance")
        if not secrecy.sees_move(self._viewer, position):
            return wording.phrase("{} makes a secret move", who)
        values = self._state.game.notation.values(position.site.offers[move.action].types, move.words)
        return wording.phrase("{}: {}", who, self._action(move.action, values))

    def _action(self, name: str, values: Iterable[tuple[Any, Type]]) -> str:
        """In English, as a playthrough writes it; in another language, with its labels."""
        wording = self._wording
        if wording.language == ENGLISH:
            return f"{name} {', '.join(wording.written(*value) for value in values)}".rstrip()
        return f"{wording.action(name)} {', '.join(wording.spoken(*v) for v in values)}".rstrip()

    def _events(self, *positions: Position) -> Iterator[Line]:
        wording, sight = self._wording, secrecy.sight_of(self._viewer, self._machine.engine, *positions)
        for event, values in self._observer.records(self._machine.engine.layout):
            if event.kind in (EventKind.PHASE, EventKind.PHASE_END, EventKind.SCORING):
                self._cause, self._open_moves = None, 0
            elif event.kind is EventKind.MOVE_START:
                self._open_moves += 1
            elif event.kind is EventKind.MOVE_END:
                self._open_moves = max(0, self._open_moves - 1)
                self._cause = "move" if self._open_moves else None
            if event.message:
                if (shown := secrecy.message_for(self._viewer, event, values)) is not None:
                    yield from self._told("say", self._said(event, wording.message(event.message, shown), values))
            elif event.kind is EventKind.SCORING:
                self._phases = [Line("phase", wording.label("scoring", wording.phrase("Scoring")), 0)]
            elif event.kind is EventKind.PHASE:
                title = wording.label(event.name, event.name.replace("_", " ").capitalize())
                self._phases.append(Line("phase", title, len(self._phases)))
            elif event.kind is EventKind.PHASE_END:
                del self._phases[-1:]
            elif event.kind in _REVEALS:
                action = self._action(event.name, zip(values[1:], event.types[1:], strict=True))
                yield from self._told("move", wording.phrase(_REVEALS[event.kind], wording.seat(values[0]), action))
            elif event.kind in (EventKind.DRAW, EventKind.LOOK):
                is_seen = secrecy.sees_card(sight, self._machine.engine.layout, event, values)
                self.saw_move = is_seen if self.saw_move is None else self.saw_move
                card = wording.spoken(values[0], event.types[0]) if is_seen else None
                line = self._draw(card) if event.kind is EventKind.DRAW else self._look(card, *values[1:])
                yield from self._told("change", line)
            elif values and (text := self._transfer(event.kind, *values)):
                yield from self._told("change", text)

    def _said(self, event: Event, text: str, values: list[Any]) -> str:
        """Only the referee learns who is told, since that may be a secret too."""
        if event.kind is not EventKind.TELL or self._viewer != secrecy.REFEREE:
            return text
        return self._wording.phrase("(to {}) {}", self._wording.spoken(values[-1], event.types[-1]), text)

    def _draw(self, card: str | None) -> str:
        wording = self._wording
        if card is not None:
            return wording.phrase("{}: {}", wording.phrase("chance"), f"{wording.verb('draw')} {card}")
        return wording.phrase("chance: draw, unseen")

    def _look(self, card: str | None, address: int, seat: int, place: int) -> str:
        wording, layout = self._wording, self._machine.engine.layout
        region = layout.region_at(address)
        pile = wording.label(region.storage.name)
        if keys := region.keys_at(address):
            pile = f"{pile} ({', '.join(map(wording.spoken, keys, region.storage.keys))})"
        text = wording.phrase("{} looks at card {} of {}", wording.seat(seat), place, pile)
        return text if card is None else wording.phrase("{}: {}", text, card)

    def _transfer(self, verb: EventKind, seat: int, amounts: Any, receiver: int | None = None) -> str | None:
        wording = self._wording
        parties = [seat, receiver] if receiver else [seat]
        seen = [
            amount * any(secrecy.sees_holding(self._viewer, resource, party) for party in parties)
            for amount, resource in zip(amounts, self._machine.rules.resources, strict=True)
        ]
        if not any(seen):
            return None
        phrase = (_TO_PLAYER if receiver else _TO_SUPPLY).get(verb, translatable("{} gains {}"))
        return wording.phrase(phrase, wording.seat(seat), wording.spoken(seen, BUNDLE), wording.seat(receiver or 0))
