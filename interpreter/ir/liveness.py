"""Find which variables are still needed at each place of a function."""

from typing import assert_never

from interpreter.ir import expressions as x
from interpreter.ir import statements as ir

Live = frozenset[x.Variable]


def read_by(expressions: list[x.Expr]) -> Live:
    return frozenset([variable for expression in expressions for variable in expression.variables()])


class Liveness:
    def __init__(self, body: ir.Body) -> None:
        self.before: dict[ir.Statement, Live] = {}
        self.after: dict[ir.Statement, Live] = {}
        self.next_pass: dict[ir.Loop, Live] = {}
        self.waiting: dict[ir.Decide, Live] = {}
        self._labels: dict[ir.Label, Live] = {}
        self._block(body, frozenset(), final=True)

    def _block(self, body: ir.Body, live: Live, final: bool) -> Live:
        for statement in reversed(body):
            self.after[statement] = live
            self.before[statement] = live = self._statement(statement, live, final) | read_by(statement.expressions())
        return live

    def _statement(self, statement: ir.Statement, live: Live, final: bool) -> Live:
        if isinstance(statement, ir.Set):  # by far the commonest
            return live - {statement.variable}
        match statement:
            case ir.If():
                return self._block(statement.then, live, final) | self._block(statement.otherwise, live, final)
            case ir.Exit():
                return self._labels[statement.label]
            case ir.Fail() | ir.End() | ir.Return():
                return frozenset()
            case ir.Block():
                self._labels[statement.label] = live
                return self._block(statement.body, live, final)
            case ir.Loop():
                return self._loop(statement, live, final)
            case ir.Decide():
                cases = [self._block(case.body, live, final) - set(case.arguments) for case in statement.cases]
                self.waiting[statement] = read_by(statement.explaining).union(statement.kept, *cases)
                return self._block(
                    statement.listing,
                    self.waiting[statement] | self._block(statement.otherwise, live, final),
                    final,
                )
            case ir.Ask():
                return live | self._block(statement.body, frozenset(), final)
            case ir.Leap() | ir.HostLoop():
                raise AssertionError(f"only a later pass writes {statement}")
        if isinstance(statement, ir.Plain | ir.Writing):
            return live - set(statement.assigned())
        assert_never(statement)

    def _loop(self, loop: ir.Loop, live: Live, final: bool) -> Live:
        """One pass finds what the loop needs at its top; a second carries that round to the end of its body."""
        entry = self._block(loop.body, frozenset(), final=False) - set(loop.assigned())
        again = entry
        if isinstance(loop, ir.For):
            entry |= live
            # A range is resumed from its variable and its end.
            again = entry | {loop.variable} | read_by(list(loop.sequence.operands[1:]))
        if final:
            self.next_pass[loop] = again
            self._block(loop.body, again, final=True)
        return entry
