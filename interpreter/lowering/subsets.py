"""Lower `3 of hand`: every way to take that many from a collection."""

from __future__ import annotations

from typing import TYPE_CHECKING

from dsl import model
from dsl.source import Span
from dsl.types import element_of
from interpreter.ir import expressions as x
from interpreter.ir import statements as ir
from interpreter.lowering.env import Env
from interpreter.lowering.holders import LocalList
from interpreter.lowering.values import EMPTY, Listed, Value, Visit, single

if TYPE_CHECKING:
    from interpreter.lowering.lowerer import Lowerer


def each_subset(lower: Lowerer, node: model.Operation, env: Env, visit: Visit, *, repeats: bool = False) -> None:
    """In the order of the constant evaluator: by size, then like the words of a dictionary.

    With `repeats`, a subset comes once for each way to take it, since the search is then among places and not items.
    """
    code, span = lower.code, node.span
    low, high = (lower.kept(end, env) for end in node.arguments[:2])
    items = _sorted(lower, node.arguments[2], env)
    count = code.keep(x.size(items))
    pool = x.span_of(0, code.keep(x.subtract(count, 1))) if repeats else items
    taken = x.Variable(pool.low, pool.high, changes=True, list_from=span)
    taken.room = max(0, high.high) if items.room is None else min(max(0, high.high), items.room)

    def of_size(size: x.Expr) -> None:
        places = x.span_of(0, x.subtract(size, 1))
        code.set(taken, EMPTY.sequence)
        code.each(places, span, lambda place: code.emit(ir.Append(x.at(pool, place), taken)))
        with code.block() as done, code.loop(span):
            visit(Listed(_at_places(lower, items, taken, span) if repeats else taken))
            # The last place that does not yet hold the greatest item that it can. It is -1 after the last subset.
            place, spare = code.variable(-1, -1, max(0, size.high)), code.keep(x.subtract(count, size))

            def try_place(index: x.Expr) -> None:
                can_rise = x.compare("<", x.at(taken, index), x.at(pool, x.add(spare, index)))
                code.when(can_rise, lambda: code.set(place, index))

            code.each(places, span, try_place)
            code.exit(done, x.compare("<", place, 0))
            raise_from(code.keep(x.greatest(0, place)), size)

    def raise_from(place: x.Expr, size: x.Expr) -> None:
        """Put the next greater item there, and after it those that follow that one in the pool."""
        old, skipped = code.keep(x.at(taken, place)), code.variable(0, 0, count.high)
        code.each(pool, span, lambda item: code.set(skipped, x.add(skipped, x.compare("<=", item, old))))
        shift, later = code.keep(x.subtract(skipped, place)), x.span_of(place, x.subtract(size, 1))
        code.each(later, span, lambda index: code.emit(ir.Overwrite(x.at(pool, x.add(index, shift)), taken, index)))

    code.each(x.span_of(code.keep(x.greatest(0, low)), code.keep(x.least(high, count))), span, of_size)


def _at_places(lower: Lowerer, items: x.Variable, places: x.Variable, span: Span) -> x.Variable:
    found = x.Variable(items.low, items.high, changes=True, list_from=span)
    found.room = places.room
    lower.code.set(found, EMPTY.sequence)
    lower.code.each(places, span, lambda place: lower.code.emit(ir.Append(x.at(items, place), found)))
    return found


def _sorted(lower: Lowerer, source: model.Expr, env: Env) -> x.Variable:
    """By insertion, since a hand is short."""
    code, span = lower.code, source.span
    held = LocalList(lower, element_of(source.type), span, anything=False)
    (pool,) = held.lists
    held.clear()

    def insert(value: Value) -> None:
        item = code.keep(single(value))
        place = code.variable(x.size(pool), 0, x.MOST_PASSES)
        held.append(item)
        with code.block() as found, code.loop(span):
            code.exit(found, x.compare("==", place, 0))
            before = code.keep(x.at(pool, x.subtract(place, 1)))
            code.exit(found, x.compare("<=", before, item))
            code.emit(ir.Overwrite(before, pool, place))
            code.set(place, x.subtract(place, 1))
        code.emit(ir.Overwrite(item, pool, place))

    lower.collections.visit(source, env, insert)
    return pool
