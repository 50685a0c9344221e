"""Hold a value of any type: in IR variables, in local lists or in the state."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from dsl.source import Span
from dsl.types import Collection, Optional, Type, Zone, is_single, required
from interpreter.ir import expressions as x
from interpreter.ir import statements as ir
from interpreter.layout import Region, none_code
from interpreter.lowering.values import EMPTY, Listed, Maybe, Multiword, Stream, Value, ZoneAt, words

if TYPE_CHECKING:
    from interpreter.lowering.lowerer import Lowerer


def is_list(type: Type) -> bool:
    """A collection that is held by copy, unlike a zone, which is held by address."""
    return isinstance(required(type), Collection) and not isinstance(required(type), Zone)


def assemble(lower: Lowerer, type: Type, found: Iterator[x.Expr]) -> Value:
    """The inverse of `values.words`."""
    if is_single(type):
        return next(found)
    if isinstance(type, Optional):
        return Maybe(next(found), assemble(lower, type.inner, found))
    if isinstance(type, Zone):
        return zone_at(next(found), next(found), (next(found), next(found)))
    width = lower.layout.width(type)
    return Multiword.of({number: next(found) for number in range(1, width + 1)}, width)


def load(lower: Lowerer, address: x.Expr, type: Type, region: Region) -> Value:
    """The value of a var, which lies in the state at this address."""
    if not is_single(type):
        address = lower.code.keep(address)
    in_region = region.start <= address.low and address.high < region.start + region.size
    shape = enumerate(lower.layout.intervals(type))
    return assemble(lower, type, (x.load(x.add(address, n), *interval, in_region=in_region) for n, interval in shape))


def store(lower: Lowerer, address: x.Expr, type: Type, value: Value, span: Span) -> None:
    if not is_single(type):
        # Its later words, and the address, may depend on those that are written first.
        value, address = keep(lower, value, type, span), lower.code.keep(address)
    for offset, word in enumerate(words(value)):
        lower.code.store(x.add(address, offset), word)


def zone_at(address: x.Expr, capacity: x.Expr, ends: tuple[x.Expr, x.Expr]) -> ZoneAt:
    sequence = x.slots(
        x.add(address, 1), x.load(address, 0, capacity.high), ends[0].low, max(ends[0].low, ends[1].high)
    )
    return ZoneAt(sequence, address=address, capacity=capacity, ends=ends)


def blank(lower: Lowerer, type: Type) -> Value:
    """`none`, or some value of a type that has no `none`."""
    if is_single(type):
        return x.constant(none_code(type) if isinstance(type, Optional) else lower.layout.intervals(type)[0][0])
    if isinstance(type, Optional):
        return Maybe(x.ZERO, blank(lower, type.inner))
    if isinstance(type, Zone):
        return zone_at(x.ZERO, x.ZERO, (x.constant(lower.layout.intervals(type.element)[0][0]),) * 2)
    return EMPTY if isinstance(type, Collection) else Multiword({}, lower.layout.width(type))


class Holder:
    """With `anything`, it is ready for every value of its type. Otherwise it fits what it was given, so
    it must not be read until the last `assign`."""

    def __init__(self, lower: Lowerer, type: Type, span: Span, *, anything: bool = False) -> None:
        self._lower, self._type = lower, type
        inner = required(type)
        self._list = (
            LocalList(lower, inner.element, span, anything) if is_list(type) and isinstance(inner, Collection) else None
        )
        shape = [(0, 1)] * isinstance(type, Optional) if self._list else lower.layout.intervals(type)
        self._words = [x.Variable(*(interval if anything else (1, 0)), changes=True) for interval in shape]
        self._anything = anything

    @property
    def variables(self) -> list[x.Variable]:
        return [*self._words, *(self._list.lists if self._list else [])]

    def assign(self, value: Value) -> None:
        if self._list:
            self._list.fill(value.value if isinstance(value, Maybe) else value)
            given = [value.is_there] if isinstance(value, Maybe) else []
        else:
            given = words(value)
        for variable, word in zip(self._words, given, strict=True):
            if not self._anything:
                variable.admit(word)
                if isinstance(self._type, Optional) and not (word.is_constant and word.low == none_code(self._type)):
                    variable.data = variable.data or x.Variable(1, 0)
                    variable.data.admit(word)
            self._lower.code.set(variable, word)

    @property
    def value(self) -> Value:
        if any(variable.low > variable.high for variable in self._words):
            return blank(self._lower, self._type)  # every way to here fails first
        found = map(x.settled, self._words)
        if not self._list:
            return assemble(self._lower, self._type, found)
        return Maybe(next(found), self._list.value) if self._words else self._list.value

    def sealed(self) -> Value:
        """Its value, with the promise that nothing assigns it while that is in use."""
        for variable in self.variables:
            variable.changes = False
        return self.value


class LocalList:
    """A collection in local lists, one for each word of an element.

    An element that is itself a collection is the start and the size of a stretch of an inner list.
    """

    def __init__(self, lower: Lowerer, element: Type, span: Span, anything: bool) -> None:
        self._lower, self._element, self._span = lower, element, span
        inner = required(element)
        self._inner = (
            LocalList(lower, inner.element, span, anything)
            if is_list(element) and isinstance(inner, Collection)
            else None
        )
        if self._inner:
            shape = [(0, x.MOST_PASSES)] * (2 + isinstance(element, Optional))
        else:
            shape = lower.layout.intervals(element) or [(0, 0)]
        self._columns = [x.Variable(*interval, changes=True, list_from=span) for interval in shape]
        self._distinct = not anything
        self._passes = lower.code.counter()
        self._added: int | None = 0

    @property
    def lists(self) -> list[x.Variable]:
        return [*self._columns, *(self._inner.lists if self._inner else [])]

    @property
    def size(self) -> x.Expr:
        return x.size(self._columns[0])

    def fill(self, items: Value) -> None:
        assert isinstance(items, Listed | Stream)
        self._distinct &= items.distinct
        if isinstance(items, Listed) and not items.element and is_single(self._element):
            self._lower.code.set(self._columns[0], items.sequence)
            self._make_room(x.room(items.sequence))
            return
        self.clear()
        self.extend(items)

    def extend(self, items: Value) -> None:
        self._lower.collections.each(items, self._element, self._span, self.append)

    def clear(self) -> None:
        self._passes, self._added = self._lower.code.counter(), 0
        for column in self._columns:
            self._lower.code.set(column, EMPTY.sequence)
        if self._inner:
            self._inner.clear()

    def append(self, item: Value) -> None:
        code = self._lower.code
        if self._inner:
            start = code.keep(self._inner.size)
            self._inner.extend(item.value if isinstance(item, Maybe) else item)
            given = [start, x.subtract(self._inner.size, start)]
            given += [item.is_there] if isinstance(item, Maybe) else []
        else:
            given = words(item) or [x.ZERO]
        code.emit(*(ir.Append(word, column) for column, word in zip(self._columns, given, strict=True)))
        passes = self._passes()
        self._added = None if passes is None or self._added is None else self._added + passes
        self._make_room(self._added)

    def _make_room(self, most: int | None) -> None:
        for column in self._columns:
            column.room = None if most is None or column.room is None else max(most, column.room)

    @property
    def value(self) -> Listed:
        if is_single(self._element):
            return Listed(self._columns[0], distinct=self._distinct)
        return replace(self.stretch(x.ZERO, self.size), distinct=self._distinct)

    def stretch(self, start: x.Expr, size: x.Expr) -> Listed:
        keys = x.span_of(start, x.subtract(x.add(start, size), 1))
        keys.data = self._columns[0].room
        return Listed(keys, self.at, lists=tuple(self.lists))

    def at(self, key: x.Expr) -> Value:
        found = [x.at(column, key) for column in self._columns]
        if not self._inner:
            return assemble(self._lower, self._element, iter(found))
        stretch = self._inner.stretch(found[0], found[1])
        return Maybe(found[2], stretch) if found[2:] else stretch


def keep(lower: Lowerer, value: Value, type: Type, span: Span) -> Value:
    """The value as it is now, safe from later changes. A zone stays itself only if `type` says so."""
    code = lower.code
    match value:
        case x.Expr():
            return code.keep(value)
        case Multiword():
            return value.map(code.keep)
        case Maybe():
            return Maybe(code.keep(value.is_there), keep(lower, value.value, required(type), span))
        case ZoneAt() if isinstance(type, Zone):
            return assemble(lower, type, map(code.keep, words(value)))
        case Listed(sequence=sequence) if sequence.op is not x.Op.SLOTS and not any(v.changes for v in value.lists):
            if not isinstance(sequence, x.Variable):
                return replace(value, sequence=sequence.with_operands([code.keep(o) for o in sequence.operands]))
            if not sequence.changes:
                return value
    assert isinstance(type, Collection)
    holder = Holder(lower, Collection(type.element), span)
    holder.assign(value)
    return holder.sealed()
