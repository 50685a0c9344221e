"""The rules in words. Expected texts are read off the rule files."""

import typing

import pytest

from bailli.core.inner_game import load_game
from bailli.core.public import inner_game
from bailli.text import member_in_words
from bailli.text.values import Values
from bailli.text.vocabulary import Vocabulary
from dsl import model
from dsl.operations import Op, StateOp
from tests.interpreter.test_values import TABLES, from_vars
from tests.rule_cases import load


@pytest.fixture(scope="module")
def caylus():
    return load_game("caylus", backend="python")


@pytest.mark.parametrize(
    ("tile", "line"),
    [
        ("cathedral", "Cost: 5 stone + 3 gold"),
        ("cathedral", "Points: 25"),
        ("food_farm", "Effect: gain 2 food or 1 cloth"),
        ("neutral_market", "Effect: you may pay 1 cube for 4 deniers"),
        ("wood_market", "Effect: you may pay 1 cube for 6 deniers"),
        ("bank", "Effect: you may pay 2 deniers for 1 gold, or 5 deniers for 2 gold"),
        ("fixed_peddler", "Effect: you may pay 2 deniers for any 1 cube (not gold)"),
        ("mason", "Effect: you may build a stone tile"),
    ],
)
def test_a_tile_tells_its_fields_and_follows_procedures(caylus, tile, line):
    assert line in member_in_words(caylus, tile)


def test_an_amount_that_the_rules_refuse_is_not_offered(caylus):
    use = member_in_words(caylus, "alchemist")[-1]
    assert ("any 2 cubes" in use, "any 3 cubes" in use, "any 4 cubes" in use) == (True, False, True)


def test_french_takes_the_labels(caylus):
    assert member_in_words(caylus, "wood_market", "fr")[-1].endswith("vous pouvez payer 1 cube pour 6 deniers")


def test_an_unknown_member_is_refused(caylus):
    with pytest.raises(ValueError, match="no member 'road'"):
        member_in_words(caylus, "road")


@pytest.fixture
def effect(write):
    def in_words(steps, rest=""):
        body = "".join(f"\n    {line}" for line in steps.split("\n"))
        rules = f"""game g\nplayers 2\nresource coins\nsigned resource fame\nresource good: fish, salt
zone queue: player\nvar a: flag\nvar b: flag\nvar n: number
kind tile:\n  use: effect\ntile t:\n  use:{body}\nplay:\n  each player: do t.use\n{rest}\n"""
        (line,) = member_in_words(load_game(write("g.rules", rules), backend="python"), "t")
        return line.removeprefix("Use: ")

    return in_words


@pytest.mark.parametrize(
    ("steps", "words"),
    [
        ("if a: gain 1 fish\ngain 1 salt", "if “a” holds [gain 1 fish]; gain 1 salt"),
        ("if a:\n  gain 1 fish\n  gain 1 salt", "if “a” holds: gain 1 fish; gain 1 salt"),
        ("if not (a and n < 2): gain 1 fish", "if “a” does not hold or n ≥ 2: gain 1 fish"),
        ("if 2 < n: gain 1 fish", "if n > 2: gain 1 fish"),
        ("if not any(p.fish > 0 for p in players): n = 1", "if for every player, the player has no fish: set n to 1"),
        ("if me.coins > 1: n = 1", "if you have at least 2 coins: set n to 1"),
        ("if not me.coins > 1: n = 1", "if you have at most 1 coin: set n to 1"),
        ("if me.fame <= 0: n = 1", "if your fame ≤ 0: set n to 1"),
        ("if count(queue) < 2: n = 1", "if there are fewer than 2 players in the queue: set n to 1"),
        ("if 1 > 2:\n  gain 1 fish\nelse:\n  gain 1 salt", "gain 1 salt"),
        ("n = (n + 1) / 2", "set n to (n + 1) ÷ 2"),
        ("gain (2 * n + 1) fame", "gain ((2 \N{MULTIPLICATION SIGN} n) + 1) fame"),
        (
            "gain (3 * me.fish + me.coins / 4) fame",
            "gain 3 fame per fish that you have + 1 fame per 4 coins that you have",
        ),
        ("as next(me): gain 1 coins", "your opponent gains 1 coin"),
        ("as next(me): gain me.fish coins", "your opponent acts: gain as many coins as your fish"),
        ("a = no", "from now on, “a” does not hold"),
        ("gain n first(good)", "gain n fish"),
        ("let k = me.fish\ngain k coins", "gain as many coins as your fish"),
        ("let k = n\nn = 0\ngain k coins", "K here means n; set n to 0; gain K coins"),
        (
            "may choose:\n  buy(k: 1 to 2):\n    pay (2 * k) coins\n    gain (2 * k + 1) fame",
            "you may pay 2 coins for 3 fame, or 4 coins for 5 fame",
        ),
        (
            "choose:\n  sell(g: good):\n    pay 2 g\n    gain 1 coins",
            "pay 2 goods of one kind for 1 coin",
        ),
        (
            "choose:\n  go:\n    require a or b\n    require n > 0\n    n = 0",
            "go: only if (“a” holds or “b” holds) and n > 0; set n to 0",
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


def test_every_operation_has_a_case_of_values_and_is_told_in_words():
    met = set()
    for table in TABLES:
        defines = [f"define value_{n} = {from_vars(text)}" for n, (text, _) in enumerate(table.rows)]
        game = inner_game(load("\n".join([table.rules, *defines]), players=3))
        values = Values(Vocabulary(game, "en"), any_count=False)
        for part in (part for f in game.rules.formulas for value in f.expressions() for part in value.walk()):
            if isinstance(part, model.Operation):
                met.add(part.name)
                written = game.rules.texts.quote(part.span)
                assert "held_" not in written or values.text(part, {}) != written, part.name
    # Only the steps of a game can read its state, or offer a choice of gains.
    assert {op for family in typing.get_args(Op) for op in family} - met <= {*StateOp, "concatenate"}
