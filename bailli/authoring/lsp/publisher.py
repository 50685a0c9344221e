"""Keep the diagnostics of the open files up to date, one check at a time, the latest edit first."""

import asyncio
import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor

from bailli.authoring.lsp.buffers import Buffers
from bailli.authoring.lsp.checker import Checker, Findings
from bailli.authoring.lsp.file_groups import FileGroups
from dsl.diagnostics import Diagnostic
from dsl.formatter import is_script

_PAUSE_SECONDS = 0.2
_PATIENCE_SECONDS = 10.0


class Publisher:
    """`texts` are the open files. `publish` gets a file and all its diagnostics, from any of the games."""

    def __init__(
        self,
        texts: dict[str, str],
        publish: Callable[[str, list[Diagnostic]], None],
        complain: Callable[[Exception], None],
    ) -> None:
        self.checker = Checker()
        self._texts, self._publish, self._complain = texts, publish, complain
        self._found: dict[str, Findings] = {}  # by open file
        self._waiting: list[str] = []
        self._edits = 0
        self._thread = ThreadPoolExecutor(1)
        self._task: asyncio.Task[None] | None = None

    def changed(self, path: str) -> None:
        """The file was opened, edited, closed, or changed on disk."""
        self._edits += 1
        if path not in self._texts and (closed := self._found.pop(path, None)):
            self._show([path, *_files(closed)])
        affected = [file for file, findings in self._found.items() if path in findings.consulted]
        self._waiting = [file for file in dict.fromkeys([path, *self._waiting, *affected]) if file in self._texts]
        if not self._task or self._task.done():
            self._task = asyncio.create_task(self._work())

    def close(self) -> None:
        self._edits += 1
        self._waiting = []
        self.checker.close()

    async def _work(self) -> None:
        settled = None
        while self._waiting:
            if settled != self._edits:
                settled = self._edits
                await asyncio.sleep(_PAUSE_SECONDS)
                continue
            path, buffers = self._waiting[0], Buffers(self._texts)
            try:
                found = await asyncio.wrap_future(self._thread.submit(self._check, path, buffers, self._edits))
            except Exception as error:
                self._complain(error)
                found = Findings()
            if settled == self._edits:
                self._waiting.remove(path)
                earlier, self._found[path] = self._found.get(path, Findings()), found
                self._show([*_files(earlier), *_files(found), path])

    def _check(self, path: str, buffers: Buffers, edits: int) -> Findings:
        """A part depends on the files that were looked at to find its game, too."""
        mains = [path] if is_script(path) else FileGroups(buffers).main_files(path)
        found = Findings(consulted=buffers.consulted)
        for main in mains:
            one = self.checker.check(main, buffers, lambda: edits == self._edits)
            found.diagnostics += one.diagnostics
            found.consulted |= one.consulted
        return found

    async def up_to_date(self, file: str) -> list[Diagnostic]:
        """The file's diagnostics, once the checks that are under way have had a moment to finish."""
        if self._task and not self._task.done():
            await asyncio.wait([self._task], timeout=_PATIENCE_SECONDS)
        return self._current().get(file, [])

    def _show(self, files: Iterable[str]) -> None:
        current = self._current()
        for file in dict.fromkeys(files):
            self._publish(file, current.get(file, []))

    def _current(self) -> dict[str, list[Diagnostic]]:
        """By file. What is waiting to be checked again is out of date, and is left out."""
        current: dict[str, dict[object, Diagnostic]] = {}
        for path, findings in self._found.items():
            for d in findings.diagnostics if path not in self._waiting else ():
                current.setdefault(os.path.realpath(d.file), {})[d.span.stretch, d.code, d.message] = d
        return {file: list(found.values()) for file, found in current.items()}


def _files(findings: Findings) -> list[str]:
    return [os.path.realpath(diagnostic.file) for diagnostic in findings.diagnostics if "\0" not in diagnostic.file]
