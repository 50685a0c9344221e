"""Search one game at one number of players, and summarise what was done."""

from bailli.analysis.deep.clock import Clock
from bailli.analysis.deep.endless import EndlessGameSearch
from bailli.analysis.deep.exhaustive import ExhaustiveSearch
from bailli.analysis.deep.guided import GuidedSearch
from bailli.analysis.deep.random_games import RandomGames
from bailli.analysis.deep.referee import Referee
from bailli.core.inner_game import InnerGame
from dsl.diagnostics import Code, Faulty, counted

_FEWEST_FOLLOWING_SECONDS = 3.0


class Search:
    """Its figures hold at any moment, so an interrupted search can still be reported."""

    def __init__(self, game: InnerGame) -> None:
        self.game = game
        self.referee: Referee | None = None
        self._fails_at_once = False
        self._exhaustive: ExhaustiveSearch | None = None
        self._is_judged = False
        self._guided: GuidedSearch | None = None
        self._random: RandomGames | None = None
        self._follower: EndlessGameSearch | None = None

    def run(self, whole: Clock, share: float) -> None:
        """Compiling counts against the time, but the game is always played for at least as long as compiling took."""
        clock = whole.share(share)
        referee = self.referee = Referee(self.game)
        try:
            start = referee.start()
        except Faulty as error:
            referee.note(error.diagnostics[0], None)
            self._fails_at_once = True
            return
        compiling = clock.spent
        clock = clock.share(1, at_least=min(compiling, max(1.0, whole.left)))
        self._exhaustive = ExhaustiveSearch(referee, start)
        self._exhaustive.run(clock.share(0.1))
        if self._exhaustive.may_complete:
            self._exhaustive.run(clock.share(0.5))
        self._exhaustive.find_trap()
        self._is_judged = True
        if self.is_exhaustive:
            return
        # Following a game that may be endless comes before the other searches.
        self._follower = EndlessGameSearch(referee, start, whole.share(1, at_least=_FEWEST_FOLLOWING_SECONDS))
        self._guided = GuidedSearch(referee, start, self._follower)
        # The plain program has to be compiled too, which a short search would not win back.
        self._guided.run(clock.share(0.7 if clock.left > 2 * compiling else 1))
        self._random = RandomGames(referee, start, self._follower, self._guided.moves)
        self._random.run(clock)

    @property
    def is_exhaustive(self) -> bool:
        return self._fails_at_once or bool(self._exhaustive and self._exhaustive.is_complete and self._is_judged)

    @property
    def is_proved(self) -> bool:
        return self._is_faultless and not self._misreads_a_pile

    @property
    def _is_faultless(self) -> bool:
        return self.is_exhaustive and self.referee is not None and not self.referee.findings

    @property
    def _misreads_a_pile(self) -> bool:
        """Then the game that was searched is not the one that its author has in mind."""
        return any(warning.code is Code.NO_ORDER for warning in self.game.rules.warnings)

    def to_json(self) -> dict[str, object]:
        return {
            "players": self.game.players,
            "exhaustive": self.is_exhaustive,
            "proved": self.is_proved,
            "positions": self._exhaustive.positions if self._exhaustive else 0,
            "steered_moves": self._guided.moves if self._guided else 0,
            "random_games": self._random.games if self._random else 0,
            "backend": self._random.backend if self._random else None,
        }

    def summary(self) -> str:
        return f"{counted(self.game.players, 'player')}: {self._outcome()}"

    def _outcome(self) -> str:
        if self._fails_at_once:
            return "the game fails before its first move"
        if not self._exhaustive or not self.referee:
            return "not played"
        positions, faults = counted(self._exhaustive.positions, "position"), len(self.referee.findings)
        if self.is_proved:
            return (
                f"proved: nothing fails in any position ({self._exhaustive.positions:,}), and the game can always end"
            )
        if self._is_faultless:
            return (
                f"no fault in any position ({self._exhaustive.positions:,}), but that is no proof: "
                f"the rules count on an order that a pile does not have ({Code.NO_ORDER})"
            )
        found = counted(faults, "fault") if faults else "no fault"
        if self.is_exhaustive:
            return f"{found} in a search of every position ({self._exhaustive.positions:,})"
        work = [f"the first {positions}"]
        if self._guided and self._guided.moves:
            work.append(counted(self._guided.moves, "steered move"))
        if self._random and self._random.games:
            work.append(f"{counted(self._random.games, 'random game')} ({self._random.backend} back end)")
        said = f"{found} in {', '.join(work)}; there are more positions"
        if self._follower and self._follower.undecided and not self.referee.has_found_endless:
            said += f"; one game was still going after {counted(self._follower.undecided, 'move')} when time ran out"
        return said
