"""What the numbers in compiled code stand for: faults, decisions, events and points reached.

Compiled code holds no text. It reports one of these by number, and the machine finds the words.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum, auto

from dsl import model
from dsl.diagnostics import Code
from dsl.source import Span
from dsl.types import Type
from interpreter.ir import statements as ir


@dataclass(frozen=True)
class Fault:
    """In `problem`, `{}` is the offending value, shown as a `shown`. The message opens with the quoted `subject`."""

    span: Span
    problem: str
    subject: Span | None = None
    shown: Type | None = None
    code: Code = Code.RUN_TIME
    hint: str | None = None
    notes: tuple[str, ...] = ()


class SiteKind(StrEnum):
    CHOICE = auto()
    CHANCE = auto()
    DRAW = auto()  # also of a `look`
    PAUSE = auto()  # that a playthrough asked for


class EventKind(StrEnum):
    # For logs
    SAY = auto()
    TELL = auto()  # a `say … to`: the message's values, then the players who are told
    GAIN = auto()
    LOSE = auto()
    PAY = auto()
    DRAW = auto()
    LOOK = auto()  # at one card: the card, its zone's address, the seat, and its place from the top
    REVEAL = auto()  # a move of `all at once`
    DROP = auto()  # such a move that is no longer legal
    MOVE_START = "move start"
    MOVE_END = "move end"
    PHASE = auto()
    PHASE_END = "phase end"
    SCORING = auto()
    # For a refusal: the author's reason, or what the move does not meet
    REASON = auto()
    CONDITION = auto()
    PRICE = auto()
    ARGUMENT = auto()
    WHERE = auto()
    PASSED = auto()  # one test, before any of those
    # For a query
    VALUE = auto()
    # For the coverage of data: an `Evaluation`, and the arguments of a move whose head comes next
    EVALUATION = auto()
    MADE = auto()
    REFUSED = auto()


class PointKind(StrEnum):
    BRANCH = auto()
    OTHERWISE = auto()
    ROW = auto()
    REFUSAL = auto()
    CHANGE = auto()  # just made to the state
    LEAVE = auto()  # the end of the routine that was last entered
    ENDING = auto()  # an `end game`
    MADE = auto()  # the end of a move
    REPORT = auto()  # just put in the output, about the state as it is now


@dataclass(eq=False)
class Offer:
    """One action at one site. A move is this offer's number followed by its arguments."""

    number: int
    name: str
    types: tuple[Type, ...]
    site: Site
    action: model.Routine | None = None  # unless it is a draw or a pause
    # These write functions: one that reports the first refusal of the head, and one that reports the values to try
    # for a parameter, given the earlier ones. Few are ever wanted, so they wait.
    explanation: Callable[[], Written] | None = None
    choices: Callable[[int], Written] | None = None


@dataclass(eq=False, kw_only=True)
class Site(ir.WaitPoint):
    """A place where the game waits, with what the rules say of it."""

    span: Span
    kind: SiteKind
    secret: bool = False
    is_sealed: bool = False  # its move is only noted, until all have chosen
    step: model.Choose | None = None
    question: Callable[[], Written] | None = None  # as for an `Offer`, to report the values that it shows
    offers: dict[str, Offer] = field(default_factory=dict)


@dataclass(frozen=True)
class Event:
    """A record in the output: this event's number, then a value for each type."""

    kind: EventKind
    span: Span
    types: tuple[Type, ...] = ()
    message: model.Message | None = None
    name: str = ""
    rule: model.Expr | None = None  # that a move does not meet


@dataclass(frozen=True, kw_only=True)
class Evaluation(Event):
    """The rules are about to work out this expression. The values are those of `locals`, then of `choices`."""

    expression: model.Expr
    locals: tuple[model.Local, ...]
    choices: tuple[model.Expr, ...]  # its uses of `chose`


@dataclass(frozen=True)
class Point:
    """A place that a traced build reports on reaching it: the start of a routine, or one of `PointKind`."""

    kind: PointKind | model.RoutineWord
    span: Span
    routine: model.Routine | None = field(default=None, compare=False)  # that starts here


@dataclass
class Codebook:
    faults: list[Fault] = field(default_factory=list)
    sites: list[Site] = field(default_factory=list)
    offers: list[Offer] = field(default_factory=list)
    events: list[Event] = field(default_factory=list)
    points: list[Point] = field(default_factory=list)

    def fault(self, fault: Fault) -> int:
        self.faults.append(fault)
        return len(self.faults) - 1

    def event(self, event: Event) -> int:
        self.events.append(event)
        return len(self.events) - 1

    def point(self, point: Point) -> int:
        self.points.append(point)
        return len(self.points) - 1

    def site(self, span: Span, kind: SiteKind, secret: bool = False) -> Site:
        # A deck has no order until it is drawn from.
        self.sites.append(Site(len(self.sites), sorts_moves=kind is SiteKind.DRAW, span=span, kind=kind, secret=secret))
        return self.sites[-1]

    def offer(self, site: Site, name: str, types: tuple[Type, ...]) -> Offer:
        site.offers[name] = Offer(len(self.offers), name, types, site)
        self.offers.append(site.offers[name])
        return site.offers[name]


Written = tuple[ir.Function, Codebook]
