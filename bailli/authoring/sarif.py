"""Diagnostics as SARIF 2.1.0, which code hosts and editors show beside the lines."""

import os
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from bailli.authoring.codes import explanations
from bailli.core.version import VERSION
from dsl.diagnostics import Diagnostic
from dsl.source import Disk, Span


def sarif(diagnostics: Sequence[Diagnostic]) -> dict[str, object]:
    codes, known = sorted({diagnostic.code for diagnostic in diagnostics}), explanations()
    rules = [
        {"id": code, "shortDescription": _message(known[code].title), "help": _message(known[code].text)}
        for code in codes
    ]
    run = {
        "tool": {"driver": {"name": "bailli", "version": VERSION, "rules": rules}},
        "columnKind": "unicodeCodePoints",
        "results": [_result(diagnostic, codes.index(diagnostic.code)) for diagnostic in diagnostics],
    }
    return {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}


def _result(diagnostic: Diagnostic, rule: int) -> dict[str, object]:
    lines = [diagnostic.message, *(f"note: {note}" for note in diagnostic.notes)]
    lines += [f"hint: {diagnostic.hint}"] if diagnostic.hint else []
    return {
        "ruleId": diagnostic.code,
        "ruleIndex": rule,
        "level": diagnostic.severity,
        "message": _message("\n".join(lines)),
        "locations": [_location(diagnostic.span)],
    }


def _message(text: str) -> dict[str, str]:
    """A single brace would start a placeholder (section 3.11.5 of the standard)."""
    return {"text": text.replace("{", "{{").replace("}", "}}")}


def _location(span: Span) -> dict[str, object]:
    """A fault in an option, or in a name that leads to no file, has no URI."""
    if not Disk().exists(span.file):
        return {"logicalLocations": [{"name": span.file}]}
    region = {"startLine": span.line, "startColumn": span.column}
    if not span.in_cell and (span.end_line, span.end_column) > (span.line, span.column):
        region |= {"endLine": span.end_line, "endColumn": span.end_column}
    return {"physicalLocation": {"artifactLocation": {"uri": _uri(span.file)}, "region": region}}


def _uri(file: str) -> str:
    """Relative to the working directory where it can be, since a code host knows only its own checkout."""
    path = Path(os.path.abspath(file))
    if path.is_relative_to(Path.cwd()):
        return quote(os.fsencode(path.relative_to(Path.cwd()).as_posix()))
    return path.as_uri()
