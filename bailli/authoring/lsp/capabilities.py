"""Fit an answer to what the editor said that it supports. What it left unsaid, it does not support."""

import re
from collections.abc import Iterator, Sequence
from operator import attrgetter
from typing import Any

from lsprotocol import types

# An editor that lists no kinds knows only those of the protocol's first version.
_OLDER_SYMBOL_KINDS = {
    types.SymbolKind.EnumMember: types.SymbolKind.Constant,
    types.SymbolKind.Event: types.SymbolKind.Method,
    types.SymbolKind.Key: types.SymbolKind.Property,
    types.SymbolKind.Object: types.SymbolKind.Constant,
    types.SymbolKind.Struct: types.SymbolKind.Class,
}


class Capabilities:
    def __init__(self, client: types.ClientCapabilities) -> None:
        self._client = client

    def _stated(self, path: str) -> Any:
        try:
            return attrgetter(path)(self._client)
        except AttributeError:  # the editor left out a whole section
            return None

    @property
    def watches_files(self) -> bool:
        """Whether the editor can be asked to tell of changes on disk."""
        return bool(self._stated("workspace.did_change_watched_files.dynamic_registration"))

    @property
    def checks_versions(self) -> bool:
        """Whether an edit can name the version of the text that it is for."""
        return bool(self._stated("workspace.workspace_edit.document_changes"))

    @property
    def token_types(self) -> Sequence[str]:
        return self._stated("text_document.semantic_tokens.token_types") or ()

    def code(self, text: str) -> types.MarkupContent:
        """In the editor's preferred format. In Markdown, all of the text stays inside the fence."""
        formats = self._stated("text_document.hover.content_format")
        if not formats or formats[0] != types.MarkupKind.Markdown:
            return types.MarkupContent(types.MarkupKind.PlainText, text)
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
        return types.MarkupContent(types.MarkupKind.Markdown, f"{fence}bailli\n{text}\n{fence}")

    def completions(self, items: list[types.CompletionItem]) -> list[types.CompletionItem]:
        if not self._stated("text_document.completion.completion_item_kind.value_set"):
            for item in items:
                if item.kind and item.kind > types.CompletionItemKind.Reference:
                    item.kind = types.CompletionItemKind.Value
        return items

    def outline(
        self, symbols: list[types.DocumentSymbol], uri: str
    ) -> list[types.DocumentSymbol] | list[types.SymbolInformation]:
        if not self._stated("text_document.document_symbol.symbol_kind.value_set"):
            for symbol, _ in _flattened(symbols):
                symbol.kind = _OLDER_SYMBOL_KINDS.get(symbol.kind, symbol.kind)
        if self._stated("text_document.document_symbol.hierarchical_document_symbol_support"):
            return symbols
        return [
            types.SymbolInformation(types.Location(uri, symbol.range), symbol.name, symbol.kind, container_name=parent)
            for symbol, parent in _flattened(symbols)
        ]


def _flattened(
    symbols: Sequence[types.DocumentSymbol], parent: str | None = None
) -> Iterator[tuple[types.DocumentSymbol, str | None]]:
    for symbol in symbols:
        yield symbol, parent
        yield from _flattened(symbol.children or (), symbol.name)
