import csv
import datetime
import io
import json
import pickle
import random
import zipfile
from pathlib import Path

import openpyxl
import pytest

import bailli
from dsl.sheets import contents

RULES = """
game deck
players 1
resource coins, points
kind card:
  cost: bundle = nothing
  base_value: number = 0
  rare: flag = no
  use(n: number): effect = nothing
  var stock: number = 1
action use(c: card):
  do c.use(3)
play:
  each player: choose use
"""
WRITTEN = """
card forêt "Forêt, dite \\"la belle\\"; €":
  cost = 1 coins + 2 points
  base_value = 2
  rare = yes
  use(n):
    if n > 1:
      gain max(n, 2) points
    say "done; at last"
card mill:
  base_value = -1
  stock = 4
"""
ROWS = [
    ["name", "label", "cost", "base_value", "rare", "use", "stock"],
    [
        "forêt",
        'Forêt, dite "la belle"; €',
        "1 coins + 2 points",
        2,
        True,
        'if n > 1:\n  gain max(n, 2) points\nsay "done; at last"',
        None,
    ],
    ["mill", None, None, -1, False, None, 4],
]


def as_csv(rows, separator=",", encoding="utf-8", end="\r\n"):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue().replace("\r\n", "\n").replace("\n", end).encode(encoding)


def as_xlsx(rows, edit=None):
    book, data = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    if edit:
        edit(book)
    book.save(data)
    return data.getvalue()


def patched(workbook, old, new):
    """openpyxl cannot write a formula's value, or a damaged file."""
    data = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(workbook)) as source, zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as target:
        parts = {
            name: source.read(name).replace(b" />", b"/>").replace(b"<v></v>", b"<v/>") for name in source.namelist()
        }
        assert any(old in part for part in parts.values())
        for name, part in parts.items():
            target.writestr(name, part.replace(old, new))
    return data.getvalue()


@pytest.fixture
def game(write):
    def make(data, file=None, rest=""):
        data = data.encode() if isinstance(data, str) else data
        file = file or ("cards.xlsx" if data.startswith(b"PK") else "cards.csv")
        Path(file).write_bytes(data)
        return write("deck.rules", f'{RULES}card from "{file}" {rest}\n')

    return make


def faults(path):
    with pytest.raises(bailli.RulesError) as caught:
        bailli.load(path)
    return caught.value.diagnostics


def only_fault(path):
    (found,) = faults(path)
    return found


def fingerprint(path):
    return next(line for line in bailli.load(path).start().dump().split("\n") if line.startswith("rules"))


def far_off(book):
    book.active["XFD1048576"] = "stray"


def notes_first(book):
    book.create_sheet("Read me", 0).append(["name", "of the designer"])


SAVED = {
    "comma": as_csv(ROWS),
    "semicolon, Windows-1252": as_csv(ROWS, ";", "cp1252"),
    "tab, UTF-16": as_csv(ROWS, "\t", "utf-16"),
    "byte-order mark, old line ends": as_csv(ROWS, encoding="utf-8-sig", end="\r"),
    "declared separator": b"sep=;\r\n" + as_csv(ROWS, ";"),
    "titles in capitals": as_csv([[f" {title.upper().replace('_', ' ')} " for title in ROWS[0]], *ROWS[1:]]),
    "title and empty rows": as_csv([["Cards, v2, draft"], ["Name", "my deck"], [], *ROWS[:2], [""] * 7, ROWS[2]], ";"),
    "notes": as_csv([[*row, note, note and "#art"] for row, note in zip(ROWS, ["Notes", "1.5 (?", ""], strict=True)]),
    "columns reversed": as_csv([row[::-1] for row in ROWS]),
    "asides": as_csv([*ROWS[:2], ["# cheap ones", "", "?!"], ROWS[0], ROWS[2]]),
    "decimals and dashes": as_csv([*ROWS[:2], ["mill", "", "-", "\u22121,0", "FAUX", "# to do", "4.00"]], ";"),
    "scientific": as_csv([*ROWS[:2], ["mill", "", "", "-1.00E+00", "0", "", "4e0"]]),
    "workbook": as_xlsx(ROWS),
    "workbook with floats": patched(as_xlsx(ROWS), b"<v>4</v>", b"<v>3.9999999999999996</v>"),
    "workbook with a stored formula": patched(as_xlsx(ROWS), b"<v>2</v>", b"<f>1+1</f><v>2.0</v>"),
    "workbook with a formula that gives no text": patched(
        as_xlsx([*ROWS[:2], ["mill", '=""', *ROWS[2][2:]]]), b'<c r="B3">', b'<c r="B3" t="str">'
    ),
    "workbook with a far-off cell": as_xlsx(ROWS, far_off),
    "workbook with another sheet first": as_xlsx(ROWS, notes_first),
    "workbook with faults in its notes": as_xlsx([[*ROWS[0], "notes"], [*ROWS[1], "=A1"], [*ROWS[2], "#REF!"]]),
    "workbook, moved down and right": as_xlsx([["Cards"], [], *([None, None, *row] for row in ROWS)]),
}


@pytest.mark.parametrize("way", SAVED)
def test_sheet_gives_the_members_however_it_is_saved(cli, write, game, way):
    file = "cards.xlsx" if "workbook" in way else "cards.csv"
    plain = fingerprint(game(as_xlsx(ROWS) if "workbook" in way else as_csv(ROWS), file))
    path = game(SAVED[way], file)
    assert cli("diff", write("written.rules", RULES + WRITTEN), path).out == "no changes\n"
    assert fingerprint(path) == plain


@pytest.mark.parametrize("cell", [0, 1, 2, 3, 5])
def test_fingerprint_follows_each_cell(game, cell):
    changed = list(ROWS[1])
    changed[cell] = ["wood", "Wood", "1 coins", 3, None, ROWS[1][5].replace("say", "  say")][cell]
    assert fingerprint(game(as_csv(ROWS))) != fingerprint(game(as_csv([ROWS[0], changed, ROWS[2]])))


@pytest.mark.parametrize("save", [as_csv, as_xlsx])
def test_pickled_game_needs_no_files(game, save):
    pickled = pickle.dumps(bailli.load(game(save(ROWS))).start())
    for file in Path().iterdir():
        file.unlink()
    state = pickle.loads(pickled)
    state.play("use forêt")
    assert state.evaluate("p1.points") == 3


@pytest.mark.parametrize("save", [as_csv, as_xlsx])
@pytest.mark.parametrize(
    ("title", "text", "code", "said", "excerpt"),
    [
        ("cost", "1 coins +", "E0101", "expected a value", None),
        ("cost", "2 cions", "E0201", "did you mean `coins`", None),
        ("cost", "yes", "E0301", "bundle", None),
        ("use", "gain 1 coins\ngian 2 coins", "E0101", "did you mean `gain`", "gian 2 coins"),
        ("use", 'nothing\nsay "{oops}"', "E0201", "oops", 'say "{oops}"'),
        ("use", "nothing\naction cheat: nothing", "E0101", "", "action cheat: nothing"),
        ("base_value", "1 / 0", "E0305", "`1 / 0` divides by zero", None),
        ("base_value", 2.5, "E0705", "not a plain whole number", None),
        ("base_value", "1.000", "E0705", "not a plain whole number", None),
        ("base_value", "=A1*2", "E0705", "no stored value", None),
        ("base_value", "#REF!", "E0705", "spreadsheet's error", None),
        ("times", -1, "E0705", "from 0", None),
    ],
)
def test_fault_names_its_cell(game, save, title, text, code, said, excerpt):
    found = only_fault(game(save([["Title"], ["name", "label", title], ["a"], [], ["b", "two\nlines", text]])))
    assert (Path(found.file).stem, found.line, found.column, found.code) == ("cards", 5, 3, code)
    assert said in str(found) and "in cell C5" in str(found)
    assert found.excerpt == (excerpt or str(text))


def test_fault_in_play_names_its_cell(game):
    path = game(as_xlsx([["name", "use"], ["a", "gain 1 coins\ngain (n / me.points) coins"]]))
    with pytest.raises(bailli.PlayError) as caught:
        bailli.load(path).start().play("use a")
    assert str(caught.value).split("\n")[:5] == [
        "cards.xlsx:2:2: error[E1001]: `n / me.points` divides by zero",
        "  |",
        "2 | gain (n / me.points) coins",
        "  |       ^^^^^^^^^^^^^",
        'note: in cell B2 of the sheet "Sheet" (row 2, column 2)',
    ]


@pytest.mark.parametrize(
    ("data", "row", "column", "said"),
    [
        ("", 1, 1, "empty"),
        ("cost,use\n1 coins,nothing", 1, 1, "no column has the title `name`"),
        ("nmae,cost\na,1 coins", 1, 1, "did you mean `name`"),
        ("name,cots\na,1 coins", 1, 2, "did you mean `cost`"),
        ("name,ues\na,nothing", 1, 2, "did you mean `use`"),
        ("name,Cost (to build)\na,1 coins", 1, 2, "did you mean `cost`"),
        ("name,cost,Cost\na,,", 1, 3, "has a column already, at B1"),
        ("name,cost\n,1 coins", 2, 1, "no name"),
        ("name\n???", 2, 1, "no name can be made"),
        ("name,base value\na,1\nTotal,1", 3, 1, "a sum of the others"),
        ("name,base value\na,1.23E+09", 2, 2, "not a plain whole number"),
        ("name,base value\nOld Mill,1\nTotal général,1", 3, 1, "a sum of the others"),
        ("name\na\nb\na", 4, 1, "cards.csv:2"),
        ('name,notes\na,"open\nb,', 2, 1, "quote"),
        ("name,label\na,big, old", 2, 3, "more cells than the header"),
        (as_xlsx([["name", "base_value"], ["a", datetime.date(2020, 1, 2)]]), 2, 2, "a date"),
    ],
    ids=lambda value: "workbook" if isinstance(value, bytes) else None,
)
def test_faulty_layout(game, data, row, column, said):
    found = only_fault(game(data))
    assert (found.line, found.column) == (row, column) and said in str(found)


def test_every_faulty_cell_is_reported_and_nothing_that_follows_from_one(game):
    path = game("name,cost,use\na,1 +,gain\nb,a.cost,gain 1 oops\n")
    assert [(found.line, found.column) for found in faults(path)] == [(2, 2), (2, 3), (3, 3)]


def test_unread_column_draws_a_warning(cli, game):
    outcome = cli("check", game("name,Set,Designer's notes,# art\na,1,x,y"), "--json")
    assert outcome.status == 0
    in_sheet = [d for d in json.loads(outcome.out)["diagnostics"] if not d["file"].endswith(".rules")]
    assert [(d["code"], d["line"], d["column"]) for d in in_sheet] == [("W0701", 1, 2)]


def test_copies_triggers_and_merged_cells(game):
    rows = [["name", "times", "base value", "extra rules"], ["a", 2, 7, "after use: gain 1 coins"], ["b"], ["c"]]
    state = bailli.load(game(as_xlsx(rows, lambda book: book.active.merge_cells("C2:C3")))).start()
    assert [str(move) for move in state.moves()] == ["use a[1]", "use a[2]", "use b", "use c"]
    state.play("use c")
    assert [state.evaluate(text) for text in ("p1.coins", "b.base_value", "c.base_value")] == [2, 7, 0]


def test_choosing_a_sheet_of_a_workbook(game):
    def second(book):
        tab = book.create_sheet("Spare")
        tab.append(["name"])
        tab.append(["b"])

    data = as_xlsx([["name"], ["a"]], second)
    assert str(bailli.load(game(data, rest='sheet "spare"')).start().moves()[0]) == "use b"
    assert "several sheets" in only_fault(game(data)).message
    assert only_fault(game(data, rest='sheet "Spar"')).hint == 'did you mean "Spare"?'
    assert "only a workbook" in only_fault(game("name\na", rest='sheet "Spare"')).message


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ('card from "../outside.csv"', "E0104"),
        ('card from "link.csv"', "E0104"),
        ('card from "missing.csv"', "E0100"),
        ('card from "binary.csv"', "E0100"),
        ('card from "text.xlsx"', "E0705"),
        ('card from "cards.ods"', "E0705"),
        ('crad from "text.xlsx"', "E0201"),
        ('replace card from "text.xlsx"', "E0206"),
    ],
)
def test_unusable_file_is_reported_at_its_line(write, line, code):
    path = write("game/deck.rules", f"{line}\n{RULES}define first_card = lost")
    Path("game/link.csv").symlink_to(Path(write("outside.csv", "name\na")).resolve())
    write("game/text.xlsx", "name\na")
    Path("game/binary.csv").write_bytes(as_xlsx(ROWS))
    found = only_fault(path)
    assert (found.file, found.line, found.code) == (path, 1, code)


def test_damaged_workbook_gives_a_diagnostic(game):
    whole, chance = as_xlsx(ROWS), random.Random(1)
    damaged = [whole[: chance.randrange(2, len(whole))] for _ in range(5)]
    damaged += [patched(whole, b"</row>", b"</wor>"), patched(whole, b"<v>4</v>", b"<v>four</v>")]
    for data in damaged:
        assert "damaged" in only_fault(game(data)).message


def test_limits(game, monkeypatch):
    padded = patched(as_xlsx(ROWS), b"<sheetData>", b"<sheetData>" + b" " * 50_000_000)
    assert "50 MB" in only_fault(game(padded)).message
    assert "2 MB" in only_fault(game("name,label\n" + f"a,{'x' * 100_000}\n" * 21)).message
    monkeypatch.setattr(contents, "MOST_CELLS", 4)
    for save in (as_csv, as_xlsx):
        bailli.load(game(save([["name", "label"], ["a", "A"]])))
        assert only_fault(game(save([["name", "label"], ["a", "A"], ["b"]]))).code == "E0901"


@pytest.mark.parametrize(
    ("names", "changes"),
    [("a b c", 0), ("a c", 1), ("x a y z b c w", 4), ("c a b", 1), ("x c b", 3)],
)
def test_variant_replaces_all_members(cli, write, game, names, changes):
    game("name\na\nb\nc")
    write("mine/new.csv", "\n".join(["name", *names.split()]))
    variant = write("mine/mine.rules", 'variant mine of "../deck.rules"\nreplace card from "new.csv"\n')
    assert [str(move) for move in bailli.load(variant).start().moves()] == [f"use {name}" for name in names.split()]
    assert len(json.loads(cli("diff", "deck", variant, "--json").out)["changes"]) == changes


def test_variants_with_sheets_stack(write, game):
    game("name,base_value\na,1\nb,2")
    write("new.csv", "name,base_value,tax\na,original + 4,7\nb,2,")
    write("taxed.rules", 'variant taxed of deck\nreplace card from "new.csv"\nchange kind card:\n  tax: number = 0\n')
    write("dear.rules", "variant dear of deck\nchange card b:\n  base_value = 9\n")
    state = bailli.load("deck", variants=["taxed", "dear"]).start()
    assert [state.evaluate(text) for text in ("a.base_value", "a.tax", "b.base_value")] == [5, 7, 9]


FRENCH = """
game marché
players 1
resource écus
kind étal:
  coût: bundle = 1 écus
  valeur: number = 0
  ouvert: flag = no
  effet: effect = nothing
étal from "étals.csv"
play: nothing
"""


def test_a_sheet_may_be_filled_in_french(write):
    write("étals.csv", "Nom;Libellé;COUT;Ouvert;Exemplaires;Remarques\nthé;Le thé;0;Oui;2;à revoir\npain;;2 écus;non;;")
    game = bailli.load(write("marché.rules", FRENCH))
    assert not [found for found in game.warnings if found.code == "W0701"]
    facts = "count(thé) == 2 and thé[1].coût == nothing and thé[1].ouvert and pain.coût == 2 écus and not pain.ouvert"
    assert game.start().evaluate(facts) is True


@pytest.mark.parametrize(
    ("title", "cell", "told"),
    [
        ("valeur", "environ 3", "the column `valeur` holds a whole number"),
        ("valeur", "3 €", "with no unit"),
        ("valeur", "N/A", "leave the cell empty"),
        ("coût", "2 écus, 1 écus", "`1 wood + 2 stone`"),
        ("effet", "+1 écus", "the column `effet` holds steps"),
        ("effet", "Gagnez 2 écus", "write `gain 2 écus`"),
    ],
)
def test_a_cell_of_prose_is_told_what_its_column_holds(write, title, cell, told):
    write("étals.csv", f"name;{title}\nthé;{cell}")
    with pytest.raises(bailli.RulesError) as refusal:
        bailli.load(write("marché.rules", FRENCH))
    (found,) = refusal.value.diagnostics
    assert (found.line, found.column) == (2, 2) and told in found.hint
