import json
import os
import random
import re
from pathlib import Path

import pytest

import bailli
from dsl.diagnostics import Faulty, Report
from dsl.formatter import formatted
from dsl.source import Texts
from dsl.syntax.parser import parse_rules, parse_script
from tests.support import ROOT

UNTIDY, TIDY = "game  g\nplayers 2\nplay :\n\tnothing", "game g\nplayers 2\nplay:\n  nothing\n"

RULES = {
    "operators": ("define x=( a+b )*-c/ - 2>=d . e [ 1,2 ]", "define x = (a + b) * -c / -2 >= d.e[1, 2]"),
    "subtraction": ("define x = a -1 - -b", "define x = a - 1 - -b"),
    "calls and keywords": (
        "play:\n  if not(a)and f (b):gain(n+1)wood",
        "play:\n  if not (a) and f(b): gain (n + 1) wood",
    ),
    "keywords as names": ("play: move [1]=draw -1", "play: move[1] = draw - 1"),
    "optional types": ("var x [ player ] : card ? =none", "var x[player]: card? = none"),
    "rows": ("thresholds t:\n - 1 to 0->-2\n 1 +->3", "thresholds t:\n  -1 to 0 -> -2\n  1+ -> 3"),
    "links": ("link a->b - - r[n-1]--c", "link a -> b -- r[n - 1] -- c"),
    "quotes": ("game g «\xa0Été »\nplay: say “a  {b}”", 'game g "Été"\nplay: say "a  {b}"'),
    "quotes that need an escape": ('game g «a "b"»', 'game g «a "b"»'),
    "blank lines": ("\n\nplayers 2\n\n \n\n\nenum a: b\n\nenum c: d\n\n", "players 2\n\n\nenum a: b\n\nenum c: d"),
    "brackets": (
        "define x = (\na + f(\n        b,\n # why\n   c\n   )\n      )",
        "define x = (\n  a + f(\n    b,\n    # why\n    c\n  )\n)",
    ),
    "a comment close to its code": ("play:\n      stop #why  ", "play:\n  stop  #why"),
    "a comment set apart": ("enum a:b        # why", "enum a: b       # why"),
    "aligned comments": (
        "enum a:b,c # one\nenum d:e   # two\n           # more",
        "enum a: b, c  # one\nenum d: e     # two\n              # more",
    ),
    "comments in blocks": (
        "play:\n# first\n    if a:\n        stop\n        # inner\n    # outer\n# next\nsetup: stop\n",
        "play:\n  # first\n  if a:\n    stop\n    # inner\n  # outer\n# next\nsetup: stop",
    ),
    "only a comment": ("   # alone", "# alone"),
}


@pytest.mark.parametrize(("written", "canonical"), RULES.values(), ids=RULES)
def test_layout(written, canonical):
    assert formatted(written, "g.rules") == canonical + "\n"
    assert formatted(canonical + "\n", "g.rules") == canonical + "\n"


def test_arguments_of_a_move_stand_apart_from_its_name():
    written = 'red:bid-1\nrefuse red :gain(n)wood because"x"\nscenario "s":red:take[a] [1]\n'
    canonical = 'red: bid -1\nrefuse red: gain (n) wood because "x"\nscenario "s": red: take [a][1]\n'
    assert formatted(written, "g.play") == canonical


def test_every_shipped_and_example_file_is_canonical(cli):
    status, out, err = cli("fmt", "--check", "--json", ROOT / "games", ROOT / "examples", ROOT / "bailli")
    result = json.loads(out)
    assert (status, result["changed"], result["diagnostics"], err) == (0, [], [], "")
    assert len(result["unchanged"]) > 100


def scrambled(text, rng):
    """Another indent, other quotes, and spaces wherever they change nothing."""
    indent, lines = rng.choice(["\t", " ", "    "]), []
    for line in text.split("\n"):
        code = line.lstrip()
        margin = indent * ((len(line) - len(code)) // 2)
        if "#" not in code:
            parts = re.split(r'("[^"]*")', code)
            parts[::2] = [
                re.sub(r"(?<=.)(?=[ ,:()\[\].])", lambda _: rng.choice(["", " ", "\xa0"]), p) for p in parts[::2]
            ]
            parts[1::2] = [rng.choice(['"{}"', "“{}”", "« {} »"]).format(part[1:-1]) for part in parts[1::2]]
            code = "".join(parts)
        lines.append(line if "#" in code and not margin else margin + code + rng.choice(["", "  "]))
    return rng.choice(["\n", "\r\n", "\r"]).join(lines)


@pytest.mark.parametrize("file", ["hamlet.rules", "hamlet_winter.rules", "hamlet.play"])
@pytest.mark.parametrize("seed", range(3))
def test_a_scrambled_file_comes_back_with_the_same_tree(file, seed):
    text = (ROOT / "games" / "hamlet" / file).read_text(encoding="utf-8")
    messy = scrambled(text, random.Random(seed))
    parse = parse_script if file.endswith(".play") else parse_rules
    trees = [parse(re.sub(r"\r\n?", "\n", t), file, Report(Texts())).to_json(spans=False) for t in (messy, text)]
    assert messy != text and trees[0] == trees[1]
    assert formatted(messy, file) == text


def test_comments_settle_in_one_pass_wherever_they_stand():
    rng = random.Random(1)
    code = ["play:", "    if a:", "        x=(", " 1+", "  2)", "    stop", "setup:", "\tstop"]
    for _ in range(100):
        lines = []
        for line in code:
            lines.append(line + rng.choice(["", " # a", "  # b", " " * (14 - len(line)) + "# c"]))
            lines += rng.choices(["", "# d", "    # e", " " * 14 + "# f"], k=rng.randrange(3))
        once = formatted("\n".join(lines), "g.rules")
        assert formatted(once, "g.rules") == once
        assert re.findall("#.*", once) == re.findall("#.*", "\n".join(lines))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_becomes_utf_8_and_keeps_its_fingerprint_and_permissions(cli, write, encoding):
    path = Path(write("é.rules", ""))
    path.write_bytes(UNTIDY.replace("g\n", "g « Forêt »\n", 1).replace("\n", "\r\n").encode(encoding))
    path.chmod(0o640)
    fingerprint = bailli.load(path).start().dump().splitlines()[2]
    status, out, err = cli("fmt", path)
    assert (status, out) == (0, "formatted é.rules\n1 file formatted, 0 unchanged\n")
    assert "W0102" in err if encoding == "cp1252" else not err
    assert path.read_bytes() == TIDY.replace("g\n", 'g "Forêt"\n', 1).encode()
    assert (path.stat().st_mode & 0o777, os.listdir()) == (0o640, ["é.rules"])
    assert bailli.load(path).start().dump().splitlines()[2] == fingerprint


def test_check_writes_nothing(cli, write):
    write("a/untidy.rules", UNTIDY), write("a/b/tidy.rules", TIDY), write("a/.old/x.rules", UNTIDY)
    assert cli("fmt", "--check", "a", "a/untidy.rules") == (
        1,
        "would format a/untidy.rules\n1 file to format, 1 unchanged\n",
        "",
    )
    assert Path("a/untidy.rules").read_text() == UNTIDY


def test_a_faulty_file_is_left_alone_and_the_others_are_formatted(cli, write):
    write("a.rules", faulty := "play  :\n  gain +\nenum  a b\n"), write("b.rules", UNTIDY)
    status, out, _ = cli("fmt", ".", "--json")
    result = json.loads(out)
    assert (status, result["changed"]) == (1, ["b.rules"])
    assert [(d["file"], d["line"]) for d in result["diagnostics"]] == [("a.rules", 2), ("a.rules", 3)]
    assert (Path("a.rules").read_text(), Path("b.rules").read_text()) == (faulty, TIDY)


def test_a_link_stays_a_link(cli, write):
    os.symlink(write("real.rules", UNTIDY), "link.rules")
    assert cli("fmt", "link.rules").status == 0
    assert Path("link.rules").is_symlink() and Path("real.rules").read_text() == TIDY


@pytest.mark.parametrize(
    ("path", "reason"),
    [("gone.rules", "no such file"), ("notes/a.txt", "must end in .rules or .play"), ("notes", "no .rules or .play")],
)
def test_what_is_not_a_source_file_is_an_error(cli, write, path, reason):
    write("notes/a.txt", UNTIDY)
    status, _, err = cli("fmt", path)
    assert status == 1 and reason in err


def test_a_layout_that_changed_the_meaning_would_be_refused(monkeypatch):
    monkeypatch.setattr("dsl.formatter.laid_out", lambda *_: "players 3\n")
    with pytest.raises(Faulty, match="would change the meaning"):
        formatted("players 2\n", "g.rules")
