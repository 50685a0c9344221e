"""Constants as IR values, and tables of constants indexed at run time."""

from collections.abc import Sequence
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


class ConstantTables:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._entries = 0
        self._columns: dict[tuple[model.Field, range], list[Any]] = {}

    def reserve(self, entries: int, span: Span) -> None:
        """Call this before working a table out, so that a huge one is refused at once."""
        self._entries += entries
        if self._entries > limits.TABLE_ENTRIES:
            message = f"the tables worked out at load are larger than the limit of {limits.TABLE_ENTRIES:,} entries"
            raise fault(span, Code.LIMIT, message, "use a smaller board, or ask about fewer of its spaces")

    def column(self, field: model.Field, members: range, span: Span) -> list[Any]:
        """A constant field's values. In a large deck, as many effects may read it as there are cards."""
        if (field, members) not in self._columns:
            self.reserve(len(members), span)
            self._columns[field, members] = [self._layout.binding.field(field, member) for member in members]
        return self._columns[field, members]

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
        listed = self._rows([value], type.element, x.ZERO)
        return Listed(listed.sequence, listed.element, listed.distinct, constant=value)

    def _blank(self, type: Type) -> tuple[int, ...]:
        return self._layout.encode(None, type) if is_multiword(type) else ()

    def indexed(self, values: Sequence[Any], type: Type, index: x.Expr, first: int) -> Value:
        """`values[index - first]`. The index must be cheap to read, since it is read once for each word."""
        if index.is_constant and 0 <= index.low - first < len(values):
            return self.constant(values[index.low - first], type)
        if not values:
            return self.constant(0 if is_single(type) else self._blank(type), type)
        if 0 <= first <= _MOST_PADDING:
            values = [values[0]] * first + list(values)
        else:
            index = x.subtract(index, first)
        if is_single(type):
            return x.lookup(
                x.LookupTable(tuple(none_code(type) if value is None else value for value in values)), index
            )
        if isinstance(type, Optional):
            is_there = x.lookup(x.LookupTable(tuple(int(value is not None) for value in values)), index)
            return Maybe(is_there, self.indexed([v or self._blank(type.inner) for v in values], type.inner, index, 0))
        if isinstance(type, Collection):
            return self._rows(values, type.element, index)
        columns = enumerate(zip(*values, strict=True), 1)
        words = {number: x.lookup(x.LookupTable(column), index) for number, column in columns if any(column)}
        return Multiword.of(words, len(values[0]))

    def _rows(self, rows: Sequence[Sequence[Any]], element: Type, index: x.Expr) -> Listed:
        distinct = all(len(set(row)) == len(row) for row in rows)
        if is_single(element):
            coded = tuple(tuple(none_code(element) if item is None else item for item in row) for row in rows)
            return Listed(x.row(x.LookupTable(coded), index), distinct=distinct)
        keys: dict[Any, int] = {}
        keyed = tuple(tuple(keys.setdefault(item, len(keys)) for item in row) for row in rows)
        return Listed(
            x.row(x.LookupTable(keyed), index), lambda key: self.indexed(list(keys), element, key, 0), distinct
        )
