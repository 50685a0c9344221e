"""A save opens under the rules that it was played with, whatever has become of their files."""

import json
import ntpath
import pickle
import shutil
from pathlib import Path, PureWindowsPath

import openpyxl
import pytest

import bailli
from bailli.core import shipped
from tests.support import HARVEST, finished, played, whole

STALLS = """
    game fair
    players 1
    resource points
    kind stall:
      visit: effect
    stall from {}
    action visit(s: stall): do s.visit
    play:
      each player: choose visit
    rank by me.points
    """


@pytest.fixture
def save(write):
    """Of a game that p1 leads by 3 to 2, and whose rules were then changed so that p2 would."""
    state = played(bailli.load(write("mine/harvest.rules", HARVEST)).start(), "farm", "fish")
    write("mine/harvest.rules", HARVEST.replace("gain 3", "gain 1"))
    return write("elsewhere/saved.play", state.dump())


def text_of(path):
    return Path(path).read_text(encoding="utf-8")


def scores(cli, *arguments):
    return json.loads(cli("run", *arguments, "--json").out)["scores"]


def test_what_such_a_save_says(write):
    rules = "game tiny\nplayers 1\n\naction go: nothing  # | and (\nplay:\n\teach player: choose go\n"
    lines = played(bailli.load(write("tiny.rules", rules)).start(), "go").dump().splitlines()
    assert lines[:2] == ["format 2", f'game "{Path("tiny.rules").absolute()}"']
    assert lines[3:] == [
        *("players p1", "seed 0", 'file "tiny.rules":', "  | game tiny", "  | players 1", "  |"),
        *("  | action go: nothing  # | and (", "  | play:", "  | \teach player: choose go", "", "p1: go"),
    ]


def test_the_files_on_disk_are_used_only_when_asked_for(cli, save):
    assert (scores(cli, save), scores(cli, save, "--current-rules")) == ([3, 2], [1, 2])
    assert "--current-rules" in cli("run", save).err
    assert "1 saved game ran under older rules" in cli("test", save).out
    assert "W0801" in cli("test", save, "--current-rules").out
    game = bailli.load("mine/harvest.rules")
    assert game.restore(text_of(save)).scores() == [3, 2]
    assert game.restore(text_of(save), allow_changed_rules=True).scores() == [1, 2]


def test_without_its_rules_line_a_save_is_a_scenario_that_follows_its_file(cli, write, save):
    lines = text_of(save).splitlines(keepends=True)
    assert scores(cli, write("scenario.play", "".join(lines[:2] + lines[3:]))) == [1, 2]


@pytest.mark.parametrize("fate", ["deleted", "faulty", "renamed inside"])
def test_whatever_becomes_of_the_files(cli, write, save, fate):
    text = text_of(save)
    if fate == "deleted":
        shutil.rmtree("mine")
    else:
        write("mine/harvest.rules", "game (" if fate == "faulty" else HARVEST.replace("game harvest", "game crops"))
    assert scores(cli, save) == [3, 2]
    state = bailli.restore(text)
    assert state.dump() == pickle.loads(pickle.dumps(state)).dump() == text
    assert played(state, "farm", "farm").scores() == [6, 5]
    for game in ([], ["mine/harvest.rules"]):
        outcome = cli("play", *game, "--resume", save, "--bots", "first", "--save", "on.play", "--force")
        assert (outcome.status, scores(cli, "on.play")) == (0, [6, 5])


def test_play_goes_on_under_the_files_if_asked_to(cli, save):
    arguments = "--resume", save, "--bots", "first", "--save", "on.play", "--current-rules"
    assert "The rules have changed" in cli("play", *arguments).out
    assert scores(cli, "on.play") == [2, 3]


def test_coverage_is_of_the_files_on_disk(cli, save):
    coverage = json.loads(cli("test", save, "--coverage", "--json").out)["coverage"]
    assert (coverage["rules"], coverage["percent"]) == (2, 100)
    Path(save).write_text(text_of(save) + "expect players[1].points == 3\n", encoding="utf-8")
    result = json.loads(cli("test", save, "--coverage", "--json").out)
    assert (result["passed"], result["coverage"]["percent"]) == (1, 0)


@pytest.mark.parametrize("base", ["../base/harvest.rules", "{}/base/harvest.rules"], ids=["relative", "absolute"])
@pytest.mark.parametrize("part", ["parts/v.rules", "../house/parts/v.rules", "{}/house/parts/v.rules"])
def test_files_in_several_folders_however_they_name_each_other(write, tmp_path, base, part):
    write("base/harvest.rules", HARVEST)
    write("house/parts/v.rules", "after farm: gain 10 points\n")
    write("house/v.rules", f'variant v of "{base.format(tmp_path)}"\ninclude "{part.format(tmp_path)}"\n')
    write("other/v.rules", "variant w of harvest\nafter fish: gain 100 points\n")
    save = played(bailli.load("house/v.rules", variants=["other/v.rules"]).start(), "farm", "fish").dump()
    for folder in ("base", "house", "other"):
        shutil.rmtree(folder)
    state = pickle.loads(pickle.dumps(bailli.restore(save)))
    assert (state.scores(), state.dump()) == ([13, 102], save)


def test_a_variant_carries_only_itself_and_is_not_misled_by_a_namesake_of_its_base(cli, write):
    state = finished(bailli.load(write("v.rules", "variant v of hamlet\nchange option rounds = 1\n")).start())
    assert [line for line in state.dump().splitlines() if line.startswith("file ")] == ['file "v.rules":']
    write("hamlet.rules", HARVEST.replace("game harvest", "game hamlet"))
    plain = finished(bailli.load("hamlet").start())
    for saved in (state, plain):
        assert scores(cli, write("saved.play", saved.dump())) == saved.scores()


@pytest.mark.parametrize("sheet", ['"s.csv"', '"s.xlsx"', '"s.xlsx" sheet "Étals"', '"{}/s.xlsx"'])
def test_a_sheet_is_carried_as_the_cells_that_were_read_and_no_notes(write, tmp_path, sheet):
    effect = 'if me.points == 0:\n  say "a, ""b"""\n  gain 4 points'.replace('""', '\\"')
    rows = [["My private title"], ["Notes", "Name", "Label", "Visit"], ["private note", "well", "=puits", effect]]
    book = openpyxl.Workbook()
    book.active["A1"] = "A private tab"
    tab = book.create_sheet("Étals")
    for row in rows:
        tab.append(row)
    tab["C3"].data_type = "s"
    book.save("s.xlsx")
    write("s.csv", "".join(";".join('"' + cell.replace('"', '""') + '"' for cell in row) + "\n" for row in rows))
    state = played(bailli.load(write("fair.rules", STALLS.format(sheet.format(tmp_path)))).start(), "visit well")
    for name in ("s.csv", "s.xlsx", "fair.rules"):
        Path(name).unlink()
    restored = pickle.loads(pickle.dumps(bailli.restore(state.dump())))
    assert (restored.scores(), whole(restored), restored.dump()) == ([4], whole(state), state.dump())
    assert "private" not in state.dump()


@pytest.mark.parametrize(
    "resaved",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("\n", " \n").encode(),
        lambda text: text.replace("\n  |", "\n\t|").encode(),
    ],
    ids=["Notepad", "UTF-16", "trailing spaces", "tabs"],
)
def test_a_save_survives_an_editor_and_the_formatter(cli, save, resaved):
    Path(save).write_bytes(resaved(text_of(save)))
    assert scores(cli, save) == [3, 2]
    assert (cli("fmt", save).status, scores(cli, save)) == (0, [3, 2])


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("gain 3", "gain 4", "saved.play:3:1: error[E0804]: the files that this save carries are not those"),
        ("gain 3 points", "gain 3 pints", "harvest.rules:4:21: error[E0201]"),
        ('file "harvest', 'file "other', "saved.play:2:6: error[E0804]: this save does not carry"),
        ('file "harvest', 'file "../harvest', "cannot lead out of the save"),
        ('file "harvest.rules":', 'file "harvest.rules":\nfile "harvest.rules":', "is carried twice"),
    ],
)
def test_a_damaged_save_is_refused(cli, write, save, old, new, said):
    outcome = cli("run", write(save, text_of(save).replace(old, new)))
    assert (outcome.status, said in outcome.err) == (1, True)


@pytest.mark.parametrize("line", ['include "{}"', 'include "../secret.rules"', 'variant harvest of "{}"'])
def test_a_strangers_save_reads_nothing_from_the_disk(write, save, line):
    secret = Path(write("secret.rules", "my secret words\n")).absolute()
    text = text_of(save).replace("  | game harvest", f"  | {line.format(secret)}")
    with pytest.raises(bailli.RulesError) as raised:
        bailli.restore(text)
    assert "secret.rules" in str(raised.value)
    assert "my secret words" not in str(raised.value)


def test_a_strangers_rules_meet_the_limits_of_any_rules(save):
    with pytest.raises(bailli.RulesError, match="larger than the limit of 2 MB"):
        bailli.restore(text_of(save).replace("  | players 2", "  | players 2 #" + "x" * 2_000_000))


def test_names_for_files_on_two_drives(monkeypatch):
    monkeypatch.setattr(shipped, "PurePath", PureWindowsPath)
    monkeypatch.setattr(shipped, "os", type("windows", (), {"path": ntpath}))
    paths = [r"C:\Jeux\base.rules", r"D:\v.rules", r"C:\bailli\games\pig\pig.rules"]
    names = shipped.portable_names(paths, {"pig": paths[-1]})
    assert [names[path] for path in paths] == ["C/Jeux/base.rules", "D/v.rules", "<shipped>/pig/pig.rules"]


def test_a_save_from_windows_opens_here(cli, write, save):
    lines = text_of(save).splitlines(keepends=True)
    lines[1] = 'game "C:\\\\Users\\\\zoé\\\\Jeux\\\\harvest.rules"\n'
    assert scores(cli, write(save, "".join(lines))) == [3, 2]
