"""The measures that follow from how a game ended, scores aside. Games end in few ways, so each is worked out once."""

import functools
from collections.abc import Iterator
from typing import NamedTuple

from bailli.analysis.simulation.counts import SHARED_BASE, Measure, as_bits
from bailli.analysis.simulation.one_game import FINISHED


class End(NamedTuple):
    """As in `Played`. `seating` has the bots, and no automas."""

    order: tuple[int, ...]
    winner: int | None
    winners: tuple[int, ...]
    teams: tuple[str, ...]
    is_lost: bool
    seating: tuple[str, ...]


class Ending(NamedTuple):
    """`wins` and `groups` have values. `scores` and `bots` have the seats whose scores they take, or add up."""

    wins: list[tuple[Measure, int]]
    groups: list[tuple[Measure, int]]
    scores: list[tuple[Measure, int]]
    bots: list[tuple[Measure, int]]
    speaks_for_a_team: list[bool]  # by seat; partners have the same score


@functools.lru_cache(maxsize=1024)
def ending(end: End, seats: int) -> Ending:
    firsts = {label: end.teams.index(label) for label in end.teams}
    scores: list[tuple[Measure, int]] = [(("seat_score", seat), seat) for seat in range(seats)]
    scores += [(("position_score", place), seat) for place, seat in enumerate(end.order)]
    scores += [(("team_score", label), seat) for label, seat in firsts.items()]
    return Ending(
        [(measure, 1) for measure in dict.fromkeys(_wins(end))],
        list(_groups(end)),
        scores,
        [(("bot_score", bot), seat) for seat, bot in enumerate(end.seating)],
        [not firsts or seat in firsts.values() for seat in range(seats)],
    )


def _wins(end: End) -> Iterator[Measure]:
    yield (FINISHED,)
    yield from [("lost" if end.is_lost else "tied",)] if end.winner is None else _standings(end, end.winner)
    yield from (("shared", *measure) for seat in end.winners for measure in _standings(end, seat))
    if end.teams and len(labels := {end.teams[seat] for seat in end.winners}) == 1:
        yield "team_wins", *labels


def _standings(end: End, seat: int) -> list[Measure]:
    """What a win of this seat counts for."""
    position = [("position", end.order.index(seat))] if seat in end.order else []
    bot = [("bot", end.seating[seat])] if seat < len(end.seating) else []
    return [("seat", seat), *bot, *position]


def _groups(end: End) -> Iterator[tuple[Measure, int]]:
    """`counts.groups` reads the measures "bot_seats"."""
    yield ("shared", "winners"), as_bits(end.winners)
    for label in dict.fromkeys(end.teams):
        members = {seat for seat, own in enumerate(end.teams) if own == label}
        yield ("team", label), as_bits(members)
        yield ("team_firsts", label), int(not members.isdisjoint(end.winners))
    for bot in dict.fromkeys(end.seating):
        held = {seat for seat, sitter in enumerate(end.seating) if sitter == bot}
        yield ("bot_seats", bot), 2 * len(held) + (end.winner in held)
        yield ("shared", "bot_seats", bot), SHARED_BASE * len(held) + len(held.intersection(end.winners))
