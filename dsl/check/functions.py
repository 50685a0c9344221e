"""The built-in functions: how each is written, what it takes, and which operation it comes to."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from dsl import model
from dsl.check.conversion import convert, join, known, mismatch, present
from dsl.check.scope import Scope, value_of
from dsl.diagnostics import Code, Faulty, counted, fault
from dsl.operations import BesideOp, BoardOp, BundleOp, ListOp, LogicOp, Op, ScalarOp, StateOp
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


class Call(NamedTuple):
    """A call of a built-in function, with the right number of arguments, each already checked."""

    function: "Function"
    arguments: list[model.Expr]
    span: Span
    scope: Scope

    @property
    def first(self) -> model.Expr:
        return self.arguments[0]

    def gives(self, type: Type, op: Op, *operands: model.Expr) -> model.Expr:
        return model.Operation(type, self.span, op, list(operands))

    def needs(self, value: model.Expr, problem: str) -> Faulty:
        return fault(value.span, Code.TYPE, f"`{self.function.name}` {problem}", f"its form is `{self.function.usage}`")


class Function(NamedTuple):
    usage: str  # its commas give the number of arguments
    check: Callable[[Call], model.Expr]
    on_several: ScalarOp | None = None  # what it does with two or more numbers, if it also takes those

    @property
    def name(self) -> str:
        return self.usage.partition("(")[0]

    def call(self, arguments: list[model.Expr], span: Span, scope: Scope) -> model.Expr:
        if self.on_several and len(arguments) > 1:
            return model.Operation(NUMBER, span, self.on_several, [convert(each, NUMBER) for each in arguments])
        wanted = self.usage.count(",") + 1
        if len(arguments) != wanted:
            message = f"`{self.name}` takes {counted(wanted, 'argument')}, not {len(arguments)}"
            raise fault(span, Code.ARGUMENTS, message, f"its form is `{self.usage}`")
        known(*arguments)
        return self.check(Call(self, arguments, span, scope))


def _on_number(op: Op, call: Call) -> model.Expr:
    return call.gives(NUMBER, op, convert(call.first, NUMBER))


def _over_each(op: Op, type: Type, call: Call) -> model.Expr:
    return call.gives(type, op, _each_as(call.first, type))


def _count(call: Call) -> model.Expr:
    """How many of a generator's conditions hold, or the size of anything else."""
    if required(call.first.type) is BUNDLE:
        return call.gives(NUMBER, BundleOp.TOTAL, present(call.first))
    value = call.first
    while isinstance(value, model.Use) and isinstance(value.formula, model.Define) and value.formula.value:
        value = value.formula.value
    if isinstance(value, model.Generator) and required(value.element.type) is FLAG:
        return call.gives(NUMBER, ListOp.SUM, _each_as(call.first, FLAG))
    return call.gives(NUMBER, ListOp.LENGTH, collection(call.first))


def _sum(call: Call) -> model.Expr:
    element = required(element_of(required(call.first.type)))
    if element is BUNDLE:
        return _over_each(BundleOp.GATHER, BUNDLE, call)
    return call.gives(NUMBER, ListOp.SUM, _each_as(call.first, FLAG if element is FLAG else NUMBER))


def _select(op: Op, result: Callable[[Type], Type], call: Call) -> model.Expr:
    items = collection(call.first)
    return call.gives(result(element_of(items.type)), op, items)


def _by_key(op: Op, result: Callable[[Type], Type], call: Call) -> model.Expr:
    keys = call.first
    if not isinstance(keys, model.Generator) or len(keys.clauses) > 1:
        raise call.needs(keys, "needs one `for`")
    is_ordered = keys.element.type is FLAG or isinstance(keys.element.type, Domain)
    return call.gives(result(keys.clauses[0].local.type), op, keys if is_ordered else _each_as(keys, NUMBER))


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


def _space(call: Call) -> tuple[model.Expr, Domain]:
    space = present(call.first)
    if not isinstance(space.type, Domain) or space.type.shape is None:
        raise call.needs(space, f"needs a space of a board, but this is {describe(space.type)}")
    return space, space.type


def _on_board(op: BoardOp, call: Call) -> model.Expr:
    """The spaces that a space leads to, within the collections that follow it."""
    space, board = _space(call)
    return call.gives(Collection(board), op, space, *(_each_as(within, board) for within in call.arguments[1:]))


def _on_grid(op: BoardOp, result: Callable[[Type], Type], call: Call) -> model.Expr:
    space, board = _space(call)
    if not board.is_grid:
        raise call.needs(space, f"works on a grid, but `{board}` is {_shape(board)}")
    return call.gives(result(board), op, space, *(convert(other, NUMBER) for other in call.arguments[1:]))


def _shape(board: Domain) -> str:
    return f"the {board.shape} of `{board.base}`" if board.base else f"a {board.shape}"


def _beside(op: BesideOp, call: Call) -> model.Expr:
    space, board = _space(call)
    takes = {
        BesideOp.SIDES: ("a cell or a corner", board.is_grid or board.shape == "corners"),
        BesideOp.CORNERS: ("a cell", board.is_grid),
        BesideOp.CELLS: ("a side or a corner", board.is_outline),
        BesideOp.ENDS: ("a side or a link", board.shape in ("sides", "links")),
    }
    wanted, fits = takes[op]
    if not fits:
        raise call.needs(space, f"needs {wanted}, but `{board}` is {_shape(board)}")
    grid = board if board.is_grid else board.base
    if grid is None:
        raise Faulty  # reported at the board
    word = "sides" if op is BesideOp.SIDES else "corners"
    other = grid if op is BesideOp.CELLS or board.shape == "links" else grid.outlines.get(word)
    if other is None:
        hint = f"declare them, as in `board {word[:-1]}: {word} of {grid}`"
        raise fault(call.span, Code.MISSING, f"no board holds the {word} of `{grid}`", hint)
    return call.gives(Collection(other), op, space)


def _distance(call: Call) -> model.Expr:
    space, board = _space(call)
    type = optional(NUMBER) if board.is_listed else NUMBER
    return call.gives(type, BoardOp.DISTANCE, space, convert(call.arguments[1], board))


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
        Function("abs(number)", partial(_on_number, ScalarOp.ABS)),
        Function("all(condition for x in collection)", partial(_over_each, LogicOp.ALL, FLAG)),
        Function("any(condition for x in collection)", partial(_over_each, LogicOp.ANY, FLAG)),
        Function("best(number for x in collection)", partial(_by_key, ListOp.BEST, optional)),
        Function("cells(side or corner)", partial(_beside, BesideOp.CELLS)),
        Function("corners(cell)", partial(_beside, BesideOp.CORNERS)),
        Function("count(collection)", _count),
        Function("distance(space, space)", _distance),
        Function("ends(side or link)", partial(_beside, BesideOp.ENDS)),
        Function("first(collection)", partial(_select, ListOp.FIRST, optional)),
        Function("lines(space, length)", partial(_on_grid, BoardOp.LINES, lambda board: Collection(Collection(board)))),
        Function("max(collection)", partial(_over_each, ListOp.MAX, NUMBER), on_several=ScalarOp.GREATEST),
        Function("min(collection)", partial(_over_each, ListOp.MIN, NUMBER), on_several=ScalarOp.LEAST),
        Function("neighbours(space)", partial(_on_board, BoardOp.NEIGHBOURS)),
        Function("next(player or space)", partial(_adjacent, ScalarOp.NEXT, ScalarOp.NEXT_PLAYER)),
        Function("onward(space)", partial(_on_board, BoardOp.ONWARD)),
        Function("partners(player)", _partners),
        Function("position(x, collection)", _position),
        Function("previous(player or space)", partial(_adjacent, ScalarOp.PREVIOUS, ScalarOp.PREVIOUS_PLAYER)),
        Function("ray(space, columns, rows)", partial(_on_grid, BoardOp.RAY, Collection)),
        Function("region(space, collection)", partial(_on_board, BoardOp.REGION)),
        REVEALED,
        Function("reversed(collection)", partial(_select, ListOp.REVERSED, Collection)),
        Function("shift(space, columns, rows)", partial(_on_grid, BoardOp.SHIFT, optional)),
        Function("sides(cell or corner)", partial(_beside, BesideOp.SIDES)),
        Function("sorted(number for x in collection)", partial(_by_key, ListOp.SORTED, Collection)),
        Function("sum(number for x in collection)", _sum),
        Function("touching(space)", partial(_on_grid, BoardOp.TOUCHING, Collection)),
    )
}

ABOUT_ACTIONS = (StateOp.CAN.value, StateOp.CHOSE.value)
"""These take the name of an action, not a value."""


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
