"""What the page tells a newcomer, at a desk and on a phone, and how it keeps their tables."""

import re
import socket
import threading
from pathlib import Path

import pytest
from playwright.sync_api import expect

from bailli.web import server
from bailli.web.registry import Registry
from tests.bailli.web.test_in_chromium import ORCHARD, click, seat, settled, start, thing
from tests.support import DATA, ROOT

SQUARE = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><script>document.title = "ran"</script></svg>'
CUT_OFF = """() => [...document.querySelectorAll(".name, .town, .route, .bar nav > *, .prompt .move")]
  .filter((each) => each.scrollWidth > each.clientWidth + 1).map((each) => each.textContent)"""


def in_french(page):
    page.click("#language")
    expect(page.locator("#language")).to_have_text("English")


@pytest.mark.parametrize(("browser", "is_french"), [("desk", True), ("phone", False)])
def test_caylus_shows_prices_reasons_and_rules(serve, browse, browser, is_french):
    page = browse(seat(serve(), "caylus"), browser)
    if is_french:
        in_french(page)
    words = {
        "question": ("Place a worker, or pass?", "Placer un ouvrier, ou passer ?"),
        "bridge": ("the first to pass takes 1 denier", "le premier à passer prend 1 denier"),
        "count": ("0: lose 2 points", "0 : perdre 2 points"),
    }
    said = {key: pair[is_french] for key, pair in words.items()}
    point = "tap" if browser == "phone" else "hover"
    expect(page.locator(".question")).to_contain_text(said["question"])
    expect(thing(page, "special:inn").locator(".price")).to_have_text(
        re.compile("^\N{MINUS SIGN}1denier.*\N{MINUS SIGN}1[ow]")
    )
    expect(page.locator(".purse")).to_be_in_viewport()
    getattr(thing(page, "zone:bridge"), point)()
    expect(page.locator(".inspector")).to_contain_text(said["bridge"])
    expect(page.locator(".told-move")).to_have_count(0)
    thing(page, "castle:dungeon").scroll_into_view_if_needed()
    getattr(thing(page, "castle:dungeon"), point)(force=True)
    expect(page.locator(".inspector")).to_contain_text(said["count"])
    page.click('[data-move="pass"]')
    # With two players, passing first raises the other's price to 3.
    expect(thing(page, "special:inn").locator(".price")).to_have_text(re.compile("^\N{MINUS SIGN}3"))
    assert page.evaluate(CUT_OFF) == []
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    aid = page.request.get(page.locator("#aid").evaluate("link => link.href"))
    assert said["bridge"].replace("1 ", "1\N{NO-BREAK SPACE}") in aid.text()


def test_the_story_the_whole_log_and_the_timeline(serve, browse):
    page = browse(serve().base_url)
    page.set_input_files("#file", ROOT / "examples" / "caylus_game.play")
    page.click("#how")
    totals = page.locator(".sources tfoot td")
    expect(totals).to_have_text([rank.split()[-1] for rank in page.locator(".rank").all_inner_texts()])
    expect(page.locator(".chart path")).to_have_count(4)
    page.keyboard.press("Escape")
    assert page.locator(".log").evaluate("log => log.scrollHeight - log.scrollTop - log.clientHeight") < 2
    page.locator("#whole-log").dispatch_event("click")
    expect(page.locator(".log > *").first).to_have_text("The road")
    page.click("#earlier")
    expect(page.locator("#undo")).to_have_attribute("aria-disabled", "true")
    page.click("#undo", force=True)
    expect(page.locator("#message")).to_contain_text("Go back to the latest move")


def test_a_tile_is_laid_as_its_button_shows_it(serve, browse):
    page = browse(seat(serve(DATA / "moats.rules"), "moats"), "phone")
    page.locator('.lit[data-key="tile:bend"]').tap()
    page.tap("#choose")
    thing(page, "cell:f7").tap()
    button = page.locator('[data-move="lay bend, f7, 1"]')
    shown = button.locator(".tile").inner_html()
    assert shown != page.locator('[data-move="lay bend, f7, 2"] .tile').inner_html()
    expect(button.locator(".price")).to_contain_text("+3")
    button.tap()
    expect(thing(page, "cell:f7").locator(".tile")).to_have_count(1)
    assert thing(page, "cell:f7").locator(".tile").inner_html() == shown


def test_a_form_in_french_its_faults_and_the_list_of_tables(serve, browse):
    client = serve()
    page = browse(client.base_url)
    page.wait_for_selector("#start:enabled")
    page.select_option("#game", "pig")
    page.get_by_label("Target (1 to 10000)").fill("abc")
    page.get_by_label("Seat 1", exact=True).fill("Ben")
    page.get_by_label("Who plays seat 2").select_option("")
    in_french(page)
    expect(page.locator("#game option:checked")).to_have_text("Le cochon")
    page.click("#start")
    expect(page.locator(".problem")).to_have_text("Deux places s'appellent « Ben ». Donnez un nom différent à chacune.")
    page.locator("[name=seat]").first.fill("Jean-Luc")
    page.click("#start")
    expect(page.locator(".problem")).to_have_text("Objectif : « abc » n'est pas un nombre entier de 1 à 10000.")
    page.get_by_label("Objectif").fill("21")
    page.click("#start")
    expect(page.locator(".status .setting")).to_have_text("objectif21")
    page.click('[data-move="roll"]')
    expect(page.locator(".die svg")).to_have_attribute("aria-label", re.compile("dé [1-6]"))
    page.get_by_role("link", name="Nouvelle partie").click()
    expect(page.locator(".known-table")).to_contain_text(re.compile("Le cochon.*Jean-Luc, Ben.*Coup 1"))
    page.get_by_role("button", name="Supprimer").click()
    page.click("#confirm")
    expect(page.locator(".known-table")).to_have_count(0)
    assert client.registry.files() == []


def test_start_comes_back_once_the_file_is_mended(serve, browse, write):
    text = ORCHARD.read_text(encoding="utf-8")
    client = serve(write("orchard.rules", text))
    write("orchard.rules", text.replace("gain g.fruit apples", "gain g.fruit aples"))
    page = browse(client.base_url)
    expect(page.locator(".problem")).to_contain_text("did you mean `apples`?")
    write("orchard.rules", text)
    expect(page.locator("#start")).to_be_enabled()


def test_a_designers_picture_is_shown_and_runs_nothing(serve, browse, write):
    write("art/ace.svg", SQUARE)
    write("secret.svg", SQUARE)
    write("cards.csv", "name,worth,image\nace,1,art/ace.svg\nking,2,\n")
    rules = 'game g\nplayers 2\nkind card:\n  worth: number\ncard from "cards.csv"\nresource points\n'
    client = serve(
        write("g.rules", rules + "action take(c: card): gain c.worth points\nplay:\n  take turns: choose take\n")
    )
    page = browse(seat(client, "g"))
    address = re.search(r"own/\w+", thing(page, "card:ace").locator(".picture.own").get_attribute("style"))[0]
    assert (thing(page, "card:king").locator(".picture").count(), client.get(address).text) == (0, SQUARE)
    assert [client.get(other).status_code for other in ("own/secret.svg", "own/..%2Fsecret.svg")] == [404, 404]
    page.goto(f"{client.base_url}{address}")
    assert page.title() != "ran"
    page.go_back()


def test_what_is_being_read_stays_while_another_moves(serve, browse):
    client = serve(str(ORCHARD))
    page = browse(seat(client, "orchard"))
    thing(page, "glade:barn").hover()
    expect(page.locator(".inspector .face")).to_contain_text("barn")
    (table,) = client.registry.tables.values()
    with table.lock:
        table.advance("gather hill")
    expect(page.locator(".told-move")).to_have_count(1)
    expect(page.locator(".inspector .face")).to_contain_text("barn")


def test_a_test_that_is_kept_beside_a_fork_passes(serve, browse, cli, write):
    text = ORCHARD.read_text(encoding="utf-8")
    page = browse(seat(serve(write("orchard.rules", text)), "orchard"))
    click(page, "glade:hill")
    settled(page)
    write("orchard.rules", text.replace("fruit = 3", "fruit = 0"))
    expect(page.locator("#fork")).to_be_visible()
    page.click("#scenario")
    expect(page.locator("#message")).to_contain_text("does not test your rule files")
    (kept,) = Path().glob("tables/scenarios/*.play")
    assert cli("test", kept).status == 0


@pytest.fixture
def on_another_address(tmp_path):
    """A server under `--host`, on a loopback address that is not the usual one."""
    host = "127.0.0.2"
    registry, listener = Registry(tmp_path / "tables"), server.listen(host, 0)
    running = server.Server(registry, host)
    thread = threading.Thread(target=running.run, args=([listener],), daemon=True)
    thread.start()
    yield server.address(host, listener), listener.getsockname()[1]
    registry.close()
    running.should_exit = True
    thread.join()


def test_a_seats_link_opens_from_a_second_host(on_another_address, browse):
    address, port = on_another_address
    ada = start(browse(address), "tic_tac_toe", ["", ""], "links")
    elsewhere = browse(ada.url, "phone")
    elsewhere.click("#links")
    link = elsewhere.locator("dialog").get_by_label("Ben").input_value()
    table, token = link.removeprefix(f"{address}#").split("/")
    elsewhere.goto(link)
    expect(elsewhere.locator("#holder")).to_have_text("You are Ben")
    expect(elsewhere.locator("#links")).to_have_count(0)
    click(ada, "cell:b2")
    click(elsewhere, "cell:a1")
    expect(ada.locator(".told-move")).to_have_text(["Ada: mark b2", "Ben: mark a1"])
    with socket.create_connection(("127.0.0.2", port), source_address=("127.0.0.3", 0)) as third:
        request = f"GET /api/tables/{table}/links HTTP/1.1\r\nHost: 127.0.0.2:{port}\r\nAuthorization: Bearer {token}"
        third.sendall(f"{request}\r\n\r\n".encode())
        assert third.recv(64).startswith(b"HTTP/1.1 403")


def test_a_price_stays_inside_its_cell(serve, browse, write):
    rules = "game g\nplayers 2\nresource points\nboard cell: grid 4 by 4\naction dig(c: cell): gain c.row points\n"
    page = browse(seat(serve(write("g.rules", rules + "play:\n  take turns: choose dig\n")), "g"))
    cell = thing(page, "cell:b3")
    expect(cell.locator(".price")).to_contain_text("+3")
    assert cell.locator(".price").bounding_box()["height"] < cell.bounding_box()["height"] / 3
