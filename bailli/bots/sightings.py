"""What one seat saw of each step of a game. This is the only module of the bots that looks at true secrets.

It holds the same facts as `State.information`, as numbers, so that thousands of guesses can be tested against it.
"""

from __future__ import annotations

from array import array
from typing import NamedTuple

from bailli.core import history
from bailli.core.game import Game
from bailli.core.history import Entry, Given, Link, Moved, Opening
from bailli.core.state import State
from interpreter import layout, views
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


def keeps_secrets(game: Game) -> bool:
    sites = game._machine.engine.program(traced=False).codebook.sites
    return _stores_secrets(game) or any(site.secret for site in sites)


def _stores_secrets(game: Game) -> bool:
    rules = game._machine.rules
    return any(r.private for r in rules.resources) or any(s.secrecy != "public" for s in rules.storages)


class SeatView:
    """Those of one seat, counted from 1."""

    def __init__(self, game: Game, viewer: int) -> None:
        self.viewer, self._machine = viewer, game._machine
        self._layout = game._machine.engine.layout
        self._runs: list[list[int]] = []
        for start, stop in self._stretches():
            if self._runs and self._runs[-1][1] == start:
                self._runs[-1][1] = stop
            else:
                self._runs.append([start, stop])

    def _stretches(self) -> list[tuple[int, int]]:
        rules, seats = self._machine.rules, range(1, self._layout.binding.players + 1)
        held = [(r.number, seat) for r in rules.resources for seat in seats if not r.private or seat == self.viewer]
        singles = [layout.TO_MOVE, layout.PHASE, *(self._layout.holding(*holding) for holding in held)]
        found = [(slot, slot + 1) for slot in singles]
        for storage, region in self._layout.regions.items():
            for start in range(region.start, region.start + region.size, region.width or 1):
                if views.sees(self.viewer, storage.secrecy, region.owner_at(start)):
                    found.append((start, start + region.width - (storage.is_zone and rules.stacks_cards)))
                elif storage.is_zone:
                    found.append((start, start + 1))
        return found

    def visible(self, position: Position) -> array[int]:
        slots, seen = position.slots, [int(position.is_over)]
        for start, stop in self._runs:
            seen += slots[start:stop]
        return array("q", seen)

    def watch(self, before: Position, entry: Entry) -> tuple[Sighting, Position]:
        """Take one step from a traced position. Raises `Faulty` if the rules fail."""
        observer = Observer()
        after = history.apply(self._machine, before, entry, observer)
        told: list[object] = []
        revealed: list[int] = []
        draws: list[bool] = []
        for event, values in observer.records(self._layout.resources):
            if event.message:
                told.append(self._machine.wording.message(event.message, values))
            elif event.kind in ("reveal", "drop"):
                told.append((event.kind, event.name, *values))
                revealed += (value for value in values if isinstance(value, int))
            elif event.kind == "draw":
                draws.append(any(map(self._sees_zone, values[1:])))
                told.append(("draw", values[0] if draws[-1] else None))
        is_seen = True
        if isinstance(entry, Moved):
            is_secret = before.site.secret and entry.seat != self.viewer
            is_seen = draws[0] if before.site.kind == "draw" else not is_secret
        is_asked = after.seat == self.viewer
        offered = tuple((after.offer(move).name, move[1:]) for move in after.moves) if is_asked else ()
        return Sighting(entry if is_seen else None, tuple(told), tuple(revealed), self.visible(after), offered), after

    def _sees_zone(self, address: int) -> bool:
        region = self._layout.region_at(address)
        return views.sees(self.viewer, region.storage.secrecy, region.owner_at(address))


class Witness:
    """Follows a game for one seat, replaying only what is new each time."""

    def __init__(self, game: Game, viewer: int) -> None:
        self.seat_view, self._game = SeatView(game, viewer), game
        self._seen: tuple[Link, Position, list[Sighting]] | None = None

    def record(self, state: State) -> SeatRecord | None:
        """None if a `given` may have set secrets: replaying it would give them away."""
        entries = self._seen and entries_since(self._seen[0], state._history)
        if self._seen and entries is not None:
            _, position, sightings = self._seen
        else:
            entries, sightings = state._history.entries(), []
            position = history.begin(self._game._machine, state._opening, traced=True)
        if _stores_secrets(self._game) and (state._opening.givens or any(isinstance(e, Given) for e in entries)):
            return None
        sightings = sightings[:]
        for entry in entries:
            sighting, position = self.seat_view.watch(position, entry)
            sightings.append(sighting)
        self._seen = state._history, position, sightings
        return SeatRecord(self.seat_view.viewer, state._opening, sightings)


def entries_since(earlier: Link, latest: Link) -> list[Entry] | None:
    """None unless the latest history grew from the earlier one."""
    entries: list[Entry] = []
    for link in latest.backwards():
        if link is earlier:
            return entries[::-1]
        if link.length <= earlier.length or link.entry is None:
            break
        entries.append(link.entry)
    return None
