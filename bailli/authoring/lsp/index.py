"""What each name in a game's files stands for, also when the game is faulty.

The checker tells what the names in expressions mean. The tree tells the rest: declarations, and what variants touch.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from bailli.authoring.lsp.buffers import Buffers
from bailli.authoring.lsp.file_groups import beside
from bailli.authoring.lsp.glosses import blanks_in
from bailli.authoring.lsp.parsed_files import Errors, KeepingReader, parsed_expression
from dsl import model, sheets
from dsl.check.declarations import check_game
from dsl.diagnostics import Diagnostic, Faulty, Report
from dsl.source import Span, Texts
from dsl.syntax import tree
from dsl.syntax.texts import text_with_values
from dsl.variants.merge import Merger
from dsl.variants.stack import Stack

LOCAL_SPACES = ("local", "seat")
_STAGES = ("setup", "play", "scoring")


class Symbol(NamedTuple):
    """`space` is game, value, routine, field, local or seat. `owner` is a field's kind, or a local's place."""

    space: str
    name: str
    owner: str | Span = ""


@dataclass
class Index:
    """`labelled` has the names in labels and looks, which stand for every symbol of that name."""

    texts: Texts
    rules: model.Rules | None = None
    errors: list[Diagnostic] = field(default_factory=list)
    declarations: list[tree.Node] = field(default_factory=list)
    names: dict[Span, tree.Name] = field(default_factory=dict)
    meanings: dict[Span, Symbol] = field(default_factory=dict)
    declared: dict[Symbol, list[Span]] = field(default_factory=dict)
    labelled: dict[Span, tuple[tree.Label | tree.Look, set[Symbol]]] = field(default_factory=dict)
    files: dict[Span, str] = field(default_factory=dict)  # where each include and each game's name leads

    def declare(self, name: tree.Name, space: str, owner: str | Span = "") -> None:
        self.meanings[name.span] = symbol = Symbol(space, name.text, owner)
        if name.span not in self.declared.setdefault(symbol, []):
            self.declared[symbol].append(name.span)

    def use(self, name: tree.Name, *candidates: tuple[str, str]) -> None:
        """Each candidate is a space and an owner. The first one that has this name is meant."""
        symbols = (Symbol(space, name.text, owner) for space, owner in candidates)
        if symbol := next((symbol for symbol in symbols if symbol in self.declared), None):
            self.meanings[name.span] = symbol

    def enter(self, node: tree.Node) -> None:
        """Note a name, or declare the locals that this node brings."""
        match node:
            case tree.Name():
                self.names[node.span] = node
            case tree.Let() | tree.Pick() | tree.ForEach() | tree.Clause() | tree.Parameter():
                self.declare(node.name, "local", node.name.span)
            case tree.Target() | tree.FieldBlock():
                for name in node.names:
                    self.declare(name, "local", name.span)

    def follow(self, use: Span, declaration: Span) -> None:
        symbol, name = self.meanings.get(declaration), self.names.get(use)
        if symbol and name and symbol.name == name.text:
            self.meanings.setdefault(use, symbol)

    def link(self, references: Iterable[tree.Name | tree.Text], buffers: Buffers) -> None:
        for reference in references:
            try:
                self.files[reference.span] = buffers.finder.written(reference)
            except Faulty as error:
                self.errors += error.diagnostics


VALUE, ROUTINE, PLAYER_FIELD = ("value", ""), ("routine", ""), ("field", "player")


def index_game(paths: Sequence[str], buffers: Buffers) -> Index:
    report = Errors(Texts())
    index = Index(report.texts, errors=report.found)
    try:
        heights = _read(paths, buffers, report, index)
    except Faulty as error:
        report.extend(error.diagnostics)
        return index
    except RecursionError:
        return index
    nodes = [node for declaration in index.declarations for node in declaration.walk()]
    for declaration in index.declarations:
        _declare(declaration, index)
    for node in nodes:
        index.enter(node)
        if isinstance(node, tree.Choose):
            for offer in node.offers:
                _declare(offer, index)
    for node in nodes:
        _use(node, index, buffers)
    for use, declared_at in index.rules.declared_at.items() if index.rules else ():
        # Under `original`, the steps of a base use the parameters of the variant that replaces them.
        if heights.get(use.file, 0) >= heights.get(declared_at.file, 0) or not _is_local(index, declared_at):
            index.follow(use, declared_at)
    _label(nodes, index)
    _gloss(nodes, index)
    return index


def _is_local(index: Index, span: Span) -> bool:
    return span in index.meanings and index.meanings[span].space == "local"


def _read(paths: Sequence[str], buffers: Buffers, report: Report, index: Index) -> dict[str, int]:
    """The front end's passes, keeping each layer as it was written. Gives how high each file lies."""
    reader = KeepingReader(buffers, report)
    stack = Stack(reader, buffers.finder).build(paths, None)
    merger = None
    for stacked in stack:
        written = list(stacked.layer.declarations)
        sheets.expand(stacked.layer, merger.declarations if merger else (), reader)
        index.declarations += written
        index.declarations += (node for node in _members(stacked.layer.declarations) if node.name.span.in_cell)
        if merger:
            merger.overlay(stacked)
        else:
            merger = Merger(stacked, report)
    assert merger
    heights = {node.span.file: height for height, stacked in enumerate(stack) for node in stacked.layer.declarations}
    whole = all(stacked.layer.whole for stacked in stack)
    index.rules = check_game(stack[-1].layer.path, merger.finish(), heights, report, whole)
    return heights


def _members(declarations: Iterable[tree.Declaration]) -> Iterator[tree.Member]:
    for node in declarations:
        part = node.part if isinstance(node, tree.Replace | tree.Change) else node
        if isinstance(part, tree.Member):
            yield part


def _declare(node: tree.Node, index: Index) -> None:
    match node:
        case tree.Header():
            index.declare(node.name, "game")
        case tree.Routine() if node.word not in _STAGES:
            index.declare(node.name, "routine")
        case tree.Option() | tree.Storage() | tree.Define() | tree.Thresholds() | tree.Member():
            index.declare(node.name, "value")
        case tree.Resources(group=group, names=names) | tree.Enum(name=group, names=names):
            for name in (group, *names) if group else names:
                index.declare(name, "value")
        case tree.ChangeGroup():
            for name in node.names:
                index.declare(name, "value")
        case tree.PlayerState():
            for storage in node.parts:
                index.declare(storage.name, *PLAYER_FIELD)
        case (tree.Kind() as kind) | tree.Change(part=tree.Kind() as kind):
            if kind is node:
                index.declare(kind.name, "value")
            for part in kind.parts:
                index.declare(part.name, "field", kind.name.text)
        case tree.Replace(part=tree.Storage(name=name)) if Symbol("value", name.text) not in index.declared:
            index.declare(name, *PLAYER_FIELD)
        case tree.Replace():
            _declare(node.part, index)


def _use(node: tree.Node, index: Index, buffers: Buffers) -> None:
    match node:
        case tree.Header():
            index.link(node.bases, buffers)
        case tree.Sheet():
            index.use(node.kind, VALUE)
            index.files[node.path.span] = beside(node.path)
        case tree.Member():
            index.use(node.kind, VALUE)
            for part in node.parts:
                if not isinstance(part, tree.Trigger):
                    index.use(part.name, ("field", node.kind.text))
        case tree.Placing(neighbour=name) | tree.ChangeOption(name=name) | tree.ChangeGroup(name=name):
            index.use(name, VALUE)
        case tree.Change(part=tree.Member(name=name) | tree.Kind(name=name)):
            index.use(name, VALUE)
        case tree.Change(part=tree.Routine(name=name)) | tree.Routine(alongside=tree.Name() as name):
            index.use(name, ROUTINE)
        case tree.Target(name=name) | tree.Call(callee=tree.Name(text="chose"), arguments=(tree.Name() as name,)):
            index.use(name, ROUTINE)
        case tree.Choose():
            for offer in node.offers:
                if isinstance(offer, tree.Name):
                    index.use(offer, ROUTINE)
        case tree.Remove(word=word, name=tree.Name() as name):
            if word.text in ("action", "procedure", "phase", "before", "after", "instead"):
                index.use(name, ROUTINE)
            else:
                index.use(word, VALUE)
                index.use(name, VALUE, PLAYER_FIELD)
        case tree.RemoveLink():
            for end in node.link.walk():
                if isinstance(end, tree.Name):
                    index.use(end, VALUE)


def _label(nodes: Sequence[tree.Node], index: Index) -> None:
    by_name: dict[str, set[Symbol]] = {}
    for symbol in index.declared:
        if symbol.space not in LOCAL_SPACES:
            by_name.setdefault(symbol.name, set()).add(symbol)
    for look in (node for node in nodes if isinstance(node, tree.Look)):
        values = (value for hint in look.hints if hint.name.text != "shape" for value in hint.values)
        for name in (*look.subjects, *(value for value in values if isinstance(value, tree.Name))):
            index.labelled[name.span] = look, by_name.get(name.text, set())
    shown: dict[tuple[str, tuple[str, ...], int], set[Symbol]] = {}
    for message in (node for node in nodes if isinstance(node, tree.Text)):
        for names in map(_names_in, message.values):
            for place, name in enumerate(names):
                if meaning := index.meanings.get(name.span):
                    shown.setdefault((message.text, tuple(n.text for n in names), place), set()).add(meaning)
    for label in (node for node in nodes if isinstance(node, tree.Label)):
        if isinstance(label.key, tree.Name):
            index.labelled[label.key.span] = label, by_name.get(label.key.text, set())
            continue
        for names in (*_placeholders(label.key, index.texts), *_placeholders(label.text, index.texts)):
            for place, name in enumerate(names):
                key = label.key.text, tuple(n.text for n in names), place
                index.labelled[name.span] = label, shown.get(key, set())


def _gloss(nodes: Sequence[tree.Node], index: Index) -> None:
    """The names mean what they do to `bailli.text.glosses`."""
    parameters: dict[str, dict[str, Span]] = {}
    for rule in (node for node in nodes if isinstance(node, tree.Routine | tree.Define)):
        own = parameters.setdefault(rule.name.text, {})
        own |= {parameter.name.text: parameter.name.span for parameter in rule.parameters}
    values = index.rules.values if index.rules else {}
    for gloss in (node for node in nodes if isinstance(node, tree.Gloss)):
        index.use(gloss.name, ROUTINE, VALUE)
        for name, is_noun in blanks_in(gloss, index.texts):
            is_value = isinstance(values.get(name.text), model.Define | model.Option | model.Thresholds)
            if not is_noun and (declared := parameters.get(gloss.name.text, {}).get(name.text)):
                index.meanings[name.span] = index.meanings[declared]
            else:
                index.use(name, *([VALUE] if is_noun or is_value else []), ROUTINE)


def _names_in(value: tree.Expr) -> list[tree.Name]:
    return [node for node in value.walk() if isinstance(node, tree.Name)]


def _placeholders(text: tree.Text, texts: Texts) -> list[list[tree.Name]]:
    """The names between each pair of braces. The parser keeps a label as plain text."""

    def names(written: str, brace: Span) -> tree.Expr:
        moved = []
        for name in _names_in(parsed_expression(written, brace.file)):
            start, end = (brace.column + column for column in (name.span.column, name.span.end_column))
            moved.append(tree.Name(span=Span(brace.file, brace.line, start, brace.line, end), text=name.text))
        return tree.ListOf(span=brace, items=tuple(moved))

    try:
        return [_names_in(value) for value in text_with_values(texts.quote(text.span), text.span, names).values]
    except Faulty:
        return []
