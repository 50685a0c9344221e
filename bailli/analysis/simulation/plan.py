"""What a study plays. Game n depends on the plan and on n alone, so any process may play it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from bailli.bots.seated import SeatedBot
from bailli.bots.specs import THINKERS, split
from bailli.core.inner_game import InnerGame
from dsl import limits
from dsl.diagnostics import counted
from interpreter import chance


@dataclass(frozen=True)
class Version:
    """A game, a variant or a value of an option, under the name that the results give it."""

    name: str
    game: InnerGame


@dataclass(frozen=True)
class Plan:
    """Every version plays every seed. Those after the first are compared with the first."""

    versions: tuple[Version, ...]
    games: int
    bots: tuple[str, ...] = ("random",)
    seed: int = 0
    most_decisions: int = limits.DECISIONS
    occupants: bool = False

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
        return any(split(spec, self.strategies)[0].partition(":")[0] in THINKERS for spec in self.bots)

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

    def check_bots(self) -> None:
        """Raises `ValueError`."""
        if stray := next((spec for spec in self.bots if "=" in spec.partition(":")[0]), None):
            raise ValueError(f"`{stray}` is a setting, not a bot: join it to its bot with a colon")
        if len(self.bots) > self.players:
            seats = counted(self.players, "seat")
            raise ValueError(f"there are {len(self.bots)} bots for {seats}: name fewer, or add --players")
        for version in self.versions:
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
        }
