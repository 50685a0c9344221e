"""Lower `draw` and `look`, at which chance says which card lies in a place that is not fixed."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from dsl import model
from dsl.types import NUMBER, element_of
from interpreter.codebook import Event, EventKind, PointKind, SiteKind
from interpreter.ir import expressions as x
from interpreter.ir import statements as ir
from interpreter.lowering import zones
from interpreter.lowering.env import Env
from interpreter.lowering.layers import Layers
from interpreter.lowering.values import ZoneAt

if TYPE_CHECKING:
    from interpreter.lowering.lowerer import Lowerer


class _Chance:
    """The decision of one `draw` or `look`."""

    def __init__(self, lower: Lowerer, node: model.Statement, pile: model.Expr, zone: ZoneAt) -> None:
        self._code, self._span = lower.code, node.span
        self._site = lower.codebook.site(node.span, SiteKind.DRAW)
        self._offer = lower.codebook.offer(self._site, "draw", (element_of(pile.type),)).number
        self._card = x.Variable(zone.sequence.low, zone.sequence.high)

    def ask(self, cards: Callable[[], x.Expr], take: Callable[[x.Expr], None], run_out: ir.Label) -> None:
        code = self._code
        with code.aside() as listing:
            code.each(cards(), self._span, lambda item: code.emit(ir.Offer([x.constant(self._offer), item])))
        case = ir.Case(self._offer, [self._card], code.capture(partial(take, self._card))[0])
        code.emit(ir.Decide(x.ZERO, self._site, listing, [case], code.capture(lambda: code.exit(run_out))[0], []))


def draw(lower: Lowerer, node: model.Draw, env: Env) -> None:
    code, card_type = lower.code, element_of(node.source.type)
    count, source, target = (
        lower.kept(node.count, env),
        zones.zone(lower, node.source, env),
        zones.zone(lower, node.target, env),
    )
    chance = _Chance(lower, node, node.source, source)
    refill = zones.zone(lower, node.refill, env) if node.refill else None
    layers = Layers(lower, source, node.span) if lower.rules.layers_piles else None

    def start() -> x.Expr:
        return layers.lowest_layer() if layers and node.from_bottom else x.ZERO

    def cards() -> x.Expr:
        return layers.layer_from(start()) if layers else source.sequence

    def take(drawn: x.Expr) -> None:
        if layers:
            layers.delete(layers.index_of(drawn, start()))
        else:
            zones.take_out(lower, drawn, source, card_type, node.source.span)
        zones.put(lower, drawn, target, card_type, node.target.span)
        if lower.traced:
            lower.report(
                Event(EventKind.DRAW, node.span, (card_type, NUMBER, NUMBER)), drawn, source.address, target.address
            )
        lower.mark(PointKind.CHANGE, node.span)

    def once(run_out: ir.Label, _: x.Expr) -> None:
        if refill:
            is_empty = x.compare("==", x.size(source.sequence), 0)
            code.when(is_empty, partial(zones.pour, lower, refill, source, card_type, node.source.span))
        index = start()
        is_fixed = layers.is_fixed(index) if layers else x.compare(">", zones.on_top_of(lower, source), 0)
        code.when(
            is_fixed, lambda: take(code.keep(x.at(source.sequence, index))), partial(chance.ask, cards, take, run_out)
        )

    with code.block() as run_out:
        code.each(x.span_of(1, count), node.span, partial(once, run_out))


def look(lower: Lowerer, node: model.LookAt, env: Env) -> None:
    code, seat, count = lower.code, lower.kept(node.player, env), lower.kept(node.count, env)
    zone = zones.zone(lower, node.zone, env)
    chance, layers = _Chance(lower, node, node.zone, zone), Layers(lower, zone, node.span)

    def once(run_out: ir.Label, place: x.Expr) -> None:
        index = x.subtract(place, 1)
        ask = partial(chance.ask, partial(layers.layer_from, index), partial(layers.fix, index), run_out)
        code.when(x.negation(layers.is_fixed(index)), ask)
        layers.show(index, seat)
        if lower.traced:
            event = Event(EventKind.LOOK, node.span, (element_of(node.zone.type), NUMBER, lower.rules.player, NUMBER))
            lower.report(event, x.at(zone.sequence, index), zone.address, seat, place)
        lower.mark(PointKind.CHANGE, node.span)

    with code.block() as run_out:
        code.each(x.span_of(1, code.keep(x.least(count, layers.size))), node.span, partial(once, run_out))
