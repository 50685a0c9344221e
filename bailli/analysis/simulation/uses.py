"""Which actions, and which members of kinds, the moves of players and automas use."""

import itertools
from array import array
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from typing import Any

from bailli.core.inner_game import InnerGame
from bailli.core.move_words import holders
from dsl import model
from dsl.diagnostics import Faulty
from dsl.types import BUNDLE, NUMBER, Collection, Domain, Type, as_read, is_runnable, item_type, kind_of, required
from interpreter.codebook import Offer, SiteKind
from interpreter.engine import MoveCode, Position

Use = tuple[str, ...]
"""("action", name), or ("member", kind, name, action)."""

Moves = Sequence[tuple[int, MoveCode]]
"""Each with its seat, from 1; 0 is chance, which also moves for an automa."""

Values = dict[tuple[object, ...], int]
"""What one game adds to each measure."""

_MOST_REMEMBERED = 50_000


class Uses:
    """With `occupants`, a move that names a space also uses the members that the space's vars hold just then."""

    def __init__(self, game: InnerGame, *, occupants: bool) -> None:
        self._game, self._machine = game, game.machine
        self._codebook = self._machine.engine.program(traced=False).codebook
        self.numbers: dict[Use, int] = {}
        self._known: dict[MoveCode, list[Use]] = {}
        self._offers = [offer for offer in self._codebook.offers if offer.site.kind is SiteKind.CHOICE]
        self._choices = {offer.number for offer in self._offers}
        self._spaces = {offer.number for offer in self._offers if occupants and any(map(_holders, offer.types))}

    def actions(self) -> list[str]:
        return list(dict.fromkeys(offer.name for offer in self._offers))

    def members(self) -> dict[tuple[str, str], str]:
        """The label of each member of the kinds that a move can use."""
        types = [item_type(type) for offer in self._offers for type in offer.types]
        types += [holder.type for type in types for holder in _holders(type) if self._spaces]
        return labels(self._game, filter(None, dict.fromkeys(map(kind_of, types))))

    @cached_property
    def out_of_reach(self) -> set[tuple[str, str]]:
        """The members that no move could use, whatever the state."""
        found = set(self.members())
        for action in dict.fromkeys(offer.action for offer in self._offers):
            for parameter in action.parameters if action else ():
                held = [kind_of(holder.type) for holder in _holders(parameter.local.type) if self._spaces]
                members = [member for kind in held if kind for member in kind.members]
                if kind := kind_of(item_type(parameter.local.type)):
                    members += self._offered(parameter, kind)
                found -= {(member.type.name, member.copy_of or member.name) for member in members}
        return found

    def _offered(self, parameter: model.Parameter, kind: Domain) -> Sequence[model.Member]:
        """As far as the constants of the rules tell."""
        members, local, source, where = kind.members, parameter.local, parameter.source, parameter.where
        evaluate, is_list = self._machine.engine.binding.evaluate, isinstance(local.type, Collection)
        with suppress(Faulty):
            if source and not (source.reads_state or source.free):
                listed = {item for each in evaluate(source) for item in (each if is_list else [each])}
                members = [member for member in members if member.number in listed]
            if where and not (is_list or where.reads_state or where.free - {local}):
                members = [member for member in members if evaluate(where, {local: member.number})]
        return members

    def count(self, start: Position, moves: Moves, winners: Sequence[int]) -> bytes:
        """For one game, as `Played.used`."""
        times: dict[Use, int] = {}
        users: dict[Use, int] = {}  # a bit for each seat

        def add(uses: Iterable[Use], seat: int, repeats: int) -> None:
            for use in uses:
                times[use] = times.get(use, 0) + repeats
                users[use] = users.get(use, 0) | 1 << seat >> 1

        for (seat, code), repeats in Counter(moves).items():
            if seat or code[0] in self._choices:
                add(self._named(code), seat, repeats)
        if self._spaces:
            position = start
            for seat, code in moves:
                if code[0] in self._spaces:
                    add(set(self._occupants(position, code)) - set(self._named(code)), seat, 1)
                position = self._machine.play(position, code)
        winning = sum(1 << seat for seat in winners)
        rows = (
            (self._number(use), times[use], seats.bit_count(), (seats & winning).bit_count())
            for use, seats in users.items()
        )
        return array("q", itertools.chain.from_iterable(rows)).tobytes()

    def _number(self, use: Use) -> int:
        return self.numbers.setdefault(use, len(self.numbers))

    def plans(self) -> list[int]:
        """What machine code needs to do the same counting, without occupants. Its uses.ll tells the format."""
        plans, tables = [0] * len(self._codebook.offers), dict[tuple[Domain, str], int]()
        for offer in self._offers:
            words, start = [], 1
            for type in offer.types:
                width = self._machine.engine.layout.width(type)
                if kind := kind_of(item_type(type)):
                    if (kind, offer.name) not in tables:
                        tables[kind, offer.name] = len(plans) - 1
                        plans += [self._number(_member(kind, member.number, offer)) for member in kind.members]
                    places = range(start + isinstance(type, Collection), start + width)  # a list begins with its size
                    words += [(place, tables[kind, offer.name]) for place in places]
                start += width
            plans[offer.number] = len(plans)
            plans += [self._number(("action", offer.name)), len(words), *itertools.chain(*words)]
        return plans

    def members_in(self, position: Position, code: MoveCode) -> list[str]:
        """The names of those that one move uses: what it names, or else what stands there. A mere place comes last."""
        named = [use for use in self._named(code) if use[0] == "member"]
        things = [use for use in named if not _is_a_place(self._game.rules.values[use[1]])]
        return [use[2] for use in (*(things or self._occupants(position, code, or_places=True)), *named)]

    def _named(self, code: MoveCode) -> list[Use]:
        if known := self._known.get(code):
            return known
        if len(self._known) > _MOST_REMEMBERED:
            self._known.clear()
        offer = self._codebook.offers[code[0]]
        members = [
            _member(kind, value, offer) for value, type in self._items(code) if value and (kind := kind_of(type))
        ]
        self._known[code] = [("action", offer.name), *dict.fromkeys(members)]
        return self._known[code]

    def _items(self, code: MoveCode) -> Iterator[tuple[Any, Type]]:
        """A move's arguments, with each list taken apart."""
        for value, type in self._game.notation.values(self._codebook.offers[code[0]].types, code[1:]):
            yield from ((item, item_type(type)) for item in (value if isinstance(type, Collection) else [value]))

    def _occupants(self, position: Position, code: MoveCode, *, or_places: bool = False) -> Iterator[Use]:
        offer = self._codebook.offers[code[0]]
        for space, type in self._items(code):
            for holder in _holders(type, or_places=or_places) if space else ():
                number = position.slots[self._machine.engine.layout.address(holder, [space], position.slots)]
                if number and (kind := kind_of(holder.type)):
                    yield _member(kind, number, offer)


def labels(game: InnerGame, kinds: Iterable[Domain]) -> dict[tuple[str, str], str]:
    """By kind and name. Copies count as one."""
    return {
        (kind.name, member.copy_of or member.name): game.wording.spoken(member.number, kind)
        for kind in kinds
        for member in kind.members
    }


@lru_cache(maxsize=256)
def _holders(type: Type, *, or_places: bool = False) -> list[model.Storage]:
    type = required(item_type(type))
    is_space = isinstance(type, Domain) and (type.word == "board" or (or_places and _is_a_place(type)))
    return holders(type) if is_space and isinstance(type, Domain) else []


@lru_cache(maxsize=256)
def _is_a_place(kind: object) -> bool:
    """A kind whose members hold others, and have no amounts or effects of their own."""
    if not isinstance(kind, Domain) or not holders(kind):
        return False
    types = (required(as_read(part.type)) for part in kind.fields.values() if isinstance(part, model.Field))
    return not any(type in (NUMBER, BUNDLE) or is_runnable(type) for type in types)


def _member(kind: Domain, number: int, offer: Offer) -> Use:
    member = kind.members[number - 1]
    return "member", kind.name, member.copy_of or member.name, offer.name


def spaced(name: str) -> str:
    return name.replace("_", " ")
