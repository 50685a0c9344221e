"""Work out what the rules fix in advance, so that it can be said as a plain value."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from dsl import model
from dsl.binding import Binding
from dsl.constants import Evaluator
from dsl.diagnostics import Faulty
from dsl.operations import BundleOp, Conversion, Op
from dsl.types import Domain, element_of, required, shape_of

OPEN: Any = object()
"""In place of a value that only play will tell."""

_MOST_STEPS = 20_000


@dataclass(frozen=True)
class Term:
    """The words for a value. With `size_only`, `value` is just one of the bundles of the right size."""

    text: str
    value: Any = OPEN
    is_compound: bool = False
    size_only: bool = False
    joined_by: str = ""  # "and", "or" or "arithmetic", which spares it brackets among its like
    noun: str = ""  # of a local name: its words with no article
    code: str = ""  # what stands for it in a rule that is shown as it is written

    @property
    def tight(self) -> str:
        return f"({self.text})" if self.is_compound else self.text


Terms = Mapping[model.Local, Term]


def bare(node: model.Expr) -> model.Expr:
    """Without the conversions that the checker adds."""
    while True:
        match node:
            case model.Operation(name=Conversion()):
                node = node.arguments[0]
            case model.Generator(clauses=[model.Clause(local=local, source=source, where=None)]) if is_local(
                node.element, local
            ):
                node = source
            case _:
                return node


def is_local(node: model.Expr, local: model.Local) -> bool:
    node = bare(node)
    return isinstance(node, model.LocalValue) and node.local is local


def operation(node: model.Expr, op: Op) -> list[model.Expr] | None:
    """Its arguments, if it is that operation."""
    node = bare(node)
    return node.arguments if model.is_operation(node, op) else None


def is_on_track(node: model.Expr) -> bool:
    return shape_of(node.type) == "track"


def uses_beyond_size(node: model.Expr, local: model.Local) -> int:
    parts = list(node.walk())
    uses = sum(isinstance(part, model.LocalValue) and part.local is local for part in parts)
    sizes = (part for part in parts if model.is_operation(part, BundleOp.TOTAL))
    return uses - sum(is_local(size.arguments[0], local) for size in sizes)


class ConstantFolder:
    """With `any_count`, nothing that depends on the number of players is taken as fixed."""

    def __init__(self, binding: Binding, *, any_count: bool) -> None:
        self._binding, self._any_count = binding, any_count
        self._counts_players: dict[object, bool] = {}

    def value(self, node: model.Expr, terms: Terms) -> Any:
        if node.reads_state or self.counts_players(node):
            return OPEN
        for local in node.free:
            term = terms.get(local)
            if term is None or term.value is OPEN or (term.size_only and uses_beyond_size(node, local)):
                return OPEN
        try:
            return Evaluator(self._binding, _MOST_STEPS).value(node, {local: terms[local].value for local in node.free})
        except Faulty:
            return OPEN

    def counts_players(self, node: model.Expr) -> bool:
        return self._any_count and any(map(self._part_counts_players, node.walk()))

    def _part_counts_players(self, node: model.Expr) -> bool:
        if isinstance(node, model.Use):
            rows = node.formula.rows if isinstance(node.formula, model.Thresholds) else []
            return self._through(node.formula, [*node.formula.expressions(), *(row.low for row in rows)])
        if isinstance(node, model.OptionValue):
            return self._through(node.option, [node.option.default] if node.option.default else [])
        if not isinstance(node, model.Every | model.Operation):
            return False
        types = (required(node.type), element_of(node.type))
        return any(
            type is self._binding.rules.player or self._through(type, (type.base or type).sizes)
            for type in types
            if isinstance(type, Domain)
        )

    def _through(self, declared: object, values: list[model.Expr]) -> bool:
        if declared not in self._counts_players:
            self._counts_players[declared] = False
            self._counts_players[declared] = any(map(self.counts_players, values))
        return self._counts_players[declared]
