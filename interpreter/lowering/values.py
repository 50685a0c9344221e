"""What an expression of the rules is while it is being lowered: IR integers, in a shape that fits its type."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from dsl.types import Optional, Type
from interpreter.ir import expressions as x
from interpreter.layout import none_code


@dataclass(frozen=True)
class Multiword:
    """Words are numbered from 1, so a bundle's are its resources. Those that are surely zero are left out."""

    nonzero: dict[int, x.Expr]
    width: int

    @staticmethod
    def of(words: dict[int, x.Expr], width: int) -> Multiword:
        return Multiword({n: w for n, w in sorted(words.items()) if w.low < 0 or w.high > 0 or w.traps}, width)

    def __getitem__(self, number: int) -> x.Expr:
        return self.nonzero.get(number, x.ZERO)

    def map(self, change: Callable[[x.Expr], x.Expr]) -> Multiword:
        """`change` must give zero for zero."""
        return Multiword.of({number: change(word) for number, word in self.nonzero.items()}, self.width)

    def zip(self, other: Multiword) -> dict[int, tuple[x.Expr, x.Expr]]:
        """The words side by side, wherever one of the two may not be zero."""
        return {number: (self[number], other[number]) for number in sorted({*self.nonzero, *other.nonzero})}


@dataclass(frozen=True)
class Maybe:
    """A multi-word value or a collection that may be `none`. Single values have a code for `none` instead."""

    is_there: x.Expr
    value: Value


@dataclass(frozen=True)
class Listed:
    """A collection that can be counted and indexed: a sequence of its elements, or of keys to them."""

    sequence: x.Expr
    element: Callable[[x.Expr], Value] | None = None
    distinct: bool = False
    lists: tuple[x.Variable, ...] = ()  # what `element` reads
    constant: Sequence[Any] | None = None


@dataclass(frozen=True, kw_only=True)
class ZoneAt(Listed):
    address: x.Expr
    capacity: x.Expr
    ends: tuple[x.Expr, x.Expr]  # of the range that it was declared to hold


Visit = Callable[["Value"], object]


@dataclass(frozen=True)
class Stream:
    """A collection that exists only as code that visits its elements."""

    each: Callable[[Visit], None]
    distinct: bool = False
    without_repeats: Stream | None = None  # a quicker way for those to whom equal elements are one
    in_place: Callable[[], Listed] | None = None  # a way to index it without a copy, for use on the spot


Value = x.Expr | Multiword | Maybe | Listed | Stream

EMPTY = Listed(x.span_of(1, 0), distinct=True, constant=())
NOT_KNOWN: Any = object()


def as_choices(items: Value) -> Value:
    """For a player, who is offered equal elements once."""
    return items.without_repeats or items if isinstance(items, Stream) else items


def single(value: Value) -> x.Expr:
    assert isinstance(value, x.Expr)
    return value


def multiword(value: Value) -> Multiword:
    assert isinstance(value, Multiword)
    return value


def parts(value: Value) -> Iterator[x.Expr]:
    """The IR expressions that a kept value is made of."""
    match value:
        case x.Expr():
            yield value
        case Multiword():
            yield from value.nonzero.values()
        case Maybe():
            yield value.is_there
            yield from parts(value.value)
        case ZoneAt():
            yield from (value.address, value.capacity, *value.ends)
        case Listed():
            yield from (value.sequence, *value.lists)


def known(value: Value, type: Type) -> Any:
    """The value as the constant evaluator holds it, or NOT_KNOWN."""
    match value:
        case x.Expr() if value.is_constant:
            return None if isinstance(type, Optional) and value.low == none_code(type) else value.low
        case Multiword() if all(word.is_constant for word in value.nonzero.values()):
            return tuple(word.low for word in words(value))
        case Maybe() if value.is_there.is_constant:
            return known(value.value, type) if value.is_there.low else None
        case Listed() if value.constant is not None:
            return value.constant
    return NOT_KNOWN


def words(value: Value) -> list[x.Expr]:
    """A value of fixed width as integers, in the order of `Layout.intervals`."""
    match value:
        case x.Expr():
            return [value]
        case Multiword():
            return [value[number] for number in range(1, value.width + 1)]
        case Maybe():
            return [value.is_there, *words(value.value)]
        case ZoneAt():
            return [value.address, value.capacity, *value.ends]
    raise AssertionError(value)


def equal(left: Value, right: Value) -> x.Expr:
    if isinstance(left, Maybe) and isinstance(right, Maybe):
        # A collection is only ever compared with `none`.
        same = equal(left.value, right.value) if isinstance(left.value, Multiword) else x.ZERO
        return x.every([x.compare("==", left.is_there, right.is_there), x.some([x.negation(left.is_there), same])])
    if isinstance(left, Multiword):
        return x.every(x.compare("==", *pair) for pair in left.zip(multiword(right)).values())
    return x.compare("==", single(left), single(right))
