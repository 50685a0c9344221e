"""Lay a game and its variants one over the other, with their sheets read and their families written out."""

from collections.abc import Sequence

from dsl import sheets
from dsl.families import Families
from dsl.files import Reader
from dsl.source import Span
from dsl.syntax import tree
from dsl.variants.merge import Merged, Merger
from dsl.variants.stack import Stacked


class Layers:
    def __init__(self, reader: Reader) -> None:
        self._reader, self._families = reader, Families(reader.report)
        self._merger: Merger | None = None

    def add(self, stacked: Stacked) -> Merged:
        """Gives the game as it stands with this layer on top. The first layer is the game itself."""
        layer, below = stacked.layer, self._merger.declarations if self._merger else []
        sheets.expand(layer, below, self._reader)
        layer.declarations = self._families.written_out(_with_members_of_one(layer.declarations, below), below)
        if self._merger is None:
            self._merger = Merger(stacked, self._reader.report)
        else:
            merger = self._merger
            merger.overlay(stacked, lambda: merger.exchange(*self._families.changes(merger.declarations)))
        return self._merger.finish()


def _with_members_of_one(
    layer: Sequence[tree.Declaration], below: Sequence[tree.Declaration]
) -> list[tree.Declaration]:
    """Where a kind is named `one`, the line `one team` declares its member `team`."""
    parts = (node.part if isinstance(node, tree.Replace) else node for node in (*below, *layer))
    has_kind = any(isinstance(node, tree.Kind) and node.name.text == "one" for node in parts)
    return list(map(_as_member, layer) if has_kind else layer)


def _as_member(node: tree.Declaration) -> tree.Declaration:
    if isinstance(node, tree.Replace):
        return node.updated({"part": _as_member(node.part)})
    if not isinstance(node, tree.Teams) or node.key:
        return node
    at = Span(node.span.file, node.span.line, node.span.column, node.span.line, node.span.column + len("one"))
    kind, name = tree.Name(span=at, text="one"), tree.Name(span=node.span, text="team")
    return tree.Member(span=node.span, kind=kind, name=name, label=None, placing=None, parts=())
