"""How each thing of a game looks and reads, in one language. Nothing here depends on the state."""

from collections.abc import Iterator
from typing import Any

from bailli.describing import member_in_words
from bailli.game import Game
from dsl import model
from dsl.diagnostics import Faulty
from dsl.looks import read_looks
from dsl.types import BUNDLE, NUMBER, Domain, Type, as_read, required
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
        self._faces: dict[tuple[int, Domain], Drawing] = {}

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

    def key(self, value: int, type: Type) -> str:
        """What a click on this thing is known by."""
        domain = (type.parent or type).name if isinstance(type, Domain) else "number"
        return f"{domain}:{self.wording.written(value, type)}"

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

    def constants(self, value: int, domain: Domain) -> Iterator[tuple[str, Any, Type]]:
        """A member's fields that no move changes."""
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

    def face(self, value: int, domain: Domain) -> Drawing:
        """A member as a card: its name, its colour, what is printed on it, and its rules in words."""
        if (value, domain) not in self._faces:
            name, constants = self.member_name(value, domain), list(self.constants(value, domain))
            inherited = (
                self.hint(self.member_name(held, type), "colour")
                for _, held, type in constants
                if held and isinstance(type, Domain)
            )
            shown = self.hints(domain.name, "show")
            member = self.wording.written(value, domain)
            self._faces[value, domain] = {
                "key": self.key(value, domain),
                "name": str(value) if domain.shape == "track" else self.spoken(value, domain),
                "colour": self.hint(name, "colour") or next(filter(None, inherited), None),
                "symbol": self.hint(name, "symbol"),
                "printed": [token for field in constants if field[0] in shown for token in self._printed(*field)],
                "words": member_in_words(self.game, member, self.wording.language) if name and domain.fields else [],
            }
        return self._faces[value, domain]

    def _printed(self, name: str, value: Any, type: Type) -> list[Drawing]:
        if not value:
            return []
        if type is BUNDLE:
            return self.bundle(self.wording.data(value, type))
        if type is NUMBER and self.hint(name, "symbol"):
            return [self.token(name, self.label(name, plural=value > 1), 0) | {"count": value}]
        return [{"text": f"{self.label(name)} {self.spoken(value, type)}"}]
