"""The language server, through a real client. The workspace is a copy of fair/."""

import re
import shutil
import unicodedata
from pathlib import Path

import pytest
from lsprotocol.types import CompletionItemKind
from pygls.exceptions import JsonRpcException

from dsl.check.functions import ABOUT_ACTIONS, BUILT_IN
from tests.bailli.authoring.grammar_words import PLAY_WORDS, RULE_WORDS, first_words
from tests.bailli.authoring.lsp.lsp_editor import Editor

FAIR = Path(__file__).with_name("fair")
GAME, PART, RAIN, SUN, DAY = (
    "fair.rules",
    "parts/stalls.rules",
    "fair_rain.rules",
    "fair_sun.rules",
    "scenarios/day.play",
)


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    editor = Editor(shutil.copytree(FAIR, tmp_path_factory.mktemp("lsp").resolve() / "la fête"))
    yield editor
    editor.quit()


@pytest.fixture
def editor(running):
    yield running
    for name in list(running.texts):
        running.close(name)
    assert running.complaints == []


# Diagnostics


def test_an_unsaved_part_is_checked_within_its_game(editor):
    editor.replace(PART, "s.price", "s.prise + round")
    (found,) = editor.diagnostics(PART, 1)
    assert (found.code, found.severity, editor.quote(PART, found.range)) == ("E0203", 1, "prise")
    assert "did you mean `price`?" in found.message
    editor.replace(PART, "prise", "price")
    assert editor.diagnostics(PART, 0) == []


def test_a_fault_that_an_edit_causes_in_another_file_comes_and_goes(editor):
    editor.replace(PART, "define fee", "define toll")
    (found,) = editor.diagnostics(GAME, 1)
    assert editor.quote(GAME, found.range) == "fee"
    editor.close(PART)
    assert editor.diagnostics(GAME, 0) == []


@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_positions_count_utf_16_units_of_the_text_as_typed(editor, form):
    line = unicodedata.normalize(form, 'invariant "🎲🎲 été": forêt > round\n')
    editor.type(GAME, (editor.text(GAME) + line).replace("\n", "\r\n"))
    (found,) = editor.diagnostics(GAME, 1)
    assert editor.quote(GAME, found.range) == unicodedata.normalize(form, "forêt")
    assert editor.definition(GAME, "> |round") == [(GAME, "var <round>: number = 0")]


def test_a_playthrough_is_run_against_the_unsaved_rules(editor):
    editor.type(DAY)
    assert editor.diagnostics(DAY, 0) == []
    editor.replace(PART, "price = 1", "price = 2")
    (found,) = editor.diagnostics(DAY, 1)
    assert (found.code, "red.coins == 4" in editor.quote(DAY, found.range)) == ("E0803", True)


def test_a_fault_in_the_rules_is_shown_on_the_step_that_meets_it(editor):
    editor.replace(GAME, "gain 1 coins", "gain (1 / me.visits) coins")
    editor.type(DAY)
    (found,) = editor.diagnostics(DAY, 1)
    assert editor.quote(DAY, found.range) == "red: rest"
    assert found.message.startswith("fair.rules:29: ") and "divides by zero" in found.message


def test_an_endless_scenario_is_given_up_and_a_client_may_count_bytes(tmp_path):
    editor = Editor(tmp_path.resolve(), "utf-8", secondsPerScenario=0.5)
    try:
        editor.type("g.play", 'game g\nscenario "é":\n  autoplay first\n')
        steps = "  repeat until n < 0:\n    repeat 100000 times: n = (n + 1) % 7\n    as players[1]: choose wait\n"
        editor.type("g.rules", f"game g\nplayers 1\nvar n: number\naction wait: nothing\nplay:\n{steps}")
        (found,) = editor.diagnostics("g.play", 1)
        assert (found.code, editor.quote("g.play", found.range)) == ("E0901", 'scenario "é":')
        assert "did not finish within 0.5 s" in found.message
        assert editor.definition("g.rules", "choose |wait") == [("g.rules", "action <wait>: nothing")]
    finally:
        editor.quit()


# Finding one's way


@pytest.mark.parametrize(
    ("file", "cursor", "places"),
    [
        (GAME, "pay f|ee", [(PART, "define <fee>(s: stall) = s.price")]),
        (GAME, "{place.keeper|}", [(PART, "var <keeper>: player? = none")]),
        (GAME, "{|place} is", [(GAME, "action visit(<place>: stall):")]),
        (GAME, '|bakery = "B', [(PART, "stall <bakery>:")]),
        (GAME, '"parts/|stalls', [(PART, "<>kind stall:")]),
        (RAIN, "of |fair", [(GAME, '<>game fair "Fair"')]),
        (RAIN, "remove stall |forge", [(PART, "stall <forge>:")]),
        (RAIN, "require |place", [(GAME, "action visit(<place>: stall):")]),
        (
            RAIN,
            "define |fee",
            [
                (RAIN, "replace define <fee>(where_to: stall) = original + 1"),
                (PART, "define <fee>(s: stall) = s.price"),
            ],
        ),
        (DAY, "red: |visit", [(GAME, "action <visit>(place: stall):")]),
        (DAY, "start at |market", [(GAME, "phase <market>:")]),
        (DAY, "visit |tent", [(RAIN, "stall <tent> before bakery: price = 0")]),
        (DAY, "refuse |blue", [(DAY, "players red, <blue>")]),
        (GAME, "|repeat", []),
    ],
)
def test_definition(editor, file, cursor, places):
    assert editor.definition(file, cursor) == places


def test_a_faulty_game_still_has_definitions(editor):
    editor.type(GAME, editor.text(GAME) + "action broken(:\n" + "define x = y\n" * 150)
    assert editor.definition(GAME, "do |market") == [(GAME, "phase <market>:")]


def test_a_half_typed_line_takes_nothing_else_away(editor):
    editor.replace(GAME, "  me.visits += 1\n", "  me.visits += 1\n  if fee(place.\n")
    declared = editor.definition(GAME, "pay |fee")
    assert [file for file, _ in declared] == [PART]
    assert editor.definition(GAME, "if f|ee(place.") == declared
    assert editor.definition(GAME, "choose |visit") == [(GAME, "action <visit>(place: stall):")]
    assert editor.hover(GAME, "|place.keeper = me")[-1] == "# place: stall"
    assert "visit" in [symbol.name for symbol in editor.outline(GAME)]


@pytest.mark.parametrize(
    ("file", "faulty", "declared"),
    [
        (GAME, "after vist:\n  let shop = forge\n  gain shop.price coins", "let <shop> = forge"),
        (
            GAME,
            "action odd:\n  gain fee(1, sum(shop.price for shop in stall))",
            "gain fee(1, sum(shop.price for <shop> in stall))",
        ),
        (
            GAME,
            "stal mill:\n  use:\n    for each shop in stall: gain shop.price",
            "for each <shop> in stall: gain shop.price",
        ),
        (RAIN, "replace define toll(shop: stall) = shop.price", "replace define toll(<shop>: stall) = shop.price"),
    ],
)
def test_locals_are_known_in_what_an_error_makes_the_checker_skip(editor, file, faulty, declared):
    editor.type(file, f"{editor.text(file)}{faulty}\n")
    assert editor.definition(file, "|shop.price") == [(file, declared)]
    assert editor.hover(file, "|shop.price")[-1] == "# shop: stall"
    assert editor.complete(file, "shop.|price") == ["price", "keeper"]


def test_a_misspelt_trigger_keeps_its_parameters(editor):
    editor.replace(RAIN, "after visit(seen)", "after vist(seen)")
    assert editor.definition(RAIN, "if |seen") == [(RAIN, "after vist(<seen>) if seen == bakery: gain 1 coins")]
    assert editor.complete(RAIN, "if |seen")[0] == "seen"


def test_a_local_has_the_type_that_the_checker_gives_it(editor):
    editor.replace(GAME, "  me.visits += 1\n", "  may pick spare from stall\n  if spare == forge: stop\n")
    assert editor.hover(GAME, "if |spare")[-1] == "# spare: stall?"


def test_a_stale_gloss_is_shown_and_a_rename_keeps_a_gloss_sealed(editor):
    editor.type(GAME, editor.text(GAME) + '  visit for "": "visiter {place} pour {fee coins}"\n')
    (stale,) = editor.diagnostics(GAME, 1)
    editor.replace(GAME, 'for ""', "for " + re.search(r'"\w+"', stale.message)[0])
    assert editor.diagnostics(GAME, 0) == []
    assert editor.definition(GAME, "pour {|fee") == editor.definition(GAME, "pay |fee")
    renamed = editor.rename(GAME, "visit(|place", "spot")[GAME]
    assert '"visiter {spot} pour {fee coins}"' in renamed
    editor.type(GAME, renamed)
    assert editor.diagnostics(GAME, 0) == []


def test_references_cross_includes_variants_labels_and_scenarios(editor):
    assert editor.references(GAME, "option |rounds") == [
        (GAME, "option <rounds>: 1 to 3 = 1"),
        (GAME, "repeat <rounds> times:"),
        (RAIN, "change option <rounds> = 2"),
        (DAY, "option <rounds> = 1"),
    ]
    files = [file for file, _ in editor.references(DAY, "visit |bakery", declaration=False)]
    assert files == [GAME, GAME, RAIN, RAIN, RAIN, DAY, DAY, DAY]


def test_two_variants_may_each_have_their_own_thing_of_one_name(editor):
    assert editor.references(SUN, "|tent") == [(SUN, "stall <tent>: price = 1")]


def test_hover(editor):
    assert editor.hover(DAY, "visit |bakery") == [
        "# Bread is cheap.",
        "stall bakery:",
        "  price = 1",
        '# fr: "Boulangerie"',
    ]
    assert editor.hover(GAME, "pay |fee") == ["define fee(s: stall) = s.price", "# fee: number"]
    assert editor.hover(RAIN, "if |seen")[-1] == "# seen: stall"
    assert editor.hover(GAME, "|repeat") is None
    editor.replace(PART, "s.price", "abs(s.price)")
    assert editor.hover(PART, "|abs") == ["abs(number)", "# built in"]


def test_outline(editor):
    editor.type(PART, editor.text(PART) + "action broken(:\n")
    found = [(entry.name, entry.detail, [child.name for child in entry.children]) for entry in editor.outline(PART)]
    assert found == [
        ("stall", "kind", ["price", "keeper"]),
        ("bakery", "stall", []),
        ("forge", "stall", []),
        ("fee", "define", []),
    ]
    assert [entry.name for entry in editor.outline(DAY)] == ["a stall has one keeper", "in the rain"]


@pytest.mark.parametrize("file", [GAME, DAY])
def test_formatting(editor, file):
    tidy = editor.text(file)
    editor.type(file, tidy.replace("  ", "\t").replace(":", " :").rstrip())
    assert editor.format(file) == tidy
    editor.type(file, broken := tidy + "a  (")
    assert editor.format(file) == broken


def test_colours(editor):
    editor.type(PART, 'action go:\n  say "🎲" # é\n')
    names = [("action", "keyword"), ("go", "function"), ("say", "keyword")]
    assert editor.colours(PART) == [*names, ('"', "string"), ("🎲", "string"), ('"', "string"), ("# é", "comment")]


@pytest.mark.parametrize(("file", "keywords"), [(PART, RULE_WORDS), (DAY, PLAY_WORDS)])
def test_the_words_that_are_coloured_are_those_of_the_language(editor, file, keywords):
    functions = [*BUILT_IN, *ABOUT_ACTIONS]
    editor.type(file, "\n".join([*PLAY_WORDS, *(f"{name}()" for name in (*functions, "fee"))]))
    assert set(editor.colours(file)) == {(w, "keyword") for w in keywords} | {(f, "macro") for f in functions}


# Completion


def offered(editor, file, added, kind=CompletionItemKind.Keyword):
    """What is offered at the end of the file, once the text is added there."""
    editor.type(file, f"{(FAIR / file).read_text(encoding='utf-8')}# here\n{added}\n")
    return {item.label for item in editor.completion_items(file, f"# here\n{added}|") if kind in (item.kind, None)}


def test_completion_offers_the_words_of_the_grammar(editor):
    assert offered(editor, GAME, "") == first_words("declaration")
    assert offered(editor, GAME, "phase p:\n  ") <= RULE_WORDS <= offered(editor, GAME, "phase p:\n  ", None)
    assert offered(editor, GAME, "define d = ", CompletionItemKind.Function) == {*BUILT_IN, *ABOUT_ACTIONS, "fee", "d"}
    # `chance` is offered as a seat, and only a saved game has the other three.
    assert offered(editor, DAY, "") == first_words("script_part") - {"chance", "file", "format", "rules"}
    assert PLAY_WORDS - RULE_WORDS - first_words("script_part") <= offered(editor, DAY, "  expect red ") <= PLAY_WORDS


@pytest.mark.parametrize(
    ("file", "line", "typed", "wanted"),
    [
        (GAME, "me.visits += 1", "place.|", ["price", "keeper"]),
        (GAME, "me.visits += 1", "if place.keeper.vi|", ["visits", "coins", "seat"]),
        (GAME, "me.visits += 1", "let n = count(s.| for s in stall)", ["price", "keeper"]),
        (GAME, "me.visits += 1", "let other = forge\n  gain fee(other.|", ["price", "keeper"]),
        (GAME, "me.visits += 1", "gain place.|\n  gain fee(1,", ["price", "keeper"]),
        (GAME, "me.visits += 1", "let = 1\n  if place.|", ["price", "keeper"]),
        (GAME, "me.visits += 1", 'say "at {place.|}"', ["price", "keeper"]),
        (GAME, "me.visits += 1", 'say "at |"', []),
        (GAME, "me.visits += 1", "stop  # place.|", []),
        (GAME, "choose visit, rest", "choose rest, |", ["visit", "rest"]),
        (PART, "price = 3", "pri|", ["price", "keeper"]),
        (RAIN, "seen == bakery: gain 1 coins", "seen.|", ["price", "keeper"]),
        (DAY, "red: rest", "blue: |", ["visit", "rest", "pick", "gain", "draw", "skip"]),
        (DAY, "start at market", "start at |", ["market"]),
        (DAY, "red: rest", "expect tent.|", ["price", "keeper"]),
    ],
)
def test_completion_lists_what_fits(editor, file, line, typed, wanted):
    editor.replace(file, line, typed.replace("|", ""))
    assert editor.complete(file, typed + "\n") == wanted


def test_completion_offers_only_the_locals_in_sight(editor):
    editor.replace(GAME, "  place.keeper = me\n", "  let early = 1\n  if yes: let inner = 2\n  gain \n  let late = 3\n")
    found = editor.complete(GAME, "gain |\n")
    assert found[:2] == ["place", "early"] and {"coins", "fee", "count"} < set(found)
    assert not {"inner", "late", "tent", "visit"} & set(found)


@pytest.mark.parametrize(
    ("file", "added", "wanted", "withheld"),
    [
        (GAME, "define n = sum(1 for near in stall for far in [|])", {"near"}, {"far"}),
        (GAME, "action a:\n  pick near from stall otherwise gain |", {"coins"}, {"near"}),
        (GAME, "thresholds t:\n  0+: gain |", {"coins"}, {"number", "the number looked up"}),
        (PART, "stall mill: price = |", {"this"}, set()),
        (RAIN, "change action rest:\n  let spare = 1\n  require |", {"spare"}, {"place"}),
        (DAY, "  given:\n    let spare = 1\n    round = |", {"spare", "red", "tent"}, {"forge"}),
    ],
)
def test_completion_follows_the_scopes_of_the_checker(editor, file, added, wanted, withheld):
    editor.type(file, editor.text(file) + added.replace("|", "") + "\n")
    assert set(editor.complete(file, added)) & (wanted | withheld) == wanted


# Renaming


def swapped(editor, old, new, *files):
    return {file: re.sub(rf"\b{old}\b", new, editor.text(file)) for file in files}


@pytest.mark.parametrize(
    ("file", "cursor", "old", "files"),
    [
        (DAY, "visit |bakery", "bakery", [GAME, PART, RAIN, DAY]),
        (GAME, "resource |coins", "coins", [GAME, RAIN, DAY]),
        (RAIN, "after |visit", "visit", [GAME, RAIN, DAY]),
        (PART, "|price: number", "price", [GAME, PART, RAIN, SUN]),
        (GAME, "visit(|place", "place", [GAME, RAIN]),
        (GAME, "pay |fee", "fee", [GAME, PART, RAIN]),
        (PART, "fee(|s", "s", [PART]),
        (RAIN, "stall |tent", "tent", [RAIN, DAY]),
        (DAY, "players |red", "red", [DAY]),
    ],
)
def test_rename_reaches_every_use(editor, file, cursor, old, files):
    assert editor.prepare_rename(file, cursor) == old
    assert editor.rename(file, cursor, "été") == swapped(editor, old, "été", *files)


def test_rename_leaves_a_reason_that_only_has_the_same_word(editor):
    editor.replace(GAME, "is taken by", "has a keeper,")
    editor.replace(DAY, "is taken by", "has a keeper,")
    changed = editor.rename(PART, "var |keeper", "owner")
    assert changed[DAY] == editor.text(DAY).replace(".keeper", ".owner")
    assert changed[GAME] == editor.text(GAME).replace(".keeper", ".owner")


def test_a_position_is_read_with_the_game_that_it_is_given_in(editor):
    editor.type(DAY, editor.text(DAY) + '  given "camp"\nposition "camp": tent.keeper = red\n')
    assert editor.rename(DAY, '"camp": |tent', "hut") == swapped(editor, "tent", "hut", RAIN, DAY)


def test_a_label_for_two_things_is_copied_and_a_look_is_not(editor):
    editor.replace(GAME, "action rest:", "action bakery: nothing\naction rest:")
    with pytest.raises(JsonRpcException, match="the look at fair"):
        editor.rename(GAME, "action |bakery", "oven")
    editor.replace(GAME, "bakery, coins:", "coins:")
    assert '  oven = "Boulangerie"\n  bakery = "Boulangerie"\n' in editor.rename(GAME, "action |bakery", "oven")[GAME]


@pytest.mark.parametrize(
    ("file", "cursor", "new", "reason"),
    [
        (PART, "stall |bakery", "two words", "cannot be a name"),
        (PART, "stall |bakery", "where", "cannot be a name"),
        (PART, "stall |bakery", "forge", "would make an error"),
        (PART, "stall |bakery", "tent", "would make an error, at fair_rain.rules"),
        (PART, "stall |bakery", "seen", "already means something in fair_rain.rules"),
        (PART, "stall |bakery", "blue", "would make an error, at day.play"),
        (GAME, "game |fair", "market", "the name of its file"),
        (GAME, "= |me", "you", "no name here"),
    ],
)
def test_rename_is_refused_with_a_reason(editor, file, cursor, new, reason):
    with pytest.raises(JsonRpcException, match=reason):
        editor.rename(file, cursor, new)


def test_rename_is_refused_while_an_error_may_hide_a_use(editor):
    editor.type(SUN, editor.text(SUN) + "define x = (bakery\n")
    with pytest.raises(JsonRpcException, match=r"hidden by an error, at fair_sun\.rules:4"):
        editor.rename(PART, "stall |bakery", "oven")


def test_rename_is_refused_for_a_shipped_game_and_for_a_spreadsheet(editor):
    editor.type("mine.rules", "variant mine of tic_tac_toe\nafter mark: nothing\n")
    with pytest.raises(JsonRpcException, match="outside the workspace"):
        editor.rename("mine.rules", "after |mark", "cross")
    (editor.root / "more.csv").write_text("name,price\nmill,2\n")
    editor.type(SUN, editor.text(SUN) + 'stall from "more.csv"\n')
    with pytest.raises(JsonRpcException, match=r"spreadsheet more\.csv"):
        editor.rename(PART, "|price: number", "cost")


def test_a_sheet_declares_members_and_uses_names(editor):
    (editor.root / "more.csv").write_text("name,price\nmill,rounds + 1\n")
    editor.type(SUN, editor.text(SUN) + 'stall from "more.csv"\ndefine dearest = mill.price\n')
    assert editor.definition(SUN, "= |mill") == [("more.csv", "<>mill,rounds + 1")]
    assert ("more.csv", "<>mill,rounds + 1") in editor.references(GAME, "option |rounds")
    assert "mill" in editor.complete(SUN, "= |mill")


def test_without_its_extra_the_command_says_what_to_install(cli, monkeypatch):
    monkeypatch.setattr("importlib.util.find_spec", lambda name: None)
    status, _, err = cli("lsp")
    assert status == 1 and 'pip install ".[lsp]"' in err


def test_rename_passes_over_the_labels_in_a_playthrough(editor):
    editor.replace(DAY, "red: visit bakery", "red: visit boulangerie")
    assert editor.rename(PART, "stall |bakery", "oven")[DAY] == editor.text(DAY).replace("bakery", "oven")


def test_a_made_member_leads_to_its_family_and_a_strategy_can_be_renamed(editor):
    lines = (
        "kind card\ncard for each n in 1 to 2\ndefine top = card_2\nstrategy idle: never skip\nautoma bob plays idle\n"
    )
    editor.type("mine.rules", f"game mine\nplayers 1\n{lines}play:\n  each player: may pick c from [top]\n")
    assert editor.definition("mine.rules", "= |card_2") == [("mine.rules", "<card for each n in 1 to 2>")]
    with pytest.raises(JsonRpcException, match="`for each` makes this name"):
        editor.rename("mine.rules", "= |card_2", "ace")
    assert editor.definition("mine.rules", "plays |idle") == [("mine.rules", "strategy <idle>: never skip")]
    assert editor.rename("mine.rules", "plays |idle", "lazy")["mine.rules"].count("lazy") == 2
