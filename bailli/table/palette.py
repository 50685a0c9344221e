"""How each thing of a game looks and reads, in one language. Nothing here depends on the state."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

from bailli.describing import members
from bailli.describing.steps import Steps
from bailli.describing.vocabulary import Vocabulary
from bailli.game import Game
from dsl import model
from dsl.diagnostics import Faulty
from dsl.limits import room_to_recurse
from dsl.looks import read_looks
from dsl.types import BUNDLE, NUMBER, Domain, Effect, Type, as_read, required
from interpreter.wording import Wording

Drawing = dict[str, Any]

# Okabe and Ito's colours, then Tol's, which stay apart under colour blindness. A piece also bears its seat's number.
_COLOURS = "#0072b2 #d55e00 #009e73 #f0e442 #cc79a7 #222222 #56b4e9 #e69f00 #882255 #dddddd".split()
_MOST_REPEATED = 40


def nth_colour(index: int) -> str:
    return _COLOURS[index % len(_COLOURS)]


class Palette:
    def __init__(self, game: Game, language: str) -> None:
        self.game, self.rules, self.binding = game, game._machine.rules, game._machine.engine.binding
        self.wording = Wording(self.binding, game.seats, language)
        self.looks = read_looks(self.rules)
        self._numbers: dict[Domain, dict[str, int]] = {}
        self._constants: dict[tuple[int, Domain], list[tuple[str, Any, Type]]] = {}
        self._faces: dict[tuple[int, Domain, str], Drawing] = {}
        self._vocabulary = Vocabulary(game, language)

    def hint(self, name: str, hint: str, default: Any = None) -> Any:
        """Its first value; True for a hint that takes none."""
        values = self.looks.get(name, {}).get(hint)
        return default if values is None else values[0] if values else True

    def hints(self, name: str, hint: str) -> tuple[Any, ...]:
        return self.looks.get(name, {}).get(hint, ())

    # Names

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
        """What a click on this thing is known by."""
        return f"{(domain.parent or domain).name}:{self.wording.written(value, domain)}"

    def numbers(self, domain: Domain) -> dict[str, int]:
        """From the names that a view uses, to values."""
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
            "colour": nth_colour(seat - 1),
            "symbol": str(seat),
            "title": f"{self.label(name)}: {who}" if name else who,
        }

    def token(self, name: str, title: str, index: int, shape: str = "disc") -> Drawing:
        return {
            "shape": self.hint(name, "shape", shape),
            "colour": self.hint(name, "colour", nth_colour(index + 6)),
            "symbol": self.hint(name, "symbol", title[:1].upper()),
            "title": title,
        }

    def amount(self, resource: str, count: int) -> Drawing:
        number = self.numbers(self.rules.resource)[resource]
        return self.token(resource, self.label(resource, plural=count > 1), number - 1, "block") | {"count": count}

    def bundle(self, amounts: dict[str, int]) -> list[Drawing]:
        return [self.amount(resource, count) for resource, count in amounts.items()]

    def repeated(self, token: Drawing, count: int) -> list[Drawing]:
        return [token] * count if 0 <= count <= _MOST_REPEATED else [token | {"count": count}]

    def argument(self, value: Any, type: Type) -> Drawing:
        if required(type) is BUNDLE and value and any(value):
            return {"text": self.spoken(value, type), "tokens": self.bundle(self.wording.data(value, type))}
        domain = required(type)
        face = self.face(value, domain) if value and isinstance(domain, Domain) and domain.word == "kind" else None
        return {"text": self.spoken(value, type), "face": face}

    # Faces

    def face(self, value: int, domain: Domain, lying_on: str = "") -> Drawing:
        """A member as a card. `printed` and `brief` are on the table, and `words` has all its rules."""
        if (value, domain, lying_on) not in self._faces:
            name, constants = self.member_name(value, domain), self.constants(value, domain)
            inherited = (
                self.hint(self.member_name(held, type), "colour")
                for _, held, type in constants
                if held and isinstance(type, Domain)
            )
            told = self._told(value, domain)
            shown = next((self.hints(at, "show") for at in (lying_on, domain.name) if self.hint(at, "show")), None)
            printed = {field: self._printed(field, *rest) for field, *rest in constants if field in (shown or ())}
            brief = [
                text if shown and is_effect else line
                for field, (line, text, is_effect) in told.items()
                if shown is None or (field in shown and not printed.get(field))
            ]
            self._faces[value, domain, lying_on] = {
                "key": self.key(value, domain),
                "name": str(value) if domain.shape == "track" else self.spoken(value, domain),
                "colour": self.hint(name, "colour") or next(filter(None, inherited), None),
                "symbol": self.hint(name, "symbol"),
                "printed": [token for tokens in printed.values() for token in tokens],
                "brief": [said] if (said := self.said(name)) else brief,
                "words": [line for line, _, _ in told.values()],
            }
        return self._faces[value, domain, lying_on]

    def said(self, name: str) -> str | None:
        texts = self.hints(name, "says")
        return texts[-1 if self.wording.language == "fr" else 0] if texts else None

    def _told(self, value: int, domain: Domain) -> dict[str, tuple[str, str, bool]]:
        """By field: its line, the same without its title, and whether it is an effect."""
        told = {}
        for field in members.fields_of(domain) if domain.members else ():
            if not self.hint(field.name, "omit"):
                with room_to_recurse():
                    text = members.field_in_words(Steps(self._vocabulary), field, domain.members[value - 1])
                if text:
                    line = self.wording.phrase("{}: {}", members.field_title(self._vocabulary, field), text)
                    told[field.name] = line, text[:1].upper() + text[1:], isinstance(required(field.type), Effect)
        return told

    def _printed(self, name: str, value: Any, type: Type) -> list[Drawing]:
        sign = self.hint(name, "symbol")
        if value and type is BUNDLE and any(value):
            return [{"text": sign}] * bool(sign) + self.bundle(self.wording.data(value, type))
        if value and type is NUMBER and sign:
            return [self.token(name, self.label(name, plural=value > 1), 0, "block") | {"count": value}]
        return []

    @cached_property
    def icons(self) -> dict[str, Drawing]:
        """By the words that a card's text may use for them, the resources that have a symbol."""
        return {
            self.label(resource.name, plural=plural): self.token(resource.name, self.label(resource.name), 0, "block")
            for resource in self.rules.resources
            for plural in (False, True)
            if self.hint(resource.name, "symbol")
        }
