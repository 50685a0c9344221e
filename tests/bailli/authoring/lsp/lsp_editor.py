"""A small editor for the tests: pygls's client, talking to `bailli lsp` over its standard input and output."""

import asyncio
import re
import sys
from pathlib import Path

from lsprotocol import types
from pygls import uris
from pygls.lsp.client import LanguageClient

PATIENCE = 120


def modern(encoding):
    """The capabilities of an editor that supports all that the server uses."""
    return types.ClientCapabilities(
        general=types.GeneralClientCapabilities(position_encodings=[encoding]),
        workspace=types.WorkspaceClientCapabilities(
            did_change_watched_files=types.DidChangeWatchedFilesClientCapabilities(dynamic_registration=True)
        ),
        text_document=types.TextDocumentClientCapabilities(
            hover=types.HoverClientCapabilities(content_format=[types.MarkupKind.Markdown]),
            completion=types.CompletionClientCapabilities(
                completion_item_kind=types.ClientCompletionItemOptionsKind(list(types.CompletionItemKind))
            ),
            document_symbol=types.DocumentSymbolClientCapabilities(
                symbol_kind=types.ClientSymbolKindOptions(list(types.SymbolKind)),
                hierarchical_document_symbol_support=True,
            ),
            semantic_tokens=types.SemanticTokensClientCapabilities(
                types.ClientSemanticTokensRequestOptions(full=True),
                token_types=[sort.value for sort in types.SemanticTokenTypes],
                token_modifiers=[],
                formats=[types.TokenFormat.Relative],
            ),
        ),
    )


class Editor:
    def __init__(self, root, encoding="utf-16", capabilities=None, **options):
        self.root, self.texts, self.published = root, {}, {}
        self._codec, self._unit = {"utf-16": ("utf-16-le", 2), "utf-8": ("utf-8", 1)}[encoding]
        self._loop = asyncio.new_event_loop()
        self._client = LanguageClient("tests", "1")
        self._news = asyncio.Event()
        self.complaints, self.registrations = [], []

        @self._client.feature(types.CLIENT_REGISTER_CAPABILITY)
        def registered(params):
            self.registrations += params.registrations

        @self._client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
        def published(params):
            self.published[self.name(params.uri)] = list(params.diagnostics)
            self._news.set()

        @self._client.feature(types.WINDOW_SHOW_MESSAGE)
        def complained(params):
            self.complaints.append(params.message)

        self._run(self._client.start_io(sys.executable, "-m", "bailli", "lsp"))
        capabilities = capabilities or modern(encoding)
        params = types.InitializeParams(capabilities, root_uri=root.as_uri(), initialization_options=options)
        self.capabilities = self._ask(types.INITIALIZE, params).capabilities
        self._tell(types.INITIALIZED, types.InitializedParams())

    def _run(self, work):
        return self._loop.run_until_complete(asyncio.wait_for(work, PATIENCE))

    def _ask(self, method, params):
        async def ask():
            return await self._client.protocol.send_request_async(method, params)

        return self._run(ask())

    def _tell(self, method, params):
        async def tell():
            self._client.protocol.notify(method, params)

        self._run(tell())

    def quit(self):
        self._ask(types.SHUTDOWN, None)
        self._tell(types.EXIT, None)
        self._run(self._client.stop())
        self._loop.close()

    # Files

    def uri(self, name):
        return (self.root / name).as_uri()

    def name(self, uri):
        path = Path(uris.to_fs_path(uri))
        return path.relative_to(self.root).as_posix() if path.is_relative_to(self.root) else path.name

    def text(self, name):
        return self.texts[name] if name in self.texts else (self.root / name).read_bytes().decode()

    def type(self, name, text=None):
        """Open the file or change its buffer. Nothing is saved."""
        text = self.text(name) if text is None else text
        self.published.pop(name, None)
        if name in self.texts:
            document = types.VersionedTextDocumentIdentifier(2, self.uri(name))
            change = types.TextDocumentContentChangeWholeDocument(text)
            self._tell(types.TEXT_DOCUMENT_DID_CHANGE, types.DidChangeTextDocumentParams(document, [change]))
        else:
            item = types.TextDocumentItem(self.uri(name), "bailli", 1, text)
            self._tell(types.TEXT_DOCUMENT_DID_OPEN, types.DidOpenTextDocumentParams(item))
        self.texts[name] = text

    def replace(self, name, old, new):
        assert old in self.text(name)
        self.type(name, self.text(name).replace(old, new))

    def close(self, name):
        del self.texts[name]
        self._tell(types.TEXT_DOCUMENT_DID_CLOSE, types.DidCloseTextDocumentParams(self._document(name)))

    def diagnostics(self, name, count):
        """Wait until the file has that many."""

        async def wait():
            while name not in self.published or len(self.published[name]) != count:
                self._news.clear()
                await self._news.wait()

        try:
            self._run(wait())
        except TimeoutError:
            raise AssertionError(f"{name} has {self.published.get(name)}; {self.complaints}") from None
        return self.published[name]

    # Places

    def _document(self, name):
        return types.TextDocumentIdentifier(self.uri(name))

    def _at(self, name, marked):
        """`marked` is a piece of the file, with `|` at the cursor."""
        text = self.text(name)
        lines = text[: text.index(marked.replace("|", "")) + marked.index("|")].split("\n")
        position = types.Position(len(lines) - 1, len(lines[-1].encode(self._codec)) // self._unit)
        return {"text_document": self._document(name), "position": position}

    def _offset(self, text, position):
        lines = re.split(r"(?<=\n)", text)
        before = lines[position.line].encode(self._codec)[: position.character * self._unit].decode(self._codec)
        return sum(map(len, lines[: position.line])) + len(before)

    def quote(self, name, where):
        text = self.text(name)
        return text[self._offset(text, where.start) : self._offset(text, where.end)]

    def _lines(self, locations):
        """Each place as its file and its line, with the name in angle brackets."""
        found = []
        for location in locations:
            name = self.name(location.uri)
            marked = self._edited(name, [types.TextEdit(location.range, f"<{self.quote(name, location.range)}>")])
            found.append((name, marked.split("\n")[location.range.start.line].strip()))
        return found

    def _edited(self, name, edits):
        text = original = self.text(name)
        for edit in sorted(edits, key=lambda edit: edit.range.start, reverse=True):
            start, end = (self._offset(original, position) for position in (edit.range.start, edit.range.end))
            text = text[:start] + edit.new_text + text[end:]
        return text

    # Features

    def completion_items(self, name, marked):
        return self._ask(types.TEXT_DOCUMENT_COMPLETION, types.CompletionParams(**self._at(name, marked))).items

    def complete(self, name, marked):
        return [item.label for item in self.completion_items(name, marked)]

    def hover_contents(self, name, marked):
        found = self._ask(types.TEXT_DOCUMENT_HOVER, types.HoverParams(**self._at(name, marked)))
        return found and found.contents

    def hover(self, name, marked):
        contents = self.hover_contents(name, marked)
        return contents and contents.value.split("\n")[1:-1]

    def definition(self, name, marked):
        return self._lines(self._ask(types.TEXT_DOCUMENT_DEFINITION, types.DefinitionParams(**self._at(name, marked))))

    def references(self, name, marked, declaration=True):
        params = types.ReferenceParams(context=types.ReferenceContext(declaration), **self._at(name, marked))
        return self._lines(self._ask(types.TEXT_DOCUMENT_REFERENCES, params))

    def prepare_rename(self, name, marked):
        params = types.PrepareRenameParams(**self._at(name, marked))
        return self.quote(name, self._ask(types.TEXT_DOCUMENT_PREPARE_RENAME, params))

    def rename(self, name, marked, new):
        """The new text of each file that would change."""
        found = self._ask(types.TEXT_DOCUMENT_RENAME, types.RenameParams(new_name=new, **self._at(name, marked)))
        return {self.name(uri): self._edited(self.name(uri), edits) for uri, edits in found.changes.items()}

    def code_actions(self, name, marked, only=None):
        at = self._at(name, marked)
        where, context = types.Range(at["position"], at["position"]), types.CodeActionContext([], only)
        return self._ask(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionParams(at["text_document"], where, context))

    def quick_fixes(self, name, marked):
        """The file's text after each, by its title."""
        actions = self.code_actions(name, marked)
        return {action.title: self._edited(name, action.edit.changes[self.uri(name)]) for action in actions}

    def outline(self, name):
        return self._ask(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL, types.DocumentSymbolParams(self._document(name)))

    def colours(self, name):
        """Each coloured piece of the file, with its sort."""
        data = self._ask(
            types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, types.SemanticTokensParams(self._document(name))
        ).data
        sorts, line, start, found = self.capabilities.semantic_tokens_provider.legend.token_types, 0, 0, []
        for down, across, length, sort, _ in zip(*[iter(data)] * 5, strict=True):
            line, start = line + down, across + (0 if down else start)
            where = types.Range(types.Position(line, start), types.Position(line, start + length))
            found.append((self.quote(name, where), sorts[sort]))
        return found

    def format(self, name):
        params = types.DocumentFormattingParams(self._document(name), types.FormattingOptions(4, insert_spaces=False))
        return self._edited(name, self._ask(types.TEXT_DOCUMENT_FORMATTING, params) or [])
