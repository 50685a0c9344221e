"""Print a process's peak memory in MB after some random games, and again after ten times as many.

`python -m benchmarks.memory GAME PLAYERS GAMES`. It is a program of its own so that no peer is imported.
"""

import resource
import sys
from pathlib import Path

import bailli


def peak_megabytes() -> float:
    if sys.platform == "darwin":
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    # On Linux, ru_maxrss starts from the parent's peak, which includes the peers.
    fields = dict(line.split(":", 1) for line in Path("/proc/self/status").read_text().splitlines())
    return int(fields["VmHWM"].split()[0]) * 1024 / 1e6


def main(name: str, players: str, games: str) -> None:
    game = bailli.load(name, int(players))
    for seed, count in enumerate((int(games), 10 * int(games))):
        game.playouts(count, seed)
        print(peak_megabytes())


if __name__ == "__main__":
    main(*sys.argv[1:])
