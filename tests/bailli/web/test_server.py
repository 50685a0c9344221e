"""What the server refuses, what it never tells, and what it never loses."""

import json
import random
import shutil
import stat
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import pytest

from bailli.bots import specs
from bailli.bots.learning import shelf
from bailli.web import server
from bailli.web.logic import pages, replay
from bailli.web.registry import Registry
from bailli.web.table_file import TableFile
from tests.support import DATA, public

ORCHARD = DATA / "orchard.rules"
SAFE = (DATA / "safe.rules").read_text(encoding="utf-8")


class Seat:
    def __init__(self, client, table, token):
        self.client, self.table, self.token = client, table, token

    def request(self, method, path, **more):
        headers = {"Authorization": f"Bearer {self.token}"}
        return self.client.request(method, f"api/tables/{self.table}{path}", headers=headers, **more)

    def view(self, **query):
        return self.request("GET", "", params=query).json()

    def post(self, path, **body):
        return self.request("POST", path, json={"stamp": body.get("stamp") or self.view()["stamp"], **body})

    def play(self, move):
        return self.post("/move", move=move).status_code

    def until(self, condition):
        while not condition(view := self.view()):
            self.request("GET", "/wait", params={"stamp": view["stamp"]})
        return view


def seated(client, invitation):
    """The host, a spectator, then the other people."""
    return [Seat(client, invitation["table"], link["token"]) for link in invitation["links"]]


def create(client, game, bots=(None, None), shared=False):
    seats = [{"name": name, "bot": bot} for name, bot in zip(("ann", "bob"), bots, strict=True)]
    return seated(client, client.post("api/tables", json={"game": game, "seats": seats, "shared": shared}).json())


def test_requests_that_no_page_would_send_are_refused(serve):
    client = serve()
    new = {"game": "pig", "seats": [{"name": "ann"}, {"name": "bob"}]}
    assert client.get("", headers={"Host": "elsewhere.example"}).status_code == 400
    assert client.post("api/tables", json=new, headers={"Origin": "http://elsewhere.example"}).status_code == 403
    assert client.post("api/tables", json=new | {"game": "x" * 20_000}).status_code == 413
    assert client.post("api/tables", content=iter([b"{}"])).status_code == 411
    assert client.post("api/tables", json={"game": 3}).status_code == 422
    assert client.post("api/tables", json=new | {"game": str(ORCHARD)}).status_code == 404
    for seat in ({"name": "<b>"}, {"name": "bob", "bot": "bailli.bots.simple:RandomBot"}):
        assert client.post("api/tables", json=new | {"seats": [{"name": "ann"}, seat]}).status_code == 422
    assert client.post("api/load", json={"text": f"game {json.dumps(str(ORCHARD))}"}).status_code == 422
    assert client.post("api/load", json={"text": "game pig\n)"}).json()["reason"].startswith("<playthrough>:2:")
    assert client.registry.files() == []
    own = {"Origin": str(client.base_url).rstrip("/")}
    assert client.post("api/tables", json=new, headers=own).status_code == 200
    assert "default-src 'self'" in client.get("").headers["content-security-policy"]


def test_a_token_opens_only_its_seat(serve):
    client = serve()
    ann, spectator, bob = create(client, "tic_tac_toe")
    stranger, *_ = create(client, "tic_tac_toe")
    assert Seat(client, ann.table, stranger.token).request("GET", "").status_code == 404
    assert bob.request("GET", "", params={"seat": 0}).status_code == 403
    assert (bob.play("mark a1"), spectator.play("mark a1"), ann.play("mark a1")) == (403, 403, 200)
    assert bob.post("/scenario").status_code == 403
    assert ann.token not in json.dumps(bob.view())


def test_a_stale_or_doubled_click_changes_nothing(serve):
    both, _ = create(serve(), "tic_tac_toe", shared=True)
    stamp = both.view()["stamp"]
    with ThreadPoolExecutor(3) as pool:
        answers = pool.map(lambda cell: both.post("/move", stamp=stamp, move=f"mark {cell}"), ["a1", "a1", "b2"])
    assert sorted(answer.status_code for answer in answers) == [200, 409, 409]
    assert both.post("/undo", stamp=stamp).status_code == 409
    assert both.view()["steps"] == 1


def test_undo_takes_back_only_ones_own_move_and_the_bots_answers(serve):
    client = serve()
    ann, _, bob = create(client, "tic_tac_toe")
    assert (ann.play("mark a1"), bob.play("mark b1"), ann.post("/undo").status_code) == (200, 200, 403)
    alone, _ = create(client, "tic_tac_toe", bots=(None, "first"))
    alone.play("mark b2")
    alone.until(lambda view: view["steps"] == 2)
    assert (alone.post("/undo").status_code, alone.view()["steps"]) == (200, 0)
    roller, _ = create(client, "pig", shared=True)
    assert (roller.play("roll"), roller.post("/undo").status_code) == (200, 403)


CARDS = [*(f"{colour}_{n}[1]" for colour in ("red", "blue") for n in (1, 2, 3, 4)), "blue_5", "{}"]
HANABI_DEAL = "game hanabi\n" + "".join(f"chance: draw {card}\n" for card in CARDS) + "p1: tell_value p2, 5\n"


@pytest.mark.parametrize(
    ("script", "twins"),
    [
        ("game kuhn_poker\nchance: draw {}\nchance: draw queen\np1: check\np2: bet\n", ("jack", "king")),
        ("game goofspiel\nchance: pick 7\np1: bid {}\n", (1, 13)),
        (HANABI_DEAL, ("red_5", "green_5")),
    ],
    ids=["a hand", "a sealed bid", "a hand that only the other player sees"],
)
def test_games_that_differ_in_a_secret_send_the_others_the_same_bytes(script, twins, tmp_path):
    registry = Registry(tmp_path)

    def sent(secret, seats):
        table = registry.load(replay.scenarios(script.format(secret))[0])
        assert not table.failure
        key = next(iter(table.setup.keys.values())).model_copy(update={"seats": seats})
        return json.dumps([pages.page(table, key, "en", None, step) | {"stamp": ""} for step in (0, 1, 2)])

    # The other player, a spectator, a shared screen that nobody has taken, and the one who knows.
    assert [sent(twins[0], seats) == sent(twins[1], seats) for seats in ([1], [], [0, 1], [0])] == [
        True,
        True,
        True,
        False,
    ]


def test_no_move_text_reason_undo_or_save_reaches_a_secret(serve, write):
    client = serve(write("safe.rules", SAFE))
    ann, _, bob = create(client, "safe")
    assert ann.request("GET", "/why", params={"thing": "door:front"}).json() == {"reason": None}
    assert ann.request("GET", "/why", params={"thing": "door:back"}).json() == {"reason": "the back is walled up"}
    assert ann.play("wait") == 200
    assert ann.request("GET", "/why", params={"thing": "door:front"}).json() == {"reason": None}
    assert ann.play("leave") == 200
    for text in ("pick code", "pick -code"):
        assert ann.post("/move", move=text).json() == {"reason": "That is not one of the legal moves."}
    assert (ann.post("/undo").status_code, bob.post("/save").status_code) == (403, 403)
    (path,) = ann.post("/save").json().values()
    assert "chance: pick" in Path(path).read_text(encoding="utf-8")
    assert {stat.S_IMODE(Path(file).stat().st_mode) for file in (path, *client.registry.files())} == {0o600}


def test_chance_differs_from_table_to_table(serve, write):
    client = serve(write("safe.rules", SAFE))
    tables = [client.registry.tables[create(client, "safe")[0].table] for _ in range(6)]
    assert len({public(table.state).evaluate("code") for table in tables}) > 1


def test_a_loaded_seed_foretells_nothing(tmp_path):
    registry, rolls = Registry(tmp_path), set()
    for _ in range(2):
        table = registry.load(replay.scenarios("game pig\noption target = 10000\nseed 7\np1: roll\n")[0])
        for _ in range(20):
            table.play(next(iter(table.setup.keys.values())), table.stamp, "roll")
        rolls.add(table.state.dump())
    assert len(rolls) == 2


def test_seats_change_hands_only_at_a_shared_screen(serve):
    client = serve()
    ann, *_ = create(client, "tic_tac_toe")
    assert ann.post("/seats", bots=[None, "first"]).status_code == 403
    both, spectator = create(client, "kuhn_poker", shared=True)
    assert spectator.post("/seats", bots=[None, "first"]).status_code == 403
    assert [both.post("/seats", bots=bots).status_code for bots in ([None], [None, "os:system"])] == [422, 422]
    assert both.post("/seats", bots=[None, "first"]).status_code == 200
    assert both.request("GET", "", params={"seat": 1}).status_code == 403
    assert "secrets" in both.post("/seats", bots=[None, None]).json()["reason"]
    assert Registry(client.registry.folder).admit(both.table, both.token)[0].setup.bots == [None, "first"]


def test_a_save_of_a_served_game_loads_again(serve):
    client = serve(str(ORCHARD))
    both, _ = create(client, "orchard", shared=True)
    both.play("gather hill")
    text = both.post("/save").json()["text"]
    assert str(ORCHARD.parent) not in text
    loaded, _ = seated(client, client.post("api/load", json={"text": text}).json())
    assert loaded.view() | {"stamp": ""} == both.view() | {"stamp": ""}


def test_a_thinking_bot_blocks_nothing(serve, monkeypatch):
    thinking, released = threading.Event(), threading.Event()

    class Slow:
        def __init__(self, game, seed):
            pass

        def choose(self, turn):
            thinking.set()
            released.wait(60)
            return turn.moves[0]

    monkeypatch.setitem(specs.BUILT_IN, "slow", Slow)
    client = serve()
    held, _ = create(client, "tic_tac_toe", bots=("slow", None))
    assert thinking.wait(60)
    other, _ = create(client, "tic_tac_toe", bots=(None, "first"))
    other.play("mark b2")
    other.until(lambda view: view["steps"] == 2)
    assert held.view()["steps"] == 0
    released.set()
    held.until(lambda view: view["steps"] == 1)


def test_a_killed_server_resumes_under_the_rules_that_it_stored(serve, tmp_path):
    rules = Path(shutil.copy(ORCHARD, tmp_path))
    command = [sys.executable, "-m", "bailli", "serve", rules, "--port", "0", "--folder", tmp_path / "tables"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = server.stdout.readline().split()[-1]
            assert address.startswith("http://127.0.0.1:")
            with httpx.Client(base_url=address, timeout=60, trust_env=False) as client:
                ann, _, bob = create(client, "orchard")
                bob_undoes = ann.play("gather hill"), bob.play("gather barn"), bob.post("/undo").status_code
                assert (*bob_undoes, bob.play("gather pond")) == (200, 200, 200, 200)
        finally:
            server.kill()
    rules.unlink()
    ann.client = serve()
    with ann.client.registry.files()[0].open("a") as file:
        file.write('{"moves": ["gath')
    assert [text for kind, text, _ in ann.view()["log"] if kind == "move"] == [
        "ann: gather hill",
        "bob: gather <b>pond</b>",
    ]
    assert ann.play("gather barn") == 200
    assert Registry(tmp_path / "tables").admit(ann.table, ann.token)[0].state.scores() == [4, 2]


def test_a_long_game_outgrows_the_room_in_its_file(tmp_path):
    path, changes = tmp_path / "long.table", [{"moves": [f"pick {number}" * 50]} for number in range(50)]
    written = TableFile(path)
    written.begin({})
    for change in changes:
        written.append(change)
    assert TableFile(path).read() == [{}, *changes]


def test_a_move_that_cannot_be_written_is_not_made(serve):
    client = serve()
    ann, *_ = create(client, "tic_tac_toe")
    client.registry.files()[0].unlink()
    assert (ann.play("mark a1"), ann.view()["steps"]) == (507, 0)


def test_a_file_with_several_scenarios_opens_at_the_chosen_one(serve):
    client = serve()
    text = 'game tic_tac_toe\nscenario "one":\n  p1: mark a1\nscenario "two":\n  p1: mark a1\n  p2: mark a1\n'
    assert client.post("api/load", json={"text": text}).json() == {"scenarios": ["one", "two"]}
    view = seated(client, client.post("api/load", json={"text": text, "scenario": 1}).json())[0].view()
    assert view["steps"] == 1
    assert "a1 is taken" in view["failure"][0]


@pytest.mark.parametrize("name", "caylus_beginner charterstone connect_four goofspiel hamlet hex othello pig".split())
def test_shipped_games_are_drawn_and_resumed(name, tmp_path):
    registry, dice = Registry(tmp_path), random.Random(0)
    table = registry.create(registry.rulebook(name), ["ann", "bob"], [None, None], {}, shared=True)
    token, key = next(iter(table.setup.keys.items()))
    for step in range(24):
        if table.state.is_over:
            break
        page = pages.page(table, key, ("en", "fr")[step % 2], table.state.to_move, None)
        assert [move["text"] for move in page["moves"]] == list(map(str, table.state.moves()))
        for panel in page["panels"] if step % 10 == 0 else ():
            for space in panel.get("spaces", ()):
                if [space["key"]] in (
                    move["targets"][0] for move in page["moves"] if len(move["arguments"]) == 1 == len(move["targets"])
                ):
                    assert pages.reason(table, key, "en", [space["key"]]) is None
        table.play(key, table.stamp, dice.choice(page["moves"])["text"])
    registry.tables.clear()
    assert registry.admit(table.path.stem, token)[0].state.dump() == table.state.dump()
    assert public(table.state).game.restore(table.state.dump() + table.expectations()).dump() == table.state.dump()


def test_serve_says_why_it_cannot_start(cli, tmp_path):
    with server.listen("127.0.0.1", 0) as taken:
        outcome = cli("serve", "--port", taken.getsockname()[1], "--folder", tmp_path)
    assert (outcome.status, "cannot listen" in outcome.err) == (1, True)
    outcome = cli("serve", "pig", "--players", 99, "--port", 0, "--folder", tmp_path)
    assert (outcome.status, "not 99" in outcome.err) == (1, True)
    with server.claim(Registry(tmp_path)):
        assert "another server" in cli("serve", "--port", 0, "--folder", tmp_path).err


def test_a_panel_names_the_player_s_partner(tmp_path):
    registry = Registry(tmp_path)
    table = registry.create(registry.rulebook("euchre"), ["ann", "bob", "cy", "di"], [None] * 4, {}, shared=True)
    key = next(iter(table.setup.keys.values()))
    for language, label in (("en", "partner"), ("fr", "partenaire")):
        panels = pages.page(table, key, language, None, None)["players"]
        assert [panel["tokens"][0] for panel in panels] == [
            {"text": label, "value": name} for name in ("cy", "di", "ann", "bob")
        ]


def test_a_trained_bot_is_offered_only_where_there_is_one_and_plays_a_variant_without_training(serve):
    client = serve()
    assert "expert" not in client.get("api/games").json()["bots"] + client.get("api/games/pig").json()["own_bots"]
    assert client.get("api/games/caylus_beginner").json()["own_bots"] == ["learned", "expert"]
    (watcher, *_) = create(client, "caylus_beginner", bots=("learned", "learned"))
    watcher.until(lambda view: view["steps"] > 30)
    assert not shelf.folder().exists()
