"""The types of the built-in functions, given arguments that are already checked."""

from dsl import model
from dsl.check.conversion import convert, join, known, mismatch, present
from dsl.check.scope import Scope
from dsl.diagnostics import Code, counted, fault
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

ABOUT_ACTIONS = ("can", "chose")

# How each is written; the commas give its number of arguments.
BUILT_IN = {
    "abs": "abs(number)",
    "all": "all(condition for x in collection)",
    "any": "any(condition for x in collection)",
    "best": "best(number for x in collection)",
    "count": "count(collection)",
    "distance": "distance(space, space)",
    "first": "first(collection)",
    "lines": "lines(space, length)",
    "max": "max(collection)",
    "min": "min(collection)",
    "neighbours": "neighbours(space)",
    "next": "next(player or space)",
    "onward": "onward(space)",
    "position": "position(x, collection)",
    "previous": "previous(player or space)",
    "ray": "ray(space, columns, rows)",
    "region": "region(space, collection)",
    "revealed": "revealed(secret)",
    "reversed": "reversed(collection)",
    "shift": "shift(space, columns, rows)",
    "sorted": "sorted(number for x in collection)",
    "sum": "sum(number for x in collection)",
    "touching": "touching(space)",
}


def call(name: str, arguments: list[model.Expr], span: Span, scope: Scope) -> model.Expr:
    if name in ("min", "max") and len(arguments) > 1:
        numbers = [convert(argument, NUMBER) for argument in arguments]
        return model.Operation(NUMBER, span, "least" if name == "min" else "greatest", numbers)
    wanted = BUILT_IN[name].count(",") + 1
    if len(arguments) != wanted:
        message = f"`{name}` takes {counted(wanted, 'argument')}, not {len(arguments)}"
        raise fault(span, Code.ARGUMENTS, message, f"write `{BUILT_IN[name]}`")
    known(*arguments)
    if name == "revealed":
        # It only tells dsl/lint that a secret is shown on purpose.
        return arguments[0]
    type, operation, operands = _signature(name, arguments, scope)
    return model.Operation(type, span, operation, operands)


def _signature(name: str, arguments: list[model.Expr], scope: Scope) -> tuple[Type, str, list[model.Expr]]:
    first = arguments[0]
    match name:
        case "abs":
            return NUMBER, name, [convert(first, NUMBER)]
        case "any" | "all":
            return FLAG, name, [_each_as(first, FLAG)]
        case "count" if required(first.type) is BUNDLE:
            return NUMBER, "total", [present(first)]
        case "count" if _gives_conditions(first):
            return NUMBER, "sum", [_each_as(first, FLAG)]
        case "count":
            return NUMBER, "length", [collection(first)]
        case "sum" if required(element_of(required(first.type))) is BUNDLE:
            return BUNDLE, "gather", [_each_as(first, BUNDLE)]
        case "sum" if required(element_of(required(first.type))) is FLAG:
            return NUMBER, name, [_each_as(first, FLAG)]
        case "sum" | "min" | "max":
            return NUMBER, name, [_each_as(first, NUMBER)]
        case "first":
            return optional(element_of(collection(first).type)), name, [collection(first)]
        case "reversed":
            return Collection(element_of(collection(first).type)), name, [collection(first)]
        case "best" | "sorted":
            if not isinstance(first, model.Generator) or len(first.clauses) > 1:
                raise fault(first.span, Code.TYPE, f"`{name}` needs one `for`", f"write `{BUILT_IN[name]}`")
            element = first.clauses[0].local.type
            is_ordered = first.element.type is FLAG or isinstance(first.element.type, Domain)
            keys = first if is_ordered else _each_as(first, NUMBER)
            return optional(element) if name == "best" else Collection(element), name, [keys]
        case "position":
            return NUMBER, name, comparable(first, collection(arguments[1]))
        case "next" | "previous" if required(first.type) is scope.rules.player:
            return scope.rules.player, f"{name}_player", [present(first)]
    return _board_query(name, present(first), arguments[1:])


def _gives_conditions(value: model.Expr) -> bool:
    """`count` tells how many of a generator's conditions hold, and the size of anything else."""
    while isinstance(value, model.Use) and isinstance(value.formula, model.Define) and value.formula.value:
        value = value.formula.value
    return isinstance(value, model.Generator) and required(value.element.type) is FLAG


def _board_query(name: str, space: model.Expr, others: list[model.Expr]) -> tuple[Type, str, list[model.Expr]]:
    board = space.type
    hint = f"write `{BUILT_IN[name]}`"
    if name in ("next", "previous"):
        if not isinstance(board, Domain) or board.shape not in (None, "track"):
            message = f"`{name}` needs a player, a space of a track or a member, but this is {describe(board)}"
            raise fault(space.span, Code.TYPE, message, "on a grid use `shift`, and on a graph `neighbours`")
        return optional(board), name, [space]
    if not isinstance(board, Domain) or board.shape is None:
        raise fault(space.span, Code.TYPE, f"`{name}` needs a space of a board, but this is {describe(board)}", hint)
    match name:
        case "neighbours" | "onward":
            return Collection(board), name, [space]
        case "distance":
            return (
                optional(NUMBER) if board.shape == "graph" else NUMBER,
                name,
                [space, convert(others[0], board)],
            )
        case "region":
            return Collection(board), name, [space, _each_as(others[0], board)]
    if not board.is_grid:
        raise fault(space.span, Code.TYPE, f"`{name}` works on a grid, but `{board}` is a {board.shape}", hint)
    results = {"shift": optional(board), "ray": Collection(board), "lines": Collection(Collection(board))}
    results["touching"] = Collection(board)
    return results[name], name, [space, *(convert(other, NUMBER) for other in others)]


def collection(value: model.Expr) -> model.Expr:
    value = present(value)
    if not isinstance(value.type, Collection):
        hint = "a collection is a kind, a board, a zone, `players`, `1 to 6` or `[a, b]`"
        raise fault(value.span, Code.TYPE, f"expected a collection, but this is {describe(value.type)}", hint)
    return value


def _each_as(value: model.Expr, element: Type) -> model.Expr:
    """Converting a generator's own element puts the error on the right words, and keeps its variable for `best`."""
    if isinstance(value, model.Generator):
        return model.Generator(Collection(element), value.span, convert(value.element, element), value.clauses)
    return convert(collection(value), Collection(element))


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
        raise fault(node.span, Code.ARGUMENTS, message, f"write `{function.text}(action)`")
    if function.text == "can":
        return model.Operation(FLAG, node.span, "can", [scope.me(node.span)], named_action(name, scope))
    if scope.choices is None:
        hint = "it asks about a `choose` of the same phase, procedure or action"
        raise fault(node.span, Code.MISPLACED, "`chose` has no `choose` to look at here", hint)
    scope.choices.asked.append(name)
    return model.Operation(FLAG, node.span, "chose", [], name.text)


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
