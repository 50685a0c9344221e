"""The tree of a rule file, as written. Nodes are frozen, carry their span and dump to JSON."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, Literal, Self

from pydantic import BaseModel, ConfigDict

from dsl.source import Span


class Node(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True, extra="forbid")

    span: Span

    if TYPE_CHECKING:
        # Lets mypy see that `node and …` never gives the node.
        def __bool__(self) -> Literal[True]: ...

    def children(self) -> Iterator["Node"]:
        for value in self.__dict__.values():
            for item in value if isinstance(value, tuple) else (value,):
                if isinstance(item, Node):
                    yield item

    def walk(self) -> Iterator["Node"]:
        pending: list[Node] = [self]
        while pending:
            node = pending.pop()
            yield node
            pending.extend(reversed(list(node.children())))

    def rewritten(self, substitute: Callable[["Node"], "Node | None"]) -> Self:
        """A copy in which each node below that `substitute` answers for is swapped, and not looked into."""

        def visit(value: object) -> object:
            if isinstance(value, Node):
                return substitute(value) or value.rewritten(substitute)
            return tuple(map(visit, value)) if isinstance(value, tuple) else value

        return self.model_copy(update={key: visit(value) for key, value in self.__dict__.items()})

    def to_json(self, *, spans: bool = True) -> dict[str, Any]:
        def plain(value: object) -> object:
            if isinstance(value, Node):
                return value.to_json(spans=spans)
            if isinstance(value, Span):
                return [value.file, value.line, value.column, value.end_line, value.end_column]
            return [plain(item) for item in value] if isinstance(value, tuple) else value

        fields = {key: plain(value) for key, value in self.__dict__.items() if spans or key != "span"}
        return {"node": type(self).__name__, **fields}


# Expressions


class Expr(Node):
    pass


class Name(Expr):
    text: str


class Number(Expr):
    value: int


class Chain(Expr):
    """Operands of one precedence: `a + b - c`, `a * b`, `a and b`, `a or b`."""

    operands: tuple[Expr, ...]
    operators: tuple[str, ...]


class Unary(Expr):
    operator: Literal["-", "not"]
    operand: Expr


class Compare(Expr):
    left: Expr
    operator: str
    right: Expr


class Conditional(Expr):
    condition: Expr
    then: Expr
    otherwise: Expr


class Interval(Expr):
    low: Expr
    high: Expr


class Quantity(Expr):
    amount: Expr
    resource: Expr


class Mix(Expr):
    """`2 of cube`, or `1 to 3 of cube` when the size is an interval."""

    size: Expr
    source: Expr


class Attribute(Expr):
    owner: Expr
    name: Name


class Index(Expr):
    base: Expr
    keys: tuple[Expr, ...]


class Call(Expr):
    callee: Expr
    arguments: tuple[Expr, ...]


class ListOf(Expr):
    items: tuple[Expr, ...]


class PlayersFrom(Expr):
    first: Expr


class EarlierValue(Expr):
    """`original` in a variant: the value that it replaces, which calls the parameters by `names`."""

    names: tuple[Name, ...]
    value: Expr


class Clause(Node):
    name: Name
    source: Expr
    where: Expr | None


class Generator(Expr):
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


class Statement(Node):
    pass


Block = tuple[Statement, ...]


class EarlierSteps(Expr):
    """`original` after `do`: the steps of the replaced `word`, which call the parameters by `names`."""

    word: str
    names: tuple[Name, ...]
    body: Block


class Let(Statement):
    name: Name
    type: Type | None
    value: Expr


class Assign(Statement):
    place: Expr
    operator: str
    value: Expr


class Nothing(Statement):
    pass


class Say(Statement):
    text: Text


class Gain(Statement):
    choices: tuple[Expr, ...]


class Lose(Statement):
    bundle: Expr
    receiver: Expr | None


class Pay(Statement):
    bundle: Expr
    receiver: Expr | None


class Require(Statement):
    condition: Expr
    reason: Text | None


class Break(Statement):
    pass


class Stop(Statement):
    pass


class Declaration(Node):
    pass


class Routine(Declaration):
    word: Literal["action", "procedure", "phase", "setup", "play", "scoring"]
    name: Name
    parameters: tuple[Parameter, ...] = ()
    body: Block
    alongside: Name | None = None
    extra_head: Block = ()  # from `change action`


class Choose(Statement):
    offers: tuple[Name | Routine, ...]
    may: bool
    secretly: bool
    otherwise: Block | None


class Pick(Statement):
    name: Name
    source: Expr
    where: Expr | None
    at_random: bool
    may: bool
    secretly: bool
    otherwise: Block | None


class Put(Statement):
    item: Expr
    zone: Expr
    on_top: bool = False


class TakeOut(Statement):
    item: Expr
    zone: Expr


class Transfer(Statement):
    item: Expr
    source: Expr
    target: Expr


class Clear(Statement):
    zone: Expr
    target: Expr | None


class Draw(Statement):
    count: Expr
    source: Expr
    target: Expr
    refill: Expr | None


class Do(Statement):
    calls: tuple[Expr, ...]


class EndGame(Statement):
    winner: Expr | None


class Branch(Node):
    condition: Expr
    body: Block


class If(Statement):
    branches: tuple[Branch, ...]
    otherwise: Block | None


class ForEach(Statement):
    name: Name
    source: Expr
    where: Expr | None
    body: Block


class RepeatTimes(Statement):
    count: Expr
    body: Block


class RepeatUntil(Statement):
    condition: Expr
    body: Block


class As(Statement):
    player: Expr
    body: Block


class EachPlayer(Statement):
    source: Expr | None
    where: Expr | None
    body: Block


class AllAtOnce(Statement):
    where: Expr | None
    body: Block


class TakeTurns(Statement):
    source: Expr | None
    where: Expr | None
    until: Expr | None
    body: Block


# Declarations


class Header(Declaration):
    """`game …`, or `variant … of …` when it has bases."""

    name: Name
    title: Text | None
    bases: tuple[Name | Text, ...] = ()


class Players(Declaration):
    fewest: int
    most: int


class Include(Declaration):
    path: Text


class Option(Declaration):
    name: Name
    type: Type
    default: Expr


class Resources(Declaration):
    group: Name | None
    names: tuple[Name, ...]
    private: bool
    signed: bool
    supply: Expr | None


class Enum(Declaration):
    name: Name
    names: tuple[Name, ...]


class Storage(Declaration):
    """A var with its first value, or a zone with its capacity."""

    word: Literal["var", "zone"]
    secrecy: Literal["public", "private", "hidden"]
    name: Name
    indexes: tuple[Type, ...]
    type: Type
    value: Expr | None


class PlayerState(Declaration):
    parts: tuple[Storage, ...]


class Field(Node):
    name: Name
    parameters: tuple[Parameter, ...]
    type: Type
    default: Expr | None


class Shape(Node):
    word: Literal["track", "grid", "hex", "graph"]
    sizes: tuple[Expr, ...]


class Kind(Declaration):
    """A kind, or a board when it has a shape."""

    name: Name
    shape: Shape | None
    parts: tuple[Field | Storage, ...]


class FieldValue(Node):
    name: Name
    value: Expr


class FieldBlock(Node):
    name: Name
    names: tuple[Name, ...]
    body: Block


class Target(Node):
    name: Name
    names: tuple[Name, ...]


class Trigger(Declaration):
    timing: Literal["before", "after", "instead of"]
    targets: tuple[Target, ...]
    title: Text | None
    condition: Expr | None
    body: Block


class Placing(Node):
    side: Literal["before", "after"]
    neighbour: Name


class Member(Declaration):
    kind: Name
    name: Name
    label: Text | None
    copies: int | None = None
    placing: Placing | None
    parts: tuple[FieldValue | FieldBlock | Trigger, ...]


class Sheet(Declaration):
    """Members of a kind, to be read from a spreadsheet."""

    kind: Name
    path: Text
    tab: Text | None


class Link(Declaration):
    spaces: tuple[Expr, ...]
    both_ways: tuple[bool, ...]


class Row(Node):
    """A row of thresholds; `high` is None in an open row."""

    low: Expr
    high: Expr | None
    body: Block | None
    value: Expr | None


class Thresholds(Declaration):
    name: Name
    rows: tuple[Row, ...]
    original: "Thresholds | None" = None  # the table that it replaces, if its rows use that


class Define(Declaration):
    name: Name
    parameters: tuple[Parameter, ...]
    value: Expr


class Rank(Declaration):
    keys: tuple[Expr, ...]


class Invariant(Declaration):
    title: Text
    condition: Expr


class Label(Node):
    key: Name | Text
    text: Text
    plural: Text | None


class Gloss(Node):
    """The author's words for a rule. The player aid uses them for as long as the rule has that seal."""

    name: Name
    seal: Text
    lines: tuple[Text, ...]


class Labels(Declaration):
    language: Name
    labels: tuple[Label, ...]
    glosses: tuple[Gloss, ...] = ()


class Hint(Node):
    name: Name
    values: tuple[Text | Name | int, ...]


class Look(Node):
    subjects: tuple[Name, ...]
    hints: tuple[Hint, ...]


class Looks(Declaration):
    """How a table may draw things. It changes no rule."""

    looks: tuple[Look, ...]


class ChangeOption(Declaration):
    name: Name
    default: Expr


class ChangeGroup(Declaration):
    name: Name
    names: tuple[Name, ...]


class Change(Declaration):
    part: Declaration


class Replace(Declaration):
    part: Declaration


class Remove(Declaration):
    word: Name
    name: Name | None
    title: Text | None


class RemoveLink(Declaration):
    link: Link


class Broken(Declaration):
    """What did not parse. Any of its words may have been a declared name, so none is reported unknown."""

    words: tuple[str, ...]


class Comment(Node):
    text: str


class RuleFile(Node):
    declarations: tuple[Declaration, ...]
    comments: tuple[Comment, ...]
    digest: str
