"""What the shipped games promise, and that the engine knows none of them."""

import re

import pytest

import bailli
from tests.support import ROOT, player_counts

GAME_WORDS = """
    caylus provost bailiff castle denier dungeon favour residence prestige charterstone charter influence
    florin jester landscape kuhn poker tic.?tac.?toe othello goofspiel breakthrough connect.?four hamlet
    chess euchre hanabi fens ferries allotment warden
    """.split()


@pytest.mark.parametrize("players", [1, 6])
def test_caylus_refuses_other_numbers_of_players(players):
    with pytest.raises(bailli.RulesError, match=f"caylus takes 2 to 5 players, not {players}"):
        bailli.load("caylus", players)


def test_caylus_is_for_two_to_five():
    assert list(player_counts("caylus")) == [2, 3, 4, 5]


# These name the size of card that printers call "poker".
CARD_SIZES = [ROOT / "bailli" / name for name in ("core/artwork.py", "cli/commands/print.py")]
CARD_SIZES += (ROOT / "bailli/documents/cards").glob("*.py")


def test_no_word_of_a_game_is_in_the_engine():
    word = re.compile(rf"(?<![a-z])({'|'.join(GAME_WORDS)})s?(?![a-z])", re.IGNORECASE)
    packages = [ROOT / package for package in ("bailli", "interpreter", "dsl")]
    files = [file for package in packages for file in package.rglob("*") if file.suffix in (".py", ".lark", ".js")]
    assert len(files) > 50
    assert not [
        f"{file.relative_to(ROOT)}:{number}: {line.strip()}"
        for file in files
        for number, line in enumerate(file.read_text(encoding="utf-8").splitlines(), 1)
        if word.search(line) and not (file in CARD_SIZES and word.search(line)[1].lower() == "poker")
    ]


def test_games_are_data_only():
    assert not list((ROOT / "games").rglob("*.py"))
