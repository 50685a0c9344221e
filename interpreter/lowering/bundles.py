"""Lower bundles, and the gaining, losing and paying of them."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial, reduce
from typing import TYPE_CHECKING, assert_never

from dsl import faults, limits, model
from dsl.diagnostics import Code, fault
from dsl.operations import BundleOp, Sign
from dsl.source import Span
from dsl.types import BUNDLE, optional
from interpreter.codebook import Event, EventKind, Fault, PointKind
from interpreter.ir import expressions as x
from interpreter.lowering.env import Env
from interpreter.lowering.holders import Holder, keep
from interpreter.lowering.values import Multiword, Stream, Value, Visit, multiword

if TYPE_CHECKING:
    from interpreter.lowering.lowerer import Lowerer


def of(lower: Lowerer, amounts: dict[int, x.Expr]) -> Multiword:
    return Multiword.of(amounts, lower.layout.resources)


def operation(lower: Lowerer, op: BundleOp, node: model.Operation, env: Env) -> Value:
    arguments, span = node.arguments, node.span
    match op:
        case BundleOp.QUANTITY:
            amount, resource = _amount(lower, node, env), lower.kept(arguments[1], env)
            return of(lower, {r: x.choice(x.compare("==", resource, r), amount, 0) for r in _possible(lower, resource)})
        case BundleOp.SCALE:
            factor, scaled = _amount(lower, node, env), multiword(lower.value(arguments[1], env))
            return scaled.map(lambda amount: lower.number(x.binary("*", factor, amount), span))
        case BundleOp.COMBINE:
            total = multiword(lower.value(arguments[0], env))
            for sign, other in zip(node.detail, arguments[1:], strict=True):
                total = combine(lower, total, sign, multiword(lower.value(other, env)), span)
            return total
        case BundleOp.AMOUNT:
            amounts, resource = multiword(lower.value(arguments[0], env)).nonzero, lower.kept(arguments[1], env)
            return _add_up(lower, [x.choice(x.compare("==", resource, r), a, 0) for r, a in amounts.items()], span)
        case BundleOp.TOTAL:
            return _add_up(lower, list(multiword(lower.value(arguments[0], env)).nonzero.values()), span)
        case BundleOp.GATHER:
            gathered = Holder(lower, BUNDLE, span, anything=True)
            gathered.assign(of(lower, {}))
            lower.collections.visit(
                arguments[0],
                env,
                lambda item: gathered.assign(combine(lower, multiword(gathered.value), "+", multiword(item), span)),
            )
            return gathered.sealed()
        case BundleOp.MIX:
            return Stream(partial(_each_mix, lower, node, env), distinct=True)
    assert_never(op)


def _amount(lower: Lowerer, node: model.Operation, env: Env) -> x.Expr:
    negative = lower.fault(node.span, faults.NEGATIVE_AMOUNT, hint="to take resources away, use `lose`")
    return lower.code.keep(x.guard(lower.single(node.arguments[0], env), 0, limits.LARGEST_NUMBER, negative))


def _possible(lower: Lowerer, resource: x.Expr) -> range:
    return range(max(1, resource.low), min(resource.high, lower.layout.resources) + 1)


def _add_up(lower: Lowerer, amounts: Sequence[x.Expr], span: Span) -> x.Expr:
    return lower.number(reduce(lambda a, b: lower.expressions.shallow(x.add(a, b)), amounts, x.ZERO), span)


def combine(lower: Lowerer, left: Multiword, sign: Sign, right: Multiword, span: Span) -> Multiword:
    amounts = {r: x.binary(sign, *pair) for r, pair in left.zip(right).items()}
    return of(lower, {r: lower.expressions.shallow(lower.number(x.greatest(0, a), span)) for r, a in amounts.items()})


def _each_mix(lower: Lowerer, node: model.Operation, env: Env, visit: Visit) -> None:
    """One loop for each resource, in the order of the constant evaluator: the most of the first comes first."""
    code, span = lower.code, node.span
    sizes = x.span_of(_amount(lower, node, env), lower.kept(node.arguments[1], env))
    source = lower.collections.listed(node.arguments[2], env)
    resources = sorted(set(source.constant)) if source.constant is not None else list(_possible(lower, source.sequence))
    if len(resources) > limits.NESTING:
        message = f"this mixes more resources than the limit of {limits.NESTING}"
        raise fault(span, Code.LIMIT, message, "choose the resources one at a time")
    allowed = {
        r: x.ONE if source.constant is not None else code.keep(x.has(source.sequence, x.constant(r))) for r in resources
    }

    def share(amounts: dict[int, x.Expr], size: x.Expr) -> None:
        if len(amounts) == len(resources):
            code.when(x.compare("==", size, 0), lambda: visit(of(lower, amounts)))
            return
        resource = resources[len(amounts)]
        if resource == resources[-1]:
            share(
                {**amounts, resource: code.keep(x.choice(allowed[resource], size, 0))},
                x.choice(allowed[resource], 0, size),
            )
            return
        leftovers = x.span_of(x.choice(allowed[resource], 0, size), size)
        code.each(
            leftovers,
            span,
            lambda left: share({**amounts, resource: code.keep(x.greatest(0, x.subtract(size, left)))}, left),
        )

    code.each(sizes, span, partial(share, {}))


# What players hold


def address(lower: Lowerer, seat: x.Expr, resource: x.Operand) -> x.Expr:
    return x.add(x.add(seat, x.binary("*", resource, lower.binding.players)), lower.layout.holding(0, 0))


def holding(lower: Lowerer, seat: x.Expr, resource: x.Operand) -> x.Expr:
    possible = [lower.rules.resources[r - 1] for r in _possible(lower, x.lift(resource))]
    low = limits.SMALLEST_NUMBER if any(resource.signed for resource in possible) else 0
    supplies = [lower.binding.supply(resource) for resource in possible]
    high = max((limits.LARGEST_NUMBER if supply is None else supply for supply in supplies), default=0)
    return x.load(address(lower, seat, resource), low, high)


def can_afford(lower: Lowerer, seat: x.Expr, resource: int, amount: x.Expr) -> x.Expr:
    enough = x.compare(">=", holding(lower, seat, resource), amount)
    return x.some([x.compare("==", amount, 0), enough]) if lower.rules.resources[resource - 1].signed else enough


def _left_in_supply(lower: Lowerer, resource: int) -> x.Expr | None:
    supply = lower.binding.supply(lower.rules.resources[resource - 1])
    if supply is None:
        return None
    seats = range(1, lower.binding.players + 1)
    return x.subtract(
        supply,
        reduce(
            lambda a, s: lower.expressions.shallow(x.add(a, holding(lower, x.constant(s), resource))),
            seats,
            x.ZERO,
        ),
    )


def _change(lower: Lowerer, seat: x.Expr, sign: Sign, amounts: Multiword, span: Span) -> None:
    for resource, amount in amounts.nonzero.items():
        changed = x.binary(sign, holding(lower, seat, resource), amount)
        store = partial(lower.code.store, address(lower, seat, resource), lower.number(changed, span))
        lower.code.when(x.compare("!=", amount, 0), store)


def gain(lower: Lowerer, seat: x.Expr, gained: Multiword, span: Span) -> None:
    there = dict(gained.nonzero)
    for resource, amount in gained.nonzero.items():
        if (left := _left_in_supply(lower, resource)) is not None:
            amount = lower.code.keep(amount)
            there[resource] = x.choice(x.compare("==", amount, 0), 0, x.least(amount, x.greatest(0, left)))
    taken = multiword(keep(lower, of(lower, there), BUNDLE, span))
    _change(lower, seat, "+", taken, span)
    if lower.traced:
        lower.report(Event(EventKind.GAIN, span, (lower.rules.player, BUNDLE)), seat, taken)
    lower.mark(PointKind.CHANGE, span)


def lose(lower: Lowerer, seat: x.Expr, lost: Multiword, receiver: x.Expr | None, span: Span) -> None:
    resources = lower.rules.resources
    there = {r: a if resources[r - 1].signed else x.least(a, holding(lower, seat, r)) for r, a in lost.nonzero.items()}
    hand_over(lower, EventKind.LOSE, seat, multiword(keep(lower, of(lower, there), BUNDLE, span)), receiver, span)


def hand_over(
    lower: Lowerer, verb: EventKind, seat: x.Expr, given: Multiword, receiver: x.Expr | None, span: Span
) -> None:
    """Take amounts that the player is known to have."""
    _change(lower, seat, "-", given, span)
    if receiver:
        _change(lower, receiver, "+", given, span)
    if lower.traced:
        player = lower.rules.player
        lower.report(Event(verb, span, (player, BUNDLE, optional(player))), seat, given, receiver or x.ZERO)
    lower.mark(PointKind.CHANGE, span)


def set_holding(lower: Lowerer, seat: x.Expr, resource: x.Expr, amount: x.Expr, place: Span) -> None:
    code = lower.code
    for number in _possible(lower, resource):
        declared = lower.rules.resources[number - 1]
        is_this = x.compare("==", resource, number)
        if not declared.signed:
            hint = "use `lose`, which stops at zero, or declare it a `signed resource`"
            below = Fault(place, "would be {}, but a resource is never below zero", place, hint=hint)
            code.when(x.every([is_this, x.compare("<", amount, 0)]), partial(lower.fail, below, amount))
        if (left := _left_in_supply(lower, number)) is not None:
            problem = f"would be {{}}, but there are only {lower.binding.supply(declared)} in all"
            too_many = x.compare(">", amount, x.add(left, holding(lower, seat, number)))
            over = Fault(place, problem, place, hint="use `gain`, which takes what is left")
            code.when(x.every([is_this, too_many]), partial(lower.fail, over, amount))
    code.store(address(lower, seat, resource), amount)
