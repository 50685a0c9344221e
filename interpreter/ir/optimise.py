"""Passes that make the IR faster without changing what it does."""

from collections import Counter
from collections.abc import Hashable
from functools import partial

from interpreter.ir import expressions as x
from interpreter.ir import statements as ir
from interpreter.ir.expressions import Op

_MOST_SWEEPS = 6


def optimise(function: ir.Function) -> None:
    statements = ir.walk(function.body)
    for _ in range(_MOST_SWEEPS):
        exits = {statement.label for statement in statements if isinstance(statement, ir.Exit)}
        function.body, before = _prune(function.body, _needed(statements), exits), len(statements)
        if len(statements := ir.walk(function.body)) == before:
            break
    if any(isinstance(statement, ir.For) for statement in statements):
        function.body = _hoist_in(function.body)


def _needed(statements: ir.Body) -> set[x.Variable]:
    """The variables that are read, other than to make their own next value."""
    needed: set[x.Variable] = set()
    for statement in statements:
        if isinstance(statement, ir.Set) and not statement.value.traps:
            needed.update([variable for variable in statement.value.variables() if variable is not statement.variable])
            continue
        values = statement.expressions()
        if isinstance(statement, ir.Append) and not statement.value.traps:
            values.remove(statement.list)
        for value in values:
            needed.update(value.variables())
    return needed


def _prune(body: ir.Body, read: set[x.Variable], exits: set[ir.Label]) -> ir.Body:
    """Drop what has no effect."""
    kept: ir.Body = []
    pruned = partial(_prune, read=read, exits=exits)
    for statement in body:
        statement = statement.rebuilt(pruned)
        useless = False
        if isinstance(statement, ir.Set):
            useless = statement.variable not in read
        elif isinstance(statement, (ir.If, ir.For)):
            useless = not any(statement.blocks())
        elif isinstance(statement, ir.Append):
            useless = statement.list not in read
        elif isinstance(statement, ir.Block):
            while statement.body and _is_exit(statement.body[-1], statement.label):
                statement.body.pop()
            if statement.label not in exits or not statement.body:
                kept += statement.body
                continue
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
        inside = ir.walk([loop])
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
