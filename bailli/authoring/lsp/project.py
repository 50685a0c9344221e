"""The indexes of the editor's files at one moment, and the uses of a symbol across all of them."""

import re
from collections import OrderedDict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from bailli.authoring.lsp.buffers import Buffers
from bailli.authoring.lsp.file_groups import FileGroups
from bailli.authoring.lsp.index import Index, Symbol, index_game
from bailli.authoring.lsp.parsed_files import mended, parsed_script
from bailli.authoring.lsp.positions import holds
from bailli.authoring.lsp.script_index import index_script
from dsl.formatter import is_script
from dsl.source import Span
from dsl.syntax import script_tree as script
from dsl.syntax import tree

_MOST_KEPT = 24
_GAME_LINE = re.compile(r"^\s*(game\b.*)", re.MULTILINE)

Kept = OrderedDict[tuple[str, ...], tuple[dict[str, object], Index]]
"""Each game's index, with the versions of the files that it was made from."""


@dataclass
class Uses:
    """`labels` translate or draw the symbol. Those in `shared` are also for something else of the same name."""

    spans: set[Span] = field(default_factory=set)
    declarations: set[Span] = field(default_factory=set)
    labels: dict[Span, tree.Label | tree.Look] = field(default_factory=dict)
    shared: set[tree.Label | tree.Look] = field(default_factory=set)


@dataclass
class Project:
    """Every path that comes in or goes out is a real path."""

    buffers: Buffers
    folders: Sequence[str] = ()
    kept: Kept = field(default_factory=OrderedDict)

    @property
    def layout(self) -> FileGroups:
        return FileGroups(self.buffers, self.folders)

    def edited(self, texts: dict[str, str]) -> "Project":
        return Project(Buffers(self.buffers.texts | texts), self.folders, self.kept)

    def mended(self) -> "Project":
        """For finding one's way while a line is half typed. Never for edits, which could miss a use on that line."""
        texts = {path: self.buffers.text(path) for path in self.buffers.texts}
        return self.edited({path: whole for path, text in texts.items() if (whole := mended(text, path)) != text})

    def game(self, paths: tuple[str, ...]) -> Index:
        paths = tuple(map(self.buffers.identity, paths))
        known = self.kept.get(paths)
        if not known or known[0] != self.buffers.versions(set(known[0])):
            buffers = Buffers(self.buffers.texts)
            index = index_game(paths, buffers)
            known = self.kept[paths] = buffers.versions(buffers.consulted), index
        self.kept.move_to_end(paths)
        if len(self.kept) > _MOST_KEPT:
            self.kept.popitem(last=False)
        return known[1]

    def indexes(self, path: str) -> list[Index]:
        if is_script(path):
            return list(index_script(path, self.buffers, self.game))
        return [self.game((main,)) for main in self.layout.main_files(path)]

    def index_at(self, at: Span) -> Index:
        indexes = self.indexes(at.file)
        holding = (i for i in indexes if any(n.span.file == at.file and holds(n.span, at) for n in i.declarations))
        return next(holding, indexes[0])

    def family(self, path: str, words: Sequence[str]) -> list[str]:
        """The games and variants that share rules with this file, and their playthroughs that have one of `words`."""
        layout, own = self.layout, self._rule_files(path)
        wanted = re.compile("|".join(as_word(word).pattern for word in words) or "(?!)")
        files = [
            file
            for file in layout.workspace(path)
            if (wanted.search(self.buffers.text(file)) if is_script(file) else layout.is_main(file))
        ]
        first = [path] if is_script(path) else layout.main_files(path)
        return list(dict.fromkeys([*first, *(file for file in files if own & self._rule_files(file))]))

    def _rule_files(self, path: str) -> set[str]:
        layout = self.layout
        if is_script(path):
            lines = "\n".join(_GAME_LINE.findall(self.buffers.text(path)))
            parts = parsed_script(lines, path)[0].parts
            mains = [file for p in parts if isinstance(p, script.SetGame) for file in layout.games(p.references)]
        else:
            mains = layout.main_files(path)
        return {file for main in mains for file in layout.files_of(main)}


def as_word(name: str) -> re.Pattern[str]:
    """A name as it is written, or as a message shows it."""
    return re.compile(rf"(?<!\w){re.escape(name).replace('_', '[_ ]')}(?!\w)")


def symbols_at(index: Index, at: Span) -> tuple[Span, list[Symbol]] | None:
    """The name under the cursor, and what it stands for."""
    found = [(span, some) for span, some in _all_meanings(index) if span.file == at.file and holds(span, at) and some]
    if not found:
        return None
    # The name of a link, `a -- b`, holds those of its ends.
    span, symbols = min(found, key=lambda meaning: meaning[0].end_column - meaning[0].column)
    return span, sorted(symbols, key=lambda symbol: (symbol.space != "value", str(symbol)))


def _all_meanings(index: Index) -> Iterator[tuple[Span, set[Symbol]]]:
    yield from ((span, {symbol}) for span, symbol in index.meanings.items())
    yield from ((span, symbols) for span, (_, symbols) in index.labelled.items())


def uses_of(symbol: Symbol, home: Index, indexes: Sequence[Index]) -> Uses:
    """Two games mean the same thing by a name if they have one of its places in common.

    So a base and its variants are joined, but not two variants that each add something under the same name.
    """
    alike: list[tuple[Index, Symbol, set[Span]]] = []
    for index in indexes:
        places: dict[Symbol, set[Span]] = {}
        for span, other in index.meanings.items():
            if other.name == symbol.name:
                places.setdefault(other, set()).add(span)
        alike += [(index, other, spans) for other, spans in places.items()]
    uses, size = Uses(set(home.declared[symbol])), 0
    while size < len(uses.spans):
        size = len(uses.spans)
        uses.spans.update(*(spans for _, _, spans in alike if spans & uses.spans))
    for index in indexes:
        same = {other for owner, other, spans in alike if owner is index and spans & uses.spans}
        uses.declarations.update(span for other in same for span in index.declared[other])
        for span, (label, symbols) in index.labelled.items():
            if symbols & same:
                uses.labels[span] = label
                uses.shared.update([label] if symbols - same else [])
    return uses
