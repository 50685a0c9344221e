"""Work out an expression of the rules for everyone to see, if it reads no secret."""

import functools
from typing import Any

from bailli.core.inner_state import InnerState
from dsl import model
from dsl.diagnostics import Faulty
from dsl.lint.secret_levels import Level, level_read
from interpreter.layout import Layout
from interpreter.program import Snippet, compile_query


def for_each_seat(state: InnerState, value: model.Expr) -> list[Any] | None:
    """With each seat as `me`. None if it may read a secret, or fails: many values need make sense only at the end."""
    if not (query := _public_query(state.game.engine.layout, value)):
        return None
    seats, slots = range(1, len(state.game.wording.seats) + 1), state.position.slots
    try:
        return [found for seat in seats for _, (found,) in state.game.machine.ask(query, slots, [seat])]
    except Faulty:
        return None


@functools.lru_cache(maxsize=1024)
def _public_query(state_layout: Layout, value: model.Expr) -> Snippet | None:
    """Even what `me` may see is a secret here, since it is asked of every seat."""
    is_public = level_read(value, state_layout.binding.rules) is Level.PUBLIC
    return compile_query(state_layout, [value]) if is_public else None
