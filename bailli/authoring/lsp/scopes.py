"""The locals that are in sight at a place, with their types."""

from collections.abc import Sequence
from itertools import pairwise

from bailli.authoring.lsp.index import Index
from bailli.authoring.lsp.parsed_files import Errors
from bailli.authoring.lsp.positions import holds
from bailli.authoring.lsp.script_index import ScriptIndex
from dsl import model
from dsl.check.annotations import written_type
from dsl.check.expressions import check, check_collection
from dsl.check.scope import Context, Scope
from dsl.source import Span
from dsl.syntax import tree
from dsl.types import UNKNOWN, Domain, Effect, Type, as_read, element_of, required


def path_to(index: Index, at: Span) -> list[tree.Node]:
    """The nodes around a place, from its declaration inwards."""
    path: list[tree.Node] = []
    nodes: Sequence[tree.Node] = [node for node in index.declarations if node.span.file == at.file]
    while inner := next((node for node in nodes if holds(node.span, at)), None):
        path.append(inner)
        nodes = list(inner.children())
    return path


def scope_at(index: Index, rules: model.Rules, at: Span) -> Scope:
    seats = index.seats if isinstance(index, ScriptIndex) else ()
    scope = Scope(Context(rules, Errors(index.texts), seats=seats, finished=True))
    path = path_to(index, at)
    for node, inner in pairwise(path):
        _enter(node, scope)
        for earlier in _siblings_before(node, inner):
            if isinstance(earlier, tree.Let | tree.Pick | tree.Parameter):
                _declare(earlier, scope)
        if isinstance(node, tree.Let | tree.Pick | tree.Parameter) and (
            inner is node.name or inner is getattr(node, "where", None)
        ):
            _declare(node, scope)
    return scope


def _siblings_before(node: tree.Node, inner: tree.Node) -> list[tree.Node]:
    """Those of the same block, and the parameters."""
    found: list[tree.Node] = []
    for name, value in vars(node).items():
        if isinstance(value, tuple):
            place = next((place for place, item in enumerate(value) if item is inner), None)
            found += value[:place] if place is not None or name == "parameters" else ()
    return found


def _enter(node: tree.Node, scope: Scope) -> None:
    rules = scope.rules
    match node:
        case tree.Kind(name=name) | tree.Member(kind=name):
            kind = rules.values.get(name.text)
            scope.this = kind.this if isinstance(kind, Domain) else None
        case tree.ForEach():
            _declare(node, scope)
        case tree.Generator():
            for clause in node.clauses:
                _declare(clause, scope)
        case tree.Trigger():
            for target in node.targets:
                routine = next((r for r in rules.all_routines if r.name == target.name.text), None)
                _name(target.names, [p.local.type for p in routine.parameters] if routine else [], scope)
        case tree.Change(part=tree.Routine(name=name)) if name.text in rules.routines:
            scope.locals |= {p.local.name: p.local for p in rules.routines[name.text].parameters}
        case tree.FieldBlock() | tree.FieldValue() if scope.this and isinstance(scope.this.type, Domain):
            field = scope.this.type.fields.get(node.name.text)
            effect = required(field.type) if field else None
            if isinstance(node, tree.FieldBlock):
                _name(node.names, effect.parameters if isinstance(effect, Effect) else (), scope)
            elif isinstance(field, model.Field):
                scope.locals |= {local.name: local for local in field.parameters}


def _name(names: Sequence[tree.Name], types: Sequence[Type], scope: Scope) -> None:
    for place, name in enumerate(names):
        scope.declare(name, types[place] if place < len(types) else UNKNOWN, "parameter")


def _declare(node: tree.Let | tree.Pick | tree.Parameter | tree.ForEach | tree.Clause, scope: Scope) -> None:
    type: Type = UNKNOWN
    if isinstance(node, tree.Let | tree.Parameter) and node.type:
        type = written_type(node.type, scope)
    elif isinstance(node, tree.Let):
        type = check(node.value, scope).type
    elif node.source:
        type = element_of(check_collection(node.source, scope).type)
    scope.declare(node.name, as_read(type), "parameter" if isinstance(node, tree.Parameter) else "let")
