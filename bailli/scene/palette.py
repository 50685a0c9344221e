"""How each thing of a game looks and reads, in one language. Nothing here depends on the state."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any, NamedTuple

from bailli.core.inner_game import InnerGame
from bailli.scene import colours, roles
from bailli.scene.stale_hints import stale_hints
from bailli.text import members
from bailli.text.code import has_code
from bailli.text.mentions import Mentions
from bailli.text.steps import Steps
from bailli.text.threshold_headings import headings
from bailli.text.vocabulary import Vocabulary, capitalised
from dsl import model
from dsl.diagnostics import Faulty
from dsl.limits import room_to_recurse
from dsl.looks import Named, is_constant, read_looks
from dsl.source import without_accents
from dsl.types import BUNDLE, NUMBER, THRESHOLDS, Collection, Domain, Effect, Type, as_read, required

Drawing = dict[str, Any]

_MOST_REPEATED = 40
_LONGEST_EFFECT = 110  # letters


def picture_key(path: str) -> str:
    """The name by which a page asks for one of the designer's pictures. It says nothing of the server's folders."""
    return hashlib.sha256(path.encode(errors="replace")).hexdigest()[:16]


def _in_brief(effect: str) -> str:
    """A long one has room only for its heading."""
    heading = re.split(r" ?[:;] ", effect)[0]
    return effect if len(effect) <= _LONGEST_EFFECT or heading == effect or has_code(heading) else f"{heading}…"


class Words(NamedTuple):
    """A field of a member, or a note on it."""

    field: str | None
    line: str
    bare: str  # without the field's title
    is_effect: bool
    in_full: tuple[str, ...] = ()  # for a field that names a table, its rows


class Palette:
    def __init__(self, game: InnerGame, language: str) -> None:
        self.game, self.rules, self.binding = game, game.rules, game.engine.binding
        self.vocabulary = Vocabulary(game, language)
        self.wording = self.vocabulary.wording
        self.looks = read_looks(self.rules)
        self._stale = set(stale_hints(game, self.looks))
        self.roles = roles.Roles(self.binding, self.looks)
        self._numbers: dict[Domain, dict[str, int]] = {}
        self._constants: dict[tuple[int, Domain], list[tuple[str, Any, Type]]] = {}
        self._faces: dict[tuple[int, Domain, str], Drawing] = {}
        self._told: dict[tuple[int, Domain], list[Words]] = {}
        self._about: dict[str, list[str]] = {}
        self._mentions = Mentions(self.vocabulary)

    def hint(self, name: str, hint: str, default: Any = None) -> Any:
        """Its first value; True for a hint that takes none."""
        values = self.looks.get(name, {}).get(hint)
        return default if values is None else values[0] if values else True

    def hints(self, name: str, hint: str) -> tuple[Any, ...]:
        return self.looks.get(name, {}).get(hint, ())

    def picture(self, name: str) -> str | None:
        """The name of one of the table's, or "own/" and the key of the designer's."""
        picture = self.hint(name, "picture")
        return picture if picture is None or isinstance(picture, Named) else f"own/{picture_key(picture)}"

    def about(self, name: str) -> list[str]:
        """For a board, a zone or a marker, what the rules' descriptions say of it."""
        if name not in self._about:
            actions = [action for action in self.rules.routines.values() if self.hint(action.name, "at") == name]
            self._about[name] = self._mentions.of(name, actions)
        return self._about[name]

    # Names

    def translated(self, text: str) -> str:
        """For the text of a hint."""
        translation = self.rules.translations.get(self.wording.language)
        return translation.messages.get(text, text) if translation else text

    def captions(self, name: str) -> Iterator[str]:
        """A define among them gives its value, or one caption for each entry of its list."""
        for caption in () if (name, "captions") in self._stale else self.hints(name, "captions"):
            define = self.rules.values.get(caption)
            if not isinstance(caption, Named):
                yield self.translated(caption)
            elif isinstance(define, model.Define) and is_constant(define):
                value, type = self.binding.define(define), required(define.type)
                entries = (
                    [(item, type.element) for item in value or ()] if isinstance(type, Collection) else [(value, type)]
                )
                yield from (self._caption(*entry) for entry in entries)

    def marks(self, name: str) -> dict[int, str]:
        """By number, the sign that stands before the define that holds it."""
        marked, sign = dict[int, str](), ""
        for given in self.hints(name, "marks"):
            define = self.rules.values.get(given) if isinstance(given, Named) else None
            if isinstance(define, model.Define):
                value = self.binding.define(define)
                marked |= dict.fromkeys(value if isinstance(required(define.type), Collection) else [value], sign)
            else:
                sign = given
        return marked

    def _caption(self, value: Any, type: Type) -> str:
        if value is None or required(type) is not BUNDLE:
            return self.spoken(value, type)
        units = (self.hint(r.name, "symbol", "").strip() or f" {self.label(r.name)}" for r in self.rules.resources)
        return " ".join(f"{amount}{unit}" for amount, unit in zip(value, units, strict=True) if amount)

    def label(self, name: str, *, plural: bool = False) -> str:
        return self.wording.label(name, plural=plural)

    def title(self, name: str, default: str | None = None, *, plural: bool = False) -> str:
        text = self.wording.label(name, default, plural=plural)
        return text[:1].upper() + text[1:]

    def spoken(self, value: Any, type: Type) -> str:
        return self.wording.spoken(value, type)

    def key(self, value: int, domain: Domain) -> str:
        """The name by which the page refers to this thing when it is clicked."""
        return f"{(domain.parent or domain).name}:{self.wording.written(value, domain)}"

    def numbers(self, domain: Domain) -> Mapping[str, int]:
        """From the names that a view uses, to values."""
        if domain.grows:
            return self.wording.spaces_by_name(domain)
        if domain not in self._numbers:
            self._numbers[domain] = {self.wording.written(n, domain): n for n in self.binding.every(domain) if n}
        return self._numbers[domain]

    def member_name(self, value: int, domain: Domain) -> str:
        if not domain.members:
            return ""
        member = (domain.parent or domain).members[value - 1]
        return member.copy_of or member.name

    def constants(self, value: int, domain: Domain) -> list[tuple[str, Any, Type]]:
        """A member's fields that no move changes."""
        if (value, domain) not in self._constants:
            self._constants[value, domain] = list(self._evaluated(value, domain))
        return self._constants[value, domain]

    def _evaluated(self, value: int, domain: Domain) -> Iterator[tuple[str, Any, Type]]:
        for field in roles.constant_fields(domain):
            type = required(as_read(field.type))
            if type in (NUMBER, BUNDLE) or isinstance(type, Domain):
                try:
                    yield field.name, self.binding.field(field, value), type
                except Faulty:
                    continue  # a field need only make sense for the members that use it

    # Tokens

    def seat_token(self, seat: int, name: str = "", shape: str = "disc") -> Drawing:
        who = self.wording.seat(seat)
        return {
            "shape": self.hint(name, "shape", shape),
            "colour": colours.nth(colours.SEATS, seat - 1),
            "symbol": self._initials[seat - 1],
            "is_a_players": True,
            "title": f"{self.label(name)}: {who}" if name else who,
        }

    @cached_property
    def _initials(self) -> list[str]:
        """A number on a piece would read as its strength, so seats are numbered only if their names are too alike."""
        names = [self.wording.seat(seat + 1) for seat in range(len(self.wording.seats))]
        tried = [[name[:1].upper() for name in names], [name[:2].title() for name in names]]
        tried.append([name[:1].upper() + name[-1:] for name in names])
        distinct = (marks for marks in tried if len({*map(without_accents, marks)}) == len(names))
        return next(distinct, [str(seat + 1) for seat in range(len(names))])

    @cached_property
    def _second_letters(self) -> dict[str, str]:
        """For the tokens of members that share an initial, the last letter of each."""
        found: dict[str, str] = {}
        for domain in (self.rules.resource, *self.rules.domains):
            labels = {member.copy_of or member.name: self.vocabulary.member(member) for member in domain.members}
            initials = Counter(label[:1] for label in labels.values())
            found |= {name: label[-1:] for name, label in labels.items() if initials[label[:1]] > 1}
        return found

    def own_colour(self, name: str) -> str | None:
        return self.hint(name, "colour") or colours.BY_NAME.get(name.lower())

    def token(self, name: str, title: str, index: int, shape: str = "disc") -> Drawing:
        return {
            "shape": self.hint(name, "shape", shape),
            "colour": self.own_colour(name) or colours.nth(colours.PALE, index),
            "picture": self.picture(name),
            "symbol": self.hint(name, "symbol", title[:1].upper() + self._second_letters.get(name, "")),
            "title": title,
        }

    def amount(self, resource: str, count: int) -> Drawing:
        number = self.numbers(self.rules.resource)[resource]
        label = self.label(resource, plural=self.wording.catalogue.is_plural(count))
        return self.token(resource, label, number - 1, "block") | {"count": count}

    def bundle(self, amounts: dict[str, int]) -> list[Drawing]:
        return [self.amount(resource, count) for resource, count in amounts.items()]

    def repeated(self, token: Drawing, count: int) -> list[Drawing]:
        return [token] * count if 0 <= count <= _MOST_REPEATED else [token | {"count": count}]

    def argument(self, value: Any, type: Type) -> Drawing:
        if required(type) is BUNDLE and value and any(value):
            return {"text": self.spoken(value, type), "tokens": self.bundle(self.wording.data(value, type))}
        domain = required(type)
        if value and isinstance(domain, Domain) and (domain.parent or domain) is self.rules.resource:
            return {"text": self.spoken(value, type), "tokens": [self.amount(self.member_name(value, domain), 1)]}
        face = self.face(value, domain) if value and isinstance(domain, Domain) and domain.word == "kind" else None
        return {"text": self.spoken(value, type), "face": face}

    # Faces

    def face(self, value: int, domain: Domain, lying_on: str = "") -> Drawing:
        """A member as a card. `printed` and `brief` are on the table, and `words` has all its rules."""
        if (value, domain, lying_on) not in self._faces:
            self._faces[value, domain, lying_on] = self._face(value, domain, lying_on)
        return self._faces[value, domain, lying_on]

    def _face(self, value: int, domain: Domain, lying_on: str) -> Drawing:
        name, constants = self.member_name(value, domain), self.constants(value, domain)
        told = self.told(value, domain)
        hinted = next((self.hints(at, "show") for at in (name, lying_on, domain.name) if self.hint(at, "show")), None)
        border = [self._edge(edge) for edge in self.roles.borders.get(domain, {}).get(value, ())]
        shapes = [self.rules.shape.members[n - 1] for _, n, type in constants if n and type is self.rules.shape]
        shown = domain.fields.keys() - self.drawn_fields(domain) if hinted is None else hinted
        printed = {field: self._printed(field, *rest) for field, *rest in constants if field in (hinted or ())}
        # Triggers and `says` go where effects do.
        has_text = not hinted or any(
            isinstance(required(domain.fields[f].type), Effect) for f in shown if f in domain.fields
        )
        brief = [w for w in told if (w.field in shown and not printed.get(w.field) if w.field else has_text and shown)]
        # Room on a card may run out, so effects, which are long, come last. A lone one needs no title.
        effects = [words for words in brief if words.is_effect]
        lines = [words.line for words in brief if not words.is_effect]
        lines += [_in_brief(words.bare) if len(effects) == 1 else words.line for words in effects]
        said = (name, "says") not in self._stale and self.hint(name, "says")
        return {
            "key": self.key(value, domain),
            "name": str(value) if domain.shape == "track" else self.spoken(value, domain),
            "colour": self._colour(name, [*constants, ("", value, domain)] if domain.word == "enum" else constants),
            "symbol": self.hint(name, "symbol"),
            "picture": self.picture(name),
            "shape": self.hint(name, "shape"),
            "border": border,
            "sides": next((tiles.sides for tiles in self.roles.tiles.values() if tiles.kind is domain), 0),
            "cells": next(([*map(list, shape.cells)] for shape in shapes if isinstance(shape, model.Shape)), []),
            "printed": [tokens for tokens in printed.values() if tokens],
            "brief": [self.translated(said)] if has_text and said else lines,
            "words": [line for words in told for line in words.in_full or [words.line]],
        }

    def drawn_fields(self, domain: Domain) -> set[str]:
        """Those that a card shows as a drawing, and so needs no words for."""
        has_border = bool(self.roles.borders.get(domain))
        return {
            name
            for name, field in domain.fields.items()
            if field.type is self.rules.shape or (has_border and isinstance(field.type, Collection))
        }

    def _edge(self, edge: roles.Edge) -> Drawing:
        title = self.spoken(edge.value, edge.of)
        name = self.member_name(edge.value, edge.of)
        colour = self.own_colour(name) or colours.nth(colours.GROUNDS, edge.value - 1)
        return {"colour": colour, "symbol": str(edge.part or self.token(name, title, 0)["symbol"]), "title": title}

    def _colour(self, name: str, constants: list[tuple[str, Any, Type]]) -> str | None:
        """Its own, or else that of a field's value, or else one for each value of an enum."""
        held = [(value, type) for _, value, type in constants if value and isinstance(type, Domain)]
        found = [self.own_colour(name), *(self.own_colour(self.member_name(*member)) for member in held)]
        found += [colours.nth(colours.PALE, value - 1) for value, type in held if type.word == "enum"]
        return next(filter(None, found), None)

    def told(self, value: int, domain: Domain) -> list[Words]:
        if (value, domain) not in self._told:
            self._told[value, domain] = self._in_words(value, domain)
        return self._told[value, domain]

    def _in_words(self, value: int, domain: Domain) -> list[Words]:
        if not domain.members:
            return []
        told, member = [], (domain.parent or domain).members[value - 1]
        with room_to_recurse():
            for field in members.fields_of(domain):
                text = members.field_in_words(Steps(self.vocabulary), field, member)
                if text and not self.hint(field.name, "omit"):
                    line = self.wording.phrase("{}: {}", members.field_title(self.vocabulary, field), text)
                    is_effect = isinstance(required(field.type), Effect)
                    told.append(Words(field.name, line, capitalised(text), is_effect, self._rows(field, member)))
            notes = members.notes_on(Steps(self.vocabulary), member)
        return told + [Words(n.fields[-1].name if n.fields else None, n.text, n.text, not n.fields) for n in notes]

    def _rows(self, field: model.Field, member: model.Member) -> tuple[str, ...]:
        named = field.by_member.get(member.number, field.default)
        if required(field.type) is not THRESHOLDS or not isinstance(
            named := named and model.unconverted(named), model.Constant
        ):
            return ()
        steps, tables = Steps(self.vocabulary), (f for f in self.rules.formulas if isinstance(f, model.Thresholds))
        for table in (table for table in tables if table.routine and table.routine.number == named.value):
            rows = (self.wording.phrase("{}: {}", row.text, steps.line(row.parts)) for row in steps.rows(table, {}))
            title = f"{self.title(table.name)} ({headings(self.vocabulary, table)[0]})"
            return (self.wording.phrase("{}: {}", title, "").rstrip(), *(f"• {row}" for row in rows))
        return ()

    def _printed(self, name: str, value: Any, type: Type) -> list[Drawing]:
        sign = self.hint(name, "symbol")
        if value and type is BUNDLE and any(value):
            return [{"text": sign}] * bool(sign) + self.bundle(self.wording.data(value, type))
        if value and type is NUMBER and sign:
            label = self.label(name, plural=self.wording.catalogue.is_plural(value))
            return [self.token(name, label, 0, "block") | {"count": value}]
        return []

    @cached_property
    def icons(self) -> dict[str, Drawing]:
        """What a card's text draws as a token: a resource's name after a number, and the symbol of a token."""
        resources = [resource.name for resource in self.rules.resources]
        fields = [
            name for domain in self.rules.domains for name in domain.fields if self._is_shaped_field(name, domain)
        ]
        icons: dict[str, Drawing] = {}
        for index, name in enumerate([*resources, *fields]):
            if symbol := self.hint(name, "symbol"):
                token = self.token(name, self.label(name), index, "block")
                words = [self.label(name), self.label(name, plural=True)] if name in resources else []
                signs = [symbol] if len(symbol) == 1 and not (symbol.isalnum() or symbol.isspace()) else []
                icons |= dict.fromkeys([*words, *signs], token)
        return icons

    def _is_shaped_field(self, name: str, domain: Domain) -> bool:
        return isinstance(domain.fields[name], model.Field) and bool(self.hint(name, "shape"))
