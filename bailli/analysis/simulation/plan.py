"""What a study plays. Game n depends on the plan and on n alone, so any process may play it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from bailli.bots.lookahead import lasting_partners
from bailli.bots.seated import SeatedBot
from bailli.bots.specs import LEARNERS, THINKERS, check, learner_settings, split, with_setting
from bailli.core.history import Moved
from bailli.core.inner_game import InnerGame
from dsl import limits
from dsl.diagnostics import counted
from interpreter import chance

if TYPE_CHECKING:
    from bailli.bots.learning.trained import Trained


@dataclass(frozen=True)
class Version:
    """A game, a variant or a value of an option, under the name that the results give it.

    The player under test follows its `strategy`. `trained` has the bots that it needs, by their setting of `file`.
    One value of a swept field has a `base`, whose bot its own starts from.
    """

    name: str
    game: InnerGame
    strategy: str | None = None
    base: InnerGame | None = None
    trained: tuple[tuple[str, "Trained"], ...] = ()

    def hand_over_bots(self) -> None:
        """So that a bot is the same in every process, and on machines that have never seen its file."""
        for file, trained in self.trained:
            from bailli.bots.learning.supply import hand_over  # noqa: PLC0415 (NumPy and numba are slow to import)

            hand_over(self.game, file, trained)


class Playtest(NamedTuple):
    file: str
    moves: tuple[Moved, ...]


@dataclass(frozen=True)
class LeftOut:
    """A file among the saves that is not counted."""

    file: str
    reason: str


@dataclass(frozen=True)
class Plan:
    """Every version plays every seed. Those after the first are compared with the first.

    `focus` is the kind and the name of the member whose field is swept. With `playtests`, those are the games.
    """

    versions: tuple[Version, ...]
    games: int
    bots: tuple[str, ...] = ("random",)
    seed: int = 0
    most_decisions: int = limits.DECISIONS
    occupants: bool = False
    measures: tuple[str, ...] = ()
    focus: tuple[str, str] | None = None
    playtests: tuple[Playtest, ...] = ()
    left_out: tuple[LeftOut, ...] = ()

    @property
    def players(self) -> int:
        return self.versions[0].game.players

    @property
    def seats(self) -> Sequence[str]:
        """The players, then the automas of the version that has most."""
        return max((version.game.wording.seats for version in self.versions), key=len)

    @property
    def is_random(self) -> bool:
        return set(self.bots) == {"random"}

    @property
    def looks_ahead(self) -> bool:
        """Whether one of the built-in bots searches ahead, which the native back end speeds up."""
        return any(self.kind_of(spec) in (*THINKERS, "expert") for spec in self.bots)

    def kind_of(self, spec: str) -> str:
        """The name of the bot that chooses. Empty for a user's bot that has a learner's name."""
        name = split(spec, self.strategies)[0].partition(":")[0].strip()
        return "" if name in LEARNERS and learner_settings(spec, self.strategies) is None else name

    @property
    def tests_a_strategy(self) -> bool:
        return any(version.strategy for version in self.versions)

    @cached_property
    def runs(self) -> int:
        """The networks that were trained apart. The games go to each in turn, unless the bots name theirs."""
        learners = [learner_settings(spec, self.strategies) for spec in self.bots if self.kind_of(spec) in LEARNERS]
        if all("run" in (settings or {}) for settings in learners):
            return 1
        return min((len(each.about.runs) for version in self.versions for _, each in version.trained), default=1)

    def run_of(self, number: int) -> int:
        """From 0. It changes once the bots have gone round the table."""
        return number // self.players % self.runs

    def tested_seat(self, number: int) -> int:
        """The first bot's, from 0."""
        return number % self.players

    def followers(self, version: Version, number: int) -> set[int]:
        """The seats that follow its strategy, from 0: the tested one and its partners."""
        seats = lasting_partners(version.game, self.tested_seat(number) + 1) if version.strategy else ()
        return {seat - 1 for seat in seats}

    def as_played(self, spec: str, number: int) -> str:
        settings = learner_settings(spec, self.strategies)
        is_free = settings is not None and "run" not in settings
        return with_setting(spec, self.strategies, f"run={self.run_of(number) + 1}") if is_free else spec

    @property
    def strategies(self) -> Collection[str]:
        return self.versions[0].game.rules.strategies

    @property
    def distinct_bots(self) -> list[str]:
        return list(dict.fromkeys(self.bots))

    def seed_of(self, number: int) -> int:
        return chance.number(self.seed, number)

    def seating(self, number: int) -> list[str]:
        """The bots by seat. The last bot fills the empty seats, and all move one seat along for each game.

        So every game has the same bots, and no seat faces weaker rivals than another.
        """
        players, last = self.players, len(self.bots) - 1
        return [self.bots[min((seat - number) % players, last)] for seat in range(players)]

    def check_seating(self) -> None:
        """Raises `ValueError`. It makes no bot, so it trains none."""
        if stray := next((spec for spec in self.bots if "=" in spec.partition(":")[0]), None):
            raise ValueError(f"`{stray}` is a setting, not a bot: join it to its bot with a colon")
        if len(self.bots) > self.players:
            seats = counted(self.players, "seat")
            raise ValueError(f"there are {len(self.bots)} bots for {seats}: name fewer, or add --players")
        for version in self.versions:
            for spec in self.distinct_bots:
                check(spec, version.game)

    def check_bots(self) -> None:
        """Raises `ValueError`."""
        for version in self.versions:
            version.hand_over_bots()
            for spec in self.distinct_bots:
                try:
                    SeatedBot(spec, version.game, 0)
                except ValueError:
                    raise
                except Exception as error:  # a user's bot may fail in any way
                    raise ValueError(f"cannot make `{spec}`: {type(error).__name__}: {error}") from error

    def identity(self) -> dict[str, object]:
        """All that decides how game n is played and counted, as JSON data."""
        return {
            "rules": [version.game.rules.fingerprint for version in self.versions],
            "options": [version.game.options for version in self.versions],
            "players": self.players,
            "bots": list(self.bots),
            "seed": self.seed,
            "limit of decisions": self.most_decisions,
            "counting of occupants": self.occupants,
            # A file from before these existed has none of them.
            "measures": list(self.measures) or None,
            "strategies": [version.strategy for version in self.versions] if self.tests_a_strategy else None,
        }
