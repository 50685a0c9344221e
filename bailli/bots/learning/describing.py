"""Describe a value by what the declarations tie to it: its fields, the vars that it indexes, and how those compare.

This is what lets the network learn one lesson for many things: that a space beyond a marker is worthless, say, or that
a card is one higher than its pile. A describer writes code for one seat, and reads only what that seat may see.
"""

import itertools
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from bailli.bots.learning.probes import NOTHING, ZERO, Assembler
from bailli.bots.learning.vocabulary import Namer, Vocabulary
from bailli.bots.lookahead import declared_partners
from dsl import model
from dsl.diagnostics import Faulty
from dsl.types import FLAG, NUMBER, Bounded, Domain, Optional, Pair, Type, is_runnable, is_single, required
from interpreter import layout, secrecy
from interpreter.engine import Engine
from interpreter.layout import Region

MOST_IN_A_ZONE = 24
"""Of a zone that holds more, only the size is seen."""

_MOST_FIELDS = 3
_MOST_VARS = 6
_MOST_COMPARED = 16
_MOST_IN_A_ROW = 8
_MOST_OTHERS = 5
_LONGEST_GAP = 13


class Fact(NamedTuple):
    """A value that the code has put in a register. `depth` counts the steps from the thing that is described."""

    name: str
    register: int
    type: Type
    depth: int = 0


class Zone(NamedTuple):
    """One that the seat sees into. Its `owner` is a seat, or 0."""

    name: str
    storage: model.Storage
    address: int
    owner: int


def none_of(type: Type) -> int:
    return layout.none_code(type) if isinstance(type, Optional) else NOTHING


def is_plain(type: Type) -> bool:
    return is_single(type) and not is_runnable(type)


class Describer:
    def __init__(self, engine: Engine, code: Assembler, vocabulary: Vocabulary, seat: int) -> None:
        self.engine, self.code, self.seat, self.layout = engine, code, seat, engine.layout
        self.binding, self.player = engine.binding, engine.rules.player
        partners = declared_partners(engine, seat)
        self.names = Namer(engine, code, vocabulary, seat, partners)
        self._sight = secrecy.Sight(seat, frozenset(partners))
        players = self.binding.players
        after = [(seat + step - 1) % players + 1 for step in range(1, players)]
        self.others = after if len(after) <= _MOST_OTHERS else [*after[: _MOST_OTHERS - 1], after[-1]]

    def sees(self, storage: model.Storage, owner: int = 0) -> bool:
        """`owner` is the seat, for what a player has."""
        if storage.owner is self.player:
            return secrecy.sees_storage(self._sight, storage, owner)
        return secrecy.is_public(storage)

    def zones(self) -> Iterator[Zone]:
        """The table's and the players', if they have no index."""
        for storage, region in self.layout.regions.items():
            if storage.is_zone and region.size and not storage.keys and self.sees(storage):
                yield Zone(storage.name, storage, region.start, 0)
            elif storage.is_zone and storage.keys == [self.player] and storage.owner:
                for seat in (seat for seat in (self.seat, *self.others) if self.sees(storage, seat)):
                    address = region.start + (seat - 1) * region.width
                    yield Zone(f"{self.names.player(seat)}.{storage.name}", storage, address, seat)

    # From a value to those that it leads to

    def facts(self, fact: Fact, deepest: int) -> list[Fact]:
        """The fact, and then all that it leads to."""
        reached = [*self._fields(fact), *self._vars(fact)] if fact.depth < deepest else []
        return [fact, *(further for each in reached for further in self.facts(each, deepest))]

    def _fields(self, fact: Fact) -> Iterator[Fact]:
        """The few that tell most members apart."""
        kind, found = required(fact.type), []
        for field in kind.fields.values() if isinstance(kind, Domain) and kind.is_listed and not fact.depth else ():
            if isinstance(field, model.Field) and is_plain(field.type) and not (field.reads_state or field.uses_me):
                with suppress(Faulty):
                    values = [self.binding.field(field, member.number) for member in field.owner.members]
                    if (commonest := max(Counter(values).values(), default=0)) < len(values):
                        found.append((commonest, field.name, field, [NOTHING if v is None else v for v in values]))
        for _, name, field, values in sorted(found, key=lambda each: each[:2])[:_MOST_FIELDS]:
            table = self.code.table(field, 1, values.copy)
            yield Fact(f"{fact.name}.{name}", self.code.map(fact.register, table), field.type, fact.depth + 1)

    def _vars(self, fact: Fact) -> Iterator[Fact]:
        """Those that the value indexes. If a player indexes them too, that is this seat."""
        type, fitting = required(fact.type), []
        for storage, region in self.layout.regions.items():
            mine = [index for index, key in enumerate(storage.keys) if key is self.player and type is not self.player]
            others = [index for index in range(len(storage.keys)) if index not in mine]
            if len(others) == 1 and _indexes(type, storage.keys[others[0]], is_argument=not fact.depth):
                is_seen = self.sees(storage, self.seat) if mine else secrecy.is_public(storage)
                if is_seen and region.size:
                    start = region.start + sum((self.seat - 1) * region.strides[index] for index in mine)
                    fitting.append((region, start, others[0]))
        index = fact.register
        if fitting and isinstance(type, Domain) and type.grows:
            index = self.code.find(index, self.layout.growth[type].in_use)
        for region, start, key in fitting[:_MOST_VARS]:
            for name, offset, held in parts(region):
                register = self.code.load(start + offset, index, region.keys[key], region.strides[key], none_of(held))
                yield Fact(f"{fact.name}.{name}", register, held, fact.depth + 1)

    def around(self, fact: Fact) -> Iterator[Fact]:
        """What stands on the spaces beside one of a grid."""
        grid = required(fact.type)
        if not (isinstance(grid, Domain) and grid.is_grid):
            return
        board = self.binding.board(grid)
        for columns, rows in board.steps_around(diagonally=not grid.grows):
            if grid.grows:
                beside = self.code.sum(fact.register, plus=columns + rows * board.columns)
            else:
                spaces = [board.shift(space, columns, rows) or NOTHING for space in range(1, board.size + 1)]
                beside = self.code.map(fact.register, self.code.table((grid, columns, rows), 1, spaces.copy))
            yield from self._vars(Fact(f"{fact.name}{columns:+}{rows:+}", beside, grid, 1))

    # From facts to rows

    def tell(self, facts: Sequence[Fact]) -> None:
        for fact in facts:
            self.code.emit(fact.register, self.names.values(fact.name, fact.type, by_side=fact.depth > 0))

    def compare(self, facts: Sequence[Fact], others: Sequence[Fact] = ()) -> list[Fact]:
        """Tell how each fact differs from the later ones and the `others` on its scale. Gives the differences."""
        pairs = [*itertools.combinations(facts, 2), *itertools.product(facts, others)]
        alike = [
            (a, b) for a, b in pairs if self.scale(a.type) is not None and self.scale(a.type) == self.scale(b.type)
        ]
        gaps = []
        for first, second in alike[:_MOST_COMPARED]:
            name, gap = f"{first.name} - {second.name}", self.code.sum(first.register, -1, second.register)
            type = required(first.type)
            if isinstance(type, Domain) and type.is_grid:
                steps = range(-(reach := min(len(self.names.span(type)), 200)), reach + 1)
                self.code.emit(gap, self.names.table(name, steps, f"{name}={{}}".format))
            elif isinstance(type, Domain) and type.word != "enum" and type.shape != "track":
                with self.code.if_same(gap, ZERO):
                    self.code.emit(ZERO, self.names.flag(f"{name}=0"))
            else:
                self.code.emit(gap, self.names.numbers(name, _LONGEST_GAP))
                gaps.append(Fact(name, gap, NUMBER))
        return gaps

    def scale(self, type: Type) -> Hashable:
        """Values on one scale are worth comparing. Two ranges count as one if they end at the same number."""
        type = required(type)
        if isinstance(type, Bounded):
            return self.binding.interval(type)[1]
        return type if isinstance(type, Domain) and type is not self.player else None

    def markers(self, facts: Sequence[Fact]) -> list[Fact]:
        """The table's vars on the scales of these facts: single ones, and the entries of short rows."""
        scales, found = {self.scale(fact.type) for fact in facts} - {None}, []
        for storage, region in self.layout.regions.items():
            is_short = storage.owner is None and not storage.is_zone and region.size <= _MOST_IN_A_ROW
            if is_short and self.sees(storage) and self.scale(storage.type) in scales:
                addresses = range(region.start, region.start + region.size)
                loaded = (self.code.load(address, none=none_of(storage.type)) for address in addresses)
                found += [Fact(storage.name, register, storage.type) for register in loaded]
        return found

    # Zones

    def items(self, zone: Zone) -> Iterator[tuple[int, int]]:
        """Write a loop over a zone. It gives, once, the registers of an item's place and of the item."""
        size, places = self.code.load(zone.address), range(1, self.binding.capacity(zone.storage) + 1)
        with self.code.if_at_most(size, self.code.constant(MOST_IN_A_ZONE)), self.code.counting(size) as place:
            yield place, self.code.load(zone.address + 1, place, places, none=none_of(zone.storage.type))

    def tell_with_notes(self, gaps: Sequence[Fact], zone: Zone, place: int) -> None:
        """An owner's var with an entry for each place of the zone holds notes on its cards. Cross the two."""
        places = range(1, self.binding.capacity(zone.storage) + 1)
        for storage, region in self.layout.regions.items() if zone.owner else ():
            is_beside = storage.owner is self.player and region.keys[1:] == (places,) and region.width == 1
            if is_beside and not storage.is_zone and self.sees(storage, zone.owner):
                start = region.start + (zone.owner - 1) * len(places)
                note = self.code.load(start, place, places, none=self.engine.first_slots[start])
                with self.code.if_same(note, note):
                    for gap in gaps:
                        self.code.emit(gap.register, self.names.numbers(f"{storage.name}: {gap.name}", _LONGEST_GAP))


def parts(region: Region) -> list[tuple[str, int, Type]]:
    """The single values that one entry of a var holds, each with its name and its offset. A zone gives its size."""
    storage = region.storage
    if storage.is_zone:
        return [(f"count({storage.name})", 0, NUMBER)]
    if isinstance(pair := required(storage.type), Pair):
        first = int(isinstance(storage.type, Optional))
        halves = [Optional(half) if first and isinstance(half, Domain) else half for half in pair.halves]
        return [(f"{storage.name}.{index}", first + index, half) for index, half in enumerate(halves)]
    if is_single(storage.type):
        return [] if is_runnable(storage.type) else [(storage.name, 0, storage.type)]
    return [(f"{storage.name}.{offset}", offset, NUMBER) for offset in range(region.width)]


def _indexes(type: Type, key: Type, *, is_argument: bool) -> bool:
    """A move's number may be meant for any var with numbered entries."""
    if isinstance(type, Domain):
        return key is type
    return is_argument and type is not FLAG and isinstance(key, Bounded)
