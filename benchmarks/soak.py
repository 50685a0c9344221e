"""Play random games at every number of players, checking each invariant at each decision.

The exit status is 1 if the rules fail or a game does not end.
"""

import argparse
import sys
import tempfile
import time
from collections.abc import Iterator

import bailli
from bailli.core.errors import raising
from bailli.core.rulebook import read_rulebook
from bailli.core.shipped import shipped_games


def at_every_player_count(name: str) -> Iterator[bailli.Game]:
    with raising():
        rules = read_rulebook(name, ()).rules
    return (bailli.load(name, players) for players in range(rules.fewest_players, rules.most_players + 1))


def soak(game: bailli.Game, games: int, seed: int) -> bool:
    print(f"{game.name} for {game.players}: ", end="", flush=True)
    start = time.process_time()
    try:
        played = game.playouts(games, seed, invariants=True)
    except bailli.PlayError as error:
        with tempfile.NamedTemporaryFile(
            "w", encoding="utf-8", prefix=f"{game.name}_", suffix=".play", delete=False
        ) as file:
            file.write(error.playthrough)
        print(f"FAILED\n{error}\nTo see it again: bailli run {file.name}")
        return False
    counts = f"{played.games:,} games, {played.decisions:,} decisions, {played.unfinished:,} unfinished"
    print(f"{'FAILED, ' if played.unfinished else ''}{counts}, {time.process_time() - start:.1f} s")
    return not played.unfinished


def main() -> int:
    parser = argparse.ArgumentParser("python -m benchmarks.soak", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="GAME", help="names or paths; by default, every shipped game")
    parser.add_argument("--games", type=int, default=1000, help="at each number of players (default: 1000)")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    if arguments.games < 1:
        parser.error("--games must be 1 or more")
    outcomes = []
    for name in arguments.names or shipped_games():
        try:
            for game in at_every_player_count(name):
                outcomes.append(soak(game, arguments.games, arguments.seed))
        except bailli.RulesError as error:
            print(f"{name}: FAILED\n{error}")
            outcomes.append(False)
    print(f"{sum(outcomes)} passed, {len(outcomes) - sum(outcomes)} failed")
    return int(not all(outcomes))


if __name__ == "__main__":
    sys.exit(main())
