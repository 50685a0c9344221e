"""Plant flaws in shipped games, and see whether a study with `learned` ranks each among its first three findings.

Each study runs as a designer would run it, with the training that it does by itself, in an empty cache. This prints a
Markdown table, in about twenty minutes on two cores. The exit status is 1 if a target is missed. It needs Linux.
"""

import argparse
import contextlib
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import psutil

from benchmarks.bots import Row

FIRST = 3
FEWEST_FOUND = 8
MOST_SECONDS, MOST_MEGABYTES = 600, 1000
PLAYERS = {"caylus": 4, "charterstone": 3, "hamlet": 3, "allotments": 2}


class Flaw(NamedTuple):
    """It is found if a finding of this kind has one of the names. With no names, any finding of the kind will do."""

    title: str
    game: str
    kind: str
    names: list[str]
    rules: str

    def is_among(self, findings: list[dict]) -> bool:
        return any(
            each["kind"] == self.kind and (not self.names or {*self.names} & {*each["names"]}) for each in findings
        )


FLAWS = [
    Flaw("the library scores 40", "caylus", "too strong", ["library"], "change building library: points = 40"),
    Flaw(
        "two steps: marble from the quarry sells dear at the market",
        "caylus",
        "too strong",
        ["neutral_quarry", "neutral_market"],
        """
resource marble
change building neutral_quarry:
  use: gain 1 stone + 1 marble
change building neutral_market:
  use:
    gain (12 * me.marble) points
    me.marble = 0
""",
    ),
    Flaw(
        "the gold mine gives 5 gold",
        "caylus",
        "too strong",
        ["gold_mine"],
        "change building gold_mine:\n  use: gain 5 gold",
    ),
    Flaw(
        "the tailor costs points to build",
        "caylus",
        "never worth taking",
        ["tailor"],
        "change building tailor:\n  points = 0\n  cost = 1 stone + 1 wood + 6 points",
    ),
    Flaw(
        "the bailiff moves only to follow the provost",
        "caylus",
        "stall",
        [],
        "replace define bailiff_pace = if provost > bailiff then 2 else 0",
    ),
    Flaw(
        "the Tile Works give 15 points",
        "charterstone",
        "too strong",
        ["tile_works"],
        "change card tile_works: gives = 15 points",
    ),
    Flaw("no last round", "charterstone", "stall", [], "replace define game_is_over = progress == hourglass"),
    Flaw("the chapel scores 15", "hamlet", "too strong", ["chapel"], "change building chapel: points = 15"),
    Flaw(
        "a free action that can be repeated",
        "hamlet",
        "stall",
        ["haggle"],
        "action haggle alongside pass: nothing",
    ),
    Flaw(
        "one bed is worth 12 as compost",
        "allotments",
        "too strong",
        ["leeks_square"],
        "after compost(b) if b.crop == leeks and b.shape == square.shape: gain 12 points",
    ),
]


class Studied(NamedTuple):
    findings: list[dict]
    seconds: float
    megabytes: float


def study(game: str, rules: str, folder: Path) -> Studied:
    """Memory is that of all its processes together, with what they share counted once, looked at twice a second."""
    path = folder / f"flawed_{len(list(folder.glob('*.rules')))}.rules"
    path.write_text(f"variant {path.stem} of {game}\n{rules}\n", encoding="utf-8")
    arguments = [str(path) if rules else game, "--players", str(PLAYERS[game]), "--bots", "learned", "--jobs", "2"]
    outputs = ["--json", "--report", str(path.with_suffix(".html")), "--save-to", str(folder / "saved")]
    began, environment = time.perf_counter(), os.environ | {"XDG_CACHE_HOME": str(folder / "cache")}
    command = [sys.executable, "-m", "bailli", "simulate", *arguments, *outputs]
    with path.with_suffix(".json").open("w+b") as output:
        process, peak = psutil.Popen(command, stdout=output, stderr=subprocess.DEVNULL, env=environment), 0
        while process.poll() is None:
            with contextlib.suppress(psutil.Error):
                peak = max(peak, sum(each.memory_full_info().pss for each in (process, *process.children())))
            time.sleep(0.5)
        output.seek(0)
        return Studied(json.load(output)["findings"], time.perf_counter() - began, peak / 1e6)


def rows(flaws: list[Flaw], folder: Path):
    found = 0
    for game in dict.fromkeys(flaw.game for flaw in flaws):
        own, unchanged = [flaw for flaw in flaws if flaw.game == game], study(game, "", folder).findings
        raised = [flaw.title for flaw in own if flaw.is_among(unchanged)]
        result = f"raises {', '.join(raised) or 'none of its flaws'}, in {len(unchanged)} findings"
        yield Row(f"{game}, unchanged", result, "none", not raised)
        for flaw in own:
            studied = study(game, flaw.rules, folder)
            ranks = [rank for rank, finding in enumerate(studied.findings, 1) if flaw.is_among([finding])]
            found += bool(ranks and ranks[0] <= FIRST)
            yield Row(
                f"{game}: {flaw.title}", f"finding {ranks[0]} of {len(studied.findings)}" if ranks else "not found"
            )
            if flaw is FLAWS[0]:
                result = f"{studied.seconds:.0f} s, in {studied.megabytes:.0f} MB"
                is_met = studied.seconds <= MOST_SECONDS and studied.megabytes < MOST_MEGABYTES
                yield Row("that variant, from its file to its report", result, "10 minutes, 1 GB", is_met)
    if flaws == FLAWS:
        yield Row(
            "among the first three findings", f"{found} of {len(flaws)}", str(FEWEST_FOUND), found >= FEWEST_FOUND
        )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", metavar="GAME", help=f"any of {', '.join(PLAYERS)}; by default, all")
    parser.add_argument("--folder", type=Path, help="keep the variants, the bots and the reports here")
    asked, missed = parser.parse_args(), 0
    print("| Flaw | Result | Target |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for row in rows(
            [flaw for flaw in FLAWS if flaw.game in (asked.games or PLAYERS)], asked.folder or Path(folder)
        ):
            missed += not row.is_met
            print(f"| {row.title} | {row.result} | {row.target}{'' if row.is_met else ': **missed**'} |", flush=True)
    return int(bool(missed))


if __name__ == "__main__":
    sys.exit(main())
