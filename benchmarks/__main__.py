"""Measure speed and memory, and print a Markdown table. The exit status is 1 if a target is missed."""

import argparse
import gc
import os
import platform
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path

from benchmarks import workloads as work
from benchmarks.large_decks import write_deck
from benchmarks.measuring import Result, Sampler, Target, released
from benchmarks.table import memory_of_a_table

_COLUMNS = {"Measure": 62, "bailli": 12, "Peer": 10, "Result": 8, "Spread": 13, "Target": 13, "Met": 6}


def tic_tac_toe(sampler: Sampler) -> Iterator[Result]:
    yield sampler.speed(
        "tic-tac-toe decisions, against OpenSpiel's python_tic_tac_toe",
        work.playouts("tic_tac_toe", 2, batch=2000),
        work.open_spiel_playouts("python_tic_tac_toe", batch=100),
        Target("at least", 10),
    )


def caylus(sampler: Sampler) -> Iterator[Result]:
    yield _against_catanatron(sampler, "caylus", 4, Target("at least", 3))
    yield sampler.speed(
        "caylus decisions through `state.play`, against Catanatron",
        work.move_by_move("caylus", 4),
        work.catanatron_playouts(),
        None,
    )


def copy(sampler: Sampler) -> Iterator[Result]:
    yield sampler.speed(
        "caylus `state.copy()`, against Catanatron's",
        work.copies("caylus", 4),
        work.catanatron_copies(),
        Target("at least", 10),
    )


def check(sampler: Sampler) -> Iterator[Result]:
    with tempfile.TemporaryDirectory() as folder:
        yield sampler.cost(
            "`bailli check` of an edited variant, against three imports",
            work.checking_an_edit(Path(folder)),
            work.python("-c", "import lark, pydantic, networkx"),
            Target("at most", 2),
        )


def test(sampler: Sampler) -> Iterator[Result]:
    with released() as folder:
        yield replace(sampler, clock=time.perf_counter).cost(
            "`bailli test caylus` on two cores, against the first release",
            work.on_two_cores(Path.cwd(), "test", "caylus"),
            work.on_two_cores(folder, "test", "caylus"),
            Target("at most", 0.4),
        )


def simulate(sampler: Sampler) -> Iterator[Result]:
    yield sampler.speed(
        "random `simulate` of caylus, 4 players, against `playouts`",
        work.study("caylus", 4, range(1000, 3000)),
        work.native_playouts("caylus", 4, 2000, unit="games"),
        Target("at least", 0.5),
    )
    yield sampler.speed(
        "its first 200 games, whose stories are told, against the same",
        work.study("caylus", 4, range(200)),
        work.native_playouts("caylus", 4, 2000, unit="games"),
        None,
    )


def deck(sampler: Sampler) -> Iterator[Result]:
    sampler = replace(sampler, repeats=min(3, sampler.repeats))
    with tempfile.TemporaryDirectory() as few, tempfile.TemporaryDirectory() as many:
        small, large = (str(write_deck(Path(folder), n).with_stem("deck")) for folder, n in ((few, 500), (many, 5000)))
        title, compiling = "compiling 5,000 cards to machine code, against", work.native_compiling(large)
        yield sampler.cost(f"{title} 500", compiling, work.native_compiling(small), Target("at most", 12))
        yield sampler.cost(
            f"{title} `check`", compiling, work.python("-m", "bailli", "check", large), Target("under", 20)
        )
        yield Result(
            "a table of 5,000 cards, peak memory", "", "", memory_of_a_table(large), " MB", Target("under", 400)
        )


def variant(sampler: Sampler) -> Iterator[Result]:
    yield sampler.cost(
        "loading caylus_aid, against loading caylus",
        work.loading("caylus_aid"),
        work.loading("caylus"),
        Target("at most", 1.3),
    )


def charterstone(sampler: Sampler) -> Iterator[Result]:
    yield _against_catanatron(sampler, "charterstone", 4, Target("at least", 1))


def princes(sampler: Sampler) -> Iterator[Result]:
    yield _against_catanatron(sampler, "princes", 2, Target("at least", 1))


def memory(sampler: Sampler) -> Iterator[Result]:
    games = max(1, round(200 * sampler.seconds))
    for name, players in (("caylus", 5), ("charterstone", 6), ("princes", 2)):
        command = [sys.executable, "-m", "benchmarks.memory", name, str(players), str(games)]
        early, blocks_before, late, blocks = map(float, subprocess.check_output(command).split())
        yield Result(f"{name} peak memory, {players} players", "", "", late, " MB", Target("under", 150))
        title = f"{name} growth of that peak, from {games:,} games to {11 * games:,}"
        yield Result(title, "", "", late - early, " MB", Target("under", 1))
        title = f"{name} allocations kept by each further game"
        yield Result(title, "", "", max(0, blocks - blocks_before) / (10 * games), "", Target("under", 0.1))


def native(sampler: Sampler) -> Iterator[Result]:
    classics = {"tic_tac_toe": 4, "connect_four": 12, "breakthrough": 4.5, "othello": 9, "hex": 4}
    for name, times in classics.items():
        batch = 50_000 if name in ("tic_tac_toe", "connect_four") else 1000
        yield sampler.speed(
            f"native {name} games, against OpenSpiel's C++",
            work.native_playouts(name, 2, batch, unit="games"),
            work.open_spiel_rollouts(name, batch),
            Target("at least", times),
        )
    yield sampler.speed(
        "native caylus decisions, 4 players, against Catanatron",
        work.native_playouts("caylus", 4, 2000, unit="decisions"),
        work.catanatron_playouts(),
        Target("at least", 100),
    )
    with released() as folder:
        yield sampler.cost(
            "compiling caylus, against the first release's `check caylus`",
            work.native_compiling("caylus"),
            work.python("-m", "bailli", "check", "caylus", folder=folder),
            Target("at most", 5),
        )
    yield _native_memory("caylus", 5)
    yield _native_memory("charterstone", 6)


def more_classics(sampler: Sampler) -> Iterator[Result]:
    for name, players, batch, peer in (
        ("chess", 2, 100, work.open_spiel_rollouts),
        ("dots_and_boxes", 2, 50_000, work.open_spiel_rollouts),
        ("hearts", 4, 5000, work.open_spiel_bot_games),
        ("euchre", 4, 10_000, work.open_spiel_bot_games),
        ("hanabi", 2, 10_000, work.open_spiel_bot_games),
    ):
        yield sampler.speed(
            f"native {name} games, against OpenSpiel's C++",
            work.native_playouts(name, players, batch, unit="games"),
            peer(name, batch),
            Target("at least", 1),
        )
        yield _native_memory(name, players, games=min(batch, 1000))


def _native_memory(name: str, players: int, games: int = 1000) -> Result:
    with tempfile.TemporaryDirectory() as empty_cache:
        command = [sys.executable, "-m", "benchmarks.memory", name, str(players), str(games), "native"]
        output = subprocess.check_output(command, env=os.environ | {"XDG_CACHE_HOME": empty_cache})
    title = f"native {name} peak memory with compiling, {players} players"
    return Result(title, "", "", float(output.split()[2]), " MB", Target("under", 400))


def _against_catanatron(sampler: Sampler, name: str, players: int, target: Target) -> Result:
    title = f"{name} decisions, {players} players, against Catanatron"
    return sampler.speed(title, work.playouts(name, players, batch=10), work.catanatron_playouts(), target)


BENCHMARKS: dict[str, Callable[[Sampler], Iterator[Result]]] = {
    benchmark.__name__: benchmark
    for benchmark in (
        native,
        more_classics,
        tic_tac_toe,
        caylus,
        charterstone,
        princes,
        copy,
        variant,
        check,
        test,
        simulate,
        deck,
        memory,
    )
}


def _print_row(*cells: str) -> None:
    padded = (cell.ljust(width) for cell, width in zip(cells, _COLUMNS.values(), strict=True))
    print(f"| {' | '.join(padded)} |", flush=True)


def _print_result(result: Result) -> None:
    target = result.target
    _print_row(
        result.title,
        result.ours,
        result.peer,
        _rounded(result.figure) + result.unit,
        " to ".join(map(_rounded, result.spread or ())),
        f"{target.relation} {target.bound:g}{result.unit}" if target else "none",
        "" if target is None else "MISSED" if result.is_missed else "yes",
    )


def _rounded(figure: float) -> str:
    return f"{figure:.2g}" if 0 < figure < 0.01 else f"{figure:.{0 if figure >= 100 else 1 if figure >= 10 else 2}f}"


def main() -> int:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"of {', '.join(BENCHMARKS)}; by default, all")
    parser.add_argument("--repeats", type=int, default=7, help="pairs of samples for each ratio (default: 7)")
    parser.add_argument("--seconds", type=float, default=0.5, help="CPU time of one sample (default: 0.5)")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.names if name not in BENCHMARKS]:
        parser.error(f"there is no benchmark {unknown[0]!r}: choose from {', '.join(BENCHMARKS)}")
    if arguments.repeats < 1 or not 0 < arguments.seconds <= 600:
        parser.error("--repeats must be 1 or more, and --seconds above 0 and at most 600")
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    # Otherwise every collection walks all that the peers imported, and charges it to whoever is running.
    gc.freeze()

    peers = ", ".join(f"{name} {version(name)}" for name in ("open_spiel", "catanatron"))
    print(f"Python {platform.python_version()} on {platform.system()} {platform.machine()}; {peers}\n")
    _print_row(*_COLUMNS)
    _print_row(*("-" * width for width in _COLUMNS.values()))
    sampler, missed = Sampler(arguments.repeats, arguments.seconds), 0
    for name in arguments.names or BENCHMARKS:
        for result in BENCHMARKS[name](sampler):
            _print_result(result)
            missed += result.is_missed
    return int(missed > 0)


if __name__ == "__main__":
    sys.exit(main())
