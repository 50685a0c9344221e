"""The catalogues against the phrases in the source, and a language that is added as one file."""

import ast
from pathlib import Path

import pytest
from babel.messages.extract import extract_from_dir
from babel.messages.pofile import read_po
from typer.testing import CliRunner

from bailli import IllegalMove
from bailli.core.moves import Notation
from bailli.core.public import inner_state
from interpreter import catalogue
from interpreter.catalogue import as_tuple, catalogue_for, keeps_blanks
from interpreter.engine import Machine
from interpreter.locales.__main__ import update
from tests.support import DATA, ROOT, app, finished, load, python
from tests.translations import add_capitals, fill

# By function, the arguments that hold a phrase, counted from 1.
KEYWORDS = {
    **dict.fromkeys(["_", "words", "_words", "phrase", "translatable", "say", "over", "self"], (1,)),
    "plural_phrase": (1, 2),
    "Refusal": (2,),
    "with_context": ((1, "c"), 2),
}
ONLY_IN_TEXT = {"say", "over", "self"}  # elsewhere, calls of these names translate nothing
MARKET = DATA / "halle.rules"


def strings(node):
    """The texts that an expression may give."""
    match node:
        case ast.Constant(value=str() as text):
            return [text]
        case ast.IfExp():
            return strings(node.body) + strings(node.orelse)
        case ast.Dict():
            return [text for value in node.values for text in strings(value)]
    return []


def extract_python(file, keywords, comment_tags, options):
    """An extraction method for Babel. Its own reads `"a" if x else "b"` as "ab", and misses calls in f-strings."""
    tree = ast.parse(file.read())
    keywords = set(keywords) - (set() if Path(file.name).parent.name == "text" else ONLY_IN_TEXT)
    keywords -= {node.name for node in tree.body if isinstance(node, ast.FunctionDef)}
    for node in ast.walk(tree):
        match node:
            case ast.Assign(targets=[ast.Name(id="phrase")]):
                yield from ((node.lineno, "phrase", text, []) for text in strings(node.value))
            case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name), args=[first, *rest]) if name in keywords:
                contexts = [keyword.value.value for keyword in node.keywords if keyword.arg == "context"]
                if contexts:
                    yield node.lineno, "with_context", (*contexts, first.value), []
                elif name == "plural_phrase":
                    yield node.lineno, name, (first.value, rest[0].value), []
                else:
                    yield from (
                        (node.lineno, "phrase", t, []) for t in strings(rest[0] if name == "Refusal" else first)
                    )


@pytest.fixture(scope="module")
def phrases():
    methods = [("**/vendor/**", "ignore"), ("**.py", extract_python), ("**.jinja", "jinja2"), ("**.js", "javascript")]
    options = {"**.jinja": {"silent": "false"}}
    return {
        (context, message): f"{package}/{file}:{line}"
        for package in ("bailli", "interpreter")
        for file, line, message, _, context in extract_from_dir(ROOT / package, methods, options, KEYWORDS)
        if message != "{}"
    }


def entries(path):
    with path.open("rb") as file:
        return {(entry.context, entry.id): entry for entry in read_po(file, abort_invalid=True) if entry.id}


def test_french_has_every_phrase(phrases):
    french = entries(catalogue.FOLDER / "fr.po")
    assert {Path(place.partition(":")[0]).suffix for place in phrases.values()} >= {".py", ".js"}
    done = {key for key, entry in french.items() if all(as_tuple(entry.string)) and not entry.fuzzy}
    assert {key: place for key, place in phrases.items() if key not in done} == {}


@pytest.mark.parametrize("path", sorted(catalogue.FOLDER.glob("*.po")), ids=lambda path: path.stem)
class TestEachCatalogue:
    def test_every_entry_is_used(self, path, phrases):
        assert entries(path).keys() - phrases.keys() - {("grammar", "contractions"), ("grammar", "faults")} == set()

    def test_blanks_are_kept(self, path):
        filled = {key: entry for key, entry in entries(path).items() if key[0] != "grammar" and entry.string}
        forms = {key: [form for form in as_tuple(entry.string) if form] for key, entry in filled.items()}
        assert [key for key in filled if not keeps_blanks(as_tuple(key[1])[0], forms[key])] == []


@pytest.mark.parametrize(
    ("translation", "is_kept"),
    [("{} à {}", True), ("{1} à {0}", True)]
    + [(wrong, False) for wrong in ("{}", "{} {} {}", "{1} {2}", "{0} {}", "{a} {b}", "{} {", "{} {:d}")],
)
def test_blanks_may_move_but_not_change(translation, is_kept):
    assert keeps_blanks("{} to {}", [translation]) == is_kept


def test_french_elides():
    assert catalogue_for("fr").contracted("si il a plus de or que Ann, de 1") == "s'il a plus d'or qu'Ann, de 1"


def test_a_move_after_the_end_is_refused_in_french():
    state = inner_state(finished(load(MARKET, 1).start()))
    notation = Notation(Machine(state.game.engine, state.game.seats, "fr"))
    with pytest.raises(IllegalMove, match="la partie est finie"):
        notation.code(state.position, "passer")


def test_english_text_needs_neither_babel_nor_jinja(write):
    write("game.play", "game pig\nautoplay random\n")
    write("go.py", "import atexit, sys, bailli.cli\natexit.register(lambda: print(*sys.modules))\nbailli.cli.main()")

    def libraries(*arguments):
        done = python("go.py", *arguments)
        assert done.returncode == 0, done.stderr
        return {"babel", "jinja2"} & set(done.stdout.splitlines()[-1].split())

    assert libraries("run", "game.play") == libraries("aid", "pig") == set()
    assert libraries("aid", "pig", "--language", "fr", "-o", "aid.html") == {"babel", "jinja2"}


@pytest.fixture
def capitals(locales, write):
    add_capitals()
    return "--language", "pl"


def test_a_new_language_tells_the_log(capitals, cli, write):
    write("game.play", f'game "{MARKET.as_posix()}"\np1: acheter pomme\n')
    told = cli("run", "game.play", *capitals).out
    assert "p1 PAYS 1 écu" in told and "THE GAME IS NOT OVER." in told


@pytest.mark.parametrize(("players", "form"), [(1, 0), (2, 1), (5, 2)])
def test_a_new_language_has_its_aid_and_its_own_plural_rule(capitals, cli, players, form):
    aid = cli("aid", MARKET, "--players", players, *capitals).out
    assert f"PLAYER AID · {players} PLAYER \\#{form}" in aid and "WHO WINS" in aid


def test_a_new_language_is_spoken_in_the_terminal(capitals):
    output = CliRunner().invoke(app, ["play", str(MARKET), *capitals], "acheter melon\nvoler\n").output
    assert "TYPE A MOVE OR ITS NUMBER." in output
    assert "REFUSED: p1 CANNOT PAY 9 écu" in output
    assert "`voler` IS NOT ON OFFER NOW, ONLY `acheter`, `vendre`, `fêter` AND `passer`" in output


def test_an_empty_or_wrong_entry_stays_english_and_an_update_keeps_the_work(locales):
    total = len(entries(locales / "fr.po"))
    assert update("de")[0].endswith(f"Still to translate: {total} of {total}.")
    work = {"{} wins.": "{} gewinnt.", "{} pays {}": "{} zahlt {2}"}
    fill("de", lambda entry: work.get(entry.id, entry.string))
    text = (locales / "de.po").read_text(encoding="utf-8")
    (locales / "de.po").write_text(text.replace('msgid "Undo"', 'msgid "Gone"'), encoding="utf-8")

    done, fault = update("de")
    assert done.endswith(f"{total - 2} of {total}.") and "'{} pays {}'" in fault
    assert entries(locales / "de.po").keys() == entries(locales / "fr.po").keys()
    said = [catalogue_for("de").phrase(phrase, "Ann", 2) for phrase in (*work, "{} loses {}")]
    assert said == ["Ann gewinnt.", "Ann pays 2", "Ann loses 2"]


@pytest.mark.parametrize("arguments", [[], ["en"], ["../de"]])
def test_the_command_wants_a_language(arguments):
    done = python("-m", "interpreter.locales", *arguments)
    assert (done.returncode, done.stderr.startswith("Give the code of one language")) == (1, True)
