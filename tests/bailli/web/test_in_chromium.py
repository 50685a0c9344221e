"""The page, as people use it."""

import random
import re
import shutil
from pathlib import Path

from playwright.sync_api import expect

import bailli
from tests.support import DATA, ROOT

ORCHARD = DATA / "orchard.rules"
EXAMPLES = ROOT / "examples"
PATIENCE = 120_000  # milliseconds
# Where to click next, or null at the end. It waits without polling, since a game takes many clicks.
NEXT_CLICK = """([roll, patience]) => new Promise((resolve, reject) => {
  const look = () => {
    const all = document.querySelectorAll(".lit, .prompt .move"), chosen = all[Math.floor(roll * all.length)];
    if (document.querySelector("[aria-busy]") || !(chosen || document.querySelector(".rank"))) return;
    observer.disconnect();
    chosen?.scrollIntoView({block: "nearest"});
    const box = chosen?.getBoundingClientRect();
    resolve(box ? [box.x + box.width / 2, box.y + box.height / 2] : null);
  };
  const observer = new MutationObserver(look);
  observer.observe(document.body, {subtree: true, childList: true, attributes: true});
  setTimeout(() => reject(new Error("the page offers no move")), patience);
  look();
})"""


def start(page, game, players, sharing="screen"):
    """`players` has a bot's name, or "" for a person."""
    page.wait_for_selector("#start:enabled")
    page.select_option("#game", game)
    page.wait_for_selector("#start:enabled")
    page.select_option("#count", str(len(players)))
    for seat, player in enumerate(players, 1):
        page.get_by_label(f"Who plays seat {seat}").select_option(player)
    page.select_option("#sharing", sharing)
    page.select_option("#pace", "0")
    page.click("#start")
    page.wait_for_selector(".prompt h2")
    return page


def seat(client, game, bots=(None, None)):
    """The host's link to a new table, which spares a test the lobby."""
    seats = [{"name": name, "bot": bot} for name, bot in zip(("Ada", "Ben"), bots, strict=True)]
    made = client.post("api/tables", json={"game": game, "seats": seats}).json()
    return f"{client.base_url}#{made['table']}/{made['links'][0]['token']}"


def thing(page, key):
    return page.locator(f'[data-key="{key}"]')


def click(page, key):
    page.click(f'#app:not([aria-busy]) .lit[data-key="{key}"]')


def settled(page):
    page.wait_for_selector("#app:not([aria-busy])")


def saved(page):
    with page.expect_download() as download:
        page.click("#save")
    return Path(download.value.path()).read_text(encoding="utf-8")


def test_a_whole_game_of_caylus_against_bots(serve, browse):
    page = start(browse(serve().base_url), "caylus", ["", "random", "random"])
    expect(page.locator(".player h2 small")).to_have_text(["Bot: beginner"] * 2)
    dice, clicks = random.Random(1), 0
    # The last choice is mostly to pass or skip. Taking it half of the time keeps the game short.
    while found := page.evaluate(NEXT_CLICK, [min(2 * dice.random(), 0.999), PATIENCE]):
        page.mouse.click(*found)
        clicks += 1
        assert clicks < 2000
    text = saved(page)
    state = bailli.load("caylus").restore(text)
    assert state.is_over
    assert len(re.findall(r"^Ada: ", text, re.MULTILINE)) > 20
    assert [int(rank.split()[-1]) for rank in page.locator(".rank").all_inner_texts()] == state.scores()
    expect(page.locator(".prompt h2")).to_contain_text(state.game.seats[state.ranks().index(1)])


def test_a_game_with_secrets_from_two_browsers(serve, browse):
    ada = start(browse(serve().base_url), "kuhn_poker", ["", ""], "links")
    ada.click("#links")
    ben = browse(ada.locator("dialog").get_by_label("Ben").input_value(), "phone")
    ada.keyboard.press("Escape")
    cards = []
    for seat, page in enumerate((ada, ben)):
        own, other = page.locator(".player").nth(seat), page.locator(".player").nth(1 - seat)
        cards.append(own.locator(".card").get_attribute("data-key").removeprefix("hand/card:"))
        expect(other.locator(".back")).to_have_text("1")
    for page, unseen in ((ada, cards[1]), (ben, cards[0])):
        assert not re.search(rf"\b{unseen}\b", page.content(), re.IGNORECASE)
    expect(ben.locator(".prompt h2")).to_contain_text("Waiting for Ada")
    ben.click("#save")
    expect(ben.locator("#message")).to_contain_text("holds every secret")
    ada.click('[data-move="bet"]')
    ben.click('[data-move="call"]')
    winner = max(zip(map(["jack", "queen", "king"].index, cards), ["Ada", "Ben"], strict=True))[1]
    for page in (ada, ben):
        expect(page.locator(".prompt h2")).to_have_text(f"{winner} wins")


def test_a_shared_screen_hides_a_hand_until_its_player_takes_it(serve, browse):
    page = browse(seat(serve(), "kuhn_poker"))
    expect(page.locator(".player .back")).to_have_count(2)
    page.get_by_text("I am Ada").click()
    expect(page.locator(".player .card")).to_have_count(1)
    page.click('[data-move="check"]')
    expect(page.locator(".prompt h2")).to_contain_text("Pass the screen to Ben")
    expect(page.locator(".player .card")).to_have_count(0)
    page.click("#open-hands")
    page.click('#app:not([aria-busy]) [data-move="bet"]')
    expect(page.locator(".prompt h2")).to_contain_text("Your move, Ada")
    settled(page)
    page.click("#seats")
    expect(page.locator("dialog")).to_contain_text("a bot keeps a seat for good")


def test_stop_asking_can_be_taken_back(serve, browse):
    page = browse(seat(serve(), "kuhn_poker"))
    page.click("#open-hands")
    page.click("#hide-hands")
    page.click('#app:not([aria-busy]) [data-move="check"]')
    expect(page.locator(".prompt h2")).to_contain_text("Pass the screen to Ben")


def test_a_game_never_seen_on_a_phone_and_by_keyboard(serve, browse):
    page = browse(seat(serve(str(ORCHARD)), "orchard"), "phone")
    expect(page.locator("h1")).to_have_text("Orchard <img src=x onerror=alert(1)>")
    expect(page.locator(".lit")).to_have_count(3)
    thing(page, "glade:gate").tap(force=True)
    expect(page.locator(".reason")).to_have_text("nothing grows <i>here</i>")
    thing(page, "glade:hill").dblclick()
    expect(page.locator(".prompt h2")).to_contain_text("Your move, Ben")
    expect(page.locator(".told-move")).to_have_text(["Ada: gather hill"])
    settled(page)
    page.keyboard.press("ArrowLeft")
    expect(page.locator('[data-move="gather barn"]')).to_be_focused()
    page.keyboard.press("ArrowRight")
    expect(thing(page, "glade:pond")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.locator(".told-move").last).to_have_text("Ben: gather <b>pond</b>")
    settled(page)
    expect(thing(page, "glade:barn")).to_be_focused()
    page.keyboard.press("u")
    expect(page.locator(".told-move")).to_have_count(1)
    settled(page)
    thing(page, "glade:pond").tap()
    expect(page.locator(".inspector")).to_contain_text("Fruit: 2")
    expect(page.locator(".told-move")).to_have_count(1)
    page.tap("#choose")
    expect(page.locator(".told-move")).to_have_count(2)
    click(page, "glade:barn")
    expect(page.locator(".prompt h2")).to_have_text("Ada wins")
    expect(page.locator(".standings li b")).to_have_text(["4", "2"])
    assert page.locator("img").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= 380
    page.click("#language")
    expect(page.locator(".prompt h2")).to_have_text("Ada l'emporte")


def test_a_press_outlives_a_redrawing(serve, browse):
    client = serve()
    page = browse(seat(client, "tic_tac_toe"))
    thing(page, "cell:b2").hover()
    page.mouse.down()
    (table,) = client.registry.tables.values()
    table.failure = ["news"]
    table.announce()
    expect(page.locator(".notice")).to_contain_text("news")
    thing(page, "cell:b2").hover()
    page.mouse.up()
    expect(page.locator(".told-move")).to_have_text(["Ada: mark b2"])

    settled(page)
    page.click("#seats")
    page.get_by_label("Who plays seat 2").select_option("first")
    page.click("#reseat")
    expect(page.locator(".told-move")).to_have_text(["Ada: mark b2", "Ben: mark a1"])
    expect(page.locator(".changed")).to_have_attribute("data-key", "cell:a1")


def test_a_card_is_lit_only_in_the_zone_that_it_is_taken_from(serve, browse):
    client = serve(str(EXAMPLES / "deck_builder" / "deck_builder.rules"))
    page = browse(seat(client, "deck_builder", (None, "first")))
    page.locator('.lit[data-key="hand/card:penny"]').first.click()
    expect(thing(page, "table/card:penny")).to_have_attribute("aria-disabled", "true")
    expect(page.locator('.lit[data-key="hand/card:penny"]')).to_have_count(3)


def test_a_move_in_two_clicks_and_the_timeline_of_a_file(serve, browse):
    page = browse(seat(serve(), "princes"))
    click(page, "square:d2")
    click(page, "square:d3")
    expect(thing(page, "square:d3").locator(".token")).to_have_count(1)
    square, piece = thing(page, "square:d3"), thing(page, "square:d3").locator(".token")
    assert 0.5 < piece.bounding_box()["width"] / square.bounding_box()["width"] < 1
    page.get_by_role("link", name="New game").click()
    page.set_input_files("#file", EXAMPLES / "princes_game.play")
    expect(page.locator(".rank")).to_have_count(2)
    page.locator("#timeline").fill("0")
    expect(page.locator(".cell .token")).to_have_count(8)
    expect(page.locator(".lit")).to_have_count(0)
    page.click("#later")
    expect(page.locator(".told-move")).to_have_count(1)


def test_the_designers_loop(serve, browse, cli, tmp_path):
    rules = Path(shutil.copy(ORCHARD, tmp_path))
    original = rules.read_text(encoding="utf-8")
    page = browse(seat(serve(str(rules)), "orchard"))
    apples = page.locator(".player .counted b").first
    click(page, "glade:hill")
    expect(apples).to_have_text("3")

    rules.write_text(original.replace("fruit = 3", "fruit = 7"), encoding="utf-8")
    expect(apples).to_have_text("7")
    expect(page.locator(".notice")).to_contain_text(re.compile("reloaded.*fruit 3 -> 7"))
    page.click("#scenario")
    expect(page.locator("#message")).to_contain_text("orchard_1.play")
    assert cli("test", tmp_path / "scenarios").status == 0

    rules.write_text(original.replace("gain g.fruit apples", "gain g.fruit aples"), encoding="utf-8")
    expect(page.locator(".notice")).to_contain_text("did you mean `apples`?")
    expect(apples).to_have_text("7")

    rules.write_text(original, encoding="utf-8")
    expect(apples).to_have_text("3")
    expect(page.locator(".notice")).to_have_count(0)
    assert cli("test", tmp_path / "scenarios").status == 1

    rules.write_text(original.replace("fruit = 3", "fruit = 0"), encoding="utf-8")
    expect(page.locator(".notice")).to_contain_text("Ada cannot play `gather hill`")
    expect(apples).to_have_text("3")
    page.click("#fork")
    expect(apples).to_have_text("0")
    expect(page.locator(".lit")).to_have_count(2)
    page.go_back()
    expect(apples).to_have_text("3")


RAFT = """
    game raft
    players 2
    one team
    play:
      as players[1]:
        choose:
          land: end game won
          sink: end game lost
"""


def test_the_end_of_a_game_of_one_team(serve, browse, write):
    client = serve(write("raft.rules", RAFT))
    page = browse(seat(client, "raft"))
    page.click('[data-move="land"]')
    expect(page.locator(".prompt h2")).to_have_text("Everybody wins")
    expect(page.locator(".rank", has_text="♛")).to_have_count(2)
    settled(page)
    page.keyboard.press("u")
    page.click('#app:not([aria-busy]) [data-move="sink"]')
    expect(page.locator(".prompt h2")).to_have_text("Everybody loses")
    assert page.locator(".rank", has_text="♛").count() == page.locator("ol.standings").count() == 0
    page.click("#language")
    expect(page.locator(".prompt h2")).to_have_text("Tout le monde perd")


def test_several_cards_are_clicked_in_any_order(serve, browse):
    page = browse(seat(serve(DATA / "gift.rules"), "gift", (None, "first")))
    expect(page.locator(".advice")).to_have_text("Pass. Choose 3, one after another.")
    assert (page.locator(".lit").count(), page.locator(".prompt .move").count()) == (13, 0)
    for card in ("spades_six", "hearts_five", "spades_six", "hearts_two"):
        thing(page, f"hand/card:{card}").click()
    expect(page.locator(".advice")).to_have_text("Pass. Choose 1 more.")
    thing(page, "hand/card:hearts_one").hover()
    expect(page.locator(".reason")).to_have_text("the first heart stays with you")
    click(page, "hand/card:spades_one")
    expect(page.locator(".told-move").last).to_have_text("Ada: pass hearts two, hearts five, spades one")
    settled(page)
    for spice in ("mint", "salt"):
        page.get_by_role("button", name=spice, exact=True).click()
    page.click('[data-move="season [salt, mint]"]')
    expect(page.locator(".told-move").last).to_have_text("Ada: season salt, mint")


def test_a_strategy_takes_a_seat_and_an_automa_its_own(serve, browse):
    page = start(browse(serve(DATA / "auction.rules").base_url), "auction", ["greedy+timid", ""])
    page.click('[data-move="bid 1"]')
    expect(page.locator(".prompt h2")).to_have_text("baron wins")
    expect(page.locator(".player h2 small")).to_have_text(["Bot: greedy+timid", "automa"])
    expect(page.locator(".told-move")).to_have_text(["Ada: bid 3", "Ben: bid 1", re.compile("baron: bid [456]")])
