"""`bailli print`: what is printed, how many times, and where on the paper. The PDF is read back with PDFium."""

import itertools
import json
from pathlib import Path
from urllib.parse import urlparse
from urllib.request import url2pathname

import pypdfium2
import pytest
from PIL import Image, ImageChops

from bailli.core.inner_game import load_game
from bailli.documents.cards.components import gather
from tests.support import ROOT

POINTS = 72 / 25.4  # in a millimetre
GAME = """
    game fair "The fair"
    players 2 to 3
    resource coins, fame
    kind card:
      cost: bundle = nothing
      use: effect = nothing
    card juggler times 3:
      cost = 2 coins
      use: gain 1 fame
    card bear:
      cost = 5 coins
      use: gain 4 fame
    kind omen
    omen comet
    hidden zone deck: card
    hidden zone sky: omen up to 9
    action buy(c in deck):
      pay c.cost
      do c.use
    setup:
      deck = card
      each player:
        repeat 2 times: put comet in sky
    play:
      each player: may choose buy
    labels fr:
      juggler = "jongleur"
      coins = "écu", "écus"
    """


@pytest.fixture
def printed(cli, write):
    """Gives the JSON, and the PDF."""

    def run(*flags, more="", game=None):
        game = game or write("fair.rules", GAME + more)
        status, out, err = cli("print", game, "-o", "out.pdf", "--force", "--json", *flags)
        assert status == 0, out + err
        return json.loads(out), Path("out.pdf").exists() and pypdfium2.PdfDocument(Path("out.pdf").read_bytes())

    return run


def text_of(page):
    return " ".join(page.get_textpage().get_text_range().replace("\u2060", "").split())


def places(page, word):
    """The middle of each, in millimetres from the top left."""
    text, found = page.get_textpage(), []
    search = text.search(word, match_case=True)
    while match := search.get_next():
        left, bottom, _, top = text.get_charbox(match[0])
        right = text.get_charbox(sum(match) - 1)[2]
        found.append(((left + right) / 2 / POINTS, (page.get_height() - (bottom + top) / 2) / POINTS))
    return found


def cut_lines(page):
    """Where the marks in the margins point, across and down."""
    boxes = [[side / POINTS for side in path.get_bounds()] for path in page.get_objects(max_depth=9) if path.type == 2]
    marks = [(left, low, right, high) for left, low, right, high in boxes if min(right - left, high - low) < 0.4]
    across = {round((left + right) / 2, 1) for left, low, right, high in marks if 3 < high - low < 4}
    down = {round((low + high) / 2, 1) for left, low, right, high in marks if 3 < right - left < 4}
    return sorted(across), sorted(down)


def steps(lines):
    return {round(after - before) for before, after in itertools.pairwise(lines)}


def copies(game, players):
    components = gather(load_game(game, players, backend="python"), "en")
    cards = {deck.name: {face.name: count for face, count in deck.cards.items()} for deck in components.decks}
    return cards, [board.title for board in components.boards], components.warnings


def test_each_card_is_printed_in_its_copies_with_its_cost_and_effect(printed):
    result, pdf = printed()
    assert (result["pages"], result["components"], result["diagnostics"]) == (2, 4 + 2 * 3, [])
    text = " ".join(map(text_of, pdf))
    assert text.count("Juggler Cost: 2 coins Use: gain 1 fame") == 3
    assert text.count("Bear Cost: 5 coins Use: gain 4 fame") == 1
    assert printed("--players", 2)[0]["components"] == 4 + 2 * 2


def test_in_french(printed):
    text = text_of(printed("--language", "fr")[1][0])
    assert "Jongleur" in text and "2 écus" in text and "gagner" in text and "feuille 1 sur 2" in text


@pytest.mark.parametrize(
    ("size", "paper", "card", "sheet"),
    [
        ("poker", "a4", (63, 88), (210, 297)),
        ("poker", "letter", (63, 88), (215.9, 279.4)),
        ("mini", "letter", (41, 63), (215.9, 279.4)),
        ("square", "a4", (50, 50), (210, 297)),
        ("45x68", "a4", (45, 68), (210, 297)),
    ],
)
def test_the_cut_marks_are_a_card_apart(printed, size, paper, card, sheet):
    page = printed("--size", size, "--paper", paper)[1][0]
    assert [side / POINTS for side in page.get_size()] == pytest.approx(sheet, abs=0.01)
    across, down = cut_lines(page)
    assert (steps(across), steps(down)) == ({card[0]}, {card[1]})
    assert min(across[0], down[0], sheet[0] - across[-1], sheet[1] - down[-1]) >= 7


def test_each_back_lies_behind_its_card_once_the_sheet_is_turned(printed):
    result, pdf = printed("--backs", more="board path: track 3\n")
    assert result["pages"] == len(pdf) == 6
    [(bear_x, bear_y)] = places(pdf[0], "Bear")
    behind = [(x, y) for x, y in places(pdf[1], "Cards") if 0 < y - bear_y < 88]
    assert [x for x, _ in behind] == pytest.approx([210 - bear_x], abs=0.5) and bear_x < 70
    # The last omen is alone on its sheet, and a board has nothing behind it.
    assert (places(pdf[3], "Omens")[0][0], text_of(pdf[5])) == (pytest.approx(10.5 + 2.5 * 63, abs=0.5), "")


def test_low_ink_uses_a_fraction_of_the_ink(printed):
    def ink(*flags):
        page = printed(*flags, more='looks:\n      bear, juggler: picture tent, colour "#345"\n')[1][0]
        return sum(ImageChops.invert(page.render(0.5).to_pil().convert("L")).tobytes())

    assert ink("--low-ink") < ink() / 3


def test_a_board_goes_across_pages_and_loses_no_space(printed):
    result, pdf = printed(more="board field: grid 12 by 14\n    looks:\n      card, omen: copies 0\n")
    assert result["boards"] == [{"name": "Field", "size": [12 * 22, 14 * 22 + 9]}]
    words = " ".join(map(text_of, pdf))
    assert sorted(word for word in words.split() if word[1:].isdigit() and word[0].isalpha()) == sorted(
        f"{column}{row}" for column in "abcdefghijkl" for row in range(1, 15)
    )
    assert all(f"row {row} of 2, part {part} of 2" in words for row in (1, 2) for part in (1, 2))


def test_text_shrinks_to_fit_and_what_still_does_not_is_reported(printed):
    def card(name, sentences):
        return f'card {name}:\n      "{"Pay a toll to every rival. " * sentences}The end."\n    '

    result, pdf = printed(more=card("toll", 40) + card("saga", 200) + f'card long_word:\n      "{"W" * 70}"\n')
    assert [(d["code"], d["line"], d["message"].split('"')[1]) for d in result["diagnostics"]] == [
        ("W0704", 31, "Saga"),
        ("W0704", 33, "Long word"),
    ]
    [(_, top)], (_, end) = places(pdf[0], "Toll"), places(pdf[0], "end")[0]
    assert 0 < end - top < 82


def test_a_designers_text_is_never_markup(printed):
    name = "#read(`/x`) *bold* $a$ <b> @ref"
    result, pdf = printed(more=f'card odd "{name}"\n')
    assert name in text_of(pdf[0]) and result["diagnostics"] == []


def test_a_letter_that_no_font_has_is_reported(printed):
    (warning,) = printed(more='card rune "\U00016a42 ♥"\n')[0]["diagnostics"]
    assert warning["line"] == 29 and "has `\U00016a42`: a box" in warning["message"]


def test_own_pictures_are_printed_and_a_bad_one_is_named(printed, write):
    Image.new("RGB", (40, 40), "#ff00ff").save("bear.jpg", "PNG")
    write(
        "comet.svg",
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><path d="M0 0h9v9H0" fill="#0f0"/></svg>',
    )
    write("torn.png", "not a picture")
    hints = {"bear": "bear.jpg", "comet": "comet.svg", "juggler": "torn.png"}
    result, pdf = printed(
        more="looks:\n" + "".join(f'      {name}: picture "{file}"\n' for name, file in hints.items())
    )
    colours = {colour for _, colour in pdf[0].render(0.5).to_pil().convert("RGB").getcolors(10**6)}
    assert {(255, 0, 255), (0, 255, 0)} <= colours
    assert [(d["code"], d["message"].split('"')[1]) for d in result["diagnostics"]] == [("W0703", "torn.png")]


def test_changed_prints_only_what_a_variant_adds_or_alters(printed, write, cli):
    write("fair.rules", GAME)
    changes = "change card bear: cost = 6 coins\ncard clown\nafter setup: put comet in sky\n"
    result, pdf = printed("--changed", "--backs", game=write("wild.rules", f"variant wild of fair\n{changes}"))

    def cards(contents):
        return {card["name"]: card["copies"] for deck in contents["decks"] for card in deck["cards"]}

    assert (cards(result), cards(result["replaced"])) == ({"Bear": 1, "Clown": 1, "Comet": 1}, {"Bear": 1})
    assert "6 coins" in text_of(pdf[0]) and "Juggler" not in text_of(pdf[0])
    assert "wild" not in text_of(pdf[1]).lower()
    same = cli("print", write("calm.rules", "variant calm of fair\n"), "--changed", "-o", "calm.pdf")
    assert "Nothing was written" in same.out and not Path("calm.pdf").exists()
    assert "fair is no variant" in cli("print", "fair.rules", "--changed", "-o", "no.pdf").err


# The expected counts are those of the published games, or else those that the rule files state.
def test_copies_in_games_that_count_them_in_other_ways():
    cards, boards, warnings = copies("caylus", 5)
    assert (cards["building"]["Architect"], cards["building"]["Residence"], cards["building"]["Bank"]) == (2, 8, 1)
    assert list(cards) == ["building"] and {"Road", "Castle", "Royal favours", "Special buildings"} <= {*boards}
    assert warnings == []
    assert sorted(copies("hanabi", 2)[0]["card"].values()) == [1] * 5 + [2] * 15 + [3] * 5
    assert copies("ferries", 2)[0]["wind"] == {"Breeze": 12, "Gale": 12, "Squall": 12, "Steam": 6}
    assert copies("goofspiel", 3)[0] == {"number": {str(n): 3 + 1 for n in range(1, 14)}}
    assert copies("euchre", 4)[0].keys() == {"card"}
    assert copies("chess", 2) == ({}, ["Square"], [])
    assert copies("allotments", 3)[1] == ["Plot"] * 3 + ["Beds"]
    assert copies("fens", 2)[1:] == ([], [])
    assert copies(ROOT / "examples" / "deck_builder", 2)[0]["ship"] == {"Barge": 2, "Clipper": 2, "Customs boat": 1}


def test_a_deck_that_is_made_later_in_the_game_is_counted(write):
    later = "kind age\nage iron\nhidden zone ages: age up to 7\nscoring:\n  repeat 7 times: put iron in ages\n"
    write("fair.rules", GAME)
    assert copies(write("ages.rules", f"variant ages of fair\n{later}"), 2)[0]["age"] == {"Iron": 7}


def test_too_many_are_refused_at_once(cli, write):
    many = "".join(f"card extra_{n}\n    " for n in range(20)) + "looks:\n      card: copies 1000\n"
    status, _, err = cli("print", write("fair.rules", GAME + many), "-o", "out.pdf")
    assert (status, "at most 20,000" in err, Path("out.pdf").exists()) == (1, True, False)


def test_nothing_is_overwritten_unasked(cli, write):
    game, kept = write("fair.rules", GAME), [write("out.pdf", "mine"), write("tts/notes.txt", "mine")]
    assert "exists already" in cli("print", game, "-o", "out.pdf").err
    assert "is not empty" in cli("print", game, "-o", "new.pdf", "--tts", "tts").err
    assert cli("print", game, "--tts", "tts", "--force").status == 0
    assert [Path(name).read_text() for name in kept] == ["mine"] * 2 and not Path("new.pdf").exists()


@pytest.mark.parametrize(
    "flags", [(), ("-o", "a.png"), ("--tts", "t", "--size", "5x5"), ("--tts", "t", "--paper", "a3")]
)
def test_wrong_usage(cli, write, flags):
    assert cli("print", write("fair.rules", GAME), *flags).status == 2


def test_tabletop_simulator_finds_each_card_at_the_place_that_its_id_gives(cli, write):
    """By the documented format: the hundreds of an id are the key of its sheet, and the rest is its place there."""
    colours = {f"extra_{n}": (3 * n, 200 - n, 90) for n in range(70)}
    more = "".join(f'card {name} "[b]{name}"\n    ' for name in colours) + "looks:\n      comet: copies 1\n"
    more += "".join(f'      {name}: colour "#{bytes(colour).hex()}"\n' for name, colour in colours.items())
    assert cli("print", write("fair.rules", GAME + more), "--tts", "my decks", "--size", "30x42").status == 0
    deck, single = json.loads(Path("my decks/fair.json").read_text())["ObjectStates"]
    assert (deck["Name"], single["Name"], single["Nickname"]) == ("DeckCustom", "Card", "Comet")
    assert deck["DeckIDs"] == [card["CardID"] for card in deck["ContainedObjects"]]
    assert (len(deck["DeckIDs"]), len(set(deck["DeckIDs"]))) == (74, 72)
    assert single["CustomDeck"].keys().isdisjoint(deck["CustomDeck"])
    pictures = {}
    for key, sheet in deck["CustomDeck"].items():
        pictures[key], _ = (Image.open(url2pathname(urlparse(sheet[url]).path)) for url in ("FaceURL", "BackURL"))
        assert 2 <= sheet["NumWidth"] <= 10 and 2 <= sheet["NumHeight"] <= 7 and max(pictures[key].size) <= 4096
    for card, colour in zip(deck["ContainedObjects"][4:], colours.values(), strict=True):
        key, place = divmod(card["CardID"], 100)
        sheet, picture = deck["CustomDeck"][str(key)], pictures[str(key)]
        (width, spare), (height, more_spare) = (
            divmod(picture.width, sheet["NumWidth"]),
            divmod(picture.height, sheet["NumHeight"]),
        )
        row, column = divmod(place, sheet["NumWidth"])
        assert (spare, more_spare, place < sheet["NumWidth"] * sheet["NumHeight"] - 1) == (0, 0, True)
        assert picture.getpixel((column * width + width // 2, row * height + height // 17))[:3] == colour
        assert "[" not in card["Nickname"]


ARMY = """
    game army "The army"
    players 4
    option price: number = 1
    kind unit:
      worth: number = 5
      cost: number = price
      copies: number = 0
      var is_tired: flag
    unit soldier: worth = 0
    unit knight times 2
    each player has:
      hidden zone deck: unit up to 9
      private var leader: unit?
    action rest: nothing
    play:
      each player: choose rest
    """


@pytest.mark.parametrize(
    ("more", "soldiers", "knights", "warning"),
    [
        ("setup:\n  each player:\n    repeat 7 times: put soldier in me.deck", 28, 2, None),
        ("setup:\n  each player: me.leader = soldier", 4, 2, None),
        ("looks:\n  knight: copies 5", 1, 5, None),
        ("scoring:\n  each player: put soldier in me.deck", 4, 2, None),
        ("after rest: put knight[1] in me.deck", 1, 2, "`knight` gets 2 copies, but a trial game had 4 at once"),
        ("change unit soldier: copies = 3\nsetup: put soldier in players[1].deck", 1, 2, "field of copies says 3"),
        (
            "setup:\n  repeat 9 times:\n    pick p from players at random\n    p.leader = soldier\n"
            "    pick u from unit at random\n    put u in p.deck",
            None,
            None,
            "depends on chance",
        ),
    ],
)
def test_copies_are_counted_or_else_doubted(write, more, soldiers, knights, warning):
    write("army.rules", ARMY)
    cards, _, warnings = copies(write("more.rules", f"variant more of army\n{more}\n"), 4)
    assert soldiers is None or cards["unit"] == {"Soldier": soldiers, "Knight": knights}
    assert [warning in each.message for each in warnings] == [True] * bool(warning)


def test_a_zero_is_printed_where_the_default_is_not(printed, write):
    cards = printed(game=write("army.rules", ARMY))[0]["decks"][0]["cards"]
    assert [card["text"] for card in cards] == ["Cost: 1\nWorth: 0", "Worth: 5\nCost: 1"]


def test_changed_goes_by_the_nearest_base_with_the_same_options_and_keeps_its_backs(printed, write):
    write("army.rules", ARMY)
    write("first.rules", "variant first of army\nunit archer\n")
    second = write("second.rules", "variant second of first\nunit bard\nenum aid: tent\nhidden zone aids: aid\n")
    decks = printed("--changed", "--option", "price=3", game=second)[0]["decks"]
    assert {card["name"] for deck in decks for card in deck["cards"]} == {"Bard", "Tent"}
    before, after = ({d.name: d.back for d in gather(load_game(game), "en").decks} for game in ("army.rules", second))
    assert before["unit"] == after["unit"] and before["unit"].text == "The army"


@pytest.mark.parametrize(
    ("board", "card", "width"),
    [
        ("grid 2 by 2:\n  var held: unit?", 50, 100),
        ("track 2:\n  zone held: unit", 63, 2 * (63 + 6)),
        ("hex 1:\n  var held: unit?", 50, 50 * 2**0.5),
    ],
)
def test_a_space_has_room_for_what_lies_on_it(write, board, card, width):
    write("army.rules", ARMY)
    components = gather(load_game(write("camp.rules", f"variant camp of army\nboard camp: {board}\n")), "en")
    assert (components.decks[0].size[0], components.boards[0].size[0]) == pytest.approx((card, width))
