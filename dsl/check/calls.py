"""Check `do`, and tell which steps can stand in an action's head."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from dsl import model
from dsl.check.conversion import present
from dsl.check.expressions import check, check_arguments
from dsl.check.names import is_declared
from dsl.check.scope import Scope
from dsl.diagnostics import Code, fault
from dsl.source import Span
from dsl.syntax import tree
from dsl.types import NUMBER, THRESHOLDS, Effect, describe


def one_call_each(body: Sequence[tree.Statement]) -> Iterator[tree.Statement]:
    """Split `do a, b`, since a head may end between the two."""
    for step in body:
        if isinstance(step, tree.Do) and len(step.calls) > 1:
            yield from (tree.Do(span=call.span, calls=(call,)) for call in step.calls)
        else:
            yield step


def called_name(step: tree.Statement) -> str | None:
    if not isinstance(step, tree.Do):
        return None
    callee, _ = _parts(step.calls[0])
    return callee.text if isinstance(callee, tree.Name) else None


def earlier_steps(step: tree.Statement) -> tree.EarlierSteps | None:
    return step.calls[0] if isinstance(step, tree.Do) and isinstance(step.calls[0], tree.EarlierSteps) else None


def with_originals(body: Sequence[tree.Statement]) -> Iterator[tree.Statement]:
    """The steps of a procedure, with those of each `do original` written out."""
    for step in one_call_each(body):
        earlier = earlier_steps(step)
        yield from with_originals(earlier.body) if earlier else [step]


def _parts(call: tree.Expr) -> tuple[tree.Expr, Sequence[tree.Expr]]:
    return (call.callee, call.arguments) if isinstance(call, tree.Call) else (call, ())


def head_length(steps: Sequence[tree.Statement], scope: Scope, *, has_body: bool = True) -> int:
    """A `do` of a local ends the head, unless a condition or a price follows it.

    The first release took that for a valid head and skipped the `do`, so it is still skipped, with a warning.
    """
    head = list(takewhile(lambda step: fits_in_head(step, scope), steps))
    lets = {step.name.text for step in head if isinstance(step, tree.Let)}
    length = len(head)
    for index, step in reversed(list(enumerate(head if has_body else []))):
        name = called_name(step)
        if name and name not in scope.rules.routines and (name in lets or scope.find(name)):
            length = index
        elif not isinstance(step, tree.Let):
            break
    return length


def fits_in_head(step: tree.Statement, scope: Scope) -> bool:
    if earlier := earlier_steps(step):
        steps = list(with_originals(earlier.body))
        only_names = all(isinstance(inner, tree.Let) for inner in steps)
        return earlier.word == "procedure" and not only_names and all(fits_in_head(inner, scope) for inner in steps)
    name = called_name(step)
    if name is None:
        return isinstance(step, tree.Let | tree.Require | tree.Pay)
    routine = scope.rules.routines.get(name)
    # An unknown name is one error, and must not also push the next `pay` out of the head.
    return routine.all_head if routine else name not in scope.rules.values


def check_do(call: tree.Expr, span: Span, scope: Scope, in_head: bool) -> list[model.Statement]:
    callee, arguments = _parts(call)
    rules = scope.rules
    if isinstance(callee, tree.Name):
        table = rules.values.get(callee.text)
        routine = rules.routines.get(callee.text)
        if isinstance(table, model.Thresholds) and routine is None:
            if table.routine is None:
                hint = "use it in an expression, or give it rows such as `2+: gain …`"
                raise fault(
                    callee.span,
                    Code.TYPE,
                    f"the rows of `{table.name}` are values, so there is nothing to do",
                    hint,
                )
            routine = table.routine
        if routine:
            return [_do_routine(routine, callee, arguments, span, scope, in_head)]
        if not is_declared(callee, scope):
            runnable = [r.name for r in rules.all_routines if r.word in ("phase", "procedure", "thresholds")]
            raise scope.context.unknown(callee, "phase or procedure", runnable)
        if isinstance(table, model.Define) and table.parameters:
            callee, arguments = call, ()
    if isinstance(callee, tree.EarlierValue) and isinstance(callee.value, tree.Name) and callee.value.text == "nothing":
        return []
    value = present(check(callee, scope))
    if not isinstance(value.type, Effect) and value.type is not THRESHOLDS:
        hint = "`do` runs a phase, a procedure, an effect or a row of thresholds"
        raise fault(callee.span, Code.TYPE, f"this is {describe(value.type)}, which cannot be run", hint)
    types = value.type.parameters if isinstance(value.type, Effect) else (NUMBER,)
    return [model.DoValue(span, value, check_arguments(arguments, types, scope, describe(value.type), call.span))]


def _do_routine(
    routine: model.Routine,
    name: tree.Name,
    arguments: Sequence[tree.Expr],
    span: Span,
    scope: Scope,
    in_head: bool,
) -> model.Statement:
    scope.context.note_use(name, routine.span)
    if routine.word == "action":
        hint = f"offer it with `choose {name.text}`, or move its steps to a procedure"
        hint += "; for a seat that plays by itself, declare an `automa`"
        raise fault(name.span, Code.TYPE, f"`{name.text}` is an action, which only a player's move can run", hint)
    if routine.all_head and not in_head:
        message = f"{routine} has a `require` or a `pay`, so only an action's head can call it"
        hint = "an action's head is its opening run of `let`, `require` and `pay`: move the call there"
        raise fault(name.span, Code.HEAD_PROCEDURE, message, hint)
    types = [parameter.local.type for parameter in routine.parameters]
    return model.Do(span, routine, check_arguments(arguments, types, scope, str(routine), span))
