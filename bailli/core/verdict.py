"""The end of a game in words, for the terminal and the table alike."""

from bailli.core.inner_state import InnerState
from interpreter.wording import Wording


def verdict(state: InnerState, wording: Wording) -> str:
    outcome, seats = state.outcome(), names(wording)
    winners = wording.catalogue.listing([seats[seat] for seat in outcome.winners])
    if outcome.is_lost:
        return wording.phrase("Everybody loses.") if len(seats) > 1 else wording.phrase("{} loses.", seats[0])
    if outcome.is_for_score and state.game.rules.rank:
        return wording.phrase("The final score is {}.", outcome.scores[0])
    if outcome.is_for_score:
        return wording.phrase("Nobody wins or loses.")
    if len(outcome.winners) == 1:
        return wording.phrase("{} wins.", winners)
    if outcome.is_tie:
        return wording.phrase("{} share first place.", winners)
    if len(outcome.winners) == len(seats):
        return wording.phrase("Everybody wins.")
    return wording.phrase("{} win together.", winners)


def names(wording: Wording) -> list[str]:
    """By seat. An automa goes by its label."""
    return [wording.seat(seat + 1) for seat in range(len(wording.seats))]


def places(state: InnerState) -> list[tuple[str, int, int]]:
    """From first to last: a prefix such as "1. " if places are worth showing, the seat from 0, and its score."""
    outcome, has_places = state.outcome(), is_ranked(state)
    in_order = sorted((rank, seat) for seat, rank in enumerate(outcome.ranks))
    return [(f"{rank}. " if has_places else "", seat, outcome.scores[seat]) for rank, seat in in_order]


def is_ranked(state: InnerState) -> bool:
    """Whether places are worth showing: there are none within one team, or once everybody has lost."""
    return not (state.game.rules.one_team or state.outcome().is_lost)
