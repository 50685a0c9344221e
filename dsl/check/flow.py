"""Check how routines call each other, and record what each can reach.

Afterwards `me` is set wherever it is read, and no head depends on itself.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from dsl import limits, model
from dsl.check.scope import Context
from dsl.diagnostics import Code
from dsl.graphs import circle_among, groups_from_the_bottom
from dsl.operations import Conversion, StateOp
from dsl.source import Span
from dsl.types import THRESHOLDS, Effect, required

Need = Span | model.Routine
"""A place that reads `me`, or a routine that is run with the same `me`."""


def check_flow(context: Context) -> None:
    rules = context.rules
    routines = [routine for routine in rules.all_routines if not routine.in_place]
    calls: dict[model.Routine, list[model.Routine]] = {}
    for routine in routines:
        find_candidates(routine, rules)
        calls[routine] = list(callees(routine))
        for callee in calls[routine]:
            callee.uses += 1
    _summarise(calls, context)
    _spread_need_for_me(routines, rules)
    for stage in rules.stages.values():
        check_somebody_acts(stage, context)
    for invariant in rules.invariants:
        if rules.me in invariant.condition.free:
            hint = "say it of everyone, as in `all(… for p in players)`"
            context.report.add(invariant.condition.span, Code.NOBODY_ACTS, "an invariant has no `me`", hint)
    _check_heads(context)


def find_candidates(routine: model.Routine, rules: model.Rules) -> None:
    for statement in model.statements_in(routine.body):
        if isinstance(statement, model.DoValue):
            statement.candidates = _candidates(statement.value, rules)


def _candidates(value: model.Expr, rules: model.Rules) -> tuple[model.Routine, ...]:
    value = model.unconverted(value, Conversion.PRESENT)
    if isinstance(value, model.Use) and isinstance(value.formula, model.Field):
        held = value.formula.expressions()
        if len(value.arguments) == 1 and isinstance(owner := value.arguments[0], model.Constant):
            held = [own] if (own := value.formula.by_member.get(owner.value, value.formula.default)) else []
        numbers = [expression.value for expression in held if isinstance(expression, model.Constant)]
        if len(numbers) == len(held):
            return tuple(rules.routine(number) for number in sorted(set(filter(None, numbers))))
    type = required(value.type)
    if type is THRESHOLDS:
        return tuple(routine for routine in rules.all_routines if routine.word == "thresholds")
    effects = (routine for routine in rules.all_routines if routine.word == "effect")
    return tuple(r for r in effects if Effect(tuple(p.local.type for p in r.parameters)) == type)


def callees(routine: model.Routine) -> Iterator[model.Routine]:
    yield from routine.triggers
    for statement in model.statements_in(routine.steps):
        yield from run_by(statement)


def run_by(statement: model.Statement) -> list[model.Routine]:
    """An action that is written in place is one of the statement's blocks, so only its triggers count."""
    return [run for routine in statement.routines() for run in (routine.triggers if routine.in_place else [routine])]


def phases_run_by(statement: model.Statement) -> frozenset[model.Routine]:
    """The phases that `start at` can reach through this statement: by calls and blocks, but by no move."""
    if isinstance(statement, model.Do):
        return statement.routine.phases
    if isinstance(statement, model.If | model.Nesting):
        return frozenset().union(*(phases_run_by(inner) for block in statement.blocks() for inner in block))
    return frozenset()


def _summarise(calls: dict[model.Routine, list[model.Routine]], context: Context) -> None:
    for group, depth in groups_from_the_bottom(calls):
        own = sorted(group, key=lambda routine: routine.number)
        asks = any(s.asks for routine in own for s in model.statements_in(routine.body))
        asks = asks or any(callee.asks for routine in own for callee in calls.get(routine, ()))
        cycle = tuple(own) if len(own) > 1 or own[0] in calls.get(own[0], ()) else ()
        for routine in own:
            routine.asks, routine.cycle = asks, cycle
        changed = True
        while changed:
            changed = False
            for routine in own:
                phases = frozenset([routine] if routine.word == "phase" else []).union(
                    *map(phases_run_by, routine.body)
                )
                changed, routine.phases = changed or (bool(cycle) and phases != routine.phases), phases
        # A stage is not called, so it may stand one level above the limit.
        if depth == limits.CALL_DEPTH + 1 and own[0] not in context.rules.stages.values():
            message = f"{own[0]} starts a chain of calls deeper than the limit of {limits.CALL_DEPTH}"
            context.report.add(own[0].span, Code.LIMIT, message, "write some of the inner procedures out in place")


# Who acts


def _needs(routine: model.Routine, rules: model.Rules) -> Iterator[Need]:
    yield from _reads_me([routine.condition], rules)
    for parameter in routine.parameters:
        yield from _reads_me(parameter.expressions(), rules)
    yield from _needs_in(routine.steps, rules)
    yield from routine.triggers


def _reads_me(expressions: Sequence[model.Expr | None], rules: model.Rules) -> Iterator[Span]:
    return (expression.span for expression in expressions if expression and rules.me in expression.free)


def _needs_in(block: Sequence[model.Statement], rules: model.Rules) -> Iterator[Need]:
    for statement in block:
        if isinstance(statement, model.Nesting) and (actors := statement.actors()) is not None:
            yield from _reads_me(actors, rules)
        else:
            yield from _reads_me(statement.expressions(), rules)
            yield from run_by(statement)
            for inner in statement.blocks():
                yield from _needs_in(inner, rules)


def _spread_need_for_me(routines: list[model.Routine], rules: model.Rules) -> None:
    callers: dict[model.Routine, list[model.Routine]] = {}
    pending = []
    for routine in routines:
        for need in _needs(routine, rules):
            if isinstance(need, Span):
                pending.append(routine)
            else:
                callers.setdefault(need, []).append(routine)
    while pending:
        routine = pending.pop()
        if not routine.needs_me:
            routine.needs_me = True
            pending += callers.get(routine, [])


def check_somebody_acts(start: model.Routine, context: Context) -> None:
    """Report the first line that needs `me` in each routine that `start` runs with nobody acting."""
    pending, seen = [[start]], {start}
    while pending:
        path = pending.pop()
        needs = list(_needs(path[-1], context.rules))
        if span := next((need for need in needs if isinstance(need, Span)), None):
            notes = [f"it is reached by {' -> '.join(routine.name for routine in path)}"] if path[1:] else []
            hint = "put it under `each player:` or `take turns:`, or say who acts, as in `as players[1]:`"
            context.report.add(
                span, Code.NOBODY_ACTS, "this needs a player to act as `me`, and there is none", hint, *notes
            )
        for need in needs:
            # The `choose` that offers an action is the fault, and has been reported.
            if isinstance(need, model.Routine) and need.needs_me and need not in seen and need.word != "action":
                seen.add(need)
                pending.append([*path, need])


# Heads


def _check_heads(context: Context) -> None:
    rules = context.rules
    uses: dict[model.Routine | model.Formula, list[model.Routine | model.Formula]] = defaultdict(list)

    def add(user: model.Routine | model.Formula, expressions: list[model.Expr]) -> None:
        for part in (part for expression in expressions for part in expression.walk()):
            if isinstance(part, model.Use):
                uses[user].append(part.formula)
            elif model.is_operation(part, StateOp.CAN):
                uses[user].append(part.detail)

    for formula in rules.formulas:
        add(formula, formula.expressions())
    for routine in rules.all_routines:
        add(routine, [part for p in routine.parameters for part in p.expressions()])
        for statement in routine.head:
            add(routine, statement.expressions())
            uses[routine] += run_by(statement)
    for group, _ in groups_from_the_bottom(uses):
        heads = sorted((node for node in group if isinstance(node, model.Routine)), key=lambda r: r.number)
        if heads and (len(group) > 1 or heads[0] in uses.get(heads[0], ())):
            steps = [step.name for step in circle_among(group, uses, heads[0])]
            message = f"the head of {heads[0]} depends on itself: {' -> '.join([*steps, steps[0]])}"
            context.report.add(heads[0].span, Code.CIRCULAR, message, "a head cannot ask whether its own move is legal")
