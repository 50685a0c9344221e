"""IR statements and functions.

Control flow is structured. Lowering writes `Decide` and `End`; the split pass turns them, and the
calls that lead to them, into the stack statements at the foot of this file, which back ends implement.
`Statement` is the closed union of them all.
"""

from __future__ import annotations

import copy
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal, Self

from dsl.source import Span
from interpreter.ir.expressions import Expr, Variable


class BaseStatement:
    reads: ClassVar[tuple[str, ...]] = ()  # the fields that hold the expressions that it evaluates

    def __copy__(self) -> Self:
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        return twin

    def expressions(self) -> list[Expr]:
        """What it reads, outside its blocks."""
        found: list[Expr] = []
        for name in self.reads:
            value = getattr(self, name)
            found += value if type(value) is list else (value,)
        return found

    def assigned(self) -> list[Variable]:
        return []

    def blocks(self) -> list[Body]:
        return []

    def rebuilt(self, transform: Callable[[Body], Body]) -> Self:
        """A copy with each of its blocks transformed."""
        return self

    def rewritten(self, transform: Callable[[Expr], Expr]) -> Self:
        """A copy with each of its expressions transformed."""
        twin = copy.copy(self)
        for name in self.reads:
            value = getattr(self, name)
            setattr(twin, name, transform(value) if isinstance(value, Expr) else [transform(e) for e in value])
        return twin


def walk(body: Body, found: Body | None = None) -> Body:
    """Each statement, before those inside it."""
    found = [] if found is None else found
    for statement in body:
        found.append(statement)
        for block in statement.blocks():
            walk(block, found)
    return found


def size(body: Body) -> int:
    return len(walk(body))


@dataclass(eq=False, repr=False)
class Function:
    """After the split, it returns the moves of a decision, the end of the game, or nothing if it simply finished."""

    parameters: list[Variable]
    body: Body = field(default_factory=list)
    span: Span | None = None
    recursive: bool = False
    suspends: bool = False  # it can reach a decision
    ends: bool = False  # it can end the game
    asks_a_player: bool = False  # one of its decisions is not chance's


class Label:
    pass


@dataclass(eq=False, repr=False)
class Valued(BaseStatement):
    value: Expr

    reads: ClassVar[tuple[str, ...]] = ("value",)


@dataclass(eq=False, repr=False)
class Set(Valued):
    """A list takes a copy of a sequence."""

    variable: Variable

    def assigned(self) -> list[Variable]:
        return [self.variable]


@dataclass(eq=False, repr=False)
class Append(Valued):
    list: Variable

    reads: ClassVar[tuple[str, ...]] = ("value", "list")


@dataclass(eq=False, repr=False)
class Overwrite(Append):
    """Like `Append`, but in the place of an element."""

    index: Expr

    reads = ("value", "list", "index")


@dataclass(eq=False, repr=False)
class Store(Valued):
    """Write a value, or a whole sequence, into the state."""

    address: Expr

    reads = ("value", "address")


@dataclass(eq=False, repr=False)
class Spend(Store):
    """Add to the count of steps."""

    steps: int


@dataclass(eq=False, repr=False)
class Fail(Valued):
    fault: int


@dataclass(eq=False, repr=False)
class Output(Valued):
    """Add an integer to what a traced build or a query reports."""


@dataclass(eq=False, repr=False)
class Mark(BaseStatement):
    """Tell a traced build's observer that this point was reached."""

    point: int


@dataclass(eq=False, repr=False)
class If(Valued):
    then: Body
    otherwise: Body = field(default_factory=list)

    def blocks(self) -> list[Body]:
        return [self.then, self.otherwise]

    def rebuilt(self, transform: Callable[[Body], Body]) -> Self:
        return type(self)(self.value, transform(self.then), transform(self.otherwise))


@dataclass(eq=False, repr=False)
class Nesting(BaseStatement):
    body: Body

    def blocks(self) -> list[Body]:
        return [self.body]

    def rebuilt(self, transform: Callable[[Body], Body]) -> Self:
        twin = copy.copy(self)
        twin.body = transform(self.body)
        return twin


@dataclass(eq=False, repr=False)
class Block(Nesting):
    label: Label


@dataclass(eq=False, repr=False)
class Exit(BaseStatement):
    """Go on after the enclosing block that has this label."""

    label: Label


@dataclass(eq=False, repr=False)
class Loop(Nesting):
    """Repeats until something exits."""

    span: Span


@dataclass(eq=False, repr=False)
class For(Loop):
    """Walks a sequence as it was at the start."""

    variable: Variable
    sequence: Expr

    def assigned(self) -> list[Variable]:
        return [self.variable]

    reads = ("sequence",)


@dataclass(eq=False, repr=False)
class Flood(For):
    """Moves to `found` each marked space that a chain of such neighbours joins to it. Its body spells that out."""

    marks: Variable
    found: Variable
    neighbours: Sequence[Sequence[int]]  # of each space, from 1


@dataclass(eq=False, repr=False, kw_only=True)
class Waiting(Valued):
    """While it waits, `kept` is on the call stack. `held` is the lowering's account of what those variables are."""

    kept: list[Variable] = field(default_factory=list)
    held: dict[Any, Any] = field(default_factory=dict)


@dataclass(eq=False, repr=False)
class Call(Waiting):
    """Calls the function that `value` selects."""

    functions: dict[int, Function]
    arguments: list[Expr]

    reads = ("value", "arguments", "kept")


@dataclass(eq=False, repr=False)
class Offer(BaseStatement):
    """Add a move: the number of a case, then its arguments."""

    words: list[Expr]

    reads = ("words",)


@dataclass(eq=False, repr=False)
class Case:
    number: int
    arguments: list[Variable]
    body: Body


@dataclass(eq=False, repr=False)
class WaitPoint:
    """What every copy of one `Decide` shares."""

    number: int
    sorts_moves: bool = False
    merges_equal_moves: bool = False
    restore: Body = field(default_factory=list)  # takes its variables off the stack; the split pass writes it


@dataclass(eq=False, repr=False)
class Decide(Waiting):
    """List the moves, wait for the seat `value` to take one, and run its case; with no moves, run `otherwise`."""

    site: WaitPoint
    listing: Body
    cases: list[Case]
    otherwise: Body
    explaining: list[Expr]  # what must outlive the wait, so that a refusal can be explained

    def blocks(self) -> list[Body]:
        return [self.listing, *(case.body for case in self.cases), self.otherwise]

    def rebuilt(self, transform: Callable[[Body], Body]) -> Self:
        twin = copy.copy(self)
        twin.listing, twin.otherwise = transform(self.listing), transform(self.otherwise)
        twin.cases = [Case(case.number, case.arguments, transform(case.body)) for case in self.cases]
        return twin

    reads = ("value", "explaining", "kept")


@dataclass(eq=False, repr=False)
class End(BaseStatement):
    """Abandon every call in progress and run the program's ending."""


# Written by the split pass. The call stack is the tail of the state.


@dataclass(eq=False, repr=False)
class Push(BaseStatement):
    """A list is pushed as its elements, then its length."""

    values: list[Expr]

    reads = ("values",)


@dataclass(eq=False, repr=False)
class Pop(BaseStatement):
    """The inverse of pushing these; None drops an integer."""

    variables: list[Variable | None]

    def assigned(self) -> list[Variable]:
        return [variable for variable in self.variables if variable]


@dataclass(eq=False, repr=False)
class Unwind(BaseStatement):
    """Empty the call stack."""


@dataclass(eq=False, repr=False)
class Jump(Call):
    """A call whose result is returned."""


@dataclass(eq=False, repr=False)
class Return(BaseStatement):
    game_over: bool = False


@dataclass(eq=False, repr=False)
class StartMoves(BaseStatement):
    pass


@dataclass(eq=False, repr=False)
class Ask(Nesting):
    """If moves were offered, run `body` and return them."""

    merge_equal: bool
    sort: bool


@dataclass(eq=False, repr=False)
class Unpack(BaseStatement):
    """Read the arguments of the move that a case's function was given."""

    variables: list[Variable]

    def assigned(self) -> list[Variable]:
        return self.variables


# Written by backends/structure.py, for a back end that has no labels.


@dataclass(eq=False, repr=False)
class Leap(BaseStatement):
    word: Literal["break", "continue"]


@dataclass(eq=False, repr=False)
class HostLoop(BaseStatement):
    """A `for` when it has a head, otherwise `while True`."""

    head: For | None
    body: Body
    otherwise: Body

    def blocks(self) -> list[Body]:
        return [self.body, self.otherwise]


# The passes that keep a statement as it is need to know only its group.
Plain = Set | Append | Output | Mark | Offer | StartMoves | Unpack
"""Has no block, and leaves the state alone."""
Writing = Store | Call | Push | Pop | Unwind
"""Has no block, and may change the state."""
Leaving = Exit | Fail | End | Jump | Return
"""Never goes on to the next statement."""

Statement = Plain | Writing | Leaving | If | Block | Loop | Decide | Ask | Leap | HostLoop
Body = list[Statement]


def never_falls_through(body: Body) -> bool:
    if not body:
        return False
    last = body[-1]
    if isinstance(last, If):
        return never_falls_through(last.then) and never_falls_through(last.otherwise)
    return isinstance(last, Leaving) or type(last) is Loop


def changes_the_state(body: Body) -> bool:
    return any(isinstance(statement, Writing) and not isinstance(statement, Spend) for statement in walk(body))


def can_fail(body: Body) -> bool:
    return any(isinstance(s, Fail) or any(value.traps for value in s.expressions()) for s in walk(body))


def only_exits(test: If, label: Label) -> bool:
    return not test.otherwise and len(test.then) == 1 and isinstance(test.then[0], Exit) and test.then[0].label is label
