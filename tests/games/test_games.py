"""What holds for every shipped game and every example game. This is where their scenarios run."""

import re

import pytest

from tests.support import ROOT

GAMES = sorted(path for path in (ROOT / "games").iterdir() if path.is_dir())
EXAMPLE_GAMES = sorted({path.parent for path in (ROOT / "examples").glob("*/*.rules")})
WHOLE_GAMES = sorted((ROOT / "examples").glob("*.play"))


def read(paths):
    return "\n".join(path.read_text(encoding="utf-8") for path in sorted(paths))


@pytest.mark.parametrize("folder", [*GAMES, *EXAMPLE_GAMES], ids=lambda folder: folder.name)
def test_scenarios_pass_and_reach_every_rule_and_all_data(cli, folder):
    # Coverage counts only what some scenario names, so a variant without one would go unnoticed.
    declared = re.findall(r"^(?:game|variant) (\w+)", read(folder.glob("*.rules")), re.MULTILINE)
    named = re.findall(r"^game (\w+)", read(folder.rglob("*.play")), re.MULTILINE)
    assert set(declared) == set(named)
    outcome = cli("test", folder, "--data", "--fail-under", 100)
    assert outcome.status == 0, outcome.out + outcome.err


@pytest.mark.parametrize("file", WHOLE_GAMES, ids=lambda file: file.stem)
def test_the_whole_games_of_the_examples_end_as_they_say(cli, file):
    assert re.search(r"^expect \w+ wins$", read([file]), re.MULTILINE)
    assert cli("test", file).out == "1 passed, 0 failed\n"


IN_FRENCH = ["caylus", "charterstone", "princes", "chess", "dots_and_boxes", "hearts", "euchre", "hanabi", "late_frost"]
IN_FRENCH += ["fens", "ferries", "allotments"]


@pytest.mark.parametrize("game", IN_FRENCH)
def test_every_message_and_shown_name_is_in_french(game):
    """A variant is held to this too, with the labels of its own file."""
    blocks = re.split(r"^(?=[a-z])", read((ROOT / "games" / game).glob("*.rules")), flags=re.MULTILINE)
    french = "".join(block for block in blocks if block.startswith("labels fr:"))
    rules = "".join(block for block in blocks if not block.startswith("labels "))

    kinds = "|".join(re.findall(r"^(?:kind|board) (\w+)", rules, re.MULTILINE))
    declaring = rf"game|variant|option|board|phase|action|(?: *private | *hidden | *)(?:var|zone)|{kinds}"
    names = re.findall(rf"^(?:{declaring}) (?!from |for each )(\w+)\b(?!.* for each )", rules, re.MULTILINE)
    for members in re.findall(r"^(?:resource|enum) (?:\w+: )?(\w+(?:, \w+)*)", rules, re.MULTILINE):
        names += members.split(", ")
    messages = re.findall(r'\b(?:say|else|invariant) ("[^"]*")', rules)
    messages += re.findall(r'^\w.*("[^"]*") for each ', rules, re.MULTILINE)
    assert len(names) > 5 and messages
    assert [key for key in (*messages, *names) if f"\n  {key} = " not in french] == []
