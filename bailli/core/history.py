"""What has happened in a game: an immutable chain that copies share. Undo, saves and logs replay it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from dsl import limits
from dsl.diagnostics import Code, Faulty, fault
from dsl.queries import check_given
from dsl.source import Span, Texts
from dsl.syntax import tree
from interpreter import layout
from interpreter.engine import Machine, MoveCode, Position
from interpreter.program import Snippet, compile_given
from interpreter.records import Observer

# Undo replays at most this many entries, and a long game keeps few positions.
CHECKPOINT_EVERY = 16


class Moved(NamedTuple):
    """A move. Its action is named, not numbered, so it replays on the plain or the traced program. Seat 0 is chance."""

    seat: int
    action: str
    words: tuple[int, ...]
    text: str

    def code(self, position: Position) -> MoveCode:
        return (position.site.offers[self.action].number, *self.words)


@dataclass(frozen=True)
class Given:
    """A playthrough's `given`, which changes the state from outside the rules."""

    body: tree.Block
    span: Span
    texts: Texts


@dataclass(frozen=True)
class StopAfter:
    phase: str


@dataclass(frozen=True)
class Resumed:
    pass


Entry = Moved | Given | StopAfter | Resumed


@dataclass(frozen=True)
class Opening:
    """How a playthrough asked the game to begin."""

    phase: str | None = None
    seat: int = 0
    givens: tuple[Given, ...] = ()
    stop_after: str | None = None


class Link(NamedTuple):
    """The latest step of a history, which points to the steps before it."""

    earlier: Link | None
    entry: Entry | None
    length: int
    chance_moves: int
    checkpoint: Position | None

    def then(self, entry: Entry, reached: Position) -> Link:
        is_chance = isinstance(entry, Moved) and not entry.seat
        checkpoint = None if (self.length + 1) % CHECKPOINT_EVERY else reached
        return Link(self, entry, self.length + 1, self.chance_moves + is_chance, checkpoint)

    def backwards(self) -> Iterator[Link]:
        link: Link | None = self
        while link:
            yield link
            link = link.earlier

    def entries(self) -> list[Entry]:
        return [link.entry for link in self.backwards() if link.entry is not None][::-1]

    def entries_since(self, earlier: Link) -> list[Entry] | None:
        """None unless this history grew from the earlier one."""
        entries: list[Entry] = []
        for link in self.backwards():
            if link is earlier:
                return entries[::-1]
            if link.length <= earlier.length or link.entry is None:
                break
            entries.append(link.entry)
        return None

    def position(self, machine: Machine) -> Position:
        entries = []
        for link in self.backwards():
            if position := link.checkpoint:
                break
            entries.append(link.entry)
        assert position
        for entry in reversed(entries):
            assert entry is not None
            position = apply(machine, position, entry)
        return position


def apply(machine: Machine, position: Position, entry: Entry, observer: Observer | None = None) -> Position:
    match entry:
        case Moved():
            return machine.play(position, entry.code(position), observer)
        case Resumed():
            return machine.play(position, position.moves[0], observer)
        case StopAfter():
            return machine.with_slots(position, {layout.STOP_AFTER: machine.rules.routines[entry.phase].number})
    texts = machine.rules.texts.plus(entry.texts)
    seats, somebody_acts = tuple(machine.wording.seats), position.seat > 0

    def compiled() -> Snippet:
        given = check_given(entry.body, entry.span, machine.rules, seats, texts, somebody_acts=somebody_acts)
        return compile_given(machine.engine.layout, given)

    try:
        snippet = machine.engine.remembered((entry.body, seats, somebody_acts), compiled)
        return machine.give(position, snippet, texts, observer)
    except Faulty as error:
        raise error.quoting(texts) from None


def begin(
    machine: Machine,
    opening: Opening,
    traced: bool,
    observer: Observer | None = None,
    preparing: Observer | None = None,
) -> Position:
    """Run the game up to its first decision. Under `start at`, only `preparing` observes the setup and the `given`s."""
    routines = machine.rules.routines
    stop_after = routines[opening.stop_after] if opening.stop_after else None
    if opening.phase is None:
        return machine.start(traced=traced, observer=observer, stop_after=stop_after)
    play = machine.rules.stages["play"]
    position = machine.start(traced=True, observer=preparing, stop_after=play)
    for _ in range(limits.DECISIONS):
        if position.is_over or position.is_paused:
            break
        position = machine.play(position, position.moves[0], preparing)
    if not position.is_paused:
        message = "`start at` takes the first move of each decision in `setup`, and that way `play` never begins"
        raise fault(machine.rules.stages["setup"].span, Code.SCRIPT, message).quoting(machine.rules.texts)
    for given in opening.givens:
        position = apply(machine, position, given, preparing)
    if position.is_over:
        return position
    goal = {layout.SEEK: routines[opening.phase].number, layout.SEEK_SEAT: opening.seat}
    position = machine.with_slots(position, goal | {layout.STOP_AFTER: stop_after.number if stop_after else 0})
    return apply(machine, position, Resumed(), observer)
