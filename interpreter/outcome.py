"""Who has won, with whom, and whether everybody has lost. Every tool reads the end of a game from an `Outcome`."""

import functools
from collections.abc import Sequence
from typing import NamedTuple

from dsl import model
from interpreter import layout
from interpreter.layout import Layout

Key = tuple[int, ...]


class Outcome(NamedTuple):
    """Each list is by seat. Before the end, it tells how things stand. Partners have the same score, key and rank."""

    scores: list[int]
    keys: list[Key]  # whether `end game` named the team, then its values of `rank by`; higher is better
    teams: list[int]  # the first seat of each player's team, counted from 0
    is_lost: bool = False
    is_for_score: bool = False  # everyone plays together, or one plays alone, and the rules have given no verdict

    @property
    def ranks(self) -> list[int]:
        """One more than the number of players ahead. If everybody has lost, the game itself is ahead of them all."""
        first, in_order = 1 + self.is_lost, sorted(self.keys, reverse=True)
        return [first + in_order.index(key) for key in self.keys]

    @property
    def winners(self) -> list[int]:
        """The seats in first place, counted from 0."""
        best = max(self.keys)
        return [] if self.is_lost or self.is_for_score else [s for s, key in enumerate(self.keys) if key == best]

    @property
    def is_declared(self) -> bool:
        """Whether `end game` has said who wins, or that nobody does."""
        return self.is_lost or bool(max(self.keys)[0])

    @property
    def is_tie(self) -> bool:
        """Whether rivals share first place."""
        return len({self.teams[seat] for seat in self.winners}) > 1


def endings(rules: model.Rules) -> list[model.EndGame]:
    steps = (step for routine in rules.all_routines for step in model.statements_in(routine.body))
    return [step for step in steps if isinstance(step, model.EndGame)]


@functools.lru_cache(maxsize=32)
def can_be_lost(rules: model.Rules) -> bool:
    """A collection of winners may be empty."""
    return rules.names_several_winners or any(ending.verdict == "lost" for ending in endings(rules))


def outcome_of(state_layout: Layout, slots: Sequence[int], ranked: Sequence[int], teams: list[int]) -> Outcome:
    """`ranked` has the values of `rank by` for each seat in turn."""
    rules, verdict = state_layout.binding.rules, slots[layout.WINNER]
    width, flags = len(rules.rank), state_layout.winners
    named = [teams[verdict - 1]] if verdict > 0 else []
    if verdict == layout.SEVERAL_WIN:
        named = [team for seat, team in enumerate(teams) if slots[flags + seat]]
    columns = [ranked[key : len(teams) * width : width] for key in range(width)]
    keys: list[Key] = list(zip([team in named for team in teams], *columns, strict=True))
    if rules.has_teams:
        for seat, team in enumerate(teams):
            keys[team] = max(keys[team], keys[seat])
        keys = [keys[team] for team in teams]
    is_for_score = not verdict and (rules.one_team or len(teams) == 1)
    return Outcome([int(key[width > 0]) for key in keys], keys, teams, verdict == layout.NOBODY_WINS, is_for_score)
