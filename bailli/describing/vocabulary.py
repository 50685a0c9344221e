"""The words for a game's names and constants, and the phrases that join them."""

from typing import Any

from bailli.describing.french import FRENCH
from bailli.game import Game
from dsl import model
from dsl.types import BUNDLE, Collection, Domain, Type, required
from interpreter.wording import Wording


class Vocabulary:
    """Names take the labels of the language. Phrases are French for "fr", and otherwise English."""

    def __init__(self, game: Game, language: str) -> None:
        self.binding = game._machine.engine.binding
        self.rules = self.binding.rules
        self.language = language
        self._wording = Wording(self.binding, game.seats, language)
        self._phrases = FRENCH if language == "fr" else {}

    def __call__(self, english: str, *values: object) -> str:
        return self._phrases.get(english, english).format(*values)

    def name(self, name: str, *, plural: bool = False) -> str:
        return self._wording.label(name, name.replace("_", " "), plural=plural)

    def part(self, name: str) -> str:
        """A field, a var or a zone. It may share its name, and so its label, with a phase."""
        text = self.name(name, plural=name.endswith("s"))
        return text[:1].lower() + text[1:] if name in self.rules.routines else text

    def label(self, name: str, default: str) -> str:
        return self._wording.label(name, default)

    def member(self, member: model.Member) -> str:
        name = member.copy_of or member.name
        return self.label(name, member.label or name.replace("_", " "))

    def noun(self, domain: Domain) -> str:
        """What one of its members is called."""
        if domain is self.rules.player:
            return self("player")
        if domain is self.rules.resource:
            return self("resource")
        return self("space") if domain.shape == "track" else self.name(domain.name)

    def listing(self, items: list[str], last: str = "and") -> str:
        if len(items) < 2:
            return items[0] if items else self("nothing")
        return f"{', '.join(items[:-1])} {self(last)} {items[-1]}"

    def constant(self, value: Any, type: Type) -> str:
        type = required(type)
        if value is None:
            return self("none")
        if isinstance(type, Collection):
            if isinstance(value, range) and len(value) > 2:
                return self("{} to {}", self.constant(value[0], type.element), self.constant(value[-1], type.element))
            items = [self.constant(item, type.element) for item in value]
            nested = isinstance(required(type.element), Collection)
            return (", " if nested else " / ").join(f"({i})" if nested else i for i in items) or self("nothing")
        if type is BUNDLE:
            amounts = zip(value, self.rules.resources, strict=True)
            return " + ".join(f"{n} {self.name(r.name, plural=n > 1)}" for n, r in amounts if n) or self("nothing")
        if type is self.rules.player:
            return self("seat {}", value)
        if isinstance(type, Domain) and type.members:
            return self.member((type.parent or type).members[value - 1])
        if isinstance(type, Domain) and type.shape == "track":
            return f"{self.name(type.name)} {value}"
        return self._wording.spoken(value, type)


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def is_blank(value: Any, type: Type) -> bool:
    """Zero, no, none or nothing."""
    return not value or (required(type) is BUNDLE and not any(value))
