"""Lower the reading and the setting of a growing board's vars. `Growth` in layout.py tells how they are kept."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from dsl import model
from dsl.diagnostics import Code
from dsl.source import Span
from dsl.types import Domain, Optional, required
from interpreter.codebook import Fault
from interpreter.ir import expressions as x
from interpreter.ir import statements as ir
from interpreter.lowering import boards
from interpreter.lowering.env import Env
from interpreter.lowering.holders import keep, load, store
from interpreter.lowering.values import Listed, Stream, Value, Visit, equal

if TYPE_CHECKING:
    from interpreter.lowering.lowerer import Lowerer


def every(lower: Lowerer, node: model.Every) -> Value:
    board = required(node.of)
    assert isinstance(board, Domain)
    spaces = Listed(_Board(lower, board, node.span).spaces.items, distinct=True)

    def with_none(visit: Visit) -> None:
        lower.collections.loop(spaces, node.span, visit)
        visit(x.ZERO)

    return Stream(with_none, distinct=True) if isinstance(node.of, Optional) else spaces


def row_of(lower: Lowerer, board: Domain, space: x.Expr, span: Span) -> x.Expr:
    return x.find(_Board(lower, board, span).in_use.items, space)


def assign(lower: Lowerer, place: model.Read, value: Value, env: Env) -> None:
    assert place.storage.owner
    code, span, region = lower.code, place.span, lower.layout.regions[place.storage]
    board = _Board(lower, place.storage.owner, span)
    value, space = keep(lower, value, place.type, span), lower.kept(place.keys[0], env)
    unused = code.keep(lower.expressions.address(place, env, row=x.ZERO))
    is_first_value = code.keep(equal(value, load(lower, unused, place.storage.type, region)))
    row = code.variable(x.find(board.in_use.items, space), 0, board.in_use.room)
    is_new = code.keep(x.compare("==", row, 0))
    with code.block() as done:
        code.exit(done, x.every([is_new, is_first_value]))
        code.when(is_new, lambda: code.set(row, board.start_using(space)))
        store(lower, x.add(unused, x.binary("*", row, region.strides[0])), place.type, value, span)
        code.exit(done, x.every([x.negation(is_new), x.negation(is_first_value)]))
        code.when(is_first_value, partial(board.stop_using, code.keep(row), done))
        board.mend_around(space)


class _Sorted:
    """Spaces in the state, kept like a zone but in rising order."""

    def __init__(self, lower: Lowerer, address: int, room: int, last_space: int, span: Span) -> None:
        self._code, self._address, self.room, self._span = lower.code, address, room, span
        self.size = x.load(address, 0, room)
        self.items = x.slots(x.constant(address + 1), self.size, 1, last_space)

    def insert(self, space: x.Expr) -> x.Expr:
        """Gives its position, from 1."""
        code, position = self._code, self._code.variable(1, 1, self.room)
        code.each(
            self.items, self._span, lambda other: code.set(position, x.add(position, x.compare("<", other, space)))
        )
        at = code.keep(x.add(position, self._address))
        _move(code.store, at, x.add(at, 1), x.add(x.subtract(self.size, position), 1))
        code.store(at, space)
        code.store(self._address, x.add(self.size, 1))
        return code.keep(position)

    def delete(self, position: x.Expr) -> None:
        code = self._code
        at = code.keep(x.add(position, self._address))
        _move(code.store, x.add(at, 1), at, x.subtract(self.size, position))
        code.store(x.add(self.size, self._address), 0)
        code.store(self._address, x.subtract(self.size, 1))


def _move(write: Callable[[x.Expr, x.Expr], None], source: x.Expr, target: x.Expr, slots: x.Operand) -> None:
    write(target, x.slots(source, x.lift(slots), -(2**32), 2**32))


class _Board:
    def __init__(self, lower: Lowerer, domain: Domain, span: Span) -> None:
        self._lower, self._code, self._domain, self._span = lower, lower.code, domain, span
        self._board, growth = lower.binding.board(domain), lower.layout.growth[domain]
        self._origin = growth.origin
        self.in_use = _Sorted(lower, growth.in_use, growth.most, self._board.size, span)
        self.spaces = _Sorted(lower, growth.spaces, growth.most_spaces, self._board.size, span)
        regions = (region for storage, region in lower.layout.regions.items() if storage.owner is domain)
        self._rows = [(region.start, region.strides[0]) for region in regions if region.size]

    def start_using(self, space: x.Expr) -> x.Expr:
        code, most = self._code, self.in_use.room
        problem = f"needs one more space, but `{self._domain}` has grown to its {most:,}"
        full = Fault(self._span, problem, self._span, code=Code.LIMIT, hint="declare it with a larger `up to`")
        code.when(x.compare(">=", self.in_use.size, most), partial(self._lower.fail, full))
        row = self.in_use.insert(space)
        for start, width in self._rows:
            at = code.keep(x.add(x.binary("*", row, width), start))
            _move(code.store, at, x.add(at, width), x.binary("*", x.subtract(self.in_use.size, row), width))
            _move(code.store, x.constant(start), at, width)
        return row

    def stop_using(self, row: x.Expr, still_used: ir.Label) -> None:
        """Unless one of the space's vars has another value than its first."""
        code, size = self._code, self.in_use.size

        def compare(offset: x.Expr, unused: x.Expr) -> None:
            words = (x.load(at, -(2**32), 2**32, in_region=False) for at in (unused, x.add(unused, offset)))
            code.exit(still_used, x.compare("!=", *words))

        for start, width in self._rows:
            code.each(x.span_of(start, start + width - 1), self._span, partial(compare, x.binary("*", row, width)))
        for start, width in self._rows:
            at = code.keep(x.add(x.binary("*", row, width), start))
            _move(code.store, x.add(at, width), at, x.binary("*", x.subtract(size, row), width))
            _move(code.store, x.constant(start), x.add(x.binary("*", size, width), start), width)
        self.in_use.delete(row)

    def mend_around(self, changed: x.Expr) -> None:
        """Bring the board's list of spaces up to date."""
        lower, code, span = self._lower, self._code, self._span
        doubtful = x.Variable(1, self._board.size, changes=True, list_from=span)
        # The origin comes first, so that it has left the list by the time that the list is full.
        code.set(doubtful, x.span_of(self._origin, self._origin))
        code.emit(ir.Append(changed, doubtful))
        boards.each_near(lower, self._board, changed, span, lambda space: code.emit(ir.Append(space, doubtful)))

        def mend(space: x.Expr) -> None:
            is_start = x.every([x.compare("==", self.in_use.size, 0), x.compare("==", space, self._origin)])
            belongs = code.variable(x.some([is_start, x.has(self.in_use.items, space)]), 0, 1)

            def look_at(other: x.Expr) -> None:
                code.set(belongs, x.some([belongs, x.has(self.in_use.items, other)]))

            boards.each_near(lower, self._board, space, span, look_at)
            position = code.keep(x.find(self.spaces.items, space))
            is_listed = x.compare("!=", position, 0)
            code.when(x.every([belongs, x.negation(is_listed)]), partial(self.spaces.insert, space))
            code.when(x.every([is_listed, x.negation(belongs)]), partial(self.spaces.delete, position))

        code.each(doubtful, span, mend)
