"""Train bots from nothing, measure how well they play, and print a Markdown table.

The exit status is 1 if a target is missed. All of it takes hours on two cores, nearly all of which is the time that
`mcts` and `ismcts` think.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import bailli
from bailli import bots
from bailli.analysis.simulation import intervals, summary_text
from benchmarks.bots import Row

CORES = 2

RUNS = 3


class Settings(NamedTuple):
    """A bot that is already in `folder` is not trained again."""

    folder: Path
    seconds: float
    games: int


def command(*arguments: object) -> dict:
    done = subprocess.run([sys.executable, "-m", "bailli", *map(str, arguments), "--json"], stdout=subprocess.PIPE)
    return json.loads(done.stdout)


def trained(name: str, players: int, settings: Settings) -> str:
    """The setting that names the bot."""
    path = settings.folder / f"{name}-{players}.bot"
    if not path.exists():
        command(
            "train", name, "--players", players, "--fresh", "--seconds", settings.seconds, "--jobs", CORES, "-o", path
        )
    return f"file={path}"


class Played(NamedTuple):
    has_won: bool
    score: int
    best_rival: int
    seconds: list[float]  # of processor time for each move that had a choice: ours, and then the rivals'


@cache
def _loaded(name: str, players: int) -> bailli.Game:
    return bailli.load(name, players)


def _play(name: str, players: int, ours: str, theirs: str, number: int) -> Played:
    """Our bot takes each seat in turn, and each of its runs. A shared first place is not a win."""
    game, seat = _loaded(name, players), number % players
    ours += f":run={number // players % RUNS + 1}" if "file=" in ours else ""
    bots.decide(bots.make(ours, game, 0), game.start())  # compiling is no part of a move's time
    seated = [bots.make(ours if s == seat else theirs, game, 100 * number + s) for s in range(players)]
    state, times = game.start(seed=1000 + number), ([], [])
    while (mover := state.to_move) is not None:
        began, has_choice = time.process_time(), len(state.moves()) > 1
        move = bots.decide(seated[mover], state)
        times[mover != seat].extend([time.process_time() - began] * has_choice)
        state.play(move)
    ranks, scores = state.ranks(), state.scores()
    seconds = [statistics.fmean(each or [0]) for each in times]
    return Played(ranks[seat] == 1 and ranks.count(1) == 1, scores.pop(seat), max(scores), seconds)


def match(name: str, players: int, ours: str, theirs: str, games: int, share: float | None = None) -> tuple[Row, float]:
    """Also gives the ratio of our time for a move to theirs."""
    with ProcessPoolExecutor(CORES) as pool:
        played = list(pool.map(partial(_play, name, players, ours, theirs), range(games)))
    wins = sum(game.has_won for game in played)
    result = f"won {wins} of {games} ({summary_text.interval(intervals.rate(wins, games), is_rate=True)})"
    if len({game.score for game in played}) > 2:
        score, rival = (statistics.fmean(game[part] for game in played) for part in (1, 2))
        result += f"; mean score {score:.1f}, best rival {rival:.1f}"
    ratio = sum(game.seconds[0] for game in played) / sum(game.seconds[1] for game in played)
    row = Row(
        f"{name}: `{ours.partition(':')[0]}` against {players - 1} `{theirs}`",
        f"{result}; {ratio:.2g}x their time a move",
    )
    return row._replace(target=f"{share:.1%}", is_met=wins >= share * games) if share else row, ratio


def caylus(settings: Settings) -> Iterator[Row]:
    file = trained("caylus", 4, settings)
    yield match("caylus", 4, f"learned:{file}", "mcts", settings.games, 0.65)[0]
    row, ratio = match("caylus", 4, f"expert:{file}", "mcts", settings.games, 0.9)
    yield row._replace(target="90%, in no more time", is_met=row.is_met and ratio <= 1)


def caylus_copies(settings: Settings) -> Iterator[Row]:
    """Speed is that of whole studies, less the time to start. Those of `learned` also replay and probe their games."""
    spec = f"learned:{trained('caylus', 4, settings)}"

    def study(bot: str, games: int) -> dict:
        return command("simulate", "caylus", "--players", 4, "--bots", bot, "--games", games, "--jobs", CORES)

    found = study(spec, 30 * settings.games)
    score = found["scores"]["mean"]["value"]
    by_run = ", ".join(f"{each:.1f}" for each in found["trust"]["scores_by_run"])
    yield Row("caylus: `learned` among its copies", f"mean score {score:.1f} (by run: {by_run})", "80", score >= 80)
    for use in (use for use in found["actions"] if use["action"] in ("make_residence", "build_prestige")):
        share = use["games_used"]["value"]
        result = f"{use['uses_per_game']['value']:.1f} a game; in {share:.0%} of games"
        yield Row(f"caylus: `{use['action']}` in those games", result, "most games", share > 0.5)
    longer = study(spec, 100 * settings.games)
    ours = (longer["games"] - found["games"]) / (longer["seconds"] - found["seconds"])
    with ProcessPoolExecutor(CORES) as pool:
        began, games = time.perf_counter(), 2 * CORES
        list(pool.map(partial(_play, "caylus", 4, "mcts", "mcts"), range(games)))
        theirs = games / (time.perf_counter() - began)
    result = f"{ours:.0f} against {theirs:.2f}: {ours / theirs:,.0f}x"
    yield Row("caylus: games a second in a study, against `mcts`", result, "300x", ours >= 300 * theirs)


def against_the_better(
    name: str, players: int, rival: str, has_learned_target: bool, settings: Settings
) -> Iterator[Row]:
    file = trained(name, players, settings)
    yield match(name, players, f"learned:{file}", rival, settings.games, 1 / players if has_learned_target else None)[0]
    yield match(name, players, f"expert:{file}", rival, settings.games, 1.5 / players)[0]


def rivals(settings: Settings) -> Iterator[Row]:
    """Which of the two is the better at each game."""
    for name, players, _ in RIVALS:
        yield match(name, players, "ismcts", "mcts", settings.games // 4)[0]


def hanabi(settings: Settings) -> Iterator[Row]:
    spec = f"learned:{trained('hanabi', 2, settings)}"
    found = command("simulate", "hanabi", "--players", 2, "--bots", spec, "--games", 10 * settings.games)
    score, by_run = (
        found["scores"]["mean"]["value"],
        ", ".join(f"{each:.1f}" for each in found["trust"]["scores_by_run"]),
    )
    yield Row("hanabi: two `learned`", f"mean score {score:.1f} (by run: {by_run})", "15", score >= 15)


RIVALS = [("charterstone", 2, "ismcts"), ("hearts", 4, "ismcts"), ("connect_four", 2, "mcts")]
MEASURES: dict[str, Callable[[Settings], Iterator[Row]]] = {
    "caylus": caylus,
    "caylus_copies": caylus_copies,
    **{name: partial(against_the_better, name, *rest, name != "connect_four") for name, *rest in RIVALS},
    "rivals": rivals,
    "hanabi": hanabi,
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(MEASURES)}; by default, all")
    parser.add_argument("--seconds", type=float, default=280, help="of each training, which leaves time to start")
    parser.add_argument("--games", type=int, default=100, help="of each match")
    parser.add_argument("--folder", type=Path, help="keep the bots here, and use those that are there")
    asked = parser.parse_args()
    if unknown := set(asked.names) - set(MEASURES):
        parser.error(f"there is no benchmark {', '.join(sorted(unknown))}")
    print("| Measure | Result | Target |\n|---|---|---|")
    missed = 0
    with tempfile.TemporaryDirectory() as folder:
        settings = Settings(asked.folder or Path(folder), asked.seconds, asked.games)
        for row in (row for name in asked.names or MEASURES for row in MEASURES[name](settings)):
            missed += not row.is_met
            print(f"| {row.title} | {row.result} | {row.target}{'' if row.is_met else ': **missed**'} |", flush=True)
    return int(bool(missed))


if __name__ == "__main__":
    sys.exit(main())
