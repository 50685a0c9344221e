"""Refuse rules that would be huge once their defines, heads, `can`s and copies are written out, before that is done."""

from collections.abc import Iterable
from itertools import islice

from dsl import limits, model
from dsl.diagnostics import Code, Faulty, fault
from dsl.operations import StateOp
from dsl.source import Span
from dsl.syntax import tree


def too_large(span: Span) -> Faulty:
    message = (
        "with every `define` written out in full, the rules are larger than "
        f"the limit of {limits.EXPANDED_EXPRESSIONS:,} expressions"
    )
    return fault(span, Code.LIMIT, message, "look for a define or a head that uses another many times, and so on down")


def check_sizes(rules: model.Rules) -> None:
    sizes: dict[model.Formula | model.Routine, int] = {}

    def size_of(owner: model.Formula | model.Routine) -> int:
        if owner not in sizes:
            sizes[owner] = 0  # fields may use each other in a circle
            if isinstance(owner, model.Routine):
                sources = [part for p in owner.parameters for part in p.expressions()]
                values = [*sources, *(value for line in owner.head for value in line.expressions())]
                called = sum(1 + size_of(line.routine) for line in owner.head if isinstance(line, model.Do))
                sizes[owner] = called + sum(map(expanded, values))
            elif owner.reads_state or owner.uses_me or owner.parameters:  # a constant is worked out once
                sizes[owner] = sum(map(expanded, owner.expressions()))
            if sizes[owner] > limits.EXPANDED_EXPRESSIONS:
                raise too_large(owner.span)
        return sizes[owner]

    def expanded(value: model.Expr) -> int:
        size = 0
        for part in value.walk():
            size += 1
            if isinstance(part, model.Use):
                size += size_of(part.formula)
            elif model.is_operation(part, StateOp.CAN):
                size += size_of(part.detail)
        return size

    for formula in rules.formulas:
        size_of(formula)
    for routine in rules.all_routines:
        size_of(routine)


class Repeats:
    """Counts what the checker will go through again for each copy, each target and each `original`."""

    def __init__(self) -> None:
        self._left = limits.EXPANDED_EXPRESSIONS

    def count(self, node: tree.Node, times: int, at: Span, what: str) -> None:
        self._left -= times * sum(1 for _ in islice(node.walk(), self._left // times + 1))
        if self._left < 0:
            message = (
                f"with {what} written out in full, the rules are larger than "
                f"the limit of {limits.EXPANDED_EXPRESSIONS:,} expressions"
            )
            raise fault(at, Code.LIMIT, message, "repeat it less often, or move it to a procedure or a define")


def check_copies(declarations: Iterable[tree.Declaration]) -> None:
    repeats, seen = Repeats(), set()
    for node in declarations:
        # A line that names several things has become one declaration for each.
        if node.span in seen:
            repeats.count(node, 1, node.span, "this line, for each of its names,")
        seen.add(node.span)
        if isinstance(node, tree.Member) and (copies := node.copies or 1) <= limits.SPACES:
            targets = max((len(part.targets) for part in node.parts if isinstance(part, tree.Trigger)), default=1)
            if copies * targets > 1:
                repeats.count(node, copies * targets, node.name.span, "every copy")
