"""Check a file that holds Caylus ten times over, under other names, and compare with a file that holds it once.

The exit status is 1 if that takes more than twelve times as long.
"""

import argparse
import gc
import re
import statistics
import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path

import bailli
from bailli.core.inner_game import InnerGame
from bailli.core.public import inner_game
from bailli.core.rulebook import Rulebook
from bailli.core.shipped import disk_finder
from dsl.check.functions import BUILT_IN

COPIES = 10
TARGET = 12
STAGES = ("setup", "play", "scoring")
PARTS = ("read, check and lint", "constants and boards", "lower", "whole")


def generated(copies: int) -> str:
    """Resources, tiles, boards, actions, invariants and translations are multiplied. The looks are left out."""
    rules = inner_game(bailli.load("caylus")).rules
    text = "\n".join(text for path, text in rules.texts.files.items() if not path.endswith("looks.rules"))
    text = re.sub(r"^(game|players|include|rank by|  caylus =) .*\n", "", text + "\n", flags=re.MULTILINE)
    text = re.sub(rf"^({'|'.join(STAGES)}):", r"phase \1:", text, flags=re.MULTILINE)
    labelled = re.findall(r'^  (\w+) = "', text, re.MULTILINE)
    names = {*rules.values, *rules.routines, *(storage.name for storage in rules.storages), *labelled, *STAGES}
    # These name the language's own moves and types, whatever else they name.
    names -= {"player", "players", "resource", "gain", "pick", "skip", "draw"}
    lines = ["game large", "players 2 to 5", "rank by me.points_0"]
    lines += [f"{stage}: do {', '.join(f'{stage}_{n}' for n in range(copies))}" for stage in STAGES]
    return "\n".join([*lines, *(_renamed(text, names, copy) for copy in range(copies))])


def _renamed(text: str, names: set[str], copy: int) -> str:
    text = re.sub(
        rf"take turns|(?<!\.)(?:{'|'.join(BUILT_IN)})\(|\w+",
        lambda word: f"{word[0]}_{copy}" if word[0] in names else word[0],
        text,
    )
    if copy:
        text = re.sub(r'^  (gain|pick|skip|draw) = ".*\n', "", text, flags=re.MULTILINE)
    return re.sub(r'"([^"\n]*)"', rf'"\1 {copy}"', text)


def seconds_to_check(path: Path) -> list[float]:
    """What `bailli check` does, in CPU time, for each of `PARTS`."""
    gc.collect()
    times = [time.process_time()]
    book = Rulebook.read([str(path)], disk_finder())
    times.append(time.process_time())
    games = [InnerGame(book, players) for players in range(2, 6)]
    times.append(time.process_time())
    games[-1].engine.program(traced=False)
    times.append(time.process_time())
    return [*(end - start for start, end in pairwise(times)), times[-1] - times[0]]


def main() -> int:
    parser = argparse.ArgumentParser("python -m benchmarks.large_files", description=__doc__)
    parser.add_argument("--repeats", type=int, default=3, help="the median of this many runs counts (default: 3)")
    repeats = max(1, parser.parse_args().repeats)
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"{copies}.rules") for copies in (1, COPIES)]
        for path, copies in zip(paths, (1, COPIES), strict=True):
            path.write_text(generated(copies), encoding="utf-8")
        print(f"{'':22}", *(f"{path.stat().st_size / 1000:6.0f} kB" for path in paths))
        runs = [[seconds_to_check(path) for path in paths] for _ in range(repeats)]
    for index, part in enumerate(PARTS):
        small, large = (statistics.median(run[size][index] for run in runs) for size in (0, 1))
        print(f"{part:22} {small:7.2f} s {large:7.2f} s {large / small:6.1f}x")
    print(f"target: at most {TARGET}x: {'met' if large <= TARGET * small else 'MISSED'}")
    return int(large > TARGET * small)


if __name__ == "__main__":
    sys.exit(main())
