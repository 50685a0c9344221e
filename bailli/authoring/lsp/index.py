"""What each name in a game's files stands for, also when the game is faulty.

The checker says what is declared, what each use means and what is in scope. This module adds only the names that the
checker does not look up: those that a variant edits, and those in labels, looks and glosses.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from bailli.authoring.lsp.buffers import Buffers
from bailli.authoring.lsp.file_groups import beside
from bailli.authoring.lsp.glosses import blanks_in
from bailli.authoring.lsp.parsed_files import Errors, KeepingReader, parsed_expression
from bailli.authoring.lsp.positions import holds
from bailli.authoring.lsp.recovery import check_skipped
from dsl import model
from dsl.check.declarations import check_game
from dsl.check.scope import Context, NameRecord, Scope
from dsl.diagnostics import Diagnostic, Faulty, Report
from dsl.layers import Layers
from dsl.source import Span, Texts
from dsl.syntax import tree
from dsl.syntax.texts import text_with_values
from dsl.variants.stack import Stack

LOCAL_SPACES = ("local", "seat")


class Symbol(NamedTuple):
    """`space` is game, value, routine, strategy, field, local or seat. `owner` is a kind, or a local's place."""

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
    made: set[Symbol] = field(default_factory=set)  # members of families, whose names nobody wrote
    record: NameRecord = field(default_factory=NameRecord)
    seats: Sequence[str] = ()  # only a playthrough has them

    def declare(self, name: tree.Name, space: str, owner: str | Span = "") -> None:
        self.meanings[name.span] = symbol = Symbol(space, name.text, owner)
        if name.span not in self.declared.setdefault(symbol, []):
            self.declared[symbol].append(name.span)

    def use(self, name: tree.Name, *candidates: tuple[str, str]) -> None:
        """Each candidate is a space and an owner. The first one that has this name is meant."""
        symbols = (Symbol(space, name.text, owner) for space, owner in candidates)
        if symbol := next((symbol for symbol in symbols if symbol in self.declared), None):
            self.meanings[name.span] = symbol

    def add(self, nodes: Iterable[tree.Node]) -> None:
        """Take in declarations or steps, before they are checked."""
        for node in nodes:
            self.declarations.append(node)
            self.names |= {name.span: name for name in _names_in(node)}

    def read_record(self, globals_: dict[Span, Symbol]) -> None:
        """Take in what the checker found. It also makes up names, which are left out since nobody wrote them."""
        symbols = globals_ | {span: Symbol("local", local.name, span) for span, local in self.record.locals.items()}
        for span, written in self.names.items():
            if span in symbols and symbols[span].name == written.text:
                self.declare(written, symbols[span].space, symbols[span].owner)
        for use, declared_at in self.record.uses.items():
            symbol, name, earlier = self.meanings.get(declared_at), self.names.get(use), self.meanings.get(use)
            if (
                name
                and Symbol("value", name.text) in self.made
                and declared_at in self.declared[Symbol("value", name.text)]
            ):
                symbol = Symbol("value", name.text)
            # Under `original`, a base's steps are checked again with the variant's parameters. They keep their own.
            if symbol and name and symbol.name == name.text and not (earlier and earlier.space == "local"):
                self.meanings[use] = symbol

    def recover(self, context: Context) -> None:
        for node in self.declarations:
            check_skipped(node, Scope(context), self.record)

    def path_to(self, at: Span) -> list[tree.Node]:
        """The nodes around a place, from its declaration inwards."""
        path: list[tree.Node] = []
        nodes: Sequence[tree.Node] = [node for node in self.declarations if node.span.file == at.file]
        while inner := next((node for node in nodes if holds(node.span, at)), None):
            path.append(inner)
            nodes = list(inner.children())
        return path

    def scope_at(self, at: Span, rules: model.Rules) -> Scope:
        """The checker's scope at a place. Checking more in it leaves the index as it is."""
        context = Context(rules, Errors(self.texts), seats=self.seats, finished=True)
        around = [self.record.scopes[node.span] for node in self.path_to(at) if node.span in self.record.scopes]
        return replace(around[-1], context=context) if around else Scope(context)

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
        _read(paths, buffers, report, index)
    except Faulty as error:
        report.extend(error.diagnostics)
        return index
    except RecursionError:
        return index
    nodes = [node for declaration in index.declarations for node in declaration.walk()]
    for node in nodes:
        _use(node, index, buffers)
    _label(nodes, index)
    _gloss(nodes, index)
    return index


def _read(paths: Sequence[str], buffers: Buffers, report: Report, index: Index) -> None:
    """The front end's passes. The game is checked after each layer, since the next may replace or remove a part."""
    reader = KeepingReader(buffers, report)
    stack = Stack(reader, buffers.finder).build(paths, None)
    heights: dict[str, int] = {}
    layers, whole = Layers(reader), True
    for height, stacked in enumerate(stack):
        layer, is_top = stacked.layer, stacked is stack[-1]
        index.add(layer.declarations)
        merged = layers.add(stacked)
        index.add(node for node in _members(layer.declarations) if node.name.span.in_cell)
        heights |= {node.span.file: height for node in layer.declarations}
        whole = whole and layer.whole
        errors = report if is_top else Errors(report.texts)
        rules = check_game(layer.path, merged, heights, errors, whole, index.record)
        if is_top and report.errors:
            index.recover(Context(rules, Errors(report.texts), record=index.record))
        for member in (node for node in merged.declarations if isinstance(node, tree.Member) and node.made_of):
            index.made.add(symbol := Symbol("value", member.name.text))
            index.declared[symbol] = [member.name.span]
        index.read_record(dict(_globals(rules)))
    index.rules = rules


def _members(declarations: Iterable[tree.Declaration]) -> Iterator[tree.Member]:
    for node in declarations:
        part = node.part if isinstance(node, tree.Replace | tree.Change) else node
        if isinstance(part, tree.Member):
            yield part


def _globals(rules: model.Rules) -> Iterator[tuple[Span, Symbol]]:
    for name, value in rules.values.items():
        yield value.span, Symbol("value", name)
    for domain in (rules.player, *rules.domains):
        for name, part in domain.fields.items():
            yield part.span, Symbol("field", name, domain.name)
    for name, strategy in rules.strategies.items():
        yield strategy.span, Symbol("strategy", name)
    for routine in rules.all_routines:
        if routine.word in ("action", "procedure", "phase"):
            yield routine.span, Symbol("routine", routine.name)


def _use(node: tree.Node, index: Index, buffers: Buffers) -> None:
    """The names that the checker does not record, mostly because merging the variants has used them up."""
    match node:
        case tree.Header():
            index.declare(node.name, "game")
            index.link(node.bases, buffers)
        case tree.Sheet():
            index.use(node.kind, VALUE)
            index.files[node.path.span] = beside(node.path)
        case tree.Member() | tree.Family():
            index.use(node.kind, VALUE)
            # In a sheet, a field's name has the place of the cell that gives its value, so the record may lack it.
            for part in node.parts:
                if not isinstance(part, tree.Trigger):
                    index.use(part.name, ("field", node.kind.text))
        case tree.Placing(neighbour=name) | tree.ChangeOption(name=name) | tree.ChangeGroup(name=name):
            index.use(name, VALUE)
        case tree.Change(part=tree.Member(name=name) | tree.Kind(name=name)):
            index.use(name, VALUE)
        case tree.Change(part=tree.Routine(name=name)) | tree.Routine(alongside=tree.Name() as name):
            index.use(name, ROUTINE)
        case tree.Call(callee=tree.Name(text="chose"), arguments=(tree.Name() as name,)):
            index.use(name, ROUTINE)
        case tree.Preference():
            for target in node.targets:
                index.use(target.name, ROUTINE)
        case tree.Remove(word=tree.Name(text="strategy"), name=tree.Name() as name):
            index.use(name, ("strategy", ""), VALUE)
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
    """The names mean what they do to `bailli.text.sealed_glosses`."""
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


def _names_in(value: tree.Node) -> list[tree.Name]:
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
