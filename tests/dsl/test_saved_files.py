"""Rules and playthroughs mean the same however an editor or a word processor saved them."""

import json
import re
import unicodedata
from pathlib import Path

import pytest

import bailli

RULES = """\
game forêt "La forêt d'été"
players 2
resource bûches
include "règles du tour.rules"
action couper(n: 1 to 2):
  require n > me.bûches else "déjà assez"  # trop
  gain n bûches
rank by me.bûches
"""
PART = """\
play:
  each player:
    choose couper
    say "{me} a coupé: {me.bûches}"
"""
PLAY = """\
game forêt
players Zoé, Noël
scenario "l'été":
  Zoé: couper 1
  given:
    Noël.bûches = 1
  refuse Noël: couper 1 because "déjà"
  Noël: couper 2
  expect Noël wins
"""


def outside_texts(pattern, replacement):
    return lambda text: re.sub(f'(".*?")|{pattern}', lambda match: match[1] or replacement, text)


def quoted(opening, closing):
    return lambda text: re.sub('"(.*?)"', rf"{opening}\1{closing}", text)


FORMS = {
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16, big end first": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "UTF-16 with no mark": lambda text: text.encode("utf-16-le"),
    "Windows-1252": lambda text: text.encode("cp1252"),
    "Windows-1252 with curly quotes": lambda text: quoted("“", "”")(text).encode("cp1252"),
    "tabs": lambda text: text.replace("  ", "\t"),
    "indents of one": lambda text: text.replace("  ", " "),
    "indents of three": lambda text: text.replace("  ", "   "),
    "no last newline": str.rstrip,
    "trailing spaces": lambda text: text.replace("\n", " \t\xa0\n"),
    "non-breaking spaces": outside_texts(" ", "\xa0"),
    "a space before the colon": outside_texts(":", " :"),
    "a narrow space before the colon": outside_texts(":", "\u202f:"),
    "curly quotes": quoted("“", "”"),
    "guillemets": quoted("«", "»"),
    "guillemets with spaces": quoted("«\xa0", "\xa0»"),
    "decomposed accents": lambda text: unicodedata.normalize("NFD", text),
}


def save(folder, form=str, name_form="NFC"):
    folder.mkdir()
    for name, text in {"forêt.rules": RULES, "règles du tour.rules": PART, "été 1.play": PLAY}.items():
        saved = form(text)
        path = folder / unicodedata.normalize(name_form, name)
        path.write_bytes(saved if isinstance(saved, bytes) else saved.encode())
    return path


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_same_game_and_playthrough(form, cli, tmp_path):
    plain, other = save(tmp_path / "plain"), save(tmp_path / "mes jeux d'été", FORMS[form])
    assert plain.read_bytes() != other.read_bytes()
    status, out, err = cli("run", other)
    assert (status, err.count("warning["), err.count("[W0102]")) == (0, *[3 * ("1252" in form)] * 2)
    assert "Noël a coupé: 3" in out
    assert out == cli("run", plain).out
    games = [bailli.load(path.with_name("forêt.rules")) for path in (plain, other)]
    assert games[1].title == "La forêt d'été"
    # A save holds the rules' fingerprint, so this shows that no form counts as a change of rules.
    assert list(map(str, games[1].restore(games[0].start().dump()).moves())) == ["couper 1", "couper 2"]


@pytest.mark.parametrize(
    ("slip", "cause"),
    [
        (("\n  gain", "\n\tgain"), "both tabs and spaces"),
        (("gain n bûches", "gain n Bûches"), "Capital and small letters differ"),
        (('"déjà assez"', '“déjà assez"'), "quotes around this text do not match"),
        (("gain n bûches", "gain n buches"), "did you mean `bûches`?"),
    ],
)
def test_an_ambiguous_form_is_named(slip, cause, cli, tmp_path):
    rules = save(tmp_path / "game", lambda text: text.replace(*slip)).with_name("forêt.rules")
    (found,) = json.loads(cli("check", rules, "--json").out)["diagnostics"]
    assert cause in f"{found['message']} {found['hint']}"


@pytest.mark.parametrize("slip", [("Zoé: couper", "zoe: couper"), ("Zoé: couper", "Zoé: COUPER")])
def test_a_move_may_differ_in_case_and_accents(slip, cli, tmp_path):
    assert cli("run", save(tmp_path / "game", lambda text: text.replace(*slip))) == cli("run", save(tmp_path / "plain"))


def test_a_keyword_that_differs_only_in_case_is_told_so(cli, tmp_path):
    status, out, err = cli("run", save(tmp_path / "game", lambda text: text.replace("expect", "Expect")))
    assert status == 1
    assert "Capital and small letters differ" in out + err


def test_file_names_with_decomposed_accents_are_found(cli, tmp_path):
    assert cli("test", save(tmp_path / "game", name_form="NFD")).status == 0


@pytest.mark.parametrize("slip", [("règles du", "Règles du"), ("game forêt\n", "game Forêt\n")])
def test_a_file_name_that_differs_only_in_case_is_told_so(slip, cli, tmp_path):
    play = save(tmp_path / "game", lambda text: text.replace(*slip))
    status, out, err = cli("run", play)
    disk_ignores_case = Path(play.with_name("FORÊT.rules")).exists()
    assert status == 0 if disk_ignores_case else "capital and small letters differ" in (out + err).lower()
