"""Plant small faults in the shipped games. See where the first error points, and whether its hint can be followed.

A fault that leaves the rules valid is not counted. The exit status is 1 if any fault gives a traceback, if fewer than
95% of the others are reported first at their own line, if the fixes of more than 1% leave an error, or if a fix with
one reading changes the meaning. A lost sign may join two words, and so make a second fault that no fix is for.
"""

import argparse
import os
import random
import re
import sys
import time
import traceback
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from functools import partial
from string import ascii_lowercase

from bailli.core.artwork import ARTWORK
from bailli.core.shipped import shipped_games
from dsl.diagnostics import Report
from dsl.finder import Finder
from dsl.fix_trials import Draft, with_tried_hints
from dsl.fixes import only_reading
from dsl.front_end import read_rules
from dsl.source import Disk, Memory, Texts
from dsl.syntax.grammar import keywords
from dsl.syntax.parser import parse_rules

TARGET = 95
FIX_TARGET = 99
_TOKEN = re.compile(r'#.*|"(?:[^"\\\n]|\\.)*"|\w+|[=!<>+-]=|->|\S')
_ROW = re.compile(r"^ +(\d+)(?: to (\d+))?(\+)? *(?::|->)", re.MULTILINE)
_FRENCH = {"if": "si", "else": "sinon", "then": "alors", "and": "et", "or": "ou", "not": "non pas", "+": "et plus"}
_FRENCH |= {"in": "dans", "from": "de depuis", "to": "à", "of": "de", "where": "où", "times": "fois", ",": "et"}
_FRENCH |= {"gain": "gagner gagne", "lose": "perdre", "pay": "payer", "choose": "choisir", "pick": "choisir"}
_FRENCH |= {"do": "faire", "say": "dire", "put": "mettre", "repeat": "répéter", "after": "après", "before": "avant"}
_FRENCH |= {"yes": "oui vrai", "no": "non faux", "me": "moi", "nothing": "rien", "none": "aucun", "number": "nombre"}
_FRENCH |= {"resource": "ressource", "players": "joueurs", "player": "joueur", "define": "définir", "sum": "somme"}
_FOREIGN_SIGNS = {"==": "= === is", "!=": "<> ≠", ">=": "=> ≥", "<=": "=< ≤", "=": ": == :=", "and": "&& &"}
_FOREIGN_SIGNS |= {"or": "|| |", "not": "!", "to": ".. -", "->": "→ => :", "*": "\N{MULTIPLICATION SIGN}"}
_FOREIGN_SIGNS |= {"-": "\N{EN DASH} \N{MINUS SIGN}", "+": "& and ,"}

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


def misspelt_keywords(text: str, picker: random.Random) -> list[Edit]:
    return [(*word.span(), misspelt(word[0], picker)) for word in tokens(text) if word[0] in keywords()]


def cases_and_accents(text: str, picker: random.Random) -> list[Edit]:
    words = (word for word in tokens(text) if word[0].isidentifier())
    slips = ((word, [word[0].capitalize(), word[0].upper(), word[0].replace("e", "é", 1)]) for word in words)
    return [(*word.span(), slip) for word, others in slips if (slip := picker.choice(others)) != word[0]]


def swapped(others: dict[str, str], text: str, picker: random.Random) -> list[Edit]:
    return [(*word.span(), picker.choice(others[word[0]].split())) for word in tokens(text) if word[0] in others]


def shifted_lines(text: str, picker: random.Random) -> list[Edit]:
    edits = []
    for line in re.finditer(r"^( *)\w", text, re.MULTILINE):
        width = len(line[1])
        margins = [" " * (width + shift) for shift in (-2, -1, 1, 2) if width + shift >= 0]
        edits.append((*line.span(1), picker.choice(margins + ["\t" * (width // 2)] * bool(width))))
    return edits


def loose_amounts(text: str, picker: random.Random) -> list[Edit]:
    """`(n + 1) wood` without its brackets."""
    sums = re.finditer(r"(?<=[\w:=] )\(([^()\n]* [+-] [^()\n]*)\)(?= [a-z])", text)
    return [(*amount.span(), amount[1]) for amount in sums]


KINDS: dict[str, Callable[[str, random.Random], list[Edit]]] = {
    "misspelt name": misspelt_names,
    "dropped token": dropped_tokens,
    "wrong type": wrong_types,
    "thresholds gap": thresholds_gaps,
    "misspelt keyword": misspelt_keywords,
    "case or accent": cases_and_accents,
    "French word": partial(swapped, _FRENCH),
    "foreign sign": partial(swapped, _FOREIGN_SIGNS),
    "indentation": shifted_lines,
    "loose amount": loose_amounts,
}


@dataclass(frozen=True)
class Fault:
    kind: str
    game: str
    file: str
    line: int
    text: str
    old: str
    new: str


class Garden:
    """The shipped games' files, held in memory."""

    def __init__(self) -> None:
        self.texts: dict[str, str] = {}
        self.own_files: dict[str, list[str]] = {}
        for game, path in shipped_games().items():
            rules = read_rules([path], Finder(Disk(), shipped_games()), ARTWORK)
            self.texts |= rules.texts.files
            self.own_files[game] = sorted(rules.own_files)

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
            yield Fault(
                kind, game, file, text.count("\n", 0, start) + 1, text[:start] + new + text[end:], text[start:end], new
            )

    def draft(self, fault: Fault) -> Draft:
        finder = Finder(Memory(self.texts | {fault.file: fault.text}), shipped_games())
        return Draft([shipped_games()[fault.game]], finder, ARTWORK).checked()

    def outcomes(self, fault: Fault) -> Iterator[str]:
        """The columns of the tables in which this fault counts."""
        yield "planted"
        draft = self.draft(fault)
        if not draft.errors:
            return
        first = with_tried_hints(draft.errors[:1], draft)[0]
        results = [draft.with_fix(fix) for fix in first.fixes]
        yield "invalid"
        yield from ["right line"] * ((first.file, first.line) == (fault.file, fault.line))
        yield from ["one error"] * (len(draft.errors) == 1)
        if not results:
            return
        are_right = [not result.errors and self._means_the_same(result, fault) for result in results]
        yield "has a fix"
        yield from ["error gone"] * all(len(result.errors) < len(draft.errors) for result in results)
        yield from ["first is right"] * are_right[0]
        yield from ["one is right"] * any(are_right)
        if fix := only_reading(first.fixes):
            yield "one reading"
            yield from ["misread"] * (not are_right[first.fixes.index(fix)])

    def _means_the_same(self, result: Draft, fault: Fault) -> bool:
        """A name whose declaration was misspelt may keep that spelling, if it then has it everywhere."""
        changed = {file: text for file, text in result.texts.items() if text != self.texts[file]}
        if all(_meaning(text) == _meaning(self.texts[file]) for file, text in changed.items()):
            return True
        respelt = re.compile(rf"(?<!\w){re.escape(fault.new)}(?!\w)")
        return fault.new.isidentifier() and all(
            _meaning(respelt.sub(fault.old, text)) == _meaning(respelt.sub(fault.old, self.texts[file]))
            for file, text in changed.items()
        )


def _meaning(text: str) -> object:
    return [node.to_json(spans=False) for node in parse_rules(text, "", Report(Texts())).declarations]


def shortfalls(found: Collection[str]) -> list[str]:
    wanted = {"invalid": ["right line"], "has a fix": ["error gone", "one is right"]}
    missed = [f"not {want}" for sort in wanted if sort in found for want in wanted[sort] if want not in found]
    return missed + [column for column in ("misread", "traceback") if column in found]


def _show(garden: Garden, fault: Fault, missed: list[str]) -> None:
    draft, planted = garden.draft(fault), fault.text.split("\n")[fault.line - 1]
    first = with_tried_hints(draft.errors[:1], draft)[0]
    print(f"{', '.join(missed)}: {fault.new!r} for {fault.old!r} at {os.path.basename(fault.file)}:{fault.line}")
    print(f"    {planted}\n    {os.path.basename(str(first.span))}: {first.message}\n    {first.hint}")


def _print_table(tallies: dict[str, Counter[str]], *columns: str) -> None:
    print(f"| {'fault':16} | {' | '.join(columns)} |\n|{'-' * 18}|{'|'.join('-' * (len(c) + 2) for c in columns)}|")
    for kind, tally in tallies.items():
        print(f"| {kind:16} | {' | '.join(f'{tally[column]:{len(column)}}' for column in columns)} |")
    print()


def main() -> int:
    parser = argparse.ArgumentParser("python -m benchmarks.planted_faults", description=__doc__)
    parser.add_argument("--faults", type=int, default=1000, help="how many to plant (default: 1000)")
    parser.add_argument("--seed", type=int, default=0, help="which ones (default: 0)")
    parser.add_argument("--misses", action="store_true", help="show each fault whose error or hint falls short")
    arguments = parser.parse_args()
    if arguments.faults < 1:
        parser.error("--faults must be 1 or more")
    garden, start = Garden(), time.process_time()
    tallies = {kind: Counter[str]() for kind in (*KINDS, "all")}
    for fault in garden.faults(arguments.faults, arguments.seed):
        try:
            found = list(garden.outcomes(fault))
        except Exception:
            traceback.print_exc()
            found = ["planted", "traceback"]
        else:
            if arguments.misses and (missed := shortfalls(found)):
                _show(garden, fault, missed)
        tallies[fault.kind].update(found)
        tallies["all"].update(found)
    _print_table(tallies, "planted", "traceback", "invalid", "right line", "one error")
    _print_table(tallies, "has a fix", "error gone", "first is right", "one is right", "one reading", "misread")
    total = tallies["all"]
    share = 100 * total["right line"] / max(1, total["invalid"])
    print(f"{share:.1f}% reported first at the right line (target: {TARGET}%), in {time.process_time() - start:.0f} s")
    leave_errors = 100 * total["error gone"] < FIX_TARGET * total["has a fix"]
    return int(share < TARGET or leave_errors or total["traceback"] + total["misread"] > 0)


if __name__ == "__main__":
    sys.exit(main())
