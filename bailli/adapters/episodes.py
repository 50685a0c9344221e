"""A game as both adapters play it: one action id at a time, up to a cap."""

from __future__ import annotations

import operator
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from bailli.adapters.actions import ActionTable, Spelling
from bailli.adapters.observations import Encoder
from bailli.adapters.rewards import Rewards
from bailli.core.errors import IllegalMove
from bailli.core.inner_state import InnerState
from bailli.core.public import Game, State, inner_game
from dsl import limits
from interpreter.engine import MoveCode
from interpreter.secrecy import has_secrets

_Candidate = tuple[Spelling, MoveCode, int]


class Terms:
    """What is fixed before play begins: the game, its action ids, its observations and its rewards."""

    def __init__(self, game: Game, rewards: Rewards, most_decisions: int, local_names: bool | None) -> None:
        self.game, self.rewards, self.most_decisions = game, rewards, operator.index(most_decisions)
        self.local_names = None if local_names is None else bool(local_names)
        self.inner_game = inner = inner_game(game)
        if not 1 <= self.most_decisions <= limits.STEPS_IN_A_GAME:
            raise ValueError(f"most_decisions must be from 1 to {limits.STEPS_IN_A_GAME:,}, not {most_decisions}")
        self.most_chance_steps = max(self.most_decisions, limits.DECISIONS)
        self.actions = ActionTable(inner.machine, of_chance=False)
        self.outcomes = ActionTable(inner.machine, of_chance=True)
        self.has_secrets = has_secrets(inner.engine)
        spelled_ids = len(self.actions.names) if self.actions.spells_in_parts else 0
        self.encoder = Encoder(inner.engine, spelled_ids, has_secrets=self.has_secrets, local_names=self.local_names)

    def __deepcopy__(self, memo: dict[int, Any]) -> Terms:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return Terms, (self.game, self.rewards, self.most_decisions, self.local_names)


def checked_game(game: Game) -> Game:
    if not isinstance(game, Game):
        raise TypeError(f"an adapter takes a game from bailli.load, not {type(game).__name__}")
    return game


class Episode:
    """One point of a game. It never changes: `after` gives the next point.

    When a move takes several ids, `spelled` holds those that have been taken so far.
    """

    def __init__(
        self, terms: Terms, state: InnerState, spelled: Spelling = (), decisions: int = 0, chance_steps: int = 0
    ) -> None:
        self.terms, self.state, self.spelled = terms, state, spelled
        self._decisions, self._chance_steps = decisions, chance_steps
        self.seat = state.position.seat
        """From 1, or 0 for chance."""
        is_spent = decisions >= terms.most_decisions if self.seat else chance_steps >= terms.most_chance_steps
        self.is_cut_short = is_spent and not state.is_over
        self.is_over = is_spent or state.is_over
        if state.is_over:
            self.returns = terms.rewards.of_finished(state)
        else:
            self.returns = terms.rewards.of_unfinished() if is_spent else [0.0] * terms.game.players

    @property
    def table(self) -> ActionTable:
        return self.terms.actions if self.seat else self.terms.outcomes

    @cached_property
    def _branches(self) -> dict[int, list[_Candidate]]:
        """By each id that is legal now, in order: the moves that it leads to, with their weights."""
        if self.is_over:
            return {}
        branches: dict[int, list[_Candidate]] = {}
        spell, done = self.table.spelling, len(self.spelled)
        for move, weight in Counter(self.state.position.moves).items():
            if (spelling := spell(move))[:done] == self.spelled:
                branches.setdefault(spelling[done], []).append((spelling, move, weight))
        return dict(sorted(branches.items()))

    def public_state(self) -> State:
        return State(self.terms.game, self.state.copy())

    def legal(self) -> list[int]:
        return list(self._branches)

    def odds(self) -> list[tuple[int, float]]:
        weights = {action: sum(weight for *_, weight in moves) for action, moves in self._branches.items()}
        total = sum(weights.values())
        return [(action, weight / total) for action, weight in weights.items()]

    def spelled_by(self, seat: int) -> Spelling:
        """Others learn nothing of a move until it is made."""
        return self.spelled if seat and seat == self.seat else ()

    def after(self, action: int) -> Episode:
        """Take one id. If it begins a longer move, also take the following ids that leave no choice."""
        action = operator.index(action)
        if action not in self._branches:
            raise self._refusal(action)
        moves = self._branches[action]
        counts = (self._decisions + (self.seat > 0), self._chance_steps + (self.seat == 0))
        if len(moves) > 1:
            shared = len(self.spelled) + 1
            while len({spelling[shared] for spelling, *_ in moves}) == 1:
                shared += 1
            return Episode(self.terms, self.state, moves[0][0][:shared], *counts)
        state = self.state.copy()
        state.play(state.game.notation.move(state.position, moves[0][1]))
        return Episode(self.terms, state, (), *counts)

    def steps_of(self, move: MoveCode) -> Iterator[int]:
        """The ids that are still to be taken to make a legal move."""
        spelling, episode = self.table.spelling(move), self
        while episode.state is self.state:
            yield (action := spelling[len(episode.spelled)])
            episode = episode.after(action)

    def _refusal(self, action: int) -> IllegalMove:
        names = self.table.names
        if self.is_over:
            return IllegalMove(f"action {action}", "the game is over")
        if not 0 <= action < len(names):
            return IllegalMove(f"action {action}", f"the ids go from 0 to {len(names) - 1}")
        return IllegalMove(names[action], f"action {action} is not legal now")
