"""The built-in functions: how each is written, what it takes, and which operation it comes to."""

from collections.abc import Callable
from functools import partial

from dsl import model
from dsl.check.board_functions import ON_BOARDS
from dsl.check.conversion import convert, join, known, mismatch, present
from dsl.check.scope import Scope, value_of
from dsl.check.signatures import Call, Function, collection, each_as
from dsl.diagnostics import Code, fault
from dsl.operations import BundleOp, ListOp, LogicOp, Op, PieceOp, ScalarOp, StateOp
from dsl.source import Span
from dsl.syntax import tree
from dsl.types import (
    BUNDLE,
    FLAG,
    NUMBER,
    Collection,
    Domain,
    Type,
    describe,
    element_of,
    optional,
    required,
)


def _on_number(op: Op, call: Call) -> model.Expr:
    return call.gives(NUMBER, op, convert(call.first, NUMBER))


def _over_each(op: Op, type: Type, call: Call) -> model.Expr:
    return call.gives(type, op, each_as(call.first, type))


def _count(call: Call) -> model.Expr:
    """How many of a generator's conditions hold, or the size of anything else."""
    if required(call.first.type) is BUNDLE:
        return call.gives(NUMBER, BundleOp.TOTAL, present(call.first))
    if required(call.first.type) is call.scope.rules.shape:
        return call.gives(NUMBER, PieceOp.AREA, present(call.first))
    value = call.first
    while isinstance(value, model.Use) and isinstance(value.formula, model.Define) and value.formula.value:
        value = value.formula.value
    if isinstance(value, model.Generator) and required(value.element.type) is FLAG:
        return call.gives(NUMBER, ListOp.SUM, each_as(call.first, FLAG))
    return call.gives(NUMBER, ListOp.LENGTH, collection(call.first))


def _sum(call: Call) -> model.Expr:
    element = required(element_of(required(call.first.type)))
    if element is BUNDLE:
        return _over_each(BundleOp.GATHER, BUNDLE, call)
    return call.gives(NUMBER, ListOp.SUM, each_as(call.first, FLAG if element is FLAG else NUMBER))


def _select(op: Op, result: Callable[[Type], Type], call: Call) -> model.Expr:
    items = collection(call.first)
    return call.gives(result(element_of(items.type)), op, items)


def _by_key(op: Op, result: Callable[[Type], Type], call: Call) -> model.Expr:
    keys = call.first
    if not isinstance(keys, model.Generator) or len(keys.clauses) > 1:
        raise call.needs(keys, "needs one `for`")
    is_ordered = keys.element.type is FLAG or isinstance(keys.element.type, Domain)
    return call.gives(result(keys.clauses[0].local.type), op, keys if is_ordered else each_as(keys, NUMBER))


def _position(call: Call) -> model.Expr:
    return call.gives(NUMBER, ListOp.POSITION, *comparable(call.first, collection(call.arguments[1])))


def _adjacent(op: Op, for_players: Op, call: Call) -> model.Expr:
    value = present(call.first)
    if not isinstance(value.type, Domain) or value.type.shape not in (None, "track"):
        wanted = "a player, a space of a track or a member"
        message = f"`{call.function.name}` needs {wanted}, but this is {describe(value.type)}"
        raise fault(value.span, Code.TYPE, message, "on a grid use `shift`, and on a graph `neighbours`")
    if value.type.word == "player":
        return call.gives(value.type, for_players, value)
    return call.gives(optional(value.type), op, value)


def _partners(call: Call) -> model.Expr:
    return partners_of(convert(call.first, call.scope.rules.player), call.span, call.scope)


def partners_of(player: model.Expr, span: Span, scope: Scope) -> model.Expr:
    rules, team = scope.rules, scope.rules.team
    everyone = model.Every(Collection(rules.player), span, rules.player)
    if team is None:
        return everyone if rules.one_team else model.Operation(everyone.type, span, ListOp.LIST, [player])
    scope.context.settle(team, span)
    other = model.Local("player", rules.player, span, "loop variable")
    keys: list[model.Expr] = [model.Use(team.type, span, team, [p], rules.me) for p in (value_of(other, span), player)]
    known(*keys)
    same = model.Operation(FLAG, span, LogicOp.COMPARE, keys, "==")
    return model.Generator(everyone.type, span, value_of(other, span), [model.Clause(other, everyone, same)])


REVEALED = Function("revealed(secret)", lambda call: call.first)
"""Only tells dsl/lint that a secret is shown on purpose."""

BUILT_IN = {
    function.name: function
    for function in (
        *ON_BOARDS,
        Function("abs(number)", partial(_on_number, ScalarOp.ABS)),
        Function("all(condition for x in collection)", partial(_over_each, LogicOp.ALL, FLAG)),
        Function("any(condition for x in collection)", partial(_over_each, LogicOp.ANY, FLAG)),
        Function("best(number for x in collection)", partial(_by_key, ListOp.BEST, optional)),
        Function("count(collection)", _count),
        Function("first(collection)", partial(_select, ListOp.FIRST, optional)),
        Function("max(collection)", partial(_over_each, ListOp.MAX, NUMBER), on_several=ScalarOp.GREATEST),
        Function("min(collection)", partial(_over_each, ListOp.MIN, NUMBER), on_several=ScalarOp.LEAST),
        Function("next(player or space)", partial(_adjacent, ScalarOp.NEXT, ScalarOp.NEXT_PLAYER)),
        Function("partners(player)", _partners),
        Function("position(x, collection)", _position),
        Function("previous(player or space)", partial(_adjacent, ScalarOp.PREVIOUS, ScalarOp.PREVIOUS_PLAYER)),
        REVEALED,
        Function("reversed(collection)", partial(_select, ListOp.REVERSED, Collection)),
        Function("sorted(number for x in collection)", partial(_by_key, ListOp.SORTED, Collection)),
        Function("sum(number for x in collection)", _sum),
    )
}

ABOUT_ACTIONS = (StateOp.CAN.value, StateOp.CHOSE.value)
"""These take the name of an action, not a value."""


def comparable(item: model.Expr, within: model.Expr) -> list[model.Expr]:
    """An item and a collection, brought to one type of element."""
    known(item, within)
    common = join(item.type, element_of(within.type))
    if common is None:
        raise mismatch(item, element_of(within.type))
    if isinstance(required(common), Collection):
        raise fault(item.span, Code.TYPE, "collections cannot be compared", "compare their sizes or their members")
    return [convert(item, common), convert(within, Collection(common))]


def about_action(function: tree.Name, node: tree.Call, scope: Scope) -> model.Expr:
    name = node.arguments[0] if len(node.arguments) == 1 else None
    if not isinstance(name, tree.Name):
        message = f"`{function.text}` takes the name of one action"
        raise fault(node.span, Code.ARGUMENTS, message, f"its form is `{function.text}(action)`")
    if function.text == StateOp.CAN:
        return model.Operation(FLAG, node.span, StateOp.CAN, [scope.me(node.span)], named_action(name, scope))
    if scope.choices is None:
        hint = "it asks about a `choose` of the same phase, procedure or action"
        raise fault(node.span, Code.MISPLACED, "`chose` has no `choose` to look at here", hint)
    scope.choices.asked.append(name)
    return model.Operation(FLAG, node.span, StateOp.CHOSE, [], name.text)


def named_action(name: tree.Name, scope: Scope) -> model.Routine:
    routines = scope.rules.routines
    action = routines.get(name.text)
    if action is None:
        actions = [routine.name for routine in routines.values() if routine.word == "action"]
        raise scope.context.unknown(name, "action", actions, "the actions are")
    scope.context.note_use(name, action.span)
    if action.word != "action":
        raise fault(name.span, Code.TYPE, f"`{name.text}` is a {action.word}, not an action", "run it with `do`")
    return action
