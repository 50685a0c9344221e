"""Which rules the scenarios reach."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import assert_never

from bailli.core.inner_game import InnerGame
from dsl import model
from dsl.source import Span
from interpreter.codebook import PointKind
from interpreter.records import Observer

Key = tuple[str, Span]


@dataclass(frozen=True)
class Rule:
    """Something that a scenario can reach. A refusal is reached only by a `refuse` step."""

    kind: str
    span: Span
    text: str

    def to_json(self) -> dict[str, object]:
        span = self.span
        return {"file": span.file, "line": span.line, "column": span.column, "kind": self.kind, "text": self.text}


class Coverage:
    """Covers the files of the games and variants that scenarios name, but not those of their bases."""

    def __init__(self) -> None:
        self._rules: dict[Key, Rule] = {}
        self._reached: set[tuple[str, Span]] = set()
        self._counted: set[model.Rules] = set()

    def observer(self, game: InnerGame) -> Observer:
        binding = game.engine.binding
        if binding.rules not in self._counted:
            self._counted.add(binding.rules)
            for kind, span in _points(binding.rules):
                if span.file in binding.rules.own_files:
                    text = binding.rules.texts.line_at(span).strip()
                    self._rules.setdefault(_key(kind, span), Rule(kind, span, text))
        self._reached.update((PointKind.ROW, row.span) for row in binding.rows_read)
        return _Recorder(self._reached)

    @property
    def total(self) -> int:
        return len(self._rules)

    def missed(self) -> list[Rule]:
        reached = {_key(kind, span) for kind, span in self._reached}
        return sorted((rule for key, rule in self._rules.items() if key not in reached), key=lambda rule: rule.span)

    def percent(self) -> float:
        """Rounded down, so that 100 means all."""
        return 1000 * (self.total - len(self.missed())) // self.total / 10 if self.total else 0.0


class _Recorder(Observer):
    def __init__(self, reached: set[tuple[str, Span]]) -> None:
        super().__init__()
        self._reached = reached

    def mark(self, point: int, slots: list[int]) -> None:
        found = self.codebook.points[point]
        self._reached.add((found.kind, found.span))


def _key(kind: str, span: Span) -> Key:
    return kind, replace(span, file=os.path.realpath(span.file))


def _points(rules: model.Rules) -> Iterator[tuple[str, Span]]:
    for routine in rules.all_routines:
        if routine.word in ("action", "effect", "phase", "procedure", "trigger"):
            yield routine.word, routine.span
        for statement in model.statements_in(routine.steps):
            yield from _points_of(statement)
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
