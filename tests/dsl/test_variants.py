"""Variants: each form, stacking, conflicts and removals. Expected values are worked out from the rule text."""

import pickle
import textwrap

import pytest

import bailli

BASE = """
game base "Base"
players 1 to 2
option bonus: number = 1
resource coins, fame
resource cube: wood, stone
enum size: small, large
var total: number = 10
each player has:
  var seen: number = 3

kind tool:
  price: bundle = 1 coins
  use: effect = nothing
tool axe:
  use: gain 1 wood
tool pick "Pickaxe":
  price = 2 coins

board path: track 3
board town: graph
town inn
town mill
link inn -> mill

define worth(n: number) = 2 * n
thresholds prize:
  0: gain 1 fame
  1+: gain 2 fame
thresholds wage:
  0 -> 5
  1+ -> 7

setup:
  each player: gain 4 coins
play:
  do dawn
  each player: choose buy, rest
phase dawn:
  total += bonus
after dawn: total += 10000
before dawn "early": total += 100
before dawn "late": total += 1000

procedure afford(t: tool):
  pay t.price
action buy(t: tool):
  let gift = 3
  do afford(t)
  gain gift fame
  do t.use
action rest:
  do prize(1)
invariant "fame is finite": all(p.fame < 100 for p in players)
labels fr:
  pick = "pioche"
"""


@pytest.fixture
def load(tmp_path):
    (tmp_path / "base.rules").write_text(BASE)

    def load(*bodies, **settings):
        paths = []
        for name, body in zip("abcd", bodies, strict=False):
            text = textwrap.dedent(body).strip("\n")
            paths.append(tmp_path / f"{name}.rules")
            paths[-1].write_text(text if text.startswith("variant") else f"variant {name} of base\n{text}\n")
        return bailli.load(tmp_path / "base.rules", variants=paths, **settings)

    return load


def faults(load, *bodies):
    with pytest.raises(bailli.RulesError) as caught:
        load(*bodies)
    return caught.value.diagnostics


def after(game, *moves):
    state = game.start()
    for move in moves:
        state.play(move)
    return state


@pytest.mark.parametrize(
    ("variant", "moves", "expression", "expected"),
    [
        ("", [], "total", 11111),
        ("change option bonus = original + 4", [], "total", 11115),
        ("change tool axe: price = original + 1 wood", [], "axe.price", {"coins": 1, "wood": 1}),
        ("change tool pick: price = original + 1 coins", [], "pick.price", {"coins": 3}),
        ("change tool axe:\n  use:\n    do original\n    gain 2 wood", ["buy axe"], "p1.wood", 3),
        ("change tool pick:\n  use:\n    do original\n    gain 2 wood", ["buy pick"], "p1.wood", 2),
        ("replace tool pick: use: gain 1 stone", ["buy pick"], "[p1.stone, p1.coins]", [1, 3]),
        ("change kind tool: weight: number = 2\nchange tool axe: weight = 5", [], "sum(t.weight for t in tool)", 7),
        ("change board path: track original + 2", [], "count(path)", 5),
        ("change resource cube: add wine", [], "cube", ["wood", "stone", "wine"]),
        ("change enum size: add huge", [], "size", ["small", "large", "huge"]),
        ("remove cube stone", [], "cube", ["wood"]),
        ("tool saw before pick", [], "tool", ["axe", "saw", "pick"]),
        ("change tool axe after pick", [], "tool", ["pick", "axe"]),
        ("remove tool pick", [], "tool", ["axe"]),
        ("remove tool axe\ntool axe: price = 3 coins", [], "tool", ["pick", "axe"]),
        ("replace define worth(m: number) = original + m", [], "worth(5)", 15),
        ("replace thresholds wage:\n  0 to 1 -> original + 1\n  2+ -> 0", [], "[wage(0), wage(1), wage(2)]", [6, 8, 0]),
        ("replace thresholds prize:\n  0+:\n    do original\n    gain 5 fame", ["rest"], "p1.fame", 7),
        ("replace var seen: number = original * 2", [], "p1.seen", 6),
        ("replace signed resource fame\nafter rest: lose 5 fame", ["rest"], "p1.fame", -3),
        ("replace phase dawn:\n  do original\n  do original", [], "total", 11112),
        ("replace setup:\n  do original\n  players[1].coins += 1", [], "p1.coins", 5),
        ("replace action buy(u: tool):\n  pay 4 coins\n  do original", ["buy axe"], "[p1.coins, p1.fame]", [0, 3]),
        ("replace procedure afford(u: tool):\n  do original\n  pay 1 coins", ["buy axe"], "p1.coins", 2),
        ("change action buy:\n  let gift = 2\n  pay gift coins", ["buy axe"], "[p1.coins, p1.fame]", [1, 3]),
        ("remove after dawn", [], "total", 1111),
        ('remove before "late"', [], "total", 10111),
        ('remove before dawn "late"', [], "total", 10111),
        ('replace before dawn "late":\n  do original\n  do original', [], "total", 12111),
        ("after dawn: total = total * 2", [], "total", 22222),
        ("remove link inn -> mill\nlink mill -> inn", [], "onward(mill)", ["mill", "inn"]),
        ("remove board town", [], "total", 11111),
    ],
)
def test_a_form_gives_what_it_says(load, variant, moves, expression, expected):
    assert after(load(variant), *moves).evaluate(expression) == expected


@pytest.mark.parametrize(
    ("variant", "expected"),
    [
        ("action nap alongside buy: nothing", ["buy axe", "buy pick", "nap", "rest"]),
        ("remove action buy\naction nap alongside buy: nothing", ["nap", "rest"]),
        ("action a alongside b: nothing\naction b alongside rest: nothing\nremove action buy", ["rest", "b", "a"]),
        ('change action buy:\n  require t != axe else "sold out"', ["buy pick", "rest"]),
    ],
)
def test_the_moves_on_offer(load, variant, expected):
    assert [str(move) for move in load(variant).start().moves()] == expected


def test_the_player_count_changes(load):
    assert load("change players 3 to 4").players == 3


@pytest.mark.parametrize(
    ("variant", "code", "words"),
    [
        ("tool axe", "E0202", "already declared"),
        ("phase dawn: nothing", "E0202", "already declared"),
        ("players 3", "E0202", "already declared"),
        ("change tool axx: price = nothing", "E0701", "did you mean `axe`"),
        ("change tool axe: prize = nothing", "E0203", "did you mean `price`"),
        ("change option bonsu = 2", "E0701", "did you mean `bonus`"),
        ("replace define total = 3", "E0701", "`var`"),
        ("remove action by", "E0701", "did you mean `buy`"),
        ("remove before dawn", "E0701", "several triggers"),
        ("remove after rest", "E0701", "no trigger"),
        ("remove link mill -> inn", "E0701", "no such link"),
        ("change board path: grid 2 by 2", "E0701", "not a grid"),
        ("action nap alongside res: nothing", "E0201", "did you mean `rest`"),
        ("tool saw before ax", "E0201", "did you mean `axe`"),
        ("change action buy: gain 1 coins", "E0206", "adds only"),
        ("define more = original", "E0201", "only in a variant's"),
        ("change option bonus = 2\nchange option bonus = 3", "E0702", "a.rules:2"),
    ],
)
def test_a_typo_never_passes_for_a_rule(load, variant, code, words):
    (found,) = faults(load, variant)
    assert (found.code, found.file[-7:]) == (code, "a.rules")
    assert words in str(found)


@pytest.mark.parametrize(
    ("variant", "use"),
    [
        ("remove thresholds prize", "do prize(1)"),
        ("remove resource wood", "use: gain 1 wood"),
        ("remove procedure afford", "do afford(t)"),
        ("remove town mill", "link inn -> mill"),
        ("remove action buy\nremove action rest", "each player: choose buy, rest"),
    ],
)
def test_removing_what_is_used_points_at_both_lines(load, variant, use):
    (found,) = faults(load, variant)
    assert found.code == "E0703"
    assert BASE.split("\n")[found.line - 1].strip() == use
    assert "a.rules:2" in found.message


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("change option bonus = 2", "change option bonus = 3"),
        ("change tool axe: price = nothing", "change tool axe: price = 3 coins"),
        ("change tool axe: price = nothing", "remove tool axe"),
        ("remove tool axe", "change tool axe: price = nothing"),
        ("replace tool axe", "change tool axe: price = nothing"),
        ("change board path: track 4", "change board path: track 5"),
        ("change players 1", "change players 2"),
        ("replace define worth(n: number) = 1", "replace define worth(n: number) = 2"),
        ("change action rest: pay 1 coins", "replace action rest: nothing"),
        ("remove action rest", "change action rest: pay 1 coins"),
        ("remove after dawn", "remove after dawn"),
    ],
)
def test_two_variants_that_change_one_thing_name_both_lines(load, first, second):
    (found,) = faults(load, first, second)
    assert (found.code, found.file[-7:], found.line) == ("E0702", "b.rules", 2)
    assert "a.rules:2" in found.message


@pytest.mark.parametrize(
    ("first", "second", "expression", "expected"),
    [
        ("change option bonus = 2", "change option bonus = original * 3", "bonus", 6),
        ("change option bonus = 2", "variant b of a\nchange option bonus = 3", "bonus", 3),
        ("replace define worth(n: number) = 7", "replace define worth(k: number) = original + k", "worth(1)", 8),
        ("change tool axe: price = nothing", "change tool axe: use: gain 1 stone", "axe.price", {}),
        ("change action rest: pay 1 coins", "change action rest: pay 2 coins", "p1.coins", 1),
        ("replace action rest: gain 1 coins", "change action rest: pay 2 coins", "p1.coins", 3),
        ("change action rest: pay 1 coins", "replace action rest:\n  do original\n  gain 1 fame", "p1.coins", 3),
        ("after rest: total = 1", "after rest: total = total * 5", "total", 5),
    ],
)
def test_variants_stack_when_the_later_builds_on_the_earlier(load, first, second, expression, expected):
    assert after(load(first, second), "rest").evaluate(expression) == expected


def test_a_file_stacks_variants_as_the_command_line_does(load, tmp_path):
    stacked = load("change option bonus = 2", "tool saw")
    (tmp_path / "both.rules").write_text("variant both of a, b\n")
    both = bailli.load(tmp_path / "both.rules")
    assert both.start().view() == stacked.start().view()
    assert both.start().moves() == stacked.start().moves()
    assert (both.name, both.start().evaluate("bonus"), len(both.start().moves())) == ("both", 2, 4)


def test_a_stack_survives_a_save_and_a_pickle(load, tmp_path):
    game = load("change option bonus = 2", "tool saw")
    state = after(game, "buy saw")
    assert game.restore(state.dump()).view() == state.view()
    data = pickle.dumps(state)
    for file in tmp_path.glob("*.rules"):
        file.unlink()
    assert pickle.loads(data).evaluate("[bonus, p1.fame]") == [2, 3]


def test_a_variant_leaves_its_base_as_it_was(load, tmp_path):
    base = bailli.load(tmp_path / "base.rules")
    load("change tool axe: price = 4 coins\nremove tool pick")
    for game in (base, bailli.load(tmp_path / "base.rules")):
        assert game.start().evaluate("(t.price for t in tool)") == [
            {"coins": 1},
            {"coins": 2},
        ]


def test_a_variant_in_the_users_folder_extends_a_shipped_game(tmp_path):
    (tmp_path / "mine.rules").write_text("variant mine of hamlet_winter\nchange option rounds = 5\n")
    state = bailli.load(tmp_path / "mine.rules").start()
    assert state.evaluate("[rounds, farm.cost[wood], count(building)]") == [5, 2, 5]


def test_variants_of_two_games_do_not_stack(load):
    (found,) = faults(load, "variant a of hamlet")
    assert (found.code, found.line) == ("E0704", 1)


def test_a_variant_cannot_be_its_own_base(load):
    (found,) = faults(load, "variant a of b", "variant b of a")
    assert found.code == "E0205"


@pytest.mark.parametrize(("depth", "fits"), [(16, True), (17, False)])
def test_variants_stack_sixteen_deep(load, tmp_path, depth, fits):
    for level in range(1, depth + 1):
        base = f"v{level - 1}" if level > 1 else "base"
        (tmp_path / f"v{level}.rules").write_text(f"variant v{level} of {base}\nchange option bonus = original + 1\n")
    if fits:
        assert bailli.load(tmp_path / f"v{depth}.rules").options == {"bonus": 17}
    else:
        with pytest.raises(bailli.RulesError, match="limit of 16"):
            bailli.load(tmp_path / f"v{depth}.rules")


def test_a_conflict_that_the_other_order_avoids_says_so(write):
    base = write("base.rules", BASE)
    more = write("more.rules", "variant more of base\nchange option bonus = original + 1")
    five = write("five.rules", "variant five of base\nchange option bonus = 5")
    with pytest.raises(bailli.RulesError, match="in the other order"):
        bailli.load(base, variants=[more, five])
    assert bailli.load(base, variants=[five, more]).start().evaluate("bonus") == 6
