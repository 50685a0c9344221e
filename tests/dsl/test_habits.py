"""One slip gives one error, on its own line, that says what to write."""

from pathlib import Path

import pytest

PRELUDE = "resource wood, stone\nvar n: number\nzone pile: player\nprocedure rest: nothing\n"

STEPS = {
    "if n = 2: nothing": "write `==`",
    "n == 2": "write `=`",
    "if n => 2: nothing": "write `>=`",
    "if n <> 2: nothing": "write `!=`",
    "if n === 2: nothing": "write `==`",
    "if n ≥ 2: nothing": "write `>=`",
    "if n is 2: nothing": "write `if n == 2: nothing`",
    "if n > 1 && n < 3: nothing": "write `and`",
    "if n > 1 || n < 3: nothing": "write `or`",
    "if !(n > 1): nothing": "write `not`",
    "if n > 1 et n < 3: nothing": "write `if n > 1 and n < 3: nothing`",
    "if 1 < n < 3: nothing": "two values at a time",
    "if n 2: nothing": "`:`",
    "if me me: nothing": "side by side",
    "if true: nothing": "write `yes`",
    "if False: nothing": "write `no`",
    "if vrai: nothing": "write `yes`",
    "si n > 1 alors gagner 2 wood": "write `if n > 1: gain 2 wood`",
    "répéter 3 fois: perdre 1 wood": "write `repeat 3 times: lose 1 wood`",
    "pour chaque p dans players: dire « tour »": "write `for each p in players: say « tour »`",
    "if n ≠ 1 or 2: nothing": "`!=`",
    "draw 1 from top of pile": "`draw` takes from the top, as in",
    "if n is not 2: nothing": "write `if n != 2: nothing`",
    "me gains 2 wood": "write `gain 2 wood`",
    "gain 2 wood.": "write `gain 2 wood`",
    "- gain 2 wood": "write `gain 2 wood`",
    "put me into pile": "write `put me in pile`",
    "pick k in 1 to 6 at random": "write `pick k from 1 to 6 at random`",
    "n = count(p for p in players if p == me)": "write `n = count(p for p in players where p == me)`",
    "gain 2 wood from bank": "such a line reads `gain 2 wood + 1 stone`",
    "as me: draw 2 from pile": "such a line reads `draw 2 from deck into me.hand`",
    "chop 2 wood": "no step starts with `chop`",
    "gain 1 wood if n > 1": "the condition comes first",
    "gain 1 wood for each p in players": "the loop comes first",
    "if me has 2 wood: nothing": "me.wood >= 2",
    "let k = 1d6": "at random",
    "gain deux wood": "write `2`",
    "gain 2 wood and stone": "write `+`",
    "gain 2 wood to next(me)": "lose 2 wood to",
    "me.stone += 2 stone": "write `2` alone",
    "if stone > 2: nothing": "`me.stone`",
    "if 2 stone: nothing": "write `me.stone >= 2`",
    "if n == 1 or 2: nothing": "`or n == 2`",
    "n = sum(p.wood for p in player)": "write `players`",
    "n = pile.size": "`count(pile)`",
    "as next player: nothing": "`next(me)`",
    "as p1: nothing": "write `players[1]`",
    "as 2: nothing": "`players[2]`",
    "pick k from 1-6": "write `to`",
    "pick k from 1 to 6 randomly": "write `at random`",
    "draw 2 cards from pile into pile": "the number alone",
    "n = 2(n + 1)": "write `*`",
    "If n > 1: nothing": "Capital and small letters differ",
    "if n > 1\n      nothing": "a `:` is missing",
    "if n > 1 then gain 1 wood": "no `then`",
    "if n > 1: nothing\n    else\n      nothing": "a `:` is missing",
    "if n > 1: nothing\n    elif n > 0: nothing\n    else: nothing": "write `else if`",
    "while n < 3: n += 1": "repeat until",
    "for p in players: nothing": "for each x in",
    "for each p in players wehre p == me: nothing": "did you mean `where`",
    "for each k in 1..3: nothing": "1 to 6",
    "repeat 3: nothing": "times",
    "take truns: nothing": "did you mean `turns`",
    "as me: if n > 1: nothing": "a line of its own",
    "n++": "+= 1",
    "n *= 2": "x = x * 2",
    "n = 1;": "line of its own",
    "n = 1 // why": "starts with `#`",
    "n = len(pile)": "write `count`",
    "n = (1 + 2))": "closes nothing",
    "var m: number = 1": "`let`",
    "gain 2wood": "write `2 wood`",
    "gain stone": "`1 stone`",
    "gain wood 2": "amount comes first",
    "gain 1.5 wood": "numbers are whole",
    "gain 1 wood, 1 stone": "with `+`",
    "gain 1 wood and 1 stone": "write `+`",
    "gain 2 Wood": "Capital and small letters differ",
    "gian 2 wood": "did you mean `gain`",
    "rest": "`do rest`",
    "rest()": "`do rest`",
    "say 'hello'": "double quotes",
    'say “hello"': "do not match",
    'say "hello (again': "never closed",
    'print("hello")': "write `say",
    "return": "`stop`",
    "let in = 2": "`in` is a reserved word",
    "pick each from players": "`each` is a reserved word",
    "\x1b[31mnothing": "colour code",
    "gain 2\u200b wood": "zero width space",
}

DECLARATIONS = {
    "acton chop:\n  gain 1 wood": "did you mean `action`",
    "acton chop: gain 1 wood": "did you mean `action`",
    "phaze turn:\n  n = 1": "did you mean `phase`",
    "Action chop:\n  gain 1 wood": "Capital and small letters differ",
    "def chop():\n  gain 1 wood": "`procedure`",
    "resouce iron, gold": "did you mean `resource`",
    "action chop\n  gain 1 wood": "a `:` is missing",
    "kind card\n  price: number": "a `:` is missing",
    "action chop wood: nothing": "one word",
    "action 2nd: nothing": "cannot start with a digit",
    "action if(k: 1 to 2): nothing": "`if` is a reserved word",
    "var score = 0": "needs a type",
    "var score: int": "write `number`",
    "players 2-4": "write `players 2 to 4`",
    "joueurs 2 à 4": "write `players 2 to 4`",
    "resources: iron and gold": "such a line reads `resource wood, stone`",
    "resource: iron, gold": "write `resource iron, gold`",
    "enum couleur:\n  rouge\n  vert": "such a line reads `enum colour: red, green, blue`",
    "Les règles du jeu": "not a declaration",
    "rounds = 4": "`define goal = 10`",
    "option rounds = 4": "`option rounds: number = 3`",
    "var round: 1": "`number = 1`",
    "var title: text": "no type for texts",
    "board field: grid 3x3": "write `3 by 3`",
    "kind card: price: number\ncard king: price: 3": "write `card king: price = 3`",
    "thresholds bonus: 0+: 1": "write `thresholds bonus: 0+ -> 1`",
    "after action rest: nothing": "write `after rest: nothing`",
    "setup: n = price of king\nkind card: price: number = 1\ncard queen": "write `king.price`",
    "after play: nothing": "`before scoring:`",
    "setup: n = ete\ndefine été = 1": "did you mean `été`? Accents count.",
    "setup: choose chop\naction chop: gain 1 wood": "`each player:`",
    'include "cards.csv"': 'write `KIND from "cards.csv"`',
    "gain 2 wood": "indent it",
    "var each: number\nphase a: each += 1\nphase b: n = each + 1": "`each` is a reserved word",
    "var scoer: number\nphase a: score += 1\nphase b: n = score": "did you mean `score`",
    "kind card:\n  prise: number\ncard ace: price = 1\ncard two: price = 2": "did you mean `price`",
    "action mark(z: 1 to 3):\n  n = c\n  n += c": "did you mean `c`",
    "resource\nphase a: n = me.iron": "a name",
}


def told(found):
    return f"{found['message']} {found['hint']}"


@pytest.mark.parametrize("step", STEPS)
def test_a_slip_in_a_step(step, check):
    (found,) = check(f"{PRELUDE}play:\n  each player:\n    {step}\n    n = 0")
    assert found["line"] == 7 + ("\n    el" in step)
    assert STEPS[step] in told(found)


@pytest.mark.parametrize("text", DECLARATIONS)
def test_a_slip_in_a_declaration(text, check):
    (found,) = check(PRELUDE + text)
    assert found["line"] == 5 + ("prise" in text or "card king" in text)
    assert DECLARATIONS[text] in told(found)


def test_a_kind_that_looks_like_a_misspelt_word_is_not_blamed(check):
    (found,) = check("resource wood\nkind faction\nfaction red:\n  gain 1 wood")
    assert found["line"] == 4


def test_non_before_a_value_is_not(check):
    step = "  si non fini et n > 1: nothing\n"
    found = check(f"{PRELUDE}var fini: flag\nsetup:\n{step}play:\n{step}")
    assert [error["hint"] for error in found] == ["write `if not fini and n > 1: nothing`"] * 2


@pytest.mark.parametrize(
    ("name", "meant"),
    [
        ("market", "`neutral_market` or `wood_market`"),
        ("farm", "`neutral_farm`, `food_farm`, `cloth_farm` or `stone_farm`"),
    ],
)
def test_part_of_a_name_gets_the_names_that_have_it(name, meant, cli, write):
    text = f"variant v of caylus\nchange building {name}: points = 1\n"
    assert f"hint: did you mean {meant}?\n" in cli("check", write("v.rules", text), "--fix").out
    assert Path("v.rules").read_text(encoding="utf-8") == text


def test_a_name_used_once_is_blamed_where_it_is_used(check):
    (found,) = check("var score: number\nsetup: scoer += 1")
    assert (found["line"], found["hint"]) == (2, "did you mean `score`?")


def test_several_slips_in_one_block_are_all_reported(check):
    found = check("""
        var n: number
        play:
          if n = 1:
            n = 2
          else: n = 3
          repeat 2 times:
            n++
          n = 4
          n = 5;
    """)
    assert [error["line"] for error in found] == [3, 7, 9]


def test_brackets_past_the_limit_are_one_error(check):
    def nested(depth):
        return f'setup: say "{{n + later}}"\ndefine n = {"(" * depth}1{")" * depth}\ndefine later = 1'

    assert check(nested(64)) == []
    assert [(found["line"], found["code"]) for found in check(nested(65))] == [(2, "E0901")]


def test_a_space_beyond_its_board_is_called_that(check):
    (found,) = check("board road: track 5\nvar at: road = road[6]")
    assert found["message"] == "`road[6]` is beyond the ends of `road`"


def test_a_variant_that_changes_the_type_of_a_define_is_blamed(cli, write):
    write("a.rules", 'game a\nplayers 2\ndefine is_long = no\nplay:\n  if is_long: say "a"\n  if is_long: say "b"')
    out = cli("check", write("b.rules", "variant b of a\nreplace define is_long = 7")).out
    assert out.startswith("b.rules:2:26: error[E0301]") and out.endswith("1 error\n")


VARIANTS = {
    "variante b de a\nchange option rounds = 4": "write `variant b of a`",
    "game b of a\nchange option rounds = 4": "write `variant b of a`",
    "variant b\nchange option rounds = 4": "of my_game",
    "game a\nchange option rounds = 4": "start it with `variant NAME of GAME`",
    "variant b of a\nchange option rounds: 4": "write `change option rounds = 4`",
    "variant b of a\nchange farm: price = 2": "`change card king: price = 2`",
    "variant b of a\nchange phase day:\n  if no: stop\n  if yes: stop": "write `replace`",
    "variant b of a\nchange phase day: rounds = 1": "write `replace`",
    "variant b of a\nchange tile farm: price += 1": "`price = original + 1`",
    "variant b of a\nadd tile mill:\n  price = 1": "write `tile mill:`",
    "variant b of a\nremove farm": "write `remove tile farm`",
}


@pytest.mark.parametrize("text", VARIANTS)
def test_a_slip_in_a_variant(text, cli, write):
    base = "game a\nplayers 2\noption rounds: number = 3\nkind tile: price: number = 1\ntile farm\n"
    write("a.rules", base + "phase day: nothing\nplay: do day")
    out = cli("check", write("b.rules", text)).out
    assert VARIANTS[text] in out and out.endswith("b.rules: 1 error\n")


@pytest.mark.parametrize(
    ("opening", "sort"), [(rb"{\rtf1\ansi game a}", "rich text"), (b"PK\x03\x04\x14\0", "a word processor")]
)
def test_a_document_is_told_from_plain_text(opening, sort, cli, write):
    Path(path := write("a.rules", "")).write_bytes(opening)
    assert f"cannot read a.rules: it is {sort}" in cli("check", path).out


SCRIPT_STEPS = {
    "p1 rest": "put a `:` before `rest`",
    "p1.wood = 3": "write `given:` before this",
    "assert p1.wood == 0": "write `expect p1.wood == 0`",
    "expect wood == 0": "`me.wood`",
    "expect p1 to play": "`expect p1 to move`",
    "expect p1 has 3 wood": "such a line reads `expect p1.wood == 2`",
    "start day": "such a line reads `start at harvest`",
    "given:\n  move p1": "such a line reads `move c from",
}


@pytest.mark.parametrize("step", SCRIPT_STEPS)
def test_a_slip_in_a_playthrough(step, cli, write):
    write("a.rules", "game a\nplayers 2\nresource wood\naction rest: nothing\nplay:\n  each player: choose rest")
    _, out, err = cli("test", write("a.play", f"game a\n{step}\n"))
    assert SCRIPT_STEPS[step] in out + err and (out + err).count("error[") == 1


@pytest.mark.parametrize("collection", ["pile", "players"])
def test_positions_count_from_one(collection, check):
    (found,) = check(f'zone pile: player\nplay:\n  clear pile\n  as {collection}[0]: say "{{me}}"')
    assert (found["code"], found["line"]) == ("W0301", 4) and "count from 1" in found["hint"]


def test_et_before_an_amount_of_gold_in_french_adds(cli, write):
    write("tiles.csv", "name,cost\ntower,2 pierres et 1 or\n")
    rules = 'game g\nplayers 2\nresource stone, gold\nkind tile:\n  cost: bundle\ntile from "tiles.csv"\n'
    labels = 'labels fr:\n  stone = "pierre", "pierres"\n  gold = "or"\n'
    shown = cli("check", write("g.rules", f"{rules}play:\n  each player: gain tower.cost\n{labels}")).out
    assert "2 pierres + 1 or`" in shown


@pytest.mark.parametrize(
    ("lines", "hint"),
    [
        ("stratégie s:\n  never rest", "did you mean `strategy`?"),
        ("strategy s:\n  jamais rest", "`never"),
        ("strategy s:\n  prefer rest by", "such a line reads `never rest`"),
        ("automa bob", "such a line reads `automa rival plays builder`"),
        ("automa bob joue s", "write `automa bob plays s`"),
        ("teams me.seat % 2", "teams by me.seat % 2`"),
        ("team by me.seat", "did you mean `teams`?"),
        ("one teams", "such a line reads `one team`"),
        ("repetitions ignoring n", "write `repetitions ignore n`"),
        ("kind card\ncard for each a in 1 to 2 and b in 1 to 2", "put a comma between them"),
        ("action give(some in 2 from players): nothing", "`cards in 2 of me.hand`"),
        ("setup:\n  end game lost by me", "name those who win instead"),
        ('setup:\n  say to me "hello"', "the text comes first"),
        ("setup:\n  each player: lose game", "`end game lost`"),
    ],
)
def test_a_slip_in_a_line_about_teams_or_strategies_gets_its_form(lines, hint, check):
    (found,) = check(f"{lines}\naction rest: nothing\nplay:\n  each player: choose rest")
    assert hint in found["hint"]
