"""Which rules, and which data, the scenarios reach."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, assert_never

from bailli.core.inner_game import InnerGame
from bailli.testing import data
from bailli.testing.reads import DataKind, Read, ReadFinder, has_no_fields, member_of
from dsl import model
from dsl.source import Span
from interpreter.codebook import Codebook, Evaluation, Event, EventKind, PointKind
from interpreter.engine import Engine
from interpreter.layout import Layout
from interpreter.lowering.reporting import LoopPass, outermost
from interpreter.records import Observer

Key = tuple[str, Span]


@dataclass(frozen=True)
class Rule:
    """Something that a scenario can reach. A refusal is reached only by a `refuse` step. Only data has a `name`."""

    kind: str
    span: Span
    text: str
    name: str = ""

    def to_json(self) -> dict[str, object]:
        span = self.span
        found = {"file": span.file, "line": span.line, "column": span.column, "kind": self.kind, "text": self.text}
        return found | ({"name": self.name} if self.name else {})


class Coverage:
    """Covers the files of the games and variants that scenarios name, but not those of their bases."""

    def __init__(self, *, counts_data: bool = False) -> None:
        self.counts_data = counts_data
        self.has_data = False  # that `counts_data` would count
        self.runs: list[set[Key]] = []  # what each scenario reached
        self._rules: dict[Key, Rule] = {}
        self._read_at_load: set[Key] = set()
        self._counted: set[model.Rules] = set()
        self._finders: dict[Engine, ReadFinder] = {}
        # What is reached as soon as something else is.
        self._members_by_trigger: set[tuple[Span, Span]] = set()
        self._glances: set[Read] = set()

    def observer(self, game: InnerGame) -> Observer:
        """For one scenario. To count data, it sets the game to report what it works out."""
        engine = game.engine
        self.runs.append(set())
        if engine.rules not in self._counted:
            self._count(engine.rules)
        if not self.counts_data:
            self._read_at_load.update((PointKind.ROW, row.span) for row in engine.binding.rows_read)
            return _Recorder(self.runs[-1])
        if engine not in self._finders:
            self._finders[engine] = ReadFinder(engine.layout)
            self._read_at_load.update(_read_only_at_load(engine.rules, self._finders[engine]))
        game.machine.is_reporting = True
        return _DataRecorder(self.runs[-1], self._glances, self._finders[engine], engine.layout)

    def _count(self, rules: model.Rules) -> None:
        self._counted.add(rules)
        self._members_by_trigger.update(data.triggers_of_members(rules))
        own_data = [piece for piece in data.countable(rules) if piece[1].file in rules.own_files]
        self.has_data |= bool(own_data)
        points = ((kind, span, "") for kind, span in _points(rules) if span.file in rules.own_files)
        for kind, span, name in (*points, *(own_data if self.counts_data else ())):
            self._rules.setdefault(_key(kind, span), Rule(kind, span, rules.texts.line_at(span).strip(), name))

    @property
    def total(self) -> int:
        return len(self._rules)

    def missed(self) -> list[Rule]:
        reached = {_key(kind, span) for kind, span in self._read_at_load.union(*self.runs)}
        reached |= {_key(DataKind.MEMBER, m) for at, m in self._members_by_trigger if _key("trigger", at) in reached}
        reached |= {
            _key(glance.kind, glance.span)
            for glance in self._glances
            if glance.member and _key(DataKind.MEMBER, glance.member.span) in reached
        }
        return sorted((rule for key, rule in self._rules.items() if key not in reached), key=lambda rule: rule.span)

    def percent(self) -> float:
        """Rounded down, so that 100 means all."""
        return 1000 * (self.total - len(self.missed())) // self.total / 10 if self.total else 0.0


class _Recorder(Observer):
    def __init__(self, reached: set[Key]) -> None:
        super().__init__()
        self._reached = reached

    def mark(self, point: int, slots: list[int]) -> None:
        found = self.codebook.points[point]
        self._reached.add((found.kind, found.span))


class _DataRecorder(_Recorder):
    def __init__(self, reached: set[Key], glances: set[Read], finder: ReadFinder, layout: Layout) -> None:
        super().__init__(reached)
        self._glances, self._finder, self._layout = glances, finder, layout
        self._arguments: list[Any] = []
        self._refused: set[model.Member | None] = set()
        self._refusal: Codebook | None = None  # that of the code which explains it
        rules = layout.binding.rules
        tables = (table for table in rules.formulas if isinstance(table, model.Thresholds))
        self._rows_of_values = {row.span for table in tables for row in table.rows if row.value}

    def mark(self, point: int, slots: list[int]) -> None:
        found = self.codebook.points[point]
        # The game also marks a row of values while it lists moves, so those are left to the finder.
        if found.kind is not PointKind.ROW or found.span not in self._rows_of_values:
            super().mark(point, slots)
        if found.kind in (PointKind.REPORT, PointKind.CHANGE):
            for event, values in self.records(self._layout):
                self._hear(event, values, slots)

    def _hear(self, event: Event, values: list[Any], slots: list[int]) -> None:
        if isinstance(event, Evaluation):
            # For `--mutate`, which tries first the scenarios that come here.
            self._reached.add((event.kind, event.span))
            known = dict(zip(event.locals, values, strict=False))
            answers = dict(zip(event.choices, values[len(known) :], strict=True))
            for read in self._finder.reads(event.expression, known, slots, answers, self._arguments):
                self._note(read)
        elif isinstance(event, LoopPass):
            for read in self._finder.reads_of_pass(event.loop, values[0]):
                self._note(read)
        elif event.kind is EventKind.REFUSED:
            self._arguments, self._refusal = values, self.codebook
            self._refused = set(map(member_of, event.types, values))
        elif event.kind in (EventKind.MADE, EventKind.DRAW):
            self._arguments = values
            for member in filter(None, map(member_of, event.types, values)):
                if event.kind is EventKind.MADE or has_no_fields(member):
                    self._reached.add((DataKind.MEMBER, member.span))

    def _note(self, read: Read) -> None:
        is_refused = self.codebook is self._refusal and read.member in self._refused
        if read.is_glance:
            self._glances.add(read)
        elif not (read.kind is DataKind.MEMBER and is_refused):  # a tile that is refused has not been in play
            self._reached.add((read.kind, read.span))


def _read_only_at_load(rules: model.Rules, finder: ReadFinder) -> Iterator[Key]:
    """Such as a define for the size of a board, which every scenario relies on. What play can read must be played."""
    in_play = {(kind, span) for kind, span, _ in data.data_of(rules, data.used_by(outermost(rules)))}
    for constant in data.needed_at_load(rules):
        keys = ((read.kind, read.span) for read in finder.reads(constant, {}, [], {}))
        yield from (key for key in keys if key not in in_play and key[0] is not DataKind.MEMBER)


def _key(kind: str, span: Span) -> Key:
    return kind, replace(span, file=os.path.realpath(span.file))


def _points(rules: model.Rules) -> Iterator[tuple[str, Span]]:
    for routine in rules.all_routines:
        if routine.word in ("action", "effect", "phase", "procedure", "trigger"):
            yield routine.word, routine.span
        for statement in model.statements_in(routine.steps):
            yield from _points_of(statement)
    yield from ((PointKind.BRANCH, line.span) for automa in rules.automas for line in automa.strategy.lines)
    for formula in rules.formulas:
        if isinstance(formula, model.Thresholds):
            yield from ((PointKind.ROW, row.span) for row in formula.rows)


def _points_of(statement: model.Statement) -> list[tuple[PointKind, Span]]:
    match statement:
        case model.If():
            return [(PointKind.BRANCH, branch.span) for branch in statement.branches]
        case model.Require():
            return [(PointKind.REFUSAL, statement.span)]
        case model.Choose():
            return [] if statement.otherwise is None else [(PointKind.OTHERWISE, statement.span)]
        case model.BaseChange() | model.BaseExit() | model.BaseNesting():
            return []
        case model.Let() | model.Say() | model.Draw() | model.Do() | model.DoValue() | model.DoRow():
            return []
        case _:
            assert_never(statement)
