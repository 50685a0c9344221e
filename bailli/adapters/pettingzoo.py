"""Any game as a PettingZoo environment in which the agents take turns."""

from __future__ import annotations

import operator
import secrets
from typing import Any

from bailli.adapters.extra import needing_extra

with needing_extra("PettingZoo", "pettingzoo"):
    import numpy as np
    from gymnasium import spaces
    from pettingzoo import AECEnv
    from pettingzoo.utils.wrappers import OrderEnforcingWrapper

from bailli.adapters.episodes import Episode, Terms, checked_game
from bailli.adapters.observations import Tensor
from bailli.adapters.rewards import Basis, Rewards
from bailli.core.inner_state import InnerState
from bailli.core.public import Game, State
from dsl import limits
from dsl.source import printable
from interpreter import chance

__all__ = ["env"]

_RENDER_MODES = ("ansi", "human")


def env(
    game: Game,
    *,
    rewards: Basis = "rank",
    score_range: tuple[int, int] | None = None,
    most_decisions: int = limits.DECISIONS,
    render_mode: str | None = None,
    local_names: bool | None = None,
) -> AECEnv:
    """An environment in which `player_0` has the first seat. A game is truncated after `most_decisions` steps.

    Rewards come at the end: by rank, from -1 to 1, or the scores, whose range the rules or `score_range` must give.
    `local_names` says whether observations have them. By default they do if the rules hold a `pick` in one.
    """
    terms = Terms(checked_game(game), Rewards(game, rewards, score_range, None), most_decisions, local_names)
    return OrderEnforcingWrapper(Environment(terms, render_mode))


class Environment(AECEnv):  # type: ignore[misc]
    def __init__(self, terms: Terms, render_mode: str | None = None) -> None:
        super().__init__()
        if render_mode is not None and render_mode not in _RENDER_MODES:
            raise ValueError(f'there is no render mode {render_mode!r}: use "ansi", "human" or None')
        self._terms, self.render_mode = terms, render_mode
        self.metadata = {"name": terms.game.name, "render_modes": list(_RENDER_MODES), "is_parallelizable": False}
        self.action_names = tuple(terms.actions.names)
        self.possible_agents = [f"player_{index}" for index in range(terms.game.players)]
        self._seats = {agent: seat for seat, agent in enumerate(self.possible_agents, 1)}
        self._ids = max(1, len(self.action_names))
        self.action_spaces: dict[str, spaces.Space[Any]] = {agent: spaces.Discrete(self._ids) for agent in self._seats}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(terms.encoder.low, terms.encoder.high, dtype=np.float32),
                action_mask=spaces.Box(0, 1, (self._ids,), np.int8),
            )
            for agent in self._seats
        }
        self._next_seed: int | None = None

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Chance is that of `game.start(seed)`. With no seed, one follows from the last, or is random at first."""
        if seed is None:
            seed = secrets.randbits(64) if self._next_seed is None else self._next_seed
        self._episode = Episode(self._terms, InnerState.begin(self._terms.inner_game, seed))
        self._next_seed = chance.number(~operator.index(seed), 0)
        self.agents = self.possible_agents[:]
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._skip_agent_selection = None
        self._lines_shown = 0
        self._publish()

    def step(self, action: int | None) -> None:
        """Raises `IllegalMove`, or `PlayError` if the rules fail. Either way nothing changes."""
        if self._episode.is_over:
            self._was_dead_step(action)
            return
        if action is None:
            raise ValueError(f"{self.agent_selection} is still playing, so its action cannot be None")
        self._episode = self._episode.after(action)
        self._publish()

    def _publish(self) -> None:
        """All agents finish together, and are paid only then, so no reward is ever left to clear."""
        episode = self._episode
        self.rewards = dict(zip(self.agents, episode.returns, strict=True))
        self.terminations = dict.fromkeys(self.agents, episode.state.is_over)
        self.truncations = dict.fromkeys(self.agents, episode.is_cut_short)
        self.agent_selection: str = self.agents[0 if episode.is_over else episode.seat - 1]
        self._accumulate_rewards()
        if self.render_mode == "human":
            self.render()

    def observe(self, agent: str) -> dict[str, Any]:
        episode, seat = self._episode, self._seats[agent]
        mask = np.zeros(self._ids, np.int8)
        if seat == episode.seat:
            mask[episode.legal()] = 1
        tensor = self._terms.encoder.encode(episode.state.position, seat, episode.spelled_by(seat))
        return {"observation": tensor, "action_mask": mask}

    def observation_parts(self, observation: Tensor) -> dict[str, Tensor]:
        """The array of an observation, split by name."""
        return self._terms.encoder.named(observation)

    def bailli_state(self) -> State:
        """A copy of the game as it stands, with every secret."""
        return self._episode.public_state()

    def render(self) -> str | None:
        """A spectator's log: all of it as text, or, for a human, the new lines printed."""
        if self.render_mode is None:
            return None
        lines = [printable(line) for line in self._episode.public_state().log()]
        if self.render_mode == "ansi":
            return "\n".join(lines)
        for line in lines[self._lines_shown :]:
            print(line)
        self._lines_shown = len(lines)
        return None

    def close(self) -> None:
        """There is nothing to release, but PettingZoo wants this of any environment that renders."""
