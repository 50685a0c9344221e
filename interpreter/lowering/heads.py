"""Lower an action's parameters and head.

One walk serves to list moves, to take the payment and to explain a refusal, so the three cannot disagree.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, assert_never

from dsl import limits, model
from dsl.diagnostics import Code
from dsl.operations import ListOp
from dsl.source import Span
from dsl.types import BUNDLE, element_of
from interpreter.codebook import Event, EventKind, Fault, PointKind
from interpreter.ir import expressions as x
from interpreter.ir import statements as ir
from interpreter.lowering import bundles
from interpreter.lowering.arguments import exit_if_same
from interpreter.lowering.env import Env
from interpreter.lowering.holders import keep
from interpreter.lowering.values import Listed, Multiword, Stream, Value, as_choices, equal, multiword

if TYPE_CHECKING:
    from interpreter.lowering.lowerer import Lowerer


@dataclass
class Head:
    """Without `refused`, the move is known to be legal and nothing is tested."""

    lower: Lowerer
    refused: ir.Label | None = None
    explains: bool = False
    owed: Multiword | None = None
    payments: list[Callable[[], None]] = field(default_factory=list)

    def run(self, statements: Sequence[model.HeadLine], env: Env) -> Env:
        lower = self.lower
        for statement in statements:
            if not lower.code.is_reachable:
                break
            lower.count_expansion(statement.span)
            match statement:
                case model.Let():
                    env = lower.statements.let(statement, env)
                case model.Require():
                    self._require(statement, env)
                case model.Pay():
                    self._pay(statement, env)
                case model.Do(routine=routine):
                    arguments = [lower.value(argument, env) for argument in statement.arguments]
                    if not self.refused:
                        lower.mark(routine.word, routine.span)
                    self.run(routine.head, lower.routines.bind(routine, arguments, env.only(lower.rules.me)))
                case _:
                    assert_never(statement)
        return env

    def holds(self, condition: model.Expr | None, env: Env, explain: Callable[[], None]) -> None:
        assert self.refused
        if not self.explains or condition is None:
            self.lower.expressions.exit_if(condition, False, self.refused, env)
            return
        with self.lower.code.block() as fine:
            self.lower.expressions.exit_if(condition, True, fine, env)
            explain()
            self.lower.code.exit(self.refused)
        self.note_passing()

    def note_passing(self) -> None:
        """So that a player can be told of the move that came nearest to being legal."""
        if self.explains and self.lower.code.is_reachable:
            self.lower.report(Event(EventKind.PASSED, self.lower.rules.span))

    def _require(self, statement: model.Require, env: Env) -> None:
        def explain() -> None:
            self.lower.mark(PointKind.REFUSAL, statement.span)
            if statement.reason:
                give_reason(self.lower, statement.reason, env)
            else:
                self.lower.report(Event(EventKind.CONDITION, statement.condition.span, rule=statement.condition))

        if self.refused:
            self.holds(statement.condition, env, explain)

    def _pay(self, statement: model.Pay, env: Env) -> None:
        lower, span = self.lower, statement.span
        seat = lower.kept(statement.player, env)
        price = multiword(keep(lower, lower.value(statement.bundle, env), BUNDLE, span))
        receiver = lower.kept(statement.receiver, env) if statement.receiver else None
        self.payments.append(partial(bundles.hand_over, lower, EventKind.PAY, seat, price, receiver, span))
        if refused := self.refused:
            owed = self.owed = bundles.combine(lower, self.owed or bundles.of(lower, {}), "+", price, span)

            def refuse() -> None:
                if self.explains:
                    lower.report(Event(EventKind.PRICE, span, (lower.rules.player, BUNDLE)), seat, owed)
                lower.code.exit(refused)

            lower.code.when(
                x.negation(x.every(bundles.can_afford(lower, seat, r, owed[r]) for r in price.nonzero)),
                refuse,
            )
            self.note_passing()


def take_payment(lower: Lowerer, action: model.Routine, env: Env) -> Env:
    """The whole head sees the state as it was before the move; the payment is taken at its end."""
    head = Head(lower)
    env = head.run(action.head, env)
    for pay in head.payments:
        pay()
    return env


def _deciding(action: model.Routine) -> list[model.HeadLine]:
    """The head without its last `let`s, which only the body needs."""
    head = list(action.head)
    while head and isinstance(head[-1], model.Let):
        head.pop()
    return head


def _pays(line: model.HeadLine) -> bool:
    return isinstance(line, model.Pay) or (isinstance(line, model.Do) and any(map(_pays, line.routine.head)))


def own_env(lower: Lowerer, action: model.Routine, env: Env) -> Env:
    return env if action.in_place else env.only(lower.rules.me)


class Listing:
    """The code that tries the moves of one decision."""

    def __init__(self, lower: Lowerer, span: Span, *, keeps_repeats: bool = False) -> None:
        self._lower, self._span, self._keeps_repeats = lower, span, keeps_repeats
        self.may_repeat = False
        self._passes = lower.code.counter()
        self._most_tried: int | None = 0
        self._tried = lower.code.variable(0, 0, limits.MOVES_TRIED)

    def each_legal(self, action: model.Routine, env: Env, found: Callable[[list[Value]], None]) -> None:
        self._from(action, [], _deciding(action), own_env(self._lower, action, env), found)

    def _from(
        self,
        action: model.Routine,
        bound: list[Value],
        head: list[model.HeadLine],
        env: Env,
        found: Callable[[list[Value]], None],
    ) -> None:
        """Try the remaining parameters, then what is left of the head."""
        code = self._lower.code
        with code.block() as refused:
            if len(bound) < len(action.parameters):
                head, env = self._test_early(head, refused, env)
                if code.is_reachable:
                    self._try_next(action, bound, head, env, found)
            else:
                Head(self._lower, refused).run(head, env)
                if code.is_reachable:
                    found(bound)

    def _test_early(self, head: list[model.HeadLine], refused: ir.Label, env: Env) -> tuple[list[model.HeadLine], Env]:
        """Run, outside the next loop, the lines that need nothing from it and that cannot fail."""
        code, later = self._lower.code, []
        for line in head:
            needs = [line.condition] if isinstance(line, model.Require) else line.expressions()
            if not _pays(line) and all(local in env.values for value in needs for local in value.free):
                body, extended = code.capture(partial(Head(self._lower, refused).run, [line], env))
                if not ir.can_fail(body):
                    code.emit(*body)
                    env = extended
                    continue
            later.append(line)
        return later, env

    def _try_next(
        self,
        action: model.Routine,
        bound: list[Value],
        head: list[model.HeadLine],
        env: Env,
        found: Callable[[list[Value]], None],
    ) -> None:
        lower = self._lower
        parameter = action.parameters[len(bound)]
        assert parameter.source
        source = lower.value(parameter.source, env)
        source = source if self._keeps_repeats else as_choices(source)
        assert isinstance(source, Listed | Stream)
        if (
            isinstance(source, Listed)
            and source.constant is not None
            and not source.distinct
            and not self._keeps_repeats
        ):
            source = lower.tables.constant(tuple(dict.fromkeys(source.constant)), parameter.source.type)
        else:
            self.may_repeat |= not source.distinct

        def attempt(item: Value) -> None:
            inner = lower.collections.bound(parameter.local, item, env)
            if parameter is action.parameters[-1]:
                self._count(action)
            with lower.code.block() as skip:
                lower.expressions.exit_if(parameter.where, False, skip, inner)
                if lower.code.is_reachable:
                    self._from(action, [*bound, inner[parameter.local]], head, inner, found)

        lower.collections.each(source, parameter.local.type, parameter.source.span, attempt)

    def _count(self, action: model.Routine) -> None:
        """Count at run time only where the bounds known at load allow too many."""
        passes = self._passes()
        if passes is not None and self._most_tried is not None and self._most_tried + passes <= limits.MOVES_TRIED:
            self._most_tried += passes
            return
        problem = f"`{action.name}` has more moves to try than the limit of {limits.MOVES_TRIED:,}"
        too_many = Fault(action.span, problem, code=Code.LIMIT, hint="split the move into several smaller decisions")
        counted = x.guard(x.add(self._tried, 1), 0, limits.MOVES_TRIED, lambda: self._lower.codebook.fault(too_many))
        self._lower.code.set(self._tried, counted)


def can(lower: Lowerer, action: model.Routine, env: Env) -> x.Expr:
    result = lower.code.variable(1, 0, 1)
    with lower.code.block() as found:
        Listing(lower, action.span).each_legal(action, env, lambda _: lower.code.exit(found))
        lower.code.set(result, 0)
    return result


def verify(head: Head, action: model.Routine, arguments: Sequence[Value], env: Env) -> None:
    """Leave by the head's `refused` unless the move with these arguments is legal."""
    lower, code = head.lower, head.lower.code
    assert head.refused
    env = own_env(lower, action, env)
    for parameter, argument in zip(action.parameters, arguments, strict=True):
        source, where = parameter.source, parameter.where
        assert source
        outer, env = env, env.with_(parameter.local, argument)
        if (
            head.explains
            and not parameter.reason
            and model.is_operation(taken := model.unconverted(source), ListOp.SUBSETS)
        ):
            _refuse_a_stray(head, argument, taken.arguments[2], outer)
        with code.block() as offered:
            is_it = partial(exit_if_same, lower, offered, parameter.local.type, source.span, argument)
            lower.collections.each(as_choices(lower.value(source, outer)), parameter.local.type, source.span, is_it)
            if head.explains:
                _refuse_argument(lower, parameter, EventKind.ARGUMENT, source, env)
            code.exit(head.refused)
        head.note_passing()
        head.holds(where, env, partial(_refuse_argument, lower, parameter, EventKind.WHERE, where or source, env))
    head.run(_deciding(action), env)


def _refuse_a_stray(head: Head, items: Value, pool: model.Expr, env: Env) -> None:
    """For `3 of hand`: name the item that is not in the hand, and not the whole list."""
    lower, element = head.lower, element_of(pool.type)

    def check(item: Value) -> None:
        assert head.refused
        with lower.code.block() as is_there:
            lower.collections.visit(pool, env, lambda other: lower.code.exit(is_there, equal(item, other)))
            lower.report(Event(EventKind.ARGUMENT, pool.span, (element,), rule=pool), item)
            lower.code.exit(head.refused)

    lower.collections.each(items, element, pool.span, check)


def _refuse_argument(lower: Lowerer, parameter: model.Parameter, kind: EventKind, rule: model.Expr, env: Env) -> None:
    if parameter.reason:
        give_reason(lower, parameter.reason, env)
    else:
        lower.report(Event(kind, rule.span, (parameter.local.type,), rule=rule), env[parameter.local])


def give_reason(lower: Lowerer, reason: model.Message, env: Env) -> None:
    event = Event(EventKind.REASON, reason.span, tuple(value.type for value in reason.values), reason)
    lower.report(event, *(lower.value(value, env) for value in reason.values))
