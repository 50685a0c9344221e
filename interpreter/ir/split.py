"""Cut functions at their decisions, so that a waiting game is nothing but an array.

Each function keeps its structured code, in which a decision pushes the live variables and returns
the moves. For each place where it can resume there is a new function, which pops them and runs
the rest. Only variables that are live or kept are pushed, so equal positions have equal arrays.
"""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from dsl import limits
from dsl.diagnostics import Code, fault
from interpreter import layout
from interpreter.ir import expressions as x
from interpreter.ir import statements as ir
from interpreter.ir.liveness import Live, Liveness, read_by

_SMALL_ENOUGH_TO_COPY = 60


class Frame(NamedTuple):
    """What one wait has on the call stack. A decision's `seat` is in the state instead."""

    variables: list[x.Variable]
    held: dict[Any, Any]
    seat: x.Variable | None = None
    asks_a_player: bool = True  # unless a call waits only for chance


@dataclass
class Entries:
    """The functions that a driver calls: by a move's case, by the number on top of the stack, and by site."""

    cases: dict[int, ir.Function] = field(default_factory=dict)
    resumes: list[ir.Function] = field(default_factory=list)
    retries: dict[int, ir.Function] = field(default_factory=dict)
    stack_slots: int = 0
    site_frames: dict[int, Frame] = field(default_factory=dict)
    call_frames: list[Frame] = field(default_factory=list)  # in step with `resumes`


def split(functions: list[ir.Function], ending: ir.Function, *, retries: bool) -> Entries:
    _find_what_they_reach(functions)
    entries = Entries()
    for function in functions:
        _Splitter(function, ending, entries, retries).run()
    return entries


def _find_what_they_reach(functions: list[ir.Function]) -> None:
    callers: dict[ir.Function, list[ir.Function]] = {}
    for function in functions:
        for statement in ir.walk(function.body):
            if isinstance(statement, ir.Decide):
                function.suspends = True
                function.asks_a_player |= statement.value.high > 0
            elif isinstance(statement, ir.End):
                function.ends = True
            elif isinstance(statement, ir.Call):
                for callee in statement.functions.values():
                    callers.setdefault(callee, []).append(function)
    pending = list(functions)
    while pending:
        callee = pending.pop()
        for caller in callers.get(callee, []):
            if (
                callee.suspends > caller.suspends
                or callee.ends > caller.ends
                or callee.asks_a_player > caller.asks_a_player
            ):
                caller.suspends |= callee.suspends
                caller.ends |= callee.ends
                caller.asks_a_player |= callee.asks_a_player
                pending.append(caller)


def _waits_itself(statement: ir.Statement) -> bool:
    if isinstance(statement, ir.Call):
        return any(function.suspends for function in statement.functions.values())
    return isinstance(statement, ir.Decide)


def _can_wait(statement: ir.Statement) -> bool:
    return any(map(_waits_itself, ir.walk([statement])))


def _by_index(body: ir.Body) -> ir.Body:
    """A loop that can wait must be resumable, so it counts through a range whose end is fixed."""
    result: ir.Body = []
    for statement in body:
        statement = statement.rebuilt(_by_index)
        if isinstance(statement, ir.For) and _can_wait(statement):
            sequence = statement.sequence
            if sequence.op is x.Op.RANGE:
                statement.sequence = x.span_of(*(_fixed(end, result) for end in sequence.operands))
            else:
                if sequence.op is x.Op.ROW:
                    sequence = sequence.with_operands([_fixed(sequence.operands[0], result)])
                elif not isinstance(sequence, x.Variable) or sequence.changes:
                    copy = x.Variable(sequence.low, sequence.high, list_from=statement.span)
                    copy.room = x.room(sequence)
                    result.append(ir.Set(sequence, copy))
                    sequence = copy
                indexes = x.span_of(0, _fixed(x.subtract(x.size(sequence), 1), result))
                index = x.Variable(indexes.low, indexes.high)
                take = ir.Set(x.at(sequence, index), statement.variable)
                statement = ir.For([take, *statement.body], statement.span, index, indexes)
        result.append(statement)
    return result


def _fixed(value: x.Expr, before: ir.Body) -> x.Expr:
    if x.is_fixed(value):
        return value
    variable = x.Variable(value.low, value.high)
    before.append(ir.Set(value, variable))
    return variable


@dataclass(frozen=True)
class _Place:
    """Where control goes next: to a statement, or round a loop again. None is the end of the function."""

    statement: ir.Statement
    again: bool = False


class _Splitter:
    def __init__(self, function: ir.Function, ending: ir.Function, entries: Entries, retries: bool) -> None:
        self._function, self._ending, self._entries, self._retries = function, ending, entries, retries
        self._following: dict[ir.Statement, _Place | None] = {}
        self._next_in_block: dict[ir.Statement, ir.Statement] = {}
        self._blocks: dict[ir.Label, ir.Block] = {}
        self._segments: dict[_Place, ir.Function] = {}
        self._unwritten: list[_Place] = []
        self._resume_numbers: dict[ir.Statement, int] = {}
        self._listings: dict[ir.Decide, ir.Function] = {}
        self._made: list[ir.Function] = []
        self._largest_frame = 0

    def run(self) -> None:
        function = self._function
        if not function.suspends and not function.ends:
            return
        body = _by_index(function.body)
        for statement in ir.walk(body):
            if isinstance(statement, ir.Waiting):
                statement.kept = [variable for variable in statement.kept if variable.room is not None]
        self._live = Liveness(body)
        self._link(body, None)
        for statement in ir.walk(body):
            if isinstance(statement, ir.Decide):
                self._add_cases(statement)
            elif isinstance(statement, ir.Call) and _waits_itself(statement):
                self._add_resume(statement)
        for statement in ir.walk(body):
            if isinstance(statement, ir.Decide):
                self._write_cases(statement)
        function.body = self._native(body, frozenset())
        while self._unwritten:
            place = self._unwritten.pop()
            self._segments[place].body = self._segment(place)
        self._copy_small_segments()
        self._entries.stack_slots += self._largest_frame * (limits.CALL_DEPTH if function.recursive else 1)

    def _link(self, body: ir.Body, end: _Place | None) -> None:
        for statement, following in zip(body, [*body[1:], None], strict=False):
            place = self._following[statement] = _Place(following) if following else end
            if following:
                self._next_in_block[statement] = following
            if isinstance(statement, ir.Block):
                self._blocks[statement.label] = statement
            for block in statement.blocks():
                self._link(block, _Place(statement, again=True) if isinstance(statement, ir.Loop) else place)

    def _made_of(self, body: ir.Body) -> ir.Function:
        self._made.append(ir.Function([], body))
        return self._made[-1]

    def _frame(self, live: Live) -> list[x.Variable]:
        variables = x.in_order(live)
        slots = 1
        for variable in variables:
            # A traced build keeps more, for its messages, but must refuse no game that the plain one takes.
            if variable.span and variable.room is None and not self._retries:
                message = "this collection is kept across a decision, but nothing tells how large it can be"
                raise fault(
                    variable.span,
                    Code.LIMIT,
                    message,
                    "take it from a zone, a kind or a range with declared ends",
                )
            slots += 1 + (variable.room or 0)
        self._largest_frame = max(self._largest_frame, slots)
        return variables

    def _add_resume(self, call: ir.Call) -> None:
        if self._following[call] or call.held:
            frame = self._frame(self._live.after[call].union(call.kept))
            self._resume_numbers[call] = len(self._entries.resumes)
            self._entries.resumes.append(self._made_of([ir.Pop([*frame]), *self._go(self._following[call])]))
            asks_a_player = any(function.asks_a_player for function in call.functions.values())
            self._entries.call_frames.append(Frame(frame, call.held, asks_a_player=asks_a_player))

    # Decisions

    def _add_cases(self, decision: ir.Decide) -> None:
        # A retry lists the moves again after the state was changed from outside, so it needs more.
        live = (self._live.before if self._retries else self._live.waiting)[decision]
        seat = decision.value if isinstance(decision.value, x.Variable) else None
        frame = self._frame(live - {seat})
        self._entries.site_frames[decision.site.number] = Frame(frame, decision.held, seat)
        restore: ir.Body = [ir.Pop([*frame])]
        if seat:
            restore.append(ir.Set(x.load(layout.TO_MOVE, seat.low, seat.high), seat))
        decision.site.restore = restore

    def _write_cases(self, decision: ir.Decide) -> None:
        restore, following = decision.site.restore, self._following[decision]
        for case in decision.cases:
            body = [ir.Unpack(case.arguments), *restore, *self._native(case.body, frozenset())]
            self._entries.cases[case.number] = self._made_of(body + self._go(following, body))
        if self._retries:
            self._entries.retries[decision.site.number] = self._made_of([*restore, *self._go(_Place(decision))])

    def _ask(self, decision: ir.Decide, open_labels: frozenset[ir.Label]) -> ir.Body:
        site, pop = decision.site, decision.site.restore[0]
        wait: ir.Body = [
            ir.Push([*pop.assigned()]),
            ir.Store(x.constant(site.number), x.constant(layout.SITE)),
            ir.Store(decision.value, x.constant(layout.TO_MOVE)),
        ]
        asking = [ir.StartMoves(), *decision.listing, ir.Ask(wait, site.merges_equal_moves, site.sorts_moves)]
        if ir.size(asking) > _SMALL_ENOUGH_TO_COPY:
            if decision not in self._listings:
                needed = read_by([value for statement in ir.walk(asking) for value in statement.expressions()])
                self._listings[decision] = ir.Function(
                    x.in_order(needed & self._live.before[decision]), asking, suspends=True
                )
            shared = self._listings[decision]
            asking = [ir.Call(x.ZERO, {0: shared}, [*shared.parameters])]
        return [*asking, *self._native(decision.otherwise, open_labels)]

    # Code

    def _native(self, body: ir.Body, open_labels: frozenset[ir.Label]) -> ir.Body:
        """The statements as they stand, up to the first wait on each path."""
        result: ir.Body = []
        for statement in body:
            match statement:
                case ir.Decide():
                    result += self._ask(statement, open_labels)
                case ir.End():
                    result += [ir.Unwind(), ir.Jump(x.ZERO, {0: self._ending}, [])]
                case ir.Exit() if statement.label not in open_labels:
                    result += self._go(self._following[self._blocks[statement.label]])
                case ir.Call() if _waits_itself(statement) and statement not in self._resume_numbers:
                    result.append(ir.Jump(statement.value, statement.functions, statement.arguments))
                case ir.Call() if _waits_itself(statement):
                    frame = self._entries.call_frames[self._resume_numbers[statement]].variables
                    push = ir.Push([*frame, x.constant(self._resume_numbers[statement])])
                    result += [push, statement, ir.Pop([*(v if v.span else None for v in frame), None])]
                case _:
                    inside = open_labels | {statement.label} if isinstance(statement, ir.Block) else open_labels
                    result.append(statement.rebuilt(lambda block, inside=inside: self._native(block, inside)))  # type: ignore[misc]
            if ir.never_falls_through(result):
                break
        return result

    def _go(self, place: _Place | None, after: ir.Body | None = None) -> ir.Body:
        if after and ir.never_falls_through(after):
            return []
        if place is None:
            return [ir.Return()]
        if place not in self._segments:
            statement = place.statement
            live = (
                self._live.next_pass[statement]
                if place.again and isinstance(statement, ir.Loop)
                else self._live.before[statement]
            )
            self._segments[place] = ir.Function(x.in_order(live))
            self._unwritten.append(place)
        segment = self._segments[place]
        return [ir.Jump(x.ZERO, {0: segment}, [*segment.parameters])]

    def _segment(self, place: _Place) -> ir.Body:
        """The code from a place to the next statement that can wait, so that no statement is copied often."""
        last = place.statement
        body: ir.Body = [last]
        if place.again and isinstance(last, ir.For):
            body = [
                ir.For(
                    last.body,
                    last.span,
                    last.variable,
                    x.span_of(x.add(last.variable, 1), last.sequence.operands[1]),
                )
            ]
        while not _can_wait(last) and last in self._next_in_block:
            last = self._next_in_block[last]
            body.append(last)
        body = self._native(body, frozenset())
        return body + self._go(self._following[last], body)

    def _copy_small_segments(self) -> None:
        """Segments share their variables, so a jump can be replaced by the code that it leads to."""
        segments = set(self._segments.values())
        jumps = Counter(
            statement.functions.get(0)
            for function in (*self._made, *segments)
            for statement in ir.walk(function.body)
            if isinstance(statement, ir.Jump)
        )
        sizes: dict[ir.Function, int] = {}

        def copied_into(body: ir.Body) -> ir.Body:
            result: ir.Body = []
            for statement in body:
                target = statement.functions.get(0) if isinstance(statement, ir.Jump) else None
                if target and target in segments and (size(target) <= _SMALL_ENOUGH_TO_COPY or jumps[target] == 1):
                    result += target.body
                else:
                    result.append(statement.rebuilt(copied_into))
            return result

        def size(segment: ir.Function) -> int:
            if segment not in sizes:
                segment.body = copied_into(segment.body)
                sizes[segment] = ir.size(segment.body)
            return sizes[segment]

        for function in self._made:
            function.body = copied_into(function.body)
