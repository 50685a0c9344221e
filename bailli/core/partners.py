"""Who plays with whom, as far as everybody may know."""

import functools

from bailli.core.inner_state import InnerState
from dsl import model
from dsl.diagnostics import Faulty
from dsl.lint.secret_levels import Level, level_read
from interpreter import layout
from interpreter.program import Snippet, compile_query
from interpreter.wording import Wording


def public_partners(state: InnerState, wording: Wording) -> dict[int, tuple[str, str]]:
    """By seat from 0, a label and the names of that seat's partners. Empty unless `teams by` reads no secret."""
    rules, slots = state.game.rules, state.position.slots
    if not (rules.team and rules.team.value) or (rules.team.value.reads_state and slots[layout.STAGE] == layout.SETUP):
        return {}
    if not (query := _public_query(state.game.engine.layout, rules.team.value)):
        return {}
    try:
        teams = [
            values
            for seat in range(len(wording.seats))
            for _, values in state.game.machine.ask(query, slots, [seat + 1])
        ]
    except Faulty:  # the teams need make sense only at the end
        return {}
    found = {}
    for seat, team in enumerate(teams):
        if names := [wording.seat(other + 1) for other, theirs in enumerate(teams) if theirs == team and other != seat]:
            label = wording.catalogue.plural_phrase("partner", "partners", len(names))
            found[seat] = label, wording.catalogue.listing(names)
    return found


@functools.lru_cache(maxsize=32)
def _public_query(state_layout: layout.Layout, team: model.Expr) -> Snippet | None:
    """Even what `me` may see is a secret here, since it is asked of every seat."""
    is_public = level_read(team, state_layout.binding.rules) is Level.PUBLIC
    return compile_query(state_layout, [team]) if is_public else None
