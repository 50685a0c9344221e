"""Print the peak memory in MB and the live allocations, after some random games and after ten times as many.

`python -m benchmarks.memory GAME PLAYERS GAMES [BACKEND]`. It is a program of its own so that no peer is imported.
"""

import gc
import resource
import sys
from pathlib import Path

import bailli


def peak_megabytes() -> float:
    if sys.platform == "darwin":
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    # On Linux, ru_maxrss starts from the parent's peak, which includes the peers.
    fields = dict(line.split(":", 1) for line in Path("/proc/self/status").read_text().splitlines())
    compiler = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    return (int(fields["VmHWM"].split()[0]) + compiler) * 1024 / 1e6


def main(name: str, players: str, games: str, backend: str = "python") -> None:
    game = bailli.load(name, int(players), backend=backend)
    for seed, count in enumerate((int(games), 10 * int(games))):
        game.playouts(count, seed)
        gc.collect()
        # A small leak would fit in the room that loading left free, and never move the peak.
        print(peak_megabytes(), sys.getallocatedblocks())


if __name__ == "__main__":
    main(*sys.argv[1:])
