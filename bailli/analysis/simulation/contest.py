"""Who plays against whom in a study, which decides the wins that are worth telling."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from enum import StrEnum

from bailli.analysis.simulation.counts import Histograms
from bailli.analysis.simulation.intervals import total
from bailli.core.inner_game import InnerGame


class Contest(StrEnum):
    ALONE = "each alone"
    TEAMS = "teams"
    ONE_TEAM = "one team"
    LEVEL = "always level"


def contest_of(game: InnerGame, found: Histograms) -> Contest:
    """Rules that declare no teams may still tie their partners, so the results count too."""
    everyone, firsts = 2**game.engine.binding.players - 1, found["shared", "winners"]
    if everyone == 1 or game.rules.one_team:
        return Contest.ONE_TEAM
    if team_names(game, found):
        return Contest.TEAMS
    if game.rules.rank and set(firsts) == {everyone}:
        return Contest.LEVEL
    alone = sum(games for seats, games in firsts.items() if seats.bit_count() == 1)
    together = sum(games for seats, games in firsts.items() if seats.bit_count() > 1 and seats != everyone)
    return Contest.TEAMS if together > alone else Contest.ALONE


def common(contests: Collection[Contest]) -> Contest:
    """For versions that are compared. Shared wins can be told of any of them."""
    if len(distinct := set(contests)) == 1:
        return distinct.pop()
    return Contest.ALONE if distinct == {Contest.ALONE, Contest.LEVEL} else Contest.TEAMS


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
