"""What a seat may see, as an array of fixed shape, read straight from the slots."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from dsl import limits
from dsl.binding import Binding
from dsl.types import BUNDLE, FLAG, Bounded, Domain, Optional, Type, required
from interpreter import layout, secrecy
from interpreter.engine import Engine, Position

PUBLIC, HIDDEN = 0, -1
"""The audience of an entry, unless that is one seat."""

_MOST_ONE_HOT = 65_536  # entries for one var or zone; past that, members are given by their numbers

Slots = NDArray[np.int64]
Tensor = NDArray[np.float32]


class Part(NamedTuple):
    """A named section of the observation. `audience` says who sees each entry along its first axis."""

    name: str
    shape: tuple[int, ...]
    read: Callable[[Slots], ArrayLike]
    bounds: tuple[int, int] = (0, 1)
    audience: Sequence[int] = (PUBLIC,)


class Encoder:
    """It reads what `State.view` shows. The call stack can hold secrets, so it stays out."""

    def __init__(self, engine: Engine, spelled_ids: int, *, has_secrets: bool) -> None:
        self._slots = engine.layout.size
        # With secrets, the current decision is left out: which one it is could depend on a secret.
        parts = [*_parts(engine), *([] if has_secrets else [_decision(engine)])]
        parts = [part for part in parts if math.prod(part.shape)]
        # The dot keeps these apart from any name in the rules.
        self.shapes = {"game.seat": (engine.binding.players,), **{part.name: part.shape for part in parts}}
        if spelled_ids:
            self.shapes["game.spelled"] = (spelled_ids,)
        self.slices: dict[str, slice] = {}
        self.size = 0
        for name, shape in self.shapes.items():
            self.slices[name] = slice(self.size, self.size + math.prod(shape))
            self.size += math.prod(shape)
        self.low, self.high = np.zeros(self.size, np.float32), np.ones(self.size, np.float32)
        self.audience = np.full(self.size, PUBLIC)
        for part in parts:
            where = self.slices[part.name]
            self.low[where], self.high[where] = min(0, part.bounds[0]), max(1, part.bounds[1])
            self.audience[where] = np.repeat(part.audience, math.prod(part.shape) // len(part.audience))
        self._readers = [(self.slices[p.name], p.read) for p in parts if p.audience[0] != HIDDEN]

    def seen_by(self, seat: int) -> NDArray[np.bool_]:
        """Which entries a seat, counted from 1, may see."""
        seen: NDArray[np.bool_] = (self.audience == PUBLIC) | (self.audience == seat)
        return seen

    def encode(self, position: Position, seat: int, seen: NDArray[np.bool_], spelled: Sequence[int]) -> Tensor:
        slots = np.array(position.slots[: self._slots], np.int64)
        tensor = np.zeros(self.size, np.float32)
        for where, read in self._readers:
            tensor[where] = np.ravel(read(slots))
        if seat:
            tensor[seat - 1] = 1
        tensor[~seen] = 0
        for action in spelled:
            tensor[self.slices["game.spelled"].start + action] = 1
        return tensor

    def named(self, tensor: Tensor) -> dict[str, Tensor]:
        """Views into the tensor, not copies."""
        return {name: tensor[self.slices[name]].reshape(shape) for name, shape in self.shapes.items()}


def _parts(engine: Engine) -> Iterator[Part]:
    seats = np.arange(1, engine.binding.players + 1)
    phases = np.array([routine.number for routine in engine.rules.all_routines if routine.word == "phase"])
    yield Part("game.to_move", seats.shape, lambda slots: slots[layout.TO_MOVE] == seats)
    yield Part("game.is_over", (1,), lambda slots: slots[layout.STAGE] == layout.OVER)
    yield Part("game.phase", phases.shape, lambda slots: slots[layout.PHASE] == phases)
    for resource in engine.rules.resources:
        first = engine.layout.holding(resource.number, 1)
        bounds = (limits.SMALLEST_NUMBER if resource.signed else 0, limits.LARGEST_NUMBER)
        audience = [PUBLIC] if secrecy.sees_holding(secrecy.SPECTATOR, resource, 1) else seats.tolist()
        yield Part(resource.name, seats.shape, _reader(slice(first, first + len(seats))), bounds, audience)
    for storage, region in engine.layout.regions.items():
        if region.size:
            name = f"{storage.owner}.{storage.name}" if storage.owner else storage.name
            yield from (_zone if storage.is_zone else _var)(name, region, engine.binding)
            if storage in engine.rules.looked_at and storage.secrecy != "public":
                yield from _looks(name, region, engine.layout)


def _decision(engine: Engine) -> Part:
    """The compiler may copy a line into several sites, which share an entry."""
    sites = engine.program(traced=False).codebook.sites
    lines = {span: index for index, span in enumerate(dict.fromkeys(site.span for site in sites))}
    entries = np.arange(len(lines))

    def read(slots: Slots) -> ArrayLike:
        return np.equal(entries, -1 if slots[layout.STAGE] == layout.OVER else lines[sites[slots[layout.SITE]].span])

    return Part("game.decision", entries.shape, read)


def _reader(where: slice) -> Callable[[Slots], Slots]:
    return lambda slots: slots[where]


def _audience(region: layout.Region) -> Sequence[int]:
    if secrecy.sees_storage(secrecy.SPECTATOR, region.storage, 1):
        return [PUBLIC]
    return region.keys[0] if region.storage.owner and secrecy.sees_storage(1, region.storage, 1) else [HIDDEN]


def _members(type: Type, binding: Binding, copies: int) -> Slots | None:
    """The values of a type, if they are few enough to get an entry each."""
    low, high = binding.interval(type)
    return np.arange(low, high + 1) if (high - low + 1) * copies <= _MOST_ONE_HOT else None


def _var(name: str, region: layout.Region, binding: Binding) -> Iterator[Part]:
    type, shape, audience = region.storage.type, tuple(map(len, region.keys)), _audience(region)
    read = _reader(slice(region.start, region.start + region.size))
    members = _members(type, binding, region.size) if isinstance(required(type), Domain) else None
    if type is BUNDLE:
        yield Part(name, (*shape, region.width), read, (limits.SMALLEST_NUMBER, limits.LARGEST_NUMBER), audience)
    elif members is not None:
        yield Part(name, (*shape, len(members)), lambda slots: read(slots)[:, None] == members, audience=audience)
    elif isinstance(type, Optional):
        none, bounds = layout.none_code(type), binding.interval(type)
        yield Part(name, shape or (1,), lambda slots: read(slots) * (read(slots) != none), bounds, audience)
        yield Part(f"{name}.is_set", shape or (1,), lambda slots: read(slots) != none, audience=audience)
    else:
        yield Part(name, shape or (1,), read, binding.interval(type), audience)


def _zone(name: str, region: layout.Region, binding: Binding) -> Iterator[Part]:
    """Its size, which is always public; how many it holds of each value; and the values in order."""
    type, shape, audience = region.storage.type, tuple(map(len, region.keys)), _audience(region)
    capacity, where = binding.capacity(region.storage), slice(region.start, region.start + region.size)
    sizes, zones = _reader(slice(where.start, where.stop, region.width)), region.size // region.width
    yield Part(f"{name}.size", shape or (1,), sizes, (0, capacity))
    if audience[0] == HIDDEN:
        return

    def items(slots: Slots) -> Slots:
        return slots[where].reshape(zones, region.width)[:, 1 : 1 + capacity]

    low, high = binding.interval(type)
    if isinstance(type, Optional):
        low, high = min(low, layout.none_code(type)), max(high, layout.none_code(type))
    yield Part(f"{name}.order", (*shape, capacity), items, (low, high), audience)
    members = _members(type, binding, zones) if isinstance(type, Domain | Bounded) or type is FLAG else None
    if members is not None:
        places, values = np.arange(capacity), len(members)
        offsets = np.arange(zones)[:, None] * values - low

        def counts(slots: Slots) -> ArrayLike:
            return np.bincount((items(slots) + offsets)[places < sizes(slots)[:, None]], minlength=zones * values)

        yield Part(name, (*shape, values), counts, (0, capacity), audience)


def _looks(name: str, region: layout.Region, state_layout: layout.Layout) -> Iterator[Part]:
    """For each seat, which places of the zone it has looked at, and the values that lie there."""
    binding, storage = state_layout.binding, region.storage
    seats, capacity = range(1, binding.players + 1), binding.capacity(storage)
    shape = (len(seats), *map(len, region.keys), capacity)

    def row(slots: Slots, offset: int) -> Slots:
        return slots[region.start : region.start + region.size].reshape(-1, region.width)[:, offset : offset + capacity]

    def is_seen(slots: Slots) -> NDArray[np.bool_]:
        rows = (state_layout.seen_row(storage, seat) for seat in seats)
        return np.array([row(slots, offset) & bit != 0 for offset, bit in rows])

    yield Part(f"{name}.is_seen", shape, is_seen, audience=seats)
    yield Part(
        f"{name}.seen", shape, lambda slots: is_seen(slots) * row(slots, 1), binding.interval(storage.type), seats
    )
