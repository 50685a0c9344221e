"""Read the types that the author writes, and the parameters that have them."""

from collections.abc import Sequence

from dsl import limits, model
from dsl.check import pieces, prose
from dsl.check.expressions import check_as, check_collection, check_condition, check_message
from dsl.check.scope import Scope
from dsl.diagnostics import Code, Faulty, fault
from dsl.fixes import to_write
from dsl.source import Span
from dsl.syntax import tree
from dsl.types import (
    BUNDLE,
    FLAG,
    NUMBER,
    THRESHOLDS,
    UNKNOWN,
    Bounded,
    Collection,
    Domain,
    Effect,
    Pair,
    Type,
    Zone,
    as_read,
    describe,
    element_of,
    is_runnable,
    is_single,
    optional,
    required,
)

PLAIN_TYPES: dict[str, Type] = {str(type): type for type in (NUMBER, FLAG, BUNDLE, THRESHOLDS, Effect())}
"""The built-in types that are the same in every game."""

_HABITS = {"int": "number", "integer": "number", "bool": "flag", "boolean": "flag", "players": "player"}
_HABITS |= {"entier": "number", "nombre": "number", "booléen": "flag", "joueur": "player", "effet": "effect"}
_TYPES = "a type is `number`, `1 to 6`, `flag`, `player`, `bundle` or a kind"
_TEXTS = ("text", "string", "str", "texte")


def written_type(node: tree.Type, scope: Scope) -> Type:
    try:
        type = _type(node.written, scope)
    except Faulty as error:
        scope.context.report.extend(error.diagnostics)
        return UNKNOWN
    return optional(type) if node.optional else type


def _type(node: tree.Expr, scope: Scope) -> Type:
    rules, context = scope.rules, scope.context
    match node:
        case tree.Interval(low=tree.Mix(size=tree.Name(text="list" | "zone" as word)) as low):
            ends = " to ".join(context.report.texts.quote(end.span) for end in (low.source, node.high))
            hint = to_write(f"write `{word} of ({ends})`", f"{word} of ({ends})", otherwise="put the range in brackets")
            raise fault(node.span, Code.TYPE, f"a range after `{word} of` needs brackets", hint)
        case tree.Interval():
            bounded = Bounded(model.Unknown(UNKNOWN, node.span), model.Unknown(UNKNOWN, node.span), node.span)

            def check_ends() -> None:
                ends = [constant(end, scope, NUMBER, "the end of a range") for end in (node.low, node.high)]
                bounded.low, bounded.high = ends

            # An end may use any declaration, and their types are not all known yet.
            context.later(check_ends)
            if not context.finished:
                rules.bounded.append(bounded)
            return bounded
        case tree.Mix(size=tree.Name(text="list" | "zone" as word)):
            return (Zone if word == "zone" else Collection)(_type(node.source, scope))
        case tree.PairOf():
            pair = Pair(_type(node.first, scope), _type(node.second, scope))
            for half, written in zip(pair.halves, (node.first, node.second), strict=True):
                pieces.check_half(half, written.span)
            return pair
        case tree.Name():
            symbol = rules.values.get(node.text)
            if isinstance(symbol, Domain):
                context.note_use(node, symbol.span)
                return symbol
            built_in = PLAIN_TYPES | {"player": rules.player, "resource": rules.resource, "shape": rules.shape}
            if node.text in built_in:
                return built_in[node.text]
            if node.text in _HABITS:
                meant = _HABITS[node.text]
                habit = to_write(f"write `{meant}`", meant, otherwise=_TYPES)
                raise fault(node.span, Code.UNKNOWN_NAME, f"unknown type `{node.text}`", habit)
            if symbol is None and node.text in _TEXTS:
                hint = 'players see a label, as in `card king "The king":`; for a set of names, declare an `enum`'
                raise fault(node.span, Code.UNKNOWN_NAME, "there is no type for texts", hint)
            if symbol is None:
                raise context.unknown(node, "type", [*built_in, *(d.name for d in rules.domains)], "the types are")
    hint = f"{_TYPES}; a parameter can also be `x in collection`"
    if isinstance(node, tree.Number):
        typed = f"number = {node.value}"
        hint = to_write(f"the type comes first, then the value: `{typed}`", typed, sure=False, otherwise=hint)
    elif isinstance(node, tree.Chain) and node.operators == ("-",):
        hint = prose.as_a_range(node, scope)
    raise fault(node.span, Code.TYPE, "this is not a type", hint)


def constant(node: tree.Expr, scope: Scope, type: Type, what: str) -> model.Expr:
    value = check_as(node, scope, type)
    scope.context.must_be_constant.append((value, what))
    return value


def is_countable(type: Type) -> bool:
    return isinstance(type, Domain | Bounded) or type in (FLAG, UNKNOWN)


def plain_parameters(nodes: Sequence[tree.Parameter], scope: Scope) -> list[model.Local]:
    """Those of a procedure, a define or a field: the caller gives the values."""
    found = []
    for node in nodes:
        if node.type is None or node.where or node.reason:
            message = "only an action's parameter can use `in` or `where`"
            scope.context.report.add(
                node.span, Code.MISPLACED, message, f"give its type, as in `{node.name.text}: number`"
            )
        found.append(_declare(node, written_type(node.type, scope) if node.type else UNKNOWN, scope))
    return found


def action_parameters(nodes: Sequence[tree.Parameter], scope: Scope) -> list[model.Parameter]:
    if len(nodes) > limits.NESTING:
        message = f"this action has more parameters than the limit of {limits.NESTING}"
        hint = "split the move into several smaller decisions"
        scope.context.report.add(nodes[limits.NESTING].span, Code.LIMIT, message, hint)
    found = []
    for node in nodes:
        if node.type:
            type = written_type(node.type, scope)
            source: model.Expr = model.Every(Collection(as_read(type)), node.type.span, type)
            if not is_countable(required(type)):
                message = f"a move cannot try every {required(type)}"
                hint = f"give a range or a collection, as in `{node.name.text}: 1 to 6` or `{node.name.text} in …`"
                scope.context.report.add(node.type.span, Code.TYPE, message, hint)
        else:
            assert node.source
            source = check_collection(node.source, scope)
        check_move_argument(element_of(source.type), node.span, scope)
        local = _declare(node, element_of(source.type), scope)
        reason = node.reason and check_message(node.reason, scope)
        found.append(model.Parameter(local, source, check_condition(node.where, scope), reason))
    return found


def check_move_argument(type: Type, span: Span, scope: Scope) -> None:
    item = type.element if isinstance(type, Collection) else None
    is_a_list = item is not None and is_single(item) and item is required(item) and not isinstance(type, Zone)
    if (isinstance(required(type), Collection) and not is_a_list) or is_runnable(type):
        hint = "a move names single values, bundles and plain lists; choose a member or a number that stands for it"
        scope.context.report.add(span, Code.TYPE, f"a move cannot name {describe(type)}", hint)


def _declare(node: tree.Parameter, type: Type, scope: Scope) -> model.Local:
    if first := scope.locals.get(node.name.text):
        scope.context.duplicate(node.name, first.span)
    return scope.declare(node.name, type, "parameter")
