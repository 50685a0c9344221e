"""What a study plays. Game n depends on the plan and on n alone, so any process may play it."""

from dataclasses import dataclass

from bailli import bots
from bailli.game import Game
from dsl import limits
from interpreter import chance


@dataclass(frozen=True)
class Version:
    """A game, a variant or a value of an option, under the name that the results give it."""

    name: str
    game: Game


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
    def is_random(self) -> bool:
        return set(self.bots) == {"random"}

    @property
    def distinct_bots(self) -> list[str]:
        return list(dict.fromkeys(self.bots))

    def seed_of(self, number: int) -> int:
        return chance.number(self.seed, number)

    def seating(self, number: int) -> list[str]:
        """The bots by seat. They move one seat along from each game to the next."""
        return [self.bots[(seat - number) % len(self.bots)] for seat in range(self.players)]

    def check_bots(self) -> None:
        """Raises `ValueError`."""
        if len(self.bots) > self.players:
            raise ValueError(f"there are {len(self.bots)} bots for {self.players} seats: name fewer, or add --players")
        for version in self.versions:
            for spec in self.distinct_bots:
                try:
                    bots.make(spec, version.game, 0)
                except ValueError:
                    raise
                except Exception as error:  # a user's bot may fail in any way
                    raise ValueError(f"cannot make `{spec}`: {type(error).__name__}: {error}") from error

    def identity(self) -> dict[str, object]:
        """All that decides how game n is played and counted, as JSON data."""
        return {
            "rules": [version.game._rulebook.rules.fingerprint for version in self.versions],
            "options": [version.game.options for version in self.versions],
            "players": self.players,
            "bots": list(self.bots),
            "seed": self.seed,
            "limit of decisions": self.most_decisions,
            "counting of occupants": self.occupants,
        }
