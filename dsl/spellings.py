"""The other ways to write a game's names: its labels in every language, in any case and with or without accents.

Sheets and playthroughs may use them. A real name always keeps its meaning, so a new label changes no valid file.
"""

import functools
import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from itertools import product
from math import prod
from typing import TypeVar

from dsl.check.annotations import PLAIN_TYPES
from dsl.check.functions import ABOUT_ACTIONS, BUILT_IN
from dsl.check.names import BUILT_IN_VALUES
from dsl.diagnostics import Code, Faulty, fault, listing
from dsl.source import Span, Texts
from dsl.syntax import tree
from dsl.syntax.grammar import keywords
from dsl.syntax.made_labels import made_labels
from dsl.syntax.phrases import Key, Phrases, key_of

N = TypeVar("N", bound=tree.Node)

WORDS_OF_THE_LANGUAGE = frozenset([*BUILT_IN_VALUES, *PLAIN_TYPES, "this", "original", "player", "resource"])
_BUILT_IN = WORDS_OF_THE_LANGUAGE | {*BUILT_IN, *ABOUT_ACTIONS, "seat", "column", "row", "setup", "play", "scoring"}
_DECLARES_A_LOCAL = (tree.Let, tree.ForEach, tree.Pick, tree.Clause, tree.Parameter, tree.Routine)
_MOST_READINGS = 16


def _folded(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.casefold())


class Spellings:
    """The declarations need not be checked or merged. `members` are more, each with its kind and its label."""

    def __init__(
        self, declarations: Sequence[tree.Declaration], members: Iterable[tuple[str, str, str | None]] = ()
    ) -> None:
        self.values: set[str] = set()
        self.fields: set[str] = set()
        self.routines: set[str] = set()
        self.members: dict[str, set[str]] = {"resource": set()}  # by the name of their type
        self.labels: list[tuple[str, str]] = []  # each text, with its name
        self._unshown: set[tuple[str, str]] = set()  # those of the labels that stand after `also`
        self._has_grid = False
        for node in declarations:
            self._enter(node)
        self.labels += [(text, name) for made in made_labels(declarations).values() for name, text in made.items()]
        for kind, name, label in members:
            self._add_members(kind, [name])
            self.labels += [(label, name)] if label else []

    def _enter(self, node: tree.Declaration) -> None:
        match node:
            case tree.Change() | tree.Replace():
                self._enter(node.part)
            case tree.Labels():
                for label in node.labels:
                    texts = (label.text, label.plural, *label.spellings) if isinstance(label.key, tree.Name) else ()
                    self.labels += [(text.text, label.key.text) for text in texts if text]
                    self._unshown.update((text.text, label.key.text) for text in label.spellings)
            case tree.Member():
                self._add_members(node.kind.text, [node.name.text])
                self.labels += [(node.label.text, node.name.text)] if node.label and not node.made_of else []
            case tree.Resources():
                for group in ("resource", *([node.group.text] if node.group else [])):
                    self._add_members(group, [name.text for name in node.names])
            case tree.Enum() | tree.ChangeGroup():
                self._add_members(node.name.text, [name.text for name in node.names])
                if self.members[node.name.text] & self.members["resource"]:
                    self.members["resource"] |= self.members[node.name.text]
            case tree.Kind():
                self._add_members(node.name.text, [])
                self.fields.update(part.name.text for part in node.all_parts)
                self._has_grid |= node.shape is not None and node.shape.word in ("grid", "hex", "hexagon")
            case tree.PlayerState():
                self.fields.update(part.name.text for part in node.parts)
                for board in node.boards:
                    self._enter(board)
            case tree.Option() | tree.Storage() | tree.Define():
                self.values.add(node.name.text)
            case tree.Thresholds():
                self.values.add(node.name.text)
                self.routines.add(node.name.text)
        if not isinstance(node, tree.Labels | tree.Looks):
            self.routines.update(part.name.text for part in node.walk() if isinstance(part, tree.Routine))

    def _add_members(self, type: str, names: Sequence[str]) -> None:
        self.members.setdefault(type, set()).update(names)
        self.values.update([type, *names])

    @functools.cached_property
    def _by_key(self) -> dict[Key, list[tuple[str, str]]]:
        """Each text with the name that it spells."""
        names = sorted(self.values | self.fields | self.routines)
        found: dict[Key, list[tuple[str, str]]] = {}
        for text, name in [*zip(names, names, strict=True), *self.labels]:
            if key := key_of(text):
                found.setdefault(key, []).append((text, name))
        return found

    @functools.cached_property
    def phrases(self) -> Phrases:
        return Phrases.of(self._by_key, lambda word: word.isdigit() or word in keywords() or self.is_a_name(word))

    def is_a_name(self, word: str) -> bool:
        if word in self.values or word in self.fields or word in self.routines or word in _BUILT_IN:
            return True
        return bool(re.fullmatch(r"[a-z]{1,3}[0-9]+(_[a-z_]+)?" if self._has_grid else r"p[0-9]+", word))

    def is_a_label(self, text: str, among: Collection[str]) -> bool:
        """Whether the text is exactly such a label, and has a word that no expression could hold."""
        is_there = any(spelt == text and name in among for spelt, name in self._by_key.get(key_of(text), ()))
        return is_there and not all(map(self.phrases.is_a_name, re.findall(r"\w+", text)))

    def labels_of(self, name: str) -> list[str]:
        return [text for text, labelled in self.labels if labelled == name]

    def names(self, text: str, *among: Collection[str]) -> list[str]:
        """Those names `among` these that the text spells best.

        The right accents count first. Then a name beats a label, and a label beats what stands after `also`.
        """
        found = [(spelt, name) for spelt, name in self._by_key.get(key_of(text), ()) if any(name in s for s in among)]
        best = [(spelt, name) for spelt, name in found if _folded(spelt) == _folded(text)] or found
        best = [entry for entry in best if entry[0] == entry[1]] or [e for e in best if e not in self._unshown] or best
        return [*dict.fromkeys(name for _, name in best)]

    def all_names(self, text: str) -> list[str]:
        return [*dict.fromkeys(name for _, name in self._by_key.get(key_of(text), ()))]

    def unknown_in(self, node: tree.Node, local: Collection[str] = ()) -> list[tuple[tree.Name, tree.Node]]:
        """Each word below the node that is no name, with the node that holds it."""
        parts = list(node.walk())
        if all(part.text in local or self.is_a_name(part.text) for part in parts if isinstance(part, tree.Name)):
            return []
        found = [
            (child, part)
            for part in parts
            for child in part.children()
            if isinstance(child, tree.Name) and child.text not in local and not self.is_a_name(child.text)
        ]
        own = {name.text for part in parts for name in _locals_of(part)} if found else ()
        return [(name, part) for name, part in found if name.text not in own]

    def with_names(
        self,
        node: N,
        local: Collection[str] = (),
        likely: Collection[str] = (),
        fits: Callable[[N], bool] | None = None,
    ) -> N:
        """A copy with names in place of labels. A word that is neither is left for the checker to report.

        `local` are more names in sight. Where a label has several names, the `likely` ones come first, and then those
        with which the node `fits`. Raises `Faulty` if that still leaves several.
        """
        uses = {
            name: found
            for name, holder in self.unknown_in(node, local)
            if (found := self._candidates(name, holder, local, likely))
        }
        if not uses:
            return node
        unclear = [name for name, found in uses.items() if len(found) > 1]
        if not unclear or (fits and prod(map(len, uses.values())) <= _MOST_READINGS):
            readings = [_renamed(node, dict(zip(uses, names, strict=True))) for names in product(*uses.values())]
            fitting = [reading for reading in readings if fits(reading)] if unclear and fits else readings
            if len(fitting) == 1:
                return fitting[0]
        raise ambiguous(unclear[0].text, uses[unclear[0]], unclear[0].span)

    def _candidates(
        self, name: tree.Name, holder: tree.Node, local: Collection[str], likely: Collection[str]
    ) -> list[str]:
        resources = self.members["resource"]
        match holder:
            case tree.Attribute() | tree.FieldValue() | tree.FieldBlock() if holder.name is name:
                return self.names(name.text, self.fields, resources)
            case tree.Do() | tree.Choose() | tree.Target():
                return self.names(name.text, self.routines)
            case tree.Call(callee=callee) if callee is name or getattr(callee, "text", "") in ABOUT_ACTIONS:
                return self.names(name.text, self.routines, self.values)
            case tree.Quantity() if holder.resource is name:
                likely = resources
        alike = [other for other in local if key_of(other) == key_of(name.text)]
        return self.names(name.text, likely) or [*dict.fromkeys([*alike, *self.names(name.text, self.values)])]


def ambiguous(text: str, names: Sequence[str], at: Span) -> Faulty:
    message = f"`{text}` is the label of {listing([f'`{name}`' for name in names])}"
    return fault(at, Code.UNKNOWN_NAME, message, "write the name of the one that you mean")


def _locals_of(node: tree.Node) -> Sequence[tree.Name]:
    if isinstance(node, _DECLARES_A_LOCAL):
        return [node.name]
    return node.names if isinstance(node, tree.Target | tree.FieldBlock) else ()


def _renamed(node: N, names: Mapping[tree.Name, str]) -> N:
    def swap(part: tree.Node) -> tree.Node | None:
        return tree.Name(span=part.span, text=names[part]) if isinstance(part, tree.Name) and part in names else None

    return node.rewritten(swap)


def respelt(nodes: Iterable[tree.Node], texts: Texts) -> list[tuple[Span, str]]:
    """Where the text has a label for a name of these nodes, and that name."""
    names = (part for node in nodes for part in node.walk() if isinstance(part, tree.Name))
    return [(name.span, name.text) for name in names if texts.quote(name.span) != name.text]


def edited(lines: Sequence[str], edits: Iterable[tuple[Span, str]], first_line: int = 1) -> list[str]:
    """These lines of a file or a cell, with each span's text swapped. No span goes over two lines."""
    lines = list(lines)
    for (line, column, _, end), text in sorted({(span.stretch, text) for span, text in edits}, reverse=True):
        old = lines[line - first_line]
        lines[line - first_line] = old[: column - 1] + text + old[end - 1 :]
    return lines
