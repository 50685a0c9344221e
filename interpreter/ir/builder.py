"""Write IR statements in order, with blocks as callbacks so that a dead branch is never lowered."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from dsl.source import Span
from interpreter.ir import expressions as x
from interpreter.ir import statements as ir

T = TypeVar("T")


class CodeBuilder:
    def __init__(self) -> None:
        self._body: ir.Body = []
        self._exited: set[ir.Label] = set()
        self._open_loops: list[x.Expr | None] = []
        self.rows_walked: dict[x.Expr, x.Expr] = {}  # by a loop's variable, if nothing can change which row it walks

    @property
    def is_reachable(self) -> bool:
        return not ir.never_falls_through(self._body)

    def emit(self, *statements: ir.Statement) -> None:
        for statement in statements:
            if self.is_reachable:
                self._body.append(statement)

    @contextmanager
    def aside(self) -> Iterator[ir.Body]:
        """Collect statements without emitting them."""
        outer, self._body = self._body, []
        try:
            yield self._body
        finally:
            self._body = outer

    def capture(self, write: Callable[[], T]) -> tuple[ir.Body, T]:
        # Not through `aside`: this is the lowering's most frequent call, and a context manager doubles its cost.
        outer, self._body = self._body, []
        try:
            return self._body, write()
        finally:
            self._body = outer

    # Variables

    def keep(self, value: x.Expr) -> x.Expr:
        """The value as it is now, in a form that is cheap to read and that nothing later can change."""
        if x.is_fixed(value):
            return value
        variable = x.Variable(value.low, value.high)
        self.emit(ir.Set(value, variable))
        return x.settled(variable)

    def variable(self, first: x.Operand, low: int, high: int) -> x.Variable:
        variable = x.Variable(low, high, changes=True)
        self.set(variable, first)
        return variable

    def set(self, variable: x.Variable, value: x.Operand) -> None:
        self.emit(ir.Set(x.lift(value), variable))

    def store(self, address: x.Operand, value: x.Operand) -> None:
        self.emit(ir.Store(x.lift(value), x.lift(address)))

    def output(self, *values: x.Operand) -> None:
        self.emit(*(ir.Output(x.lift(value)) for value in values))

    # Control

    def when(
        self, condition: x.Expr, then: Callable[[], object], otherwise: Callable[[], object] = lambda: None
    ) -> None:
        if condition.is_constant:
            (then if condition.low else otherwise)()
        else:
            self.emit(ir.If(condition, self.capture(then)[0], self.capture(otherwise)[0]))

    @contextmanager
    def block(self) -> Iterator[ir.Label]:
        label = ir.Label()
        with self.aside() as body:
            yield label
        self.emit(*([ir.Block(body, label)] if label in self._exited else body))

    def exit(self, label: ir.Label, condition: x.Expr = x.ONE) -> None:
        if not condition.is_constant or condition.low:
            self._exited.add(label)
        self.when(condition, lambda: self.emit(ir.Exit(label)))

    @contextmanager
    def loop(self, span: Span) -> Iterator[None]:
        with self._repeating(None) as body:
            yield
        self.emit(ir.Loop(body, span))

    def each(self, sequence: x.Expr, span: Span, visit: Callable[[x.Expr], object]) -> None:
        if x.size(sequence).high <= 0:
            self.keep(x.size(sequence))
            return
        variable = x.Variable(sequence.low, sequence.high)
        if sequence.op is x.Op.ROW and x.is_fixed(sequence.operands[0]):
            self.rows_walked[variable] = sequence
        with self._repeating(sequence) as body:
            visit(x.settled(variable))
        self.emit(ir.For(body, span, variable, sequence))

    @contextmanager
    def _repeating(self, sequence: x.Expr | None) -> Iterator[ir.Body]:
        self._open_loops.append(sequence)
        try:
            with self.aside() as body:
                yield body
        finally:
            self._open_loops.pop()

    def counter(self, most: Callable[[x.Expr], int | None] = x.room) -> Callable[[], int | None]:
        """A function that tells how often, at most, a later place runs for each run of this one."""
        depth = len(self._open_loops)

        def passes() -> int | None:
            bounds = [most(sequence) if sequence else None for sequence in self._open_loops[depth:]]
            return None if None in bounds else math.prod(bound or 0 for bound in bounds)

        return passes
