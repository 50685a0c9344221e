"""Diagnostics as SARIF 2.1.0, which code hosts and editors show beside the lines."""

import os
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from bailli.authoring.codes import explanations
from bailli.authoring.lsp.buffers import Buffers
from bailli.core.version import VERSION
from dsl.diagnostics import Diagnostic
from dsl.fixes import Edit, Fix, index_in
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
    fixes = [_fix(fix) for fix in diagnostic.fixes if all(Disk().exists(edit.span.file) for edit in fix.edits)]
    return {
        "ruleId": diagnostic.code,
        "ruleIndex": rule,
        "level": diagnostic.severity,
        "message": _message("\n".join(lines)),
        "locations": [_location(diagnostic.span)],
    } | ({"fixes": fixes} if fixes else {})


def _fix(fix: Fix) -> dict[str, object]:
    changes = [
        {
            "artifactLocation": {"uri": _uri(file)},
            "replacements": [_replacement(edit) for edit in fix.edits if edit.span.file == file],
        }
        for file in dict.fromkeys(edit.span.file for edit in fix.edits)
    ]
    return {"description": _message(fix.title), "artifactChanges": changes}


def _replacement(edit: Edit) -> dict[str, object]:
    """A tool applies it to the file as it is, where an accent may be a character of its own."""
    span = edit.span
    line = "".join(Buffers({}).lines_as_typed(span.file)[span.line - 1 : span.line])
    start, end = (index_in(line, column) + 1 for column in (span.column, span.end_column))
    region = {"startLine": span.line, "startColumn": start, "endLine": span.line, "endColumn": end}
    return {"deletedRegion": region, "insertedContent": {"text": edit.text}}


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
