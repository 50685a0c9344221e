"""How `simulate` scales: two jobs against one, and memory from some games to ten times as many.

`python -m benchmarks.scaling`. It fails if a target is missed. It times the clock, so it needs two idle cores.
Virtual cores often share a real one, so it also measures the most that two processes can gain on this machine.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

_LEAST_SPEEDUP = 1.7
_MOST_GROWTH = 1.1
_GAMES_TO_COMPILE = 500


class Run(NamedTuple):
    seconds: float
    megabytes: float
    result: dict[str, object]


def simulate(arguments: list[str], games: int, jobs: int) -> Run:
    """The whole command, from its start to its exit, writing a row a game. The memory is its largest process's."""
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as output:
        files = ["--rows", os.path.join(folder, "rows.csv"), "--save-to", folder]
        sizes = ["--games", str(games), "--jobs", str(jobs)]
        began = time.perf_counter()
        process = subprocess.Popen(
            [sys.executable, "-m", "bailli", "simulate", *arguments, *sizes, *files], stdout=output
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds, process.returncode = time.perf_counter() - began, os.waitstatus_to_exitcode(status)
        if process.returncode:
            sys.exit(f"simulate ended with status {process.returncode}")
        output.seek(0)
        result = json.load(output)
    del result["seconds"]
    return Run(seconds, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6, result)


def side_by_side(arguments: list[str], games: int) -> float:
    """The seconds that two separate commands take, started together, each with one job and half of the games."""
    with ThreadPoolExecutor(2) as pool:
        return max(run.seconds for run in pool.map(lambda _: simulate(arguments, games // 2, 1), range(2)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--game", default="caylus")
    parser.add_argument("--players", default="4")
    parser.add_argument("--backend", default="native")
    parser.add_argument("--games", type=int, default=100_000, help="for memory: these, and a tenth of them")
    parser.add_argument("--timed-games", type=int, default=200_000, help="in each of the timed runs")
    parser.add_argument("--repeats", type=int, default=3, help="pairs of timed runs")
    given = parser.parse_args()
    if min(given.games // 10, given.timed_games // 2, given.repeats) < 1:
        parser.error("every run needs a game, and there must be a pair of timed runs")
    arguments = [given.game, "--players", given.players, "--backend", given.backend, "--json"]

    simulate(arguments, _GAMES_TO_COMPILE, 2)  # so that no measured run has to
    pairs, apart = [], []
    for _ in range(given.repeats):
        pairs.append([simulate(arguments, given.timed_games, jobs) for jobs in (1, 2)])
        apart.append(side_by_side(arguments, given.timed_games))
    one, two = (statistics.median(run.seconds for run in runs) for runs in zip(*pairs, strict=True))
    small, large = (simulate(arguments, games, 2).megabytes for games in (given.games // 10, given.games))

    print(f"{given.game}, {given.players} players, random bots, {pairs[0][0].result['backend']} back end")
    checks = {
        f"{given.timed_games:,} games: {one:.1f} s with one job, {two:.1f} s with two: {one / two:.2f}x, "
        f"target at least {_LEAST_SPEEDUP}x": one / two >= _LEAST_SPEEDUP,
        f"peak memory: {small:.1f} MB for {given.games // 10:,} games, {large:.1f} MB for {given.games:,}: "
        f"{large / small:.2f}x, target at most {_MOST_GROWTH}x": large / small <= _MOST_GROWTH,
        "one job and two give the same result": all(first.result == second.result for first, second in pairs),
    }
    for line, is_met in checks.items():
        print(f"{'met   ' if is_met else 'MISSED'}  {line}")
    ceiling = statistics.median(apart)
    print(f"        two separate commands, half of the games each: {ceiling:.1f} s: {one / ceiling:.2f}x")
    sys.exit(not all(checks.values()))


if __name__ == "__main__":
    main()
