"""The rows and the report."""

import csv
import re
import shutil
from html.parser import HTMLParser
from pathlib import Path

import pytest


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.links, self.texts = [], [], []
        self.feed(Path(path).read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.links += [value for name, value in attributes if name.endswith(("href", "src"))]

    def handle_data(self, data):
        self.texts.append(data)


def test_a_report_stands_alone_and_shows_text_as_text(study, write):
    write("loud.rules", 'variant loud "<script>alert(1)</script>" of crown\n')
    study("simulate", "loud.rules", "--games", 40, "--report", "r.html")
    page = Page("r.html")
    assert page.tags.count("svg") == 5 and "script" not in page.tags
    assert all(link.startswith("#") for link in page.links)
    assert not re.search(r"https?:|url\((?!#)", Path("r.html").read_text(encoding="utf-8"))
    assert "<script>alert(1)</script>" in page.texts
    assert page.texts.count("<b>$\\frac$ & crown</b>") == 2  # in a plot, and in its table
    assert "Prize never used: relic." in page.texts


@pytest.mark.parametrize(("values", "heading"), [("0,3", "Who wins"), ("0..3", "From version to version")])
def test_a_report_of_a_comparison_tells_the_changes(study, values, heading):
    study("compare", "dice.rules", "--sweep", f"bonus={values}", "--games", 100, "--report", "r.html")
    assert heading in Page("r.html").texts
    assert any(text.startswith("Wins from 1st in turn order rose") for text in Page("r.html").texts)


def test_a_report_shows_how_the_rules_differ_as_text(study, write):
    write("told.rules", 'variant told of dice\nreplace action throw:\n  say "</pre><script>"\n')
    study("compare", "dice.rules", "told.rules", "--games", 2, "--most-decisions", 1, "--report", "r.html")
    page = Page("r.html")
    assert "script" not in page.tags
    assert any(text.startswith("changed action throw") and "</pre><script>" in text for text in page.texts)


def test_a_report_of_no_finished_game_says_so(study):
    study("simulate", "dice.rules", "--games", 2, "--most-decisions", 1, "--report", "r.html")
    assert "No game finished, so there is nothing to measure." in Page("r.html").texts


def test_rows_hold_no_formula_and_agree_with_the_summary(study):
    shutil.copy("dice.rules", "=1+1.rules")
    found = study("simulate", "=1+1.rules", "--games", 50, "--rows", "r.csv")
    rows = list(csv.DictReader(Path("r.csv").read_text().splitlines()))
    assert {row["version"] for row in rows} == {"'=1+1"}
    assert [sum(row["winner"] == seat for row in rows) for seat in ("p1", "p2")] == found["wins"]
    assert sum(int(row["score_p2"]) for row in rows) / 50 == found["mean_scores"][1]


@pytest.mark.parametrize(("option", "name"), [("--rows", "mine.csv"), ("--report", "mine.html")])
def test_a_file_is_replaced_only_by_force(cli, write, option, name):
    write(name, "mine")
    arguments = "simulate", "dice.rules", "--games", 1, option, name
    refused = cli(*arguments)
    assert (refused.status, Path(name).read_text()) == (1, "mine") and "--force" in refused.err
    assert cli(*arguments, "--force").status == 0
    assert Path(name).read_text(encoding="utf-8") != "mine" and not list(Path().glob(".*"))
