"""Make the IR count its steps, so that no rule can hang the game.

A step is an IR statement. Small bounded work is not counted where it runs: it is added, in full,
to the count of the loop or the call around it. Ordinary rules thus pay almost nothing.
"""

from collections.abc import Callable

from dsl import limits
from dsl.source import Span
from interpreter import layout
from interpreter.ir import expressions as x
from interpreter.ir import statements as ir

_SMALL = 1000
_TRIFLING = 100
_ELEMENTS_A_STEP = 16  # a search or a copy runs inside the host
_LONG = (x.Op.FIND, x.Op.HAS, x.Op.SLOTS)


class Meter:
    def __init__(self, fault_at: Callable[[Span], int]) -> None:
        self._fault_at = fault_at
        self._costs: dict[ir.Function, int] = {}
        self._left: dict[ir.Statement, int] = {}  # for the loop or the call around it to count
        self._loops: list[ir.Statement] = []
        self._flooded: dict[x.Expr, list[ir.Statement]] = {}  # each list that a search fills, with the loop around that

    def function(self, function: ir.Function) -> int:
        """Meter a function, and give the steps that are left for its caller to count."""
        if function not in self._costs:
            self._costs[function] = 1
            cost = self._block(function.body)
            if function.span and (function.recursive or cost > _SMALL):
                function.body.insert(0, self._spend(cost, function.span))
            else:
                self._costs[function] = cost
        return self._costs[function]

    def _spend(self, cost: int, span: Span) -> ir.Statement:
        spent = x.add(x.load(layout.STEPS, 0, limits.STEPS_BETWEEN_DECISIONS), max(1, cost))
        checked = x.guard(spent, 0, limits.STEPS_BETWEEN_DECISIONS, lambda: self._fault_at(span))
        return ir.Spend(checked, x.constant(layout.STEPS), max(1, cost))

    def _block(self, body: ir.Body) -> int:
        total = 0
        for statement in body:
            self._left[statement] = cost = self._statement(statement)
            total += cost
        return total

    def _statement(self, statement: ir.Statement) -> int:
        own = 1 + sum(map(_searching, statement.expressions()))
        if not (blocks := statement.blocks()):
            return (
                own + max(map(self.function, statement.functions.values())) if isinstance(statement, ir.Call) else own
            )
        if isinstance(statement, ir.Flood):
            self._flooded[statement.found] = self._loops[-1:]
        depth = len(self._loops)
        self._loops += [statement] * isinstance(statement, ir.Loop)
        inner = list(map(self._block, blocks))
        del self._loops[depth:]
        match statement:
            case ir.Decide():
                return own + inner[0] + max(inner[1:])
            case ir.For() if self._flooded.get(statement.sequence) == self._loops[-1:] and inner[0] <= _TRIFLING:
                return own  # the search that made its list has been counted, and took about as long
            case ir.Loop():
                return own + self._loop(statement, inner[0])
            case ir.Block():
                return inner[0]
        return own + max(inner)

    def _loop(self, loop: ir.Loop, cost: int) -> int:
        passes = x.size(loop.sequence).high if isinstance(loop, ir.For) else _SMALL + 1
        if any(map(_always_waits, loop.body)):
            return 0
        if passes * max(1, cost) > _SMALL:
            cost = max(1, cost - self._count_where_they_run(loop.body, loop.span))
        if passes * max(1, cost) <= _SMALL:
            return passes * max(1, cost)
        loop.body.insert(0, self._spend(cost, loop.span))
        return 0

    def _count_where_they_run(self, body: ir.Body, span: Span) -> int:
        """A loop's costly parts often lie behind a test that few passes meet. Gives the steps that it took over."""
        taken = 0
        for index, statement in reversed(list(enumerate(body))):
            cost = self._left.get(statement, 0)
            if isinstance(statement, ir.For | ir.Call) and cost > _TRIFLING:
                body.insert(index, self._spend(cost, span))
                self._left[statement] = 0
                taken += cost
            elif isinstance(statement, ir.If | ir.Block):
                taken += min(cost, max(self._count_where_they_run(block, span) for block in statement.blocks()))
        return taken


def _always_waits(statement: ir.Statement) -> bool:
    return (
        isinstance(statement, ir.Decide) and bool(statement.otherwise) and isinstance(statement.otherwise[-1], ir.Fail)
    )


def _searching(value: x.Expr) -> int:
    if not value.operands:
        return 0
    cost = sum(map(_searching, value.operands))
    if value.op not in _LONG:
        return cost
    if value.op is not x.Op.SLOTS:
        return cost + (x.room(value.operands[0]) or _SMALL) // _ELEMENTS_A_STEP
    return cost + x.size(value).high // _ELEMENTS_A_STEP**2
