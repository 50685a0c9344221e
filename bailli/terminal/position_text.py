"""A position as text, from the declarations and from one seat's view alone, so that it cannot show a secret."""

import textwrap
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from string import ascii_lowercase
from typing import Any

from rich.cells import cell_len

from bailli.core.inner_game import InnerGame
from bailli.scene import own_boards
from bailli.text.members import fields_of
from bailli.text.vocabulary import Vocabulary, capitalised
from dsl import model
from dsl.boards import column_letters
from dsl.looks import read_looks
from dsl.types import BUNDLE, NUMBER, Domain, Type, as_read, required

_PAWNS = "XOABCDEFGHJKLMNPQRSTUVWYZ"
_WIDEST_CELL = 3

View = dict[str, Any]


def in_columns(cells: Sequence[str], width: int) -> list[str]:
    """Read downwards, in as many columns as fit."""
    for count in range(min(len(cells), width // 8), 1, -1):
        height = -(-len(cells) // count)
        columns = [cells[start : start + height] for start in range(0, len(cells), height)]
        widths = [max(map(cell_len, column)) + 3 for column in columns]
        if sum(widths) - 3 <= width:
            padded = [[c + " " * (w - cell_len(c)) for c in column] for column, w in zip(columns, widths, strict=True)]
            return ["".join(column[row] for column in padded if row < len(column)).rstrip() for row in range(height)]
    return list(cells)


def _holds_a_piece(storage: model.Storage) -> bool:
    type = required(storage.type)
    return isinstance(type, Domain) and type.word == "kind" and not storage.is_zone and len(storage.keys) == 1


def _takes_markers(type: Type) -> bool:
    """A space of a board that each player has does not tell whose board is meant."""
    board = required(type)
    return isinstance(board, Domain) and bool(board.shape) and not board.is_for_each_player


class PositionText:
    def __init__(
        self,
        game: InnerGame,
        words: Vocabulary,
        view: View,
        width: int,
        partners: Mapping[int, tuple[str, str]] | None = None,
    ) -> None:
        self._partners = partners or {}
        self._game, self._words, self._view, self._width = game, words, view, max(width, 20)
        self._rules, self._wording = words.rules, game.wording
        looks = read_looks(self._rules)
        self._omitted = {name for name, hints in looks.items() if "omit" in hints or "supply" in hints}
        self._symbols = {name: hints["symbol"][0] for name, hints in looks.items() if "symbol" in hints}
        # Any other copy keeps its number: its vars can set it apart, or it has no label to show.
        plain = (domain for domain in self._rules.domains if not self._storages(domain))
        self._alike = {m.name: m for domain in plain for m in domain.members if m.copy_of and m.label}
        self._markers = self._find_markers()

    def lines(self) -> Iterator[tuple[str, str | None]]:
        """Each with its style."""
        for domain in self._rules.domains:
            for title, states in self._copies(domain):
                if body := self._grid(domain, states) if domain.is_grid else self._listed(domain, states):
                    yield title, "bold"
                    yield from ((f"  {line}", None) for line in body)
        for line in in_columns(self._facts(None, self._view["state"]), self._width):
            yield from ((part, None) for part in self._wrapped(line))
        yield from self.players()

    def _copies(self, domain: Domain) -> Iterator[tuple[str, View]]:
        """Its title and the state of each member: once, or for each player if each has the board."""
        title = capitalised(self._words.name(domain.name))
        if not domain.is_for_each_player:
            yield title, self._view["kinds"].get(domain.name, {})
        for player in self._view["players"] if domain.is_for_each_player else ():
            yield self._words("{}: {}", title, player["name"]), own_boards.states_of(domain, player)

    def players(self) -> Iterator[tuple[str, str | None]]:
        has_grid = any(domain.is_grid for domain in self._rules.domains)
        for seat, player in enumerate(self._view["players"]):
            held = [f"{n} {self._words.name(name, plural=n != 1)}" for name, n in player["resources"].items() if n]
            partners = " ".join(self._partners.get(seat, ()))
            facts = filter(None, [partners, ", ".join(held), *self._facts(self._rules.player, player["state"])])
            is_next = seat == self._view["to_move"]
            name = player["name"] if seat < self._game.players else self._words.label(player["name"], player["name"])
            title = name + (f" ({self._pawn(player['name'])})" if has_grid else "")
            text = f"{'>' if is_next else ' '} {title}  {' · '.join(facts)}"
            yield from ((line, "bold" if is_next else None) for line in self._wrapped(text))

    def occupant(self, argument: object) -> str:
        """The members that stand on the space that a move names."""
        for domain in self._rules.domains if isinstance(argument, str) else ():
            state = self._view["kinds"].get(domain.name, {}).get(argument, {})
            if pieces := self._pieces(domain, state):
                return ", ".join(pieces)
        return ""

    def _pieces(self, domain: Domain, state: View) -> list[str]:
        return [
            self._value(state[s.name], s) for s in self._storages(domain) if _holds_a_piece(s) and state.get(s.name)
        ]

    def _wrapped(self, text: str) -> list[str]:
        return textwrap.wrap(text, self._width, subsequent_indent="      ")

    def _storages(self, owner: Domain | None) -> list[model.Storage]:
        if owner and owner.is_for_each_player:
            return own_boards.storages_of(owner)
        return [s for s in self._rules.storages if s.owner is owner and not own_boards.is_on_a_board(s)]

    def _pawn(self, seat: str) -> str:
        index = self._wording.seats.index(seat)
        return _PAWNS[index] if index < len(_PAWNS) else str(index + 1)

    # Values

    def _named(self, written: object) -> str:
        if isinstance(written, bool):
            return self._words("yes" if written else "no")
        member = self._alike.get(str(written)) or self._rules.values.get(str(written))
        if not isinstance(member, model.Member) or written in self._wording.seats:
            return str(written)
        return self._words.member(member)

    def _value(self, value: Any, storage: model.Storage, keys: int | None = None) -> str:
        """Empty for zero, no, none and nothing."""
        keys = len(storage.keys) - bool(storage.owner) if keys is None else keys
        if keys:
            parts = {key: self._value(inner, storage, keys - 1) for key, inner in value.items()}
            text = ", ".join(f"{self._named(key)} {part}" for key, part in parts.items() if part)
            return f"({text})" if text else ""
        if storage.is_zone:
            if value["items"] is None:
                seen = [f"{card['place']}: {self._item(card['item'])}" for card in value.get("seen", ())]
                unseen = value["size"] - len(seen)
                text = ", ".join([*seen, *([self._words("{} unseen", unseen)] if unseen else [])])
                return f"[{text}]" if seen else text
            return f"[{', '.join(map(self._item, value['items']))}]" if value["items"] else ""
        if required(storage.type) is BUNDLE and value:
            return " + ".join(
                f"{n} {self._words.name(name, plural=self._words.catalogue.is_plural(n))}" for name, n in value.items()
            )
        if value == 0 and storage.type is not required(storage.type) and not isinstance(value, bool):
            return "0"
        return self._item(value) if value else ""

    def _item(self, value: object) -> str:
        if isinstance(value, list):
            return f"({', '.join(map(self._item, value))})"
        return self._words("none") if value is None else self._named(value)

    def _facts(self, owner: Domain | None, state: View, *, number: int = 0, names_pieces: bool = True) -> list[str]:
        """With a member's `number`, what is still as it started is left out."""
        facts = []
        for storage in (storage for storage in self._storages(owner) if storage.name in state):
            if storage.name in self._omitted and not (owner and owner.is_grid):
                continue
            value = state[storage.name]
            text, name = self._value(value, storage), self._words.part(storage.name)
            if number and len(storage.keys) == 1 and not storage.is_zone:
                if value == self._wording.data(self._words.binding.first_value(storage, number), storage.type):
                    continue
                text = text or (
                    "0" if as_read(storage.type) is NUMBER else self._words("no" if value is False else "none")
                )
            is_piece = _holds_a_piece(storage)
            is_drawn = owner is None and not storage.keys and _takes_markers(storage.type)
            if text and not (is_drawn and not storage.is_zone):
                is_clear = (is_piece and not names_pieces) or name in text.split()
                facts.append(name if value is True else text if is_clear else f"{name} {text}")
        return facts

    # Boards

    def _find_markers(self) -> dict[tuple[Domain, str], list[str]]:
        """What points at each space: a var whose value is a space stands on it."""
        markers: dict[tuple[Domain, str], list[str]] = defaultdict(list)
        for storage in self._rules.storages:
            board = required(storage.type)
            if (
                not isinstance(board, Domain)
                or not _takes_markers(board)
                or storage.is_zone
                or storage.name in self._omitted
                or len(storage.keys) > bool(storage.owner)
            ):
                continue
            name = self._words.name(storage.name)
            if storage.owner is None:
                holders = {name: self._view["state"]}
            elif storage.owner is self._rules.player:
                holders = {f"{player['name']} {name}": player["state"] for player in self._view["players"]}
            else:
                holders = {self._named(key): state for key, state in self._view["kinds"][storage.owner.name].items()}
            for holder, state in holders.items():
                if state.get(storage.name):
                    markers[board, state[storage.name]].append(holder)
        for domain in self._rules.domains:
            for field in fields_of(domain):
                board = required(field.type)
                is_fixed = not (field.reads_state or field.uses_me or field.parameters)
                if isinstance(board, Domain) and board.shape == "track" and is_fixed:
                    for member in (member for member in domain.members if member.number in field.by_member):
                        space = self._wording.written(self._words.binding.field(field, member.number), board)
                        markers[board, space].append(f"{self._words.part(field.name)} {self._words.member(member)}")
        return markers

    def _contents(self, domain: Domain, number: int, states: View) -> list[str]:
        written = self._wording.written(number, domain)
        state = states.get(written, {})
        sorts = [required(storage.type) for storage in self._storages(domain) if _holds_a_piece(storage)]
        facts = self._facts(
            domain, state, number=0 if domain.shape else number, names_pieces=len(set(sorts)) < len(sorts)
        )
        return [*facts, *(f"<{marker}>" for marker in self._markers.get((domain, written), ()))]

    def _listed(self, domain: Domain, states: View) -> list[str]:
        """Every space of a track or a graph, but of anything else only those that have something to show."""
        if not domain.shape and (domain is self._rules.player or domain.name not in self._view["kinds"]):
            return []
        cells = []
        alike: dict[str, list[str]] = defaultdict(list)
        for number in filter(None, self._words.binding.every(domain)):
            contents = ", ".join(self._contents(domain, number, states))
            if domain.base and not contents:
                continue
            if domain.base:
                cells.append(f"{self._words.constant(number, domain)}: {contents}")
            elif domain.shape == "track":
                cells.append(f"{number:>2} {contents or '·'}")
            elif domain.shape:
                name = self._named(self._wording.written(number, domain))
                cells.append(f"{name}{f' ({contents})' if contents else ''}{self._exits(domain, number)}")
            elif contents:
                alike[contents].append(self._named(self._wording.written(number, domain)))
        for contents, names in alike.items():
            # A place may be called after what stands on it.
            is_named = len(names) == 1 and contents.partition(", ")[0] == names[0]
            cells.append(contents if is_named else f"{', '.join(names)}: {contents}")
        return [part for line in in_columns(cells, self._width - 2) for part in self._fitted(line)]

    def _fitted(self, line: str) -> list[str]:
        return (
            [line] if len(line) <= self._width - 2 else textwrap.wrap(line, self._width - 2, subsequent_indent="    ")
        )

    def _exits(self, domain: Domain, number: int) -> str:
        ends = self._words.binding.board(domain).links[number] if domain.shape else ()
        return f" -> {', '.join(self._words.constant(end, domain) for end in ends)}" if ends else ""

    def _grid(self, domain: Domain, states: View) -> list[str]:
        """A cell has its player's pawn, then a letter for each piece. One that holds more has "*", and is spelt out."""
        board, storages = self._words.binding.board(domain), self._storages(domain)
        letters = self._letters(storages)
        signs, legend = {}, []
        used: dict[str, str] = {}
        spaces = [*map(self._wording.spaces_by_name(domain).__getitem__, states)] if domain.grows else board.links
        for number in spaces:
            written = self._wording.written(number, domain)
            state = states.get(written, {})
            held = {s: state[s.name] for s in storages if s.name in state and self._value(state[s.name], s)}
            seats = [
                s for s in storages if required(s.type) is self._rules.player and len(s.keys) == 1 and not s.is_zone
            ]
            pawns = [self._pawn(held[storage]) for storage in seats if storage in held]
            pieces = [
                value for s, value in held.items() if isinstance(value, str) and s not in seats and value in letters
            ]
            sign = "".join([*pawns[:1], *(letters[piece] for piece in pieces)])
            used |= {letters[piece]: self._named(piece).partition("[")[0] for piece in pieces}  # copies share it
            drawn = len(pieces) + (len(pawns) if len(seats) == 1 else 0)
            if len(storages) == len(held) == 1 and type(n := held[storages[0]]) is int and len(str(n)) <= _WIDEST_CELL:
                sign, drawn = str(n), 1
            if len(contents := self._contents(domain, number, states)) > drawn:
                legend.append(f"{written}: {', '.join(contents)}")
                sign += "*"
            signs[number] = sign or "·"
        key = self._wrapped("   ".join(f"{letter} {name}" for letter, name in sorted(used.items())))
        columns, rows = (
            range(min(found), max(found) + 1) for found in ([*map(of, spaces)] for of in (board.column, board.row))
        )
        headings = [str(column) if domain.grows else column_letters(column) for column in columns]
        side = max(map(len, [*headings, *signs.values()])) + 1
        side += side % 2
        lines = ["   " + "".join(f"{heading:>{side}}" for heading in headings)]
        for row in reversed(rows):
            slant = " " * ((row - rows[0]) * side // 2 if board.shape == "hex" else 0)
            cells = (signs.get(board.cell(column, row) or 0, "") for column in columns)
            lines.append(f"{slant}{row:>3}" + "".join(f"{sign:>{side}}" for sign in cells).rstrip())
        return [*lines, *key, *in_columns(legend, self._width - 2)]

    def _letters(self, storages: list[model.Storage]) -> dict[str, str]:
        """By the name of each piece that may stand in a cell, a sign of its own: its symbol or initial, if free."""
        letters: dict[str, str] = {}
        by_text: dict[str, str] = {}
        for kind in (required(storage.type) for storage in storages):
            for member in kind.members if isinstance(kind, Domain) and kind.word in ("enum", "kind") else ():
                text = self._words.member(member)
                signs = [c for c in text.lower() + ascii_lowercase if c in ascii_lowercase]
                if len(symbol := self._symbols.get(member.name, "").strip()) == cell_len(symbol) == 1:
                    signs.insert(0, symbol)
                free = (sign for sign in signs if sign not in by_text.values())
                if letter := by_text.get(text) or next(free, ""):
                    letters[member.name] = by_text[text] = letter
        return letters
