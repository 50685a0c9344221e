"""The Language Server Protocol's side of each feature."""

import asyncio
import os
import re
from collections import OrderedDict
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, BinaryIO

from lsprotocol import types
from pygls import uris
from pygls.exceptions import JsonRpcException, PyglsError
from pygls.lsp.server import LanguageServer

from bailli.authoring.lsp import rename
from bailli.authoring.lsp.buffers import LINE_END, Buffers
from bailli.authoring.lsp.capabilities import Capabilities
from bailli.authoring.lsp.checker import Checker
from bailli.authoring.lsp.completion import completions
from bailli.authoring.lsp.file_groups import beside
from bailli.authoring.lsp.hover import hover
from bailli.authoring.lsp.index import Index
from bailli.authoring.lsp.outline import outline
from bailli.authoring.lsp.parsed_files import parsed_rules
from bailli.authoring.lsp.positions import Positions, holds
from bailli.authoring.lsp.project import Kept, Project, symbols_at, uses_of
from bailli.authoring.lsp.publisher import Publisher
from bailli.authoring.lsp.semantic_tokens import LEGEND, colours
from bailli.core.version import VERSION
from dsl import limits
from dsl.diagnostics import Diagnostic, Faulty
from dsl.fixes import Fix, only_reading
from dsl.formatter import formatted, is_script
from dsl.formatter.folders import SUFFIXES
from dsl.sheets.sheet_file import SHEET_SUFFIXES
from dsl.source import Span
from dsl.syntax import tree

_SEVERITIES = {"error": types.DiagnosticSeverity.Error, "warning": types.DiagnosticSeverity.Warning}


@dataclass
class _Request:
    """The editor's files as they were when it asked."""

    path: str
    project: Project
    positions: Positions
    uris: dict[str, str]
    versions: dict[str, int]
    checker: Checker
    client: Capabilities

    def uri(self, path: str) -> str:
        path = self.project.buffers.identity(path)
        return self.uris.get(path) or uris.from_fs_path(path) or path

    def location(self, span: Span) -> types.Location:
        return types.Location(self.uri(span.file), self.positions.range(span))

    def shown(self, diagnostic: Diagnostic) -> types.Diagnostic:
        lines = [diagnostic.message, *(f"note: {note}" for note in diagnostic.notes)]
        lines += [f"hint: {diagnostic.hint}"] if diagnostic.hint else []
        where, severity = self.positions.range(diagnostic.span), _SEVERITIES[diagnostic.severity]
        return types.Diagnostic(where, "\n".join(lines), severity=severity, code=diagnostic.code.value, source="bailli")

    def cursor(self, position: types.Position) -> Span:
        return self.positions.cursor(self.path, position)

    def sought(self, position: types.Position) -> tuple[Index, Span]:
        """On a line that does not parse, a word can only be taken for the global of that name, where it is declared."""
        at, project = self.cursor(position), self.project.mended()
        index, typed = project.index_at(at), self.project.buffers.text(at.file).split("\n")[at.line - 1 : at.line]
        if typed != project.buffers.text(at.file).split("\n")[at.line - 1 : at.line]:
            words = [word[0] for word in re.finditer(r"\w+", typed[0]) if word.start() < at.column <= word.end() + 1]
            named = (spans for symbol, spans in index.declared.items() if symbol.name in words and not symbol.owner)
            at = next(named, [at])[-1]
        return index, at

    def complete(self, params: types.CompletionParams) -> types.CompletionList:
        items = completions(self.project, self.cursor(params.position))
        return types.CompletionList(is_incomplete=False, items=self.client.completions(items))

    def hover(self, params: types.HoverParams) -> types.Hover | None:
        index, at = self.sought(params.position)
        if found := hover(index, at):
            where = self.positions.range(found[0]) if at == self.cursor(params.position) else None
            return types.Hover(self.client.code(found[1]), where)
        return None

    def definition(self, params: types.DefinitionParams) -> list[types.Location]:
        """What a variant replaces has several; the one in force comes first."""
        index, at = self.sought(params.position)
        if found := symbols_at(index, at):
            return [self.location(span) for symbol in found[1] for span in reversed(index.declared[symbol])]
        files = dict(index.files)
        if not is_script(self.path):
            parsed, _ = parsed_rules(self.project.buffers.text(self.path), self.path)
            files |= {n.path.span: beside(n.path) for n in parsed.declarations if isinstance(n, tree.Include)}
        named = [file for span, file in files.items() if span.file == at.file and holds(span, at)]
        return [self.location(Span(file)) for file in named if self.project.buffers.exists(file)]

    def references(self, params: types.ReferenceParams) -> list[types.Location]:
        (home, at), project = self.sought(params.position), self.project.mended()
        if not (found := symbols_at(home, at)):
            return []
        symbol = found[1][0]
        family = project.family(self.path, [] if symbol.space == "local" else [symbol.name])
        uses = uses_of(symbol, home, [index for file in family for index in project.indexes(file)])
        spans = {*uses.spans, *uses.labels} - (set() if params.context.include_declaration else uses.declarations)
        return [self.location(span) for span in sorted(spans)]

    def prepare_rename(self, params: types.PrepareRenameParams) -> types.Range:
        at = self.cursor(params.position)
        return self.positions.range(rename.renameable(self.project.index_at(at), at)[0])

    def rename(self, params: types.RenameParams) -> types.WorkspaceEdit:
        edits = rename.rename(self.project, self.cursor(params.position), params.new_name, self.checker)
        changes: dict[str, list[types.TextEdit]] = {}
        for span in sorted(edits):
            edit, in_file = types.TextEdit(self.positions.range(span), edits[span]), self.uri(span.file)
            # A file that is reached through a link has its names under two paths.
            if edit not in changes.setdefault(in_file, []):
                changes[in_file].append(edit)
        return types.WorkspaceEdit(changes=changes)

    def quick_fixes(self, found: list[Diagnostic], lines: types.Range) -> Iterator[types.CodeAction]:
        for diagnostic in found:
            shown, kind = self.shown(diagnostic), types.CodeActionKind.QuickFix
            if shown.range.start.line <= lines.end.line and lines.start.line <= shown.range.end.line:
                for fix in diagnostic.fixes:
                    if edit := self._workspace_edit(fix):
                        is_preferred = fix is only_reading(diagnostic.fixes)
                        yield types.CodeAction(fix.title, kind, [shown], is_preferred=is_preferred, edit=edit)

    def _workspace_edit(self, fix: Fix) -> types.WorkspaceEdit | None:
        """Only open files are edited: any other may have changed on disk, or belong to a shipped game."""
        changes: dict[str, list[types.TextEdit]] = {}
        for edit in fix.edits:
            path = self.project.buffers.identity(edit.span.file)
            changes.setdefault(path, []).append(types.TextEdit(self.positions.range(edit.span), edit.text))
        if not changes.keys() <= self.project.buffers.texts.keys():
            return None
        if not self.client.checks_versions:
            return types.WorkspaceEdit(changes={self.uri(path): edits for path, edits in changes.items()})
        document = types.OptionalVersionedTextDocumentIdentifier
        return types.WorkspaceEdit(
            document_changes=[
                types.TextDocumentEdit(document(uri=self.uri(path), version=self.versions[path]), edits)
                for path, edits in changes.items()
            ]
        )

    def outline(self, params: types.DocumentSymbolParams) -> types.DocumentSymbolResult:
        symbols = outline(self.project.buffers.text(self.path), self.path, self.positions)
        return self.client.outline(symbols, params.text_document.uri)

    def colours(self, _: types.SemanticTokensParams) -> types.SemanticTokens:
        return colours(self.project.buffers.text(self.path), self.path, self.positions, self.client.token_types)

    def format(self, _: types.DocumentFormattingParams) -> list[types.TextEdit] | None:
        """A file with syntax errors is left as it is, since its diagnostics already say why."""
        text = self.project.buffers.texts.get(self.path)
        try:
            result = None if text is None else formatted(text, self.path)
        except Faulty:
            return None
        if text is None or result is None or result == LINE_END.sub("\n", text):
            return []
        return [types.TextEdit(self.positions.whole(self.path), result)]


class _Session:
    def __init__(self, server: LanguageServer) -> None:
        self._server = server
        self._texts: dict[str, str] = {}
        self._uris: dict[str, str] = {}
        self._versions: dict[str, int] = {}
        self._kept: Kept = OrderedDict()
        # Requests are answered off the event loop, so that edits keep coming in while one takes long.
        self._thread = ThreadPoolExecutor(1)
        self._checker = Checker()
        self._client = Capabilities(types.ClientCapabilities())
        self._is_shut_down = False
        self.status = 0
        self.publisher = Publisher(
            self._texts, self._publish, lambda error: server.report_server_error(error, PyglsError)
        )

    def initialize(self, params: types.InitializeParams) -> None:
        self._client = Capabilities(params.capabilities)
        options = params.initialization_options
        seconds = options.get("secondsPerScenario") if isinstance(options, dict) else None
        if isinstance(seconds, int | float) and seconds > 0:
            self._checker.seconds = self.publisher.checker.seconds = seconds

    def initialized(self, _: types.InitializedParams) -> None:
        if self._client.watches_files:
            method = types.WORKSPACE_DID_CHANGE_WATCHED_FILES
            watchers = [types.FileSystemWatcher(f"**/*{suffix}") for suffix in (*SUFFIXES, *SHEET_SUFFIXES)]
            watching = types.Registration(method, method, types.DidChangeWatchedFilesRegistrationOptions(watchers))
            self._server.client_register_capability(types.RegistrationParams([watching]))

    def shutdown(self, _: None) -> None:
        self._is_shut_down = True
        self.close()

    def exit(self, _: None) -> None:
        """pygls works out the same status, but does not pass it on."""
        self.status = 0 if self._is_shut_down else 1

    def close(self) -> None:
        self.publisher.close()
        self._checker.close()

    def opened(self, params: types.DidOpenTextDocumentParams) -> None:
        self._set(params.text_document.uri, params.text_document.text, params.text_document.version)

    def edited(self, params: types.DidChangeTextDocumentParams) -> None:
        for change in params.content_changes[-1:]:
            self._set(params.text_document.uri, change.text, params.text_document.version)

    def closed(self, params: types.DidCloseTextDocumentParams) -> None:
        path = _path(params.text_document.uri)
        self._texts.pop(path, None)
        self.publisher.changed(path)

    def changed_on_disk(self, params: types.DidChangeWatchedFilesParams) -> None:
        for change in params.changes:
            self.publisher.changed(_path(change.uri))

    def _set(self, uri: str, text: str, version: int) -> None:
        path = _path(uri)
        self._texts[path], self._uris[path], self._versions[path] = text, uri, version
        self.publisher.changed(path)

    def _request(self, path: str) -> _Request:
        workspace, buffers = self._server.workspace, Buffers(self._texts)
        roots = [folder.uri for folder in workspace.folders.values()] or filter(None, [workspace.root_uri])
        project = Project(buffers, list(map(_path, roots)), self._kept)
        positions = Positions(buffers, workspace.position_encoding or "utf-16")
        return _Request(path, project, positions, dict(self._uris), dict(self._versions), self._checker, self._client)

    def answering(self, answer: Callable[[_Request, Any], object]) -> Callable[[Any], Any]:
        def work(request: _Request, params: Any) -> object:
            with limits.room_to_recurse():
                return answer(request, params)

        async def handler(params: Any) -> object:
            request = self._request(_path(params.text_document.uri))
            try:
                return await asyncio.wrap_future(self._thread.submit(work, request, params))
            except rename.Refused as reason:
                raise JsonRpcException(f"Cannot rename: {reason}", types.LSPErrorCodes.RequestFailed) from None

        return handler

    async def code_actions(self, params: types.CodeActionParams) -> list[types.CodeAction]:
        """There are none if a text changes before the answer is ready, since the range is then out of date."""
        request, kinds = self._request(_path(params.text_document.uri)), params.context.only
        if kinds and types.CodeActionKind.QuickFix not in kinds:
            return []
        found = await self.publisher.up_to_date(request.path)
        return list(request.quick_fixes(found, params.range)) if request.project.buffers.texts == self._texts else []

    def _publish(self, path: str, diagnostics: list[Diagnostic]) -> None:
        request = self._request(path)
        shown = [request.shown(diagnostic) for diagnostic in diagnostics]
        self._server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(request.uri(path), shown))


def _path(uri: str) -> str:
    """A buffer that was never saved goes by its URI."""
    return os.path.realpath(uris.to_fs_path(uri) or uri)


def _take_standard_streams() -> tuple[BinaryIO, BinaryIO]:
    """Keep the editor's pipes from the checking processes, which get no input, and print to standard error.

    On Windows, a new Python stalls for as long as its parent waits to read from a pipe that they share.
    """
    pipes = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    return pipes


def serve() -> int:
    """Gives the exit status."""
    # Whole texts are asked for, as pygls would also end a line at a form feed when it applies a partial change.
    server = LanguageServer("bailli", VERSION, text_document_sync_kind=types.TextDocumentSyncKind.Full)
    session = _Session(server)
    notifications: dict[str, Callable[[Any], None]] = {
        types.INITIALIZE: session.initialize,
        types.INITIALIZED: session.initialized,
        types.TEXT_DOCUMENT_DID_OPEN: session.opened,
        types.TEXT_DOCUMENT_DID_CHANGE: session.edited,
        types.TEXT_DOCUMENT_DID_CLOSE: session.closed,
        types.WORKSPACE_DID_CHANGE_WATCHED_FILES: session.changed_on_disk,
        types.SHUTDOWN: session.shutdown,
        types.EXIT: session.exit,
    }
    requests: dict[str, Callable[[_Request, Any], object]] = {
        types.TEXT_DOCUMENT_COMPLETION: _Request.complete,
        types.TEXT_DOCUMENT_HOVER: _Request.hover,
        types.TEXT_DOCUMENT_DEFINITION: _Request.definition,
        types.TEXT_DOCUMENT_REFERENCES: _Request.references,
        types.TEXT_DOCUMENT_PREPARE_RENAME: _Request.prepare_rename,
        types.TEXT_DOCUMENT_RENAME: _Request.rename,
        types.TEXT_DOCUMENT_DOCUMENT_SYMBOL: _Request.outline,
        types.TEXT_DOCUMENT_FORMATTING: _Request.format,
        types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL: _Request.colours,
    }
    options = {
        types.TEXT_DOCUMENT_COMPLETION: types.CompletionOptions(trigger_characters=["."]),
        types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL: LEGEND,
    }
    for method, notify in notifications.items():
        server.feature(method)(_as_function(notify))
    for method, answer in requests.items():
        server.feature(method, options.get(method))(session.answering(answer))

    @server.feature(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions([types.CodeActionKind.QuickFix]))
    async def code_actions(params: types.CodeActionParams) -> list[types.CodeAction]:
        return await session.code_actions(params)

    try:
        server.start_io(*_take_standard_streams())
    finally:
        session.close()
    return session.status


def _as_function(method: Callable[[Any], None]) -> Callable[[Any], None]:
    """pygls sets attributes on a handler, which a bound method does not allow."""
    return lambda params: method(params)
