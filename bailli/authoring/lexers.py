"""Pygments lexers for rule files and playthroughs.

Only parsing tells a keyword from a name. These go by the word and its neighbours, so they also colour fragments.
"""

from collections.abc import Callable
from typing import Any

from pygments.lexer import RegexLexer, bygroups, words
from pygments.token import Comment, Keyword, Name, Number, Operator, Punctuation, String, Text, Whitespace

from dsl.check.functions import ABOUT_ACTIONS, BUILT_IN
from dsl.syntax.grammar import RESERVED

_RULE_WORDS = """action add after all alongside as at before board break by change choose clear define do draw
    end enum from gain game graph grid has hex hidden include instead into invariant kind labels
    let link looks lose may move nothing of on once option pay phase pick play player players
    private procedure put random rank refilling remove repeat replace require resource say
    scoring secretly setup sheet signed stop take thresholds times to top track turns up var
    variant won zone""".split()
_STEP_WORDS = """allow autoplay chance expect file format given manual moves over position refuse rules scenario seed
    start win wins""".split()
_VALUES = "me no none original this yes".split()
_TYPES = "bundle effect flag number".split()
_NAME = r"[^\W\d][\w\u0300-\u036f]*"
_WORD_END = r"(?![\w\u0300-\u036f])"
_by_groups: Callable[..., object] = bygroups  # Pygments gives it no type


def _states(keywords: list[str], *first: tuple[Any, ...]) -> dict[str, list[Any]]:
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
        (words(keywords, suffix=_WORD_END + r"(?![.\[]| *[-+]?=)"), Keyword),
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
        _RULE_WORDS,
        (rf"(action|procedure|phase|define)( +)({_NAME})", _by_groups(Keyword, Whitespace, Name.Function)),
        (rf"^(kind|board|enum)( +)({_NAME})", _by_groups(Keyword, Whitespace, Name.Class)),
    )


class PlayLexer(RegexLexer):
    name = "bailli playthrough"
    aliases = ("bailli-play",)
    filenames = ("*.play",)
    tokens = _states(_RULE_WORDS + _STEP_WORDS, (r"\|.*", String.Heredoc))
