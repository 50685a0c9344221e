"""What the editor beside a published table asks of the engine: a check, the scenarios' results, and a download."""

import base64
import io
import json
import zipfile
from collections.abc import Iterator, Sequence
from typing import Any

from bailli.authoring.diagnosis import diagnose
from bailli.core.playthroughs.loader import ScenarioLoader
from bailli.core.rulebook import read_with_tried_hints
from bailli.core.shipped import SHIPPED
from bailli.site.edition import Edition
from bailli.testing.suites import outcome, scenarios_in
from dsl.diagnostics import Code, Diagnostic, Faulty
from dsl.finder import Finder
from dsl.source import Stored


class Editor:
    """Its methods take and give JSON, since JavaScript calls them. `edits` has the texts that differ, by file."""

    def __init__(self, edition: str) -> None:
        self._edition = Edition.model_validate_json(edition)
        self._files = self._edition.files | self._edition.scenarios
        self._results: Iterator[dict[str, Any]] = iter(())

    def check(self, edits: str) -> str:
        """If it finds no error, the scenarios are ready to run."""
        files, paths = self._files | json.loads(edits), tuple(self._edition.paths)
        finder, self._results = Finder(Stored(files), self._edition.shipped), iter(())
        try:
            book = read_with_tried_hints(paths, finder)
            # The pictures are with the page, and not among these files.
            found = [each for each in diagnose(book, None, ())[0] if each.code is not Code.NO_PICTURE]
        except Faulty as error:
            return json.dumps(_plain(error.diagnostics))
        if all(each.severity != "error" for each in found):
            self._results = self._run(ScenarioLoader(finder=finder, rulebooks={paths: book}))
        return json.dumps(_plain(found))

    def next_result(self) -> str:
        """One at a time, so that an edit need not wait for them all. Null after the last."""
        return json.dumps(next(self._results, None))

    def _run(self, loader: ScenarioLoader) -> Iterator[dict[str, Any]]:
        for file, found in scenarios_in([*self._edition.scenarios], loader.finder.provider):
            if isinstance(found, Faulty):
                yield {"title": file.rpartition("/")[2], "faults": _plain(found.diagnostics)}
            else:
                faults = [each for each in outcome(found, loader).diagnostics if each.severity == "error"]
                yield {"title": found.title, "faults": _plain(faults)}

    def archive(self, edits: str, pictures: str) -> str:
        """A zip file, in base 64. `pictures` is by name, likewise."""
        buffer, files = io.BytesIO(), self._files | json.loads(edits)
        is_shipped = all(name.startswith(SHIPPED) for name in self._edition.files)
        contents = {name: base64.b64decode(data) for name, data in json.loads(pictures).items()}
        for name, text in files.items():
            is_a_workbooks_cells = name.endswith("]")
            if (is_shipped or not name.startswith(SHIPPED)) and not is_a_workbooks_cells:
                # Without the byte-order mark, Excel misreads accents.
                contents[name] = text.encode("utf-8" if name.lower().endswith((".rules", ".play")) else "utf-8-sig")
        with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, data in contents.items():
                archive.writestr(name.removeprefix(SHIPPED) if is_shipped else f"{self._edition.name}/{name}", data)
        return json.dumps(base64.b64encode(buffer.getvalue()).decode())


def _plain(diagnostics: Sequence[Diagnostic]) -> list[dict[str, Any]]:
    """A cell of a sheet is marked as its whole row."""
    return [
        each.to_json()
        | {"end_line": each.span.end_line, "end_column": each.span.end_column}
        | ({"column": 1, "end_line": each.line, "end_column": 10**6} if each.span.in_cell else {})
        for each in diagnostics
    ]
