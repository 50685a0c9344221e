"""The ways in which a run of steps can finish, and so the steps that can never run."""

from collections.abc import Iterator, Sequence
from enum import Flag, auto
from itertools import pairwise
from typing import assert_never

from dsl import model
from dsl.diagnostics import Code, Diagnostic


class Exit(Flag):
    """Ending the game is no way out: a step that always does so has none of these."""

    ONWARD = auto()
    BREAK = auto()
    STOP = auto()


NO_EXIT = Exit(0)


class Exits:
    def __init__(self) -> None:
        self._known: dict[model.Statement, Exit] = {}
        self._returns: dict[model.Routine, bool] = {}

    def unreachable(self, rules: model.Rules) -> Iterator[Diagnostic]:
        for routine in rules.all_routines:
            inner = [block for step in model.statements_in(routine.body) for block in step.blocks()]
            for block in (routine.body, *inner):
                for step, following in pairwise(block):
                    if Exit.ONWARD not in self.of(step):
                        hint, note = (
                            "move it up, or remove it",
                            f"nothing gets past line {step.span.line}: {_why(step)}",
                        )
                        yield Diagnostic(following.span, Code.UNREACHABLE, "this step can never run", hint, (note,))
                        break

    def of(self, step: model.Statement) -> Exit:
        if step not in self._known:
            self._known[step] = self._work_out(step)
        return self._known[step]

    def _of_block(self, block: Sequence[model.Statement]) -> Exit:
        found = Exit.ONWARD
        for step in block:
            found = found & ~Exit.ONWARD | self.of(step)
            if Exit.ONWARD not in found:
                break
        return found

    def _work_out(self, step: model.Statement) -> Exit:
        match step:
            case model.EndGame():
                return NO_EXIT
            case model.Stop():
                return Exit.STOP
            case model.Break():
                return Exit.BREAK
            case model.Do() if not step.routine.instead and not step.routine.cycle:
                if step.routine not in self._returns:
                    self._returns[step.routine] = bool(self._of_block(step.routine.body))
                return Exit.ONWARD if self._returns[step.routine] else NO_EXIT
            case model.Choose():
                return Exit.ONWARD | self._of_block(step.otherwise or [])
            case model.If():
                found = Exit.ONWARD if step.branches[-1].condition else NO_EXIT
                for branch in step.branches:
                    found |= self._of_block(branch.body)
                return found
            case model.As():
                return self._of_block(step.body)
            case model.BaseLoop():
                inside = self._of_block(step.body)
                return inside & Exit.STOP | (NO_EXIT if step.is_endless() and Exit.BREAK not in inside else Exit.ONWARD)
            case model.AllAtOnce():
                return self._of_block(step.body) & Exit.STOP | Exit.ONWARD
            case model.BaseChange() | model.Let() | model.Say() | model.Require() | model.Draw():
                return Exit.ONWARD
            case model.Do() | model.DoValue() | model.DoRow():
                return Exit.ONWARD
        assert_never(step)


def _why(step: model.Statement) -> str:
    match step:
        case model.EndGame():
            return "the game ends there"
        case model.Stop():
            return "`stop` leaves at once"
        case model.Break():
            return "`break` leaves the loop at once"
        case model.Do():
            return f"{step.routine} goes on until the game ends"
        case model.If() | model.As():
            return "every way through it leaves, or ends the game"
    return "that loop has no condition that ends it, and no `break`"
