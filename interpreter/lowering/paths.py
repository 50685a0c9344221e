"""Lower the searches through a part of a board. Each is a loop over local lists, so the limit of steps bounds it."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, assert_never

from dsl import faults, limits, model
from dsl.boards import Edges, Growing
from dsl.diagnostics import Code
from dsl.operations import PathOp
from dsl.source import Span
from dsl.types import NUMBER, Collection, Domain, Type, element_of, grows
from interpreter.codebook import Fault
from interpreter.ir import expressions as x
from interpreter.ir import statements as ir
from interpreter.lowering import boards
from interpreter.lowering.env import Env
from interpreter.lowering.holders import LocalList, keep
from interpreter.lowering.values import Value, single, words

if TYPE_CHECKING:
    from interpreter.lowering.lowerer import Lowerer

_WIDEST_SUM = 2**62
# A trail's spaces, as bits, and its joint must fit in one word.
_MOST_BITS, _JOINTS = 40, 2**21
_REMEMBERED, _WORTH_REMEMBERING = 8179, 10  # trails, and the spaces from which it pays to clear room for those


def operation(lower: Lowerer, op: PathOp, node: model.Operation, env: Env) -> Value:
    match op:
        case PathOp.SPREAD:
            return _spread(lower, node, env)
        case PathOp.REGION:
            return _region(lower, node, env)
        case PathOp.GROUPS:
            return _groups(lower, node, env)
        case PathOp.CONNECTED:
            return _connected(lower, node, env)
        case PathOp.LONGEST_TRAIL:
            return _longest_trail(lower, node, env)
    assert_never(op)


class _Marks:
    """A number for each space of a board, which starts at zero."""

    def __init__(self, lower: Lowerer, spaces: int, span: Span, low: int = 0, high: int = 1) -> None:
        self._code = lower.code
        self.marks = x.Variable(low, high, changes=True, list_from=span)
        self._code.set(self.marks, x.row(x.LookupTable(((0,) * (spaces + 1),)), x.ZERO))

    def __getitem__(self, space: x.Expr) -> x.Expr:
        return x.at(self.marks, space)

    def __setitem__(self, space: x.Expr, value: x.Operand) -> None:
        self._code.emit(ir.Overwrite(x.lift(value), self.marks, space))


class _FewMarks(_Marks):
    """For a growing board, whose spaces are too many to have a place each."""

    def __init__(self, lower: Lowerer, span: Span, low: int = 0, high: int = 1) -> None:
        super().__init__(lower, 0, span, low, high)
        self._spaces = _list(lower, 0, limits.LARGEST_NUMBER, span)
        self._spaces.room = None

    def __getitem__(self, space: x.Expr) -> x.Expr:
        return super().__getitem__(x.find(self._spaces, space))

    def __setitem__(self, space: x.Expr, value: x.Operand) -> None:
        code, index = self._code, self._code.keep(x.find(self._spaces, space))
        new = ir.Append(space, self._spaces), ir.Append(x.lift(value), self.marks)
        code.when(x.compare("==", index, 0), partial(code.emit, *new), partial(super().__setitem__, index, value))


def _marks_for(lower: Lowerer, board: Type, span: Span, low: int = 0, high: int = 1) -> _Marks:
    if grows(board):
        return _FewMarks(lower, span, low, high)
    return _Marks(lower, lower.binding.interval(board)[1], span, low, high)


def _marked(lower: Lowerer, board: Type, spaces: model.Expr, env: Env) -> _Marks:
    marks = _marks_for(lower, board, spaces.span)
    lower.collections.visit(spaces, env, lambda space: marks.__setitem__(single(space), 1))
    return marks


def _row(lower: Lowerer, rows: Sequence[tuple[int, ...]], span: Span) -> Callable[[x.Expr], x.Expr]:
    """Gives the row of a space."""
    lower.tables.reserve(len(rows), span)
    return partial(x.row, x.LookupTable(((), *rows)))


def _each_reached(lower: Lowerer, queue: x.Variable, most: int, span: Span, expand: Callable[[x.Expr], object]) -> None:
    """Walk a list that grows on the way."""
    with lower.code.block() as done:
        lower.code.each(x.span_of(0, most - 1), span, partial(_take_up, lower, queue, done, expand))


def _take_up(
    lower: Lowerer, queue: x.Variable, done: ir.Label, expand: Callable[[x.Expr], object], index: x.Expr
) -> None:
    lower.code.exit(done, x.compare(">=", index, x.size(queue)))
    expand(lower.code.keep(x.at(queue, index)))


def _flood(
    lower: Lowerer, domain: Domain, start: x.Expr, unreached: _Marks, span: Span, *, both_ways: bool
) -> LocalList:
    """A breadth-first search, whose queue is also its result."""
    code, board = lower.code, lower.binding.board(domain)
    found = LocalList(lower, domain, span, anything=False)
    found.clear()
    queue = found.lists[0]
    queue.room = _most(lower, domain)

    def take(space: x.Expr) -> None:
        unreached[space] = 0
        if domain.grows:
            _check_size(lower, queue, span)
        code.emit(ir.Append(space, queue))

    def reach(space: x.Expr) -> None:
        code.when(unreached[space], partial(take, space))

    reach(start)
    if domain.grows:
        _each_reached(lower, queue, queue.room, span, lambda space: boards.each_near(lower, board, space, span, reach))
        return found
    rows = [*map(board.linked if both_ways else board.neighbours, range(1, board.size + 1))]
    around = _row(lower, rows, span)
    with code.block() as done:
        step = partial(_take_up, lower, queue, done, lambda space: code.each(around(space), span, reach))
        (loop,), _ = code.capture(partial(code.each, x.span_of(0, board.size - 1), span, step))
        assert isinstance(loop, ir.For)
        code.emit(ir.Flood(loop.body, span, loop.variable, loop.sequence, unreached.marks, queue, rows))
    return found


def _most(lower: Lowerer, board: Domain) -> int:
    return limits.REGION_VALUES if board.grows else lower.binding.board(board).size


def _check_size(lower: Lowerer, found: x.Variable, span: Span) -> None:
    too_large = Fault(span, faults.LARGE_REGION, span, code=Code.LIMIT, hint=faults.LARGE_REGION_HINT)
    lower.code.when(x.compare(">=", x.size(found), limits.REGION_VALUES), partial(lower.fail, too_large))


def _region(lower: Lowerer, node: model.Operation, env: Env) -> Value:
    start, unreached = lower.kept(node.arguments[0], env), _marked(lower, node.detail, node.arguments[1], env)
    found = _flood(lower, node.detail, start, unreached, node.span, both_ways=False)
    found.lists[0].changes = False
    return found.value


def _spread(lower: Lowerer, node: model.Operation, env: Env) -> Value:
    """Like `_flood`, for values of any type. Each has a key, which is sought among those found so far."""
    code, span, onward = lower.code, node.span, node.arguments[0]
    assert isinstance(onward, model.Generator)
    clause, type = onward.clauses[0], element_of(node.type)
    found, keys = LocalList(lower, type, span, anything=False), _list(lower, -(2**63), 2**63 - 1, span)
    found.clear()
    keys.room = None

    def take(value: Value, key: x.Expr) -> None:
        _check_size(lower, keys, span)
        code.emit(ir.Append(key, keys))
        found.append(value)

    def reach(value: Value) -> None:
        value = keep(lower, value, type, span)
        key, *second = words(value)
        if second:
            key = code.keep(x.add(x.binary("*", key, 2**32), code.keep(x.subtract(second[0], limits.SMALLEST_NUMBER))))
        code.when(x.negation(x.has(keys, key)), partial(take, value, key))

    lower.collections.visit(clause.source, env, reach)
    index = code.variable(0, 0, limits.REGION_VALUES)
    with code.block() as done, code.loop(span):
        code.exit(done, x.compare(">=", index, found.size))
        inner = lower.collections.bound(clause.local, lower.collections.at(found.value, index), env)
        code.set(index, x.add(index, 1))
        lower.collections.visit(onward.element, inner, reach)
    most = math.prod(high - low + 1 for low, high in lower.layout.intervals(type))
    for column in found.lists:
        column.room, column.changes = min(most, limits.REGION_VALUES), False
    return found.value


def _groups(lower: Lowerer, node: model.Operation, env: Env) -> Value:
    code, span, domain = lower.code, node.span, node.detail
    spaces, unreached = lower.collections.listed(node.arguments[0], env), _marks_for(lower, domain, span)
    size = x.room(spaces.sequence) if domain.grows else lower.binding.board(domain).size
    lower.collections.loop(spaces, span, lambda space: unreached.__setitem__(single(space), 1))
    groups = LocalList(lower, Collection(domain), span, anything=False)
    groups.clear()

    def add(start: x.Expr) -> None:
        groups.append(_flood(lower, domain, start, unreached, span, both_ways=True).value)

    lower.collections.loop(spaces, span, lambda space: code.when(unreached[single(space)], partial(add, single(space))))
    for column in groups.lists:
        column.room, column.changes = size, False  # each space is in one group
    return groups.value


def _far_end(edges: Edges, edge: x.Expr, end: x.Expr) -> x.Expr:
    other = x.subtract(x.lookup(x.LookupTable((0, *map(sum, edges.ends))), edge), end)
    return x.greatest(1, x.least(other, len(edges.meeting)))


def _connected(lower: Lowerer, node: model.Operation, env: Env) -> x.Expr:
    code, span, edges = lower.code, node.span, lower.binding.board(node.detail)
    assert isinstance(edges, Edges)
    start, end = (lower.kept(argument, env) for argument in node.arguments[:2])
    usable, seen = _marked(lower, node.detail, node.arguments[2], env), _Marks(lower, len(edges.meeting), span)
    queue, meeting = _list(lower, 1, len(edges.meeting), span), _row(lower, edges.meeting, span)

    def take(joint: x.Expr) -> None:
        seen[joint] = 1
        code.emit(ir.Append(joint, queue))

    def follow(joint: x.Expr, edge: x.Expr) -> None:
        other = code.keep(_far_end(edges, edge, joint))
        code.when(x.every([usable[edge], x.negation(seen[other])]), partial(take, other))

    take(start)
    _each_reached(lower, queue, len(edges.meeting), span, lambda at: code.each(meeting(at), span, partial(follow, at)))
    return code.keep(seen[end])


def _list(lower: Lowerer, low: int, high: int, span: Span) -> x.Variable:
    empty = x.Variable(low, high, changes=True, list_from=span)
    lower.code.set(empty, x.span_of(1, 0))
    return empty


def _longest_trail(lower: Lowerer, node: model.Operation, env: Env) -> x.Expr:
    weighed, stops = node.arguments
    assert isinstance(weighed, model.Generator)
    search = _TrailSearch(lower, node.detail, node.span)
    local = weighed.clauses[0].local
    lower.collections.bindings(weighed, env, lambda it: search.add(single(it[local]), lower.kept(weighed.element, it)))
    lower.collections.visit(stops, env, lambda joint: search.stops.__setitem__(single(joint), 1))
    return lower.number(search.longest(), node.span)


class _TrailSearch:
    """Depth first, with a stack of its own. A trail stands at a *joint*: an end of an edge, or else a space.

    Trails that took the same spaces to the same joint can go on in the same ways, so most such repeats are dropped.
    """

    def __init__(self, lower: Lowerer, domain: Domain, span: Span) -> None:
        board = lower.binding.board(domain)
        self._lower, self._code, self._board, self._span = lower, lower.code, board, span
        if isinstance(board, Edges):
            self._joints, self._rows = len(board.meeting), _row(lower, board.meeting, span)
            self.stops = _Marks(lower, self._joints, span)
        else:
            spaces = range(1, 1 if domain.grows else board.size + 1)
            self._joints, self._rows = board.size, _row(lower, [*map(board.neighbours, spaces)], span)
            self.stops = _marks_for(lower, domain, span)
        self._free = _marks_for(lower, domain, span)
        self._weights = _marks_for(lower, domain, span, *lower.binding.interval(NUMBER))
        self._bits = _marks_for(lower, domain, span, 0, 2**_MOST_BITS)
        self._met = x.Variable(0, _WIDEST_SUM, changes=True, list_from=span)
        self._spaces = _list(lower, 1, max(1, board.size), span)
        # For each step of the trail: the space that it took, the joint that it came to, and the ways tried from there.
        self._stack = [_list(lower, 0, high, span) for high in (board.size, self._joints, limits.SPACES)]
        self._deepen()

    def _deepen(self) -> None:
        self._code.emit(*(ir.Append(x.ZERO, column) for column in self._stack))

    def _ways_from(self, joint: x.Expr) -> x.Expr:
        if isinstance(self._board, Growing):
            return x.constant(len(self._board.steps_around(diagonally=False)))
        return x.size(self._rows(joint))

    def _way(self, joint: x.Expr, index: x.Expr) -> x.Expr:
        if isinstance(self._board, Growing):
            return boards.near(self._lower, self._board, joint, index)
        return self._code.keep(x.at(self._rows(joint), index))

    def add(self, space: x.Expr, weight: x.Expr) -> None:
        powers = x.LookupTable((*(2**n for n in range(_MOST_BITS)), 0))
        self._free[space], self._weights[space] = 1, weight
        self._bits[space] = x.lookup(powers, x.least(x.size(self._spaces), _MOST_BITS))
        self._code.emit(ir.Append(space, self._spaces))
        self._deepen()

    def longest(self) -> x.Expr:
        code, span, board = self._code, self._span, self._board
        best = code.variable(0, 0, _WIDEST_SUM)
        is_many = x.compare(">=", x.size(self._spaces), _WORTH_REMEMBERING)
        code.set(self._met, x.row(x.LookupTable(((0,), (0,) * _REMEMBERED)), is_many))
        if isinstance(board, Edges):
            code.each(x.span_of(1, self._joints), span, partial(self._from, best, x.ZERO))
        else:
            code.each(self._spaces, span, lambda space: self._from(best, space, space))
        return best

    def _from(self, best: x.Variable, first: x.Expr, start: x.Expr) -> None:
        code, (taken, joints, tried) = self._code, self._stack
        depth, length = code.variable(-1, -1, x.MOST_PASSES), code.variable(0, -_WIDEST_SUM, _WIDEST_SUM)
        used = code.variable(0, 0, 2**_MOST_BITS)

        def go_on(space: x.Expr, joint: x.Expr) -> None:
            code.set(depth, x.add(depth, 1))
            entries = zip((space, joint, x.ZERO), self._stack, strict=True)
            code.emit(*(ir.Overwrite(value, column, depth) for value, column in entries))
            self._free[space] = 0
            code.set(length, x.add(length, self._weights[space]))
            code.set(used, x.add(used, self._bits[space]))
            code.set(best, x.greatest(best, length))

        def go_back(done: ir.Label) -> None:
            space = code.keep(x.at(taken, depth))
            self._free[space] = x.compare("!=", space, 0)
            code.set(length, x.subtract(length, self._weights[space]))
            code.set(used, x.subtract(used, self._bits[space]))
            code.exit(done, x.compare("==", depth, 0))
            code.set(depth, x.subtract(depth, 1))

        def try_way(joint: x.Expr, number: x.Expr) -> None:
            code.emit(ir.Overwrite(x.add(number, 1), tried, depth))
            space = self._way(joint, number)
            beyond = _far_end(self._board, space, joint) if isinstance(self._board, Edges) else space
            code.when(self._free[space], lambda: unless_met(space, code.keep(beyond)))

        def unless_met(space: x.Expr, joint: x.Expr) -> None:
            key = code.keep(x.add(x.binary("*", x.add(used, self._bits[space]), _JOINTS), joint))
            index = code.keep(x.binary("%", key, x.greatest(1, x.size(self._met))))
            is_new = x.some(
                [x.compare(">", x.size(self._spaces), _MOST_BITS), x.compare("!=", x.at(self._met, index), key)]
            )
            with code.block() as met:
                code.exit(met, x.negation(is_new))
                code.emit(ir.Overwrite(key, self._met, index))
                go_on(space, joint)

        go_on(first, start)
        with code.block() as done, code.loop(self._span):
            joint, number = code.keep(x.at(joints, depth)), code.keep(x.at(tried, depth))
            may_pass = x.some([x.compare("==", depth, 0), x.negation(self.stops[joint])])
            has_way = x.every([x.compare("<", number, self._ways_from(joint)), may_pass])
            code.when(has_way, partial(try_way, joint, number), partial(go_back, done))
