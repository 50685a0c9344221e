"""`check --fix` writes what has one reading, and nothing else."""

import codecs
import json
import unicodedata
from pathlib import Path

import pytest

from bailli.authoring import fixing
from dsl.diagnostics import Code, fault
from dsl.source import Span

HEAD = """game a
players 2
resource wood, stone, blé
var n: number
var ready: flag
var coats: number
var costs: number
var total: number
var totals: flag
zone pile: player
procedure rest: nothing
play:
  each player:
"""


def game(steps):
    return HEAD + "".join(f"    {line}\n" if line[0] != "|" else f"{line[1:]}\n" for line in steps.split("\n"))


def checked(cli, *arguments):
    return json.loads(cli("check", *arguments, "--json").out)


def errors(result):
    return [found for found in result["diagnostics"] if found["severity"] == "error"]


ONE_READING = {
    "gain 2 wod  # du bois": "gain 2 wood  # du bois",
    "gain 2 Ble": "gain 2 blé",
    "si moi.wood = 2: ready = vrai": "if me.wood == 2: ready = yes",
    "gian 2 wood": "gain 2 wood",
    "n = totl + 1": "n = total + 1",
    "ready = totalss": "ready = totals",
    "gagner 2 wood et 1 stone": "gain 2 wood + 1 stone",
    "gagner 2 wod et 1 sotne": "gain 2 wood + 1 stone",
    "gain n wood et n stone": "gain n wood + n stone",
    "gain 1 wood & 1 stone": "gain 1 wood + 1 stone",
    "gain 1 wood + 1 blé and 1 stone": "gain 1 wood + 1 blé + 1 stone",
    "gain 1 wood, 1 stone, 2 blé": "gain 1 wood + 1 stone + 2 blé",
    "gagne 2 de wood": "gain 2 wood",
    "draw 1 from top of pile into pile": "draw 1 from pile into pile",
    "gain wood 2": "gain 2 wood",
    "gain 2wood;": "gain 2 wood",
    "gain n - 1 wood + 1 stone": "gain (n - 1) wood + 1 stone",
    "if n > 1 et ready: nothing": "if n > 1 and ready: nothing",
    "if ready ou totals: say « pain et vin »": "if ready or totals: say « pain et vin »",
    "if ready or totals and n > 1: gain 1 wod": "if ready or totals and n > 1: gain 1 wood",
    "si pas ready alors faire rest": "if not ready: do rest",
    "si n = 2: rien": "if n == 2: nothing",
    "if n > 1 alors:\n  n = 0": "if n > 1:\n  n = 0",
    "if n≥2 && n <> 4: rest": "if n>=2 and n != 4: do rest",
    "if !ready: n++": "if not ready: n += 1",
    "if n == 1 or 2 or 3: nothing": "if n == 1 or n == 2 or n == 3: nothing",
    "if n > 1  # enough\n  n = 0": "if n > 1:  # enough\n  n = 0",
    "if ready then n = 0": "if ready: n = 0",
    "pour chaque p dans players: dire « tour »": "for each p in players: say « tour »",
    "choisir k parmi 1 à 6 au hasard": "pick k from 1 to 6 at random",
    "pick k from 1\N{EN DASH}6": "pick k from 1 to 6",
    "n = n \N{EN DASH} 1": "n = n - 1",
    "say 'l'hiver'": 'say "l\'hiver"',
    "n = len(pile": "n = count(pile)",
    "as pile(1): n = 2(n + 1)": "as pile[1]: n = 2 * (n + 1)",
    " n = 1\nn = 2\nn = 3": "n = 1\nn = 2\nn = 3",
    "n = 1\n n = 2\nn = 3": "n = 1\nn = 2\nn = 3",
    "n = 1\n  if ready:\n  n = 2": "n = 1\nif ready:\n  n = 2",
    "n = 1\n|\tn = 2\nn = 3": "n = 1\nn = 2\nn = 3",
    "n = 1\n| define goal = 3": "n = 1\n|define goal = 3",
}

# Each has the hint that it keeps.
LEFT_ALONE = {
    "n = cots": "did you mean `costs` or `coats`?",
    "gain 1 wool": "did you mean `wood`?",
    "gain 1 food": "did you mean `wood`?",
    "lose 1 wood + 1 stone\ngain 1 ston\ngain 2 ston\ngain 3 ston": "did you mean `stone`?",
    "n = redy + 1": "check its spelling, or declare it",
    "gain n + 1 wood": "put the whole amount in brackets: write `(n + 1) wood`, or give each term its resource",
    "gain 1 + 2 wood": "give each number its resource, as in `1 wood + 2 stone`",
    "gain stone": "say how many, as in `1 stone`",
    "n = (n + 1 * 2": "add the missing `)`",
    "if n != 1 or 2: nothing": "to compare with several values, list them, as in `n in [1, 2]` or `n not in [1, 2]`",
    "if n = ready: nothing": "`==` compares two values of one type, and `=` sets a value",
    "if n = unheard_of: nothing": "to compare two values, write `==`",
    "if ready xor totals: nothing": "did you mean `or`?",
    "if ready: o rest": "did you mean `do`?",
    "fin": "a block ends where its indentation does; `end game` ends the game",
    "if ready:\n  n = 1\n n = 2": "start it with 4 spaces, or start it with 6 spaces",
    "if ready:\n  if totals:\n    n = 1\n else:\n    n = 2": "start it with 6 spaces, or start it with 4 spaces",
    "if ready:\n  let coat = 2\n  n = coat\nn = coat": "did you mean `coats`?",
    "gain 1 store": "did you mean `stone`?",
    "gagner 1 wood ou 1 stone et 1 blé": "write `gain 1 wood or 1 stone + 1 blé`",
    "if ready ou totals and n > 1: n = 0": "write `if ready or totals and n > 1: n = 0`",
    "if ready: n = 1\n  n = 2": (
        "start it with 4 spaces; if it belongs to the `:` above, start a new line after that `:`"
    ),
    "if ready:\nn = 1": "indent the lines that belong to it; a block with no steps yet holds the word `nothing`",
}


@pytest.mark.parametrize("steps", ONE_READING)
def test_a_slip_with_one_reading_is_fixed(steps, cli, write):
    result = checked(cli, write("a.rules", game(steps)), "--fix")
    assert Path("a.rules").read_text(encoding="utf-8") == game(ONE_READING[steps])
    assert result["fixed"] and not errors(result)


@pytest.mark.parametrize("steps", LEFT_ALONE)
def test_any_other_is_left_alone(steps, cli, write):
    result = checked(cli, write("a.rules", game(steps)), "--fix")
    assert Path("a.rules").read_text(encoding="utf-8") == game(steps)
    assert (result["fixed"], errors(result)[0]["hint"]) == ([], LEFT_ALONE[steps])


def test_the_error_is_on_the_line_that_is_the_odd_one_out(cli, write):
    (found,) = errors(checked(cli, write("a.rules", game(" n = 1\nn = 2\nn = 3"))))
    assert (found["line"], found["hint"]) == (14, "start it with 4 spaces")


def test_a_var_does_not_follow_its_neighbour_out_of_a_block(cli, write):
    text = game("nothing") + "each player has:\n  var bid: number\nvar stake: number\n  var debt: number\n"
    result = checked(cli, write("a.rules", text), "--fix")
    assert (result["fixed"], [found["code"] for found in errors(result)]) == ([], ["E0102"])


def test_a_parameter_of_another_action_is_no_slip(cli, write):
    text = game("n = coat") + "action wear(coat: 1 to 3): n = coat\n"
    result = checked(cli, write("a.rules", text), "--fix")
    assert (result["fixed"], [found["hint"] for found in errors(result)]) == ([], ["did you mean `coats`?"])


def test_a_sum_of_the_only_resource_has_one_reading(cli, write):
    text = "game a\nplayers 2\nresource points\nplay:\n  each player: gain me.seat + 2 * me.seat points\n"
    assert cli("check", write("a.rules", text), "--fix").status == 0
    assert "gain (me.seat + 2 * me.seat) points\n" in Path("a.rules").read_text(encoding="utf-8")


def test_it_tells_each_change_and_then_what_is_left(cli, write):
    status, out, _ = cli("check", write("a.rules", game("if n = 1: gain 1 wod\ngain 1 silver")), "--fix")
    assert out.startswith(
        "a.rules:14: fixed E0101\n  -     if n = 1: gain 1 wod\n  +     if n == 1: gain 1 wood\n\n"
        "a.rules:15:12: error[E0201]: unknown resource `silver`"
    )
    assert (status, out.splitlines()[-1]) == (1, "a.rules: 1 line fixed; 1 error")


def test_without_the_flag_nothing_is_written(cli, write):
    assert "fixed" not in checked(cli, write("a.rules", game("gain 1 wod")))
    assert Path("a.rules").read_text(encoding="utf-8") == game("gain 1 wod")


@pytest.mark.parametrize(
    "more",
    ["joueurs 2 à 4", "thresholds toll:\n  0: 4 wood\n  1+: lose 1 wood", "var scorenumber = 0\nsetup: score = 1"],
)
def test_a_fix_that_causes_an_error_on_another_line_is_not_kept(more, cli, write):
    result = checked(cli, write("a.rules", f"{game('nothing')}{more}\n"), "--fix")
    assert (result["fixed"], len(errors(result))) == ([], 1)


def test_more_errors_than_one_check_reports(cli, write, monkeypatch):
    monkeypatch.setattr("dsl.limits.DIAGNOSTICS", 10)
    result = checked(cli, write("a.rules", game("gain 1 wood" + "\ngain 1 Wood" * 25)), "--fix")
    assert (len(result["fixed"]), errors(result)) == (25, [])


@pytest.mark.parametrize(
    ("mark", "encoding", "line_end", "form"),
    [
        (codecs.BOM_UTF8, "utf-8", "\r\n", "NFD"),
        (b"", "utf-8", "\r", "NFC"),
        (codecs.BOM_UTF16_LE, "utf-16-le", "\r\n", "NFD"),
        (codecs.BOM_UTF16_BE, "utf-16-be", "\n", "NFC"),
        (b"", "cp1252", "\r\n", "NFC"),
    ],
)
def test_only_the_faulty_bytes_change(mark, encoding, line_end, form, cli, write):
    def saved(header, steps):
        text = game(steps).replace("game a", header).rstrip().replace("\n", line_end)
        return mark + unicodedata.normalize(form, text).encode(encoding)

    file = Path(write("a.rules", ""))
    file.write_bytes(saved('jeu a "Été"', "gagner 1 blé et  1 wod + 2 blé # été\t"))
    file.chmod(0o640)
    assert cli("check", file, "--fix").status == 0
    assert file.read_bytes() == saved('game a "Été"', "gain 1 blé + 1 wood + 2 blé # été\t")
    assert (file.stat().st_mode & 0o777, [*Path().iterdir()]) == (0o640, [file])


def test_a_part_and_a_variant_are_fixed_where_they_stand(cli, write):
    write("a.rules", 'game a\nplayers 2\ninclude "parts/b.rules"\nkind tile: price: number = 1\ntile farm\ntile mill\n')
    write("parts/b.rules", 'play: say "{farm.pric}"\n')
    write("v.rules", "variante v de a\nchange tiel farm:\n  price: 2\nremove mill\n")
    fixed = checked(cli, "v.rules", "--fix")["fixed"]
    assert Path("v.rules").read_text() == "variant v of a\nchange tile farm:\n  price = 2\nremove tile mill\n"
    assert {
        "file": str(Path("parts/b.rules")),
        "line": 1,
        "code": "E0203",
        "old": 'play: say "{farm.pric}"',
        "new": 'play: say "{farm.price}"',
    } in fixed


def test_a_block_in_french_is_not_taken_for_a_member(cli, write):
    french = "après rest:\n  chaque joueur:\n    si me.wood ≥ 3 et pas ready alors gagner 1 blé\n"
    assert cli("check", write("a.rules", game("do rest") + french), "--fix").status == 0
    english = "after rest:\n  each player:\n    if me.wood >= 3 and not ready: gain 1 blé\n"
    assert Path("a.rules").read_text(encoding="utf-8") == game("do rest") + english


def test_a_read_only_file_is_left_and_the_error_says_so(cli, write):
    Path(write("a.rules", game("gain 1 wod"))).chmod(0o444)
    (found,) = errors(checked(cli, "a.rules", "--fix"))
    assert found["notes"] == ["`--fix` did not change the file: it is read-only"]
    assert "wod" in Path("a.rules").read_text(encoding="utf-8")


def test_a_shipped_game_is_left(cli, write, monkeypatch):
    monkeypatch.setattr(fixing, "games_folder", lambda: Path("games"))
    (found,) = errors(checked(cli, write("games/a/a.rules", game("gain 1 wod")), "--fix"))
    assert found["notes"] == ["`--fix` did not change the file: it belongs to a shipped game"]


def test_a_sheet_is_left(cli, write):
    write("tiles.csv", "name,cost\nfarm,1 wod\n")
    text = game("nothing") + 'kind tile: cost: bundle\ntile from "tiles.csv"\n'
    result = checked(cli, write("a.rules", text), "--fix")
    assert (result["fixed"], len(errors(result)), Path("tiles.csv").read_text()) == ([], 1, "name,cost\nfarm,1 wod\n")


def test_a_file_that_cannot_be_written_is_not_called_fixed(cli, write, monkeypatch):
    def refuse(path, *_, **__):
        raise fault(Span(path), Code.UNWRITABLE, "the disk is full")

    monkeypatch.setattr(fixing, "write_whole", refuse)
    result = checked(cli, write("a.rules", game("gain 1 wod")), "--fix")
    assert (result["fixed"], [found["code"] for found in errors(result)]) == ([], ["E0106", "E0201"])


def test_an_edit_made_meanwhile_is_not_overwritten(cli, write, monkeypatch):
    def while_the_author_saves(*arguments, real=fixing.try_fixes):
        write("a.rules", game("gain 5 stone"))
        return real(*arguments)

    monkeypatch.setattr(fixing, "try_fixes", while_the_author_saves)
    (found,) = errors(checked(cli, write("a.rules", game("gain 1 wod")), "--fix"))
    assert found["message"] == "a.rules changed while it was being fixed"
    assert Path("a.rules").read_text(encoding="utf-8") == game("gain 5 stone")


def test_sarif_has_the_fix_at_the_columns_of_the_file(cli, write):
    write("a.rules", unicodedata.normalize("NFD", game("gain 1 blé + 1 wod")))
    (result,) = json.loads(cli("check", "a.rules", "--sarif").out)["runs"][0]["results"]
    ((change,),) = (fix["artifactChanges"] for fix in result["fixes"])
    region = {"startLine": 14, "startColumn": 21, "endLine": 14, "endColumn": 24}
    assert change["replacements"] == [{"deletedRegion": region, "insertedContent": {"text": "wood"}}]
