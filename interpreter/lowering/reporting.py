"""Lower a traced build that also reports each expression that the rules work out, with the locals that it needs.

Folding and tables stay as they are, so the game runs the same. Whoever listens can work the expression out again, and
see what it reads. Listing the legal moves reports nothing: a head is reported for the move that is made or refused.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial

from dsl import model
from dsl.operations import StateOp
from dsl.source import Span
from dsl.types import FLAG
from interpreter.codebook import Codebook, Evaluation, Event, EventKind, Offer, Point, PointKind
from interpreter.ir import expressions as x
from interpreter.ir import statements as ir
from interpreter.layout import Layout
from interpreter.lowering import heads
from interpreter.lowering.env import Env
from interpreter.lowering.expressions import Expressions, is_searching
from interpreter.lowering.lowerer import Lowerer
from interpreter.lowering.routines import Routines
from interpreter.lowering.statements import Statements
from interpreter.lowering.values import Value


@dataclass(frozen=True, kw_only=True)
class LoopPass(Event):
    """A `for each` comes to its next item, which is the one value."""

    loop: model.ForEach


def evaluated_by(statements: Sequence[model.Statement]) -> Iterator[model.Expr]:
    """The outermost expressions of these statements, without those of their blocks."""
    for statement in statements:
        if isinstance(statement, model.Assign):
            yield from (statement.value, *statement.place.operands())
        else:
            yield from statement.expressions()


def _deciding(routine: model.Routine) -> Iterator[model.Expr]:
    """The expressions that tell whether a move is legal."""
    if routine.word == "action" or routine.all_head:
        head = list(routine.head)
        while head and isinstance(head[-1], model.Let) and not routine.all_head:
            head.pop()
        yield from evaluated_by(head)
        yield from (part for parameter in routine.parameters for part in parameter.expressions())


def outermost(rules: model.Rules) -> Iterator[model.Expr]:
    """All that the rules evaluate during play. Invariants are no part of that."""
    for routine in rules.all_routines:
        yield from evaluated_by(list(model.statements_in(routine.steps)))
        yield from (part for parameter in routine.parameters for part in parameter.expressions())
        yield from filter(None, [routine.condition])
    yield from (value for automa in rules.automas for value in automa.strategy.expressions())
    yield from _results(rules)


def _results(rules: model.Rules) -> list[model.Expr]:
    return [*rules.rank, *filter(None, [rules.first_partner])]


class ReportingLowerer(Lowerer):
    """It starts out ready for the explanation of a refusal, which is all head. `for_game` gives one for a game."""

    def __init__(self, layout: Layout, *, traced: bool) -> None:
        super().__init__(layout, traced=traced)
        self.expressions = _Expressions(self)
        self.statements = _Statements(self)
        self.routines = _Routines(self)
        self._in_heads = {part for routine in self.rules.all_routines for part in _deciding(routine)}
        self._in_bodies = set(outermost(self.rules)) - self._in_heads
        self._reports_heads = True

    @classmethod
    def for_game(cls, layout: Layout) -> ReportingLowerer:
        lower = cls(layout, traced=True)
        lower._reports_heads = False
        return lower

    @contextmanager
    def reporting_heads(self, wanted: bool) -> Iterator[None]:
        outer, self._reports_heads = self._reports_heads, wanted
        try:
            yield
        finally:
            self._reports_heads = outer

    def announce(self, event: Event, *values: Value) -> None:
        self.report(event, *values)
        self.mark(PointKind.REPORT, event.span)

    def evaluates(self, node: model.Expr, env: Env) -> None:
        if node in self._in_bodies or (self._reports_heads and node in self._in_heads):
            locals = tuple(node.free)
            # Only the running routine knows what was chosen, so those answers go with the locals.
            choices = tuple(part for part in node.walk() if model.is_operation(part, StateOp.CHOSE))
            types = (*(local.type for local in locals), *[FLAG] * len(choices))
            event = Evaluation(EventKind.EVALUATION, node.span, types, expression=node, locals=locals, choices=choices)
            answers = [Expressions.value(self.expressions, choice, env) for choice in choices]
            self.announce(event, *(env[local] for local in locals), *answers)

    def end_game(self) -> None:
        """The ranking is worked out apart from the game, but it belongs to the rules."""
        for seat in range(1, self.binding.players + 1):
            for key in _results(self.rules):
                self.evaluates(key, Env({self.rules.me: x.constant(seat)}))

    def finish(self) -> None:
        for offer in self.codebook.offers:
            if offer.explanation:
                offer.explanation = partial(_announcing_refusal, offer, offer.site.span, offer.explanation)


def _announcing_refusal(
    offer: Offer, span: Span, explain: Callable[[], tuple[ir.Function, Codebook]]
) -> tuple[ir.Function, Codebook]:
    function, codebook = explain()
    words = [x.constant(codebook.event(Event(EventKind.REFUSED, span, offer.types))), *function.parameters]
    function.body[:0] = [*map(ir.Output, words), ir.Mark(codebook.point(Point(PointKind.REPORT, span)))]
    return function, codebook


class _Expressions(Expressions):
    _lower: ReportingLowerer

    def value(self, node: model.Expr, env: Env) -> Value:
        self._lower.evaluates(node, env)
        if not model.is_operation(node, StateOp.CAN):
            return super().value(node, env)
        with self._lower.reporting_heads(False):  # `can` lists moves too
            return super().value(node, env)

    def exit_if(self, node: model.Expr | None, wanted: bool, label: ir.Label, env: Env) -> None:
        if node and is_searching(node) and node.reads_state:  # any other goes through `value`
            self._lower.evaluates(node, env)
        super().exit_if(node, wanted, label, env)


class _Statements(Statements):
    _lower: ReportingLowerer

    def _pass_for(self, node: model.ForEach, env: Env, item: Value) -> None:
        self._lower.announce(LoopPass(EventKind.EVALUATION, node.span, (node.local.type,), loop=node), item)
        super()._pass_for(node, env, item)


class _Routines(Routines):
    _lower: ReportingLowerer

    def write(self, routine: model.Routine, env: Env) -> None:
        lower = self._lower
        if routine.word == "action":
            locals = [parameter.local for parameter in routine.parameters]
            arguments = [env[local] for local in locals]
            lower.announce(Event(EventKind.MADE, routine.span, tuple(local.type for local in locals)), *arguments)
            with lower.reporting_heads(True), lower.code.block() as done:
                heads.verify(heads.Head(lower, done), routine, arguments, env)
        super().write(routine, env)
