"""Pygments lexers for rule files and playthroughs.

Their words come from the grammar and the checker. Only parsing tells a keyword from a name for certain; the lexers
guess from the word's neighbours, which lets them colour fragments too.
"""

from collections.abc import Callable
from typing import Any

from pygments.lexer import RegexLexer, bygroups, words
from pygments.token import Comment, Keyword, Name, Number, Operator, Punctuation, String, Text, Whitespace

from dsl.check.annotations import PLAIN_TYPES
from dsl.check.functions import ABOUT_ACTIONS, BUILT_IN
from dsl.check.names import BUILT_IN_VALUES
from dsl.syntax.grammar import RESERVED, keywords, rule_keywords

_VALUES = sorted({*BUILT_IN_VALUES, "this", "original"} - keywords())
_TYPES = sorted(PLAIN_TYPES.keys() - keywords())
_NAME = r"[^\W\d][\w\u0300-\u036f]*"
_WORD_END = r"(?![\w\u0300-\u036f])"
_by_groups: Callable[..., object] = bygroups  # Pygments gives it no type


def _states(own_keywords: frozenset[str], *first: tuple[Any, ...]) -> dict[str, list[Any]]:
    quotes = {'"': '"', "“": "”", "«": "»"}
    texts = {
        f"text {closer}": [
            (closer, String, "#pop"),
            (r"\n", Whitespace, "#pop"),
            (r'\\[\\"]|\{\{|\}\}', String.Escape),
            (rf"\{{[^{{}}{closer}\n]*\}}", String.Interpol),
            (rf"[^{closer}{{}}\\\n]+|.", String),
        ]
        for closer in quotes.values()
    }
    root = [
        (r"\s+", Whitespace),
        (r"#.*", Comment.Single),
        *((opener, String, f"text {closer}") for opener, closer in quotes.items()),
        (rf"(\.)({_NAME})", _by_groups(Punctuation, Name.Attribute)),
        (words(sorted(RESERVED), suffix=_WORD_END), Keyword.Reserved),
        *first,
        (words([*BUILT_IN, *ABOUT_ACTIONS], suffix=r"(?=\()"), Name.Builtin),
        (words(sorted(own_keywords - RESERVED), suffix=_WORD_END + r"(?![.\[]| *[-+]?=)"), Keyword),
        (words(_VALUES, suffix=_WORD_END), Keyword.Constant),
        (words(_TYPES, suffix=_WORD_END), Keyword.Type),
        (_NAME, Name),
        (r"[0-9]+", Number.Integer),
        (r"[-+*/%<>=!?]+", Operator),
        (r"[()\[\],:.]", Punctuation),
        (r".", Text),
    ]
    return {"root": root, **texts}


class RulesLexer(RegexLexer):
    name = "bailli"
    aliases = ("bailli",)
    filenames = ("*.rules",)
    tokens = _states(
        rule_keywords(),
        (rf"(action|procedure|phase|define)( +)({_NAME})", _by_groups(Keyword, Whitespace, Name.Function)),
        (rf"^(kind|board|enum)( +)({_NAME})", _by_groups(Keyword, Whitespace, Name.Class)),
    )


class PlayLexer(RegexLexer):
    name = "bailli playthrough"
    aliases = ("bailli-play",)
    filenames = ("*.play",)
    tokens = _states(keywords(), (r"\|.*", String.Heredoc))
