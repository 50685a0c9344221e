"""Passes that make the IR faster without changing what it does."""

from collections import Counter
from collections.abc import Hashable

from interpreter.ir import expressions as x
from interpreter.ir import statements as ir
from interpreter.ir.expressions import Op

_MOST_SWEEPS = 6


def optimise(function: ir.Function) -> None:
    for _ in range(_MOST_SWEEPS):
        statements = list(ir.walk(function.body))
        reads = Counter(v for s in statements for e in s.expressions() for v in e.variables())
        reads.subtract(s.list for s in statements if isinstance(s, ir.Append))
        reads.subtract(v for s in statements if isinstance(s, ir.Set) for v in s.value.variables() if v is s.variable)
        needed = {s.list for s in statements if isinstance(s, ir.Append) and s.value.traps}
        needed |= {v for s in statements if isinstance(s, ir.Set) and s.value.traps for v in s.value.variables()}
        exits = {s.label for s in statements if isinstance(s, ir.Exit)}
        function.body = _prune(function.body, {v for v, count in reads.items() if count > 0} | needed, exits)
        if ir.size(function.body) == len(statements):
            break
    function.body = _hoist_in(function.body)


def _prune(body: ir.Body, read: set[x.Variable], exits: set[ir.Label]) -> ir.Body:
    """Drop what has no effect."""
    kept: ir.Body = []
    for statement in body:
        statement = statement.rebuilt(lambda block: _prune(block, read, exits))
        match statement:
            case ir.Set(variable=unread) | ir.Append(list=unread) if unread not in read:
                useless = True
            case ir.If() | ir.For():
                useless = not any(statement.blocks())
            case ir.Block():
                while statement.body and _is_exit(statement.body[-1], statement.label):
                    statement.body.pop()
                if statement.label not in exits or not statement.body:
                    kept += statement.body
                    continue
                useless = False
            case _:
                useless = False
        if not useless or any(expression.traps for expression in statement.expressions()):
            kept.append(statement)
    return kept


def _is_exit(statement: ir.Statement, label: ir.Label) -> bool:
    if isinstance(statement, ir.If):
        return not statement.value.traps and ir.only_exits(statement, label)
    return isinstance(statement, ir.Exit) and statement.label is label


def _hoist_in(body: ir.Body) -> ir.Body:
    result: ir.Body = []
    for statement in body:
        if isinstance(statement, ir.For) and not any(isinstance(s, ir.Decide) for s in ir.walk(statement.body)):
            hoister = _Hoister(statement)
            statement = statement.rebuilt(hoister.block)
            result += hoister.before
        result.append(statement.rebuilt(_hoist_in))
    return result


class _Hoister:
    """Moves out of a loop what it does not change, and what cannot fail wherever it is worked out."""

    def __init__(self, loop: ir.For) -> None:
        inside = list(ir.walk([loop]))
        self._changing = {variable for statement in inside for variable in statement.assigned()}
        self._changing |= {statement.list for statement in inside if isinstance(statement, ir.Append)}
        self._writes = any(isinstance(statement, ir.Writing) for statement in inside)
        self._sets = Counter(statement.variable for statement in inside if isinstance(statement, ir.Set))
        self._hoisted: dict[Hashable, x.Variable] = {}
        self.before: ir.Body = []

    def block(self, body: ir.Body) -> ir.Body:
        kept: ir.Body = []
        for statement in body:
            if isinstance(statement, ir.Set) and self._is_fixed(statement):
                self._changing.discard(statement.variable)
                self.before.append(statement)
            else:
                kept.append(statement.rewritten(self._expression).rebuilt(self.block))
        return kept

    def _is_fixed(self, statement: ir.Set) -> bool:
        variable = statement.variable
        once = variable.op is Op.VARIABLE and not variable.changes and self._sets[variable] == 1
        return once and self._is_invariant(statement.value)

    def _is_invariant(self, value: x.Expr) -> bool:
        return self._is_unchanged(value) and x.is_safe_anywhere(value)

    def _is_unchanged(self, value: x.Expr) -> bool:
        changes = value in self._changing or (self._writes and value.op in (Op.LOAD, Op.SLOTS))
        return not changes and all(map(self._is_unchanged, value.operands))

    def _expression(self, value: x.Expr) -> x.Expr:
        if not value.operands:
            return value
        if value.op in x.SEQUENCES or not self._is_invariant(value):
            return value.with_operands([self._expression(operand) for operand in value.operands])
        key = x.shape(value)
        if key not in self._hoisted:
            self._hoisted[key] = x.Variable(value.low, value.high)
            self.before.append(ir.Set(value, self._hoisted[key]))
        return self._hoisted[key]
