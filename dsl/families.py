"""Write out the members that a `for each` declares.

Their names must exist before any rule is checked. So the clauses are checked and worked out against a game of their
own, which has only the enums, the resources and the names of the members.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from dsl import limits, model
from dsl.binding import Binding
from dsl.check.symbols import in_placed_order
from dsl.diagnostics import Code, Diagnostic, Faulty, Report, fault
from dsl.queries import check_query
from dsl.source import Span
from dsl.syntax import tree
from dsl.syntax.texts import placeholders
from dsl.types import NUMBER, Collection, Domain, describe, required

_WHAT_IS_KNOWN = (
    "members are made before the game is set up, so `for each` takes only numbers, enums, resource groups "
    "and members that are written out"
)


class Families:
    def __init__(self, report: Report) -> None:
        self._report = report
        self._made: dict[Span, set[str]] = {}  # by family, also those that a variant has since removed

    def written_out(
        self, layer: Sequence[tree.Declaration], below: Sequence[tree.Declaration]
    ) -> list[tree.Declaration]:
        """The layer, with each family followed by its members."""
        made: dict[Span, list[tree.Member]] = {}
        waiting = [node for node in layer if isinstance(node, tree.Family)]

        def so_far() -> list[tree.Declaration]:
            return [
                part
                for node in layer
                for part in (node, *(made.get(node.span, ()) if isinstance(node, tree.Family) else ()))
            ]

        try:
            while waiting:
                family = _next_to_make(waiting)
                waiting = [other for other in waiting if other is not family]
                made[family.span] = self._members(family, [*below, *so_far()])
        except Faulty as error:
            self._report.extend(error.diagnostics)
            raise Faulty from None  # any name may be one of those that are missing
        self._made |= {span: {member.name.text for member in members} for span, members in made.items()}
        return so_far()

    def changes(self, declarations: Sequence[tree.Declaration]) -> tuple[list[tree.Member], dict[str, Span]]:
        """The members that come, and the names that go, now that a variant has changed what the clauses range over."""
        come: list[tree.Member] = []
        go: dict[str, Span] = {}
        present = {node.name.text for node in declarations if isinstance(node, tree.Member)}
        for family in (node for node in declarations if isinstance(node, tree.Family)):
            members, before = self._members(family, declarations), self._made[family.span]
            self._made[family.span] = {member.name.text for member in members}
            come += _placed_newcomers(members, before, present)
            go |= dict.fromkeys(before - self._made[family.span], family.span)
        return come, go

    def _members(self, family: tree.Family, declarations: Sequence[tree.Declaration]) -> list[tree.Member]:
        _check_form(family)
        _refuse_copies(family, declarations)
        rules = _game_of_names(declarations, self._report)
        columns = [self._column(clause.name, family, rules) for clause in family.clauses]
        if not 0 < len(columns[0]) <= limits.SPACES:
            head = family.kind.span.through(family.clauses[-1].span)
            if not columns[0]:
                raise fault(head, Code.BAD_CONSTANT, "this makes no member", "check its ranges and its `where`")
            message = f"this makes {len(columns[0]):,} members, more than the limit of {limits.SPACES:,}"
            raise fault(head, Code.LIMIT, message, "use smaller ranges")
        copies = self._column(family.copies, family, rules) if family.copies else [None] * len(columns[0])
        if family.copies and (wrong := [n for n in copies if not isinstance(n, int) or n < 0]):
            message = f"a member cannot have `{wrong[0]}` copies"
            raise fault(family.copies.span, Code.BAD_CONSTANT, message, "give a number, or 0 to leave that member out")
        return [_member(family, values, n) for *values, n in zip(*columns, copies, strict=True) if n != 0]

    def _column(self, value: tree.Expr, family: tree.Family, rules: model.Rules) -> list[Any]:
        """A number or a member's name, for each way through the clauses."""
        *outer, last = family.clauses
        clauses = (*outer, last.updated({"where": family.where}))
        try:
            checked = check_query(
                tree.Generator(span=value.span, element=value, clauses=clauses), None, rules, (), rules.texts
            )
        except Faulty as error:
            raise Faulty(*map(_with_what_is_known, error.diagnostics)) from None
        assert isinstance(checked.type, Collection)
        type = required(checked.type.element)
        if checked.reads_state or checked.free or any(_has_players(part, rules) for part in checked.walk()):
            at = family.clauses[0].span.through(last.span)
            raise fault(at, Code.NOT_CONSTANT, "these members would depend on the players", _WHAT_IS_KNOWN)
        if type is not NUMBER and not isinstance(type, Domain):
            raise fault(value.span, Code.TYPE, f"a member cannot be made from {describe(type)}", _WHAT_IS_KNOWN)
        found = Binding(rules, 1, {}).evaluate(checked)
        if None in found:
            raise fault(value.span, Code.BAD_CONSTANT, "this is `none` for some members", "give each of them a value")
        return [(type.parent or type).members[n - 1].name for n in found] if isinstance(type, Domain) else list(found)


def _with_what_is_known(found: Diagnostic) -> Diagnostic:
    """The name may well be declared, so the usual advice to declare it would mislead."""
    if found.code not in (Code.UNKNOWN_NAME, Code.UNKNOWN_FIELD) or found.fixes:
        return found
    return replace(found, hint=_WHAT_IS_KNOWN)


def _ranges_over(family: tree.Family) -> dict[str, tree.Name]:
    names = (node for clause in family.clauses for node in clause.source.walk() if isinstance(node, tree.Name))
    return {name.text: name for name in names}


def _next_to_make(waiting: Sequence[tree.Family]) -> tree.Family:
    """A family that ranges over a kind needs all the members of that kind first."""
    unfinished = {family.kind.text for family in waiting}
    if ready := next((family for family in waiting if unfinished.isdisjoint(_ranges_over(family))), None):
        return ready
    name = next(name for text, name in _ranges_over(waiting[0]).items() if text in unfinished)
    message = f"these members are made from those of `{name.text}`, which depend on them"
    raise fault(name.span, Code.CIRCULAR, message, "range over an enum, or over another kind")


def _refuse_copies(family: tree.Family, declarations: Sequence[tree.Declaration]) -> None:
    names = _ranges_over(family)
    for node in declarations:
        if isinstance(node, tree.Member) and node.copies and (name := names.get(node.kind.text)):
            message = f"`{node.name.text}` has copies, which have no names to make members from"
            raise fault(name.span, Code.TYPE, message, "range over an enum, or list the members, as in `[a, b]`")


def _placed_newcomers(members: Sequence[tree.Member], known: set[str], present: set[str]) -> Iterator[tree.Member]:
    """Those that are not `known` yet, each at its place among the others of its family that are `present`."""
    first = next((member.name for member in members if member.name.text in present), None)
    placing = first and tree.Placing(span=first.span, side="before", neighbour=first)
    for member in members:
        if member.name.text not in known:
            yield member.updated({"placing": placing})
        if member.name.text not in known or member.name.text in present:
            placing = tree.Placing(span=member.name.span, side="after", neighbour=member.name)


def _has_players(value: model.Expr, rules: model.Rules) -> bool:
    return value.type == Collection(rules.player)


def _check_form(family: tree.Family) -> None:
    names = [clause.name.text for clause in family.clauses]
    for index, clause in enumerate(family.clauses):
        if isinstance(clause.source, tree.Chain) and clause.source.operators[0] == "and":
            hint = "put a comma between them, as in `for each s in suit, n in 1 to 5`"
            raise fault(clause.source.span, Code.SYNTAX, "`and` does not join two collections", hint)
        if clause.name.text in names[:index]:
            raise fault(clause.name.span, Code.DUPLICATE, f"`{clause.name.text}` is declared twice", "rename one")
    if family.label and (unknown := [name for name in placeholders(family.label.text) if name not in names]):
        hint = f"this label may show {' and '.join(f'`{{{name}}}`' for name in names)}"
        raise fault(family.label.span, Code.TEXT, f"`{{{unknown[0]}}}` is not one of the names after `for each`", hint)


def _game_of_names(declarations: Sequence[tree.Declaration], report: Report) -> model.Rules:
    at = Span("<families>")
    player, resource = Domain("player", "player", at), Domain("resource", "resource", at)
    rules = model.Rules(at, report.texts, player, resource, model.Local("me", player, at, "me"))
    lists: dict[str, list[tree.Name]] = {}
    for node in (node.part if isinstance(node, tree.Replace) else node for node in declarations):
        if isinstance(node, tree.Enum) or (isinstance(node, tree.Resources) and node.group):
            lists[(node.name if isinstance(node, tree.Enum) else node.group or node.names[0]).text] = list(node.names)
        elif isinstance(node, tree.ChangeGroup):
            lists.setdefault(node.name.text, []).extend(node.names)
    members = [node for node in declarations if isinstance(node, tree.Member)]
    for member in in_placed_order(members, lambda *_: None):
        lists.setdefault(member.kind.text, []).append(member.name)
    for word, names in lists.items():
        domain = rules.values[word] = Domain(word, "enum", at)
        for name in {name.text: name for name in names}.values():
            domain.members.append(model.Member(name.text, domain, name.span, len(domain.members) + 1))
            rules.values.setdefault(name.text, domain.members[-1])
    return rules


def _member(family: tree.Family, values: Sequence[str | int], copies: int | None) -> tree.Member:
    words = [str(value).replace("-", "minus_") for value in values]
    # A lone value's name is taken, and a name cannot start with a digit.
    prefix = family.prefix or (family.kind if len(values) == 1 or isinstance(values[0], int) else None)
    name = "_".join([prefix.text, *words] if prefix else words)
    at = family.kind.span.through(family.clauses[-1].span)
    return tree.Member(
        span=family.span,
        kind=family.kind,
        name=tree.Name(span=at, text=name),
        label=family.label or tree.Text(span=at, text=" ".join(_default_label(family, values))),
        copies=copies if copies != 1 else None,
        placing=None,
        parts=family.parts,
        description=family.description,
        made_of=tuple(map(_given, family.clauses, values)),
    )


def _default_label(family: tree.Family, values: Sequence[str | int]) -> Iterator[str]:
    """A number alone says too little, so the kind goes before it."""
    if family.prefix:
        yield family.prefix.text.replace("_", " ")
    elif isinstance(values[0], int):
        yield f"{{{family.kind.text}}}"
    yield from (f"{{{clause.name.text}}}" for clause in family.clauses)


def _given(clause: tree.Clause, value: str | int) -> tree.FieldValue:
    at = clause.source.span
    written = tree.Number(span=at, value=value) if isinstance(value, int) else tree.Name(span=at, text=value)
    return tree.FieldValue(span=clause.span, name=clause.name, value=written)
