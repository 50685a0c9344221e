"""Who plays with whom, as far as everybody may know."""

from bailli.core.inner_state import InnerState
from bailli.core.public_values import for_each_seat
from interpreter import layout
from interpreter.wording import Wording


def public_partners(state: InnerState, wording: Wording) -> dict[int, tuple[str, str]]:
    """By seat from 0, a label and the names of that seat's partners. Empty unless `teams by` reads no secret."""
    rules, slots = state.game.rules, state.position.slots
    if not (rules.team and rules.team.value) or (rules.team.value.reads_state and slots[layout.STAGE] == layout.SETUP):
        return {}
    teams, found = for_each_seat(state, rules.team.value) or [], {}
    for seat, team in enumerate(teams):
        if names := [wording.seat(other + 1) for other, theirs in enumerate(teams) if theirs == team and other != seat]:
            label = wording.catalogue.plural_phrase("partner", "partners", len(names))
            found[seat] = label, wording.catalogue.listing(names)
    return found
