"""Lower the changes to a zone in a game whose piles have layers. `Layout` describes the marks that these keep.

An index counts from 0, from the top. A fixed card is a layer by itself.
"""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from dsl.source import Span
from interpreter.ir import expressions as x
from interpreter.ir import statements as ir
from interpreter.layout import SEATS_IN_A_SLOT, Mark
from interpreter.lowering.values import ZoneAt

if TYPE_CHECKING:
    from interpreter.lowering.lowerer import Lowerer

_ITEMS, _MARKS, _FIRST_SEEN = range(3)
_BITS = x.LookupTable(tuple(2**seat for seat in range(SEATS_IN_A_SLOT)))
_ALL_SEATS = 2**SEATS_IN_A_SLOT - 1


class Layers:
    def __init__(self, lower: Lowerer, zone: ZoneAt, span: Span) -> None:
        self._code, self._zone, self._span = lower.code, zone, span
        self._rows = lower.layout.zone_rows
        self.size = x.size(zone.sequence)

    # Slots

    def _address(self, row: x.Operand, index: x.Operand) -> x.Expr:
        return x.add(x.add(x.add(self._zone.address, x.binary("*", self._zone.capacity, row)), index), 1)

    def _interval(self, row: int) -> tuple[int, int]:
        if row == _ITEMS:
            return self._zone.sequence.low, self._zone.sequence.high
        return 0, max(Mark).value if row == _MARKS else _ALL_SEATS

    def _stretch(self, row: int, start: x.Operand, end: x.Operand) -> x.Expr:
        length = x.least(x.greatest(0, x.subtract(end, start)), self._zone.capacity.high)
        return x.slots(self._address(row, start), length, *self._interval(row))

    def _mark(self, index: x.Operand) -> x.Expr:
        return x.load(self._address(_MARKS, index), *self._interval(_MARKS), in_region=False)

    def _set_mark(self, index: x.Operand, mark: x.Operand) -> None:
        self._code.store(self._address(_MARKS, index), mark)

    def _is_marked(self, index: x.Operand, mark: Mark) -> x.Expr:
        return x.compare("==", self._mark(index), mark.value)

    def _has(self, index: x.Operand) -> x.Expr:
        return x.every([x.compare(">=", index, 0), x.compare("<", index, self.size)])

    # Finding places

    def is_fixed(self, index: x.Operand) -> x.Expr:
        """No, if there is no such place."""
        return x.every([self._has(index), x.compare(">=", self._mark(index), Mark.FIXED.value)])

    def layer_from(self, start: x.Expr) -> x.Expr:
        """The cards from this index to the end of its layer."""
        code = self._code
        end = code.variable(self.size, 0, self.size.high)

        def visit(found: ir.Label, index: x.Expr) -> None:
            with code.block() as same_layer:
                code.exit(same_layer, self._is_marked(index, Mark.LOOSE))
                code.set(end, index)
                code.exit(found)

        with code.block() as found:
            code.each(x.span_of(x.add(start, 1), x.subtract(self.size, 1)), self._span, partial(visit, found))
        return self._stretch(_ITEMS, start, code.keep(end))

    def lowest_layer(self) -> x.Expr:
        """The index at which it starts."""
        return self._code.keep(x.greatest(0, x.subtract(self._above_last(Mark.LOOSE), 1)))

    def joining_place(self) -> tuple[x.Expr, x.Expr]:
        """The index and the mark of a card that joins the lowest layer with no order.

        If there is no such layer, the card starts one, above those that were put under the pile.
        """
        code, end = self._code, self._above_last(Mark.FIXED, Mark.UNDER)
        index, mark = code.variable(end, 0, self.size.high), code.variable(0, 0, Mark.OPENS.value)

        def start_a_layer() -> None:
            code.set(index, self._above_last(Mark.UNDER))
            code.set(mark, _opening(index))

        code.when(x.compare("==", end, 0), start_a_layer)
        return code.keep(index), code.keep(mark)

    def _above_last(self, *marks: Mark) -> x.Expr:
        """How many cards lie above the run of these marks that ends the pile."""
        code = self._code
        count = code.variable(self.size, 0, self.size.high)

        def visit(done: ir.Label, _: x.Expr) -> None:
            lowest = x.greatest(0, x.subtract(count, 1))
            code.exit(done, x.negation(x.some(self._is_marked(lowest, mark) for mark in marks)))
            code.set(count, lowest)

        with code.block() as done:
            code.each(x.span_of(1, code.keep(self.size)), self._span, partial(visit, done))
        return code.keep(count)

    # Changes

    def insert(self, index: x.Expr, item: x.Expr, mark: x.Operand) -> None:
        """The caller has checked that there is room."""
        code, size = self._code, self._code.keep(self.size)

        def make_room() -> None:
            for row in range(self._rows):
                code.store(self._address(row, x.add(index, 1)), self._stretch(row, index, size))
                code.store(self._address(row, index), 0)

        code.when(x.compare("<", index, size), make_room)
        code.store(self._address(_ITEMS, index), item)
        self._set_mark(index, mark)
        code.store(self._zone.address, x.add(size, 1))

    def delete(self, index: x.Expr) -> None:
        code, size = self._code, self._code.keep(self.size)
        was_first = code.keep(x.negation(self._is_marked(index, Mark.LOOSE)))
        for row in range(self._rows):
            code.store(self._address(row, index), self._stretch(row, x.add(index, 1), size))
            code.store(self._address(row, x.subtract(size, 1)), 0)
        code.store(self._zone.address, x.subtract(size, 1))
        code.when(was_first, partial(self.start_layer, index))
        code.when(self._is_marked(0, Mark.OPENS), partial(self._set_mark, 0, Mark.LOOSE.value))

    def start_layer(self, index: x.Expr) -> None:
        """Part the card at this index, if there is one, from the cards above it."""
        is_joined = x.every([self._has(index), self._is_marked(index, Mark.LOOSE)])
        self._code.when(is_joined, partial(self._set_mark, index, _opening(index)))

    def index_of(self, card: x.Expr, start: x.Expr) -> x.Expr:
        """Of the first such card from `start` down. It must be there."""
        position = x.greatest(1, x.find(self._stretch(_ITEMS, start, self.size), card))
        return self._code.keep(x.add(start, x.subtract(position, 1)))

    def fix(self, index: x.Expr, card: x.Expr) -> None:
        """Settle which card of its layer lies at this index, where the layer starts."""
        code = self._code
        code.store(self._address(_ITEMS, self.index_of(card, index)), x.at(self._zone.sequence, index))
        code.store(self._address(_ITEMS, index), card)
        self._set_mark(index, Mark.FIXED.value)
        self.start_layer(x.add(index, 1))

    def mix(self) -> None:
        """Make it one layer, of which nobody has seen a card."""
        for row in range(_MARKS, self._rows):
            filled = x.span_of(self._address(row, 0), self._address(row, x.subtract(self.size, 1)))
            self._code.each(filled, self._span, lambda address: self._code.store(address, 0))

    # Who has seen a card

    def show(self, index: x.Expr, seat: x.Expr) -> None:
        row, bit = _row_and_bit(seat)
        address = self._code.keep(self._address(row, index))
        seen = x.load(address, 0, _ALL_SEATS, in_region=False)
        self._code.when(x.negation(_has_bit(seen, bit)), partial(self._code.store, address, x.add(seen, bit)))

    def hide_from_others(self, seat: x.Expr | None) -> None:
        own_row, bit = _row_and_bit(seat or x.ONE)

        def visit(row: int, address: x.Expr) -> None:
            seen = x.load(address, 0, _ALL_SEATS, in_region=False)
            is_kept = x.every([x.compare("==", own_row, row), _has_bit(seen, bit)]) if seat else x.ZERO
            self._code.store(address, x.choice(is_kept, bit, 0))

        for row in range(_FIRST_SEEN, self._rows):
            filled = x.span_of(self._address(row, 0), self._address(row, x.subtract(self.size, 1)))
            self._code.each(filled, self._span, partial(visit, row))


def _opening(index: x.Expr) -> x.Expr:
    """The mark of a card that starts a layer with no order."""
    return x.choice(x.compare(">", index, 0), Mark.OPENS.value, Mark.LOOSE.value)


def _row_and_bit(seat: x.Expr) -> tuple[x.Expr, x.Expr]:
    number = x.subtract(seat, 1)
    row = x.add(x.binary("/", number, SEATS_IN_A_SLOT), _FIRST_SEEN)
    return row, x.lookup(_BITS, x.binary("%", number, SEATS_IN_A_SLOT))


def _has_bit(word: x.Expr, bit: x.Expr) -> x.Expr:
    return x.compare("==", x.binary("%", x.binary("/", word, bit), 2), 1)
