"""Find the secret moves that give themselves away by what is asked next.

Everyone sees that a move is made. That tells nothing new if the action leaves a public trace, such as a zone's size.
"""

from collections.abc import Callable, Iterator, Sequence

from dsl import model
from dsl.check.flow import run_by
from dsl.diagnostics import Code, Diagnostic
from dsl.lint.secret_values import SecretValues
from dsl.lint.steps import tells_everyone
from dsl.operations import StateOp


class CountedMoves:
    def __init__(self, secrecy: SecretValues, asks: Callable[[model.Statement], bool]) -> None:
        self._secrecy, self._asks = secrecy, asks

    def warnings(self, routine: model.Routine) -> Iterator[Diagnostic]:
        yield from self._block(routine.body, None)

    def _block(self, block: Sequence[model.Statement], choice: model.Choose | None) -> Iterator[Diagnostic]:
        """`choice` is the `choose` that `chose` would look at."""
        for step in block:
            if isinstance(step, model.Loop):
                yield from self._loop(step)
            elif isinstance(step, model.If) and choice and choice.secret and self._asks(step):
                yield from self._branch(step, choice)
            for inner in step.blocks():
                yield from self._block(inner, choice if isinstance(step, model.If | model.As) else None)
            for inner_step in model.statements_in([step]):
                if isinstance(inner_step, model.Choose) and inner_step.remembered:
                    choice = inner_step if inner_step is step else None
                    break

    def _loop(self, loop: model.Loop) -> Iterator[Diagnostic]:
        choices = [step for step in loop.body if isinstance(step, model.Choose) and step.remembered]
        if len(choices) != 1 or not choices[0].secret:
            return
        ends = [loop.condition] if isinstance(loop, model.RepeatUntil) else []
        ends += [loop.until] if isinstance(loop, model.TakeTurns) and loop.until else []
        for step in loop.body:
            if isinstance(step, model.If):
                leaving = (b for b in step.branches if b.body and isinstance(b.body[-1], model.Break | model.Stop))
                ends += [branch.condition for branch in leaving if branch.condition]
        tests = [test for end in ends for test in self._tests(end)]
        last = {test.detail for test in tests}
        for action in choices[0].actions:
            if tests and action.name not in last and action.steps and self._leaves_no_trace(action):
                message = f"everyone sees how many secret moves are made here, and so how often `{action.name}` is"
                hint = (
                    f"ask a fixed number of times, as in `repeat 3 times: may secretly choose {action.name}`; "
                    f"if the number is no secret, write `revealed(chose({tests[0].detail}))`"
                )
                yield Diagnostic(tests[0].span, Code.SECRET_ASKS, f"{message} chosen", hint)
                return

    def _branch(self, step: model.If, choice: model.Choose) -> Iterator[Diagnostic]:
        alike = {action.name for action in choice.actions if self._leaves_no_trace(action)}
        is_asked_anyway = not step.branches[-1].condition and all(any(map(self._asks, b.body)) for b in step.branches)
        tests = [test for value in step.expressions() for test in self._tests(value)]
        named = {test.detail for test in tests}
        if alike & named and alike - named and not is_asked_anyway:
            test = next(test for test in tests if test.detail in alike)
            message = f"everyone sees who is asked next, which tells whether the secret move was `{test.detail}`"
            hint = f"ask in any case, with `may`; to tell it on purpose, write `revealed(chose({test.detail}))`"
            yield Diagnostic(test.span, Code.SECRET_ASKS, message, hint)

    def _tests(self, value: model.Expr) -> Iterator[model.Operation]:
        if not self._secrecy.is_revealed(value):
            if model.is_operation(value, StateOp.CHOSE):
                yield value
            for operand in value.operands():
                yield from self._tests(operand)

    def _leaves_no_trace(self, action: model.Routine) -> bool:
        pending, seen = [action], {action}
        while pending:
            routine = pending.pop()
            steps = list(model.statements_in(routine.steps))
            if not all(map(self._is_unseen, steps)):
                return False
            called = {*routine.triggers, *(run for step in steps for run in run_by(step))} - seen
            pending += called
            seen |= called
        return True

    def _is_unseen(self, step: model.Statement) -> bool:
        match step:
            case model.Assign(place=model.Read(storage=storage)):
                return storage.secrecy != "public" and not storage.is_zone
            case model.Say():
                return not tells_everyone(step)
            case model.Assign():
                return not self._secrecy.is_public(step.place)
            case model.Gain() | model.Lose() | model.Pay():
                resources = self._secrecy.private_resources(step.bundle)
                return bool(resources) and all(resources)
        return isinstance(step, model.Let | model.Require | model.If | model.Do | model.As | model.Loop | model.Stop)
