"""Fuzz rule files or playthroughs with atheris (`pip install atheris`). Bad input may only give diagnostics.

Arguments after the target go to libFuzzer, such as -max_total_time=600, or a saved input to run again.
Each distinct crash is saved in the current folder, and the exit status is then 1.
"""

import argparse
import contextlib
import hashlib
import os
import random
import re
import sys
import tempfile
import traceback
from collections.abc import Callable, Iterator
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["bailli", "dsl", "interpreter"], enable_loader_override=False):
    from bailli.bots.seated import SeatedBot
    from bailli.core.errors import RulesError
    from bailli.core.inner_game import InnerGame
    from bailli.core.inner_state import InnerState
    from bailli.core.log import narrate
    from bailli.core.playthroughs.loader import ScenarioLoader
    from bailli.core.playthroughs.runner import Runner
    from bailli.core.playthroughs.script import read_script
    from bailli.core.rulebook import Rulebook
    from dsl import limits
    from dsl.diagnostics import Faulty
    from dsl.finder import Finder
    from dsl.source import Memory, Unreadable, decode
    from interpreter.views import REFEREE

ROOT = Path(__file__).resolve().parent.parent
SMALL_GAMES = ("hamlet", "pig", "kuhn_poker", "goofspiel", "tic_tac_toe", "hex", "othello", "breakthrough")
BASES = {f"{name}.rules": (ROOT / "games" / name / f"{name}.rules").read_text("utf-8") for name in SMALL_GAMES}
LONGEST_SEED = 5000
TOKEN = re.compile(r'\w+|"|[^\w\s]+|\s+')
ODD_TOKENS = ["0", "-1", "2147483647", "none", "nothing", "[]", "me", "this", "original", "yes", "players", "?"]
RULEBOOKS: dict = {}


def rule_seeds() -> Iterator[str]:
    yield from BASES.values()
    yield (ROOT / "games/hamlet/hamlet_winter.rules").read_text("utf-8")
    for path in sorted((ROOT / "tests/interpreter/behaviour").glob("*.cases")):
        shared, *cases = re.split(r"^(?=# case: )", path.read_text("utf-8"), flags=re.MULTILINE)
        for text in (shared + case for case in cases):
            usual = {"game ": "game trial", "players ": "players 2", "play:": "play: nothing"}
            yield "\n".join([text, *(line for start, line in usual.items() if f"\n{start}" not in f"\n{text}")])


def play_seeds() -> Iterator[str]:
    for name in SMALL_GAMES:
        for path in sorted((ROOT / "games" / name).rglob("*.play")):
            header, *scenarios = re.split(r"^(?=scenario )", path.read_text("utf-8"), flags=re.MULTILINE)
            yield from (header + scenario for scenario in scenarios or [""])


def try_rules(text: str) -> None:
    """Parse, check and lower both builds, then play a little."""
    book = Rulebook.read(["fuzzed.rules"], Finder(Memory(BASES | {"fuzzed.rules": text}), {}))
    game = InnerGame(book, backend="python")
    game.playouts(1, most_decisions=20)
    state = InnerState.begin(game, 0, manual=True, traced=True)
    for turn in range(10):
        state.view(0)
        if moves := state.moves():
            state.play(moves[turn % len(moves)])
    list(narrate(state, REFEREE, "en"))


def try_playthrough(text: str) -> None:
    finder = Finder(Memory(BASES | {"fuzzed.play": text}), {})
    for scenario in read_script("fuzzed.play", finder.provider)[:3]:
        game = ScenarioLoader(finder=finder, rulebooks=RULEBOOKS).game(scenario)
        list(narrate(Runner(game, scenario, SeatedBot).run(), REFEREE, "en"))


def mutator(seeds: list[str]) -> Callable[[bytes, int, int], bytes]:
    """Changing bytes seldom gets past the parser, so most changes are to words and lines."""
    lines = [line for seed in seeds for line in seed.split("\n") if line.strip()]

    def mutate(data: bytes, most_bytes: int, seed: int) -> bytes:
        chooser, text = random.Random(seed), data.decode(errors="replace")
        way, tokens = chooser.random(), TOKEN.findall(text)
        words = [index for index, token in enumerate(tokens) if token.strip()]
        if way < 0.1 or not words:
            return atheris.Mutate(data, most_bytes)
        if way < 0.7:
            at = chooser.choice(words)
            alike = [tokens[index] for index in words if tokens[index].isidentifier() == tokens[at].isidentifier()]
            foreign = TOKEN.findall(chooser.choice(lines))
            phrase = "".join(foreign[chooser.randrange(len(foreign)) :])
            tokens[at] = chooser.choice(chooser.choice([alike, alike, ODD_TOKENS, foreign, ["", phrase]]))
            return "".join(tokens).encode()[:most_bytes]
        own = text.split("\n")
        at = chooser.randrange(len(own))
        margin = own[at][: len(own[at]) - len(own[at].lstrip())]
        own[at : at + chooser.randrange(2)] = [margin + chooser.choice(chooser.choice([own, lines])).strip()]
        return "\n".join(own).encode()[:most_bytes]

    return mutate


def reporting(attempt: Callable[[str], None], suffix: str, crashes: Path) -> Callable[[bytes], None]:
    """One run should find every crash, so each is saved and the run goes on."""

    def run(data: bytes) -> None:
        try:
            try:
                attempt(decode(data))
            except (Faulty, RulesError, Unreadable) as refusal:
                str(refusal)
        except Exception as error:
            place = traceback.extract_tb(error.__traceback__)[-1]
            name = hashlib.sha256(f"{type(error)}{place.filename}{place.lineno}".encode()).hexdigest()[:8]
            with contextlib.suppress(FileExistsError):
                (crashes / name).touch(exist_ok=False)
                with open(f"crash-{name}{suffix}", "xb") as file:
                    file.write(data)
                print(f"saved as {file.name}:", *traceback.format_exception(error, limit=-4), sep="\n", flush=True)

    return run


def main() -> int:
    parser = argparse.ArgumentParser("python -m benchmarks.fuzz", description=__doc__)
    parser.add_argument("target", choices=["rules", "play"])
    arguments, flags = parser.parse_known_args()
    attempt, found = (try_rules, rule_seeds()) if arguments.target == "rules" else (try_playthrough, play_seeds())
    seeds = [seed for seed in (re.sub(r" *#.*", "", text) for text in found) if len(seed) <= LONGEST_SEED]
    # Endless rules are the tests' business: here they would only use up the time.
    limits.STEPS_BETWEEN_DECISIONS = limits.CONSTANT_STEPS = limits.MOVES_TRIED = 20_000
    limits.DECISIONS = 100
    with tempfile.TemporaryDirectory() as corpus, tempfile.TemporaryDirectory() as crashes:
        for number, seed in enumerate(seeds):
            Path(corpus, str(number)).write_text(seed, encoding="utf-8")
        inputs = [] if any(not flag.startswith("-") for flag in flags) else [corpus]
        # libFuzzer ends its process without unwinding, so it gets a process of its own.
        if not (child := os.fork()):
            usual = ["-max_total_time=60", "-timeout=20", f"-max_len={LONGEST_SEED}", "-mutate_depth=2"]
            run = reporting(attempt, f".{arguments.target}", Path(crashes))
            atheris.Setup([sys.argv[0], *usual, *flags, *inputs], run, custom_mutator=mutator(seeds))
            atheris.Fuzz()
        return int(bool(os.waitpid(child, 0)[1] or os.listdir(crashes)))


if __name__ == "__main__":
    sys.exit(main())
