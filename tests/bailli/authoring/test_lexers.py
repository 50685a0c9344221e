"""The Pygments lexers and the TextMate grammars, against the parser's own words and tokens."""

import json
import pkgutil
import re
import tomllib

import pytest
from pygments.token import Comment, Keyword, Name, String, Text

from bailli.authoring.lexers import PlayLexer, RulesLexer
from dsl.check.annotations import PLAIN_TYPES
from dsl.check.functions import ABOUT_ACTIONS, BUILT_IN
from dsl.check.names import BUILT_IN_VALUES
from dsl.syntax.grammar import RESERVED, parser
from tests.bailli.authoring.grammar_words import PLAY_WORDS, RULE_WORDS
from tests.support import ROOT

EXTENSION = ROOT / "editors" / "vscode"
MANIFEST = json.loads((EXTENSION / "package.json").read_text(encoding="utf-8"))
GRAMMARS = {
    entry["scopeName"]: json.loads((EXTENSION / entry["path"]).read_text(encoding="utf-8"))
    for entry in MANIFEST["contributes"]["grammars"]
}
SHIPPED = [*sorted(ROOT.glob("games/*/*.rules")), *sorted(ROOT.glob("games/*/scenarios/rules.play"))]


def by_pygments(text, suffix):
    """Each piece of the text with a TextMate-like word for it."""
    sorts = {Comment: "comment", String: "string", Keyword.Constant: "constant", Keyword.Type: "support"}
    sorts |= {Keyword: "keyword", Name.Builtin: "support"}
    pieces = list((PlayLexer if suffix == ".play" else RulesLexer)().get_tokens_unprocessed(text))
    assert "".join(piece for _, _, piece in pieces) == text
    assert [piece for _, token, piece in pieces if token is Text] == []
    return [(next((sorts[sort] for sort in sorts if token in sort), ""), piece) for _, token, piece in pieces]


def textmate_rules(scope):
    for rule in GRAMMARS[scope]["patterns"]:
        yield from textmate_rules(rule["include"]) if "include" in rule else [rule]


def by_textmate(text, suffix):
    """The earliest match wins, then the first rule. The grammars keep to what Python's patterns can also say."""
    rules = list(textmate_rules("source.bailli.play" if suffix == ".play" else "source.bailli"))
    sources = [
        rule.get("match")
        or f"{rule['begin']}(?:{'|'.join(inner['match'] for inner in rule['patterns'])}|.)*?(?:{rule['end']})"
        for rule in rules
    ]
    either = re.compile("|".join(f"(?P<r{n}>{source})" for n, source in enumerate(sources)), re.MULTILINE)
    return [(rules[int(m.lastgroup[1:])].get("name", "").split(".")[0], m[0]) for m in either.finditer(text)]


highlighters = pytest.mark.parametrize("highlight", [by_pygments, by_textmate])


def of_sort(sort, pieces):
    return [piece for found, piece in pieces if found == sort]


@highlighters
@pytest.mark.parametrize(("suffix", "wanted"), [(".rules", RULE_WORDS), (".play", PLAY_WORDS)])
def test_the_keywords_are_those_of_the_grammar(highlight, suffix, wanted):
    tried = sorted({*PLAY_WORDS, *BUILT_IN, "farm", "forêt", "iffy", "a_to", "tôt"})
    assert set(of_sort("keyword", highlight("\n".join(tried) + "\n", suffix))) == wanted


@pytest.mark.parametrize(
    ("grammar", "sort", "wanted"),
    [
        ("source.bailli", "keyword.control", RESERVED),
        ("source.bailli", "keyword.other", RULE_WORDS - RESERVED),
        ("source.bailli.play", "keyword.other", PLAY_WORDS - RULE_WORDS),
        ("source.bailli", "support.function", {*BUILT_IN, *ABOUT_ACTIONS}),
        ("source.bailli", "constant.language", {*BUILT_IN_VALUES, "this", "original"} - PLAY_WORDS),
        ("source.bailli", "support.type", PLAIN_TYPES.keys() - PLAY_WORDS),
    ],
)
def test_each_list_in_a_textmate_grammar_has_all_its_words_and_no_others(grammar, sort, wanted):
    """The lists are in editors/vscode/syntaxes/, and are kept by hand."""
    (rule,) = [rule for rule in GRAMMARS[grammar]["patterns"] if rule.get("name") == f"{sort}.bailli"]
    assert listed_in(rule["match"]) == wanted


def listed_in(pattern):
    return set(re.search(r"\(([a-z_|]+)\)", pattern)[1].split("|"))


def test_the_words_that_colour_the_name_after_them_are_keywords_and_the_same_in_both_highlighters():
    textmate = [listed_in(rule["match"]) for rule in GRAMMARS["source.bailli"]["patterns"] if "captures" in rule]
    pygments = [listed_in(rule[0]) for rule in RulesLexer.tokens["root"] if ")( +)(" in str(rule[0])]
    assert textmate == pygments != []
    assert set().union(*textmate) <= RULE_WORDS


@highlighters
def test_built_in_values_and_types_are_marked(highlight):
    pieces = highlight("me yes no none this original number flag bundle effect\n", ".rules")
    assert of_sort("constant", pieces) == ["me", "yes", "no", "none", "this", "original"]
    assert of_sort("support", pieces) == ["number", "flag", "bundle", "effect"]


@highlighters
def test_built_in_functions_are_marked_where_they_are_called(highlight):
    names = [*BUILT_IN, *ABOUT_ACTIONS]
    assert of_sort("support", highlight("".join(f"{name}(x)\n" for name in names), ".play")) == names


@highlighters
def test_a_keyword_used_as_a_name_is_not_marked(highlight):
    pieces = highlight("move = me.top\ndraw += zone[1]\n", ".rules")
    assert [word for word in of_sort("keyword", pieces) if word.isalpha()] == []


@highlighters
def test_comments_and_texts_are_found_where_the_parser_finds_them(highlight):
    odd = 'say "a \\" # {x} b" # "c"\nsay « é # » # d\nsay “e”\n'
    assert len(SHIPPED) > 40
    for text, suffix in [(odd, ".rules"), *((path.read_text(encoding="utf-8"), path.suffix) for path in SHIPPED)]:
        tokens, pieces = list(parser().lex(text)), highlight(text, suffix)
        assert of_sort("comment", pieces) == [token for token in tokens if token.type == "COMMENT"]
        assert "".join(of_sort("string", pieces)) == "".join(token for token in tokens if token.type == "STRING")


@highlighters
def test_an_unclosed_text_ends_with_its_line(highlight):
    assert of_sort("keyword", highlight('say "oops\nstop\n', ".rules")) == ["say", "stop"]


def test_the_package_offers_each_lexer_under_its_alias():
    entries = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["entry-points"]["pygments.lexers"]
    offered = {alias: pkgutil.resolve_name(target) for alias, target in entries.items()}
    assert offered == {lexer.aliases[0]: lexer for lexer in (RulesLexer, PlayLexer)}


def test_the_extension_names_files_that_exist():
    languages = MANIFEST["contributes"]["languages"]
    assert [language["extensions"] for language in languages] == [[".rules"], [".play"]]
    assert all((EXTENSION / file).is_file() for file in (MANIFEST["main"], *(x["configuration"] for x in languages)))
    assert [grammar["scopeName"] for grammar in GRAMMARS.values()] == list(GRAMMARS)
