"""The built-in functions that ask about boards."""

from collections.abc import Callable
from functools import partial

from dsl import model
from dsl.check.conversion import convert, present
from dsl.check.signatures import Call, Function, collection, each_as
from dsl.diagnostics import Code, Faulty, fault
from dsl.operations import BesideOp, BoardOp, ListOp, PathOp
from dsl.types import (
    FLAG,
    NEVER,
    NUMBER,
    Collection,
    Domain,
    Type,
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
    return call.gives(Collection(board), op, space)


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
    if op is BesideOp.CELLS or board.shape == "links":
        return call.gives(Collection(_outline(grid, None, call)), op, space)
    return call.gives(Collection(_outline(grid, "sides" if op is BesideOp.SIDES else "corners", call)), op, space)


def _outline(grid: Domain | None, word: str | None, call: Call) -> Domain:
    """The board of its sides or of its corners; with no word, the board itself."""
    if grid is None:
        raise Faulty  # reported where it is named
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
        clause = model.Clause(model.Local("each", board, span), spaces)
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
    Function("region(space, collection)", _region),
    Function("shift(space, columns, rows)", partial(_on_grid, BoardOp.SHIFT, optional)),
    Function("sides(cell or corner)", partial(_beside, BesideOp.SIDES)),
    Function("touching(space)", partial(_on_grid, BoardOp.TOUCHING, Collection)),
    Function("connected(space, space, collection)", _connected),
    Function("groups(collection)", _groups),
    Function("longest_trail(collection[, stops])", _longest_trail),
)
