"""Any game as an OpenSpiel game. Importing this also registers it, as `bailli(game=NAME)`."""

from __future__ import annotations

import functools
import json
import operator
from collections.abc import Callable, Mapping
from typing import Any

from bailli.adapters.extra import needing_extra

with needing_extra("OpenSpiel", "openspiel"):
    import numpy as np
    import pyspiel

from bailli.adapters import game_strings
from bailli.adapters.episodes import Episode, Terms, checked_game
from bailli.adapters.recollection import Recollection, longest_small_game
from bailli.adapters.rewards import Basis, Rewards
from bailli.bots.turn import Turn
from bailli.core.history import Moved
from bailli.core.information import Recall
from bailli.core.inner_state import InnerState
from bailli.core.public import Game, State, inner_state
from dsl import limits
from interpreter import secrecy

__all__ = ["wrap"]

_UNSET = limits.SMALLEST_NUMBER  # OpenSpiel's parameters cannot be None
_DEFAULTS = game_strings.DEFAULTS | {
    "rewards": "rank",
    "lowest_score": _UNSET,
    "highest_score": _UNSET,
    "score_sum": _UNSET,
    "most_decisions": limits.DECISIONS,
    "local_names": _UNSET,
    "recalled_moves": _UNSET,
}
_Kind = pyspiel.GameType
# Solvers walk the same tree thousands of times, so its first nodes are kept. A node is charged for its slots and,
# since its players' information grows with it, for its depth.
_ROOM = 500_000
_CHARGE_FOR_DEPTH = 20


def wrap(
    game: Game,
    *,
    rewards: Basis = "rank",
    score_range: tuple[int, int] | None = None,
    score_sum: int | None = None,
    most_decisions: int = limits.DECISIONS,
    local_names: bool | None = None,
    recalled_moves: int | None = None,
) -> pyspiel.Game:
    """A sequential game with explicit chance, which ends in a draw after `most_decisions` actions of the players.

    Returns go by rank, from -1 to 1, or are the scores, whose range the rules or `score_range` must give.
    `score_sum` promises that the scores always add up to it, which some solvers require.
    `local_names` says whether observations have them. By default they do if one holds a random pick.
    `recalled_moves` is how many moves the information-state tensor has room for. Without it, OpenSpiel is told that
    there is no such tensor, though a small game gives one when asked.
    """
    terms = Terms(checked_game(game), Rewards(game, rewards, score_range, score_sum), most_decisions, local_names)
    return SpielGame({} if recalled_moves is None else {"recalled_moves": operator.index(recalled_moves)}, terms=terms)


def _terms_of(parameters: Mapping[str, Any]) -> Terms:
    given: dict[str, Any] = {**_DEFAULTS, **parameters}
    game, ends = game_strings.game_of(given), (given["lowest_score"], given["highest_score"])
    if ends[0] != _UNSET == ends[1]:
        raise ValueError("lowest_score needs highest_score")
    score_sum = None if given["score_sum"] == _UNSET else given["score_sum"]
    rewards = Rewards(game, given["rewards"], None if ends[1] == _UNSET else ends, score_sum)
    local_names = None if given["local_names"] == _UNSET else given["local_names"]
    return Terms(game, rewards, given["most_decisions"], local_names)


def _parameters_of(terms: Terms, recalled_moves: int) -> dict[str, Any]:
    rewards = terms.rewards
    own: dict[str, Any] = {"rewards": rewards.basis, "most_decisions": terms.most_decisions}
    own["recalled_moves"] = recalled_moves
    if terms.local_names is not None:
        own["local_names"] = int(terms.local_names)
    if rewards.basis == "score":
        own |= {"lowest_score": rewards.low, "highest_score": rewards.high, "score_sum": rewards.total}
    changed = {name: value for name, value in own.items() if value not in (None, _DEFAULTS[name])}
    return game_strings.parameters_of(terms.game) | changed


def _utility(rewards: Rewards) -> Any:
    kinds = _Kind.Utility
    if rewards.total is None:
        return kinds.IDENTICAL if rewards.is_common else kinds.GENERAL_SUM
    return kinds.CONSTANT_SUM if rewards.total else kinds.ZERO_SUM


def _kind(
    title: str, players: range, *, has_chance: bool, has_secrets: bool, has_recall: bool, utility: Any
) -> pyspiel.GameType:
    return _Kind(
        short_name="bailli",
        long_name=title,
        dynamics=_Kind.Dynamics.SEQUENTIAL,
        chance_mode=_Kind.ChanceMode.EXPLICIT_STOCHASTIC if has_chance else _Kind.ChanceMode.DETERMINISTIC,
        information=_Kind.Information.IMPERFECT_INFORMATION if has_secrets else _Kind.Information.PERFECT_INFORMATION,
        utility=utility,
        reward_model=_Kind.RewardModel.TERMINAL,
        max_num_players=players[-1],
        min_num_players=players[0],
        provides_information_state_string=True,
        provides_information_state_tensor=has_recall,
        provides_observation_string=True,
        provides_observation_tensor=True,
        parameter_specification=_DEFAULTS,
        default_loadable=False,
    )


class _Node:
    """A point of the game's tree, with what each viewer recalls there, once that has been asked."""

    def __init__(self, episode: Episode, *, is_kept: bool) -> None:
        self.episode, self.is_kept = episode, is_kept
        self.children: dict[int, _Node] = {}
        self.recalls: dict[int, Recall] = {}


class SpielGame(pyspiel.Game):  # type: ignore[misc]
    def __init__(self, params: Mapping[str, Any] | None = None, *, terms: Terms | None = None) -> None:
        self.terms = terms = terms or _terms_of(params or {})
        game, rewards, rules = terms.inner_game, terms.rewards, terms.inner_game.rules
        asked = (params or {}).get("recalled_moves", _UNSET)
        if asked != _UNSET:
            self._recollection = Recollection(terms, asked) if asked else None
        kind = _kind(
            game.title,
            range(rules.fewest_players, rules.most_players + 1),
            has_chance=bool(terms.outcomes.names),
            has_secrets=terms.has_secrets,
            # `rl_environment` takes this tensor if it is announced, and models were trained on the observation.
            has_recall=asked not in (_UNSET, 0),
            utility=_utility(rewards),
        )
        sizes = pyspiel.GameInfo(
            num_distinct_actions=max(1, len(terms.actions.names)),
            max_chance_outcomes=len(terms.outcomes.names),
            num_players=game.players,
            min_utility=rewards.low,
            max_utility=rewards.high,
            utility_sum=rewards.total,
            max_game_length=terms.most_decisions,
        )
        super().__init__(kind, sizes, _parameters_of(terms, asked))
        self.opening, self._room = _Node(Episode(terms, InnerState.begin(game, manual=True)), is_kept=True), _ROOM

    @functools.cached_property
    def _recollection(self) -> Recollection | None:
        moves = longest_small_game(self.terms.inner_game.machine)
        return Recollection(self.terms, moves) if moves else None

    def after(self, node: _Node, action: int) -> _Node:
        if not (child := node.children.get(action)):
            child = _Node(node.episode.after(action), is_kept=node.is_kept and self._room > 0)
            if child.is_kept:
                node.children[action], state = child, child.episode.state
                self._room -= len(state.position.slots) + _CHARGE_FOR_DEPTH * state.history.length
        return child

    def new_initial_state(self) -> SpielState:
        return SpielState(self)

    def max_chance_nodes_in_history(self) -> int:
        return self.terms.most_chance_steps if self.terms.outcomes.names else 0

    def make_py_observer(self, iig_obs_type: Any = None, params: Mapping[str, Any] | None = None) -> _Observer:
        if isinstance(iig_obs_type, Mapping):  # OpenSpiel passes the parameters alone when there is no type
            iig_obs_type, params = None, iig_obs_type
        if params:
            raise ValueError(f"an observer takes no parameters, but was given {params}")
        wanted = iig_obs_type or pyspiel.IIGObservationType(perfect_recall=False)
        return _Observer(self.terms, self._recollection if wanted.perfect_recall else None, wanted)

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (self.terms.game, self.get_parameters())


def _unpickle(game: Game, parameters: dict[str, Any]) -> SpielGame:
    """The game came with its rules, so no file is read."""
    return SpielGame(parameters | game_strings.parameters_of(game))


class _Progress:
    """A node, and the latest recalls on the way to it. It pickles as empty, since the history can be played again."""

    def __init__(self, node: _Node | None = None, recalls: Mapping[int, Recall] | None = None) -> None:
        self.node, self.recalls = node, dict(recalls or {})

    def recall(self, viewer: int) -> Recall:
        node = self.node
        assert node
        if viewer not in node.recalls:
            state = node.episode.state
            with state.running():
                node.recalls[viewer] = (self.recalls.get(viewer) or Recall(state, viewer)).up_to(state)
        self.recalls[viewer] = node.recalls[viewer]
        return self.recalls[viewer]

    def __deepcopy__(self, memo: dict[int, Any]) -> _Progress:
        return _Progress(self.node, self.recalls)

    def __reduce__(self) -> tuple[Any, ...]:
        return _Progress, ()


class SpielState(pyspiel.State):  # type: ignore[misc]
    def __init__(self, game: SpielGame) -> None:
        super().__init__(game)
        self._progress = _Progress(game.opening)

    @property
    def _node(self) -> _Node:
        if self._progress.node is None:
            game: SpielGame = self.get_game()
            self._progress.node = functools.reduce(game.after, self.history(), game.opening)
        return self._progress.node

    @property
    def _episode(self) -> Episode:
        return self._node.episode

    def current_player(self) -> int:
        episode = self._episode
        return int(pyspiel.PlayerId.TERMINAL) if episode.is_over else episode.seat - 1

    def is_terminal(self) -> bool:
        return self._episode.is_over

    def returns(self) -> list[float]:
        return self._episode.returns[:]

    def chance_outcomes(self) -> list[tuple[int, float]]:
        return self._episode.odds()

    def _legal_actions(self, player: int) -> list[int]:
        return self._episode.legal()

    def _apply_action(self, action: int) -> None:
        self._progress.node = self.get_game().after(self._node, action)

    def _action_to_string(self, player: int, action: int) -> str:
        terms = self._episode.terms
        names = (terms.outcomes if player == int(pyspiel.PlayerId.CHANCE) else terms.actions).names
        if not 0 <= action < len(names):
            raise ValueError(f"there is no action {action}: the ids go from 0 to {len(names) - 1}")
        return names[action]

    def __str__(self) -> str:
        """Every move, secret or not."""
        episode = self._episode
        seat = episode.state.game.wording.seat
        moves = [f"{seat(e.seat)}: {e.text}" for e in episode.state.history.entries() if isinstance(e, Moved)]
        return "\n".join([*moves, *(f"begun: {episode.table.names[action]}" for action in episode.spelled)])

    def bailli_state(self) -> State:
        """A copy of the game as it stands, with every secret."""
        return self._episode.public_state()

    def resample_from_infostate(self, player: int, sampler: Callable[[], float]) -> SpielState:
        """A state that the player to move cannot tell from this one, found as bailli's own bots find theirs."""
        episode = self._episode
        if episode.is_over or not episode.seat or player != episode.seat - 1:
            raise ValueError("only the player to move can resample a state")
        world = Turn(episode.public_state(), player).sample(int(sampler() * 2**53))
        if world is None:
            raise RuntimeError("no state that fits what the player has seen was found within the budget")
        twin: SpielState = self.get_game().new_initial_state()
        for entry in inner_state(world).history.entries():
            assert isinstance(entry, Moved)
            for action in twin._episode.steps_of(entry.code(twin._episode.state.position)):
                twin.apply_action(action)
        while twin._episode.spelled != episode.spelled:
            twin.apply_action(episode.spelled[len(twin._episode.spelled)])
        return twin


class _Observer:
    def __init__(self, terms: Terms, recollection: Recollection | None, wanted: Any) -> None:
        self._terms, self._recalls, self._is_public = terms, wanted.perfect_recall, wanted.public_info
        self._is_private = wanted.private_info == pyspiel.PrivateInfoType.SINGLE_PLAYER
        if wanted.private_info == pyspiel.PrivateInfoType.ALL_PLAYERS or (self._recalls and not self._is_public):
            raise ValueError(
                "an observer has the secrets of one player at most, and recalls only with public information"
            )
        self._recollection = recollection
        encoder = recollection if self._recalls else terms.encoder
        self.tensor = np.zeros(encoder.size, np.float32) if encoder else None
        self.dict = encoder.named(self.tensor) if encoder and self.tensor is not None else {}

    def set_from(self, state: SpielState, player: int) -> None:
        if self.tensor is None:
            raise ValueError(
                f"{self._terms.game.name} has no information-state tensor: give `recalled_moves`, the most moves that "
                "a game can have with those of chance, or use the observation tensor"
            )
        encoder, episode, viewer = self._terms.encoder, state._episode, self._viewer(state, player)
        position = episode.state.position
        self.tensor[: encoder.size] = encoder.encode(position, viewer, episode.spelled_by(viewer))
        if self._recollection:
            self._recollection.fill(self.tensor, state._progress.recall(viewer))
        elif not self._is_public:
            self.tensor[encoder.seen_by(secrecy.SPECTATOR, position)] = 0

    def string_from(self, state: SpielState, player: int) -> str:
        episode, viewer = state._episode, self._viewer(state, player)
        if not self._is_public:
            return self._secrets(episode, viewer)
        seen = (
            state._progress.recall(viewer).text
            if self._recalls
            else json.dumps(episode.state.view(player if viewer else None))
        )
        begun = [f"begun: {episode.table.names[action]}" for action in episode.spelled_by(viewer)]
        return "\n".join([seen, *begun, *["the game is cut short"] * episode.is_cut_short])

    def _secrets(self, episode: Episode, viewer: int) -> str:
        encoder, position = self._terms.encoder, episode.state.position
        own = encoder.seen_by(viewer, position) & ~encoder.seen_by(secrecy.SPECTATOR, position)
        tensor = encoder.encode(position, viewer, ())
        parts = {name: tensor[where][own[where]] for name, where in encoder.slices.items() if own[where].any()}
        return "\n".join(f"{name} = {values.astype(int).tolist()}" for name, values in parts.items())

    def _viewer(self, state: SpielState, player: int) -> int:
        return state._episode.state.viewer(player) if self._is_private else secrecy.SPECTATOR


pyspiel.register_game(
    _kind(
        "A game from bailli's rule files",
        range(1, limits.PLAYERS + 1),
        has_chance=True,
        has_secrets=True,
        has_recall=False,
        utility=_Kind.Utility.GENERAL_SUM,
    ),
    SpielGame,
)
