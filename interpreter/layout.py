"""Where each thing lives in the state, which is one flat list of integers, and how values are coded there.

The list holds the slots below, then the resources, the vars and zones, and last the call stack.
A zone is its size and then its elements, with zeros after them. If the rules put cards on top,
those come first, and one more slot at the zone's end counts them.

If the rules give piles layers, each zone has further rows instead, as long as its row of elements and in step with it.
The first holds each card's `Mark`. If the rules `look` at piles, the others hold a bit for each seat that has seen it.

A word is one integer. A single value is one word, with a code of its own for `none`. A multi-word value, such as a
bundle, is a fixed number of words; if it may be `none`, one more word before them says whether it is there.
"""

import math
from bisect import bisect_right
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from typing import Any
from weakref import WeakKeyDictionary

from dsl import limits, model
from dsl.binding import Binding
from dsl.diagnostics import Code, fault
from dsl.types import (
    BUNDLE,
    FLAG,
    NEVER,
    Domain,
    ListArgument,
    Optional,
    Pair,
    Type,
    Zone,
    as_read,
    is_single,
    required,
)
from dsl.types import NUMBER as NUMBER_TYPE

STEPS = 0  # since the last decision; zero while a game waits
SITE = 1  # the decision that waits
TO_MOVE = 2  # a seat from 1, or 0 for chance
STAGE = 3
WINNER = 4  # the seat that `end game` has named, or one of the two below
PHASE = 5
DEPTH = 6  # of calls to routines that can reach themselves
SEEK = 7  # the phase that `start at` is heading for
SEEK_SEAT = 8
STOP_AFTER = 9
_FIRST_FREE = 10

SETUP, PLAY, SCORING, OVER = range(4)

NOBODY_WINS = -1
SEVERAL_WIN = -2  # those with a flag at `Layout.winners`

SEATS_IN_A_SLOT = 30

Interval = tuple[int, int]


class Mark(int, Enum):
    """How a card lies in a pile that has layers. A pile with no order is all zeros."""

    LOOSE = 0  # in a layer with no order: the top one, or that of the card above
    OPENS = 1  # the first of any other such layer
    FIXED = 2  # put on top, or looked at
    UNDER = 3  # fixed by being put under the pile


def none_code(type: Type) -> int:
    """The integer for `none`: one that no value of the type has."""
    inner = required(as_read(type))
    if inner is NUMBER_TYPE:
        return limits.LARGEST_NUMBER + 1
    return 2 if inner is FLAG else 0 if isinstance(inner, Domain) else -1


@dataclass(frozen=True)
class Region:
    """The slots of one var or zone: `width` of them for each combination of keys, the last key changing fastest."""

    storage: model.Storage
    start: int
    width: int
    keys: tuple[range, ...]

    @cached_property
    def strides(self) -> list[int]:
        return [self.width * math.prod(map(len, self.keys[index + 1 :])) for index in range(len(self.keys))]

    @property
    def size(self) -> int:
        return self.width * math.prod(map(len, self.keys))

    def keys_at(self, address: int) -> list[int]:
        offset = address - self.start
        return [keys[offset // stride % len(keys)] for keys, stride in zip(self.keys, self.strides, strict=True)]

    def owner_at(self, address: int) -> int:
        return (address - self.start) // self.strides[0] + 1 if self.storage.owner else 0


@dataclass(frozen=True)
class Growth:
    """What a growing board keeps, beside its vars: two lists of spaces, each laid out like a zone, in rising order.

    A space is *in use* while one of its vars differs from its first value. Its position in that list is its first key
    in the region of each var. The key 0 is for all other spaces, and holds the first values.
    """

    origin: int
    most: int
    most_spaces: int
    in_use: int  # an address
    spaces: int  # the address of those in use and their neighbours, or else of the origin alone


def _listed_at(address: int, slots: Sequence[int]) -> list[int]:
    return [int(word) for word in slots[address + 1 : address + 1 + slots[address]]]


class Layout:
    def __init__(self, binding: Binding) -> None:
        self.binding = binding
        self.resources = len(binding.rules.resources)
        # For each multi-word type, the interval of each word.
        self._multiword: dict[Type, list[Interval]] = {BUNDLE: [(0, limits.LARGEST_NUMBER)] * self.resources}
        self.regions: dict[model.Storage, Region] = {}
        # What was worked out at load, for the builds and snippets of one game to share.
        self.folded: WeakKeyDictionary[model.Expr, dict[Hashable, Any]] = WeakKeyDictionary()
        rules = binding.rules
        seen_rows = math.ceil(binding.players / SEATS_IN_A_SLOT) if rules.looked_at else 0
        self.zone_rows = 1 + rules.layers_piles + seen_rows
        self.counts_tops = rules.stacks_cards and not rules.layers_piles
        self.size = self.holding(self.resources + 1, 1)
        for storage in rules.storages:
            width = self.width(storage.type)
            if storage.is_zone:
                width += binding.capacity(storage) * self.zone_rows + self.counts_tops
            keys = tuple(range(low, high + 1) for low, high in map(binding.interval, storage.keys))
            if storage.owner and storage.owner.grows:
                keys = (range(binding.growing(storage.owner).most + 1), *keys[1:])
            self.regions[storage] = Region(storage, self.size, width, keys)
            self.size += self.regions[storage].size
            if self.size - _FIRST_FREE > limits.STATE_SLOTS:
                message = f"with `{storage.name}`, the state is larger than the limit of {limits.STATE_SLOTS:,} slots"
                raise fault(storage.span, Code.LIMIT, message, "give it fewer indexes, or a smaller size")
        self.automa = self._reserve(bool(rules.automas))  # its seat, while chance chooses for it
        self.growth = {board: self._growth(board) for board in rules.domains if board.grows}
        self.winners = self._reserve(binding.players * rules.names_several_winners)
        # The count, the place to write next, and a ring with the hash of each position that is remembered.
        self.repetitions = self._reserve((2 + binding.turns_remembered()) * rules.repetitions.is_read)

    def _reserve(self, slots: int) -> int:
        """For what the engine keeps in only some games. These slots follow the vars and zones, and start at zero."""
        self.size += slots
        return self.size - slots

    def _growth(self, domain: Domain) -> Growth:
        board = self.binding.growing(domain)
        origin = board.cell(0, 0) or 0
        most_spaces = board.most * (1 + len(board.neighbours(origin)))
        return Growth(origin, board.most, most_spaces, self._reserve(1 + board.most), self._reserve(1 + most_spaces))

    def members(self, domain: Domain, slots: Sequence[int]) -> Sequence[int]:
        """What its name gives in the rules."""
        low, high = self.binding.interval(domain)
        return _listed_at(self.growth[domain].spaces, slots) if domain.grows else range(low, high + 1)

    def owner_key(self, domain: Domain, member: int, slots: Sequence[int]) -> int:
        """The first key of a member's vars and zones."""
        if not domain.grows:
            return member
        in_use = _listed_at(self.growth[domain].in_use, slots)
        return in_use.index(member) + 1 if member in in_use else 0

    def address(self, storage: model.Storage, keys: Sequence[int], slots: Sequence[int]) -> int:
        """With fewer keys than the var or the zone has, the first address that has those."""
        region = self.regions[storage]
        if storage.owner and keys:
            keys = [self.owner_key(storage.owner, keys[0], slots), *keys[1:]]
        steps = zip(keys, region.keys, region.strides, strict=False)
        return region.start + sum((key - values.start) * stride for key, values, stride in steps)

    def holding(self, resource: int, seat: int) -> int:
        return _FIRST_FREE + (resource - 1) * self.binding.players + seat - 1

    def region_at(self, address: int) -> Region:
        regions = list(self.regions.values())
        return regions[bisect_right(regions, address, key=lambda region: region.start) - 1]

    def seen_row(self, storage: model.Storage, seat: int) -> tuple[int, int]:
        """How far from a zone's address the row lies that says which cards the seat has looked at, and its bit."""
        row, bit = divmod(seat - 1, SEATS_IN_A_SLOT)
        return 1 + (2 + row) * self.binding.capacity(storage), 1 << bit

    def first_state(self) -> list[int]:
        state = [0] * self.holding(self.resources + 1, 1)
        for storage, region in self.regions.items():
            if storage.is_zone or not region.size:
                state += [0] * region.size
                continue
            owners = region.keys[0] if storage.owner else range(1)
            for owner in owners:
                words = self.encode(self.binding.first_value(storage, owner), storage.type)
                state += words * (region.size // region.width // len(owners))
        state += [0] * (self.size - len(state))
        for growth in self.growth.values():
            state[growth.spaces : growth.spaces + 2] = 1, growth.origin
        return state

    # Values as words

    def intervals(self, type: Type) -> list[Interval]:
        """For each word of a value, all that it can be. A zone stands for its address, its capacity and its range."""
        if is_single(type):
            low, high = (0, 0) if required(type) is NEVER else self.binding.interval(type)
            if isinstance(type, Optional):
                return [(min(low, none_code(type)), max(high, none_code(type)))]
            return [(low, max(low, high))]
        if isinstance(type, Optional):
            return [(0, 1), *((min(0, low), max(0, high)) for low, high in self.intervals(type.inner))]
        if isinstance(type, Pair):
            return [self.intervals(half)[0] for half in type.halves]
        if isinstance(type, Zone):
            return [(0, self.size)] * 2 + self.intervals(type.element) * 2
        if isinstance(type, ListArgument):
            ((low, high),) = self.intervals(type.element)
            return [(0, type.most), *[(min(0, low), max(0, high))] * type.most]
        return self._multiword[type]

    def width(self, type: Type) -> int:
        return 1 if is_single(type) else len(self.intervals(type))

    def encode(self, value: Any, type: Type) -> tuple[int, ...]:
        """A single or multi-word value, as the constant evaluator holds it."""
        if is_single(type):
            return (none_code(type) if value is None else value,)
        if isinstance(type, ListArgument):
            return (len(value), *value, *[0] * (type.most - len(value)))
        words: tuple[int, ...] = value or (0,) * self.width(required(type))
        return (int(value is not None), *words) if isinstance(type, Optional) else words

    def decode_each(self, words: Sequence[int], types: Sequence[Type]) -> list[tuple[Any, Type]]:
        """Values that lie one after another, as a move's arguments do. Each comes with its type."""
        remaining = iter(words)
        return [(self.decode(remaining, type), type) for type in types]

    def decode(self, words: Iterator[int], type: Type) -> Any:
        """The inverse of `encode`. It takes only the words that it needs."""
        if is_single(type):
            word = int(next(words))
            return None if isinstance(type, Optional) and word == none_code(type) else word
        if isinstance(type, ListArgument):
            size, *items = [int(next(words)) for _ in range(1 + type.most)]
            return tuple(items[:size])
        is_there = next(words) if isinstance(type, Optional) else 1
        value = tuple([int(next(words)) for _ in range(self.width(required(type)))])
        return value if is_there else None
