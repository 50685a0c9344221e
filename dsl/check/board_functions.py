"""The built-in functions that ask about boards."""

from collections.abc import Callable
from functools import partial

from dsl import model
from dsl.check.boards import refuse_growing
from dsl.check.conversion import convert, fits, known, present
from dsl.check.scope import value_of
from dsl.check.signatures import Call, Function, collection, each_as
from dsl.diagnostics import Code, Faulty, fault
from dsl.operations import BesideOp, BoardOp, ListOp, PathOp, PieceOp
from dsl.shapes import Manner
from dsl.syntax import tree
from dsl.types import (
    FLAG,
    NEVER,
    NUMBER,
    UNKNOWN,
    Collection,
    Domain,
    Pair,
    Type,
    as_read,
    describe,
    element_of,
    optional,
    required,
)


def _space(call: Call) -> tuple[model.Expr, Domain]:
    space = present(call.first)
    if not isinstance(space.type, Domain) or space.type.shape is None:
        raise call.needs(space, f"needs a space of a board, but this is {describe(space.type)}")
    return space, space.type


def _on_board(op: BoardOp, call: Call) -> model.Expr:
    space, board = _space(call)
    if op is BoardOp.ONWARD:
        refuse_growing(board, call.span, "`onward`")
    return call.gives(Collection(board), op, space)


def _on_grid(op: BoardOp, result: Callable[[Type], Type], call: Call) -> model.Expr:
    space, board = _space(call)
    if not board.is_grid:
        raise call.needs(space, f"works on a grid, but `{board}` is {_shape(board)}")
    if op is BoardOp.LINES and board.grows:
        raise fault(
            call.span, Code.TYPE, f"`{board}` grows, so it has no `lines`", "follow a line with `shift` or `ray`"
        )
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
    if op is BesideOp.CELLS or board.shape == "links":
        return call.gives(Collection(_outline(grid, None, call)), op, space)
    return call.gives(Collection(_outline(grid, "sides" if op is BesideOp.SIDES else "corners", call)), op, space)


def _outline(grid: Domain | None, word: str | None, call: Call) -> Domain:
    """The board of its sides or of its corners; with no word, the board itself."""
    if grid is None:
        raise Faulty  # reported where it is named
    refuse_growing(grid, call.span, f"a board of {word}")
    if word and word not in grid.outlines:
        hint = f"declare them, as in `board {word[:-1]}: {word} of {grid}`"
        raise fault(call.span, Code.MISSING, f"no board holds the {word} of `{grid}`", hint)
    return grid.outlines[word] if word else grid


def _distance(call: Call) -> model.Expr:
    space, board = _space(call)
    type = optional(NUMBER) if board.is_listed else NUMBER
    return call.gives(type, BoardOp.DISTANCE, space, convert(call.arguments[1], board))


def _spaces(call: Call, value: model.Expr) -> tuple[model.Expr, Domain]:
    board = required(element_of(collection(value).type))
    if not isinstance(board, Domain) or board.shape is None:
        raise call.needs(value, f"needs spaces of a board, but this is {describe(value.type)}")
    return each_as(value, board), board


def _region(call: Call) -> model.Expr:
    space, board = _space(call)
    return call.gives(Collection(board), PathOp.REGION, space, each_as(call.arguments[1], board), detail=board)


def _region_through(call: Call, name: tree.Name) -> model.Expr | None:
    """`region(start, joined)`, where the define `joined` gives what each value leads to."""
    scope, span = call.scope, name.span
    define = scope.rules.values.get(name.text)
    if call.arguments[1:] or scope.find(name.text) or not isinstance(define, model.Define) or not define.parameters:
        return None
    scope.context.note_use(name, define.span)
    scope.context.settle(define, span)
    known(define.value)
    declared, form = define.parameters[0].type, f"its form is `define {name.text}(x: TYPE) = (… for …)`"
    type = as_read(declared)
    if type is UNKNOWN:
        raise Faulty
    if define.parameters[1:] or not (isinstance(type, Domain | Pair) or type is NUMBER):
        raise fault(span, Code.TYPE, f"`{name.text}` must take one space, member, number or pair", form)
    here = model.Local(define.parameters[0].name, type, span, "loop variable")
    onward = model.Use(as_read(define.type), span, define, [convert(value_of(here, span), declared)], scope.rules.me)
    if not fits(onward, Collection(type)):
        message = f"`{name.text}` must give {describe(Collection(type))}, but it gives {describe(define.type)}"
        raise fault(span, Code.TYPE, message, form)
    start = model.Operation(Collection(type), call.first.span, ListOp.LIST, [convert(call.first, type)])
    each = model.Generator(
        Collection(Collection(type)), span, convert(onward, Collection(type)), [model.Clause(here, start)]
    )
    return call.gives(Collection(type), PathOp.SPREAD, each)


def _turned(call: Call) -> model.Expr:
    if isinstance(kind := required(call.first.type), Domain):
        tile = call.scope.context.report.texts.quote(call.first.span)
        hint = f"turn a list of its sides, as in `turned({tile}.sides, 1)`"
        hint = "`placements` turns a shape" if kind.word == "shape" else hint
        raise fault(call.first.span, Code.TYPE, f"`turned` needs a collection, but this is {describe(kind)}", hint)
    items = collection(call.first)
    return call.gives(Collection(element_of(items.type)), PieceOp.TURNED, items, convert(call.arguments[1], NUMBER))


def _placements(call: Call, manner: Manner = Manner.TURNING) -> model.Expr:
    shape, board, *extra = call.arguments
    if extra:
        raise call.needs(extra[0], "takes `fixed`, `turning` or `flipping` here")
    if not isinstance(board, model.Every) or not isinstance(board.of, Domain) or not board.of.is_grid:
        raise call.needs(board, "needs the name of a grid here")
    refuse_growing(board.of, board.span, "`placements`")
    type = Collection(Collection(board.of))
    return call.gives(type, PieceOp.PLACEMENTS, convert(shape, call.scope.rules.shape), detail=(board.of, manner))


def _placements_in_a_manner(call: Call, word: tree.Name) -> model.Expr | None:
    if len(call.arguments) != 2:
        return None
    if word.text not in list(Manner):
        raise fault(
            word.span, Code.UNKNOWN_NAME, f"a piece cannot be `{word.text}`", "write `fixed`, `turning` or `flipping`"
        )
    return _placements(call, Manner(word.text))


def _groups(call: Call) -> model.Expr:
    spaces, board = _spaces(call, call.first)
    return call.gives(Collection(Collection(board)), PathOp.GROUPS, spaces, detail=board)


def _connected(call: Call) -> model.Expr:
    start, end, within = call.arguments
    board = _space(call)[1]
    edges = required(element_of(collection(within).type))
    if isinstance(edges, Domain) and edges.ends is board:
        return call.gives(
            FLAG, PathOp.CONNECTED, present(start), convert(end, board), each_as(within, edges), detail=edges
        )
    if edges not in (board, NEVER):
        problem = f"needs spaces of `{board}`, or links or sides between them, but this is {describe(within.type)}"
        raise call.needs(within, problem)
    region = call.gives(Collection(board), PathOp.REGION, present(start), each_as(within, board), detail=board)
    return call.gives(FLAG, ListOp.CONTAINS, convert(end, board), region)


def _longest_trail(call: Call) -> model.Expr:
    weighed, span = call.first, call.first.span
    if required(element_of(collection(weighed).type)) is not NUMBER:
        spaces, board = _spaces(call, weighed)
        clause = model.Clause(model.Local("x", board, span), spaces)
        weighed = model.Generator(Collection(NUMBER), span, model.Constant(NUMBER, span, 1), [clause])
    elif not isinstance(weighed, model.Generator) or len(weighed.clauses) > 1:
        raise call.needs(weighed, "needs spaces, or else one `for` that gives the length of each")
    else:
        source, board = _spaces(call, weighed.clauses[0].source)
        if weighed.clauses[0].local.type is not board:
            raise call.needs(source, "needs spaces, but one of these may be `none`")
    joints = board.ends if board.shape in ("links", "sides") else board
    stops: model.Expr = model.Constant(Collection(joints or board), call.span, ())
    if call.arguments[1:]:
        stops = each_as(call.arguments[1], joints or _outline(board.base, "corners", call))
    return call.gives(NUMBER, PathOp.LONGEST_TRAIL, each_as(weighed, NUMBER), stops, detail=board)


ON_BOARDS = (
    Function("cells(side or corner)", partial(_beside, BesideOp.CELLS)),
    Function("corners(cell)", partial(_beside, BesideOp.CORNERS)),
    Function("distance(space, space)", _distance),
    Function("ends(side or link)", partial(_beside, BesideOp.ENDS)),
    Function("lines(space, length)", partial(_on_grid, BoardOp.LINES, lambda board: Collection(Collection(board)))),
    Function("neighbours(space)", partial(_on_board, BoardOp.NEIGHBOURS)),
    Function("onward(space)", partial(_on_board, BoardOp.ONWARD)),
    Function("ray(space, columns, rows)", partial(_on_grid, BoardOp.RAY, Collection)),
    Function("region(space, collection)", _region, with_word=_region_through),
    Function("shift(space, columns, rows)", partial(_on_grid, BoardOp.SHIFT, optional)),
    Function("sides(cell or corner)", partial(_beside, BesideOp.SIDES)),
    Function("touching(space)", partial(_on_grid, BoardOp.TOUCHING, Collection)),
    Function("connected(space, space, collection)", _connected),
    Function("across(cell, side)", partial(_on_grid, BoardOp.ACROSS, optional)),
    Function("placements(shape, board[, manner])", _placements, with_word=_placements_in_a_manner),
    Function("turned(collection, places)", _turned),
    Function("groups(collection)", _groups),
    Function("longest_trail(collection[, stops])", _longest_trail),
)
