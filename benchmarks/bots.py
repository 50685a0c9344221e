"""Measure how well the bots play, and print a Markdown table. The exit status is 1 if a target is missed."""

import argparse
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

import bailli
from bailli import bots
from bailli.analysis.simulation import intervals, summary_text


class Row(NamedTuple):
    title: str
    result: str
    target: str = "none"
    is_met: bool = True


class Match:
    """One bot against copies of another, taking each seat in turn."""

    def __init__(self, game: bailli.Game, ours: str, theirs: str, games: int) -> None:
        self.title = f"{game.name}: `{ours}` against {game.players - 1} `{theirs}`"
        self.games, self.wins = games, 0
        self.scores: list[int] = []
        self.best_rivals: list[int] = []
        self.actions: list[Counter[str]] = []
        # Compiling is no part of the time of a game.
        bots.decide(bots.make(ours, game, 0), game.start())
        began = time.process_time()
        for number in range(games):
            self._play(game, ours, theirs, number)
        self.seconds = (time.process_time() - began) / games

    def _play(self, game: bailli.Game, ours: str, theirs: str, number: int) -> None:
        state, seat = game.start(seed=1000 + number), number % game.players
        seated = [bots.make(ours if s == seat else theirs, game, 100 * number + s) for s in range(game.players)]
        self.actions.append(Counter())
        while (mover := state.to_move) is not None:
            move = bots.decide(seated[mover], state)
            self.actions[-1][move.action] += mover == seat
            state.play(move)
        ranks, scores = state.ranks(), state.scores()
        self.wins += ranks[seat] == 1 and ranks.count(1) == 1
        self.scores.append(scores.pop(seat))
        self.best_rivals.append(max(scores))

    def row(self, percent: int | None = None) -> Row:
        ours, theirs = (sum(scores) / self.games for scores in (self.scores, self.best_rivals))
        rate = summary_text.interval(intervals.rate(self.wins, self.games), is_rate=True)
        result = f"won {self.wins} of {self.games} ({rate}); mean score {ours:.1f}, best rival {theirs:.1f}"
        row = Row(self.title, f"{result}; {self.seconds:.2f} s a game")
        return row._replace(target=f"{percent}%", is_met=100 * self.wins >= percent * self.games) if percent else row


def caylus_random(size: float) -> Iterator[Row]:
    yield Match(bailli.load("caylus", players=4), "mcts", "random", _scaled(60, size)).row(95)


def caylus_greedy(size: float) -> Iterator[Row]:
    game = bailli.load("caylus", players=4)
    yield Match(game, "greedy", "random", _scaled(100, size)).row()
    match = Match(game, "mcts", "greedy", _scaled(40, size))
    yield match.row(51)
    for action in ("build", "deliver"):
        counts = [actions[action] for actions in match.actions]
        result = f"{sum(counts) / match.games:.1f} a game; in {sum(map(bool, counts))} of {match.games} games"
        yield Row(f"caylus: `{action}` by `mcts` in that match", result, "1 a game", sum(counts) >= match.games)


def tic_tac_toe(size: float) -> Iterator[Row]:
    """The rival tries every reply at every turn."""
    game, seeds = bailli.load("tic_tac_toe"), _scaled(2, size)

    def ranks(state: bailli.State, bot: bots.Bot, seat: int) -> Iterator[int]:
        if state.is_over:
            yield state.ranks()[seat]
            return
        for move in [bots.decide(bot, state)] if state.to_move == seat else state.moves():
            after = state.copy()
            after.play(move)
            yield from ranks(after, bot, seat)

    found = [r for n in range(2 * seeds) for r in ranks(game.start(), bots.make("mcts", game, n), n % 2)]
    title = f"tic_tac_toe: `mcts` against every line of play, both seats, {seeds} seeds"
    yield Row(title, f"lost {found.count(2)} of {len(found)}", "no loss", 2 not in found)


def connect_four(size: float) -> Iterator[Row]:
    """OpenSpiel's C++ bot, with the settings of its own example: `uct_c` 2, one rollout a leaf, and its solver on."""
    import pyspiel

    game, peer, games, iterations = (
        bailli.load("connect_four"),
        pyspiel.load_game("connect_four"),
        _scaled(100, size),
        500,
    )
    columns = {move: column for column, move in enumerate(game.start().moves())}
    outcomes: Counter[float] = Counter()
    for number in range(games):
        seat, state, mirror = number % 2, game.start(), peer.new_initial_state()
        ours = bots.make(f"mcts:iterations={iterations}", game, number)
        theirs = pyspiel.MCTSBot(
            peer, pyspiel.RandomRolloutEvaluator(1, number), 2, iterations, 1000, True, number, False
        )
        while not state.is_over:
            move = bots.decide(ours, state) if state.to_move == seat else list(columns)[theirs.step(mirror)]
            state.play(move)
            mirror.apply_action(columns[move])
        assert mirror.is_terminal()
        outcomes[mirror.returns()[seat]] += 1
    title = f"connect_four: `mcts` against OpenSpiel's MCTS, {iterations} iterations each"
    result = f"won {outcomes[1]}, drew {outcomes[0]}, lost {outcomes[-1]}"
    # Between equals, wins less losses have a standard deviation of the root of their sum.
    is_met = outcomes[-1] - outcomes[1] <= 2 * (outcomes[1] + outcomes[-1]) ** 0.5
    yield Row(title, result, "not behind beyond noise", is_met)


def secrets(size: float) -> Iterator[Row]:
    yield Match(bailli.load("kuhn_poker"), "ismcts:iterations=200", "random", _scaled(400, size)).row()
    goofspiel = bailli.load("goofspiel", options={"cards": 8})
    yield Match(goofspiel, "ismcts:iterations=500", "random", _scaled(40, size)).row()
    yield Match(bailli.load("examples/deck_builder/deck_builder.rules"), "ismcts", "greedy", _scaled(4, size)).row()


def charterstone(size: float) -> Iterator[Row]:
    game = bailli.load("charterstone", players=3)
    for bot in ("mcts", "ismcts"):
        yield Match(game, bot, "greedy", _scaled(3, size)).row()


def _scaled(count: int, size: float) -> int:
    return max(1, round(count * size))


BENCHMARKS: dict[str, Callable[[float], Iterator[Row]]] = {
    benchmark.__name__: benchmark
    for benchmark in (caylus_random, caylus_greedy, tic_tac_toe, connect_four, secrets, charterstone)
}


def main() -> int:
    parser = argparse.ArgumentParser("python -m benchmarks.bots", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"of {', '.join(BENCHMARKS)}; by default, all")
    parser.add_argument("--size", type=float, default=1, help="multiplies the number of games (default: 1)")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.names if name not in BENCHMARKS]:
        parser.error(f"there is no benchmark {unknown[0]!r}: choose from {', '.join(BENCHMARKS)}")
    if not 0 < arguments.size <= 1000:
        parser.error("--size must be above 0 and at most 1000")
    print("| Match | Result | Target | Met |\n|---|---|---|---|")
    missed = 0
    for name in arguments.names or BENCHMARKS:
        for row in BENCHMARKS[name](arguments.size):
            met = "" if row.target == "none" else "yes" if row.is_met else "MISSED"
            print(f"| {row.title} | {row.result} | {row.target} | {met} |", flush=True)
            missed += not row.is_met
    return int(missed > 0)


if __name__ == "__main__":
    sys.exit(main())
