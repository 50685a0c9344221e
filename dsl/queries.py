"""Check an expression or some statements against a finished game, which is left as it is."""

from collections.abc import Sequence

from dsl import model
from dsl.check import flow, formulas
from dsl.check.expressions import check, check_as
from dsl.check.scope import Context, Scope
from dsl.check.statements import check_routine
from dsl.diagnostics import Code, Report
from dsl.source import Span, Texts
from dsl.syntax import tree
from dsl.types import Type, describe, is_runnable


def _scope(rules: model.Rules, seats: Sequence[str], texts: Texts) -> Scope:
    return Scope(Context(rules, Report(texts), seats=seats, finished=True))


def check_query(
    node: tree.Expr, wanted: Type | None, rules: model.Rules, seats: Sequence[str], texts: Texts
) -> model.Expr:
    scope = _scope(rules, seats, texts)
    value = check_as(node, scope, wanted) if wanted else check(node, scope)
    if is_runnable(value.type):
        scope.context.report.add(node.span, Code.TYPE, f"{describe(value.type)} has no value to show")
    scope.context.report.stop_on_errors()
    return value


def check_given(
    body: Sequence[tree.Statement],
    span: Span,
    rules: model.Rules,
    seats: Sequence[str],
    texts: Texts,
    *,
    somebody_acts: bool,
) -> model.Routine:
    scope = _scope(rules, seats, texts)
    report = scope.context.report
    routine = model.Routine("given", "given", span, needs_me=somebody_acts)
    check_routine(routine, body, scope)
    formulas.check_constants(scope.context)
    flow.find_candidates(routine, rules)
    for statement in model.statements_in(routine.body):
        if statement.asks or any(callee.asks for callee in flow.run_by(statement)):
            hint = "set the state directly, or write the moves as steps"
            report.add(statement.span, Code.ASKS, "`given` asks nothing, but this can lead to a decision", hint)
    if not somebody_acts:
        flow.check_somebody_acts(routine, scope.context)
    report.stop_on_errors()
    return routine
