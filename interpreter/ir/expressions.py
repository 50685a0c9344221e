"""IR expressions. They change nothing, and each knows the interval that its value lies in.

The constructors fold constants and drop the checks that intervals prove needless.
A back end needs 64-bit integers: every value is checked back into 32 bits before it is used again.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property, lru_cache
from typing import Any, assert_never

from dsl import limits
from dsl.operations import ARITHMETIC, COMPARISONS, OPPOSITES, Comparison, Sign
from dsl.source import Span

# No loop outlives the step budget, so no count or list can exceed this.
MOST_PASSES = 2 * limits.STEPS_BETWEEN_DECISIONS


class Op(Enum):
    CONSTANT = auto()  # data: the value
    VARIABLE = auto()  # data, if it may be `none`: a variable with the interval of its other values
    LOAD = auto()  # the state's slot at (address); data: whether the address is surely in its region
    LOOKUP = auto()  # data: a table; (index)
    BINARY = auto()  # data: an arithmetic sign, a comparison, "min" or "max"; `/` and `%` round down
    AND = auto()  # AND, OR and CHOICE evaluate no more operands than they need
    OR = auto()
    NOT = auto()
    CHOICE = auto()  # (condition, then, otherwise)
    GUARD = auto()  # (value), or a fault unless it lies in this node's interval; data: the fault's number
    SIZE = auto()  # (sequence)
    AT = auto()  # (sequence, index from 0)
    FIND = auto()  # (sequence, value): its position from 1, or 0
    HAS = auto()  # (sequence, value)
    # Sequences. Their interval is that of their elements.
    RANGE = auto()  # (first, last); data: its room, if that is known better than its ends tell
    SLOTS = auto()  # (address, size): a stretch of the state
    ROW = auto()  # data: a table of rows; (index)
    LIST = auto()  # a local, growable list


SEQUENCES = frozenset({Op.RANGE, Op.SLOTS, Op.ROW, Op.LIST})
_CONSTANT, _GUARD = Op.CONSTANT, Op.GUARD  # quicker to read so, and every expression does


@dataclass(frozen=True, eq=False)
class LookupTable:
    entries: tuple[Any, ...]

    @cached_property
    def _hash(self) -> int:
        return hash(self.entries)

    @cached_property
    def _bounds(self) -> dict[tuple[int, int], tuple[int, int]]:
        return {}

    def bounds(self, start: int, stop: int) -> tuple[int, int]:
        """Of a stretch of its entries. As many effects may read one table as it has cards."""
        if (start, stop) not in self._bounds:
            reached = self.entries[start:stop] or (0,)
            self._bounds[start, stop] = min(reached), max(reached)
        return self._bounds[start, stop]

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return isinstance(other, LookupTable) and (self.entries is other.entries or self.entries == other.entries)


class Expr:
    __slots__ = ("_variables", "data", "depth", "high", "is_constant", "low", "op", "operands", "traps")

    def __init__(self, op: Op, operands: Sequence[Expr], low: int, high: int, data: Any = None) -> None:
        self.op, self.operands, self.low, self.high, self.data = op, tuple(operands), low, high, data
        self.is_constant: bool = op is _CONSTANT
        self.traps: bool = op is _GUARD
        self.depth: int = 1
        self._variables: tuple[Variable, ...] | None = None
        for operand in operands:
            self.traps = self.traps or operand.traps
            if operand.depth >= self.depth:
                self.depth = operand.depth + 1

    def parts(self) -> Iterator[Expr]:
        yield self
        for operand in self.operands:
            yield from operand.parts()

    def variables(self) -> tuple[Variable, ...]:
        if self._variables is None:
            self._variables = tuple([variable for operand in self.operands for variable in operand.variables()])
        return self._variables

    def with_operands(self, operands: Sequence[Expr]) -> Expr:
        return Expr(self.op, operands, self.low, self.high, self.data)


_serials = itertools.count()


class Variable(Expr):
    """An integer or a list. `room` is the most that a list is known to hold, if there is a bound."""

    __slots__ = ("changes", "room", "serial", "span")

    def __init__(self, low: int, high: int, *, changes: bool = False, list_from: Span | None = None) -> None:
        super().__init__(Op.LIST if list_from else Op.VARIABLE, (), low, high)
        self.serial, self.changes, self.span = next(_serials), changes, list_from
        self.room: int | None = 0

    def variables(self) -> tuple[Variable, ...]:
        return (self,)

    def admit(self, value: Expr) -> None:
        """Widen the interval for one more value. All of them must be admitted before the first use."""
        unset = self.low > self.high
        self.low, self.high = (
            (value.low, value.high) if unset else (min(self.low, value.low), max(self.high, value.high))
        )


def is_fixed(value: Expr) -> bool:
    """Whether it is cheap to read, and nothing later can change it."""
    return value.is_constant or (isinstance(value, Variable) and not value.changes)


def shape(value: Expr, names: Mapping[Variable, Hashable] | None = None) -> Hashable:
    """Equal for expressions that are worked out alike. `names` stand for their variables."""
    if isinstance(value, Variable):
        return names[value] if names else value
    data = (value.low, value.high) if value.op is _GUARD else value.data
    return (value.op, data, *[shape(operand, names) for operand in value.operands])


def in_order(variables: Iterable[Variable]) -> list[Variable]:
    return sorted(set(variables), key=lambda variable: variable.serial)


@lru_cache(maxsize=4096, typed=True)
def constant(value: int) -> Expr:
    return Expr(Op.CONSTANT, (), value, value, value)


ZERO, ONE = constant(0), constant(1)
Operand = Expr | int


def lift(value: Operand) -> Expr:
    return value if isinstance(value, Expr) else constant(value)


def settled(value: Expr) -> Expr:
    return constant(value.low) if value.low == value.high and not value.traps else value


def _node(op: Op, operands: Sequence[Expr], low: int, high: int, data: Any = None) -> Expr:
    value = Expr(op, operands, low, high, data)
    return value if low != high else settled(value)


def load(address: Operand, low: int, high: int, *, in_region: bool = True) -> Expr:
    return _node(Op.LOAD, [lift(address)], low, high, in_region)


def lookup(table: LookupTable, index: Expr) -> Expr:
    return _node(Op.LOOKUP, [index], *table.bounds(max(0, index.low), max(0, index.high + 1)), table)


def binary(sign: Sign, first: Operand, second: Operand) -> Expr:
    """Arithmetic with no check for overflow. The divisor must not be zero."""
    left, right = lift(first), lift(second)
    if sign == "-" and right.is_constant:
        sign, right = "+", constant(-right.low)
    if sign in "+*" and left.is_constant:
        left, right = right, left
    if right.is_constant and right.low == (0 if sign == "+" else 1) and sign != "%":
        return left
    if sign == "+" and right.is_constant and left.data == "+" and left.operands[1].is_constant:
        return binary("+", left.operands[0], left.operands[1].low + right.low)
    return _node(Op.BINARY, [left, right], *_interval(sign, left, right), sign)


def _interval(sign: Sign, left: Expr, right: Expr) -> tuple[int, int]:
    if sign == "+":
        return left.low + right.low, left.high + right.high
    seconds = [right.low, right.high]
    if sign == "%":
        if left.low == left.high and right.low == right.high != 0:
            return (left.low % right.low,) * 2
        return min(0, right.low + 1), max(0, right.high - 1)
    if sign == "/":
        seconds = [d for d in (*seconds, -1, 1) if d and right.low <= d <= right.high] or [1]
    corners = [ARITHMETIC[sign](a, b) for a in (left.low, left.high) for b in seconds]
    return min(corners), max(corners)


def add(first: Operand, second: Operand) -> Expr:
    return binary("+", first, second)


def subtract(first: Operand, second: Operand) -> Expr:
    return binary("-", first, second)


def least(first: Operand, second: Operand) -> Expr:
    return _extreme(min, lift(first), lift(second))


def greatest(first: Operand, second: Operand) -> Expr:
    return _extreme(max, lift(first), lift(second))


def _extreme(pick: Callable[[int, int], int], left: Expr, right: Expr) -> Expr:
    for lower, upper in ((left, right), (right, left)):
        kept, dropped = (lower, upper) if pick is min else (upper, lower)
        if lower.high <= upper.low and not dropped.traps:
            return kept
    return _node(Op.BINARY, [left, right], pick(left.low, right.low), pick(left.high, right.high), pick.__name__)


def compare(sign: Comparison, first: Operand, second: Operand) -> Expr:
    left, right = lift(first), lift(second)
    outcomes = {COMPARISONS[sign](left.low, right.high), COMPARISONS[sign](left.high, right.low)}
    if sign in ("==", "!=") and left.low <= right.high and right.low <= left.high:
        outcomes.add(sign == "==")
    return _node(Op.BINARY, [left, right], int(min(outcomes)), int(max(outcomes)), sign)


def between(value: Expr, low: Operand, high: Operand) -> Expr:
    return every([compare(">=", value, low), compare("<=", value, high)])


def negation(flag: Expr) -> Expr:
    if flag.op is Op.NOT:
        return flag.operands[0]
    if flag.op is Op.BINARY and flag.data in OPPOSITES:
        return compare(OPPOSITES[flag.data], *flag.operands)
    return _node(Op.NOT, [flag], 1 - flag.high, 1 - flag.low)


def every(flags: Iterable[Expr]) -> Expr:
    return _connect(Op.AND, flags, deciding=0)


def some(flags: Iterable[Expr]) -> Expr:
    return _connect(Op.OR, flags, deciding=1)


def _connect(op: Op, flags: Iterable[Expr], deciding: int) -> Expr:
    kept: list[Expr] = []
    for flag in flags:
        if flag.is_constant and flag.low == deciding:
            return _node(op, [*kept, flag], deciding, deciding)
        if not flag.is_constant:
            kept += flag.operands if flag.op is op else [flag]
    return Expr(op, kept, 0, 1) if kept[1:] else kept[0] if kept else constant(1 - deciding)


def choice(condition: Expr, first: Operand, second: Operand) -> Expr:
    then, otherwise = lift(first), lift(second)
    if condition.is_constant:
        return then if condition.low else otherwise
    return _node(Op.CHOICE, [condition, then, otherwise], min(then.low, otherwise.low), max(then.high, otherwise.high))


def guard(value: Expr, low: int, high: int, fault: Callable[[], int]) -> Expr:
    if low <= value.low and value.high <= high:
        return value
    if value.high < low or high < value.low:
        return Expr(Op.GUARD, [value], low, high, fault())
    return Expr(Op.GUARD, [value], max(low, value.low), min(high, value.high), fault())


def is_safe_anywhere(value: Expr) -> bool:
    """Whether it can be worked out ahead of the tests that guard it, with no fault and no read out of bounds."""
    match value.op:
        case Op.GUARD | Op.AT:
            safe = False
        case Op.LOAD:
            safe = value.data
        case Op.LOOKUP | Op.ROW:
            safe = 0 <= value.operands[0].low <= value.operands[0].high < len(value.data.entries)
        case Op.BINARY if value.data in ("/", "%"):
            safe = not value.operands[1].low <= 0 <= value.operands[1].high
        case Op.CONSTANT | Op.VARIABLE | Op.BINARY | Op.AND | Op.OR | Op.NOT | Op.CHOICE:
            safe = True
        case Op.SIZE | Op.FIND | Op.HAS | Op.RANGE | Op.SLOTS | Op.LIST:
            safe = True
        case _:
            assert_never(value.op)
    return safe and all(map(is_safe_anywhere, value.operands))


# Sequences


def span_of(first: Operand, last: Operand) -> Expr:
    start, end = lift(first), lift(last)
    return Expr(Op.RANGE, [start, end], start.low, max(start.low, end.high))


def slots(address: Expr, length: Expr, low: int, high: int) -> Expr:
    return Expr(Op.SLOTS, [address, length], low, high)


def row(table: LookupTable, index: Expr) -> Expr:
    rows = [entry for entry in table.entries if entry]
    return Expr(Op.ROW, [index], min(map(min, rows), default=0), max(map(max, rows), default=0), table)


def size(sequence: Expr) -> Expr:
    if sequence.op is Op.RANGE:
        return greatest(0, add(subtract(sequence.operands[1], sequence.operands[0]), 1))
    if sequence.op is Op.SLOTS:
        return sequence.operands[1]
    if sequence.op is Op.ROW:
        lengths = [len(entry) for entry in sequence.data.entries] or [0]
        return _node(Op.SIZE, [sequence], min(lengths), max(lengths))
    return Expr(Op.SIZE, [sequence], 0, MOST_PASSES)


def room(sequence: Expr) -> int | None:
    """The most elements that a sequence holds, or None when no bound is known at load."""
    if isinstance(sequence, Variable):
        return sequence.room
    if sequence.op is Op.RANGE and sequence.data is not None:
        return int(sequence.data)
    return most if (most := size(sequence).high) <= limits.STATE_SLOTS else None


def at(sequence: Expr, index: Expr) -> Expr:
    if sequence.op is Op.RANGE:
        offset = add(sequence.operands[0], index)
        return (
            offset
            if offset.is_constant
            else Expr(Op.BINARY, [sequence.operands[0], index], sequence.low, sequence.high, "+")
        )
    if sequence.op is Op.SLOTS:
        return load(add(sequence.operands[0], index), sequence.low, sequence.high, in_region=False)
    return _node(Op.AT, [sequence, index], sequence.low, sequence.high)


def find(sequence: Expr, value: Expr) -> Expr:
    if sequence.op is Op.RANGE:
        position = add(subtract(value, sequence.operands[0]), 1)
        return choice(has(sequence, value), greatest(0, least(position, size(sequence).high)), 0)
    return _node(Op.FIND, [sequence, value], 0, size(sequence).high)


def has(sequence: Expr, value: Expr) -> Expr:
    if sequence.op is Op.RANGE:
        return between(value, *sequence.operands)
    return _node(Op.HAS, [sequence, value], 0, min(1, size(sequence).high))
