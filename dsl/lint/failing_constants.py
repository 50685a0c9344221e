"""A quick look for constants in the steps that fail for one number of players, such as `players[3]` for two."""

import functools
from collections.abc import Iterator

from dsl import limits, model
from dsl.binding import Binding
from dsl.constants import Evaluator
from dsl.diagnostics import Faulty


def some_constant_fails(binding: Binding) -> bool:
    """Only compiling the game tells whether such a step can run, and that is too slow to do for nothing."""
    evaluator = Evaluator(binding)
    try:
        with limits.room_to_recurse():
            for value in _all_constants(binding.rules):
                evaluator.value(value, {})
    except Faulty:
        return True
    return False


@functools.lru_cache(maxsize=1)
def _all_constants(rules: model.Rules) -> list[model.Expr]:
    """Each number of players asks for them."""
    return [value for value in _constants(rules) if not isinstance(value, model.Constant)]


def _constants(rules: model.Rules) -> Iterator[model.Expr]:
    pending = [*rules.rank, *(value for formula in rules.formulas for value in formula.expressions())]
    for routine in rules.all_routines:
        pending += filter(None, [routine.condition, *(e for p in routine.parameters for e in p.expressions())])
        pending += (value for step in model.statements_in(routine.steps) for value in step.expressions())
    while pending:
        value = pending.pop()
        if value.free or value.reads_state:
            pending += value.operands()
        else:
            yield value
