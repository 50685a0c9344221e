"""Every rule number that a game's files cite is explained in the RULES.md beside them."""

import re
from collections import Counter

import pytest

from tests.support import ROOT

FOLDERS = sorted({path.parent for parent in ("games", "examples") for path in (ROOT / parent).glob("*/*.rules")})

# A series, then a place in it: CAY-07, BEG-1, CHA-W12.
NUMBER = re.compile(r"\b([A-Z]{3}-[A-Z]?)(\d+)\b")
# An entry is a list item or a table row that opens with its number in bold, and goes on to say something.
ENTRY = re.compile(rf"^[-|] \*\*({NUMBER.pattern})\*\* [|† ]*[^|†\s]", re.MULTILINE)

# How many different numbers the scenarios of each game cite, at least. Finding fewer means that the search is broken.
CITED_AT_LEAST = {"caylus": 164, "charterstone": 93, "princes": 61}


def listed(folder):
    page = folder / "RULES.md"
    return [entry[1] for entry in ENTRY.finditer(page.read_text(encoding="utf-8"))] if page.exists() else []


def citations(folder, suffixes=(".play", ".rules", ".md")):
    """Each number with its place. A range cites only its ends, which is enough because no list has a gap."""
    for path in sorted(path for path in folder.rglob("*") if path.suffix in suffixes):
        for line_number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
            for number in NUMBER.finditer(line):
                yield number[0], f"{path.relative_to(folder).as_posix()}:{line_number}"


def unlisted(folder):
    known = set(listed(folder))
    return [f"{place}: {number}" for number, place in citations(folder) if number not in known]


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_every_cited_number_is_listed_beside_its_game(folder):
    assert unlisted(folder) == []


@pytest.mark.parametrize(("game", "least"), CITED_AT_LEAST.items())
def test_the_scenarios_citations_are_found(game, least):
    assert ROOT / "games" / game in FOLDERS
    assert len({number for number, _ in citations(ROOT / "games" / game, [".play"])}) >= least


@pytest.mark.parametrize("game", CITED_AT_LEAST)
def test_each_series_counts_from_one_with_no_gap_or_repeat(game):
    seen = Counter()
    for number in listed(ROOT / "games" / game):
        series, place = NUMBER.fullmatch(number).groups()
        seen[series] += 1
        assert int(place) == seen[series], number


@pytest.mark.parametrize("game", CITED_AT_LEAST)
def test_the_readme_links_to_the_list(game):
    assert "](RULES.md)" in (ROOT / "games" / game / "README.md").read_text(encoding="utf-8")


def test_a_number_with_no_entry_is_reported(tmp_path):
    (tmp_path / "scenarios").mkdir()
    (tmp_path / "scenarios/day.play").write_text('scenario "FAI-01 FAI-W01 FAI-02 a sale":\n', encoding="utf-8")
    (tmp_path / "fair.rules").write_text("game fair\nplayers 2  # FAI-03\n", encoding="utf-8")
    assert len(unlisted(tmp_path)) == 4

    # Neither a mention nor an empty entry explains a number.
    page = "- **FAI-01** † Sell an apple, as in FAI-02.\n- **FAI-03** †\n\n| **FAI-W01** | A sale |\n"
    (tmp_path / "RULES.md").write_text(page, encoding="utf-8")
    assert set(unlisted(tmp_path)) == {
        "RULES.md:1: FAI-02",
        "RULES.md:2: FAI-03",
        "fair.rules:2: FAI-03",
        "scenarios/day.play:1: FAI-02",
    }
