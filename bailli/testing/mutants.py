"""Build a game with one change in it, in memory, and find whether a scenario notices."""

import functools
import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Any, NamedTuple

from bailli.core.playthroughs.loader import ScenarioLoader
from bailli.core.playthroughs.script import Scenario
from bailli.core.rulebook import Rulebook
from bailli.testing.changes import Change, Edit, changes_in
from bailli.testing.suites import outcome
from dsl import limits
from dsl.check.declarations import check_game
from dsl.diagnostics import Faulty, Report
from dsl.files import Reader
from dsl.finder import Finder
from dsl.front_end import Setting
from dsl.sizes import check_copies, check_sizes
from dsl.source import Span, Texts
from dsl.syntax import tree
from dsl.variants.merge import Merged
from dsl.variants.stack import Stack

Line = tuple[str, int]


class Verdict(Enum):
    NOTICED = auto()
    UNNOTICED = auto()
    INVALID = auto()


class Witness(NamedTuple):
    """A scenario that passes under the rules on disk, and the lines that it reaches."""

    scenario: Scenario
    lines: frozenset[Line]


def line_of(span: Span) -> Line:
    return os.path.realpath(span.file), span.line


class _Original:
    """Checked rules, ready to be checked again with an edit. Nothing is parsed for that."""

    def __init__(self, book: Rulebook, heights: dict[str, int]) -> None:
        self.book, self._heights = book, heights
        self._files = {os.path.realpath(file): file for file in heights}
        self._holders: dict[Span, set[int]] = {}
        for index, declaration in enumerate(book.rules.declarations):
            for node in declaration.walk():
                self._holders.setdefault(node.span, set()).add(index)

    def changes(self) -> list[Change]:
        """Where a variant was asked for, its base is left alone."""
        own = self.book.rules.own_files
        files = {file for file in own if self._heights.get(file)} or own
        return [change for change in changes_in(self.book.rules) if change.span.file in files]

    def edits(self, change: Change) -> list[Edit]:
        """Empty if these rules do not have the changed line. They may know its file by another path."""
        if (file := self._files.get(os.path.realpath(change.span.file))) is None:
            return []
        edits = [edit._replace(span=replace(edit.span, file=file)) for edit in change.edits]
        return edits if all(edit.span in self._holders for edit in edits) else []

    def changed(self, change: Change) -> Rulebook:
        """Raises `Faulty`."""
        edits, rules = self.edits(change), self.book.rules

        def edited(node: tree.Node) -> tree.Node | None:
            fitting = (edit for edit in edits if type(node) is edit.node and node.span == edit.span)
            return next((node.updated(edit.fields) for edit in fitting), None)

        declarations: list[Any] = list(rules.declarations)
        report = Report(rules.texts)
        with limits.room_to_recurse():
            for index in self._holders[edits[0].span]:
                declarations[index] = edited(declarations[index]) or declarations[index].rewritten(edited)
            check_copies(declarations)
            merged = Merged(declarations, removed_actions=rules.removed_actions)
            changed = check_game(rules.span.file, merged, self._heights, report, whole=True)
            report.stop_on_errors()
            check_sizes(changed)
        book = self.book
        return Rulebook(changed, book.paths, book.shipped, book.absolute_paths, book.names)


class _ParsingOnce(Reader):
    def __init__(self, finder: Finder, parsed: dict[str, tree.RuleFile]) -> None:
        super().__init__(finder.provider, Report(Texts()))
        self._parsed = parsed

    def parse(self, text: str, path: str) -> tree.RuleFile:
        if path not in self._parsed:
            self._parsed[path] = super().parse(text, path)
        return self._parsed[path]


def _heights(book: Rulebook, finder: Finder, parsed: dict[str, tree.RuleFile]) -> dict[str, int]:
    """For each file, how many variants up it lies. The checker orders triggers by that."""
    header = next(node for node in book.rules.declarations if isinstance(node, tree.Header))
    if not header.bases:
        return dict.fromkeys(book.rules.own_files, 0)
    reader, heights = _ParsingOnce(finder, parsed), {}
    with limits.room_to_recurse():
        stack = Stack(reader, finder).build(book.paths, None)
    for height, stacked in enumerate(stack):
        for node in stacked.layer.declarations:
            heights[node.span.file] = height
            if isinstance(sheet := node.part if isinstance(node, tree.Replace) else node, tree.Sheet):
                heights[reader.locate(sheet.path, stacked.layer)] = height
    return heights


@dataclass
class _MutantLoader(ScenarioLoader):
    """Gives the rules that it is told to, even to a save that carries its own."""

    book: Rulebook | None = None

    def rulebook(self, scenario: Scenario) -> Rulebook:
        assert self.book
        return self.book


class Judge:
    """Called with a change, it runs the scenarios until one fails. A worker process gets a copy."""

    def __init__(self, witnesses: Sequence[Witness], loader: ScenarioLoader) -> None:
        self._witnesses, self._loader = witnesses, replace(loader, current_rules=True)
        self._books = [self._loader.rulebook(witness.scenario) for witness in witnesses]
        parsed: dict[str, tree.RuleFile] = {}
        self._originals = {
            book: _Original(book, _heights(book, loader.finder, parsed)) for book in dict.fromkeys(self._books)
        }
        # Each set of rules is compiled for each number of players and set of options, which is most of the cost.
        self._builds = [self._loader.game(witness.scenario).engine for witness in witnesses]

    def __reduce__(self) -> tuple[Any, ...]:
        loader = self._loader
        return _judge, (self._witnesses, loader.players, loader.settings, loader.variants)

    def changes(self) -> list[Change]:
        found = (change for original in self._originals.values() for change in original.changes())
        return list({(*line_of(c.span), c.span.column, c.span.tab, c.span.in_cell, c.words): c for c in found}.values())

    def __call__(self, change: Change) -> tuple[Change, Verdict]:
        verdict = self._verdict(change)
        return self(change.fallback) if verdict is Verdict.INVALID and change.fallback else (change, verdict)

    def _verdict(self, change: Change) -> Verdict:
        @functools.cache
        def loader_for(book: Rulebook) -> ScenarioLoader:
            return _MutantLoader(
                self._loader.players, self._loader.settings, book=self._originals[book].changed(change)
            )

        try:
            for index in self._likeliest_first(change):
                scenario, loader = self._witnesses[index].scenario, loader_for(self._books[index])
                # A fault that stops the game from compiling is none of the scenario's finding.
                loader.game(scenario).engine.program(traced=True)
                if not outcome(scenario, loader).passed:
                    return Verdict.NOTICED
        except (Faulty, RecursionError):
            return Verdict.INVALID
        return Verdict.UNNOTICED

    def _likeliest_first(self, change: Change) -> list[int]:
        """The scenarios that come nearest to the changed line, and among those the ones that share a build."""
        books = {book for book, original in self._originals.items() if original.edits(change)}
        lines = [line_of(span) for span in (change.span, *change.around)]
        distances = {
            index: next((n for n, line in enumerate(lines) if line in witness.lines), len(lines))
            for index, witness in enumerate(self._witnesses)
            if self._books[index] in books
        }
        sharing = Counter((distance, self._builds[index]) for index, distance in distances.items())
        return sorted(distances, key=lambda i: (distances[i], -sharing[distances[i], self._builds[i]]))


def _judge(
    witnesses: Sequence[Witness], players: int | None, settings: Sequence[Setting], variants: Sequence[str]
) -> Judge:
    return Judge(witnesses, ScenarioLoader(players, settings, variants))
