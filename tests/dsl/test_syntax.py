"""Layout changes nothing, keywords steal no names, and damaged files get diagnostics."""

import random
import re

import pytest

import bailli
from dsl.diagnostics import Report
from dsl.source import Disk, Texts
from dsl.syntax import grammar
from dsl.syntax.parser import parse_rules
from tests.rule_cases import diagnostics_of, load, load_files
from tests.support import ROOT

GAMES = ROOT / "games"
RESERVED = "and or not in if then else for each where until otherwise because".split()
LAYOUTS = {
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "byte-order mark": lambda text: "\ufeff" + text,
    "no last newline": lambda text: text.rstrip(),
    "last line is a comment": lambda text: text + "    # the end",
    "last line is spaces": lambda text: text + "    ",
    "comments after lines": lambda text: text.replace("\n", '  # it\'s a "note": (\n'),
    "comments at any indent": lambda text: text.replace("\n", "\n# a\n           # b\n"),
    "blank lines": lambda text: "\n\n" + text.replace("\n", " \n\n \t\n"),
    "tabs": lambda text: re.sub(r"(?m)^(  )+", lambda match: "\t" * (len(match[0]) // 2), text),
    "wider indents": lambda text: re.sub(r"(?m)^ +", lambda match: match[0] * 3, text),
}


def shipped(name):
    return (GAMES / name / f"{name}.rules").read_text(encoding="utf-8")


def declarations(text, path):
    path.write_bytes(text.encode())
    report = Report(Texts())
    tree = parse_rules(Disk().read(str(path), 10**6), path.name, report).to_json(spans=False)
    assert not report.diagnostics
    return tree["declarations"]


def test_the_grammar_has_no_conflict():
    assert grammar.build(strict=True).options.strict


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layout_leaves_the_tree_equal(layout, tmp_path):
    text, path = shipped("hamlet"), tmp_path / "hamlet.rules"
    assert LAYOUTS[layout](text) != text
    assert declarations(LAYOUTS[layout](text), path) == declarations(text, path)


AS_A_VAR_AND_ACTION = """
var NAME: number = 1
action NAME(n in [NAME]):
  NAME += n + NAME * 2
play:
  as players[1]: choose NAME
"""
AS_A_RESOURCE = """
resource NAME
procedure NAME: gain 2 NAME + 1 NAME
play:
  each player:
    do NAME
    lose me.NAME / 3 NAME
"""


@pytest.mark.parametrize("word", sorted(grammar.keywords() - {"players", "nothing", *RESERVED}))
def test_a_keyword_is_a_name(word):
    state = load(AS_A_VAR_AND_ACTION.replace("NAME", word)).start()
    state.play(f"{word} 1")
    assert state.evaluate(word) == 4
    assert load(AS_A_RESOURCE.replace("NAME", word)).start().evaluate(f"p1.{word}") == 2


@pytest.mark.parametrize("word", RESERVED)
def test_a_reserved_word_is_refused_by_name(word):
    (found,) = diagnostics_of(f"var {word}: number")
    assert (found.line, found.column) == (1, 5)
    assert f"`{word}`" in found.message


def test_a_keyword_may_start_a_name():
    names = [word + suffix for word in sorted(grammar.keywords()) for suffix in ("_sale", "é", "2x")]
    lines = [f"var {name}: number = 1" for name in names]
    lines += ["setup:", *(f"  {name} += {name}" for name in names)]
    assert load("\n".join(lines)).start().evaluate(" + ".join(names)) == 2 * len(names)


def damaged(text, picker):
    tokens = re.findall(r'"[^"\n]*"|\w+|\s+|.', re.sub(r"#.*", "", text))
    here, there = (picker.choice([n for n, token in enumerate(tokens) if token != " "]) for _ in range(2))
    match picker.choice(["delete", "swap", "replace", "replace", "misspell", "truncate"]):
        case "delete":
            del tokens[here]
        case "swap":
            tokens[here], tokens[there] = tokens[there], tokens[here]
        case "replace":
            tokens[here] = tokens[there]
        case "misspell":
            tokens[here] = tokens[here][:-1] + "q"
        case "truncate":
            del tokens[here:]
    return "".join(tokens)


def check_damaged(text):
    """It plays, or gives placed diagnostics in plain words."""
    try:
        load_files({"trial.rules": text}).playouts(1, most_decisions=50)
    except bailli.RulesError as error:
        assert error.diagnostics
        for found in error.diagnostics:
            assert found.file.endswith("trial.rules") and found.column >= 1
            assert 1 <= found.line <= text.count("\n") + 1
            assert not re.search(
                r"\b(_[A-Z]+|[A-Z]{4,}_\w+|LPAR|RPAR|COLON|Token)\b|\$END", f"{found.message} {found.hint}"
            )
        return False
    return True


@pytest.mark.parametrize(("name", "count"), [("tic_tac_toe", 30), ("kuhn_poker", 20), ("hamlet", 10)])
def test_a_damaged_file_gives_no_traceback(name, count):
    picker = random.Random(name)
    loaded = [check_damaged(damaged(shipped(name), picker)) for _ in range(count)]
    assert loaded.count(False) > count / 2
