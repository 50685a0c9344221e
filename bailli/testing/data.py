"""List the data of a game: its members, their fields, its defines, its options, and what its expressions hold."""

from collections.abc import Iterable, Iterator

from bailli.testing.reads import DataKind
from dsl import model
from dsl.diagnostics import Code
from dsl.operations import ListOp, LogicOp
from dsl.source import Span
from dsl.syntax import tree
from dsl.types import BUNDLE, NUMBER, Effect, as_read, required
from interpreter.lowering.reporting import outermost

Declared = model.Formula | model.Option | model.Storage


def needed_at_load(rules: model.Rules) -> Iterator[model.Expr]:
    """The constants that give a game its shape."""
    yield from (size for board in rules.domains for size in board.sizes)
    yield from (end for link in rules.links for end in (link.start, link.end))
    yield from (end for board in rules.domains for field in board.end_fields for end in field.expressions())
    yield from (end for type in rules.bounded for end in (type.low, type.high))
    yield from filter(None, (resource.supply for resource in rules.resources))
    yield from filter(None, (storage.capacity for storage in rules.storages))
    rows = (row for table in rules.formulas if isinstance(table, model.Thresholds) for row in table.rows)
    yield from filter(None, (end for row in rows for end in (row.low, row.high)))


def values_of(declared: Declared) -> list[model.Expr]:
    if isinstance(declared, model.Storage):
        return [*declared.initial_by_member.values(), *filter(None, [declared.initial])]
    return list(filter(None, [declared.default])) if isinstance(declared, model.Option) else declared.expressions()


def used_by(expressions: Iterable[model.Expr]) -> set[Declared]:
    """All that they can read, also through one another."""
    found: set[Declared] = set()
    pending = list(expressions)
    while pending:
        for part in pending.pop().walk():
            declared: Declared
            match part:
                case model.Use(formula=declared) | model.OptionValue(option=declared) | model.Read(storage=declared):
                    pending += [] if declared in found else values_of(declared)
                    found.add(declared)
    return found


def declarations_for(rules: model.Rules, expressions: Iterable[model.Expr]) -> list[Declared]:
    """Those that these expressions use, and those that `check` warns are never used, which need attention too."""
    used = used_by(expressions)
    forgotten = {warning.span for warning in rules.warnings if warning.code is Code.UNUSED}
    declared: list[Declared] = [*rules.formulas, *rules.options, *rules.storages]
    return [each for each in declared if each in used or each.span in forgotten]


def data_of(rules: model.Rules, declarations: Iterable[Declared]) -> Iterator[tuple[DataKind, Span, str]]:
    """Each piece of these declarations, with the name that tells it from the others on its line."""
    for declared in declarations:
        if isinstance(declared, model.Define):
            yield DataKind.DEFINE, declared.span, declared.name
        elif isinstance(declared, model.Thresholds):
            yield from ((DataKind.ROW, row.span, "") for row in declared.rows if row.value)
        elif isinstance(declared, model.Option):
            yield from ((DataKind.OPTION, value.span, declared.name) for value in values_of(declared))
        else:
            yield from _parts(declared)
        yield from _entries(rules, values_of(declared))
        yield from _arms(rules, values_of(declared))


def countable(rules: model.Rules) -> Iterator[tuple[DataKind, Span, str]]:
    """What only invariants, looks or scenarios use is left out, since no scenario can make the rules read it."""
    for kind in rules.domains:
        if kind.word in ("kind", "board"):
            yield from ((DataKind.MEMBER, member.span, member.copy_of or member.name) for member in kind.members)
    evaluated = list(outermost(rules))
    yield from data_of(rules, declarations_for(rules, [*evaluated, *needed_at_load(rules)]))
    yield from _entries(rules, evaluated)
    yield from _arms(rules, evaluated)


def _parts(declared: model.Field | model.Storage) -> Iterator[tuple[DataKind, Span, str]]:
    if declared.owner and declared in declared.owner.end_fields:
        return  # they are read at load, as the ends of any link are
    members = declared.owner.members if declared.owner and declared.owner.this else []
    if isinstance(declared, model.Field):
        kind, own, default = DataKind.FIELD, declared.by_member, declared.default
    else:
        kind, own, default = DataKind.VAR, declared.initial_by_member, declared.initial
    for number, value in own.items():
        member = members[number - 1]
        # An effect that is written out counts as a rule.
        if not (isinstance(required(declared.type), Effect) and isinstance(value, model.Constant) and value.value):
            yield DataKind.FIELD, value.span, f"{member.copy_of or member.name}.{declared.name}"
    if default and not _is_blank(default) and not 0 < len(members) == len(own):
        yield kind, default.span, declared.name


def _is_blank(value: model.Expr) -> bool:
    """`0`, `no`, `none`, `nothing` or `[]`."""
    value = model.unconverted(value)
    if isinstance(value, model.Constant):
        return not (any(value.value) if isinstance(value.value, tuple) else value.value)
    return model.is_operation(value, ListOp.LIST) and not value.arguments


def _entries(rules: model.Rules, expressions: Iterable[model.Expr]) -> Iterator[tuple[DataKind, Span, str]]:
    """The constant entries of lists in brackets. `x in [a, b]` is only a short way to write a condition."""
    for expression in expressions:
        parts = list(expression.walk())
        tested = {model.unconverted(p.arguments[1]) for p in parts if model.is_operation(p, ListOp.CONTAINS)}
        for part in parts:
            if model.is_operation(part, ListOp.LIST) and part not in tested and _is_in_brackets(part):
                constant = (entry for entry in part.arguments if not entry.reads_state and not entry.free)
                yield from ((DataKind.ENTRY, entry.span, rules.texts.quote(entry.span)) for entry in constant)


def _arms(rules: model.Rules, expressions: Iterable[model.Expr]) -> Iterator[tuple[DataKind, Span, str]]:
    """The numbers and amounts after `then` and `else`. An `else if` counts through its own arms."""
    parts = (part for expression in expressions for part in expression.walk())
    for arm in (arm for part in parts if model.is_operation(part, LogicOp.IF) for arm in part.arguments[1:]):
        value = model.unconverted(arm)
        if as_read(required(value.type)) in (NUMBER, BUNDLE) and not model.is_operation(value, LogicOp.IF):
            yield DataKind.VALUE, arm.span, rules.texts.quote(arm.span)


def _is_in_brackets(items: model.Operation) -> bool:
    """The checker makes a list of each choice in `gain A or B`, with the span of that choice."""
    return all(entry.span != items.span for entry in items.arguments)


def triggers_of_members(rules: model.Rules) -> Iterator[tuple[Span, Span]]:
    """The span of each trigger that a member has, and that of the member."""
    for member in rules.declarations:
        for part in member.parts if isinstance(member, tree.Member) else ():
            if isinstance(member, tree.Member) and isinstance(part, tree.Trigger):
                yield from ((target.span, member.name.span) for target in part.targets)
