"""How each thing of a game looks and reads, in one language. Nothing here depends on the state."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any, NamedTuple

from bailli.core.inner_game import InnerGame
from bailli.text import members
from bailli.text.steps import Steps
from bailli.text.vocabulary import Vocabulary
from dsl import model
from dsl.diagnostics import Faulty
from dsl.limits import room_to_recurse
from dsl.looks import Named, is_constant, read_looks
from dsl.types import BUNDLE, NUMBER, Collection, Domain, Effect, Type, as_read, required
from interpreter.wording import Wording

Drawing = dict[str, Any]

# Okabe and Ito's colours, then Tol's, which stay apart under colour blindness. A piece also bears its seat's number.
_COLOURS = "#0072b2 #d55e00 #009e73 #f0e442 #cc79a7 #222222 #56b4e9 #e69f00 #882255 #dddddd".split()
# For what has no colour of its own: paler, so that it is not taken for a player's.
_PALE = "#d9b45b #a9c48a #c99a86 #9db6cc #c3a8cf #b8b2a4 #8fc7bd #e3a9b4".split()
_MOST_REPEATED = 40


def _nth(colours: list[str], index: int) -> str:
    return colours[index % len(colours)]


class _Words(NamedTuple):
    """A field of a member, or one of its triggers."""

    field: str | None
    line: str
    bare: str  # without the field's title
    is_effect: bool


class Palette:
    def __init__(self, game: InnerGame, language: str) -> None:
        self.game, self.rules, self.binding = game, game.rules, game.engine.binding
        self.wording = Wording(self.binding, game.seats, language)
        self.looks = read_looks(self.rules)
        self._numbers: dict[Domain, dict[str, int]] = {}
        self._constants: dict[tuple[int, Domain], list[tuple[str, Any, Type]]] = {}
        self._faces: dict[tuple[int, Domain, str], Drawing] = {}
        self.vocabulary = Vocabulary(game, language)

    def hint(self, name: str, hint: str, default: Any = None) -> Any:
        """Its first value; True for a hint that takes none."""
        values = self.looks.get(name, {}).get(hint)
        return default if values is None else values[0] if values else True

    def hints(self, name: str, hint: str) -> tuple[Any, ...]:
        return self.looks.get(name, {}).get(hint, ())

    # Names

    def translated(self, text: str) -> str:
        """For the text of a hint."""
        translation = self.rules.translations.get(self.wording.language)
        return translation.messages.get(text, text) if translation else text

    def captions(self, name: str) -> Iterator[str]:
        """A define among them gives its value, or one caption for each entry of its list."""
        for caption in self.hints(name, "captions"):
            define = self.rules.values.get(caption)
            if not isinstance(caption, Named):
                yield self.translated(caption)
            elif isinstance(define, model.Define) and is_constant(define):
                value, type = self.binding.define(define), required(define.type)
                entries = (
                    [(item, type.element) for item in value or ()] if isinstance(type, Collection) else [(value, type)]
                )
                yield from (self._caption(*entry) for entry in entries)

    def _caption(self, value: Any, type: Type) -> str:
        if value is None or required(type) is not BUNDLE:
            return self.spoken(value, type)
        units = (self.hint(r.name, "symbol", "").strip() or f" {self.label(r.name)}" for r in self.rules.resources)
        return " ".join(f"{amount}{unit}" for amount, unit in zip(value, units, strict=True) if amount)

    def label(self, name: str, *, plural: bool = False) -> str:
        return self.wording.label(name, name.replace("_", " "), plural=plural)

    def title(self, name: str, default: str | None = None, *, plural: bool = False) -> str:
        text = self.wording.label(name, (default or name).replace("_", " "), plural=plural)
        return text[:1].upper() + text[1:]

    def spoken(self, value: Any, type: Type) -> str:
        text = self.wording.spoken(value, type)
        if value is not None and isinstance(domain := required(type), Domain) and domain is not self.rules.player:
            return f"{self.label(domain.name)} {value}" if domain.shape == "track" else text.replace("_", " ")
        return text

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
        for name, field in domain.fields.items():
            if isinstance(field, model.Field) and not (field.parameters[1:] or field.reads_state or field.uses_me):
                type = required(as_read(field.type))
                if type in (NUMBER, BUNDLE) or isinstance(type, Domain):
                    try:
                        yield name, self.binding.field(field, value), type
                    except Faulty:
                        continue  # a field need only make sense for the members that use it

    # Tokens

    def seat_token(self, seat: int, name: str = "", shape: str = "disc") -> Drawing:
        who = self.wording.seat(seat)
        return {
            "shape": self.hint(name, "shape", shape),
            "colour": _nth(_COLOURS, seat - 1),
            "symbol": str(seat),
            "title": f"{self.label(name)}: {who}" if name else who,
        }

    def token(self, name: str, title: str, index: int, shape: str = "disc") -> Drawing:
        return {
            "shape": self.hint(name, "shape", shape),
            "colour": self.hint(name, "colour", _nth(_PALE, index)),
            "picture": self.hint(name, "picture"),
            "symbol": self.hint(name, "symbol", title[:1].upper()),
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
        told = self._told(value, domain)
        hinted = next((self.hints(at, "show") for at in (lying_on, domain.name) if self.hint(at, "show")), None)
        shown = [*domain.fields] if hinted is None else hinted
        printed = {field: self._printed(field, *rest) for field, *rest in constants if field in (hinted or ())}
        # Triggers and `says` go where effects do.
        has_text = not hinted or any(
            isinstance(required(domain.fields[f].type), Effect) for f in shown if f in domain.fields
        )
        brief = [w for w in told if (w.field in shown and not printed.get(w.field) if w.field else has_text and shown)]
        # Room on a card may run out, so effects, which are long, come last. A lone one needs no title.
        effects = [words for words in brief if words.is_effect]
        lines = [words.line for words in brief if not words.is_effect]
        lines += [words.bare if len(effects) == 1 else words.line for words in effects]
        return {
            "key": self.key(value, domain),
            "name": str(value) if domain.shape == "track" else self.spoken(value, domain),
            "colour": self._colour(name, constants),
            "symbol": self.hint(name, "symbol"),
            "picture": self.hint(name, "picture"),
            "shape": self.hint(name, "shape"),
            "printed": [tokens for tokens in printed.values() if tokens],
            "brief": [self.translated(said)] if has_text and (said := self.hint(name, "says")) else lines,
            "words": [words.line for words in told],
        }

    def _colour(self, name: str, constants: list[tuple[str, Any, Type]]) -> str | None:
        """Its own, or else that of a field's value, or else one for each value of an enum."""
        held = [(value, type) for _, value, type in constants if value and isinstance(type, Domain)]
        colours = [self.hint(name, "colour"), *(self.hint(self.member_name(*member), "colour") for member in held)]
        colours += [_nth(_PALE, value - 1) for value, type in held if type.word == "enum"]
        return next(filter(None, colours), None)

    def _told(self, value: int, domain: Domain) -> list[_Words]:
        if not domain.members:
            return []
        told, member = [], (domain.parent or domain).members[value - 1]
        with room_to_recurse():
            for field in members.fields_of(domain):
                text = members.field_in_words(Steps(self.vocabulary), field, member)
                if text and not self.hint(field.name, "omit"):
                    line = self.wording.phrase("{}: {}", members.field_title(self.vocabulary, field), text)
                    is_effect = isinstance(required(field.type), Effect)
                    told.append(_Words(field.name, line, text[:1].upper() + text[1:], is_effect))
            triggers = members.triggers_in_words(Steps(self.vocabulary), member)
        return told + [_Words(None, line, line, is_effect=True) for line in triggers]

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
