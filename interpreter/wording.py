"""Values in words: as a playthrough writes them, as a player reads them, and as plain data."""

from collections.abc import Sequence
from typing import Any

from dsl import model
from dsl.binding import Binding
from dsl.boards import column_letters
from dsl.syntax.texts import fill, placeholders
from dsl.types import BUNDLE, FLAG, Collection, Domain, Type, required

_FRENCH = {
    "it is not legal now, and the reason could give a secret away": (
        "ce coup est interdit, et la raison pourrait trahir un secret"
    ),
    "yes": "oui",
    "no": "non",
    "none": "aucun",
    "nothing": "rien",
    "chance": "hasard",
    "Scoring": "Décompte final",
    "pick": "choisit",
    "gain": "prend",
    "skip": "ne fait rien",
    "draw": "tire",
    "{} gains {}": "{} gagne {}",
    "{} loses {}": "{} perd {}",
    "{} pays {}": "{} paie {}",
    "{} gives {} to {}": "{} donne {} à {}",
    "{} pays {} to {}": "{} paie {} à {}",
    "{} makes a secret move": "{} joue en secret",
    "chance: draw, unseen": "hasard : tirage caché",
    "{} reveals: {}": "{} révèle : {}",
    "{} reveals {}, which is no longer legal and is dropped": "{} révèle {}, qui n'est plus permis et ne compte pas",
    "{}: {}": "{} : {}",
    "The game is over.": "La partie est finie.",
    "The game is not over.": "La partie n'est pas finie.",
    "{} wins.": "{} l'emporte.",
    "{} share first place.": "{} se partagent la première place.",
    " and ": " et ",
}
_PHRASES = {"fr": _FRENCH}


class Wording:
    def __init__(self, binding: Binding, seats: Sequence[str], language: str = "en") -> None:
        self._binding, self._rules, self.seats = binding, binding.rules, seats
        self._translation = self._rules.translations.get(language, model.Translation())
        self.language = language
        self._phrases = _PHRASES.get(language, {})

    def phrase(self, english: str, *values: str) -> str:
        return self._phrases.get(english, english).format(*values)

    def label(self, name: str, default: str | None = None, *, plural: bool = False) -> str:
        forms = self._translation.names.get(name)
        return forms[plural] if forms else default or name

    def seat(self, seat: int) -> str:
        """Seats count from 1 here; 0 is chance."""
        return self.seats[seat - 1] if seat else "chance"

    def written(self, value: Any, type: Type) -> str:
        """An expression that gives the value back."""
        type = required(type)
        if value is None:
            return "none"
        if isinstance(type, Collection):
            return f"[{', '.join(self.written(item, type.element) for item in value)}]"
        if type is BUNDLE:
            return (
                " + ".join(f"{n} {r.name}" for n, r in zip(value, self._rules.resources, strict=True) if n) or "nothing"
            )
        if type is FLAG:
            return "yes" if value else "no"
        if type is self._rules.player:
            return self.seat(value)
        if not isinstance(type, Domain):
            return str(value)
        if type.is_grid:
            board = self._binding.board(type)
            return f"{column_letters(board.column(value))}{board.row(value)}"
        return f"{type}[{value}]" if type.shape == "track" else (type.parent or type).members[value - 1].name

    def spoken(self, value: Any, type: Type) -> str:
        """With labels in place of names."""
        type = required(type)
        if value is None or type is FLAG:
            return self.phrase(self.written(value, type))
        if isinstance(type, Collection):
            return ", ".join(self.spoken(item, type.element) for item in value) or self.phrase("nothing")
        if type is BUNDLE:
            amounts = zip(value, self._rules.resources, strict=True)
            return " + ".join(f"{n} {self.label(r.name, plural=n > 1)}" for n, r in amounts if n) or self.phrase(
                "nothing"
            )
        if isinstance(type, Domain) and type.members:
            member = (type.parent or type).members[value - 1]
            return self.label(member.copy_of or member.name, member.label or member.name)
        return self.written(value, type)

    def data(self, value: Any, type: Type) -> Any:
        """As JSON holds it: a number, a boolean, None, a name, a list, or a bundle's amounts by name."""
        type = required(type)
        if value is None:
            return None
        if isinstance(type, Collection):
            return [self.data(item, type.element) for item in value]
        if type is BUNDLE:
            return {r.name: n for n, r in zip(value, self._rules.resources, strict=True) if n}
        return self.written(value, type) if isinstance(type, Domain) else bool(value) if type is FLAG else value

    def message(self, message: model.Message, values: Sequence[Any]) -> str:
        shown = [self.spoken(value, node.type) for value, node in zip(values, message.values, strict=True)]
        if translated := self._translation.messages.get(message.text):
            return fill(translated, dict(zip(placeholders(message.text), shown, strict=True)))
        return "".join(piece + value for piece, value in zip(message.pieces, [*shown, ""], strict=True))
