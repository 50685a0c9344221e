"""Which files belong together. This reads only the lines that name other files, so a whole folder is quick."""

import contextlib
import functools
import os
import re
from collections.abc import Iterator, Sequence

from bailli.authoring.lsp.buffers import Buffers
from dsl.diagnostics import Faulty, Report
from dsl.finder import SUFFIX
from dsl.formatter.folders import source_files
from dsl.source import Texts
from dsl.syntax import tree
from dsl.syntax.parser import parse_rules

_NAMES_A_FILE = re.compile(r"^(?:game|variant|include)\b.*", re.MULTILINE)
_FOLDERS_ABOVE_A_PART = 3


class FileGroups:
    def __init__(self, buffers: Buffers, folders: Sequence[str] = ()) -> None:
        self._buffers, self._folders = buffers, folders

    def main_files(self, path: str) -> list[str]:
        """The games and variants that include this rule file, or else the file itself."""
        if not self.is_main(path):
            folder = os.path.dirname(path)
            for _ in range(_FOLDERS_ABOVE_A_PART + 1):
                mains = [file for file in self._rule_files_in(folder) if self.is_main(file)]
                if found := [file for file in mains if path in self.files_of(file, bases=False)]:
                    return found
                folder = os.path.dirname(folder)
        return [path]

    def is_main(self, path: str) -> bool:
        return any(isinstance(node, tree.Header) for node in self._skimmed(path))

    def files_of(self, path: str, *, bases: bool = True) -> set[str]:
        found, pending = set(), [path]
        while pending:
            if (file := self._buffers.identity(pending.pop())) not in found:
                found.add(file)
                for node in self._skimmed(file):
                    if isinstance(node, tree.Include):
                        pending.append(beside(node.path))
                    elif isinstance(node, tree.Header) and bases:
                        pending += self.games(node.bases)
        return found

    def games(self, references: Sequence[tree.Name | tree.Text]) -> Iterator[str]:
        for reference in references:
            with contextlib.suppress(Faulty):
                yield self._buffers.identity(self._buffers.finder.written(reference))

    def workspace(self, near: str) -> list[str]:
        """The files in the editor's folders and those that are open."""
        on_disk = (file for folder in self._roots(near) for file in source_files(folder))
        return sorted({*self._buffers.texts, *map(self._buffers.identity, on_disk)})

    def is_in_workspace(self, path: str, near: str) -> bool:
        return any(_lies_in(path, folder) for folder in self._roots(near))

    def _roots(self, near: str) -> Sequence[str]:
        """A file that is opened on its own brings its game's folder."""
        if any(_lies_in(near, folder) for folder in self._folders):
            return self._folders
        folder = os.path.dirname(self.main_files(near)[0] if near.endswith(SUFFIX) else near)
        return [*self._folders, os.path.dirname(folder) if os.path.basename(folder) == "scenarios" else folder]

    def _rule_files_in(self, folder: str) -> list[str]:
        paths = {path for path in self._buffers.texts if os.path.dirname(path) == folder}
        with contextlib.suppress(OSError):
            paths.update(os.path.join(folder, name) for name in os.listdir(folder))
        return sorted(path for path in paths if path.lower().endswith(SUFFIX))

    def _skimmed(self, path: str) -> tuple[tree.Declaration, ...]:
        return _parsed("\n".join(_NAMES_A_FILE.findall(self._buffers.text(path))), path)


def beside(written: tree.Text) -> str:
    return os.path.normpath(os.path.join(os.path.dirname(written.span.file), written.text.replace("\\", "/")))


def _lies_in(path: str, folder: str) -> bool:
    return path.startswith(folder.rstrip(os.sep) + os.sep)


@functools.lru_cache(maxsize=1000)
def _parsed(lines: str, path: str) -> tuple[tree.Declaration, ...]:
    try:
        return parse_rules(lines, path, Report(Texts())).declarations
    except Faulty:
        return ()
