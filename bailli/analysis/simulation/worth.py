"""What the trials of a study with `learned` add up to: what each member is worth, and which habits stall the game."""

from dataclasses import dataclass

from bailli.analysis.simulation import intervals
from bailli.analysis.simulation.counts import Histograms
from bailli.analysis.simulation.intervals import RISK, Estimate, total
from bailli.analysis.simulation.uses import labels
from bailli.core.inner_game import InnerGame
from dsl.types import kind_of


@dataclass(frozen=True)
class Worth:
    """Of a member, through one action. `offers` counts the players who could have taken it, at least once in a game.

    The rest is of the players who took it, in `replays` games that were played again with it forbidden to them: how
    often they won with it, and how much more they won and led than without.
    """

    kind: str
    member: str
    action: str
    label: str
    offers: int
    take_rate: Estimate
    replays: int
    win_rate: Estimate
    wins_gained: Estimate
    lead_gained: Estimate


@dataclass(frozen=True)
class Stall:
    """In how many of its tries a game would not end. `way` is "alone" or "together" if one player or all took the one
    action whenever they could, and "in a rut" if all made fixed choices, which came to repeat these actions."""

    way: str
    actions: list[str]
    games: int
    tries: int


def worths(game: InnerGame, found: Histograms) -> list[Worth]:
    """The greatest first."""
    label_of = labels(game, filter(kind_of, game.rules.domains))
    listed = []
    for use in sorted(measure[1:] for measure, seats in found.items() if measure[0] == "offered" and seats):
        offers, replays = total(found["offered", *use]), sum(found["worth_with", *use].values())
        taken, won = intervals.rate(total(found["taken", *use]), offers), total(found["worth_with", *use])
        wins, lead = (intervals.difference(found[word, *use], replays, RISK) for word in ("worth_wins", "worth_lead"))
        (kind, member, action), win_rate = use, intervals.rate(won, replays)
        wins = intervals.within(intervals.RateChange, wins)
        listed.append(Worth(kind, member, action, label_of[kind, member], offers, taken, replays, win_rate, wins, lead))
    has_scores = bool(game.rules.rank)
    return sorted(listed, key=lambda each: -((each.lead_gained if has_scores else each.wins_gained).low or -(10**9)))


def stalls(found: Histograms) -> list[Stall]:
    tried = sorted((measure[1:], games) for measure, games in found.items() if measure[0] == "stall")
    ruts = sorted((measure[1:], games) for measure, games in found.items() if measure[0] == "rut")
    listed = [
        *(Stall("alone" if alone else "together", [name], total(n), sum(n.values())) for (name, alone), n in tried),
        *(Stall("in a rut", list(actions), total(games), total(found["ruts",])) for actions, games in ruts),
    ]
    return [stall for stall in listed if stall.games]
