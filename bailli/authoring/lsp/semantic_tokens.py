"""Semantic tokens, for editors that have no grammar of ours. They are the Pygments lexers' tokens."""

from collections.abc import Sequence

from lsprotocol import types
from pygments.token import Comment, Keyword, Name, Number, Operator, String, is_token_subtype

from bailli.authoring.lexers import PlayLexer, RulesLexer
from bailli.authoring.lsp.positions import Positions
from dsl.formatter import is_script
from dsl.source import Span

# The first that fits is taken.
_SORTS = {
    Comment: "comment",
    String: "string",
    Number: "number",
    Operator: "operator",
    Keyword.Type: "type",
    Keyword: "keyword",
    Name.Attribute: "property",
    Name.Builtin: "macro",
    Name.Function: "function",
    Name.Class: "class",
}
LEGEND = types.SemanticTokensLegend(list(_SORTS.values()), [])


def colours(text: str, file: str, positions: Positions, known: Sequence[str]) -> types.SemanticTokens:
    """`known` are the token types that the editor supports."""
    lexer = PlayLexer() if is_script(file) else RulesLexer()
    data: list[int] = []
    last = types.Position(0, 0)
    for number, line in enumerate(text.split("\n"), 1):
        for start, token, word in lexer.get_tokens_unprocessed(line):
            sort = next((index for index, sort in enumerate(_SORTS) if is_token_subtype(token, sort)), None)
            if sort is not None and LEGEND.token_types[sort] in known:
                at = positions.range(Span(file, number, start + 1, number, start + len(word) + 1))
                across = at.start.character - (last.character if at.start.line == last.line else 0)
                data += [at.start.line - last.line, across, at.end.character - at.start.character, sort, 0]
                last = at.start
    return types.SemanticTokens(data)
