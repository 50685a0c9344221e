"""The tree of a rule file, as written. Nodes are frozen, carry their span and dump to JSON.

`Expr`, `Statement` and `Declaration` are closed unions, at the foot of this file. A pass that must know every form
ends its `match` in `assert_never`, so mypy names that pass when a union gains a form.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from dsl.operations import Comparison, Sign
from dsl.syntax.node import Node as Node

# Closed sets of the language's own words.
AssignSign = Literal["=", "+=", "-="]
Secrecy = Literal["public", "private", "hidden", "others", "partners"]  # the last two follow `seen by`
Verdict = Literal["won", "lost"]
ShapeWord = Literal["track", "grid", "hex", "hexagon", "graph", "sides", "corners", "links"]
RoutineWord = Literal["action", "procedure", "phase", "setup", "play", "scoring"]
StepsWord = Literal[RoutineWord, "trigger", "effect"]
Timing = Literal["before", "instead of", "after"]

LINK_ENDS = ("from", "to")


# Expressions


class BaseExpr(Node):
    pass


class Name(BaseExpr):
    text: str


class Number(BaseExpr):
    value: int


class Chain(BaseExpr):
    """Operands of one precedence: `a + b - c`, `a * b`, `a and b`, `a or b`."""

    operands: tuple[Expr, ...]
    operators: tuple[Literal[Sign, "and", "or"], ...]


class Unary(BaseExpr):
    operator: Literal["-", "not"]
    operand: Expr


class Compare(BaseExpr):
    left: Expr
    operator: Literal[Comparison, "in", "not in"]
    right: Expr


class Conditional(BaseExpr):
    condition: Expr
    then: Expr
    otherwise: Expr


class Interval(BaseExpr):
    low: Expr
    high: Expr


class Quantity(BaseExpr):
    amount: Expr
    resource: Expr


class Mix(BaseExpr):
    """`2 of cube`, or `1 to 3 of cube` when the size is an interval."""

    size: Expr
    source: Expr


class Attribute(BaseExpr):
    owner: Expr
    name: Name


class Index(BaseExpr):
    base: Expr
    keys: tuple[Expr, ...]


class Call(BaseExpr):
    callee: Expr
    arguments: tuple[Expr, ...]


class ListOf(BaseExpr):
    items: tuple[Expr, ...]


class PairOf(BaseExpr):
    first: Expr
    second: Expr


class Picture(BaseExpr):
    """The shape of a piece, from its top row down."""

    rows: tuple[Text, ...]


class PlayersFrom(BaseExpr):
    first: Expr


class EarlierValue(BaseExpr):
    """`original` in a variant: the value that it replaces, which calls the parameters by `names`."""

    names: tuple[Name, ...]
    value: Expr


class Clause(Node):
    name: Name
    source: Expr
    where: Expr | None


class Generator(BaseExpr):
    element: Expr
    clauses: tuple[Clause, ...]


class Text(Node):
    """A quoted string. `pieces` has one more entry than `values`, which stand between them."""

    text: str
    pieces: tuple[str, ...] = ()
    values: tuple[Expr, ...] = ()


class Type(Node):
    written: Expr
    optional: bool


class Parameter(Node):
    name: Name
    type: Type | None = None
    source: Expr | None = None
    where: Expr | None = None
    reason: Text | None = None


# Statements


class BaseStatement(Node):
    pass


class EarlierSteps(BaseExpr):
    """`original` after `do`: the steps of the replaced `word`, which call the parameters by `names`."""

    word: StepsWord
    names: tuple[Name, ...]
    body: Block
    description: tuple[Text, ...] = ()


class Let(BaseStatement):
    name: Name
    type: Type | None
    value: Expr


class Assign(BaseStatement):
    place: Expr
    operator: AssignSign
    value: Expr


class Nothing(BaseStatement):
    pass


class Say(BaseStatement):
    text: Text
    audience: Expr | None = None


class Gain(BaseStatement):
    choices: tuple[Expr, ...]


class Lose(BaseStatement):
    bundle: Expr
    receiver: Expr | None


class Pay(BaseStatement):
    bundle: Expr
    receiver: Expr | None


class Require(BaseStatement):
    condition: Expr
    reason: Text | None


class Break(BaseStatement):
    pass


class Stop(BaseStatement):
    pass


class BaseDeclaration(Node):
    pass


class Routine(BaseDeclaration):
    word: RoutineWord
    name: Name
    parameters: tuple[Parameter, ...] = ()
    body: Block
    alongside: Name | None = None
    extra_head: Block = ()  # from `change action`
    description: tuple[Text, ...] = ()


class Choose(BaseStatement):
    offers: tuple[Name | Routine, ...]
    may: bool
    secretly: bool
    otherwise: Block | None
    question: Text | None = None


class Pick(BaseStatement):
    name: Name
    source: Expr
    where: Expr | None
    at_random: bool
    may: bool
    secretly: bool
    otherwise: Block | None
    question: Text | None = None


class Put(BaseStatement):
    item: Expr
    zone: Expr
    on_top: bool = False
    under: bool = False


class TakeOut(BaseStatement):
    item: Expr
    zone: Expr


class Transfer(BaseStatement):
    item: Expr
    source: Expr
    target: Expr


class Clear(BaseStatement):
    zone: Expr
    target: Expr | None


class Draw(BaseStatement):
    count: Expr
    source: Expr
    target: Expr
    refill: Expr | None
    from_bottom: bool = False


class Shuffle(BaseStatement):
    zone: Expr
    target: Expr | None
    under: bool = False


class LookAt(BaseStatement):
    count: Expr
    zone: Expr


class Do(BaseStatement):
    calls: tuple[Expr, ...]


class EndGame(BaseStatement):
    winner: Expr | None
    verdict: Verdict | None = None


class Branch(Node):
    condition: Expr
    body: Block


class If(BaseStatement):
    branches: tuple[Branch, ...]
    otherwise: Block | None


class ForEach(BaseStatement):
    name: Name
    source: Expr
    where: Expr | None
    body: Block


class RepeatTimes(BaseStatement):
    count: Expr
    body: Block


class RepeatUntil(BaseStatement):
    condition: Expr
    body: Block


class As(BaseStatement):
    player: Expr
    body: Block


class EachPlayer(BaseStatement):
    source: Expr | None
    where: Expr | None
    body: Block


class AllAtOnce(BaseStatement):
    where: Expr | None
    body: Block


class TakeTurns(BaseStatement):
    source: Expr | None
    where: Expr | None
    until: Expr | None
    body: Block
    among: bool = False


# Declarations


class Header(BaseDeclaration):
    """`game …`, or `variant … of …` when it has bases."""

    name: Name
    title: Text | None
    bases: tuple[Name | Text, ...] = ()


class Players(BaseDeclaration):
    fewest: int
    most: int


class Include(BaseDeclaration):
    path: Text


class Option(BaseDeclaration):
    name: Name
    type: Type
    default: Expr


class Resources(BaseDeclaration):
    group: Name | None
    names: tuple[Name, ...]
    private: bool
    signed: bool
    supply: Expr | None


class Enum(BaseDeclaration):
    name: Name
    names: tuple[Name, ...]


class Storage(BaseDeclaration):
    """A var with its first value, or a zone with its capacity."""

    word: Literal["var", "zone"]
    secrecy: Secrecy
    name: Name
    indexes: tuple[Type, ...]
    type: Type
    value: Expr | None


class PlayerState(BaseDeclaration):
    parts: tuple[Storage, ...]
    boards: tuple[Kind, ...] = ()


class Field(Node):
    name: Name
    parameters: tuple[Parameter, ...]
    type: Type
    default: Expr | None


class Shape(Node):
    word: ShapeWord
    sizes: tuple[Expr, ...]
    of: Name | None = None
    grows: bool = False


class Kind(BaseDeclaration):
    """A kind, or a board when it has a shape."""

    name: Name
    shape: Shape | None
    parts: tuple[Field | Storage, ...]
    for_each_player: bool = False
    description: tuple[Text, ...] = ()

    @property
    def all_parts(self) -> tuple[Field | Storage, ...]:
        """Links also have a field for each end."""
        if not self.shape or self.shape.word != "links" or not self.shape.of:
            return self.parts
        at, type = self.shape.span, Type(span=self.shape.of.span, written=self.shape.of, optional=False)
        ends = (
            Field(span=at, name=Name(span=at, text=end), parameters=(), type=type, default=None) for end in LINK_ENDS
        )
        return (*ends, *self.parts)


class FieldValue(Node):
    name: Name
    value: Expr


class FieldBlock(Node):
    name: Name
    names: tuple[Name, ...]
    body: Block
    description: tuple[Text, ...] = ()


class Target(Node):
    name: Name
    names: tuple[Name, ...]


class Trigger(BaseDeclaration):
    timing: Timing
    targets: tuple[Target, ...]
    title: Text | None
    condition: Expr | None
    body: Block
    description: tuple[Text, ...] = ()


class Placing(Node):
    side: Literal["before", "after"]
    neighbour: Name


class Member(BaseDeclaration):
    kind: Name
    name: Name
    label: Text | None
    copies: int | None = None
    placing: Placing | None
    parts: tuple[FieldValue | FieldBlock | Trigger, ...]
    made_of: tuple[FieldValue, ...] = ()  # in a member of a `Family`, the name or the number that each clause gave
    description: tuple[Text, ...] = ()


class Family(BaseDeclaration):
    """`card for each s in suit, v in value`. Merging writes its members out after it."""

    kind: Name
    prefix: Name | None
    label: Text | None
    clauses: tuple[Clause, ...]
    where: Expr | None
    copies: Expr | None
    parts: tuple[FieldValue | FieldBlock | Trigger, ...]
    description: tuple[Text, ...] = ()


class Sheet(BaseDeclaration):
    """Members of a kind, to be read from a spreadsheet."""

    kind: Name
    path: Text
    tab: Text | None


class Link(BaseDeclaration):
    spaces: tuple[Expr, ...]
    both_ways: tuple[bool, ...]


class Row(Node):
    """A row of thresholds; `high` is None in an open row."""

    low: Expr
    high: Expr | None
    body: Block | None
    value: Expr | None


class Thresholds(BaseDeclaration):
    name: Name
    rows: tuple[Row, ...]
    original: Thresholds | None = None  # the table that it replaces, if its rows use that


class Define(BaseDeclaration):
    name: Name
    parameters: tuple[Parameter, ...]
    value: Expr
    description: tuple[Text, ...] = ()


class Rank(BaseDeclaration):
    keys: tuple[Expr, ...]


class Teams(BaseDeclaration):
    """`one team` has no key."""

    key: Expr | None = None


class Repetitions(BaseDeclaration):
    turns: Expr | None
    names: tuple[Name, ...]


class Preference(Node):
    word: Literal["never", "prefer"]
    targets: tuple[Target, ...]
    where: Expr | None
    key: Expr | None = None


class Strategy(BaseDeclaration):
    name: Name
    lines: tuple[Preference, ...]


class Automa(BaseDeclaration):
    name: Name
    strategy: Name


class Invariant(BaseDeclaration):
    title: Text
    condition: Expr


class Label(Node):
    """`spellings` are never shown, but sheets and playthroughs may write them."""

    key: Name | Text
    text: Text
    plural: Text | None
    spellings: tuple[Text, ...] = ()


class Gloss(Node):
    """The first release's form of a description, which holds for as long as the rule has that seal."""

    name: Name
    seal: Text
    lines: tuple[Text, ...]


class Labels(BaseDeclaration):
    language: Name
    labels: tuple[Label, ...]
    glosses: tuple[Gloss, ...] = ()


class Hint(Node):
    name: Name
    values: tuple[Text | Name | int, ...]


class Look(Node):
    subjects: tuple[Name, ...]
    hints: tuple[Hint, ...]


class Looks(BaseDeclaration):
    """How a table may draw things. It changes no rule."""

    looks: tuple[Look, ...]


class BaseEdit(BaseDeclaration):
    """What only a variant may say. Merging applies it, and leaves it out of the game."""


class ChangeOption(BaseEdit):
    name: Name
    default: Expr


class ChangeGroup(BaseEdit):
    name: Name
    names: tuple[Name, ...]


class Change(BaseEdit):
    part: Declaration


class Replace(BaseEdit):
    part: Declaration


class Remove(BaseEdit):
    word: Name
    name: Name | None
    title: Text | None


class RemoveLink(BaseEdit):
    link: Link


class Broken(BaseDeclaration):
    """What did not parse. Any of its words may have been a declared name, so none is reported unknown."""

    words: tuple[str, ...]


class Comment(Node):
    text: str


class RuleFile(Node):
    declarations: tuple[Declaration, ...]
    comments: tuple[Comment, ...]
    digest: str


if TYPE_CHECKING:
    Expr = (
        Name | Number | Chain | Unary | Compare | Conditional | Interval | Quantity | Mix | Attribute | Index
        | Call | ListOf | PairOf | Picture | PlayersFrom | EarlierValue | Generator | EarlierSteps
    )  # fmt: skip
    Statement = (
        Let | Assign | Nothing | Say | Gain | Lose | Pay | Require | Break | Stop | Choose | Pick | Put | TakeOut
        | Transfer | Clear | Draw | Shuffle | LookAt
        | Do | EndGame | If | ForEach | RepeatTimes | RepeatUntil | As | EachPlayer
        | AllAtOnce | TakeTurns
    )  # fmt: skip
    Edit = ChangeOption | ChangeGroup | Change | Replace | Remove | RemoveLink
    Declaration = (
        Routine | Header | Players | Include | Option | Resources | Enum | Storage | PlayerState | Kind | Trigger
        | Member | Sheet | Link | Thresholds | Define | Rank | Invariant | Labels | Looks | Edit | Broken
        | Teams | Family | Repetitions | Strategy | Automa
    )  # fmt: skip
else:
    # `isinstance` checks one base class much faster than a wide union. A test holds each union to its base class.
    Expr, Statement, Edit, Declaration = BaseExpr, BaseStatement, BaseEdit, BaseDeclaration

Block = tuple[Statement, ...]
