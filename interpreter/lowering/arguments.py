"""The arguments of a move as words, and back. A move has a fixed width, so a list in it has a greatest length."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

from dsl import limits, model
from dsl.diagnostics import Code
from dsl.source import Span
from dsl.types import Collection, ListArgument, Type, element_of
from interpreter.codebook import Fault
from interpreter.ir import expressions as x
from interpreter.ir import statements as ir
from interpreter.lowering.env import Env
from interpreter.lowering.holders import Holder, LocalList, assemble, keep
from interpreter.lowering.values import Listed, Stream, Value, equal, words

if TYPE_CHECKING:
    from interpreter.lowering.lowerer import Lowerer


def move_types(lower: Lowerer, action: model.Routine) -> tuple[Type, ...]:
    return tuple(
        ListArgument(type.element, _longest(lower, p.source)) if isinstance(type, Collection) and p.source else type
        for p, type in ((p, p.local.type) for p in action.parameters)
    )


def _longest(outer: Lowerer, source: model.Expr) -> int:
    """Found by lowering the source on its own, since every build must give the move the same width."""
    lower, env, rooms = outer.apart(), Env(chosen=x.Variable(0, len(outer.rules.all_routines) + 1)), [0]
    for local in source.free:
        holder = Holder(lower, local.type, local.span, anything=True)
        for variable in holder.variables:
            variable.room = None if variable.span else 0
        env = env.with_(local, holder.value)

    def measure(item: Value) -> None:
        room = x.room(_listed(lower, item, element_of(source.type), source.span).sequence)
        rooms.append(limits.ITEMS_IN_AN_ARGUMENT if room is None else room)

    lower.collections.visit(source, env, measure)
    return min(max(rooms), limits.ITEMS_IN_AN_ARGUMENT)


def _listed(lower: Lowerer, items: Value, type: Type, span: Span) -> Listed:
    """As a plain sequence of its elements."""
    if isinstance(items, Listed) and not items.element:
        return items
    held = LocalList(lower, element_of(type), span, anything=False)
    held.fill(items)
    return held.value


def as_words(lower: Lowerer, arguments: Sequence[Value], types: Sequence[Type], span: Span) -> list[x.Expr]:
    found: list[x.Expr] = []
    for argument, type in zip(arguments, types, strict=True):
        if not isinstance(type, ListArgument):
            found += words(argument)
            continue
        problem = f"this move names {{}} things at once, more than the limit of {limits.ITEMS_IN_AN_ARGUMENT}"
        too_long = Fault(span, problem, code=Code.LIMIT, hint="split the move into several smaller decisions")
        items = _listed(lower, argument, type, span).sequence
        size = lower.code.keep(x.guard(x.size(items), 0, type.most, partial(lower.codebook.fault, too_long)))
        found += [size, *(x.choice(x.compare(">", size, n), x.at(items, x.constant(n)), 0) for n in range(type.most))]
    return found


def from_words(lower: Lowerer, given: Sequence[x.Expr], types: Sequence[Type], span: Span) -> list[Value]:
    found = map(x.settled, given)
    return [_list(lower, found, t, span) if isinstance(t, ListArgument) else assemble(lower, t, found) for t in types]


def _list(lower: Lowerer, found: Iterator[x.Expr], type: ListArgument, span: Span) -> Value:
    size, held = next(found), LocalList(lower, type.element, span, anything=False)
    held.clear()
    for place in range(type.most):
        lower.code.when(x.compare(">", size, place), partial(held.append, next(found)))
    for variable in held.lists:
        variable.changes = False
    return Listed(held.value.sequence)


def exit_if_same(lower: Lowerer, label: ir.Label, type: Type, span: Span, argument: Value, choice: Value) -> None:
    """A list may be written in any order."""
    code = lower.code
    if not isinstance(choice, Listed | Stream):
        code.exit(label, equal(argument, choice))
        return
    given, other = (_listed(lower, keep(lower, items, type, span), type, span).sequence for items in (argument, choice))
    with code.block() as differs:
        code.exit(differs, x.compare("!=", x.size(given), x.size(other)))

        def compare_counts(item: x.Expr) -> None:
            surplus = code.variable(0, -x.MOST_PASSES, x.MOST_PASSES)
            code.each(given, span, lambda each: code.set(surplus, x.add(surplus, x.compare("==", each, item))))
            code.each(other, span, lambda each: code.set(surplus, x.subtract(surplus, x.compare("==", each, item))))
            code.exit(differs, x.compare("!=", surplus, 0))

        code.each(given, span, compare_counts)
        code.exit(label)
