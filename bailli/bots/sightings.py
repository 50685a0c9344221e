"""What one seat saw of each step of a game. This is the only module of the bots that looks at true secrets.

It holds the same facts as `State.information`, as numbers, so that thousands of guesses can be tested against it.
"""

from __future__ import annotations

from array import array
from collections.abc import Iterator
from typing import NamedTuple

from bailli.core import history
from bailli.core.history import Entry, Given, Link, Moved, Opening
from bailli.core.inner_game import InnerGame
from bailli.core.inner_state import InnerState
from dsl.types import Type, as_read
from interpreter import layout, secrecy
from interpreter.codebook import EventKind, SiteKind
from interpreter.engine import Position
from interpreter.records import Observer


class Sighting(NamedTuple):
    """One step. `entry` is None for a move that the seat did not see, and `offered` lists its own next choices."""

    entry: Entry | None
    told: tuple[object, ...]
    revealed: tuple[int, ...]
    visible: array[int]
    offered: tuple[tuple[str, tuple[int, ...]], ...]


class SeatRecord(NamedTuple):
    viewer: int
    opening: Opening
    sightings: list[Sighting]

    def follows(self, earlier: SeatRecord) -> bool:
        same_start = (self.viewer, self.opening) == (earlier.viewer, earlier.opening)
        return same_start and self.sightings[: len(earlier.sightings)] == earlier.sightings


class SeatView:
    """Turns positions and steps into what one seat, counted from 1, sees of them."""

    def __init__(self, game: InnerGame, viewer: int) -> None:
        self.viewer, self._machine, self._layout = viewer, game.machine, game.engine.layout
        self._runs: dict[secrecy.Sight, list[list[int]]] = {}

    def _runs_of(self, sight: secrecy.Sight) -> list[list[int]]:
        """Slices of the state are quicker to copy than single slots."""
        if sight not in self._runs:
            runs = self._runs[sight] = []
            secret = set(secrecy.secret_slots(self._layout, sight))
            for slot in (slot for slot in self._shown_slots() if slot not in secret):
                if runs and runs[-1][1] == slot:
                    runs[-1][1] += 1
                else:
                    runs.append([slot, slot + 1])
        return self._runs[sight]

    def _shown_slots(self) -> Iterator[int]:
        """Those that a view shows to someone: not the machine's own, nor those that keep a pile's order."""
        rules, binding = self._machine.rules, self._layout.binding
        seats = range(1, binding.players + 1)
        yield from (layout.TO_MOVE, layout.PHASE)
        yield from (self._layout.holding(resource.number, seat) for resource in rules.resources for seat in seats)
        for growth in self._layout.growth.values():
            yield from range(growth.in_use, growth.in_use + 1 + growth.most)
        for storage, region in self._layout.regions.items():
            for start in range(region.start, region.start + region.size, region.width or 1):
                yield from range(start, start + (1 + binding.capacity(storage) if storage.is_zone else region.width))

    def visible(self, position: Position) -> array[int]:
        slots, seen = position.slots, [int(position.is_over), position.automa]
        sight = secrecy.sight_of(self.viewer, self._machine.engine, position)
        seen += sorted(sight.partners)
        for start, stop in self._runs_of(sight):
            seen += slots[start:stop]
        if self._machine.rules.looked_at:
            for slot in secrecy.slots_seen(self.viewer, self._layout, slots):
                seen += (slot, slots[slot])
        return array("q", seen)

    def unseen_cards(self, position: Position) -> dict[Type, list[int]]:
        """By the type of the card, the slots in zones that the seat cannot see into."""
        found: dict[Type, list[int]] = {}
        sight, slots = secrecy.sight_of(self.viewer, self._machine.engine, position), position.slots
        for storage, region in self._layout.regions.items():
            for start in range(region.start, region.start + region.size, region.width) if storage.is_zone else ():
                if slots[start] and not secrecy.sees_storage(sight, storage, region.owner_at(start)):
                    found.setdefault(as_read(storage.type), []).extend(range(start + 1, start + 1 + slots[start]))
        return found

    def watch(self, before: Position, entry: Entry) -> tuple[Sighting, Position]:
        """Take one step from a traced position. Raises `Faulty` if the rules fail."""
        observer = Observer()
        after = history.apply(self._machine, before, entry, observer)
        told: list[object] = []
        revealed: list[int] = []
        draws: list[bool] = []
        sight = secrecy.sight_of(self.viewer, self._machine.engine, before, after)
        for event, values in observer.records(self._layout):
            if event.message:
                if (shown := secrecy.message_for(self.viewer, event, values)) is not None:
                    told.append(self._machine.wording.message(event.message, shown))
            elif event.kind in (EventKind.REVEAL, EventKind.DROP):
                told.append((event.kind, event.name, *values))
                revealed += (value for value in values if isinstance(value, int))
            elif event.kind is EventKind.DRAW:
                draws.append(secrecy.sees_card(sight, self._layout, event, values))
                told.append(("draw", values[0] if draws[-1] else None))
            elif event.kind is EventKind.LOOK:
                draws.append(secrecy.sees_card(sight, self._layout, event, values))
                told.append(("look", values[0] if draws[-1] else None, *values[1:]))
                revealed += values[: draws[-1]]
        is_seen = True
        if isinstance(entry, Moved):
            is_seen = draws[0] if before.site.kind is SiteKind.DRAW else secrecy.sees_move(self.viewer, before)
        is_asked = after.seat == self.viewer
        offered = tuple((after.offer(move).name, move[1:]) for move in after.moves) if is_asked else ()
        return Sighting(entry if is_seen else None, tuple(told), tuple(revealed), self.visible(after), offered), after


class SeatRecorder:
    """Follows a game for one seat, replaying only what is new each time."""

    def __init__(self, game: InnerGame, viewer: int) -> None:
        self.seat_view, self._game = SeatView(game, viewer), game
        self._seen: tuple[Link, Position, list[Sighting]] | None = None

    def record(self, state: InnerState) -> SeatRecord | None:
        """None if a `given` may have set secrets: replaying it would give them away."""
        entries = self._seen and state.history.entries_since(self._seen[0])
        if self._seen and entries is not None:
            _, position, sightings = self._seen
        else:
            entries, sightings = state.history.entries(), []
            position = history.begin(self._game.machine, state.opening, traced=True)
        if self._game.rules.stores_secrets and (state.opening.givens or any(isinstance(e, Given) for e in entries)):
            return None
        sightings = sightings[:]
        for entry in entries:
            sighting, position = self.seat_view.watch(position, entry)
            sightings.append(sighting)
        self._seen = state.history, position, sightings
        return SeatRecord(self.seat_view.viewer, state.opening, sightings)
