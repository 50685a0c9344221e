"""Lower the changes to zones. Slots past a zone's size are kept at zero, so that equal positions are equal."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from dsl import model
from dsl.source import Span
from dsl.types import NUMBER, Collection, Type
from interpreter.codebook import Fault
from interpreter.ir import expressions as x
from interpreter.lowering.env import Env
from interpreter.lowering.holders import keep
from interpreter.lowering.values import Value, ZoneAt, single

if TYPE_CHECKING:
    from interpreter.lowering.lowerer import Lowerer


def zone(lower: Lowerer, node: model.Expr, env: Env) -> ZoneAt:
    value = keep(lower, lower.value(node, env), node.type, node.span)
    assert isinstance(value, ZoneAt)
    return value


def _top_slot(zone: ZoneAt) -> x.Expr:
    return x.add(x.add(zone.address, zone.capacity), 1)


def on_top_of(lower: Lowerer, zone: ZoneAt) -> x.Expr:
    """How many of the zone's first cards were put on top, and so are drawn in order."""
    return x.load(_top_slot(zone), 0, zone.capacity.high) if lower.rules.stacks_cards else x.ZERO


def put(lower: Lowerer, item: x.Expr, target: ZoneAt, element: Type, span: Span, on_top: bool = False) -> None:
    code = lower.code
    size, item = code.keep(x.size(target.sequence)), code.keep(item)
    if element is NUMBER:
        outside = Fault(span, "cannot hold {}, which is outside its range", span)
        code.when(x.negation(x.between(item, *target.ends)), partial(lower.fail, outside, item))
    holds = f": it holds {target.capacity.low}" if target.capacity.is_constant else ""
    full = Fault(span, f"has no room for {{}}{holds}", span, element, hint="declare it with a larger `up to`")
    code.when(x.compare(">=", size, target.capacity), partial(lower.fail, full, item))
    if on_top:
        code.store(x.add(target.address, 2), target.sequence)
        code.store(_top_slot(target), x.add(on_top_of(lower, target), 1))
    code.store(x.add(x.add(target.address, 0 if on_top else size), 1), item)
    code.store(target.address, x.add(size, 1))


def take_out(lower: Lowerer, item: x.Expr, source: ZoneAt, element: Type, span: Span) -> None:
    code, sequence = lower.code, source.sequence
    size, position = code.keep(x.size(sequence)), code.keep(x.find(sequence, item))
    absent = Fault(span, "does not hold {}", span, element, hint="test with `in` first")
    code.when(x.compare("==", position, 0), partial(lower.fail, absent, item))
    stacked = on_top_of(lower, source)
    was_on_top = x.compare("<=", x.greatest(1, position), stacked)
    code.when(was_on_top, partial(code.store, _top_slot(source), x.subtract(stacked, 1)))
    gap = x.add(source.address, position)
    code.store(gap, x.slots(x.add(gap, 1), x.subtract(size, position), sequence.low, sequence.high))
    code.store(x.add(source.address, size), 0)
    code.store(source.address, x.subtract(size, 1))


def clear(lower: Lowerer, target: ZoneAt, span: Span) -> None:
    filled = x.span_of(target.address, x.add(target.address, x.size(target.sequence)))
    lower.code.each(filled, span, lambda address: lower.code.store(address, 0))
    if lower.rules.stacks_cards:
        lower.code.store(_top_slot(target), 0)


def fill(lower: Lowerer, items: Value, target: ZoneAt, element: Type, span: Span) -> None:
    lower.collections.each(items, element, span, lambda item: put(lower, single(item), target, element, span))


def pour(lower: Lowerer, source: ZoneAt, target: ZoneAt, element: Type, span: Span) -> None:
    items = keep(lower, source, Collection(element), span)
    clear(lower, source, span)
    fill(lower, items, target, element, span)
