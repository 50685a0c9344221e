"""Hints, and what is drawn with and without them."""

import itertools
import math
import re
from pathlib import Path

import pytest

import bailli
import bailli.web
from bailli.core.artwork import ARTWORK
from bailli.core.public import inner_game
from bailli.scene.graph_layout import laid_out
from bailli.scene.palette import Palette
from bailli.scene.panels import Scene
from dsl.looks import HINTS
from tests.support import DATA

ORCHARD = (DATA / "orchard.rules").read_text(encoding="utf-8")
PACKAGE = Path(bailli.web.__file__).parent


def static(name):
    return (PACKAGE / "static" / name).read_text(encoding="utf-8")


@pytest.fixture
def spaces(write):
    """Of the orchard with these lines added, by name."""

    def drawn(more, language="en"):
        game = bailli.load(write("orchard.rules", ORCHARD + more))
        (panel,) = Scene(Palette(inner_game(game), language), game.start().view(0)).drawn()["panels"]
        return {space["key"].partition(":")[2]: space for space in panel["spaces"]}

    return drawn


@pytest.mark.parametrize(
    ("line", "column", "said"),
    [
        ('aples: colour "#fff"', 3, "did you mean `apples`?"),
        ('apples: color "#fff"', 11, "did you mean `colour`?"),
        ('apples: colour "url(x)"', 18, "3 or 6 hexadecimal digits"),
        ("apples: shape blob", 17, "unknown shape `blob`"),
        ("pond: picture towr", 17, "did you mean `tower`?"),
        ("pond: place 1", 9, "too few values"),
        ("glade: width 13", 10, "from 1 to 12"),
        ("glade: show frut", 15, "did you mean `fruit`?"),
        ("apples: columns 3", 3, "`columns` is for a board or kind, and `apples` is not one"),
        ("gather: at apples", 14, "`at` names a board, var or zone, and `apples` is not one"),
    ],
)
def test_a_faulty_hint_is_reported(line, column, said, write):
    with pytest.raises(bailli.RulesError) as raised:
        bailli.load(write("orchard.rules", f"{ORCHARD}looks:\n  {line}\n"))
    (found,) = raised.value.diagnostics
    assert (found.column, said in str(found)) == (column, True)


def test_hints_do_not_change_the_rules_fingerprint(write):
    texts = ORCHARD, f"{ORCHARD}looks:\n  glade: width 6\n"
    (line,) = {bailli.load(write("orchard.rules", text)).start().dump().splitlines()[2] for text in texts}
    assert line.startswith("rules ")


def test_labels_translate_the_texts_of_hints(spaces):
    more = 'looks:\n  pond: says "Wet"\nlabels fr:\n  "Wet" = "Humide"\n'
    assert [spaces(more, language)["pond"]["brief"] for language in ("en", "fr")] == [["Wet"], ["Humide"]]


def test_a_member_with_no_place_follows_the_one_before_it(spaces):
    drawn = spaces("looks:\n  glade: columns 3\n  gate: place 2 1\n  barn: place 3 1\n")
    places = {name: (space["x"], space["y"]) for name, space in drawn.items()}
    assert places == {"gate": (2, 1), "pond": (1, 2), "hill": (2, 2), "barn": (3, 1)}


def test_a_card_tells_its_triggers(spaces):
    well = spaces("glade well:\n  fruit = 0\n  after gather: gain 1 apples\nlink barn -> well\n")["well"]
    assert re.search("gather.*gain 1 apple", " ".join(well["words"]))


def test_no_link_of_a_small_map_runs_under_a_space():
    links = ((1, 2), (1, 3), (1, 4), (2, 4), (2, 5), (3, 6), (4, 5), (5, 7), (6, 7))
    places = laid_out(tuple(range(1, 8)), links)
    assert len(set(places.values())) == 7
    for (a, b), space in itertools.product(links, places):
        (ax, ay), (bx, by), (x, y) = places[a], places[b], places[space]
        along = [(ax + (bx - ax) * step / 20, ay + (by - ay) * step / 20) for step in range(21)]
        assert space in (a, b) or all(max(abs(px - x), abs(py - y)) > 0.35 for px, py in along)


@pytest.mark.parametrize("length", [4, 7, 40])
def test_a_track_that_loops_is_drawn_as_a_circuit(length, write):
    rules = f"game loop\nplayers 1\nboard lap: track {length}\nlink lap[{length}] -> lap[1]\nplay: nothing\n"
    game = bailli.load(write("loop.rules", rules))
    (panel,) = Scene(Palette(inner_game(game), "en"), game.start().view(0)).drawn()["panels"]
    assert len({(space["x"], space["y"]) for space in panel["spaces"]}) == len(panel["links"]) == length
    assert max(math.dist(link["from"], link["to"]) for link in panel["links"]) < 1.5


def test_the_page_and_the_manual_know_every_shape_picture_and_hint():
    assert re.findall(r"^  (\w+): \{", static("tokens.js"), re.MULTILINE) == ARTWORK["shape"]
    assert re.findall(r'id="picture-(\w+)"', static("../../scene/artwork/pictures.svg")) == ARTWORK["picture"]
    manual = (PACKAGE.parents[1] / "docs" / "table.md").read_text(encoding="utf-8")
    words = (*itertools.chain(*ARTWORK.values()), *HINTS)
    assert [word for word in words if not re.search(f"`{word}[` ]", manual)] == []


def favour_captions(game):
    panels = Scene(Palette(inner_game(game), "en"), game.start().view(0)).drawn()["panels"]
    rows = next(panel["rows"] for panel in panels if panel["type"] == "scale")
    return {row["title"]: [step["caption"] for step in row["steps"]] for row in rows}


def test_captions_from_a_define_follow_a_variant(write):
    assert favour_captions(bailli.load("caylus"))["Deniers"] == ["", "3¢", "4¢", "5¢", "6¢", "7¢"]
    amounts = "[13 deniers, 14 deniers, 15 deniers, 1 gold + 1 deniers, 17 deniers]"
    write("rich.rules", f"variant rich of caylus\nreplace define deniers_by_column = {amounts}\n")
    assert favour_captions(bailli.load("rich.rules"))["Deniers"] == ["", "13¢", "14¢", "15¢", "1¢ 1◆", "17¢"]


def test_captions_cannot_come_from_a_define_that_changes_in_play(write):
    write("odd.rules", "variant odd of caylus\nlooks:\n  deniers_line: captions open_columns\n")
    with pytest.raises(bailli.RulesError, match="names a constant, and `open_columns` is not one"):
        bailli.load("odd.rules")
