"""Small questions about steps and values, which several warnings ask."""

from collections.abc import Callable, Iterable, Iterator

from dsl import model
from dsl.check.flow import callees


def all_steps(rules: model.Rules) -> list[model.Statement]:
    """Each one once. An action that is written in place is reached through its `choose`."""
    routines = (routine for routine in rules.all_routines if not routine.in_place)
    return [step for routine in routines for step in model.statements_in(routine.steps)]


def asks_a_player(step: model.Statement) -> bool:
    return isinstance(step, model.Choose) and step.player is not None


def routines_reaching(rules: model.Rules, is_sought: Callable[[model.Statement], bool]) -> set[model.Routine]:
    """Those that have such a step, or run one that has."""
    callers: dict[model.Routine, list[model.Routine]] = {}
    for routine in rules.all_routines:
        for callee in callees(routine):
            callers.setdefault(callee, []).append(routine)
    pending = [routine for routine in rules.all_routines if any(map(is_sought, model.statements_in(routine.body)))]
    found: set[model.Routine] = set()
    while pending:
        if (routine := pending.pop()) not in found:
            found.add(routine)
            pending += callers.get(routine, [])
    return found


def tells_everyone(step: model.Say) -> bool:
    return step.audience is None or isinstance(model.unconverted(step.audience), model.Every)


def secret_in_repetitions(rules: model.Rules) -> str | None:
    """The name of a secret that tells positions apart."""
    secrets: list[model.Storage | model.Resource] = [
        storage for storage in rules.storages if storage.secrecy != "public"
    ]
    secrets += [resource for resource in rules.resources if resource.private]
    return next((secret.name for secret in secrets if secret not in rules.repetitions.ignored), None)


def is_local(value: model.Expr, local: model.Local) -> bool:
    value = model.unconverted(value)
    return isinstance(value, model.LocalValue) and value.local is local


def storages_read(values: Iterable[model.Expr | None]) -> Iterator[model.Storage]:
    """Also those that are read by the defines and fields that the values use."""
    pending, seen = [value for value in values if value], set()
    while pending:
        for part in pending.pop().walk():
            if isinstance(part, model.Read):
                yield part.storage
            elif isinstance(part, model.Use) and part.formula not in seen:
                seen.add(part.formula)
                pending += part.formula.expressions()
