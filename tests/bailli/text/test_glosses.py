"""An author's words stand in for a rule only while they are known to be about that rule."""

import dataclasses
import re

import pytest

from bailli.text.seals import STATEMENT_WORDS

RULES = """game toll
players 2 to 3
option fine: 1 to 9 = 2
resource coins, fame
var paid: flag
define is_duel = count(players) == 2
define reach = 3
define is_poor = me.coins < 1
procedure collect:
  if is_poor: lose fine fame  # a comment
  say "Collected."
  paid = yes
phase toll:
  each player:
    do collect
    if is_duel: gain reach coins
after toll: paid = no
play: do toll
rank by me.fame
"""
GLOSS = """labels en:
  toll for "SEAL":
    "whoever has no coin loses 2 fame"
    "when {is_duel}, each gets {reach coins}"
"""
WORDS = "Whoever has no coin loses 2 fame"


@pytest.fixture
def aid(cli, write):
    """The aid once the gloss has been sealed for RULES, and the rules have then been edited."""
    write("toll.rules", RULES + GLOSS)
    first = cli("aid", "toll.rules")
    assert (WORDS in first.out, "toll.rules:21:12: warning" in first.err) == (False, True)
    sealed = RULES + GLOSS.replace("SEAL", re.search(r'write the seal "(\w+)"', first.err)[1])

    def edited(old="", new="", *arguments):
        assert old in sealed
        write("toll.rules", sealed.replace(old, new))
        return cli("aid", "toll.rules", *arguments)

    return edited


def test_a_sealed_gloss_replaces_the_steps_and_their_upkeep(aid):
    result = aid()
    assert f"- {WORDS}\n- When there are exactly 2 players, each gets 3 coins\n" in result.out
    assert ("paid" in result.out, result.err) == (False, "")


def test_any_change_to_what_it_covers_puts_it_aside(aid):
    for edit in [
        ("me.coins < 1", "me.coins < 2"),
        ("lose fine fame", "lose fine coins"),
        ("    do collect\n", "    do collect, collect\n"),
        ("each player:", "each player where me.fame > 0:"),
        ("= 2\nresource", "= 3\nresource"),
        ("after toll: paid = no", ""),
        ("", "", "--option", "fine=5"),
    ]:
        result = aid(*edit)
        assert (WORDS in result.out, "is not used" in result.err, result.status) == (False, True, 0), edit
        assert "lose" in result.out


def test_layout_messages_and_named_values_may_change(aid):
    for edit in [("a comment", "another"), ("Collected.", "Done."), ("me.coins < 1", "me.coins<1")]:
        assert WORDS in aid(*edit).out, edit
    assert "each gets 1 coin\n" in aid("reach = 3", "reach = 1").out


def test_a_line_about_what_never_holds_is_left_out(aid):
    text = aid("", "", "--players", 3).out
    assert (WORDS in text, "each gets" in text) == (True, False)


def test_a_variant_gets_the_steps_of_what_it_changes_and_no_warning(aid, cli, write):
    aid()
    write("mild.rules", "variant mild of toll\nreplace define is_poor = me.coins < 5\n")
    result = cli("aid", "mild.rules")
    assert ("fewer than 5 coins" in result.out, result.err) == (True, "")
    assert re.findall(f".*{WORDS}", result.out) in ([], [f"- ★ No longer: {WORDS}"])


@pytest.mark.parametrize(
    ("edit", "message"),
    [(("{reach ", "{raech "), "did you mean `reach`"), (("  toll for", "  tol for"), "`tol` is no rule")],
)
def test_a_slip_in_a_gloss_is_located(aid, edit, message):
    result = aid(*edit)
    assert (message in result.err, "toll.rules:21:3" in result.err, WORDS in result.out) == (True, True, False)


def test_glosses_that_name_each_other_come_to_an_end(cli, write):
    rules = (
        "game g\nplayers 1\nresource c\nprocedure a: gain 1 c\nprocedure b: gain 2 c\nplay:\n  each player: do a, b\n"
    )
    glosses = 'labels en:\n  a for "A": "{b} {b}"\n  b for "B": "{a} {a}"\n'
    write("g.rules", rules + glosses)
    first, second = re.findall(r'write the seal "(\w+)"', cli("aid", "g.rules").err)
    write("g.rules", rules + glosses.replace("A", first).replace("B", second))
    result = cli("aid", "g.rules")
    assert (result.status, result.err, "“b” “b”" in result.out) == (0, "", True)


def test_no_statement_has_a_setting_that_seals_overlook():
    """A seal covers expressions and blocks by itself. Note any other field in `_Sealer._block`, then add it here."""
    settings = {
        f"{form.__name__}.{field.name}"
        for form in STATEMENT_WORDS
        for field in dataclasses.fields(form)
        if not re.search("Span|Expr|Statement", field.type)
    }
    sealed = "Assign.operator Put.on_top Choose.secret Choose.actions Do.routine Let.local ForEach.local If.branches"
    sealed += " Put.under Shuffle.under Draw.from_bottom EndGame.verdict"
    change_no_rule = "Choose.remembered Choose.question DoValue.candidates DoRow.table Require.reason TakeTurns.among"
    assert settings == {*sealed.split(), *change_no_rule.split()}
