"""The rules in words. Expected texts are read off the rule files."""

import ast
from pathlib import Path
from string import Formatter

import pytest

import bailli
from bailli.describing import member_in_words
from bailli.describing.french import FRENCH


@pytest.fixture(scope="module")
def caylus():
    return bailli.load("caylus", backend="python")


@pytest.mark.parametrize(
    ("tile", "line"),
    [
        ("cathedral", "Cost: 5 stone + 3 gold"),
        ("cathedral", "Points: 25"),
        ("food_farm", "Use: gain 2 food or 1 cloth"),
        ("neutral_market", "Use: may sell: pay 1 cube for 4 deniers"),
        ("wood_market", "Use: may sell: pay 1 cube for 6 deniers"),
        ("bank", "Use: may trade: pay 2 deniers for 1 gold, or pay 5 deniers for 2 gold"),
    ],
)
def test_a_tile_tells_its_fields_and_follows_procedures(caylus, tile, line):
    assert line in member_in_words(caylus, tile)


def test_an_amount_that_the_rules_refuse_is_not_offered(caylus):
    use = member_in_words(caylus, "alchemist")[-1]
    assert ("any 2 of" in use, "any 3 of" in use, "any 4 of" in use) == (True, False, True)


def test_french_takes_the_labels(caylus):
    assert member_in_words(caylus, "wood_market", "fr")[-1].endswith("peut vendre : payer 1 cube pour 6 deniers")


def test_an_unknown_member_is_refused(caylus):
    with pytest.raises(ValueError, match="no member 'road'"):
        member_in_words(caylus, "road")


@pytest.fixture
def effect(write):
    def in_words(steps, rest=""):
        body = "".join(f"\n    {line}" for line in steps.split("\n"))
        rules = f"""game g\nplayers 2\nresource coins\nresource good: fish, salt\nzone queue: player\nvar a: flag
var b: flag\nvar n: number
kind tile:\n  use: effect\ntile t:\n  use:{body}\nplay:\n  each player: do t.use\n{rest}\n"""
        (line,) = member_in_words(bailli.load(write("g.rules", rules), backend="python"), "t")
        return line.removeprefix("Use: ")

    return in_words


@pytest.mark.parametrize(
    ("steps", "words"),
    [
        ("if a: gain 1 fish\ngain 1 salt", "if a is yes [gain 1 fish]; gain 1 salt"),
        ("if a:\n  gain 1 fish\n  gain 1 salt", "if a is yes: gain 1 fish; gain 1 salt"),
        ("if not (a and n < 2): gain 1 fish", "if a is no or n ≥ 2: gain 1 fish"),
        ("if 2 < n: gain 1 fish", "if n > 2: gain 1 fish"),
        ("if not any(p.fish > 0 for p in players): n = 1", "if for every player, the player's fish ≤ 0: set n to 1"),
        ("if 1 > 2:\n  gain 1 fish\nelse:\n  gain 1 salt", "gain 1 salt"),
        ("n = (n + 1) / 2", "set n to (n + 1) ÷ 2"),
        ("choose:\n  sell(g: good):\n    pay 2 g\n    gain 1 coins", "sell (good): pay 2 good for 1 coins"),
        (
            "choose:\n  go:\n    require a or b\n    require n > 0\n    n = 0",
            "go: only if (a is yes or b is yes), and n > 0; set n to 0",
        ),
    ],
)
def test_steps_keep_their_meaning(effect, steps, words):
    assert effect(steps) == words


def test_a_procedure_is_only_named_if_you_would_be_someone_else_in_it(effect):
    rest = "procedure tax(p: player):\n  each player: lose 1 fish to p"
    assert effect("do tax(me)", rest) == "“tax” (you)"


def test_a_procedure_is_only_named_if_it_may_change_its_own_argument(effect):
    rest = "procedure cash(k: number):\n  n = 0\n  gain k coins"
    assert (effect("do cash(n)", rest), effect("do cash(3)", rest)) == ("“cash” (n)", "set n to 0; gain 3 coins")


def test_a_procedure_with_a_trigger_is_only_named(effect):
    assert effect("do wage", "procedure wage: gain 1 coins\ninstead of wage: gain 1 fish") == "“wage”"


def test_nested_defines_do_not_multiply_the_words(effect):
    assert len(effect(f"n = {'twice(' * 14}n{')' * 14}", "define twice(k: number) = k + k")) < 500


def test_french_phrases_keep_their_blanks():
    def blanks(phrase):
        return sum(name is not None for _, name, _, _ in Formatter().parse(phrase))

    assert [english for english, french in FRENCH.items() if blanks(english) != blanks(french)] == []


def test_every_phrase_has_its_french():
    package = Path(bailli.__file__).parent
    files = [file for part in ("describing", "aid", "terminal") for file in (package / part).glob("*.py")]
    calls = [n for f in files for n in ast.walk(ast.parse(f.read_text(encoding="utf-8"))) if isinstance(n, ast.Call)]
    firsts = [call.args[0] for call in calls if ast.unparse(call.func).endswith("words") and call.args]
    forms = [
        form for first in firsts for form in ([first.body, first.orelse] if isinstance(first, ast.IfExp) else [first])
    ]
    phrases = {form.value for form in forms if isinstance(form, ast.Constant)}
    assert len(phrases) > 100
    assert phrases - FRENCH.keys() == {"From the comments in the rules: {}."}
