"""Make moves with every check on, and note the rules that they reach and the faults that they meet."""

from collections.abc import Sequence
from typing import NamedTuple

from bailli.core.inner_game import InnerGame
from dsl import model
from dsl.diagnostics import Code, Diagnostic, Faulty
from dsl.source import Span
from interpreter import layout
from interpreter.codebook import Point, PointKind
from interpreter.engine import MoveCode, Position
from interpreter.program import Snippet, compile_given
from interpreter.records import Observer

Trail = tuple["Trail", MoveCode] | None
"""The moves from the start, latest outermost, so that games which branch share their beginning."""


def moves_of(trail: Trail) -> list[MoveCode]:
    moves = []
    while trail:
        trail, move = trail
        moves.append(move)
    return moves[::-1]


class Finding(NamedTuple):
    """The moves are of the traced program. The fault comes with the last one, or, if it is E1004, after it."""

    game: InnerGame
    diagnostic: Diagnostic
    moves: Sequence[MoveCode]


def identity(diagnostic: Diagnostic) -> tuple[Span, Code]:
    """Faults are the same if they are of one kind at one place, whatever values they show."""
    return diagnostic.span, diagnostic.code


class _Marks(Observer):
    def __init__(self) -> None:
        super().__init__()
        self.points: set[int] = set()

    def mark(self, point: int, slots: list[int]) -> None:
        self.points.add(point)


class Referee:
    """It runs the traced program, as `bailli run` does, so what fails here fails there."""

    def __init__(self, game: InnerGame) -> None:
        self.game, self.machine = game, game.machine
        rules = self.machine.rules
        self._program = self.machine.engine.program(traced=True)
        self._marks = _Marks()
        self._ranking = self._lookups(
            [*rules.rank, rules.team.value] if rules.team and rules.team.value else rules.rank
        )
        self._checking = self._lookups([invariant.condition for invariant in rules.invariants])
        self.findings: dict[tuple[Span, Code], Finding] = {}

    def _lookups(self, values: Sequence[model.Expr]) -> tuple[Snippet, _Marks] | None:
        """Traced copies of the ranks, teams and invariants, so that the threshold rows they read count as reached."""
        rules = self.machine.rules
        if not values or not any(isinstance(formula, model.Thresholds) for formula in rules.formulas):
            return None
        body: list[model.Statement] = [model.Let(v.span, model.Local("value", v.type, v.span), v) for v in values]
        routine = model.Routine("given", "given", rules.span, body=body, needs_me=True)
        snippet = compile_given(self.machine.engine.layout, routine)
        return (snippet, _Marks()) if any(point.kind is PointKind.ROW for point in snippet.codebook.points) else None

    def start(self) -> Position:
        """Raises `Faulty`, as `play` does."""
        return self._checked(self.machine.start(traced=True, observer=self._marks))

    def play(self, position: Position, move: MoveCode) -> Position:
        self._marks.clear()
        return self._checked(self.machine.play(position, move, self._marks))

    def _checked(self, position: Position) -> Position:
        self.machine.check_invariants(position)
        if self._checking and position.slots[layout.STAGE] != layout.SETUP:
            self._look_up(*self._checking, position, 1)
        if position.is_over:
            self.machine.outcome(position)
            for seat in range(1, self.machine.engine.binding.players + 1):
                if self._ranking:
                    self._look_up(*self._ranking, position, seat)
        return position

    def _look_up(self, snippet: Snippet, marks: _Marks, position: Position, seat: int) -> None:
        self.machine.ask(snippet, position.slots, [seat], observer=marks)

    def advance(self, position: Position, trail: Trail, move: MoveCode) -> Position | None:
        """Like `play`, but a fault is noted, and gives None."""
        try:
            return self.play(position, move)
        except Faulty as error:
            self.note(error.diagnostics[0], (trail, move))
            return None

    def note(self, diagnostic: Diagnostic, trail: Trail) -> None:
        moves, known = moves_of(trail), self.findings.get(identity(diagnostic))
        if known is None or len(moves) < len(known.moves):
            self.findings[identity(diagnostic)] = Finding(self.game, diagnostic, moves)

    @property
    def has_found_endless(self) -> bool:
        return any(code is Code.ENDLESS for _, code in self.findings)

    @property
    def points_passed(self) -> int:
        return len(self._marks.points)

    def reached(self) -> set[Point]:
        found = {self._program.codebook.points[number] for number in self._marks.points}
        for snippet, marks in filter(None, (self._ranking, self._checking)):
            found.update(snippet.codebook.points[number] for number in marks.points)
        return found | {Point(PointKind.ROW, row.span) for row in self.machine.engine.binding.rows_read}
