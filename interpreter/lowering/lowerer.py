"""What the parts of the lowering share while they write one program or one query."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field

from dsl import faults, limits, model
from dsl.diagnostics import Diagnostic
from dsl.sizes import too_large
from dsl.source import Span
from dsl.types import Collection, Optional, Type, is_single
from interpreter.codebook import Codebook, Event, Fault, Point
from interpreter.ir import expressions as x
from interpreter.ir import statements as ir
from interpreter.ir.builder import Builder
from interpreter.layout import Layout
from interpreter.lowering.holders import Holder
from interpreter.lowering.tables import Tables
from interpreter.lowering.values import Maybe, Value, single, words


@dataclass(frozen=True)
class Env:
    """The values of the locals in sight, and where `stop` and `break` lead."""

    values: dict[model.Local, Value | Holder] = field(default_factory=dict)
    stop: ir.Label | None = None
    leave_loop: ir.Label | None = None
    chosen: x.Variable | None = None

    def __getitem__(self, local: model.Local) -> Value:
        value = self.values[local]
        return value.value if isinstance(value, Holder) else value

    def with_(self, local: model.Local, value: Value | Holder) -> Env:
        return Env({**self.values, local: value}, self.stop, self.leave_loop, self.chosen)

    def only(self, local: model.Local) -> Env:
        """What a callee inherits."""
        return Env({local: self.values[local]} if local in self.values else {})


class Lowerer:
    """A traced lowering also reports events and points, and can start or stop at a phase."""

    def __init__(self, layout: Layout, *, traced: bool) -> None:
        # The parts call each other through this object, so they are imported once it is defined.
        from interpreter.lowering.collections import Collections
        from interpreter.lowering.expressions import Expressions
        from interpreter.lowering.routines import Routines
        from interpreter.lowering.statements import Statements

        self.layout, self.binding, self.rules = layout, layout.binding, layout.binding.rules
        self.traced = traced
        self.code = Builder()
        self.codebook = Codebook()
        self.tables = Tables(layout)
        self.warnings: list[Diagnostic] = []
        self.expressions = Expressions(self)
        self.collections = Collections(self)
        self.statements = Statements(self)
        self.routines = Routines(self)
        self._expanded = 0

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

    def mark(self, kind: str, span: Span) -> None:
        if self.traced:
            self.code.emit(ir.Mark(self.codebook.point(Point(kind, span))))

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
