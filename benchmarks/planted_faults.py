"""Plant one-token faults in the shipped games, and see where the first error points.

A fault that leaves the rules valid is not counted. The exit status is 1 if any fault gives a traceback,
or if fewer than 95% of the others are reported first at their own line.
"""

import argparse
import os
import random
import re
import sys
import time
import traceback
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from string import ascii_lowercase
from unittest import mock

from bailli.core.artwork import ARTWORK
from bailli.core.shipped import shipped_games
from dsl import files
from dsl.diagnostics import Diagnostic, Faulty, Report
from dsl.finder import Finder
from dsl.front_end import bind, read_rules
from dsl.source import Disk, Memory
from dsl.syntax import tree
from dsl.syntax.grammar import keywords
from dsl.syntax.parser import parse_rules

TARGET = 95
_TOKEN = re.compile(r'#.*|"(?:[^"\\\n]|\\.)*"|\w+|[=!<>+-]=|->|\S')
_ROW = re.compile(r"^ +(\d+)(?: to (\d+))?(\+)? *(?::|->)", re.MULTILINE)

Edit = tuple[int, int, str]  # the stretch of text to replace, and what with


def tokens(text: str) -> Iterator[re.Match[str]]:
    return (token for token in _TOKEN.finditer(text) if token[0][0] != "#")


def misspelt(word: str, picker: random.Random) -> str:
    at, letter = picker.randrange(len(word)), picker.choice(ascii_lowercase)
    start, rest = word[:at], word[at:]
    slips = [start + rest[1:], start + letter + rest[1:], start + letter + rest, start + rest[1::-1] + rest[2:]]
    return picker.choice([slip for slip in slips if slip != word and slip.isidentifier()])


def misspelt_names(text: str, picker: random.Random) -> list[Edit]:
    """Where a name is declared as well as where it is used."""
    names = (token for token in tokens(text) if token[0].isidentifier() and token[0] not in keywords())
    return [(*name.span(), misspelt(name[0], picker)) for name in names]


def dropped_tokens(text: str, picker: random.Random) -> list[Edit]:
    return [(token.start(), token.end() + (text[token.end()] == " "), "") for token in tokens(text)]


def wrong_types(text: str, picker: random.Random) -> list[Edit]:
    others = {"yes": "7", "no": "7", "none": "yes", "me": "7", "nothing": "7"}
    values = (token for token in tokens(text) if token[0].isdigit() or token[0] in others)
    return [(*value.span(), others.get(value[0]) or picker.choice(["yes", "players"])) for value in values]


def thresholds_gaps(text: str, picker: random.Random) -> list[Edit]:
    """A row that starts one later than it did, or ends one sooner."""
    edits = []
    for row in _ROW.finditer(text):
        if row[2] or row[3]:
            edits.append((*row.span(1), str(int(row[1]) + 1)))
        if row[2]:
            edits.append((*row.span(2), str(int(row[2]) - 1)))
    return edits


KINDS: dict[str, Callable[[str, random.Random], list[Edit]]] = {
    "misspelt name": misspelt_names,
    "dropped token": dropped_tokens,
    "wrong type": wrong_types,
    "thresholds gap": thresholds_gaps,
}


@dataclass(frozen=True)
class Fault:
    kind: str
    game: str
    file: str
    line: int
    text: str


class Garden:
    """The shipped games' files, held in memory. Only the file with the fault is parsed again."""

    def __init__(self) -> None:
        self._parsed: dict[tuple[str, str], tree.RuleFile] = {}
        self.texts: dict[str, str] = {}
        self.own_files: dict[str, list[str]] = {}
        with mock.patch.object(files, "parse_rules", self._parse):
            for game, path in shipped_games().items():
                rules = read_rules([path], Finder(Disk(), shipped_games()), ARTWORK)
                self.texts |= rules.texts.files
                self.own_files[game] = sorted(rules.own_files)

    def _parse(self, text: str, file: str, report: Report) -> tree.RuleFile:
        if self.texts.get(file, text) != text:
            return parse_rules(text, file, report)
        if (file, text) not in self._parsed:
            self._parsed[file, text] = parse_rules(text, file, report)
        return self._parsed[file, text]

    def faults(self, count: int, seed: int) -> Iterator[Fault]:
        """The kinds take turns. Each game that can hold the fault is as likely as any other."""
        picker = random.Random(seed)
        for number in range(count):
            kind = list(KINDS)[number % len(KINDS)]
            sites: list[tuple[str, Edit]] = []
            while not sites:
                game = picker.choice(list(self.own_files))
                sites = [(file, e) for file in self.own_files[game] for e in KINDS[kind](self.texts[file], picker)]
            file, (start, end, new) = picker.choice(sites)
            text = self.texts[file]
            yield Fault(kind, game, file, text.count("\n", 0, start) + 1, text[:start] + new + text[end:])

    def errors(self, fault: Fault) -> list[Diagnostic]:
        finder = Finder(Memory(self.texts | {fault.file: fault.text}), shipped_games())
        try:
            with mock.patch.object(files, "parse_rules", self._parse):
                rules = read_rules([shipped_games()[fault.game]], finder, ARTWORK)
            bind(rules, rules.fewest_players, [])
        except Faulty as error:
            return [found for found in error.diagnostics if found.severity == "error"]
        return []


def outcomes(garden: Garden, fault: Fault, show_misses: bool) -> list[str]:
    try:
        errors = garden.errors(fault)
    except Exception:
        traceback.print_exc()
        return ["planted", "traceback"]
    if not errors:
        return ["planted"]
    is_right = (errors[0].file, errors[0].line) == (fault.file, fault.line)
    if show_misses and not is_right:
        planted = fault.text.split("\n")[fault.line - 1].strip()
        print(f"{fault.kind} at {os.path.basename(fault.file)}:{fault.line}: {planted}")
        print(f"    first error at {os.path.basename(str(errors[0].span))}: {errors[0].message}")
    return ["planted", "invalid", *["right line"] * is_right, *["one error"] * (len(errors) == 1)]


def main() -> int:
    parser = argparse.ArgumentParser("python -m benchmarks.planted_faults", description=__doc__)
    parser.add_argument("--faults", type=int, default=500, help="how many to plant (default: 500)")
    parser.add_argument("--seed", type=int, default=0, help="which ones (default: 0)")
    parser.add_argument("--misses", action="store_true", help="show each fault that is reported at another line")
    arguments = parser.parse_args()
    if arguments.faults < 1:
        parser.error("--faults must be 1 or more")
    garden, start = Garden(), time.process_time()
    tallies = {kind: Counter[str]() for kind in (*KINDS, "all")}
    for fault in garden.faults(arguments.faults, arguments.seed):
        found = outcomes(garden, fault, arguments.misses)
        tallies[fault.kind].update(found)
        tallies["all"].update(found)
    columns = ("planted", "traceback", "invalid", "right line", "one error")
    print(f"| {'fault':14} | {' | '.join(columns)} |\n|{'-' * 16}|{'|'.join('-' * (len(c) + 2) for c in columns)}|")
    for kind, tally in tallies.items():
        print(f"| {kind:14} | {' | '.join(f'{tally[column]:{len(column)}}' for column in columns)} |")
    share = 100 * tallies["all"]["right line"] / max(1, tallies["all"]["invalid"])
    print(
        f"\n{share:.1f}% reported first at the right line (target: {TARGET}%), in {time.process_time() - start:.0f} s"
    )
    return int(share < TARGET or tallies["all"]["traceback"] > 0)


if __name__ == "__main__":
    sys.exit(main())
