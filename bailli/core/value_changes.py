"""Follow one value through a game: each change, with the move and the rule that made it."""

from collections.abc import Callable
from typing import NamedTuple

from bailli.core import history
from bailli.core.history import Given, Moved
from bailli.core.inner_state import InnerState
from dsl.diagnostics import Code, Faulty, fault
from dsl.source import Span, Texts, normalise
from dsl.syntax.parser import parse_expression
from interpreter import layout
from interpreter.codebook import PointKind
from interpreter.records import Observer

_FILE = "<explain>"


class Change(NamedTuple):
    """`move` is the latest move, and `number` its place from 1; both are empty before the first."""

    before: str
    after: str
    number: int
    move: str
    span: Span
    rule: str


class _Watcher(Observer):
    def __init__(self, look: Callable[[list[int], Span], None]) -> None:
        super().__init__()
        self._look = look

    def mark(self, point: int, slots: list[int]) -> None:
        self.clear()
        if (found := self.codebook.points[point]).kind is PointKind.CHANGE:
            self._look(slots, found.span)


def changes(state: InnerState, expression: str) -> list[Change]:
    machine, texts = state.game.machine, Texts({_FILE: normalise(expression)})
    try:
        query = state.game.notation.query(
            parse_expression(texts.files[_FILE], _FILE, state.game.notation.seat_phrases.join), texts
        )
        if query.needs_me:
            raise fault(query.value.span, Code.NOBODY_ACTS, "`me` changes from move to move", "name the seat")
    except Faulty as error:
        raise error.quoting(texts) from None
    entries = state.history.entries()
    sources = machine.rules.texts
    for given in (*state.opening.givens, *entries):
        sources = sources.plus(given.texts) if isinstance(given, Given) else sources

    def value_in(slots: list[int]) -> str:
        slots = slots[:]
        slots[layout.STEPS] = 0
        try:
            return machine.wording.written(*query.ask(state.position._replace(slots=slots)))
        except Faulty:
            return "undefined"  # such as a field of what is still `none`

    found: list[Change] = []
    current, number, move = value_in(machine.engine.first_slots), 0, ""

    def look(slots: list[int], span: Span) -> None:
        nonlocal current
        if (value := value_in(slots)) != current:
            found.append(Change(current, value, number, move, span, sources.line_at(span).strip()))
            current = value

    watcher = _Watcher(look)
    position = history.begin(machine, state.opening, True, watcher, preparing=watcher)
    for entry in entries:
        if isinstance(entry, Moved):
            number, move = number + 1, f"{machine.wording.seat(entry.seat)}: {entry.text}"
        position = history.apply(machine, position, entry, watcher)
    return found
