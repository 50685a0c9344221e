"""Find the loops that only sort members into zones, which brings no member into play."""

from collections.abc import Iterator

from dsl import model


def goes_through_all(source: model.Expr) -> bool:
    """Whether this collection is the same in every position, as a whole kind is."""
    return not source.reads_state and not isinstance(source, model.LocalValue)


def sorting_expressions(rules: model.Rules) -> Iterator[tuple[model.Expr, model.Local]]:
    """Each expression that only decides where a loop's item goes, with that item.

    During play, moving a card from a zone to another is a rule at work, so there only loops through a kind count.
    """
    in_setup = _run_by_setup(rules)
    for routine in rules.all_routines:
        for loop in model.statements_in(routine.steps):
            if isinstance(loop, model.ForEach) and (routine in in_setup or goes_through_all(loop.source)):
                for step in model.statements_in([loop]):
                    if _only_sorts(step, loop.local):
                        for inner in model.statements_in([step]):
                            yield from ((expression, loop.local) for expression in inner.expressions())


def _run_by_setup(rules: model.Rules) -> set[model.Routine]:
    found: set[model.Routine] = set()
    pending = list(filter(None, [rules.stages.get("setup")]))
    while pending:
        if (routine := pending.pop()) not in found:
            found.add(routine)
            pending += routine.triggers
            pending += [step.routine for step in model.statements_in(routine.steps) if isinstance(step, model.Do)]
    return found


def _only_sorts(statement: model.Statement, item: model.Local) -> bool:
    neutral = (model.If, model.ForEach, model.RepeatTimes, model.Let, model.Say, model.Break)
    steps = [step for step in model.statements_in([statement]) if not isinstance(step, neutral)]
    return bool(steps) and all(
        isinstance(step, model.Put | model.TakeOut | model.Transfer) and item in step.item.free for step in steps
    )
