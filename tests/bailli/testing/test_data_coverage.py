"""`test --data`: which reads of a game's data count, and which do not."""

import contextlib
import json
import random

import pytest

from bailli.core.errors import PlayError
from bailli.core.inner_state import InnerState
from bailli.core.public import inner_game
from bailli.core.rulebook import read_rulebook
from bailli.testing import reads
from bailli.testing.coverage import Coverage
from bailli.testing.data import countable
from tests.rule_cases import load, read_cases

TOWN = """
game town
players 1
resource coins, points
option rounds: number = 4
var treasury: number = 9
enum size: small, large
kind tile:
  size: size
  cost: bundle
  points: number
  var built: flag = no
tile hut:
  size = small
  cost = 1 coins
  points = 1
tile barn:
  size = small
  cost = 2 coins
  points = 3
tile keep:
  size = large
  cost = 9 coins
  points = 8
define wages = [2 coins, 4 coins, 6 coins]
define tithe = 1
define for_sale = (t for t in tile where t.size == small)
action build(t in for_sale):
  require not t.built
  pay t.cost
  t.built = yes
action work(wage in wages):
  require position(wage, wages) <= 2 else "too greedy"
  gain wage
action give:
  lose tithe coins
  treasury += 1
action wait: nothing
setup:
  each player: gain 5 coins
play:
  repeat rounds times: do day
phase day:
  each player: choose build, work, give, wait
define worth = sum(t.points for t in tile where t.built)
rank by worth
invariant "no tile is free": all(count(t.cost) > 0 for t in tile)
"""
SMALL = "game small\nplayers 1\nresource coins\nplay:\n  each player: choose go\n"


@pytest.fixture
def reached(cli, write):
    """The names of the data that these steps reach, apart from `rounds`, which the start of play reads."""

    def run(*steps, rules=TOWN):
        write("it.play", "\n".join([f'game "{write("it.rules", rules)}"', *steps, ""]))
        result = json.loads(cli("test", "it.play", "--data", "--json").out)
        assert result["failures"] == []
        every = {name for _, _, name in countable(read_rulebook("it.rules").rules)}
        return every - {rule.get("name") for rule in result["coverage"]["missed"]} - {"rounds"}

    return run


def test_a_move_reads_only_its_own_argument(reached):
    assert reached("p1: build barn") == {"barn", "barn.size", "barn.cost", "for_sale"}


def test_listing_moves_and_checking_invariants_read_nothing(reached):
    assert reached("p1: wait", "expect 6 moves", "allow p1: build hut") == set()


def test_a_scenarios_own_lines_read_nothing(reached):
    given = "given: p1.coins = keep.points + tithe"
    assert reached(given, "expect hut.points == 1 and wages[1] == 2 coins and treasury == 9") == set()


def test_autoplay_reads_nothing(reached):
    assert reached("autoplay first", "expect p1 wins") == set()


def test_the_setup_of_start_at_reads_nothing(cli, write):
    write("town.rules", TOWN + "define purse = 2\nafter setup:\n  each player: gain purse coins\n")
    for steps, is_listed in (("start at day", True), ("p1: wait", False)):
        assert (
            "`purse` not reached" in cli("test", write("it.play", f"game town\n{steps}\n"), "--data").out
        ) == is_listed


def test_the_ranking_reads_only_the_members_that_score(reached):
    found = reached("p1: build hut", "p1: wait", "p1: wait", "p1: wait")
    assert found == {"hut", "hut.size", "hut.cost", "hut.points", "for_sale", "worth"}


def test_a_move_reads_only_the_entry_that_it_takes(reached):
    assert reached("p1: work 4 coins") == {"wages", "4 coins"}
    assert reached('refuse p1: work 6 coins because "greedy"') == {"wages", "6 coins"}


def test_a_refusal_reads_fields_but_brings_no_member_into_play(reached):
    assert reached("refuse p1: build keep") == {"keep.size", "for_sale"}


def test_a_folded_define_and_a_first_value_count_when_their_line_runs(reached):
    assert reached("p1: give") == {"tithe", "treasury"}


def test_an_options_default_counts_only_if_the_scenario_keeps_it(cli, write):
    write("town.rules", TOWN)
    write("long.rules", "variant long of town\nchange option rounds = 6\n")
    assert cli("test", write("a.play", "game long\noption rounds = 2\n"), "--data", "--fail-under", 1).status == 1
    assert "100% (1 of 1)" in cli("test", write("b.play", "game long\n"), "--data").out


@pytest.mark.parametrize(
    ("body", "entries"),
    [
        ("gain steps[me.coins + 2] coins", {"20"}),
        ("let table = steps\n  gain table[me.coins + 3] coins", {"30"}),
        ("do earn(steps)", {"10"}),
        ("gain (if me.coins == 0 then steps else [])[2] coins", {"20"}),
        ("for each s in steps:\n    gain s coins\n    break", {"10"}),
        ("for each s in reversed(steps):\n    if s == 20: stop", {"30", "20"}),
        ("let table = steps\n  for each s in table: end game", {"10"}),
        ("gain reversed(steps)[me.coins + 1] coins", {"30"}),
        ("gain count(steps) coins", set()),
        ("if me.coins + 20 in steps: nothing", {"20"}),
        ("gain first(s for s in steps where s > me.coins + 10) coins", {"20"}),
        ("gain sum(steps) coins", {"10", "20", "30"}),
        ("for each s in steps: gain s coins", {"10", "20", "30"}),
    ],
)
def test_only_the_entries_that_are_taken_count(reached, body, entries):
    rules = f"{SMALL}define steps = [10, 20, 30]\nprocedure earn(l: list of number): gain l[1] coins\n"
    assert reached("p1: go", rules=f"{rules}action go:\n  {body}\n") == {"steps", *entries}


def test_a_table_of_two_dimensions_counts_by_cell(reached):
    rules = f"{SMALL}define table = [[1, 2], [3, 4]]\naction go: gain table[me.coins + 2][1] coins\n"
    assert reached("p1: go", rules=rules) == {"table", "[3, 4]", "3"}


def test_a_loop_through_the_rows_of_a_table_reaches_only_the_cells_that_it_reads(reached):
    rules = f"{SMALL}define table = [[1, 2], [3, 4]]\naction go:\n  for each row in table: gain row[2] coins\n"
    assert reached("p1: go", rules=rules) == {"table", "[1, 2]", "[3, 4]", "2", "4"}


@pytest.mark.parametrize(
    ("body", "members"),
    [
        ("gain sum(g.worth * g.owned for g in gem) coins", {"ruby"}),
        ("gain sum(g.worth for g in gem where g.worth < 2) coins", {"opal"}),
        ("gain count(g for g in gem where g.worth > 0) coins", set()),
        ("if any(g.worth == 5 for g in gem): nothing", {"ruby"}),
        ("if all(g.worth > 0 for g in gem): nothing", set()),
        ("if best(g.worth for g in gem) != none: nothing", {"jade"}),
        ("gain min(g.worth for g in gem) coins", {"opal"}),
        ("for each g in gem:\n    if g.worth == 5: nothing", {"ruby"}),
        ("if can(sell): nothing", set()),
    ],
)
def test_a_search_through_a_kind_reaches_only_the_members_that_it_finds(reached, body, members):
    rules = SMALL + "kind gem:\n  worth: number\n  var owned: number = 0\n"
    rules += "gem opal: worth = 1\ngem ruby: worth = 5\ngem jade: worth = 7\n"
    rules += f"action sell(g: gem):\n  require g.worth > 6\naction go:\n  {body}\n"
    assert reached("given: ruby.owned = 1", "p1: go", rules=rules) == members | {
        f"{member}.worth" for member in members
    }


MARKET = f"""{SMALL}kind card:
  price: number
card hut: price = 0
card palace: price = 9
zone market: card up to 20
"""


@pytest.mark.parametrize(
    ("body", "members"),
    [
        ("gain count(c for c in market where c.price <= me.coins) coins", {"hut"}),
        ("gain count(c.price <= me.coins for c in market) coins", {"hut"}),
        ("gain sum(c.price for c in market) coins", {"palace"}),
        ("gain sum(c.price coins for c in market)", {"palace"}),
        ("if any(c.price > 5 for c in market): nothing", {"palace"}),
        ("let cards = reversed(market)\n  gain max(c.price for c in cards) coins", {"palace"}),
        ("for each c in market where c.price > 5: gain 1 coins", {"palace"}),
        ("for each c in market where c.price > 5: remove c from market", {"palace"}),
    ],
)
def test_a_search_through_a_zone_reaches_only_the_members_that_it_finds(reached, body, members):
    found = reached("given: market = [hut, palace]", "p1: go", rules=f"{MARKET}action go:\n  {body}\n")
    assert found == members | {f"{member}.price" for member in members}


@pytest.mark.parametrize(
    "sorting",
    [
        "for each c in card where c.price >= 0: put c in market",
        "for each c in card:\n    if c.price >= 0: put c in market",
        "for each c in card:\n    repeat c.price + 1 times: put c in market\n    each player: gain 1 coins",
        "for each c in (d for d in card where d.price >= 0): put c in market",
        "market = card\n  for each c in market where c.price > 5: remove c from market",
    ],
)
def test_sorting_members_into_a_zone_reaches_only_those_that_are_then_played(reached, sorting):
    rules = f"{MARKET}action go(c in market): nothing\nsetup: do sort_cards\nprocedure sort_cards:\n  {sorting}\n"
    assert reached("p1: go hut", rules=rules) == {"hut", "hut.price"}


def test_sorting_does_not_reach_a_member_with_no_field(reached):
    rules = SMALL + "kind role\nrole seer\nrole wolf\nzone deck: role\naction go(r in deck): nothing\n"
    assert reached("p1: go wolf", rules=f"{rules}setup:\n  for each r in role: put r in deck\n") == {"wolf"}


@pytest.mark.parametrize(("coins", "arm"), [(0, "50"), (1, "6"), (2, "7")])
@pytest.mark.parametrize(
    ("declared", "used", "names"),
    [
        ("define wage = {}", "wage", {"wage"}),
        ("kind job:\n  wage: number\njob cook: wage = {}", "cook.wage", {"cook", "cook.wage"}),
        ("", "({})", set()),
    ],
)
def test_only_the_arm_that_is_taken_counts(reached, declared, used, names, coins, arm):
    choice = "if me.coins == 0 then 50 else if me.coins == 1 then 6 else 7"
    rules = f"{SMALL}{declared}\naction go: gain {used} coins\n".format(choice)
    assert reached(f"given: p1.coins = {coins}", "p1: go", rules=rules) == {*names, arm}


def test_an_arm_that_the_number_of_players_rules_out_is_listed(cli, write):
    write(
        "small.rules", f"{SMALL}define wage = if count(players) == 2 then 50 coins else 6 coins\naction go: gain wage\n"
    )
    out = cli("test", write("it.play", "game small\np1: go\n"), "--data").out
    assert "small.rules:6: value `50 coins` not reached" in out
    assert "75% (3 of 4)" in out


def test_a_field_that_only_filters_counts_once_its_member_is_in_play(reached):
    rules = SMALL + "kind gem:\n  fake: flag = no\ngem paste: fake = yes\ngem glass: fake = yes\n"
    rules += "action go(chosen: gem): gain count(g for g in gem where not g.fake) coins\n"
    assert reached("p1: go glass", rules=rules) == {"glass", "glass.fake"}


def test_a_member_with_no_field_is_reached_by_being_handled(reached):
    rules = SMALL + "kind role\nrole seer\nrole wolf\nzone deck: role\nzone hand: role\n"
    rules += "action go: draw 1 from deck into hand\n"
    assert reached("given: deck = [seer, wolf]", "p1: go", "chance: draw wolf", rules=rules) == {"wolf"}


def test_a_row_that_only_the_listing_looks_up_is_not_reached(cli, write):
    table = "thresholds fee:\n  1 -> 0\n  2+ -> 0\n"
    write("small.rules", f"{SMALL}{table}action go(n: 1 to 2): pay fee(n) coins\n")
    write("it.play", "game small\np1: go 1\n")
    assert [cli("test", ".", "--fail-under", 100, *flag).status for flag in ([], ["--data"])] == [0, 1]


def test_what_play_cannot_read_does_not_keep_a_game_from_100(cli, write):
    rules = (
        'define length = 3\nboard path: track length\ndefine most = 5\ninvariant "modest": players[1].coins < most\n'
    )
    write("small.rules", f"{SMALL}{rules}action go(step: path): gain 1 coins\n")
    assert "100% (2 of 2)" in cli("test", write("it.play", "game small\np1: go path[1]\n"), "--data").out


def test_a_define_that_nothing_uses_is_listed(cli, write):
    write("small.rules", f"{SMALL}define idle = 3\naction go: gain 1 coins\n")
    out = cli("test", write("it.play", "game small\np1: go\nexpect idle == 3\n"), "--data").out
    assert "small.rules:6: define `idle` not reached" in out


def test_a_variant_of_numbers_can_be_proved(cli, write):
    write("town.rules", TOWN)
    write("dear.rules", "variant dear of town\nchange tile hut: cost = 3 coins\nreplace define tithe = 2\n")
    write("dear.play", "game dear\np1: wait\n")
    before = cli("test", "dear.play", "--coverage")
    assert "Rule coverage: nothing to count\nhint: these rules are all data: add --data" in before.out
    plain = json.loads(cli("test", "dear.play", "--coverage", "--json").out)["coverage"]
    assert plain == {"percent": 0, "rules": 0, "missed": []}
    assert cli("test", "dear.play", "--coverage", "--data").out.split("\n")[:3] == [
        "dear.rules:2: field `hut.cost` not reached: change tile hut: cost = 3 coins",
        "dear.rules:3: define `tithe` not reached: replace define tithe = 2",
        "Rule and data coverage: 0% (0 of 2)",
    ]
    write("dear.play", "game dear\np1: build hut\np1: give\n")
    assert cli("test", "dear.play", "--data", "--fail-under", 100).status == 0


def test_the_cells_of_a_sheet_count(cli, write):
    write("gems.csv", "name,worth\nopal,1\nruby,5\n")
    write(
        "small.rules",
        SMALL + 'kind gem:\n  worth: number\ngem from "gems.csv"\naction go(g: gem): gain g.worth coins\n',
    )
    result = json.loads(cli("test", write("it.play", "game small\np1: go opal\n"), "--data", "--json").out)
    found = [(rule["file"], rule["line"], rule["column"], rule["name"]) for rule in result["coverage"]["missed"]]
    assert found == [("gems.csv", 3, 1, "ruby"), ("gems.csv", 3, 2, "ruby.worth")]


def story(game, observer):
    """The moves on offer along one random game, and whether it failed."""
    told, picker = [], random.Random(0)
    try:
        state = InnerState.begin(game, manual=True, traced=True, observer=observer)
        while not state.is_over and len(told) < 30:
            told.append(list(map(str, state.moves())))
            state.take(picker.choice(state.position.moves), observer)
    except PlayError:
        return told, True
    return told, False


# Those that run into a limit take long.
@pytest.mark.parametrize(
    "case", [c for c in read_cases("interpreter/behaviour") if not str(c).startswith("failures")], ids=str
)
def test_counting_data_changes_no_game(case, monkeypatch):
    players = next((int(line.split()[-1]) for line in case.text.split("\n") if line.startswith("# players:")), 2)
    game = inner_game(load(case.text, players=players))
    expected = story(game, None)
    if not expected[1]:
        # The finder may give up only on an expression that fails in the game too.
        monkeypatch.setattr(reads, "suppress", lambda _: contextlib.nullcontext())
    assert story(game, Coverage(counts_data=True).observer(game)) == expected
