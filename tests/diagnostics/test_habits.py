"""One slip gives one error, on its own line, that says what to write."""

import pytest

PRELUDE = "resource wood, stone\nvar n: number\nzone pile: player\nprocedure rest: nothing\n"

STEPS = {
    "if n = 2: nothing": "write `==`",
    "n == 2": "write `=`",
    "if n => 2: nothing": "write `>=`",
    "if n <> 2: nothing": "write `!=`",
    "if n === 2: nothing": "write `==`",
    "if n ≥ 2: nothing": "write `>=`",
    "if n is 2: nothing": "did you mean `==`",
    "if n > 1 && n < 3: nothing": "write `and`",
    "if n > 1 || n < 3: nothing": "write `or`",
    "if !(n > 1): nothing": "write `not`",
    "if n > 1 et n < 3: nothing": "did you mean `and`",
    "if 1 < n < 3: nothing": "two values at a time",
    "if n 2: nothing": "`:`",
    "if me me: nothing": "side by side",
    "if true: nothing": "write `yes`",
    "if False: nothing": "write `no`",
    "if vrai: nothing": "write `yes`",
    "si n > 1: nothing": "did you mean `if`",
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
    "players 2-4": "`to`",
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
    assert found["line"] == 5 + ("prise" in text)
    assert DECLARATIONS[text] in told(found)


def test_a_kind_that_looks_like_a_misspelt_word_is_not_blamed(check):
    (found,) = check("resource wood\nkind faction\nfaction red:\n  gain 1 wood")
    assert found["line"] == 4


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
