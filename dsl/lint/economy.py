"""Which resources the rules hand out, and which they ask for."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple, assert_never

from dsl import model
from dsl.diagnostics import Code, Diagnostic
from dsl.lint.steps import all_steps
from dsl.operations import BundleOp, Conversion, ListOp, LogicOp, StateOp
from dsl.source import Span
from dsl.types import BUNDLE, Collection, Domain, Type, required


class Contents(NamedTuple):
    """The resources, by number, that a value names outright, and all those that it might hold."""

    named: dict[int, Span]
    possible: frozenset[int]


class Economy:
    def __init__(self, rules: model.Rules) -> None:
        self._rules = rules
        self._everything = Contents({}, frozenset(resource.number for resource in rules.resources))
        self._known: dict[model.Formula | model.Local, Contents] = {}
        self._steps = all_steps(rules)
        self._sources = dict(self._local_sources())
        # In the order written, so that a long chain of `let` makes no deep recursion.
        for local, source in list(self._sources.items()):
            self._once(local, [source])
        changes = (step for step in self._steps if isinstance(step, model.Change))
        self.gained = self._merged(filter(None, map(_gain, changes))).possible

    def never_gained(self) -> Iterator[Diagnostic]:
        settled = set(self.gained)
        for step in self._steps:
            if not isinstance(step, model.Pay | model.Lose):
                continue
            for number, span in self._contents(step.bundle).named.items():
                resource = self._rules.resources[number - 1]
                if number not in settled and not (resource.signed and isinstance(step, model.Lose)):
                    settled.add(number)
                    hint = f"players start with none: hand some out, as in `gain 2 {resource.name}`"
                    yield Diagnostic(span, Code.NEVER_GAINED, f"`{resource.name}` is spent, but never gained", hint)

    def _local_sources(self) -> Iterator[tuple[model.Local, model.Expr]]:
        for step in self._steps:
            if isinstance(step, model.Let) and step.value and not step.local.reassigned:
                yield step.local, step.value
            elif isinstance(step, model.ForEach):
                yield step.local, step.source
            elif isinstance(step, model.Choose):
                yield from ((p.local, p.source) for action in step.actions for p in action.parameters if p.source)

    def _contents(self, value: model.Expr) -> Contents:
        """Of a resource, a bundle, or a collection of either."""
        held = _innermost(value.type)
        is_resource = isinstance(held, Domain) and (held.parent or held) is self._rules.resource
        if not is_resource and held is not BUNDLE:
            return Contents({}, frozenset())
        match value:
            case model.Constant(value=int(number)):
                return Contents({number: value.span}, frozenset([number]))
            case model.Constant():
                return Contents({}, frozenset())
            case model.Use() if held is BUNDLE or not value.formula.parameters:
                return self._once(value.formula, value.formula.expressions())
            case model.LocalValue() if value.local in self._sources:
                return self._once(value.local, [self._sources[value.local]])
            case model.Operation(name=BundleOp.COMBINE):
                added = [term for term, sign in zip(value.arguments, ("+", *value.detail), strict=True) if sign == "+"]
                return self._merged(added)
            case model.Operation() if held is BUNDLE or value.name in (ListOp.LIST, LogicOp.IF, *Conversion):
                return self._merged(value.arguments)
            case model.Generator():
                self._sources.update((clause.local, clause.source) for clause in value.clauses)
                return self._contents(value.element)
        if isinstance(held, Domain):
            return Contents({}, frozenset(member.number for member in held.members))
        return self._everything

    def _once(self, key: model.Formula | model.Local, values: list[model.Expr]) -> Contents:
        if key not in self._known:
            # One member's field may be worked out from another's.
            self._known[key] = self._everything
            self._known[key] = self._merged(values)
        return self._known[key]

    def _merged(self, values: Iterable[model.Expr]) -> Contents:
        parts = [self._contents(value) for value in values]
        named = {number: span for part in reversed(parts) for number, span in part.named.items()}
        return Contents(named, frozenset().union(*(part.possible for part in parts)))


def _gain(step: model.Change) -> model.Expr | None:
    match step:
        case model.Gain():
            return step.bundle
        case model.Assign(place=model.Operation(name=StateOp.HOLDING) as place) if step.operator != "-=":
            return place.arguments[1]
        case model.Assign() | model.Lose() | model.Pay():
            return None
        case model.Put() | model.TakeOut() | model.Transfer() | model.Clear() | model.Shuffle() | model.LookAt():
            return None
    assert_never(step)


def _innermost(type: Type) -> Type:
    type = required(type)
    return _innermost(type.element) if isinstance(type, Collection) else type
