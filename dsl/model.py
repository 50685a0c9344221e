"""A checked game: every name is bound to its declaration and every expression has a type.

Conversions are explicit operations, so later passes never look up a name or compare types.

`Expr`, `Statement` and `Formula` are closed unions. A pass that must know every form ends its `match` in
`assert_never`. Any other pass asks the form itself, or matches the base class of its family, such as `BaseLoop`.
"""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, TypeGuard, cast

from dsl.diagnostics import Diagnostic
from dsl.operations import Conversion, Op, StateOp
from dsl.source import Span, Texts
from dsl.syntax import tree
from dsl.types import UNKNOWN, Bounded, Domain, Type, grows

LocalWord = Literal["let", "parameter", "loop variable", "picked value", "member", "me"]
RoutineWord = Literal[tree.StepsWord, "thresholds", "original", "given"]

# Declarations


@dataclass(eq=False, repr=False)
class Local:
    name: str
    type: Type
    span: Span
    word: LocalWord = "let"
    reassigned: bool = False


@dataclass(eq=False, repr=False)
class Member:
    name: str
    type: Domain
    span: Span
    number: int
    label: str | None = None
    copy_of: str | None = None
    triggers: list[tuple[tree.Timing, Routine, Routine]] = field(default_factory=list)  # its own, each with its target


@dataclass(eq=False, repr=False)
class Copies:
    """`unit knight times 3`: the name is a collection of members."""

    name: str
    span: Span
    members: list[Member]


@dataclass(eq=False, repr=False)
class Resource(Member):
    private: bool = False
    signed: bool = False
    supply: Expr | None = None


@dataclass(eq=False, repr=False)
class Shape(Member):
    """Its name is its picture."""

    cells: tuple[tuple[int, int], ...] = ()


@dataclass(eq=False, repr=False)
class Option:
    name: str
    span: Span
    type: Type = UNKNOWN
    default: Expr | None = None


@dataclass(eq=False, repr=False)
class Storage:
    """A var or a zone. Its keys are its owner, if it has one, then its indexes."""

    name: str
    span: Span
    is_zone: bool
    secrecy: tree.Secrecy
    owner: Domain | None
    type: Type = UNKNOWN
    keys: list[Type] = field(default_factory=list)
    capacity: Expr | None = None
    initial: Expr | None = None
    initial_by_member: dict[int, Expr] = field(default_factory=dict)


@dataclass(eq=False, repr=False)
class BaseFormula:
    """What gives a value on each use. The two flags cover all that it uses in turn."""

    name: str
    span: Span
    type: Type = UNKNOWN
    parameters: list[Local] = field(default_factory=list)
    reads_state: bool = False
    uses_me: bool = False

    @abstractmethod
    def expressions(self) -> list[Expr]: ...


@dataclass(eq=False, repr=False)
class Define(BaseFormula):
    value: Expr | None = None

    def expressions(self) -> list[Expr]:
        return [self.value] if self.value else []


@dataclass(eq=False, repr=False, kw_only=True)
class Field(BaseFormula):
    owner: Domain
    default: Expr | None = None
    by_member: dict[int, Expr] = field(default_factory=dict)

    def expressions(self) -> list[Expr]:
        return [*self.by_member.values(), *([self.default] if self.default else [])]


@dataclass(eq=False, repr=False)
class Row:
    span: Span
    low: Expr
    high: Expr | None
    value: Expr | None = None
    body: list[Statement] = field(default_factory=list)


@dataclass(eq=False, repr=False)
class Thresholds(BaseFormula):
    """A table of values, or of effects when it has a routine."""

    rows: list[Row] = field(default_factory=list)
    routine: Routine | None = None

    def expressions(self) -> list[Expr]:
        return [row.value for row in self.rows if row.value]


@dataclass(eq=False, repr=False)
class Parameter:
    """For an action, `source` is the collection whose members are tried."""

    local: Local
    source: Expr | None = None
    where: Expr | None = None
    reason: Message | None = None  # for an argument that is not among them

    def expressions(self) -> list[Expr]:
        return [*filter(None, (self.source, self.where)), *(self.reason.values if self.reason else ())]


@dataclass(eq=False, repr=False)
class Routine:
    """Steps that can be run: an action, procedure, phase, stage, effect, thresholds table or trigger."""

    word: RoutineWord
    name: str
    span: Span
    number: int = 0
    parameters: list[Parameter] = field(default_factory=list)
    head: list[HeadLine] = field(default_factory=list)
    body: list[Statement] = field(default_factory=list)
    before: list[Routine] = field(default_factory=list)
    after: list[Routine] = field(default_factory=list)
    instead: list[Routine] = field(default_factory=list)
    condition: Expr | None = None  # of a trigger
    in_place: bool = False
    implied: bool = False  # the move behind a `pick`, a `gain … or` or a `skip`
    all_head: bool = False
    # Found by the flow pass.
    needs_me: bool = False
    asks: bool = False
    uses: int = 0
    cycle: tuple[Routine, ...] = ()
    phases: frozenset[Routine] = frozenset()

    @property
    def steps(self) -> list[Statement]:
        return [*self.head, *self.body]

    @property
    def triggers_by_timing(self) -> dict[tree.Timing, list[Routine]]:
        return {"before": self.before, "instead of": self.instead, "after": self.after}

    @property
    def triggers(self) -> list[Routine]:
        return [*self.before, *self.instead, *self.after]

    def __repr__(self) -> str:
        return self.word if self.word == self.name else f"{self.word} `{self.name}`"


Formula = Define | Field | Thresholds
Symbol = Domain | Member | Copies | Option | Storage | Define | Thresholds


# Expressions


@dataclass(eq=False, repr=False)
class BaseExpr:
    type: Type
    span: Span

    def operands(self) -> list[Expr]:
        return []

    def walk(self) -> Iterator[Expr]:
        pending = [cast(Expr, self)]
        while pending:
            expression = pending.pop()
            yield expression
            pending += expression.operands()

    # These two may be read only once the formulas' own flags are known.
    @cached_property
    def free(self) -> frozenset[Local]:
        """The locals that its value depends on, `me` among them."""
        return frozenset().union(*(operand.free for operand in self.operands()))

    @cached_property
    def reads_state(self) -> bool:
        return any(operand.reads_state for operand in self.operands())


@dataclass(eq=False, repr=False)
class Unknown(BaseExpr):
    """Stands where an error has been reported."""


@dataclass(eq=False, repr=False)
class Constant(BaseExpr):
    value: Any


@dataclass(eq=False, repr=False)
class LocalValue(BaseExpr):
    local: Local

    @cached_property
    def free(self) -> frozenset[Local]:
        return frozenset([self.local])


@dataclass(eq=False, repr=False)
class OptionValue(BaseExpr):
    option: Option


@dataclass(eq=False, repr=False)
class Every(BaseExpr):
    """All the values of a type, in order. A growing board has only the spaces in use, and their neighbours."""

    of: Type

    @cached_property
    def reads_state(self) -> bool:
        return grows(self.of)


@dataclass(eq=False, repr=False)
class Read(BaseExpr):
    storage: Storage
    keys: list[Expr]

    def operands(self) -> list[Expr]:
        return self.keys

    @cached_property
    def reads_state(self) -> bool:
        return True


@dataclass(eq=False, repr=False)
class Use(BaseExpr):
    """A define, a field (whose first argument is its owner) or a row of values."""

    formula: Formula
    arguments: list[Expr]
    me: Local

    def operands(self) -> list[Expr]:
        return self.arguments

    @cached_property
    def free(self) -> frozenset[Local]:
        own = frozenset([self.me] if self.formula.uses_me else [])
        return own.union(*(argument.free for argument in self.arguments))

    @cached_property
    def reads_state(self) -> bool:
        return self.formula.reads_state or any(argument.reads_state for argument in self.arguments)


@dataclass(eq=False, repr=False)
class Operation(BaseExpr):
    """An operator, a built-in function or a conversion."""

    name: Op
    arguments: list[Expr]
    detail: Any = None

    def operands(self) -> list[Expr]:
        return self.arguments

    @cached_property
    def reads_state(self) -> bool:
        return isinstance(self.name, StateOp) or any(argument.reads_state for argument in self.arguments)


@dataclass(eq=False, repr=False)
class Clause:
    local: Local
    source: Expr
    where: Expr | None = None


@dataclass(eq=False, repr=False)
class Generator(BaseExpr):
    element: Expr
    clauses: list[Clause]

    def operands(self) -> list[Expr]:
        parts = [part for clause in self.clauses for part in (clause.source, clause.where) if part]
        return [*parts, self.element]

    @cached_property
    def free(self) -> frozenset[Local]:
        inner = frozenset().union(*(operand.free for operand in self.operands()))
        return inner - {clause.local for clause in self.clauses}


Expr = Unknown | Constant | LocalValue | OptionValue | Every | Read | Use | Operation | Generator


def is_operation(value: Expr | None, *ops: Op) -> TypeGuard[Operation]:
    return isinstance(value, Operation) and value.name in ops


def unconverted(value: Expr, *conversions: Conversion) -> Expr:
    """Without the conversions around it: those that are named, or else all."""
    while is_operation(value, *(conversions or Conversion)):
        value = value.arguments[0]
    return value


@dataclass(eq=False, repr=False)
class Message:
    span: Span
    text: str
    pieces: tuple[str, ...]
    values: list[Expr]


@dataclass(eq=False, repr=False)
class Blank:
    """What a description has in braces: a value or a whole rule. A `noun` follows it, and agrees with it."""

    meaning: Expr | Routine | Define | Option | Thresholds | Domain
    noun: str = ""


@dataclass(eq=False, repr=False)
class DescriptionLine:
    span: Span
    text: str
    blanks: list[Blank]


Described = Routine | Define | Member | Domain


# Statements


@dataclass(eq=False, repr=False)
class BaseStatement:
    span: Span

    @property
    @abstractmethod
    def asks(self) -> bool:
        """Whether it can wait for a player or for chance by itself, apart from its blocks and the routines it runs."""

    def expressions(self) -> list[Expr]:
        """Those that it evaluates itself, outside its blocks."""
        found: list[Expr] = []
        for value in self.__dict__.values():
            items = value.values if isinstance(value, Message) else value if isinstance(value, list) else [value]
            found += [cast(Expr, item) for item in items if isinstance(item, BaseExpr)]
        return found

    def blocks(self) -> list[Sequence[Statement]]:
        return []

    def routines(self) -> Sequence[Routine]:
        """Those that it may run or offer."""
        return ()


class BaseChange(BaseStatement):
    """Changes a local or the state, and goes on to the next statement."""

    asks = False


class BaseExit(BaseStatement):
    """Never goes on to the next statement."""

    asks = False


@dataclass(eq=False, repr=False)
class BaseNesting(BaseStatement):
    """Runs one block."""

    asks = False
    body: list[Statement]

    def blocks(self) -> list[Sequence[Statement]]:
        return [self.body]

    @abstractmethod
    def actors(self) -> list[Expr] | None:
        """None if it leaves `me` alone. Otherwise, those of its expressions that it evaluates before it sets `me`."""


class BaseLoop(BaseNesting):
    """Runs its block any number of times, and `break` leaves it."""

    @abstractmethod
    def is_endless(self) -> bool:
        """Whether it is sure to go on until its block leaves it."""


def statements_in(block: Sequence[Statement]) -> Iterator[Statement]:
    for statement in block:
        yield statement
        for inner in statement.blocks():
            yield from statements_in(inner)


@dataclass(eq=False, repr=False)
class Let(BaseStatement):
    asks = False
    local: Local
    value: Expr | None  # None when a `pick` is about to set it


@dataclass(eq=False, repr=False)
class Assign(BaseChange):
    place: Expr
    operator: tree.AssignSign
    value: Expr


@dataclass(eq=False, repr=False)
class Say(BaseStatement):
    asks = False
    message: Message
    audience: Expr | None = None  # the players who are told, unless everyone is


@dataclass(eq=False, repr=False)
class Gain(BaseChange):
    player: Expr
    bundle: Expr


@dataclass(eq=False, repr=False)
class Lose(BaseChange):
    player: Expr
    bundle: Expr
    receiver: Expr | None


@dataclass(eq=False, repr=False)
class Pay(BaseChange):
    player: Expr
    bundle: Expr
    receiver: Expr | None


@dataclass(eq=False, repr=False)
class Require(BaseStatement):
    asks = False
    condition: Expr
    reason: Message | None


@dataclass(eq=False, repr=False)
class Break(BaseExit):
    pass


@dataclass(eq=False, repr=False)
class Stop(BaseExit):
    pass


@dataclass(eq=False, repr=False)
class Choose(BaseStatement):
    """Any decision. Chance takes it when there is no player."""

    asks = True
    player: Expr | None
    actions: list[Routine]
    secret: bool = False
    otherwise: list[Statement] | None = None
    remembered: bool = False  # `chose` looks only at a written `choose`
    question: Message | None = None
    removals: list[Span] = field(default_factory=list)  # of the actions that a variant has taken from it

    def expressions(self) -> list[Expr]:
        own = [p for action in self.actions if action.in_place for p in action.parameters]
        return [*super().expressions(), *(part for p in own for part in p.expressions())]

    def blocks(self) -> list[Sequence[Statement]]:
        own = [block for action in self.actions if action.in_place for block in (action.head, action.body)]
        return [*own, self.otherwise or []]

    def routines(self) -> Sequence[Routine]:
        return self.actions


@dataclass(eq=False, repr=False)
class Put(BaseChange):
    item: Expr  # or a collection, as in `TakeOut` and `Transfer`
    zone: Expr
    on_top: bool = False
    under: bool = False


@dataclass(eq=False, repr=False)
class TakeOut(BaseChange):
    item: Expr
    zone: Expr


@dataclass(eq=False, repr=False)
class Transfer(BaseChange):
    item: Expr
    source: Expr
    target: Expr


@dataclass(eq=False, repr=False)
class Clear(BaseChange):
    zone: Expr
    target: Expr | None


@dataclass(eq=False, repr=False)
class Draw(BaseStatement):
    asks = True
    count: Expr
    source: Expr
    target: Expr
    refill: Expr | None
    from_bottom: bool = False


@dataclass(eq=False, repr=False)
class Shuffle(BaseChange):
    """With a target, the zone's cards become a new layer of that pile."""

    zone: Expr
    target: Expr | None
    under: bool = False


@dataclass(eq=False, repr=False)
class LookAt(BaseChange):
    """Fixes the top cards of a pile, by chance, and shows them to the player."""

    asks = True
    player: Expr
    count: Expr
    zone: Expr


@dataclass(eq=False, repr=False)
class Do(BaseStatement):
    asks = False
    routine: Routine
    arguments: list[Expr]

    def routines(self) -> Sequence[Routine]:
        return [self.routine]


@dataclass(eq=False, repr=False)
class DoValue(BaseStatement):
    """Run the effect or the thresholds table that an expression gives: one of `candidates`, or nothing."""

    asks = False
    value: Expr
    arguments: list[Expr]
    candidates: tuple[Routine, ...] = ()

    def routines(self) -> Sequence[Routine]:
        return self.candidates


@dataclass(eq=False, repr=False)
class DoRow(BaseStatement):
    asks = False
    table: Thresholds
    value: Expr

    def blocks(self) -> list[Sequence[Statement]]:
        return [row.body for row in self.table.rows]


@dataclass(eq=False, repr=False)
class EndGame(BaseExit):
    winner: Expr | None  # a player, or a collection of them
    verdict: tree.Verdict | None = None  # for everyone


@dataclass(eq=False, repr=False)
class Branch:
    span: Span
    condition: Expr | None
    body: list[Statement]


@dataclass(eq=False, repr=False)
class If(BaseStatement):
    asks = False
    branches: list[Branch]

    def expressions(self) -> list[Expr]:
        return [branch.condition for branch in self.branches if branch.condition]

    def blocks(self) -> list[Sequence[Statement]]:
        return [branch.body for branch in self.branches]


@dataclass(eq=False, repr=False)
class As(BaseNesting):
    player: Expr

    def actors(self) -> list[Expr] | None:
        return [self.player]


@dataclass(eq=False, repr=False)
class ForEach(BaseLoop):
    """Also `each player`, whose local is `me`."""

    local: Local
    source: Expr
    where: Expr | None

    def actors(self) -> list[Expr] | None:
        return [self.source] if self.local.word == "me" else None

    def is_endless(self) -> bool:
        return False


@dataclass(eq=False, repr=False)
class AllAtOnce(BaseNesting):
    """Its body is one `choose`, or one `clear … into`."""

    where: Expr | None

    def actors(self) -> list[Expr] | None:
        return []


@dataclass(eq=False, repr=False)
class TakeTurns(BaseLoop):
    source: Expr
    where: Expr | None
    until: Expr | None
    among: bool = False  # `where` starts with the test that the player is still in `source`

    def actors(self) -> list[Expr] | None:
        return [self.source]

    def is_endless(self) -> bool:
        return isinstance(self.source, Every) and not self.where and not self.until


@dataclass(eq=False, repr=False)
class RepeatTimes(BaseLoop):
    count: Expr

    def actors(self) -> list[Expr] | None:
        return None

    def is_endless(self) -> bool:
        return False


@dataclass(eq=False, repr=False)
class RepeatUntil(BaseLoop):
    condition: Expr

    def actors(self) -> list[Expr] | None:
        return None

    def is_endless(self) -> bool:
        return isinstance(self.condition, Constant) and not self.condition.value


Change = Assign | Gain | Lose | Pay | Put | TakeOut | Transfer | Clear | Shuffle | LookAt
Exit = Break | Stop | EndGame
Loop = ForEach | TakeTurns | RepeatTimes | RepeatUntil
Nesting = Loop | As | AllAtOnce
Statement = Change | Exit | Nesting | Let | Say | Require | Choose | Draw | Do | DoValue | DoRow | If

HeadLine = Let | Require | Pay | Do
"""What an action's head can hold."""


# The game


@dataclass(eq=False, repr=False)
class Link:
    span: Span
    start: Expr
    end: Expr
    both_ways: bool


@dataclass(eq=False, repr=False)
class Invariant:
    span: Span
    title: str
    condition: Expr


@dataclass(eq=False, repr=False)
class MoveTest:
    """What a line of a strategy asks of one action's moves."""

    parameters: list[Local]
    where: Expr | None
    key: Expr | None

    def expressions(self) -> list[Expr]:
        return list(filter(None, (self.where, self.key)))


@dataclass(eq=False, repr=False)
class Preference:
    span: Span
    word: Literal["never", "prefer"]
    tests: dict[Routine, MoveTest]  # for each action that it is about


@dataclass(eq=False, repr=False)
class Strategy:
    name: str
    span: Span
    lines: list[Preference] = field(default_factory=list)

    def expressions(self) -> list[Expr]:
        return [value for line in self.lines for test in line.tests.values() for value in test.expressions()]


@dataclass(eq=False, repr=False)
class Automa:
    """A seat that the rules play. In them, its name is a define that gives that player."""

    player: Define
    strategy: Strategy


@dataclass(eq=False, repr=False)
class Repetitions:
    """How positions are compared, in a game whose rules read `repetitions`."""

    read_at: Span | None = None
    turns: Expr | None = None
    ignored: set[Storage | Resource] = field(default_factory=set)

    @property
    def is_read(self) -> bool:
        return self.read_at is not None


@dataclass
class Translation:
    names: dict[str, tuple[str, str]] = field(default_factory=dict)  # singular, plural
    messages: dict[str, str] = field(default_factory=dict)


@dataclass(eq=False, repr=False)
class Rules:
    """Nothing changes it once the checker has returned it."""

    span: Span
    texts: Texts
    player: Domain
    resource: Domain
    me: Local
    name: str = ""
    title: str = ""
    fingerprint: str = ""
    base_title: str = ""  # of the game under all the variants
    lineage: list[str] = field(default_factory=list)  # the names of the game and of its variants, from the bottom
    fewest_players: int = 1
    most_players: int = 1
    players_span: Span | None = None
    values: dict[str, Symbol] = field(default_factory=dict)
    routines: dict[str, Routine] = field(default_factory=dict)
    stages: dict[str, Routine] = field(default_factory=dict)
    all_routines: list[Routine] = field(default_factory=list)
    resources: list[Resource] = field(default_factory=list)
    storages: list[Storage] = field(default_factory=list)
    formulas: list[Formula] = field(default_factory=list)
    bounded: list[Bounded] = field(default_factory=list)
    cell_names: list[Expr] = field(default_factory=list)
    shape: Domain = field(default_factory=lambda: Domain("shape", "shape", Span("")))
    shapes: dict[str, Shape] = field(default_factory=dict)  # the members of that type, by name
    links: list[Link] = field(default_factory=list)
    rank: list[Expr] = field(default_factory=list)
    one_team: bool = False
    team: Define | None = None  # what partners have in common; its parameter is `me`
    first_partner: Expr | None = None  # of `me`, where there is such a `team`
    names_several_winners: bool = False
    repetitions: Repetitions = field(default_factory=Repetitions)
    strategies: dict[str, Strategy] = field(default_factory=dict)
    automas: list[Automa] = field(default_factory=list)  # seated in this order, after the people
    invariants: list[Invariant] = field(default_factory=list)
    translations: dict[str, Translation] = field(default_factory=dict)
    descriptions: dict[Described, list[DescriptionLine]] = field(default_factory=dict)
    once_detailed: set[str] = field(default_factory=set)  # replaced, after having had a description of several lines
    layers: dict[str, int] = field(default_factory=dict)  # how high each file lies in the stack of variants
    removed_actions: dict[str, Span] = field(default_factory=dict)  # by a variant
    declarations: list[tree.Declaration] = field(default_factory=list)  # with the variants merged in
    own_files: set[str] = field(default_factory=set)  # of the layers that were asked for, without their bases
    warnings: list[Diagnostic] = field(default_factory=list)
    stacks_cards: bool = False  # some zone is given cards on top
    layers_piles: bool = False  # some zone has a bottom or layers, or is looked at
    looked_at: set[Storage] = field(default_factory=set)  # the zones that a `look` may name
    declared_at: dict[Span, Span] = field(default_factory=dict)  # from each use to its declaration

    @property
    def options(self) -> list[Option]:
        return [symbol for symbol in self.values.values() if isinstance(symbol, Option)]

    @property
    def domains(self) -> list[Domain]:
        return [symbol for symbol in self.values.values() if isinstance(symbol, Domain)]

    @property
    def has_teams(self) -> bool:
        return self.one_team or self.team is not None

    @cached_property
    def stores_secrets(self) -> bool:
        return any(r.private for r in self.resources) or any(s.secrecy != "public" for s in self.storages)

    @cached_property
    def shows_to_partners(self) -> bool:
        return any(storage.secrecy == "partners" for storage in self.storages)

    @cached_property
    def has_secrets(self) -> bool:
        """Whether the rules hide a value, or say `secretly`."""
        steps = (step for routine in self.all_routines for step in statements_in(routine.steps))
        return self.stores_secrets or any(isinstance(step, Choose) and step.secret for step in steps)

    def routine(self, number: int) -> Routine:
        """Routines are numbered from 1, like members; an effect's value is its number."""
        return self.all_routines[number - 1]
