import csv
import io
import re
import shutil
from pathlib import Path

import openpyxl
import pytest

import bailli
from bailli.core.shipped import games_folder
from dsl.syntax.texts import quoted

HEAD = """
game deck
players 1
resource coins
kind card:
  name: number = 0
  value: number = 0
  others: list of card = []
  use(n: number): effect = nothing
  var stock: number = 1
action use(c: card): do c.use(1)
play:
  each player: choose use
"""
AWKWARD = """
card a times 2:
  name = 7
  value = (1 +   # a comment
    2) * -3
  others = (c for c in card where c.name > 0)
  use(k): gain k coins
  after use(c) if c == this: gain 1 coins
card b "007":
  value = -count(card)
  stock = -2
  use(n):
  \tif n > 0:
  \t\t# a comment
  \t\tsay "a, \\"b\\"; #{n}"
  \tgain 1 coins
card c:
  use = b.use
card d before b
"""
LABELS = ["=1+1", "+1", "-x", "@home", "'=1", "''+", "'tis", "#REF!", "TRUE", "é\tè"]
SUFFIXES = [".csv", ".tsv", ".xlsx"]


def read_back(cli, write, members, suffix):
    outcome = cli("export", write("written.rules", HEAD + members), "card", "-o", f"cards{suffix}")
    assert outcome.status == 0, outcome.err
    return cli("diff", "written.rules", write("read.rules", f'{HEAD}card from "cards{suffix}"\n'))


def test_caylus_comes_back_the_same(cli, write):
    shutil.copytree(games_folder() / "caylus", "copy", ignore=shutil.ignore_patterns("scenarios"))
    assert cli("export", "caylus", "building", "-o", "copy/buildings.csv").status == 0
    for file in Path("copy").glob("*.rules"):
        file.write_text(re.sub(r"^building .*\n(?: .*\n)*", "", file.read_text("utf-8"), flags=re.MULTILINE), "utf-8")
    with open("copy/caylus.rules", "a", encoding="utf-8") as main:
        main.write('building from "buildings.csv"\n')
    assert cli("diff", "caylus", "copy/caylus.rules").out == "no changes\n"
    original, copy = (bailli.load(game, players=3, backend="python") for game in ("caylus", "copy/caylus.rules"))
    assert copy.playouts(10, seed=1) == original.playouts(10, seed=1)


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_awkward_members_come_back_the_same(cli, write, suffix):
    assert read_back(cli, write, AWKWARD, suffix).out == "no changes\n"
    assert cli("export", "read.rules", "card").out == cli("export", "written.rules", "card").out


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_text_never_becomes_a_formula(cli, write, suffix):
    members = "".join(f"card c{n} {quoted(label)}: value = -abs(1)\n" for n, label in enumerate(LABELS))
    assert read_back(cli, write, members, suffix).out == "no changes\n"
    if suffix == ".xlsx":
        cells = [cell for row in openpyxl.load_workbook("cards.xlsx").active for cell in row if cell.value]
        assert {cell.data_type for cell in cells} == {"s"} and "=1+1" in [cell.value for cell in cells]
    else:
        text = Path(f"cards{suffix}").read_text("utf-8-sig")
        cells = [cell for row in csv.reader(io.StringIO(text), delimiter=",\t"[suffix == ".tsv"]) for cell in row]
        assert "'=1+1" in cells and not [cell for cell in cells if cell.startswith(tuple("=+-@"))]


def test_standard_output(cli, write):
    game = write("deck.rules", HEAD + 'card a "A, b":\n  value = -2\n  use:\n    gain 1 coins\n    stop\ncard b\n')
    assert cli("export", game, "card").out == (
        'member name,label,name,value,others,use\na,"A, b",,-2,,"gain 1 coins\nstop"\nb,,,,,\n'
    )


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("change card a: value = original + 1", "`original`"),
        ("change action x: pay 1 coins", "adds to `x`"),
        ("remove action x", "removal of `x`"),
        ('card b " b"', "a space at an end"),
        ('card b "\x1b[2J"', "control characters"),
        (f'card b "{"x" * 40_000}"', "32,767"),
    ],
    ids=lambda text: ascii(text[:20]),
)
def test_what_a_sheet_cannot_hold_is_said(cli, write, line, said):
    write("deck.rules", HEAD + "card a:\n  use:\n    choose:\n      x: nothing\n      y: nothing\n")
    outcome = cli("export", write("mine.rules", f"variant mine of deck\n{line}\n"), "card", "-o", "cards.csv")
    assert outcome.status == 1 and outcome.err.startswith("mine.rules:2:") and said in outcome.err
    assert not Path("cards.csv").exists()


def test_file_is_replaced_only_when_asked(cli, write):
    write("tiles.csv", "precious")
    refused = cli("export", "hamlet", "building", "-o", "tiles.csv")
    assert refused.status == 1 and "--force" in refused.err and Path("tiles.csv").read_text() == "precious"
    assert cli("export", "hamlet", "building", "-o", "tiles.csv", "--force").status == 0
    assert Path("tiles.csv").read_text() == cli("export", "hamlet", "building").out
    assert [path.name for path in Path().iterdir()] == ["tiles.csv"]


@pytest.mark.parametrize(
    ("arguments", "status", "said"),
    [
        (["bilding"], 1, "did you mean `building`"),
        (["road"], 1, "not a kind with members written out"),
        (["building", "-o", "tiles.ods"], 2, ".xlsx"),
        (["building", "-o", "nowhere/tiles.csv"], 1, "cannot write"),
    ],
)
def test_wrong_request(cli, write, arguments, status, said):
    outcome = cli("export", "hamlet", *arguments)
    assert outcome.status == status and said in outcome.err
