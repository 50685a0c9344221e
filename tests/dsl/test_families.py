"""Members that one `for each` declares."""

import pytest

from tests.rule_cases import completed, diagnostics_of, load, load_files

DECK = """game deck
enum suit: spades, hearts
enum value: ten, queen
kind card:
  suit: suit
  value: value
card "{v} of {s}" for each s in suit, v in value:
  suit = s
  value = v
zone table: card
action lay(c: card):
  put c in table
  say "{c}"
play:
  each player: choose lay
labels fr:
  "{v} of {s}" = "{v} de {s}"
  queen = "dame"
  hearts = "cœur"
  spades_ten = "la manille"
"""


def members(text, kind="card"):
    return load(text).start().evaluate(kind)


def test_the_last_name_changes_fastest_and_other_members_keep_their_place():
    text = DECK.replace('card "{v}', "card first_one:\n  suit = hearts\n  value = ten\n" + 'card "{v}', 1)
    assert members(text) == ["first_one", "spades_ten", "spades_queen", "hearts_ten", "hearts_queen"]
    assert load(DECK).start().evaluate("(c.value for c in card where c.suit == hearts)") == ["ten", "queen"]


@pytest.mark.parametrize(
    ("line", "names"),
    [
        ("card for each a in 0 to 1, b in a to 1", ["card_0_0", "card_0_1", "card_1_1"]),
        ("card for each s in suit", ["card_red", "card_blue"]),
        ("card coins for each n in [-1, 5]", ["coins_minus_1", "coins_5"]),
        ("card for each s in suit, n in 1 to 2 where s == red or n == 2", ["red_1", "red_2", "blue_2"]),
        ("card for each s in [red], n in 1 to 3 times [2, 0, 1][n]", ["red_1[1]", "red_1[2]", "red_3"]),
        ("card for each t in town", ["card_lima", "card_oslo"]),
        ("card for each k in tile\nkind tile\ntile for each n in 1 to 2", ["card_tile_1", "card_tile_2"]),
        ("card for each k in tile where k < b\nkind tile\ntile a\ntile b\ntile c before a", ["card_c", "card_a"]),
        ("card for each g in goods", ["card_salt", "card_silk"]),
    ],
)
def test_names(line, names):
    others = "enum suit: red, blue\nresource goods: salt, silk\nboard town: graph\ntown lima\ntown oslo"
    assert members(f"kind card\n{line}\n{others}") == names


def test_effects_and_triggers_see_the_names_unless_a_local_hides_them():
    state = load("""resource points
kind card:
  use: effect
card for each n in 1 to 2:
  use:
    gain n points
    for each n in [100]: gain n points
  after go: gain 10 * n points
action go: do card_2.use
play:
  each player: choose go
""").start()
    state.play("go")
    assert state.evaluate("p1.points") == 2 + 100 + 10 + 20


def test_labels_are_made_in_each_language():
    state = load(DECK).start()
    state.play("lay hearts_queen")
    state.play("lay spades_ten")
    assert [line.strip() for line in state.log()[1::2]] == ["queen of hearts", "ten of spades"]
    assert [line.strip() for line in state.log(language="fr")[1::2]] == ["dame de cœur", "la manille"]


def test_a_playthrough_may_write_a_made_label(cli, write):
    write("deck.rules", completed(DECK))
    steps = "game deck\np1: lay dame de cœur\np2: lay ten of hearts\nexpect table[1] == hearts_queen\n"
    assert cli("test", write("t.play", steps)).status == 0


def test_a_variant_changes_one_member_and_the_family_follows_its_enum():
    lines = "change enum suit: add stars\nremove value ten\n"
    lines += "remove card spades_queen\nchange card hearts_queen: suit = stars"
    files = {"v.rules": f"variant v of deck\n{lines}\n", "deck.rules": completed(DECK)}
    state = load_files(files).start()
    assert state.evaluate("card") == ["hearts_queen", "stars_queen"]
    assert state.evaluate("(c.suit for c in card)") == ["stars", "stars"]


def test_a_family_is_exported_as_plain_rows(cli, write, tmp_path):
    assert cli("export", write("deck.rules", completed(DECK)), "card", "-o", "cards.csv").status == 0
    rows = (tmp_path / "cards.csv").read_text(encoding="utf-8-sig").splitlines()
    assert rows[:2] == ["name,label,suit,value", "spades_ten,ten of spades,spades,ten"]


@pytest.mark.parametrize(
    ("line", "code", "words"),
    [
        ("card for each n in 1 to size", "E0201", "before the game is set up"),
        ("card for each p in players", "E0304", "depend on the players"),
        ("card for each n in 1 to count(players)", "E0304", "depend on the players"),
        ("card for each f in [yes, no]", "E0301", "cannot be made from"),
        ("card for each n in 3", "E0301", "expected a collection"),
        ("card for each n in 2 to 1", "E0305", "makes no member"),
        ("card for each n in 1 to 10001", "E0901", "limit of 10,000"),
        ("card for each n in 1 to 2000000000", "E0901", "limit"),
        ("card for each n in 1 to 3 times [1, 2][n]", "E0305", "`none` for some"),
        ("card for each n in 1 to 3 times n - 2", "E0305", "`-1` copies"),
        ("card for each n in 1 to 2, n in 1 to 2", "E0202", "`n` is declared twice"),
        ("card for each n in [1, 1]", "E0202", "`card_1` is declared twice"),
        ('card "{m}" for each n in 1 to 2', "E0103", "`{m}` is not one of the names"),
        ("card for each n in 1 to 2: prise = n", "E0203", "no field `prise`"),
        ("card for each c in card", "E0205", "which depend on them"),
        ("card for each u in unit\nkind unit\nunit scout times 2", "E0301", "`scout` has copies"),
        ("card for each n 1 to 2", "E0101", "in"),
    ],
)
def test_misuse_is_one_error_at_its_line(line, code, words):
    (found,) = diagnostics_of(f"option size: number = 3\nkind card\n{line}")
    assert (found.line, found.code, bool(found.hint)) == (3, code, True)
    assert words in str(found)


def test_the_aid_tells_plain_combinations_in_one_line(cli, write, tmp_path):
    text = DECK.replace("v in value:", "v in value times position(v, value):")
    assert cli("aid", write("deck.rules", completed(text)), "-o", "aid.md").status == 0
    told = "6 in all, combining spades and hearts; with ten (\N{MULTIPLICATION SIGN}1) and queen ("
    assert told in (tmp_path / "aid.md").read_text(encoding="utf-8")


def test_a_variants_own_name_is_not_hidden_by_the_familys():
    base = "game base\nkind card:\n  worth: number\ncard for each n in 1 to 2: worth = 10 * n"
    variant = (
        "variant v of base\ndefine n = 7\nchange card card_1: worth = n\nreplace card card_2: worth = original + n\n"
    )
    state = load_files({"v.rules": variant, "base.rules": completed(base)}).start()
    assert state.evaluate("(c.worth for c in card)") == [7, 27]


def test_new_members_take_their_place_in_the_family_and_can_be_changed_at_once():
    lines = "change card spades_jack: suit = hearts\nreplace enum value: nine, ten, jack, queen\n"
    state = load_files({"v.rules": f"variant v of deck\n{lines}", "deck.rules": completed(DECK)}).start()
    assert state.evaluate("card") == [
        f"{s}_{v}" for s in ("spades", "hearts") for v in ("nine", "ten", "jack", "queen")
    ]
    assert state.evaluate("spades_jack.suit") == "hearts"


def test_a_label_shows_the_labels_of_members_with_no_labels_block():
    text = 'kind month\nmonth may "May"\nkind frost\nfrost "frost in {m}" for each m in month\nplay: say "{frost}"'
    assert load(text).start().log() == ["frost in May"]


def test_a_diff_shows_the_values(cli, write):
    write("base.rules", completed("game base\nkind card:\n  worth: number\ncard for each n in 1 to 2: worth = n + 3"))
    shown = cli("diff", "base.rules", write("v.rules", "variant v of base\nchange card card_2: worth = 9\n")).out
    assert "2 + 3 -> 9" in shown


def test_a_member_made_from_a_number_is_labelled_with_its_kind():
    state = load('kind stall\nstall for each n in [2]\nplay: say "{stall}"\nlabels fr: stall = "étal"').start()
    assert (state.log(), state.log(language="fr")) == (["stall 2"], ["étal 2"])


def test_an_exported_family_reads_back_with_no_change(cli, write):
    kind = "resource points\nkind card:\n  n: number\n  worth: number\n  use: effect\n"
    family = "card for each k in 1 to 2:\n  n = k\n  worth = 10 * k  # tens\n  use: gain k points\n"
    assert (
        cli("export", write("base.rules", completed(f"game base\n{kind}{family}")), "card", "-o", "c.csv").status == 0
    )
    variant = write("v.rules", 'variant v of base\nreplace card from "c.csv"\n')
    assert cli("diff", "base.rules", variant).out == "no changes\n"
