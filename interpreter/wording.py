"""Values in words: as a playthrough writes them, as a player reads them, and as plain data."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from dsl import model
from dsl.binding import Binding
from dsl.boards import Board, column_letters
from dsl.syntax.texts import fill, placeholders
from dsl.types import BUNDLE, FLAG, Collection, Domain, Pair, Type, required
from interpreter.catalogue import catalogue_for, translatable

_ENGLISH_PLURAL = re.compile(r"[a-z]{2}[^siux]s$|oes$")
_DIRECTIONS = translatable(
    {
        "north": "{} north",
        "northeast": "{} northeast",
        "east": "{} east",
        "southeast": "{} southeast",
        "south": "{} south",
        "southwest": "{} southwest",
        "west": "{} west",
        "northwest": "{} northwest",
        "top": "{} top",
        "top_right": "{} top right",
        "bottom_right": "{} bottom right",
        "bottom": "{} bottom",
        "bottom_left": "{} bottom left",
        "top_left": "{} top left",
    }
)


class _Coordinates(Mapping[str, int]):
    """A growing board has too many names to keep them all."""

    def __init__(self, name: str, board: Board) -> None:
        self._name, self._board = name, board

    def __getitem__(self, written: str) -> int:
        place = re.fullmatch(rf"{re.escape(self._name)}\[(-?[0-9]{{1,9}}), (-?[0-9]{{1,9}})\]", written)
        if place and (space := self._board.cell(int(place[1]), int(place[2]))):
            return space
        raise KeyError(written)

    def __iter__(self) -> Iterator[str]:
        board = self._board
        return (f"{self._name}[{board.column(space)}, {board.row(space)}]" for space in range(1, board.size + 1))

    def __len__(self) -> int:
        return self._board.size


class Wording:
    def __init__(self, binding: Binding, seats: Sequence[str], language: str = "en") -> None:
        """`seats` are the people's names. `self.seats` has those of the automas too."""
        self._binding, self._rules = binding, binding.rules
        self.seats = (*seats[: binding.people], *(automa.player.name for automa in self._rules.automas))
        self._translation = self._rules.translations.get(language, model.Translation())
        self.language = language
        self.catalogue = catalogue_for(language)

    def phrase(self, english: str, *values: object) -> str:
        return self.catalogue.phrase(english, *values)

    def action(self, name: str) -> str:
        return self.label(name, self.verb(name))

    def verb(self, action: str) -> str:
        """For an action without a label: its name, which is translated if the engine gave it."""
        catalogue = self.catalogue
        built_in = {
            "draw": catalogue.phrase("draw", context="move"),
            "gain": catalogue.phrase("gain", context="move"),
            "pick": catalogue.phrase("pick", context="move"),
            "skip": catalogue.phrase("skip", context="move"),
        }
        return built_in.get(action, action)

    def typed_verbs(self, action: str) -> list[str]:
        """The words that a person may write for one of the engine's own moves."""
        return [self.verb(action), *self._typed()[action].split(",")]

    def _typed(self) -> dict[str, str]:
        catalogue = self.catalogue
        return {
            "draw": catalogue.phrase("draw", context="typed"),
            "gain": catalogue.phrase("gain", context="typed"),
            "pick": catalogue.phrase("pick", context="typed"),
            "skip": catalogue.phrase("skip", context="typed"),
        }

    def label(self, name: str, default: str | None = None, *, plural: bool = False) -> str:
        forms = self._translation.names.get(name)
        return forms[plural] if forms else default or name

    def seat(self, seat: int) -> str:
        """Seats count from 1 here; 0 is chance."""
        name = self.seats[seat - 1] if seat else "chance"
        return self.label(name) if seat > self._binding.people else name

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
        if isinstance(type, Pair):
            return f"({', '.join(map(self.written, value, type.halves))})"
        if type is FLAG:
            return "yes" if value else "no"
        if type is self._rules.player:
            return str(self.seats[value - 1])
        if not isinstance(type, Domain):
            return str(value)
        if type.is_outline:
            return "_".join(self._binding.tiling(type).outline(type.shape).names[value - 1][0])
        if type.is_grid:
            board = self._binding.board(type)
            if type.grows:
                return f"{type}[{board.column(value)}, {board.row(value)}]"
            return f"{column_letters(board.column(value))}{board.row(value)}"
        return f"{type}[{value}]" if type.shape == "track" else (type.parent or type).members[value - 1].name

    def spoken(self, value: Any, type: Type) -> str:
        """With labels in place of names."""
        type = required(type)
        if value is None or type is FLAG:
            return self.phrase("none" if value is None else "yes" if value else "no")
        if isinstance(type, Collection):
            return self.phrase(", ").join(self.spoken(item, type.element) for item in value) or self.phrase("nothing")
        if type is BUNDLE:
            amounts = zip(value, self._rules.resources, strict=True)
            parts = [f"{n} {self.label(r.name, plural=self.catalogue.is_plural(n))}" for n, r in amounts if n]
            return " + ".join(parts) or self.phrase("nothing")
        if type is self._rules.player:
            return self.seat(value)
        if isinstance(type, Pair):
            return f"({', '.join(map(self.spoken, value, type.halves))})"
        if isinstance(type, Domain) and type.members:
            member = (type.parent or type).members[value - 1]
            return self.label(member.copy_of or member.name, member.label or self.by_ends(member) or member.name)
        if isinstance(type, Domain) and type.grows:
            return self.label(type.name) + self.written(value, type).removeprefix(type.name)
        if isinstance(type, Domain) and type.is_outline:
            return self.ways_to_say(value, type)[0]
        return self.written(value, type)

    def ways_to_say(self, space: int, board: Domain) -> list[str]:
        """A side or a corner from each of its cells, or a link from each of its ends."""
        if board.is_outline:
            names = self._binding.tiling(board).outline(board.shape).names[space - 1]
            return [self.phrase(_DIRECTIONS[direction], cell) for cell, direction in names]
        assert board.base
        start, end = (self.spoken(each, board.base) for each in self._binding.beside(board, board.base)[space - 1])
        return [self.spoken(space, board), f"{start} {end}", f"{end} {start}"]

    def spaces_by_name(self, board: Domain) -> Mapping[str, int]:
        """For a growing board."""
        return _Coordinates(board.name, self._binding.board(board))

    def by_ends(self, member: model.Member) -> str | None:
        """For a link that is named after its ends, their labels."""
        if member.type.shape != "links" or not (board := member.type.base):
            return None
        ends = self._binding.beside(member.type, board)[member.number - 1]
        if "_".join(self.written(end, board) for end in ends) != (member.copy_of or member.name):
            return None
        return "\N{EN DASH}".join(self.spoken(end, board) for end in ends)

    def data(self, value: Any, type: Type) -> Any:
        """As JSON holds it: a number, a boolean, None, a name, a list, or a bundle's amounts by name."""
        type = required(type)
        if value is None:
            return None
        if isinstance(type, Collection):
            return [self.data(item, type.element) for item in value]
        if isinstance(type, Pair):
            return list(map(self.data, value, type.halves))
        if type is BUNDLE:
            return {r.name: n for n, r in zip(value, self._rules.resources, strict=True) if n}
        return self.written(value, type) if isinstance(type, Domain) else bool(value) if type is FLAG else value

    def message(self, message: model.Message, values: Sequence[Any]) -> str:
        shown = [self.spoken(value, node.type) for value, node in zip(values, message.values, strict=True)]
        if translated := self._translation.messages.get(message.text):
            return fill(translated, dict(zip(placeholders(message.text), shown, strict=True)))
        return "".join(piece + value for piece, value in zip(message.pieces, [*shown, ""], strict=True))


class PlayersWording(Wording):
    """It never speaks as a rule file does: no `road[3]`, and no underscore."""

    def label(self, name: str, default: str | None = None, *, plural: bool = False) -> str:
        return super().label(name, (default or name).replace("_", " "), plural=plural)

    def verb(self, action: str) -> str:
        """As a choice to make, like the labels of the game's own actions, and not as a deed to report."""
        return self._typed().get(action, action).partition(",")[0]

    def unit(self, name: str, *, plural: bool) -> str:
        """A name after a number. Without a label, `coins` loses its "s" after 1, and `wood` stays as it is."""
        text = self.label(name, plural=plural)
        if plural or name in self._translation.names or not _ENGLISH_PLURAL.search(text):
            return text
        return re.sub(r"(?<=..)ies$", "ys", re.sub(r"(?<=[cs]h|ss|.x|.o)es$", "s", text))[:-1]

    def spoken(self, value: Any, type: Type) -> str:
        board = required(type)
        if value and board is BUNDLE and any(value):
            amounts = zip(value, self._rules.resources, strict=True)
            return " + ".join(f"{n} {self.unit(r.name, plural=self.catalogue.is_plural(n))}" for n, r in amounts if n)
        if value is None or not isinstance(board, Domain):
            return super().spoken(value, type)
        if board.word == "kind" and (member := board.members[value - 1]).copy_of:
            # Vars can set copies apart, and then each needs its number.
            has_vars = any(isinstance(part, model.Storage) for part in board.fields.values())
            number = member.name.removeprefix(member.copy_of).strip("[]") if has_vars else ""
            return f"{self.label(member.copy_of, member.label)} {number}".rstrip()
        if board.shape == "track":
            return f"{self.label(board.name)} {value}"
        if board.grows:
            grid = self._binding.board(board)
            return f"{self.label(board.name)} ({grid.column(value)}, {grid.row(value)})"
        return super().spoken(value, type)
