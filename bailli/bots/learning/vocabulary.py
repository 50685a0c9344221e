"""The names of the network's rows. A name uses only the game's own names, so it outlasts any change of layout."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from bailli.bots.learning.compiling import Rows
from bailli.bots.learning.network import FIXED_ROWS
from bailli.bots.learning.probes import NO_ROW, Assembler, Table
from dsl.types import FLAG, Domain, Type, required
from interpreter.engine import Engine
from interpreter.wording import Wording

MOST_ROWS = 40_000
"""What a larger game would add goes unseen."""

_NUMBERS = range(-40, 400)
_EXACT_UP_TO = 12
_GROWTH = 1.15
_MOST_VALUES = 5000

MemberUse = tuple[str, str, str]
"""A kind, one of its members, and the action that uses it."""


class Vocabulary:
    """The games that share one share a network. Its first rows have fixed jobs, and no name."""

    def __init__(self) -> None:
        self.rows: dict[str, int] = {}
        self.uses: dict[int, MemberUse] = {}
        self.choices: set[int] = set()
        """The rows that say which action a move is, or which member it uses."""

    def __len__(self) -> int:
        return FIXED_ROWS + len(self.rows)

    def numbered_uses(self) -> tuple[list[MemberUse], Rows]:
        """The uses, and for each row the number of its use, or else -1."""
        rows = {row: use for row, use in self.uses.items() if row != NO_ROW}
        numbers = {use: number for number, use in enumerate(dict.fromkeys(rows.values()))}
        by_row = np.full(MOST_ROWS, -1, np.int32)
        by_row[list(rows)] = [numbers[use] for use in rows.values()]
        return list(numbers), by_row

    def row(self, name: str) -> int:
        if name not in self.rows and len(self) < MOST_ROWS:
            self.rows[name] = len(self)
        return self.rows.get(name, NO_ROW)


def rounded(number: int) -> str:
    """Small numbers stand for themselves, and larger ones for a band."""
    if abs(number) > _EXACT_UP_TO:
        band = int(math.log(abs(number) / _EXACT_UP_TO, _GROWTH))
        return f"{'-' * (number < 0)}{int(_EXACT_UP_TO * _GROWTH**band) + 1}+"
    return str(number)


class Namer:
    """Makes the tables from values to rows, for one seat. It tells players by where they sit from that seat."""

    def __init__(self, engine: Engine, code: Assembler, vocabulary: Vocabulary, seat: int, partners: set[int]) -> None:
        self._binding, self._code, self._vocabulary = engine.binding, code, vocabulary
        self._wording = Wording(engine.binding, [""] * engine.binding.people)
        self._seat, self._partners = seat, partners

    def player(self, seat: int) -> str:
        return "me" if seat == self._seat else f"seat+{(seat - self._seat) % self._binding.players}"

    def side(self, seat: int) -> str:
        return "me" if seat == self._seat else "partner" if seat in self._partners else "rival"

    def span(self, type: Type) -> range:
        """The values that are told apart. Of numbers, those beyond count as the nearest."""
        low, high = self._binding.interval(type)
        if isinstance(inner := required(type), Domain):
            return range(low, low if inner.grows or high - low >= _MOST_VALUES else high + 1)
        return range(max(low, min(high, _NUMBERS.start)), max(low + 1, min(high + 1, _NUMBERS.stop)))

    def word(self, value: int, type: Type, *, by_side: bool = False) -> str:
        type = required(type)
        if type is self._binding.rules.player:
            return self.side(value) if by_side else self.player(value)
        if isinstance(type, Domain) and type.word == "kind":
            return type.members[value - 1].copy_of or type.members[value - 1].name
        return self._wording.written(value, type) if isinstance(type, Domain) or type is FLAG else rounded(value)

    def table(self, key: object, values: range, name: Callable[[int], str | None]) -> Table:
        def rows() -> Sequence[int]:
            return [self._vocabulary.row(each) if (each := name(value)) else NO_ROW for value in values]

        return self._code.table(key, values.start, rows)

    def flag(self, name: str) -> Table:
        return self.table(name, range(1), lambda _: name)

    def values(self, name: str, type: Type, *, by_side: bool = False) -> Table:
        key = name, required(type), self.own(type)
        return self.table(key, self.span(type), lambda value: f"{name}={self.word(value, type, by_side=by_side)}")

    def numbers(self, name: str, reach: int = _NUMBERS.stop) -> Table:
        return self.table((name, reach), range(-reach, reach + 1), lambda value: f"{name}={rounded(value)}")

    def own(self, *types: Type) -> int:
        """For a table's key: tables of players differ from seat to seat, and all others are shared."""
        return self._seat if any(required(type) is self._binding.rules.player for type in types) else 0
