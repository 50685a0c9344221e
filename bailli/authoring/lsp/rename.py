"""Rename a symbol everywhere, or refuse. The edited files are read again before any edit is offered."""

import os
from collections.abc import Sequence

from bailli.authoring.lsp.checker import Checker
from bailli.authoring.lsp.glosses import new_seals
from bailli.authoring.lsp.index import Index, Symbol
from bailli.authoring.lsp.project import Project, Uses, as_word, symbols_at, uses_of
from bailli.authoring.lsp.script_index import ScriptIndex
from dsl.diagnostics import Code, Diagnostic
from dsl.source import Span, normalise
from dsl.syntax import tree
from dsl.syntax.grammar import RESERVED
from dsl.syntax.script_tree import BUILT_IN_MOVES

Edits = dict[Span, str]


class Refused(Exception):
    """The argument is the reason, as the user reads it."""


def renameable(index: Index, at: Span) -> tuple[Span, Symbol]:
    found = symbols_at(index, at)
    if found is None:
        raise Refused("there is no name here that the rules declare")
    span, (symbol, *others) = found
    if others:
        raise Refused(f"this stands for several things named `{symbol.name}`: rename one where it is declared")
    if symbol in index.made:
        raise Refused("`for each` makes this name from its values: rename one of those")
    if symbol.space == "game":
        raise Refused("a game is found by the name of its file: rename the file, and the lines that name it, by hand")
    if symbol.space == "routine" and symbol.name in BUILT_IN_MOVES:
        raise Refused(f"playthroughs do not tell this action from the built-in move `{symbol.name}`")
    return span, symbol


def rename(project: Project, at: Span, new: str, checker: Checker) -> Edits:
    home = project.index_at(at)
    _, symbol = renameable(home, at)
    old, new = symbol.name, normalise(new)
    if not new.isidentifier() or new in RESERVED:
        raise Refused(f"`{new}` cannot be a name: it must be one word, and not a reserved one")
    if new == old:
        return {}
    # No playthrough can name a local of the rules.
    words = [] if symbol.space == "local" else [old, new]
    family = [at.file] if symbol.space == "seat" else project.family(at.file, words)
    by_file = {file: project.indexes(file) for file in family}
    indexes = [index for found in by_file.values() for index in found]
    uses = uses_of(symbol, home, indexes)
    # A variant that never meets the symbol may be as faulty as it likes.
    for index in indexes:
        if index.rules is None or not uses.spans.isdisjoint(index.meanings):
            _refuse_errors(index.errors, "some uses may be hidden by an error")
    _refuse_out_of_reach(project, at.file, uses)
    edits = _edits(project, uses, new)
    renamed = _applied(project, edits)
    seals: Edits = {}
    for file, found in by_file.items():
        for before, after in zip(found, renamed.indexes(file), strict=False):
            _refuse_errors(after.errors[len(before.errors) :], f"`{new}` would make an error")
            if _bindings(before) != _bindings(after):
                raise Refused(f"`{new}` already means something in {os.path.basename(file)}, and the two would mix")
            if before.rules and after.rules and not isinstance(before, ScriptIndex):
                seals |= new_seals(before.rules, after.rules)
    edits |= seals
    for file, found in by_file.items():
        if reasons := [
            r for i in found if isinstance(i, ScriptIndex) for r in i.reasons if as_word(old).search(r.text)
        ]:
            edits |= _reworded(project, file, reasons, edits, (old, new), checker)
    return edits


def _refuse_errors(errors: Sequence[Diagnostic], why: str) -> None:
    for error in errors[:1]:
        raise Refused(f"{why}, at {os.path.basename(error.file)}:{error.line}: {error.message}")


def _refuse_out_of_reach(project: Project, near: str, uses: Uses) -> None:
    for span in sorted([*uses.spans, *uses.labels]):
        file = project.buffers.identity(span.file)
        if span.in_cell:
            raise Refused(f"it is used in the spreadsheet {os.path.basename(file)}, cell {span.cell}")
        if not project.layout.is_in_workspace(file, near):
            raise Refused(f"it is also in {file}, which lies outside the workspace")


def _edits(project: Project, uses: Uses, new: str) -> Edits:
    """A label that also translates something else stays, and gets a renamed copy above it."""
    edits = dict.fromkeys(
        [*uses.spans, *(span for span, label in uses.labels.items() if label not in uses.shared)], new
    )
    for label in uses.shared:
        at = label.span
        if isinstance(label, tree.Look):
            raise Refused(f"the look at {os.path.basename(at.file)}:{at.line} is also for something else of that name")
        line = project.buffers.text(at.file).split("\n")[at.line - 1]
        copy = _edited(line, {span: new for span, other in uses.labels.items() if other == label})
        edits[Span(at.file, at.line, 1, at.line, 1)] = copy + "\n"
    return edits


def _edited(line: str, edits: Edits) -> str:
    for span in sorted(edits, reverse=True):
        line = line[: span.column - 1] + edits[span] + line[span.end_column - 1 :]
    return line


def _applied(project: Project, edits: Edits) -> Project:
    by_line: dict[str, dict[int, Edits]] = {}
    for span, text in edits.items():
        by_line.setdefault(span.file, {}).setdefault(span.line, {})[span] = text
    texts = {}
    for file, changes in by_line.items():
        lines = enumerate(project.buffers.text(file).split("\n"), 1)
        texts[project.buffers.identity(file)] = "\n".join(_edited(line, changes.get(n, {})) for n, line in lines)
    return project.edited(texts)


def _bindings(index: Index) -> list[int | None]:
    """Which names stand for the same thing. A rename leaves this as it was, unless one name hides another."""
    numbers: dict[Symbol, int] = {}
    symbols = (index.meanings.get(span) for span in index.names if span not in index.labelled)
    return [symbol and numbers.setdefault(symbol, len(numbers)) for symbol in symbols]


def _reworded(
    project: Project, file: str, reasons: list[tree.Text], edits: Edits, names: tuple[str, str], checker: Checker
) -> Edits:
    """A `because` may quote the name or a message with the same word in it. Only running its scenario tells."""
    old, new = names
    lines = project.buffers.text(file).split("\n")
    failing = {diagnostic.line for diagnostic in _failures(project, file, checker)}
    attempts = {
        reason.span.line: [(reason.span, text) for text in dict.fromkeys([new, new.replace("_", " ")])]
        for reason in reasons
    }
    reworded: Edits = {}
    while broken := [d for d in _failures(_applied(project, edits | reworded), file, checker) if d.line not in failing]:
        for line, diagnostic in {diagnostic.line: diagnostic for diagnostic in broken}.items():
            if not attempts.get(line):
                _refuse_errors([diagnostic], "a scenario would fail")
            span, text = attempts[line].pop(0)
            reworded[span] = as_word(old).sub(text, lines[line - 1][span.column - 1 : span.end_column - 1])
    return reworded


def _failures(project: Project, file: str, checker: Checker) -> list[Diagnostic]:
    found = [d for d in checker.check(file, project.buffers).diagnostics if d.severity == "error"]
    _refuse_errors([d for d in found if d.code is Code.LIMIT], "a scenario that quotes the name cannot be tried")
    return found
