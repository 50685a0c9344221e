"""The values that a few words may stand for, as the argument of a move."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import product
from typing import Any

from bailli.core.inner_game import InnerGame
from dsl import model
from dsl.syntax.grammar import RESERVED
from dsl.syntax.phrases import Key, key_of
from dsl.types import BUNDLE, FLAG, Collection, Domain, Optional, Pair, Type, required
from interpreter import secrecy
from interpreter.catalogue import catalogue_for, languages
from interpreter.engine import MoveCode, Position
from interpreter.wording import Wording


def holders(type: Type) -> list[model.Storage]:
    """The vars of each of its members or spaces that hold one member of a kind or an enum."""
    type = required(type)
    fields = type.fields.values() if isinstance(type, Domain) and type.word != "player" else ()
    return [
        f
        for f in fields
        if isinstance(f, model.Storage) and len(f.keys) == 1 and not f.is_zone and _word(f.type) in ("kind", "enum")
    ]


def _word(type: Type) -> str:
    type = required(type)
    return type.word if isinstance(type, Domain) else ""


class MoveWords:
    def __init__(self, game: InnerGame, *, for_mover: bool) -> None:
        self._game, self._spellings, self._for_mover = game, game.rulebook.spellings, for_mover
        self._members: dict[Domain, dict[str, list[int]]] = {}
        self._written: dict[Domain, dict[Key, list[int]]] = {}
        catalogues = [catalogue_for(code) for code in languages()]
        self._yes = {key_of(catalogue.phrase("yes")) for catalogue in catalogues}
        self._no = {key_of(catalogue.phrase("no")) for catalogue in catalogues}
        self._none = {key_of(catalogue.phrase("none")) for catalogue in catalogues}
        self._nothing = {key_of(catalogue.phrase("nothing")) for catalogue in catalogues}
        self._and = {key_of(catalogue.listing(["", ""])) for catalogue in catalogues}
        self._space = {key_of(catalogue.phrase("space {}", "")) for catalogue in catalogues}

    def values(self, position: Position, type: Type, text: str) -> Sequence[Any]:
        key, inner = key_of(text), required(type)
        if inner is self._game.rules.player:
            values: Sequence[Any] = self._game.seats_spelt(text)
        elif isinstance(inner, Domain):
            values = self._named(inner, text) or self._holding(position, inner, text)
        elif inner is BUNDLE:
            values = self._bundles(text)
        elif isinstance(inner, Pair):
            first, _, second = text.strip(" ()").rpartition(",")
            values = list(
                product(self.values(position, inner.first, first), self.values(position, inner.second, second))
            )
        elif inner is FLAG:
            values = [1] if key in self._yes else [0] if key in self._no else []
        else:
            values = [int(key[0])] if len(key) == 1 and re.fullmatch(r"-?[0-9]{1,10}", key[0]) else []
        return values or ([None] if isinstance(type, Optional) and key in self._none else [])

    def is_and(self, word: str) -> bool:
        return key_of(word) in self._and

    def absent(self, type: Type, text: str) -> str:
        """The member that the text names, if it is one that could stand on a space of this type."""
        for kind in (required(holder.type) for holder in holders(type)):
            if isinstance(kind, Domain) and (numbers := self._named(kind, text)):
                member = kind.members[numbers[0] - 1]
                return member.copy_of or member.name
        return ""

    def _named(self, domain: Domain, text: str) -> list[int]:
        if domain.grows:
            place = re.fullmatch(r"(.*?)[\s\[(]*(-?[0-9]{1,9})[\s,;]+(-?[0-9]{1,9})[\s\])]*", text[:200])
            if not place or (place[1].strip() and not self._spellings.names(place[1], [domain.name])):
                return []
            return list(filter(None, [self._game.engine.binding.board(domain).cell(int(place[2]), int(place[3]))]))
        if domain not in self._members:
            self._index(domain)
        key, members = key_of(text), self._members[domain]
        if domain.shape == "track" and key[-1:] and key[-1].isdigit():
            board = " ".join(key[:-1])
            is_plain = not board or key[:-1] in self._space or self._spellings.names(board, [domain.name])
            return self._written[domain].get((*key_of(domain.name), key[-1].lstrip("0")), []) if is_plain else []
        if names := self._spellings.names(text, members):
            return [number for name in names for number in members[name]]
        # One of several copies, as in `scout 2`.
        if key[1:] and key[-1].isdigit() and len(key[-1]) < 10:
            copies = (members[name] for name in self._spellings.names(" ".join(key[:-1]), members))
            return [each[int(key[-1]) - 1] for each in copies if len(each) > 1 and 0 < int(key[-1]) <= len(each)]
        return self._written[domain].get(key, [])

    def _index(self, domain: Domain) -> None:
        members, written = self._members[domain], self._written[domain] = defaultdict(list), defaultdict(list)
        for member in domain.members:
            members[member.copy_of or member.name].append(member.number)
        binding = self._game.engine.binding
        # Sides, corners and links have words that no label gives.
        wordings = [Wording(binding, self._game.seats, code) for code in languages() if domain.base]
        for number in filter(None, binding.every(domain)):
            spoken = [text for wording in wordings for text in wording.ways_to_say(number, domain)]
            for key in set(map(key_of, [self._game.wording.written(number, domain), *spoken])):
                written[key].append(number)

    def _holding(self, position: Position, domain: Domain, text: str) -> list[int]:
        """The spaces on which the member that the text names stands."""
        spaces = []
        for holder in holders(domain):
            kind, layout, slots = required(holder.type), self._game.engine.layout, position.slots
            if isinstance(kind, Domain) and (secrecy.is_public(holder) or not self._for_mover):
                named = set(self._named(kind, text))
                tried = layout.members(domain, slots) if named else ()
                spaces += [space for space in tried if slots[layout.address(holder, [space], slots)] in named]
        return spaces

    def _bundles(self, text: str) -> list[tuple[int, ...]]:
        """`2 wood + 1 stone`, `2 wood and stone`, or `wood wood stone`."""
        resources, words = self._game.rules.resources, re.findall(r"-?[^\W_]+", text)
        if re.search(r"[^\w\s+,'\u2019-]|-\s|-[^\W\d](?<!\w-.)", text):
            return []  # other signs are arithmetic
        if key_of(text) in self._nothing:
            return [(0,) * len(resources)]
        amounts, names = dict.fromkeys((r.name for r in resources), 0), {r.name for r in resources}
        while words:
            if words[0] in RESERVED and len(words) > 1:
                return []  # in `wood or stone`, that word is no label
            amount = int(words.pop(0)) if re.fullmatch(r"-?[0-9]{1,9}", words[0]) else 1
            spelt = ((end, self._spellings.names(" ".join(words[:end]), names)) for end in range(len(words), 0, -1))
            end, found = next(((end, found) for end, found in spelt if found), (0, []))
            if len(found) != 1:
                return []
            amounts[found[0]] += amount
            words = words[end + (len(words) > end + 1 and key_of(words[end]) in self._and) :]
        return [tuple(amounts.values())]

    def without_twins(self, position: Position, codes: Sequence[MoveCode]) -> list[MoveCode]:
        """One of each set of moves that differ only in copies which nothing tells apart, as in a hand of cards."""
        if len(codes) < 2:
            return list(codes)
        marks: dict[Domain, dict[int, list[object]]] = {}
        distinct: dict[object, MoveCode] = {}

        def told_by(value: Any, type: Type) -> object:
            kind = required(type)
            if not (value and isinstance(kind, Domain) and kind.word == "kind" and kind.members[value - 1].copy_of):
                return value
            marks[kind] = marks.get(kind) or self._marks(position, kind)
            return kind.members[value - 1].copy_of, *marks[kind][value]

        for code in codes:
            arguments = [
                frozenset(Counter(told_by(item, type.element) for item in value).items())
                if isinstance(type, Collection)
                else told_by(value, type)
                for value, type in self._game.notation.arguments(position, code)
            ]
            distinct.setdefault((code[0], *arguments), code)
        return list(distinct.values())

    def _marks(self, position: Position, kind: Domain) -> dict[int, list[object]]:
        """For each member, all that the state says of it. Its place in a zone counts only if the players see it."""
        marks: dict[int, list[object]] = {member.number: [] for member in kind.members}
        for storage, region in self._game.engine.layout.regions.items():
            holds = required(storage.type) is kind
            for index, keys in enumerate(product(*region.keys) if holds or kind in storage.keys else ()):
                address = region.start + index * region.width
                words = tuple(position.slots[address : address + region.width])
                for at in (at for at, type in enumerate(storage.keys) if type is kind):
                    marks[keys[at]].append((region.start, at, keys[:at], keys[at + 1 :], words))
                is_in_sight = secrecy.is_public(storage) and position.seat
                for place, member in enumerate(
                    (words[1 : 1 + words[0]] if storage.is_zone else words) if holds else ()
                ):
                    marks.get(member, []).append((address, place if is_in_sight else 0))
        return marks
