"""Sheets as a designer keeps them for other tools: their own titles, names, quantities and language."""

import json
import pickle
from pathlib import Path

import openpyxl
import pytest

import bailli
from bailli.cli.app import COMMANDS

RULES = """
game deck
players 1 to 2
resource points, gold, stone
enum family: trade, war
kind card:
  power: number = 0
  cost: bundle = nothing
  family: family = trade
  beats: card? = none
  use(n: number): effect = nothing
card from "cards.csv"
action use(c: card):
  gain max(0, c.power) points + c.cost
  do c.use(2)
  if c.family == war and c.beats != none: gain 1 gold
play:
  each player: choose use
rank by me.points
labels fr:
  card = "carte", "cartes"
  power = "force"
  cost = "coût"
  family = "famille"
  use = "effet"
  points = "point de victoire", "points de victoire" also "PV"
  gold = "or"
  stone = "pierre", "pierres"
  war = "guerre"
  trade = "or"
"""


@pytest.fixture
def deck(write):
    def make(sheet, more=""):
        write("cards.csv", sheet)
        return write("deck.rules", RULES + more)

    return make


def cards(path):
    return [str(move).removeprefix("use ") for move in bailli.load(path).start().moves()]


def found(cli, path):
    diagnostics = json.loads(cli("check", path, "--json").out)["diagnostics"]
    return [d for d in diagnostics if d["file"].endswith(".csv")]


def fingerprint(path):
    return bailli.load(path).start().dump().split("\n")[2]


@pytest.mark.parametrize(
    ("cell", "name"),
    [
        ("River Scout", "river_scout"),
        ("Queen's Guard", "queens_guard"),
        ("Queen\u2019s Guard", "queens_guard"),
        ("Well-wisher", "well_wisher"),
        ("Mine d'or", "mine_d_or"),
        ("Œil de l\u2019été !", "œil_de_l_été"),
        ("3 of Clubs", "card_3_of_clubs"),
        ("where", "card_where"),
        ("Gold!", "card_gold"),
    ],
)
def test_a_name_is_made_from_a_cell_that_is_not_one_word(deck, cell, name):
    state = bailli.load(deck(f"Name,Power\n{cell},3\nPlain,1")).start()
    assert [str(move) for move in state.moves()] == [f"use {name}", "use Plain"]
    state.play(f"use {name}")
    assert any(cell in str(line) for line in state.log(language="fr"))


@pytest.mark.parametrize("title", ["Title", "Titre", "Card", "Carte", "Card Name", "Nom de la carte", "Label", "ID"])
def test_the_usual_titles_name_the_members(cli, deck, title):
    path = deck(f"Power;{title};Text\n1;Scout;Look at a hand.\n8;Old Queen;Lose.")
    assert cards(path) == ["scout", "old_queen"] and not found(cli, path)


@pytest.mark.parametrize(
    "title", ["Qty", "Count", "@count", "Copies", "Quantité", "QTE", "Nb", "Number of copies", "# of cards"]
)
def test_the_usual_titles_count_the_copies(cli, deck, title):
    path = deck(f"Name,{title},Power\nscout,3,1\nspy,0,?\nqueen,1,8\nfool,,0")
    assert cards(path) == ["scout[1]", "scout[2]", "scout[3]", "queen", "fool"] and not found(cli, path)


@pytest.mark.parametrize("last", [",4", "Total,4", "total,4", "Total cards,4", "Nombre de cartes,4"])
def test_a_last_row_that_adds_up_the_quantities_is_no_card(deck, last):
    assert cards(deck(f"Name,Qty\na,3\nb,1\n{last}")) == ["a[1]", "a[2]", "a[3]", "b"]


def test_a_field_keeps_a_title_that_could_count_copies(deck):
    path = deck("name,count\na,3", "")
    Path(path).write_text(RULES.replace("kind card:\n", "kind card:\n  count: number = 0\n"), encoding="utf-8")
    assert cards(path) == ["a"] and bailli.load(path).start().evaluate("a.count") == 3


@pytest.mark.parametrize(
    ("title", "cell", "told"),
    [
        ("Card text", "Gain 2 gold, then rest.", None),
        ("Flavour", "1-2", None),
        ("Art file", "a.png", None),
        ("Front", "art/a.JPG", None),
        ("Rarity", "", None),
        ("Rarity", "rare", "declare the field"),
        ("Amount", "4", "give it the title `times`"),
        ("Image size", "4", "declare the field"),
        ("Forces", "4", "if it holds `power`"),
        ("Force (icône)", "x", "if it holds `power`"),
        ("use text", "Gain 2.", "if it holds `use`"),
        ("Quantité (voir notes)", "4", "if it holds `times`"),
        ("# copies", "4", "if it holds `times`"),
        ("#Qty", "4", None),
        ("", "4", "no title"),
    ],
)
def test_only_an_unread_column_that_may_matter_is_named(cli, deck, title, cell, told):
    warnings = found(cli, deck(f'name,{title},cost\na,"{cell}",0'))
    assert [(d["code"], d["column"]) for d in warnings] == ([("W0701", 2)] if told else [])
    assert not told or told in f"{warnings[0]['message']} {warnings[0]['hint']}"


@pytest.mark.parametrize("row", ["Rare cards", "BÂTIMENTS", "Moyenne,2", "b,-"])
def test_a_row_that_may_be_no_card_is_named(cli, deck, row):
    assert [(d["code"], d["line"]) for d in found(cli, deck(f"name,Qty\n{row}\nOld Mill,2"))] == [("W0702", 2)]


def test_a_tab_that_fits_better_than_the_one_read_is_named(cli, deck):
    book = openpyxl.Workbook()
    book.active.append(["Nom", "Remarques"]), book.active.append(["Aurélie", "testeuse"])
    tab = book.create_sheet("Cartes")
    tab.append(["Carte", "Qté", "Force"]), tab.append(["Roi", 1, 8])
    path = Path(deck(""))
    book.save("cards.xlsx")
    path.write_text(RULES.replace("cards.csv", "cards.xlsx"), encoding="utf-8")
    assert 'add `sheet "Cartes"`' in cli("perft", path, 1).err


@pytest.mark.parametrize(
    "cell",
    ["2026-01-02", "01/02/2026", "1/2/26", "2.1.2026", "2026-01-02 00:00:00", "2-Jan", "02-févr", "mars-26", "1:30"],
)
def test_a_date_is_an_error(cli, deck, cell):
    ((code, message),) = [(d["code"], d["message"]) for d in found(cli, deck(f"name,power\na,{cell}"))]
    assert code == "E0705" and "a date" in message


@pytest.mark.parametrize(
    ("cell", "value", "cause"),
    [("1-2", -1, "a range"), ("3/10", 0, "a fraction"), ("(2)", 2, "negative"), ("9 - 4", 5, "a range")],
)
def test_what_only_looks_like_a_number_is_read_with_a_warning(cli, deck, cell, value, cause):
    path = deck(f"name,power\na,{cell}")
    (warning,) = found(cli, path)
    assert warning["code"] == "W0702" and f"read as {value}" in warning["message"] and cause in warning["message"]
    assert bailli.load(path).start().evaluate("a.power") == value


def test_a_file_that_is_not_unicode_is_named(cli, deck):
    path = deck("")
    Path("cards.csv").write_bytes("name;label\nlodz;Łódź\n".encode("cp1250"))
    (warning,) = found(cli, path)
    assert (warning["code"], warning["line"], warning["column"]) == ("W0102", 2, 2)
    assert "Windows-1252" in warning["message"] and "UTF-8" in warning["hint"]


RUNS = {
    "aid": "aid deck.rules",
    "check": "check deck.rules",
    "compare": "compare deck.rules deck.rules --games 2 --bots random --jobs 1",
    "diff": "diff deck.rules deck.rules",
    "export": "export deck.rules card",
    "fmt": "fmt --spell-out deck.play",
    "graph": "graph deck.rules",
    "new": "new mine --from deck.rules",
    "perft": "perft deck.rules 1 --json",
    "play": "play deck.rules --bots random",
    "print": "print deck.rules -o deck.pdf",
    "publish": "publish deck.rules -o site",
    "run": "run deck.play",
    "simulate": "simulate deck.rules --games 2 --bots random --jobs 1",
    "test": "test deck.play",
    "train": "train deck.rules --games 3 --jobs 1",
}


def test_every_command_that_loads_a_game_is_tried():
    # The server runs until it is stopped, and the others load no game.
    assert set(COMMANDS) - RUNS.keys() == {"serve", "explain", "list", "lsp"}


@pytest.mark.parametrize("command", RUNS)
def test_every_command_repeats_the_doubts(cli, write, deck, command, monkeypatch):
    monkeypatch.setattr("bailli.site.runtime.archives", lambda *_, **__: {})
    deck("name,power,Rarity\na,1-2,rare")
    write("deck.play", 'game deck\nscenario "one": p1: use a\nscenario "two": p1: use a')
    status, out, err = cli(*RUNS[command].split())
    assert (status, (out + err).count("[W0702]"), (out + err).count("[W0701]")) == (0, 1, 1)


IN_FRENCH = """
Carte;Force;Coût;Famille;Beats;Effet
Vieux roi;3;2 pierres + 1 or;Guerre;L'espion !;gain n points de victoire
L'espion !;1;1 PV;or;vieux ROI;"for each pierre in [1, 2]: gain pierre or"
"""
WITH_NAMES = """
name;label;power;cost;family;beats;use
vieux_roi;Vieux roi;3;2 stone + 1 gold;war;l_espion;gain n points
l_espion;L'espion !;1;1 points;trade;vieux_roi;"for each pierre in [1, 2]: gain pierre gold"
"""


def test_labels_stand_for_names_and_a_save_writes_the_names(deck):
    plain = fingerprint(deck(WITH_NAMES))
    state = bailli.load(deck(IN_FRENCH), 2).start()
    state.play("use vieux_roi"), state.play("use l_espion")
    assert [state.evaluate(f"[{p}.points, {p}.gold, {p}.stone]") for p in ("p1", "p2")] == [[5, 2, 2], [2, 3, 0]]
    assert fingerprint("deck.rules") == plain
    save = state.dump()
    assert "2 stone + 1 gold" in save and "Coût" not in save
    Path("cards.csv").unlink()
    assert bailli.restore(save).scores() == pickle.loads(pickle.dumps(state)).scores() == [5, 2]


def test_a_sheet_with_labels_can_be_exported(cli, deck):
    before = fingerprint(deck(IN_FRENCH))
    assert cli("export", "deck.rules", "card", "-o", "cards.csv", "--force").status == 0
    assert fingerprint("deck.rules") == before


def test_a_real_name_beats_a_label(deck):
    path = deck("name,cost\na,1 gold", '  deck = "Jeu"\nlabels de:\n  stone = "gold"\n')
    assert bailli.load(path).start().evaluate("a.cost") == {"gold": 1}


def test_an_ambiguous_label_is_an_error(cli, deck):
    (error,) = found(cli, deck("name,cost\na,1 Stein", 'labels de:\n  stone = "Stein"\n  gold = "Stein"\n'))
    assert error["message"] == "`Stein` is the label of `stone` and `gold`"


def test_a_sheet_that_replaces_members_may_name_them_by_label(cli, write, deck):
    deck("name,label,power\nscout,River Scout,1\nspy,,2", 'labels de:\n  spy = "Spion"\n')
    write("new.csv", "name,power\nRiver Scout,1\nSpion,5")
    path = write("new.rules", 'variant new of deck\nreplace card from "new.csv"\n')
    assert cards(path) == ["scout", "spy"] and cli("diff", "deck", path).out.endswith("1 change\n")
    write("new.csv", "name,power\nSpion,5")
    assert cards(path) == ["Spion"] and "write `spy`" in found(cli, path)[0]["hint"]


class TestSheetsOfTheFirstRelease:
    @pytest.mark.parametrize(
        ("sheet", "more", "cause"),
        [
            ("name,Effet,Force\na,Gagnez deux ors,4", "", "in cell B2"),
            ("name,Qty,Force\na,some,4", "", "a whole number"),
            ("name,Qty,Force\na,2,4", "scoring:\n  each player: gain a.power points\n", "deck.rules"),
            ("name,Qty,Force\na,0,4", "scoring:\n  each player: gain a.power points\n", "unknown name `a`"),
        ],
    )
    def test_a_column_that_cannot_be_read_stays_unread(self, cli, deck, sheet, more, cause):
        (warning,) = found(cli, deck(sheet, more))
        assert (warning["code"], warning["column"]) == ("W0701", 2) and cause in " ".join(warning["notes"])
        assert cards("deck.rules") == ["a"] and bailli.load("deck.rules").start().evaluate("a.power") == 4

    def test_a_sheet_that_never_loaded_gets_its_error(self, cli, deck):
        assert [d["code"] for d in found(cli, deck("name,Effet\nOld Mill,gain 2 pieres"))] == ["E0201"]
