"""What an expression of the rules is while it is being lowered: IR integers, in a shape that fits its type."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from dsl.types import Optional, Type
from interpreter.ir import expressions as x
from interpreter.layout import none_code


@dataclass(frozen=True)
class Bundle:
    """Amounts by resource number; those that are surely zero are left out."""

    amounts: dict[int, x.Expr]

    @staticmethod
    def of(amounts: dict[int, x.Expr]) -> Bundle:
        return Bundle({r: amounts[r] for r in sorted(amounts) if amounts[r].high > 0 or amounts[r].traps})

    def __getitem__(self, resource: int) -> x.Expr:
        return self.amounts.get(resource, x.ZERO)


@dataclass(frozen=True)
class Maybe:
    """A bundle or a collection that may be `none`. Single values have a code for `none` instead."""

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


Value = x.Expr | Bundle | Maybe | Listed | Stream

EMPTY = Listed(x.span_of(1, 0), distinct=True, constant=())
NOT_KNOWN: Any = object()


def single(value: Value) -> x.Expr:
    assert isinstance(value, x.Expr)
    return value


def bundle(value: Value) -> Bundle:
    assert isinstance(value, Bundle)
    return value


def parts(value: Value) -> Iterator[x.Expr]:
    """The IR expressions that a kept value is made of."""
    match value:
        case x.Expr():
            yield value
        case Bundle():
            yield from value.amounts.values()
        case Maybe():
            yield value.is_there
            yield from parts(value.value)
        case ZoneAt():
            yield from (value.address, value.capacity, *value.ends)
        case Listed():
            yield from (value.sequence, *value.lists)


def known(value: Value, type: Type, resources: int) -> Any:
    """The value as the constant evaluator holds it, or NOT_KNOWN."""
    match value:
        case x.Expr() if value.is_constant:
            return None if isinstance(type, Optional) and value.low == none_code(type) else value.low
        case Bundle() if all(amount.is_constant for amount in value.amounts.values()):
            return tuple(value[resource].low for resource in range(1, resources + 1))
        case Maybe() if value.is_there.is_constant:
            return known(value.value, type, resources) if value.is_there.low else None
        case Listed() if value.constant is not None:
            return value.constant
    return NOT_KNOWN


def words(value: Value, resources: int) -> list[x.Expr]:
    """A value of fixed width as integers, in the order of `layout.encode`."""
    match value:
        case x.Expr():
            return [value]
        case Bundle():
            return [value[resource] for resource in range(1, resources + 1)]
        case Maybe():
            return [value.is_there, *words(value.value, resources)]
        case ZoneAt():
            return [value.address, value.capacity, *value.ends]
    raise AssertionError(value)
