"""Who plays against whom in a study, which decides the wins that are worth telling."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from enum import StrEnum

from bailli.analysis.simulation.counts import Histograms
from bailli.analysis.simulation.intervals import total
from bailli.core.inner_game import InnerGame
from dsl import model
from interpreter.outcome import can_be_lost, endings


class Contest(StrEnum):
    ALONE = "each alone"
    TEAMS = "teams"
    ONE_TEAM = "one team"
    LEVEL = "always level"

    @property
    def has_rivals(self) -> bool:
        return self in (Contest.ALONE, Contest.TEAMS)


@dataclass(frozen=True)
class Declared:
    """What the rules say of the end: `teams by`, `rank by`, and whether `end game` can give a win or a loss for all."""

    teams: bool
    score: bool
    wins: bool
    losses: bool


def declared(rules: model.Rules) -> Declared:
    wins = any(ending.winner or ending.verdict == "won" for ending in endings(rules))
    return Declared(bool(rules.team), bool(rules.rank), wins, can_be_lost(rules))


def contest_of(game: InnerGame, found: Histograms) -> Contest:
    """Rules that declare no teams may still tie their partners, so the results count too."""
    everyone, firsts = 2**game.engine.binding.players - 1, found["shared", "winners"]
    if everyone == 1 or game.rules.one_team:
        return Contest.ONE_TEAM
    if team_names(game, found):
        return Contest.TEAMS
    said = declared(game.rules)
    if said.score and not (said.wins or said.losses or any(game.rules.me in key.free for key in game.rules.rank)):
        return Contest.LEVEL
    alone = sum(games for seats, games in firsts.items() if seats.bit_count() == 1)
    together = sum(games for seats, games in firsts.items() if seats.bit_count() > 1 and seats != everyone)
    return Contest.TEAMS if together > alone else Contest.ALONE


def common(contests: Collection[Contest]) -> Contest:
    """For versions that are shown together: the first that suits any of them."""
    return next(each for each in (Contest.TEAMS, Contest.ALONE, Contest.ONE_TEAM, Contest.LEVEL) if each in contests)


def team_names(game: InnerGame, found: Histograms) -> dict[str, str]:
    """By the label of each declared team: its seats if they never vary, or else that label."""
    teams = {measure[1]: seats for measure, seats in found.items() if measure[0] == "team" and seats}
    if all(list(seats.values()) == [total(found["finished",])] for seats in teams.values()):
        by_first_seat = sorted(teams, key=lambda label: seats_in(*teams[label]))
        return {label: named(game, seats_in(*teams[label])) for label in by_first_seat}
    return {label: label for label in sorted(teams)}


def seats_that_tie(game: InnerGame, found: Histograms) -> list[list[int]]:
    """The seats, grouped by those that always come first together. Empty if no two do."""
    groups, count = defaultdict(list), game.engine.binding.players
    for seat in range(count):
        groups[tuple(seats >> seat & 1 for seats in found["shared", "winners"])].append(seat)
    return list(groups.values()) if len(groups) < count else []


def seats_in(bits: int) -> list[int]:
    return [seat for seat in range(bits.bit_length()) if bits >> seat & 1]


def named(game: InnerGame, seats: Iterable[int]) -> str:
    return " + ".join(game.wording.seats[seat] for seat in seats)
