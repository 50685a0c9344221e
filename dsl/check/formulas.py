"""Find which defines and fields read the state or `me`, and so which expressions are constant."""

from dsl import limits, model
from dsl.check.scope import Context
from dsl.diagnostics import Code
from dsl.graphs import groups_from_the_bottom
from dsl.operations import StateOp


def find_what_they_read(context: Context) -> None:
    rules = context.rules
    uses: dict[model.Formula, list[model.Formula]] = {formula: [] for formula in rules.formulas}
    for formula in rules.formulas:
        for part in (part for expression in formula.expressions() for part in expression.walk()):
            match part:
                case model.Use():
                    uses[formula].append(part.formula)
                case model.LocalValue() if part.local is rules.me:
                    formula.uses_me = True
                case model.Read() | model.Operation(name=StateOp()):
                    formula.reads_state = True
                case model.Every() if part.reads_state:
                    formula.reads_state = True
    # One member's field may use another's, so fields can form cycles that are harmless.
    for own, depth in groups_from_the_bottom(uses):
        reached = [*own, *(used for formula in own for used in uses.get(formula, ()))]
        reads_state, uses_me = any(f.reads_state for f in reached), any(f.uses_me for f in reached)
        for formula in own:
            formula.reads_state, formula.uses_me = reads_state, uses_me and rules.me not in formula.parameters
            if depth == limits.CALL_DEPTH + 1:
                message = f"`{formula.name}` uses definitions nested deeper than the limit of {limits.CALL_DEPTH}"
                context.report.add(
                    formula.span, Code.LIMIT, message, "write some of the inner definitions out in place"
                )
    check_constants(context)


def check_constants(context: Context) -> None:
    for value, what in context.must_be_constant:
        _must_be_constant(value, what, frozenset(), context)
    for value, message in context.without_me:
        if context.rules.me in value.free:
            hint = "name the player first, as in `let leader = me`, and use that name"
            context.report.add(value.span, Code.MISPLACED, message, hint)
    for storage, value in context.first_values:
        owner = storage.owner and (storage.owner.this or context.rules.me)
        _must_be_constant(value, "a first value", frozenset([owner] if owner else []), context)


def _must_be_constant(value: model.Expr, what: str, allowed: frozenset[model.Local], context: Context) -> None:
    if value.reads_state or value.free - allowed:
        hint = "it may use numbers, options, members, their fields and `count(players)`, but nothing that changes"
        context.report.add(value.span, Code.NOT_CONSTANT, f"{what} must be known before the game starts", hint)
