"""Read a game's files and splice their includes into one list of declarations."""

import hashlib
import os
import re
from dataclasses import dataclass, field

from dsl import limits, parse_cache
from dsl.diagnostics import Code, Diagnostic, Faulty, Report, fault
from dsl.source import NotUnicode, Provider, Span, TooLarge, Unreadable
from dsl.syntax import tree
from dsl.syntax.parser import parse_rules


@dataclass
class Layer:
    """A game or a variant, with all that it includes. `whole` is false if some of it could not be read."""

    path: str
    declarations: list[tree.Declaration] = field(default_factory=list)
    digests: list[str] = field(default_factory=list)
    whole: bool = True

    @property
    def header(self) -> tree.Header | None:
        return next((d for d in self.declarations if isinstance(d, tree.Header)), None)


def fingerprint(digests: list[str]) -> str:
    return hashlib.sha256("".join(digests).encode()).hexdigest()[:16]


class Reader:
    """With `plain_sheets`, sheets are read as the first release read them, for the games that it stored."""

    def __init__(self, provider: Provider, report: Report, *, plain_sheets: bool = False) -> None:
        self.plain_sheets = plain_sheets
        self.other_titles: dict[
            Span, bool
        ] = {}  # of columns that were read by a label or a usual word: see fallback.py
        self.unread_columns: dict[Span, Diagnostic] = {}
        self.provider = provider
        self.report = report
        self._bytes_left = limits.RULES_BYTES

    def layer(self, path: str, wanted_at: Span | None = None) -> Layer:
        layer = Layer(path)
        self._splice(layer, path, wanted_at or Span(path), [], set())
        return layer

    def _splice(self, layer: Layer, path: str, wanted_at: Span, open_files: list[str], seen: set[str]) -> None:
        text = self._read(path, wanted_at)
        if text is None:
            layer.whole = False
            return
        identity = self.provider.identity(path)
        seen.add(identity)
        parsed = self.parse(text, path)
        layer.digests.append(parsed.digest)
        for declaration in parsed.declarations:
            if not isinstance(declaration, tree.Include):
                layer.declarations.append(declaration)
                continue
            included = self._resolve(declaration, layer, [*open_files, identity])
            if included and self.provider.identity(included) not in seen:
                self._splice(layer, included, declaration.path.span, [*open_files, identity], seen)

    def parse(self, text: str, path: str) -> tree.RuleFile:
        """A subclass may keep the files that have not changed."""
        return parse_cache.parsed(parse_rules, text, path, self.report)

    def _read(self, path: str, wanted_at: Span) -> str | None:
        try:
            text = self.provider.read(path, self._bytes_left)
        except TooLarge:
            self.report.extend(_too_large(wanted_at).diagnostics)
            return None
        except Unreadable as reason:
            hint = (
                "use a text editor" if self.provider.exists(path) and "text" in str(reason) else "check the file's name"
            )
            self.report.add(wanted_at, Code.UNREADABLE, f"cannot read {path}: {reason}", hint)
            return None
        self._bytes_left = max(0, self._bytes_left - len(text.encode()))
        self.report.texts.files[path] = text
        self.report.extend(encoding_warnings(text, path))
        return text

    def spend(self, size: int, at: Span) -> None:
        """Count the rules that stand in a sheet towards the limit."""
        if size > self._bytes_left:
            raise _too_large(at)
        self._bytes_left -= size

    def locate(self, written: tree.Text, layer: Layer) -> str:
        """The file that a quoted path stands for. Raises `Faulty` if it leaves the layer's folder."""
        path = self.provider.locate(written.text, written.span.file)
        if not is_inside(path, layer.path, self.provider):
            hint = "move the file into the game's folder"
            raise fault(written.span, Code.INCLUDE, f'"{written.text}" lies outside the game\'s folder', hint)
        return path

    def _resolve(self, include: tree.Include, layer: Layer, open_files: list[str]) -> str | None:
        at, written = include.path.span, include.path.text
        try:
            path = self.locate(include.path, layer)
            if path.lower().endswith((".csv", ".tsv", ".xlsx")):
                hint = f'a kind takes its members from a sheet: write `KIND from "{written}"`'
                raise fault(at, Code.INCLUDE, "`include` reads rule files, and this is a sheet", hint)
            if self.provider.identity(path) in open_files:
                hint = "remove this line: declarations may come in any order"
                self.report.add(at, Code.INCLUDE, f'"{written}" ends up including itself', hint)
                return None
            if len(open_files) > limits.FILE_DEPTH:
                raise fault(at, Code.LIMIT, f"includes are nested deeper than the limit of {limits.FILE_DEPTH}")
        except Faulty as error:
            self.report.extend(error.diagnostics)
            layer.whole = False
            return None
        return path


def encoding_warnings(text: str, path: str) -> list[Diagnostic]:
    if not isinstance(text, NotUnicode) or not (found := re.search(r"[^\x00-\x7f]\w*", text)):
        return []
    line, column = text.count("\n", 0, found.start()) + 1, found.start() - text.rfind("\n", 0, found.start())
    return [not_unicode(Span(path, line, column, line, column + len(found[0])))]


def not_unicode(at: Span) -> Diagnostic:
    message = "this file is not Unicode, so it is read as Windows-1252, which garbles other alphabets"
    hint = 'save it as "CSV UTF-8", or as xlsx' if at.in_cell else 'in your editor, save it with the encoding "UTF-8"'
    return Diagnostic(at, Code.NOT_UNICODE, message, hint)


def _too_large(at: Span) -> Faulty:
    message = f"the game's files together are larger than the limit of {limits.RULES_BYTES // 10**6} MB"
    return fault(at, Code.LIMIT, message)


def is_inside(path: str, main_file: str, provider: Provider) -> bool:
    """Whether `path` lies in the folder of `main_file`, once links are followed."""
    folder = os.path.abspath(provider.identity(os.path.dirname(main_file) or "."))
    return os.path.abspath(provider.identity(path)).startswith(folder.rstrip(os.sep) + os.sep)
