import json

import pytest

BASE = """
game base "Base"
players 2 to 3
option rounds: number = 3
resource coins, points
resource cube: wood, stone
enum colour: red, blue
var round: number = 1
each player has:
  var workers: number = 2
board road: track 4
board town: graph
town a
town b
town c
link a -> b
kind tile:
  cost: bundle = nothing
  worth: number = 0
  use: effect = nothing
tile farm:
  cost = 1 wood + 1 stone
tile mill "old mill":
  use:
    may choose:
      grind: gain 1 coins
      rest: nothing
tile inn
define price(n: number) = n + 1
thresholds bonus:
  0: nothing
  1+: gain 1 points
action work:
  gain 1 wood
  gain 1 coins
after work "first": gain 1 stone
after work "second": lose 1 stone
invariant "sane": round > 0
phase day:
  each player: choose work
play: do day
rank by me.points
labels fr:
  farm = "ferme"
"""


@pytest.fixture
def diff(cli, write):
    write("base.rules", BASE)

    def changes(text, *flags):
        outcome = cli("diff", "base.rules", write("other.rules", text), "--json", *flags)
        assert outcome.status == 0, outcome.out
        return [change["text"] for change in json.loads(outcome.out)["changes"]]

    return changes


def edited(old, new):
    assert BASE.count(old) == 1
    return BASE.replace(old, new)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('base "Base"', 'other "Other"'),
        ("  gain 1 wood\n", "  # a comment\n\n  gain   (1 wood)  # another\n"),
        ("play: do day", "play:\n\tdo day"),
        ("tile inn", "tile inn:\n  worth = 0\n  use: nothing"),
        ("1 wood + 1 stone", "1 stone + 1 wood"),
        ("resource coins, points", "resource coins\nresource points"),
        ("play: do day\nrank by me.points", "rank by me.points\nplay: do day"),
    ],
)
def test_no_change(diff, old, new):
    assert diff(edited(old, new)) == []


@pytest.mark.parametrize(
    ("line", "told"),
    [
        (
            "change tile farm:\n  cost = 2 wood\n  worth = 1",
            "changed tile farm: cost 1 wood + 1 stone -> 2 wood; worth 0 -> 1",
        ),
        ('change tile mill "new mill"', 'changed tile mill: label "old mill" -> "new mill"'),
        ("tile well before farm:\n  worth = 2", "added tile well: worth 2"),
        ("change tile inn before farm", "changed tile inn: place 3 of 3 -> 1 of 3"),
        ("change tile inn times 2", "changed tile inn: adds times 2"),
        ("remove tile inn", "removed tile inn"),
        ("change kind tile:\n  tax: number = 0", "changed kind tile: adds tax: number = 0"),
        ("change players 2", "changed players: 2 to 3 -> 2"),
        ("change option rounds = 4", "changed option rounds: 3 -> 4"),
        ("change board road: track 5", "changed board road: track 4 -> track 5"),
        ("change resource cube: add gold", "changed resource cube: wood, stone -> wood, stone, gold"),
        ("change enum colour: add green", "changed enum colour: red, blue -> red, blue, green"),
        ("resource fish, salt", "added resource fish, salt"),
        ("link b -> c -> a", "added link b -> c, c -> a"),
        ("replace var round: number = 2", "changed var round: var round: number = 1 -> var round: number = 2"),
        ("replace define price(n: number) = original * 2", "changed define price: n + 1 -> (n + 1) * 2"),
        ("replace define price(n: number) = original + 2", "changed define price: n + 1 -> n + 1 + 2"),
        ("replace define price(n: number) = 9 - original", "changed define price: n + 1 -> 9 - (n + 1)"),
        ("replace define price(n: number) = min(original, 3)", "changed define price: n + 1 -> min(n + 1, 3)"),
        (
            "change tile farm: cost = original + 1 coins",
            "changed tile farm: cost 1 wood + 1 stone -> 1 wood + 1 stone + 1 coins",
        ),
        ("replace rank by original, me.coins", "changed rank by: me.points -> me.points, me.coins"),
        ('looks:\n  inn: colour "#a63"', 'added look inn: colour "#a63"'),
        ("replace rank by me.coins", "changed rank by: me.points -> me.coins"),
        ('replace invariant "sane": round < 9', 'changed invariant "sane": round > 0 -> round < 9'),
        ('labels fr:\n  inn = "auberge"', 'changed labels fr: adds inn "auberge"'),
        ('remove after work "first"', 'removed after work "first"'),
        ("change action work:\n  pay 1 coins", "changed action work: adds to its head pay 1 coins"),
        ("change action grind:\n  pay 1 wood", "changed tile mill: adds to the head of grind pay 1 wood"),
        ("remove action rest", "changed tile mill: action rest offered -> removed"),
        (
            "replace thresholds bonus:\n  0: lose 1 points\n  1+: gain 1 points",
            "changed thresholds bonus: row 0: nothing -> lose 1 points",
        ),
        (
            "replace action work:\n  gain 1 wood\n  gain 2 coins",
            "changed action work:\n    gain 1 wood\n  - gain 1 coins\n  + gain 2 coins",
        ),
    ],
)
def test_one_entry_for_a_declaration(diff, line, told):
    assert diff(f"variant other of base\n{line}\n") == [told]


def test_a_new_default_changes_the_members_that_keep_it(diff):
    assert diff(edited("cost: bundle = nothing", "cost: bundle = 1 coins")) == [
        "changed kind tile: cost: bundle = nothing -> cost: bundle = 1 coins",
        "changed tile mill: cost nothing -> 1 coins",
        "changed tile inn: cost nothing -> 1 coins",
    ]


def test_order_of_triggers_matters(diff):
    first, second = 'after work "first": gain 1 stone\n', 'after work "second": lose 1 stone\n'
    assert diff(edited(first + second, second + first)) == ['changed after work "second": place 2 of 2 -> 1 of 2']


def test_same_words_on_another_original(cli, write, diff):
    doubled = "replace define price(n: number) = original * 2\n"
    write("dear.rules", "variant dear of base\nreplace define price(n: number) = n + 5\n")
    write("one.rules", f"variant one of base\n{doubled}")
    write("two.rules", f"variant two of dear\n{doubled}")
    assert cli("diff", "one", "two").out.startswith("changed define price: (n + 1) * 2 -> (n + 5) * 2")
    assert cli("diff", "base", "two").out == "changed define price: n + 1 -> (n + 5) * 2\n1 change\n"


def test_settings_apply_to_the_second_game(cli, write, diff):
    write("small.rules", "variant small of base\nremove tile inn\n")
    assert diff(BASE, "--option", "rounds=5", "--players", 3) == ["changed option rounds: 3 -> 5"]
    assert cli("diff", "base", "base", "--with", "small").out == "removed tile inn\n1 change\n"
    assert cli("diff", "base", "base", "--players", 4).status == 1


def test_standard_variant(cli):
    changes = json.loads(cli("diff", "hamlet", "hamlet_winter", "--json").out)["changes"]
    assert sorted((change["change"], change["kind"], change["name"]) for change in changes) == [
        ("added", "after", "build"),
        ("added", "after", "income"),
        ("added", "building", "sawmill"),
        ("changed", "building", "farm"),
        ("changed", "labels", "fr"),
        ("changed", "option", "rounds"),
        ("changed", "thresholds", "keep_count"),
        ("removed", "building", "chapel"),
    ]
    assert "farm: cost 1 wood -> 2 wood" in cli("diff", "hamlet", "hamlet_winter").out


def test_faulty_game_is_reported(cli, write):
    outcome = cli("diff", "hamlet", write("bad.rules", "variant bad of hamlet\nremove building frm\n"), "--json")
    assert outcome.status == 1 and json.loads(outcome.out)["diagnostics"][0]["line"] == 2
