"""Settle the lines whose meaning depends on which kinds the game has."""

from collections.abc import Sequence

from dsl.source import Span
from dsl.syntax import tree


def with_members_of_one(layer: Sequence[tree.Declaration], below: Sequence[tree.Declaration]) -> list[tree.Declaration]:
    """Where a kind is named `one`, the line `one team` declares its member `team`."""
    parts = (node.part if isinstance(node, tree.Replace) else node for node in (*below, *layer))
    has_kind = any(isinstance(node, tree.Kind) and node.name.text == "one" for node in parts)
    return list(map(_as_member, layer) if has_kind else layer)


def _as_member(node: tree.Declaration) -> tree.Declaration:
    if isinstance(node, tree.Replace):
        return node.model_copy(update={"part": _as_member(node.part)})
    if not isinstance(node, tree.Teams) or node.key:
        return node
    at = Span(node.span.file, node.span.line, node.span.column, node.span.line, node.span.column + len("one"))
    kind, name = tree.Name(span=at, text="one"), tree.Name(span=node.span, text="team")
    return tree.Member(span=node.span, kind=kind, name=name, label=None, placing=None, parts=())
