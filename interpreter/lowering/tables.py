"""Constants as IR values, and tables of constants indexed at run time."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any

from dsl import limits, model
from dsl.diagnostics import Code, fault
from dsl.source import Span
from dsl.types import Collection, Optional, Type, is_multiword, is_single
from interpreter.ir import expressions as x
from interpreter.layout import Layout, none_code
from interpreter.lowering.values import EMPTY, Listed, Maybe, Multiword, Value

# A table that starts this near zero is padded, which saves a subtraction at each use.
_MOST_PADDING = 64

Reader = Callable[[x.Expr], Value]


class ConstantTables:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._entries = 0
        self._fields: dict[tuple[model.Field, range, Type], Reader] = {}

    def reserve(self, entries: int, span: Span) -> None:
        """Call this before working a table out, so that a huge one is refused at once."""
        self._entries += entries
        if self._entries > limits.TABLE_ENTRIES:
            message = f"the tables worked out at load are larger than the limit of {limits.TABLE_ENTRIES:,} entries"
            raise fault(span, Code.LIMIT, message, "use a smaller board, or ask about fewer of its spaces")

    def field(self, field: model.Field, members: range, type: Type, span: Span) -> Reader:
        """Of a constant field. In a large deck, as many effects may read it as there are cards."""
        if (field, members, type) not in self._fields:
            self.reserve(len(members), span)
            values = [self._layout.binding.field(field, member) for member in members]
            self._fields[field, members, type] = self._reader(values, type, members.start)
        return self._fields[field, members, type]

    def constant(self, value: Any, type: Type) -> Value:
        if is_single(type):
            return x.constant(none_code(type) if value is None else value)
        if isinstance(type, Optional):
            return Maybe(x.constant(value is not None), self.constant(value or self._blank(type.inner), type.inner))
        if not isinstance(type, Collection):
            return Multiword({n: x.constant(word) for n, word in enumerate(value, 1) if word}, len(value))
        if not value:
            return EMPTY
        if isinstance(value, range):
            return Listed(x.span_of(value[0], value[-1]), distinct=True, constant=value)
        listed = self._rows([value], type.element)(x.ZERO)
        return Listed(listed.sequence, listed.element, listed.distinct, constant=value)

    def _blank(self, type: Type) -> tuple[int, ...]:
        return self._layout.encode(None, type) if is_multiword(type) else ()

    def indexed(self, values: Sequence[Any], type: Type, index: x.Expr, first: int) -> Value:
        """`values[index - first]`. The index must be cheap to read, since it is read once for each word."""
        return self._reader(values, type, first)(index)

    def _reader(self, values: Sequence[Any], type: Type, first: int) -> Reader:
        padding = first if 0 <= first <= _MOST_PADDING else 0
        tabled = cache(lambda: self._tabled([values[0]] * padding + list(values), type))

        def read(index: x.Expr) -> Value:
            if index.is_constant and 0 <= index.low - first < len(values):
                return self.constant(values[index.low - first], type)
            if not values:
                return self.constant(0 if is_single(type) else self._blank(type), type)
            return tabled()(x.subtract(index, first - padding))

        return read

    def _tabled(self, values: Sequence[Any], type: Type) -> Reader:
        if is_single(type):
            none = none_code(type) if None in values else 0
            return partial(x.lookup, x.LookupTable(tuple(none if value is None else value for value in values)))
        if isinstance(type, Optional):
            are_there = x.LookupTable(tuple(int(value is not None) for value in values))
            inner = self._reader([value or self._blank(type.inner) for value in values], type.inner, 0)
            return lambda index: Maybe(x.lookup(are_there, index), inner(index))
        if isinstance(type, Collection):
            return self._rows(values, type.element)
        columns = {n: x.LookupTable(column) for n, column in enumerate(zip(*values, strict=True), 1) if any(column)}
        return lambda index: Multiword.of({n: x.lookup(table, index) for n, table in columns.items()}, len(values[0]))

    def _rows(self, rows: Sequence[Sequence[Any]], element: Type) -> Callable[[x.Expr], Listed]:
        distinct, keys = all(len(set(row)) == len(row) for row in rows), dict[Any, int]()
        if is_single(element):
            coded = tuple(tuple(none_code(element) if item is None else item for item in row) for row in rows)
        else:
            coded = tuple(tuple(keys.setdefault(item, len(keys)) for item in row) for row in rows)
        any_row = x.row(x.LookupTable(coded), x.ZERO)
        read = None if is_single(element) else self._reader(list(keys), element, 0)
        return lambda index: Listed(any_row.with_operands([index]), read, distinct)
