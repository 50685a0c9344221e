"""The page and the routes speak every language that has a catalogue."""

from playwright.sync_api import expect

from bailli.web import registry
from tests.support import DATA
from tests.translations import add_capitals

MARKET = str(DATA / "halle.rules")


def open_table(client):
    made = client.post("api/tables", json={"game": "halle", "seats": [{"name": "ann"}]}).json()
    return made["table"], made["links"][0]["token"]


def test_the_routes_take_a_new_language(locales, serve):
    add_capitals()
    client = serve(MARKET)
    answer = client.get("api/phrases?preferred=pl-PL").json()
    assert (answer["language"], answer["phrases"]["New game"]) == ("pl", "NEW GAME")
    assert {"en", "fr", "pl"} <= set(answer["languages"])
    assert client.get("api/phrases?preferred=xx").json() == answer | {"language": "en", "phrases": {}}

    table, token = open_table(client)
    client.headers["Authorization"] = f"Bearer {token}"
    why = f"api/tables/{table}/why?thing=fruit:melon&language="
    assert client.get(why + "pl").json() == {"reason": "ann CANNOT PAY 9 écu, FOR LACK OF 6 écu"}
    assert client.get(why + "xx").status_code == 422


def test_the_page_offers_a_new_language_and_refuses_in_french(locales, serve, browse, monkeypatch):
    add_capitals()
    client = serve(MARKET)
    page = browse("{}#{}/{}".format(client.base_url, *open_table(client)))
    page.select_option("#language", label="Polski")
    expect(page.locator(".prompt h2")).to_contain_text("YOUR MOVE, ann")

    page.select_option("#language", label="Français")
    expect(page.locator(".prompt h2")).to_contain_text("À vous, ann")
    page.click('[data-key="étal/fruit:melon"]', force=True)
    expect(page.locator(".reason")).to_have_text("ann ne peut pas payer 9 écus : il lui manque 6 écus")

    monkeypatch.setattr(registry, "MOST_TABLES", 1)
    page.get_by_text("Nouvelle partie").click()
    page.click("#start:enabled")
    expect(page.get_by_text("Le serveur garde au plus 1 tables")).to_be_visible()


def test_the_page_says_in_french_that_a_bot_failed(serve, browse):
    client = serve(MARKET)
    name, token = open_table(client)
    client.registry.tables[name].bot_failed("first", OSError())
    page = browse(f"{client.base_url}#{name}/{token}")
    page.click("#language")
    expect(page.locator(".notice")).to_contain_text("Un robot n'a pas pu jouer")
