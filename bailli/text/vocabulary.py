"""The words for a game's names and constants, and the phrases that join them."""

import re
from functools import cached_property
from typing import Any

from bailli.core.inner_game import InnerGame
from bailli.text.glossary import Glossary
from dsl import model
from dsl.types import BUNDLE, Collection, Domain, Pair, Type, required
from interpreter.wording import PlayersWording, Wording


class Vocabulary:
    """Names take the game's labels for the language. Calling it gives a phrase from the language's catalogue."""

    def __init__(self, game: InnerGame, language: str) -> None:
        self.binding = game.engine.binding
        self.rules = self.binding.rules
        self.language = language
        self._wording = Wording(self.binding, game.seats, language)
        self.wording = PlayersWording(self.binding, game.seats, language)
        self.catalogue = self._wording.catalogue

    def __call__(self, english: str, *values: object) -> str:
        return self.catalogue.contracted(self.catalogue.phrase(english, *values))

    @cached_property
    def glossary(self) -> Glossary:
        return Glossary(self.binding, self.language)

    @cached_property
    def action_names(self) -> set[str]:
        """The label of one is a verb, which suits no value of the same name."""
        return {routine.name for routine in self.rules.all_routines if routine.word == "action"}

    @cached_property
    def is_the_rules_language(self) -> bool:
        """Whether a name with no label may be taken for a word of this language."""
        return self.language == "en" or self.language not in self.rules.translations

    @cached_property
    def domains(self) -> list[Domain]:
        """The rules look through every name to list them, which would be slow for each card of a large deck."""
        return self.rules.domains

    def name(self, name: str, *, plural: bool = False) -> str:
        return self._wording.label(name, name.replace("_", " "), plural=plural)

    def unit(self, name: str, *, plural: bool) -> str:
        return self.wording.unit(name, plural=plural)

    def action(self, name: str) -> str:
        """Also for the engine's own moves, such as `skip`."""
        return self.name(name) if self._wording.action(name) == name else self._wording.action(name)

    def has_label(self, name: str) -> bool:
        return name in self.rules.translations.get(self.language, model.Translation()).names

    def part(self, name: str) -> str:
        """A field, a var or a zone. It may share its name, and so its label, with a phase."""
        text = self.name(name, plural=name.endswith("s"))
        return text[:1].lower() + text[1:] if name in self.rules.routines else text

    def label(self, name: str, default: str, *, plural: bool = False) -> str:
        return self._wording.label(name, default, plural=plural)

    def member(self, member: model.Member) -> str:
        name = member.copy_of or member.name
        return self.label(name, member.label or (self._wording.by_ends(member) or name).replace("_", " "))

    def noun(self, domain: Domain, *, plural: bool = False) -> str:
        """What one of its members is called."""
        if domain is self.rules.player:
            return self("players" if plural else "player")
        if domain is self.rules.resource:
            return self("resources" if plural else "resource")
        if domain is self.rules.shape:
            return self("shapes" if plural else "shape")
        if domain.shape == "track":
            return self("spaces" if plural else "space")
        text = self.name(domain.name, plural=plural)
        if not plural or self.has_label(domain.name) or text.endswith("s") or self.language != "en":
            return text
        return re.sub(r"(?<=[^aeiou])y$", "ie", re.sub(r"([cs]h|x)$", r"\1e", text)) + "s"

    def listing(self, items: list[str], last: str = "and") -> str:
        return self.catalogue.listing(items, last) if items else self("nothing")

    def constant(self, value: Any, type: Type, last: str = "and") -> str:
        """`last` joins the end of a list."""
        type = required(type)
        if value is None:
            return self("none")
        if isinstance(type, Collection):
            if isinstance(value, range) and len(value) > 2:
                return self("{} to {}", self.constant(value[0], type.element), self.constant(value[-1], type.element))
            items = [self.constant(item, type.element, "") for item in value]
            if isinstance(required(type.element), Collection):
                return self.listing([f"({item})" for item in items], last or "and")
            return self.listing(items, last) if last else self(", ").join(items) or self("nothing")
        if type is BUNDLE:
            return self.wording.spoken(value, type)
        if isinstance(type, Pair):
            return f"({', '.join(map(self.constant, value, type.halves))})"
        if type is self.rules.player:
            return self._wording.seat(value) if value > self.binding.people else self("player {}", value)
        if isinstance(type, Domain) and type.members:
            return self.member((type.parent or type).members[value - 1])
        if isinstance(type, Domain) and type.shape == "track":
            tracks = sum(domain.shape == "track" for domain in self.domains)
            return self("space {}", value) if tracks == 1 else f"{self.name(type.name)} {value}"
        return self._wording.spoken(value, type)


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def unbroken(text: str) -> str:
    """A line must not break after a number, nor at the space that some languages put beside a sign."""
    return re.sub(r"(?<=«) | (?=[:;»])|(?<=\b\d) (?=\w|$)|(?<=\b\d\.) ", "\N{NO-BREAK SPACE}", text)


def is_blank(value: Any, type: Type) -> bool:
    """Zero, no, none or nothing."""
    return not value or (required(type) is BUNDLE and not any(value))
