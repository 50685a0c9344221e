"""Lower the places where the game waits: choices, draws and the pauses that playthroughs ask for."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from dsl import model
from dsl.diagnostics import Code
from dsl.types import NUMBER, element_of
from interpreter import layout
from interpreter.catalogue import Catalogue, Event, Fault, Offer, Site
from interpreter.ir import expressions as x
from interpreter.ir import statements as ir
from interpreter.lowering import heads, zones
from interpreter.lowering.holders import assemble, intervals
from interpreter.lowering.values import Value, parts, words

if TYPE_CHECKING:
    from interpreter.lowering.lowerer import Env, Lowerer


def choose(lower: Lowerer, node: model.Choose, env: Env) -> None:
    code = lower.code
    seat = lower.kept(node.player, env) if node.player else x.ZERO
    site = lower.catalogue.site(node.span, "choice" if node.player else "chance", node.secret)
    offered: dict[model.Routine, list[x.Variable]] = {}
    with code.aside() as trying:
        listing = heads.Listing(lower, node.span, keeps_repeats=not node.player)
        for action in node.actions:
            offer = lower.catalogue.offer(site, action.name, tuple(p.local.type for p in action.parameters))
            offer.explanation = partial(_explanation, lower, action, site, env)
            listing.each_legal(action, env, partial(_offer, lower, offer, action, offered))
    site.merges_equal_moves = listing.may_repeat and bool(node.player)
    cases = [
        ir.Case(
            site.offers[action.name].number,
            arguments,
            code.capture(partial(_take, lower, node, action, arguments, env))[0],
        )
        for action, arguments in offered.items()
    ]
    otherwise, _ = code.capture(partial(_otherwise, lower, node, seat, env))
    code.emit(ir.Decide(seat, site, trying, cases, otherwise, [seat, *_read_by_heads(node, env)]))


def _offer(
    lower: Lowerer,
    offer: Offer,
    action: model.Routine,
    offered: dict[model.Routine, list[x.Variable]],
    arguments: list[Value],
) -> None:
    """The case's variables fit what is offered, so that it skips the resources that no move has."""
    given = [word for argument in arguments for word in words(argument, lower.layout.resources)]
    for variable, word in zip(offered.setdefault(action, [x.Variable(1, 0) for _ in given]), given, strict=True):
        variable.admit(word)
    lower.code.emit(ir.Offer([x.constant(offer.number), *given]))


def _arguments(lower: Lowerer, action: model.Routine, variables: list[x.Variable]) -> list[Value]:
    found = map(x.settled, variables)
    return [assemble(lower, parameter.local.type, found) for parameter in action.parameters]


def _take(lower: Lowerer, node: model.Choose, action: model.Routine, variables: list[x.Variable], env: Env) -> None:
    lower.routines.run(action, _arguments(lower, action, variables), env)
    # After the action, which may hold a `choose` of its own.
    if node.remembered and env.chosen:
        lower.code.set(env.chosen, lower.routines.choice_code(action.name))


def _otherwise(lower: Lowerer, node: model.Choose, seat: x.Expr, env: Env) -> None:
    if node.otherwise is None:
        hint = "say what happens then, with `otherwise` or `may`"
        problem = "dead end: {} has no legal move" if node.player else "dead end: there is nothing to pick from"
        lower.fail(Fault(node.span, problem, shown=lower.rules.player, code=Code.DEAD_END, hint=hint), seat)
        return
    if node.remembered and env.chosen:
        lower.code.set(env.chosen, 0)
    lower.mark("otherwise", node.span)
    lower.statements.block(node.otherwise, env)


def _read_by_heads(node: model.Choose, env: Env) -> list[x.Expr]:
    own = [statement for action in node.actions if action.in_place for statement in action.head]
    expressions = [expression for statement in (node, *own) for expression in statement.expressions()]
    needed = {local for expression in expressions for local in expression.free}
    kept = [part for local in env.values if local in needed for part in parts(env[local])]
    asks_chosen = any(isinstance(p, model.Operation) and p.name == "chose" for e in expressions for p in e.walk())
    return [
        *(v for part in kept for v in part.variables()),
        *([env.chosen] if env.chosen and asks_chosen else []),
    ]


def _explanation(parent: Lowerer, action: model.Routine, site: Site, env: Env) -> tuple[ir.Function, Catalogue]:
    lower = type(parent)(parent.layout, traced=parent.traced)
    lower.routines.choice_codes = parent.routines.choice_codes
    variables = [x.Variable(*interval) for p in action.parameters for interval in intervals(lower, p.local.type)]
    body, _ = lower.code.capture(lambda: heads.explain(lower, action, _arguments(lower, action, variables), env))
    return ir.Function(variables, [*site.restore, *body]), lower.catalogue


def draw(lower: Lowerer, node: model.Draw, env: Env) -> None:
    code, card_type = lower.code, element_of(node.source.type)
    count, source, target = (
        lower.kept(node.count, env),
        zones.zone(lower, node.source, env),
        zones.zone(lower, node.target, env),
    )
    site = lower.catalogue.site(node.span, "draw")
    offer = lower.catalogue.offer(site, "draw", (card_type,))
    card = x.Variable(source.sequence.low, source.sequence.high)

    def take() -> None:
        zones.take_out(lower, card, source, card_type, node.source.span)
        zones.put(lower, card, target, card_type, node.target.span)
        if lower.traced:
            lower.report(Event("draw", node.span, (card_type, NUMBER, NUMBER)), card, source.address, target.address)
        lower.mark("change", node.span)

    def once(run_out: ir.Label, _: x.Expr) -> None:
        with code.aside() as listing:
            code.each(source.sequence, node.span, lambda item: code.emit(ir.Offer([x.constant(offer.number), item])))
        case = ir.Case(offer.number, [card], code.capture(take)[0])
        code.emit(ir.Decide(x.ZERO, site, listing, [case], code.capture(lambda: code.exit(run_out))[0], []))

    with code.block() as run_out:
        code.each(x.span_of(1, count), node.span, partial(once, run_out))


def pause_if_asked(lower: Lowerer, routine: model.Routine) -> None:
    """Wait here if the STOP_AFTER slot names this routine."""
    code = lower.code
    site = lower.catalogue.site(routine.span, "pause")
    number = lower.catalogue.offer(site, "resume", ()).number
    with code.block() as go_on:
        code.exit(
            go_on,
            x.compare("!=", x.load(layout.STOP_AFTER, 0, len(lower.rules.all_routines)), routine.number),
        )
        code.store(layout.STOP_AFTER, 0)
        code.emit(ir.Decide(x.ZERO, site, [ir.Offer([x.constant(number)])], [ir.Case(number, [], [])], [], []))
