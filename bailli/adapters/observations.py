"""What a seat may see, as an array of fixed shape, read straight from the slots."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from dsl import limits, model
from dsl.binding import Binding
from dsl.lint.secret_levels import Level
from dsl.types import BUNDLE, FLAG, Bounded, Collection, Domain, Optional, Pair, Type, as_read, grows, required
from interpreter import layout, secrecy, stack
from interpreter.engine import Engine, Position
from interpreter.secret_flow import flow_of

_MOST_ONE_HOT = 65_536  # entries for one var or zone; past that, members are given by their numbers

Slots = NDArray[np.int64]
Tensor = NDArray[np.float32]
Mask = NDArray[np.bool_]
Audience = Callable[[secrecy.Sight], Sequence[bool]]
"""Whether a viewer sees each entry along the first axis of a part."""


class Part(NamedTuple):
    """A named section of the observation. With no `audience`, it is public."""

    name: str
    shape: tuple[int, ...]
    read: Callable[[Any], ArrayLike]  # from the slots, or from the value of a local
    bounds: tuple[int, int] = (0, 1)
    audience: Audience | None = None


class Encoder:
    """It reads what `State.view` shows."""

    def __init__(self, engine: Engine, spelled_ids: int, *, has_secrets: bool, local_names: bool | None) -> None:
        self._engine = engine
        # With secrets, the current decision is left out: which one it is could depend on a secret.
        stored = [*_parts(engine), *([] if has_secrets else [_decision(engine)])]
        stored = [part for part in stored if math.prod(part.shape)]
        held = _held_parts(engine, local_names)
        self._parts = {part.name: part for parts in (stored, *held.values()) for part in parts}
        # The dot keeps these apart from any name in the rules.
        self.shapes = {"game.seat": (engine.binding.players,), **{part.name: part.shape for part in stored}}
        if spelled_ids:
            self.shapes["game.spelled"] = (spelled_ids,)
        self.shapes |= {part.name: part.shape for parts in held.values() for part in parts}
        self.slices: dict[str, slice] = {}
        self.size = 0
        for name, shape in self.shapes.items():
            self.slices[name] = slice(self.size, self.size + math.prod(shape))
            self.size += math.prod(shape)
        self.low, self.high = np.zeros(self.size, np.float32), np.ones(self.size, np.float32)
        for part in self._parts.values():
            where = self.slices[part.name]
            self.low[where], self.high[where] = min(0, part.bounds[0]), max(1, part.bounds[1])
        self._readers = [(self.slices[part.name], part.read) for part in stored]
        self._held = {local: [(self.slices[part.name], part.read) for part in parts] for local, parts in held.items()}
        self._masks: dict[secrecy.Sight, Mask] = {}

    def seen_by(self, viewer: int, position: Position) -> Mask:
        sight = secrecy.sight_of(viewer, self._engine, position)
        if sight not in self._masks:
            mask = np.ones(self.size, np.bool_)
            for name, part in self._parts.items():
                if part.audience:
                    rows = part.audience(sight)
                    mask[self.slices[name]] = np.repeat(rows, math.prod(part.shape) // len(rows))
            self._masks[sight] = mask
        return self._masks[sight]

    def encode(self, position: Position, viewer: int, spelled: Sequence[int]) -> Tensor:
        slots = np.array(position.slots[: self._engine.layout.size], np.int64)
        tensor = np.zeros(self.size, np.float32)
        for where, read in self._readers:
            tensor[where] = np.ravel(read(slots))
        if viewer:
            tensor[viewer - 1] = 1
        tensor[~self.seen_by(viewer, position)] = 0
        for local, value in secrecy.locals_seen(viewer, position).items() if self._held else ():
            for where, read in self._held.get(local, ()):
                tensor[where] = 0 if value is None else np.ravel(read(value))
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
        audience = partial(_holders_seen, resource, len(seats))
        yield Part(resource.name, seats.shape, _reader(slice(first, first + len(seats))), bounds, audience)
    for board in engine.layout.growth:
        yield from _spaces_in_use(board, engine.layout)
    for storage, region in engine.layout.regions.items():
        if region.size:
            name = f"{storage.owner}.{storage.name}" if storage.owner else storage.name
            yield from (_zone if storage.is_zone else _var)(name, region, engine.binding)
            if storage in engine.rules.looked_at and not secrecy.is_public(storage):
                yield from _looks(name, region, engine.layout)


def _spaces_in_use(domain: Domain, state_layout: layout.Layout) -> Iterator[Part]:
    """Where each entry of a growing board's vars lies. Entry 0 stands for all the spaces that are not in use."""
    growth, board = state_layout.growth[domain], state_layout.binding.board(domain)

    def places(slots: Slots) -> ArrayLike:
        spaces = slots[growth.in_use + 1 : growth.in_use + 1 + growth.most]
        return [(0, 0), *((board.column(space), board.row(space)) if space else (0, 0) for space in spaces)]

    entries = np.arange(growth.most + 1)
    yield Part(
        f"{domain}.spaces.is_used", entries.shape, lambda slots: (entries > 0) & (entries <= slots[growth.in_use])
    )
    yield Part(f"{domain}.spaces.place", (len(entries), 2), places, (board.low, -board.low))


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


def _holders_seen(resource: model.Resource, players: int, sight: secrecy.Sight) -> list[bool]:
    return [secrecy.sees_holding(sight.viewer, resource, seat) for seat in range(1, players + 1)]


def _audience(region: layout.Region) -> Audience:
    owners = region.keys[0] if region.storage.owner else [0]
    return lambda sight: [secrecy.sees_storage(sight, region.storage, owner) for owner in owners]


def _members(type: Type, binding: Binding, copies: int) -> Slots | None:
    """The values of a type, if they are few enough to get an entry each."""
    low, high = binding.interval(type)
    return np.arange(low, high + 1) if (high - low + 1) * copies <= _MOST_ONE_HOT and not grows(type) else None


def _var(name: str, region: layout.Region, binding: Binding) -> Iterator[Part]:
    type, shape, audience = region.storage.type, tuple(map(len, region.keys)), _audience(region)
    read = _reader(slice(region.start, region.start + region.size))
    members = _members(type, binding, region.size) if isinstance(required(type), Domain) else None
    if type is BUNDLE:
        yield Part(name, (*shape, region.width), read, (limits.SMALLEST_NUMBER, limits.LARGEST_NUMBER), audience)
    elif isinstance(pair := required(type), Pair):
        ends = [end for half in pair.halves for end in binding.interval(half)]
        yield Part(name, (*shape, region.width), read, (min(ends), max(ends)), audience)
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
    if not secrecy.is_seen_by_a_seat(region.storage):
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

    def own(sight: secrecy.Sight) -> list[bool]:
        return [sight.viewer == seat for seat in seats]

    def row(slots: Slots, offset: int) -> Slots:
        return slots[region.start : region.start + region.size].reshape(-1, region.width)[:, offset : offset + capacity]

    def is_seen(slots: Slots) -> NDArray[np.bool_]:
        rows = (state_layout.seen_row(storage, seat) for seat in seats)
        return np.array([row(slots, offset) & bit != 0 for offset, bit in rows])

    yield Part(f"{name}.is_seen", shape, is_seen, audience=own)
    yield Part(f"{name}.seen", shape, lambda slots: is_seen(slots) * row(slots, 1), binding.interval(storage.type), own)


def _held_parts(engine: Engine, is_wanted: bool | None) -> dict[model.Local, list[Part]]:
    """Locals of one routine that have the same name and type share their parts."""
    flow = flow_of(engine.rules)
    rooms = stack.ever_held(engine.program(traced=False))
    rooms = {local: room for local, room in rooms.items() if flow.level_shown(local) < Level.UNSEEN}
    if is_wanted is None:
        is_wanted = not flow.picked.isdisjoint(rooms)
    if not is_wanted:
        return {}
    groups: dict[str, dict[Type, list[model.Local]]] = {}
    for local in sorted(rooms, key=lambda local: (flow.routines[local].name, local.name, str(local.type))):
        name = f"locals.{flow.routines[local].name}.{local.name}"
        groups.setdefault(name, {}).setdefault(as_read(local.type), []).append(local)
    found: dict[model.Local, list[Part]] = {}
    for name, types in groups.items():
        for index, (type, group) in enumerate(types.items(), 1):
            room = max(rooms[local] for local in group)
            parts = _local(name if index == 1 else f"{name}.{index}", type, room, engine)
            audience = _any_seat if any(map(flow.level_shown, group)) else None
            kept = [part._replace(audience=audience) for part in parts if math.prod(part.shape)]
            found |= dict.fromkeys(group, kept)
    return found


def _any_seat(sight: secrecy.Sight) -> list[bool]:
    return [sight.viewer != secrecy.SPECTATOR]


def _local(name: str, type: Type, room: int, engine: Engine) -> Iterator[Part]:
    """As for a var or a zone, except that all is zero while the local is not held."""
    type, binding = required(type), engine.binding
    if isinstance(type, Collection):
        element = required(type.element)
        yield Part(f"{name}.size", (1,), len, (0, room))
        if room <= _MOST_ONE_HOT:
            bounds = binding.interval(element)
            yield Part(f"{name}.order", (room,), lambda v: [n or 0 for n in v] + [0] * (room - len(v)), bounds)
        if isinstance(element, Domain) and (counted := _members(element, binding, 1)) is not None:
            yield Part(name, counted.shape, lambda items: list(map(items.count, counted)), (0, room))
    elif isinstance(type, Domain) and (members := _members(type, binding, 1)) is not None:
        yield Part(name, members.shape, lambda value: value == members)
        return
    else:
        intervals = engine.layout.intervals(type)
        bounds = min((low for low, _ in intervals), default=0), max((high for _, high in intervals), default=0)
        yield Part(name, (len(intervals),), np.asarray, bounds)
    yield Part(f"{name}.is_set", (1,), lambda _: 1)
