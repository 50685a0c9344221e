"""Lower board queries: to tables that are filled at load, or to arithmetic where a table would be huge."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from dsl import model
from dsl.boards import SIDE_STEPS, Board, Hexagon
from dsl.constants import boards_of
from dsl.operations import BoardOp
from dsl.source import Span
from dsl.types import Domain, Type, required
from interpreter.ir import expressions as x
from interpreter.lowering.env import Env
from interpreter.lowering.values import Listed, Stream, Value, Visit

if TYPE_CHECKING:
    from interpreter.lowering.lowerer import Lowerer

_SMALL_TABLE = 5000


def adjacent(lower: Lowerer, type: Type, value: x.Expr, step: int) -> x.Expr:
    """The next or the previous space of a track, or member of a kind."""
    other, (low, high) = x.add(lower.code.keep(value), step), lower.binding.interval(type)
    return _if_on_board(x.between(other, low, high), other, high)


def beside(lower: Lowerer, node: model.Operation, env: Env) -> Value:
    rows = lower.binding.beside(*boards_of(node))
    lower.tables.reserve(sum(map(len, rows)), node.span)
    return lower.tables.indexed(rows, node.type, lower.kept(node.arguments[0], env), 1)


def operation(lower: Lowerer, op: BoardOp, node: model.Operation, env: Env) -> Value:
    domain = node.detail or required(node.arguments[0].type)
    assert isinstance(domain, Domain)
    space = lower.kept(node.arguments[0], env)
    board = lower.binding.board(domain)
    arguments = [space, *(lower.kept(argument, env) for argument in node.arguments[1:])]
    is_plain = not any(link.start.type is domain for link in lower.rules.links)
    is_plain &= not any(other.shape == "links" and other.base is domain for other in lower.rules.domains)
    is_small = math.prod(a.high - a.low + 1 for a in arguments) <= _SMALL_TABLE and not domain.grows
    match op:
        case BoardOp.COLUMN | BoardOp.ROW if domain.grows:
            return (_column if op is BoardOp.COLUMN else _row)(board, space)
        case BoardOp.NEIGHBOURS | BoardOp.TOUCHING if domain.grows:
            each = partial(each_near, lower, board, space, node.span, diagonally=op is BoardOp.TOUCHING)
            return Stream(each, distinct=True)
        case BoardOp.CELL:
            return _cell(board, *arguments)
        case BoardOp.SHIFT if not is_small:
            return _shift(lower, board, *arguments)
        case BoardOp.ACROSS if not is_small:
            return _across(lower, board, *arguments)
        case BoardOp.RAY if not is_small:
            return Stream(partial(_each_on_ray, lower, board, arguments, node.span), distinct=True)
        case BoardOp.ONWARD if is_plain and board.shape == "track":
            return Listed(x.span_of(space, board.columns), distinct=True)
        case BoardOp.DISTANCE if is_plain and not is_small and board.shape != "graph":
            return _distance(lower, board, *arguments)
        case BoardOp.LINES:
            arguments[1] = lower.code.keep(x.greatest(0, x.least(arguments[1], max(board.columns, board.rows) + 1)))
    return _table(lower, op, node, board, arguments)


def _table(lower: Lowerer, query: BoardOp, node: model.Expr, board: Board, arguments: list[x.Expr]) -> Value:
    spaces = board.size
    ranges = [range(argument.low, argument.high + 1) for argument in arguments]
    for index in (0, 1) if query == BoardOp.DISTANCE else (0,):
        ranges[index] = range(max(1, ranges[index].start), min(spaces + 1, ranges[index].stop))
    widths = {
        BoardOp.ONWARD: spaces,
        BoardOp.RAY: max(board.columns, board.rows),
        BoardOp.LINES: 4 * arguments[-1].high ** 2,
    }
    lower.tables.reserve(math.prod(map(len, ranges)) * widths.get(query, 1), node.span)
    index_value = x.ZERO
    for argument, values in zip(arguments, ranges, strict=True):
        index_value = x.add(x.binary("*", index_value, len(values)), x.subtract(argument, values.start))
    first = ranges[0].start if len(arguments) == 1 or all(len(values) == 1 for values in ranges[1:]) else 0
    answers = list(itertools.starmap(board.query(query), itertools.product(*ranges)))
    return lower.tables.indexed(answers, node.type, lower.code.keep(x.add(index_value, first)), first)


def _if_on_board(inside: x.Expr, space: x.Expr, spaces: int) -> x.Expr:
    found = x.choice(inside, space, 0)
    return found if found.op is not x.Op.CHOICE else x.Expr(found.op, found.operands, 0, spaces)


def _looked_up(answer: Callable[[int], int | None], last: int, index: x.Expr) -> x.Expr:
    return x.lookup(x.LookupTable(tuple(answer(max(1, n)) or 0 for n in range(last + 1))), index)


def _column(board: Board, space: x.Expr) -> x.Expr:
    if isinstance(board, Hexagon):
        return _looked_up(board.column, board.size, space)
    return x.add(x.binary("%", x.subtract(space, 1), board.columns), board.low)


def _row(board: Board, space: x.Expr) -> x.Expr:
    if isinstance(board, Hexagon):
        return _looked_up(board.row, board.size, space)
    return x.add(x.binary("/", x.subtract(space, 1), board.columns), board.low)


def _cell(board: Board, column: x.Expr, row: x.Expr) -> x.Expr:
    column, row = x.add(column, 1 - board.low), x.add(row, 1 - board.low)
    inside = x.every([x.between(column, 1, board.columns), x.between(row, 1, board.rows)])
    space = x.add(x.binary("*", x.subtract(row, 1), board.columns), column)
    if isinstance(board, Hexagon):
        whole = Board("hex", board.columns, board.rows)
        space = _looked_up(lambda n: board.cell(whole.column(n), whole.row(n)), whole.size, space)
    return _if_on_board(inside, space, board.size)


def _shift(lower: Lowerer, board: Board, space: x.Expr, columns: x.Expr, rows: x.Expr) -> x.Expr:
    keep = lower.code.keep
    return _cell(board, keep(x.add(_column(board, space), columns)), keep(x.add(_row(board, space), rows)))


def _across(lower: Lowerer, board: Board, space: x.Expr, side: x.Expr) -> x.Expr:
    steps = SIDE_STEPS[board.shape]
    index = lower.code.keep(x.greatest(0, x.least(x.subtract(side, 1), len(steps) - 1)))
    offsets = (x.lookup(x.LookupTable(column), index) for column in zip(*steps, strict=True))
    return _if_on_board(x.between(side, 1, len(steps)), _shift(lower, board, space, *offsets), board.size)


def near(lower: Lowerer, board: Board, space: x.Expr, index: x.Expr, *, diagonally: bool = False) -> x.Expr:
    """On a grid with no table of them, a space's neighbour of this index from 0; or 0 if that is off the board."""
    offsets = (x.LookupTable(column) for column in zip(*board.steps_around(diagonally=diagonally), strict=True))
    return lower.code.keep(_shift(lower, board, space, *(x.lookup(table, index) for table in offsets)))


def each_near(
    lower: Lowerer,
    board: Board,
    space: x.Expr,
    span: Span,
    visit: Callable[[x.Expr], object],
    *,
    diagonally: bool = False,
) -> None:
    def step(index: x.Expr) -> None:
        other = near(lower, board, space, index, diagonally=diagonally)
        lower.code.when(x.compare("!=", other, 0), lambda: visit(lower.code.keep(x.greatest(1, other))))

    lower.code.each(x.span_of(0, len(board.steps_around(diagonally=diagonally)) - 1), span, step)


def _each_on_ray(lower: Lowerer, board: Board, arguments: list[x.Expr], span: Span, visit: Visit) -> None:
    code, (space, columns, rows) = lower.code, arguments
    with code.block() as edge:
        code.exit(edge, x.every([x.compare("==", columns, 0), x.compare("==", rows, 0)]))

        def step(count: x.Expr) -> None:
            reached = code.keep(_shift(lower, board, space, x.binary("*", columns, count), x.binary("*", rows, count)))
            code.exit(edge, x.compare("==", reached, 0))
            visit(code.keep(x.greatest(1, reached)))

        code.each(x.span_of(1, max(board.columns, board.rows)), span, step)


def _distance(lower: Lowerer, board: Board, start: x.Expr, end: x.Expr) -> x.Expr:
    def size(offset: x.Expr) -> x.Expr:
        offset = lower.code.keep(offset)
        return x.greatest(0, x.greatest(offset, x.subtract(0, offset)))

    columns, rows = (
        x.subtract(_column(board, end), _column(board, start)),
        x.subtract(_row(board, end), _row(board, start)),
    )
    if board.shape == "hex":
        return x.greatest(x.greatest(size(columns), size(rows)), size(x.add(columns, rows)))
    return x.add(size(columns), size(rows))
