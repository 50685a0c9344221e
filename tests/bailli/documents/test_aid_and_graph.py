"""`bailli aid` and `bailli graph`."""

import re
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

import pytest

SVG = "{http://www.w3.org/2000/svg}"
MARKED_UP = """
    game odd "<script>alert(1)</script>"
    players 1
    resource coins
    board isle: graph:
      worth: number
    isle north "<img src=x> | [a](b) *c*": worth = 1
    isle south: worth = 2
    link north -> south
    play:
      each player: gain north.worth coins
    rank by me.coins
"""


def svg_texts(text):
    return [element.text for element in ElementTree.fromstring(text).iter(f"{SVG}text")]


def test_the_aid_of_caylus(cli):
    text = cli("aid", "caylus").out
    phases = ["Income", "Placement", "Special buildings", "Provost", "Road buildings", "Castle", "End of the turn"]
    assert re.findall(r"^### \d\\\. (.*)", text, re.MULTILINE) == phases
    assert "| Church | 1 stone + 1 cloth | 3 |  | you may pay 2 deniers for 3 points, or 4 deniers for 5 points" in text
    assert "| 0 | lose 4 points |\n| 1 | nothing |\n| 2 to 3 | take 1 royal favour |" in text
    assert "| Points line | gain 1 point (column 1), 2 points (column 2), " in text
    assert "1 point for every 4 deniers" in text
    assert "★" not in text
    assert set(re.findall(r"“([a-z ]+)”", text)) == {"dungeon count", "walls count", "towers count"}


def test_without_players_the_aid_holds_for_any_number(cli, write):
    write("g.rules", "game g\nplayers 2 to 4\nresource coins\nplay:\n  each player: gain (9 - count(players)) coins\n")
    assert "gain (9 \N{MINUS SIGN} the number of players) coins" in cli("aid", "g.rules").out
    assert "gain 6 coins" in cli("aid", "g.rules", "--players", 3).out


def test_a_new_member_marks_its_own_row_though_the_columns_shift(cli):
    marked = [line.split(" | ")[0] for line in cli("aid", "caylus_jeweller").out.splitlines() if "★" in line]
    assert marked[1:] == ["| ★ Jeweller"]


def test_a_value_that_a_variant_takes_away_is_marked(cli, write):
    write("free.rules", "variant free of hamlet\nchange building farm: cost = nothing\n")
    assert "| Farm | owned | ★ | 2 |" in cli("aid", "free.rules").out
    assert "## No longer\n\n- Buildings: Farm, Cost: 1 wood" in cli("aid", "free.rules", "--changed").out


def test_a_graph_tells_its_links_and_a_crop_that_is_looked_up(cli, write):
    rules = """game g\nplayers 1\nresource fruit: figs, pears\nboard lane: graph:\n  crop: fruit\n  var is_bare: flag
lane gate: crop = figs\nlane pond: crop = pears\nlink gate -- pond\nvar cart: lane = gate
play:\n  each player:\n    gain me.figs cart.crop\n    cart.is_bare = yes\n    cart = pond\n"""
    write("g.rules", rules)
    text = cli("aid", "g.rules").out
    assert "| Pond | gate | pears |" in text
    for step in ("as many of the cart's crop as your figs", "now on, the cart is bare", "ove the cart to pond"):
        assert step in text


def test_a_variant_marks_what_it_changes_and_nothing_else(cli, write):
    write("dear.rules", "variant dear of hamlet\nchange building farm: cost = 3 wood\n")
    marked = [line for line in cli("aid", "dear.rules").out.splitlines() if "★" in line]
    assert marked == ["★ marks what differs from Hamlet.", "| Farm | owned | ★ 3 wood | 2 | gain 2 wood or 1 stone |"]


def test_only_the_list_of_changes_names_what_a_variant_removes(cli):
    assert "Chapel of ease" not in cli("aid", "hamlet_winter").out
    assert "Chapel of ease" in cli("aid", "hamlet_winter", "--changed").out.partition("## No longer")[2]
    refused = cli("aid", "hamlet", "--changed")
    assert (refused.status, "hamlet is no variant" in refused.err) == (1, True)


def test_rule_text_stays_text(cli, write):
    write("odd.rules", MARKED_UP)
    assert cli("aid", "odd.rules", "-o", "odd.html").status == 0
    tags, texts, parser = [], [], HTMLParser()
    parser.handle_starttag, parser.handle_data = (lambda tag, _: tags.append(tag)), texts.append
    parser.feed(Path("odd.html").read_text(encoding="utf-8"))
    assert not {"script", "img", "a", "link"} & set(tags)
    assert "<script>alert(1)</script>" in texts
    assert r"| \<img src=x\> \| \[a\](b) \*c\* | 1 |" in cli("aid", "odd.rules").out
    assert "<img src=x> | [a](b) *c*" in svg_texts(cli("graph", "odd.rules").out)


def test_the_graph_has_each_space_and_link(cli, write):
    write("ring.rules", "game ring\nplayers 1\nboard path: track 4\nlink path[4] -> path[1]\nplay: end game\n")
    text = cli("graph", "ring.rules").out
    assert {"1", "2", "3", "4", "Path", "The game ends"} <= set(svg_texts(text))
    assert text.count("marker-end") == 4


@pytest.mark.parametrize(("command", "file"), [("aid", "a.md"), ("aid", "a.html"), ("graph", "a.svg")])
def test_a_file_is_replaced_only_when_asked(cli, write, command, file):
    write(file, "mine")
    refused = cli(command, "pig", "-o", file)
    assert (refused.status, "--force" in refused.err, Path(file).read_text()) == (1, True, "mine")
    assert cli(command, "pig", "-o", file, "--force").status == 0
    assert "Pig" in Path(file).read_text(encoding="utf-8")


@pytest.mark.parametrize("arguments", [("aid", "-o", "a.pdf"), ("graph", "-o", "a.png"), ("aid", "--language", "xx")])
def test_wrong_usage(cli, write, arguments):
    assert cli(*arguments, "pig").status == 2
    assert list(Path().iterdir()) == []


def test_a_game_that_nobody_can_win_says_so(cli, write):
    assert "Every game is a draw" in cli("aid", write("idle.rules", "game idle\nplayers 2\nplay: nothing\n")).out
