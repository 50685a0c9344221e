"""Read a game and the variants on it, in the order in which they apply."""

from collections.abc import Sequence
from dataclasses import dataclass

from dsl import limits
from dsl.diagnostics import Code, Faulty, fault, is_a_slip
from dsl.files import Layer, Reader
from dsl.finder import Finder
from dsl.source import Span
from dsl.syntax import tree


@dataclass(eq=False)
class Stacked:
    """A layer, and the layers that its author knew to lie under it."""

    layer: Layer
    below: frozenset["Stacked"]
    asked_for: bool = False


class Stack:
    def __init__(self, reader: Reader, finder: Finder) -> None:
        self._reader, self._finder = reader, finder
        self._read: dict[str, Stacked] = {}
        self._open: list[str] = []

    def build(self, paths: Sequence[str], wanted_at: Span | None) -> list[Stacked]:
        """The game comes first. A base that several variants share is there once."""
        for path in paths:
            self._add(path, wanted_at or Span(path)).asked_for = True
        return list(self._read.values())

    def _add(self, path: str, wanted_at: Span) -> Stacked:
        identity = self._finder.provider.identity(path)
        if identity in self._open:
            raise fault(wanted_at, Code.CIRCULAR, "this variant ends up being its own base", "name the game under it")
        if len(self._open) > limits.FILE_DEPTH:
            raise fault(wanted_at, Code.LIMIT, f"variants are stacked deeper than the limit of {limits.FILE_DEPTH}")
        if identity in self._read:
            return self._read[identity]
        layer = self._reader.layer(path, wanted_at)
        header = layer.header
        is_broken_variant = not header and any(map(_is_broken_variant_line, layer.declarations))
        if not layer.digests or is_broken_variant:
            raise Faulty
        self._open.append(identity)
        bases = [self._base(reference) for reference in (header.bases if header else ())]
        self._open.pop()
        if not bases and self._read:
            raise self._second_game(layer, wanted_at)
        self._read[identity] = Stacked(layer, frozenset(bases).union(*(base.below for base in bases)))
        return self._read[identity]

    def _base(self, reference: tree.Name | tree.Text) -> Stacked:
        """A name means the layer that is already on the stack, even if that is a copy of a shipped game."""
        for stacked in self._read.values():
            header = stacked.layer.header
            if isinstance(reference, tree.Name) and header and header.name.text == reference.text:
                return stacked
        return self._add(self._finder.written(reference), reference.span)

    def _second_game(self, layer: Layer, wanted_at: Span) -> Faulty:
        first = next(iter(self._read.values())).layer
        names = [found.header.name.text if found.header else found.path for found in (layer, first)]
        if names[0] == names[1]:
            names = [layer.path, first.path]
        message = f"{names[0]} is another game, so it cannot be stacked on {names[1]}"
        return fault(wanted_at, Code.OTHER_BASE, message, "variants stack only if they are of the same game")


def _is_broken_variant_line(node: tree.Declaration) -> bool:
    if not isinstance(node, tree.Broken):
        return False
    first = node.words[0]
    return first == "variant" or is_a_slip(first, "variant") or (first == "game" and "of" in node.words)
