"""Declarations that nothing uses. What only they use is left out, so that one cause gives one warning."""

from collections.abc import Collection, Iterator

from dsl import model
from dsl.check.flow import callees
from dsl.diagnostics import Code, Diagnostic
from dsl.lint.steps import all_steps
from dsl.source import Span
from dsl.syntax import tree
from dsl.types import Domain, is_runnable


def declarations(rules: model.Rules, gained: Collection[int]) -> Iterator[Diagnostic]:
    used = _used(rules)
    for symbol in rules.values.values():
        if symbol.span in used or any(symbol is automa.player for automa in rules.automas):
            continue
        match symbol:
            case Domain() if symbol.word != "group" and not any(member.span in used for member in symbol.members):
                yield _unused(symbol.word, symbol.name, symbol.span)
            case model.Resource() if symbol.number not in gained and symbol.type.span not in used:
                yield _unused("resource", symbol.name, symbol.span)
            case model.Option() | model.Define() | model.Thresholds():
                yield _unused(type(symbol).__name__.lower(), symbol.name, symbol.span)
            case model.Storage():
                yield _unused_part(symbol)
    if (read_at := rules.repetitions.read_at) and not any(
        isinstance(step, model.TakeTurns) for step in all_steps(rules)
    ):
        message = "`repetitions` is always 0, since it is counted as each turn of `take turns` starts"
        yield Diagnostic(read_at, Code.UNUSED, message, "write the turns as `take turns until repetitions >= 3:`")
    for node in () if rules.repetitions.is_read else rules.declarations:
        if isinstance(node, tree.Repetitions):
            hint = "read it, as in `take turns until repetitions == 3:`, or remove this line"
            yield Diagnostic(node.span, Code.UNUSED, "`repetitions` is never used", hint)
    for family in (node for node in rules.declarations if isinstance(node, tree.Family)):
        kind, own = (
            rules.values[family.kind.text],
            {p.name.text for p in family.parts if not isinstance(p, tree.Trigger)},
        )
        for name in (clause.name for clause in family.clauses):
            if isinstance(kind, Domain) and name.text in kind.fields and name.text not in own:
                message = f"this `{name.text}` does not set the field of that name"
                yield Diagnostic(name.span, Code.UNUSED, message, f"add the line `{name.text} = {name.text}`")
    for owner in (rules.player, *rules.domains):
        if owner is rules.player or owner.span in used or any(member.span in used for member in owner.members):
            parts = (part for part in owner.fields.values() if part not in owner.end_fields)
            yield from (_unused_part(part) for part in parts if part.span not in used)
    for routine in rules.all_routines:
        for step in model.statements_in(routine.steps) if routine.word != "original" else ():
            if isinstance(step, model.Let) and step.value and step.local.span not in used:
                yield _unused("value", step.local.name, step.local.span)


def _used(rules: model.Rules) -> set[Span]:
    """Giving a kind a member, a field a value or a phase a trigger does not put it to use."""
    idle: set[Span] = set()
    for node in rules.declarations:
        parts = node.parts if isinstance(node, tree.Member) else ()
        if isinstance(node, tree.Member) and not any(isinstance(part, tree.Trigger) for part in parts):
            idle.add(node.kind.span)
        for part in (node, *parts):
            if isinstance(part, tree.Trigger):
                idle.update(target.name.span for target in part.targets)
            elif isinstance(part, tree.FieldValue | tree.FieldBlock):
                idle.add(part.name.span)
    return {declared for use, declared in rules.declared_at.items() if use not in idle}


def _unused(word: str, name: str, span: Span) -> Diagnostic:
    return Diagnostic(span, Code.UNUSED, f"the {word} `{name}` is never used", "use it, or remove it")


def _unused_part(part: model.Field | model.Storage) -> Diagnostic:
    if isinstance(part, model.Storage):
        return _unused("zone" if part.is_zone else "var", part.name, part.span)
    if is_runnable(part.type):
        hint = f"run it with `do`, as in `do x.{part.name}`, or remove it"
        return Diagnostic(part.span, Code.NEVER_RUN, f"the field `{part.name}` is never run", hint)
    return _unused("field", part.name, part.span)


def routines(rules: model.Rules) -> Iterator[Diagnostic]:
    called = {
        callee
        for routine in rules.all_routines
        if not routine.in_place
        for callee in callees(routine)
        if not routine.cycle or callee.cycle is not routine.cycle
    }
    used = _used(rules)
    for routine in rules.routines.values():
        # An action that is named but never offered serves `can`.
        if routine in called or (routine.word == "action" and routine.span in used and not routine.cycle):
            continue
        if not called.isdisjoint(routine.cycle):
            continue
        called.update(routine.cycle)
        verb, how = ("offered", "choose") if routine.word == "action" else ("run", "do")
        hint = f"write `{how} {routine.name}` where it belongs, or remove it"
        yield Diagnostic(routine.span, Code.NEVER_RUN, f"the {routine} is never {verb}", hint)
