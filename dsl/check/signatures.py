"""A built-in function, and a call of one."""

from collections.abc import Callable
from typing import NamedTuple

from dsl import model
from dsl.check.conversion import convert, known, present
from dsl.check.scope import Scope
from dsl.diagnostics import Code, Faulty, counted, fault
from dsl.operations import Op, ScalarOp
from dsl.source import Span
from dsl.syntax import tree
from dsl.types import (
    NUMBER,
    Collection,
    Pair,
    Type,
    describe,
)


class Call(NamedTuple):
    """A call of a built-in function, with the right number of arguments, each already checked."""

    function: "Function"
    arguments: list[model.Expr]
    span: Span
    scope: Scope

    @property
    def first(self) -> model.Expr:
        return self.arguments[0]

    def gives(self, type: Type, op: Op, *operands: model.Expr, detail: object = None) -> model.Expr:
        return model.Operation(type, self.span, op, list(operands), detail)

    def needs(self, value: model.Expr, problem: str) -> Faulty:
        return fault(value.span, Code.TYPE, f"`{self.function.name}` {problem}", f"its form is `{self.function.usage}`")


class Function(NamedTuple):
    usage: str  # its commas give the number of arguments; a last one in square brackets may be left out
    check: Callable[[Call], model.Expr]
    on_several: ScalarOp | None = None  # what it does with two or more numbers, if it also takes those
    # For a last argument that is a name, but no value. It gives None to have that read as a value after all.
    with_word: Callable[[Call, tree.Name], model.Expr | None] | None = None

    @property
    def name(self) -> str:
        return self.usage.partition("(")[0]

    def call(self, arguments: list[model.Expr], span: Span, scope: Scope) -> model.Expr:
        if self.on_several and len(arguments) > 1:
            return model.Operation(NUMBER, span, self.on_several, [convert(each, NUMBER) for each in arguments])
        wanted = self.usage.count(",") + 1
        fewest = wanted - ("[," in self.usage)
        if not fewest <= len(arguments) <= wanted:
            takes = f"{fewest} or " * (fewest < wanted) + counted(wanted, "argument")
            message = f"`{self.name}` takes {takes}, not {len(arguments)}"
            raise fault(span, Code.ARGUMENTS, message, f"its form is `{self.usage}`")
        known(*arguments)
        return self.check(Call(self, arguments, span, scope))


def collection(value: model.Expr) -> model.Expr:
    value = present(value)
    if not isinstance(value.type, Collection):
        hint = "a collection is a kind, a board, a zone, `players`, `1 to 6` or `[a, b]`"
        if isinstance(value.type, Pair):
            hint = "round brackets make a pair, and square ones a list, as in `[a, b]`"
        raise fault(value.span, Code.TYPE, f"expected a collection, but this is {describe(value.type)}", hint)
    return value


def each_as(value: model.Expr, element: Type) -> model.Expr:
    """Converting a generator's own element puts the error on the right words, and keeps its variable for `best`."""
    if isinstance(value, model.Generator):
        return model.Generator(Collection(element), value.span, convert(value.element, element), value.clauses)
    return convert(collection(value), Collection(element))
