"""What the parts of the lowering share while they write one program or one query.

Expressions, collections, statements and routines contain each other, so the parts call each other through the
`Lowerer`. They import this module only for its type.
"""

from __future__ import annotations

from collections.abc import Callable

from dsl import faults, limits, model
from dsl.diagnostics import Diagnostic
from dsl.sizes import too_large
from dsl.source import Span
from dsl.types import Collection, Optional, Type, is_single
from interpreter.codebook import Codebook, Event, Fault, Point, PointKind
from interpreter.ir import expressions as x
from interpreter.ir import statements as ir
from interpreter.ir.builder import CodeBuilder
from interpreter.layout import Layout
from interpreter.lowering.collections import Collections
from interpreter.lowering.env import Env
from interpreter.lowering.expressions import Expressions
from interpreter.lowering.routines import Routines
from interpreter.lowering.statements import Statements
from interpreter.lowering.tables import ConstantTables
from interpreter.lowering.values import Maybe, Value, single, words


class Lowerer:
    """A traced lowering also reports events and points, and can start or stop at a phase."""

    def __init__(self, layout: Layout, *, traced: bool) -> None:
        self.layout, self.binding, self.rules = layout, layout.binding, layout.binding.rules
        self.traced = traced
        self.code = CodeBuilder()
        self.codebook = Codebook()
        self.tables = ConstantTables(layout)
        self.warnings: list[Diagnostic] = []
        self.expressions = Expressions(self)
        self.collections = Collections(self)
        self.statements = Statements(self)
        self.routines = Routines(self)
        self._expanded = 0

    def apart(self) -> Lowerer:
        """A plain one for the same game, whose work leaves no trace in this one."""
        return Lowerer(self.layout, traced=False)

    def count_expansion(self, span: Span) -> None:
        self._expanded += 1
        if self._expanded > limits.EXPANDED_EXPRESSIONS:
            raise too_large(span)

    def value(self, node: model.Expr, env: Env) -> Value:
        return self.expressions.value(node, env)

    def single(self, node: model.Expr, env: Env) -> x.Expr:
        return single(self.value(node, env))

    def kept(self, node: model.Expr, env: Env) -> x.Expr:
        return self.code.keep(self.single(node, env))

    # Faults

    def fault(self, span: Span, problem: str, shown: Type | None = None, hint: str | None = None) -> Callable[[], int]:
        """A fault about the words at `span`, entered in the codebook only if a check turns out to need it."""
        return lambda: self.codebook.fault(Fault(span, problem, span, shown, hint=hint))

    def fail(self, problem: Fault, value: x.Expr = x.ZERO) -> None:
        self.code.emit(ir.Fail(value, self.codebook.fault(problem)))

    def number(self, value: x.Expr, span: Span) -> x.Expr:
        return x.guard(value, limits.SMALLEST_NUMBER, limits.LARGEST_NUMBER, self.fault(span, faults.OVERFLOW))

    # Tracing

    def mark(self, kind: PointKind | model.RoutineWord, span: Span, routine: model.Routine | None = None) -> None:
        if self.traced:
            self.code.emit(ir.Mark(self.codebook.point(Point(kind, span, routine))))

    def end_game(self) -> None:
        """Called where the final scoring is over, for a subclass that has more to report."""

    def finish(self) -> None:
        """Called once a whole game is lowered, for the same."""

    def report(self, event: Event, *values: Value) -> None:
        self.code.output(self.codebook.event(event))
        for value, type in zip(values, event.types, strict=True):
            self._output(value, type, event.span)

    def _output(self, value: Value, type: Type, span: Span) -> None:
        """As `Layout.encode` has it; a collection puts 1 before each element, and 0 at its end."""
        if isinstance(value, Maybe) and isinstance(type, Optional) and isinstance(type.inner, Collection):
            self.code.output(value.is_there)
            value, type = value.value, type.inner
        if is_single(type) or not isinstance(type, Collection):
            self.code.output(*words(value))
            return
        element = type.element

        def visit(item: Value) -> None:
            self.code.output(1)
            self._output(item, element, span)

        self.collections.each(value, element, span, visit)
        self.code.output(0)
