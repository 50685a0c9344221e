"""Lower the changes to zones. Slots past a zone's size are kept at zero, so that equal positions are equal."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from dsl import model
from dsl.source import Span
from dsl.types import NUMBER, Collection, Type, element_of
from interpreter.codebook import Fault
from interpreter.ir import expressions as x
from interpreter.layout import Mark
from interpreter.lowering.env import Env
from interpreter.lowering.holders import LocalList, keep
from interpreter.lowering.layers import Layers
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
    return x.load(_top_slot(zone), 0, zone.capacity.high) if lower.layout.counts_tops else x.ZERO


def _check_fits(lower: Lowerer, item: x.Expr, size: x.Expr, target: ZoneAt, element: Type, span: Span) -> None:
    code = lower.code
    if element is NUMBER:
        outside = Fault(span, "cannot hold {}, which is outside its range", span)
        code.when(x.negation(x.between(item, *target.ends)), partial(lower.fail, outside, item))
    holds = f": it holds {target.capacity.low}" if target.capacity.is_constant else ""
    full = Fault(span, f"has no room for {{}}{holds}", span, element, hint="declare it with a larger `up to`")
    code.when(x.compare(">=", size, target.capacity), partial(lower.fail, full, item))


def put(
    lower: Lowerer, item: x.Expr, target: ZoneAt, element: Type, span: Span, on_top: bool = False, under: bool = False
) -> None:
    code = lower.code
    size, item = code.keep(x.size(target.sequence)), code.keep(item)
    _check_fits(lower, item, size, target, element, span)
    if lower.rules.layers_piles:
        layers = Layers(lower, target, span)
        if on_top:
            layers.insert(x.ZERO, item, Mark.FIXED.value)
            layers.start_layer(x.ONE)
        elif under:
            layers.insert(size, item, Mark.UNDER.value)
        else:
            index, mark = layers.joining_place()
            layers.insert(index, item, mark)
        return
    if on_top:
        code.store(x.add(target.address, 2), target.sequence)
        code.store(_top_slot(target), x.add(on_top_of(lower, target), 1))
    code.store(x.add(x.add(target.address, 0 if on_top else size), 1), item)
    code.store(target.address, x.add(size, 1))


def take_out(lower: Lowerer, item: x.Expr, source: ZoneAt, element: Type, span: Span, me: x.Expr | None = None) -> None:
    code, sequence = lower.code, source.sequence
    size, position = code.keep(x.size(sequence)), code.keep(x.find(sequence, item))
    absent = Fault(span, "does not hold {}", span, element, hint="test with `in` first")
    code.when(x.compare("==", position, 0), partial(lower.fail, absent, item))
    if lower.rules.layers_piles:
        layers = Layers(lower, source, span)
        layers.delete(code.keep(x.greatest(0, x.subtract(position, 1))))
        # Which card has gone may be a secret, and the cards that others have seen would give it away.
        layers.hide_from_others(me)
        return
    stacked = on_top_of(lower, source)
    was_on_top = x.compare("<=", x.greatest(1, position), stacked)
    code.when(was_on_top, partial(code.store, _top_slot(source), x.subtract(stacked, 1)))
    gap = x.add(source.address, position)
    code.store(gap, x.slots(x.add(gap, 1), x.subtract(size, position), sequence.low, sequence.high))
    code.store(x.add(source.address, size), 0)
    code.store(source.address, x.subtract(size, 1))


def clear(lower: Lowerer, target: ZoneAt, span: Span) -> None:
    shuffle(lower, target, span)
    filled = x.span_of(target.address, x.add(target.address, x.size(target.sequence)))
    lower.code.each(filled, span, lambda address: lower.code.store(address, 0))


def shuffle(lower: Lowerer, target: ZoneAt, span: Span) -> None:
    """Forget its order. The cards stay in their slots, since chance picks among them when they are drawn."""
    if lower.rules.layers_piles:
        Layers(lower, target, span).mix()
    elif lower.layout.counts_tops:
        lower.code.store(_top_slot(target), 0)


def fill(lower: Lowerer, items: Value, target: ZoneAt, element: Type, span: Span) -> None:
    lower.collections.each(items, element, span, lambda item: put(lower, single(item), target, element, span))


def pour(lower: Lowerer, source: ZoneAt, target: ZoneAt, element: Type, span: Span) -> None:
    items = keep(lower, source, Collection(element), span)
    clear(lower, source, span)
    fill(lower, items, target, element, span)


def pour_all_at_once(lower: Lowerer, node: model.Clear, where: model.Expr | None, env: Env) -> None:
    """Every player's two zones are named first, then all the sources are emptied, and last the targets are filled."""
    assert node.target
    code, span, target, element = lower.code, node.span, node.target, element_of(node.zone.type)
    sources, targets, items, goals = (
        LocalList(lower, type, span, anything=False) for type in (node.zone.type, target.type, element, target.type)
    )

    def name(seat: x.Expr) -> None:
        own = env.with_(lower.rules.me, seat)
        with code.block() as skip:
            lower.expressions.exit_if(where, False, skip, own)
            sources.append(zone(lower, node.zone, own))
            targets.append(zone(lower, target, own))

    def zone_number(zones: LocalList, index: x.Expr) -> ZoneAt:
        found = keep(lower, zones.at(index), target.type, span)
        assert isinstance(found, ZoneAt)
        return found

    def empty(index: x.Expr) -> None:
        source, goal = zone_number(sources, index), zone_number(targets, index)

        def note(item: Value) -> None:
            items.append(item)
            goals.append(goal)

        lower.collections.each(source, element, span, note)
        clear(lower, source, span)

    def deliver(index: x.Expr) -> None:
        put(lower, single(items.at(index)), zone_number(goals, index), element, target.span)

    for each in (sources, targets, items, goals):
        each.clear()
    code.each(x.span_of(1, lower.binding.players), span, name)
    code.each(x.span_of(0, code.keep(x.subtract(sources.size, 1))), span, empty)
    code.each(x.span_of(0, code.keep(x.subtract(items.size, 1))), span, deliver)


def add_layer(lower: Lowerer, source: ZoneAt, target: ZoneAt, element: Type, span: Span, under: bool) -> None:
    code, layers = lower.code, Layers(lower, target, span)
    items = keep(lower, source, Collection(element), span)
    clear(lower, source, span)
    start = code.keep(layers.size) if under else x.ZERO
    index = code.variable(start, 0, target.capacity.high)

    def add(item: Value) -> None:
        card = code.keep(single(item))
        _check_fits(lower, card, layers.size, target, element, span)
        layers.insert(code.keep(index), card, Mark.LOOSE.value)
        code.set(index, x.least(x.add(index, 1), target.capacity.high))

    lower.collections.each(items, element, span, add)
    layers.start_layer(start if under else code.keep(index))
