"""The outline of one file."""

from collections.abc import Iterable, Iterator

from lsprotocol.types import DocumentSymbol
from lsprotocol.types import SymbolKind as Kind

from bailli.authoring.lsp.parsed_files import mended, parsed_rules, parsed_script
from bailli.authoring.lsp.positions import Positions
from dsl.formatter import is_script
from dsl.source import Texts
from dsl.syntax import script_tree as script
from dsl.syntax import tree


def outline(text: str, file: str, positions: Positions) -> list[DocumentSymbol]:
    text = mended(text, file)
    parts = parsed_script(text, file)[0].parts if is_script(file) else parsed_rules(text, file)[0].declarations
    return _Outline(Texts({file: text}), positions).of(parts)


class _Outline:
    def __init__(self, texts: Texts, positions: Positions) -> None:
        self._texts, self._positions = texts, positions

    def of(self, nodes: Iterable[tree.Node]) -> list[DocumentSymbol]:
        return [entry for node in nodes for entry in self._entries(node)]

    def _entries(self, node: tree.Node) -> Iterator[DocumentSymbol]:
        match node:
            case tree.Change() | tree.Replace():
                for entry in self._entries(node.part):
                    entry.detail = f"{type(node).__name__.lower()} {entry.detail or ''}".strip()
                    yield entry
            case tree.Header():
                yield self._entry(node, node.name, Kind.Module, "variant" if node.bases else "game")
            case tree.Option() | tree.ChangeOption():
                yield self._entry(node, node.name, Kind.Constant, "option")
            case tree.Resources(group=None):
                yield from (self._entry(name, name, Kind.EnumMember, "resource") for name in node.names)
            case tree.Resources(group=tree.Name() as name) | tree.Enum(name=name) | tree.ChangeGroup(name=name):
                yield self._entry(node, name, Kind.Enum, None, node.names)
            case tree.Name():
                yield self._entry(node, node, Kind.EnumMember, None)
            case tree.Storage():
                yield self._entry(node, node.name, Kind.Variable, node.word)
            case tree.PlayerState():
                for board in node.boards:
                    yield self._entry(board, board.name, Kind.Class, "board", board.parts)
                yield self._entry(node, None, Kind.Struct, None, node.parts)
            case tree.Kind():
                yield self._entry(node, node.name, Kind.Class, "board" if node.shape else "kind", node.parts)
            case tree.Field():
                yield self._entry(node, node.name, Kind.Field, self._texts.quote(node.type.span))
            case tree.Member():
                yield self._entry(node, node.name, Kind.Object, node.kind.text, _actions_in(node))
            case tree.Define() | tree.Thresholds() | tree.Strategy() | tree.Automa():
                yield self._entry(node, node.name, Kind.Function, type(node).__name__.lower())
            case tree.Routine():
                yield self._entry(node, node.name, Kind.Method, node.word, _actions_in(node))
            case tree.Trigger():
                yield self._entry(node, None, Kind.Event, None, _actions_in(node))
            case tree.Invariant() | script.Scenario() | script.Position():
                yield self._entry(node, node.title, Kind.Namespace, type(node).__name__.lower())
            case tree.Teams() | tree.Family() | tree.Repetitions():
                yield self._entry(node, None, Kind.Key, None)
            case tree.Labels() | tree.Looks() | tree.Rank() | tree.Remove() | tree.Sheet() | tree.Include():
                yield self._entry(node, None, Kind.Key, None)

    def _entry(
        self,
        node: tree.Node,
        name: tree.Name | tree.Text | None,
        kind: Kind,
        detail: str | None,
        children: Iterable[tree.Node] = (),
    ) -> DocumentSymbol:
        """What has no name goes by its first line."""
        title = (name and name.text.strip()) or self._texts.lines(node.span)[0].strip().removesuffix(":")
        whole, selected = (self._positions.range(part.span) for part in (node, name or node))
        return DocumentSymbol(title, kind, whole, selected, detail=detail, children=self.of(children))


def _actions_in(node: tree.Node) -> Iterator[tree.Routine]:
    for child in node.children():
        yield from [child] if isinstance(child, tree.Routine) else _actions_in(child)
