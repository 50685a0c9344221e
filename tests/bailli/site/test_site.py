"""`bailli publish`, and the engine of a site without its browser."""

import base64
import io
import json
import random
import zipfile
import zlib
from pathlib import Path

import openpyxl
import pytest

import bailli
from bailli.core.inner_game import load_game
from bailli.site import runtime
from bailli.site.answers import Answers
from bailli.site.editing import Editor
from bailli.site.publishing import site_files
from tests.support import ROOT

PYODIDE = ROOT / "node_modules" / "pyodide"


class Refused(Exception):
    pass


class Browser:
    """Does what the page and its store do. Tabs share a `log`."""

    def __init__(self, edition, log=None):
        self.answers, self.log, self.seen = Answers(edition), [] if log is None else log, 0
        self.is_full = False

    def ask(self, route, name="", query=None, **body):
        self.answers.note(json.dumps(self.log[self.seen :]), True, False)
        request = {"route": route, "name": name, "query": query or {}, "body": body}
        reply = json.loads(self.answers.answer(json.dumps(request)))
        self.log += reply["unstored"] * (not self.is_full)
        self.seen = len(self.log)
        self.answers.note(json.dumps(reply["unstored"]), not self.is_full, True)
        if "reason" in reply:
            raise Refused(reply["reason"])
        return reply["body"]

    def start(self, *bots, shared=True, **more):
        seats = [{"name": name, "bot": bot} for name, bot in zip(("Ada", "Ben", "Zoé"), bots, strict=False)]
        return self.ask("POST tables", seats=seats, options={}, shared=shared, pace=0, **more)["table"]

    def view(self, table):
        return self.ask("GET tables/{name}", table, {"seat": None, "step": None, "whole_log": True})

    def move(self, table, index=0):
        view = self.view(table)
        self.ask("POST tables/{name}/move", table, stamp=view["stamp"], move=view["moves"][index]["text"])
        return self.view(table)

    def follow(self, link):
        return self.ask("POST link", text=link)["table"]

    def saved(self, table):
        return self.ask("POST tables/{name}/save", table)["text"]


@pytest.fixture
def no_wheels(monkeypatch):
    monkeypatch.setattr(runtime, "archives", lambda *_, **__: {})


@pytest.fixture
def edition(no_wheels):
    def of(game, *, has_editor=False):
        files = site_files(load_game(game, backend="python"), None, {}, None, has_editor=has_editor)
        return json.dumps(json.loads(files["game.json"])["edition"])

    return of


def test_a_site_tells_nothing_of_the_designers_folders_or_notes(cli, dig, no_wheels, tmp_path):
    status, out, _ = cli("publish", dig, "-o", tmp_path / "site")
    assert status == 0 and runtime.PYODIDE_ADDRESS in out and "secrets" not in out
    files = {path.relative_to(tmp_path / "site").as_posix(): path.read_bytes() for path in tmp_path.rglob("*.*")}
    assert not [name for name, data in files.items() if b"private remark" in data or bytes(dig.parent) in data]
    assert b"<title>The &lt;dig&gt;</title>" in files["index.html"]
    assert [Path(name).suffix for name in files if name.startswith("own/")] == [".png"]


def test_a_game_with_secrets_comes_with_a_warning_and_has_no_links(cli, edition, tmp_path):
    out = cli("publish", "kuhn_poker", "-o", tmp_path / "site").out
    assert "cannot keep them from a determined player" in out and "bailli serve" in out
    browser = Browser(edition("kuhn_poker"))
    with pytest.raises(Refused, match="bailli serve"):
        browser.start(None, None, shared=False)
    with pytest.raises(Refused, match="bailli serve"):
        browser.ask("GET tables/{name}/links", browser.start(None, None))


def test_a_missing_part_of_pyodide_is_named_and_nothing_is_written(cli, tmp_path):
    (tmp_path / "runtime").mkdir()
    for file in PYODIDE.glob("pyodide*"):
        (tmp_path / "runtime" / file.name).symlink_to(file)
    status, _, err = cli("publish", "pig", "-o", tmp_path / "site", "--pyodide", tmp_path / "runtime")
    assert (status, "lacks python_stdlib.zip" in err, (tmp_path / "site").exists()) == (1, True, False)


def test_a_wheel_that_pip_cannot_get_is_named_and_nothing_is_written(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path))
    status, _, err = cli("publish", "pig", "-o", tmp_path / "site")
    assert (status, "No matching distribution found for lark" in err, [*tmp_path.iterdir()]) == (1, True, [])


def test_a_folder_that_holds_anything_needs_force_and_keeps_its_other_files(cli, write, no_wheels):
    write("site/CNAME", "mine")
    assert "is not empty" in cli("publish", "pig", "-o", "site").err
    assert cli("publish", "pig", "-o", "site", "--force").status == 0
    assert (Path("site/CNAME").read_text(), Path("site/index.html").is_file()) == ("mine", True)


def test_the_pinned_pyodide_is_the_one_that_is_tested():
    assert json.loads((PYODIDE / "package.json").read_text())["version"] == runtime.PYODIDE_VERSION
    assert runtime.pyodide_files(str(PYODIDE))[1] == runtime.Platform()
    assert runtime.PYODIDE_VERSION in (ROOT / "docs" / "publishing.md").read_text(encoding="utf-8")


def test_a_variant_of_a_shipped_game_gives_saves_that_a_study_counts(edition, write, cli):
    game = write("dear.rules", "variant dear of hamlet\nchange building farm: cost = 2 wood\n")
    browser = Browser(edition(game))
    table = browser.start("random", "greedy")
    while browser.ask("POST tables/{name}/bot", table)["bot"]:
        pass
    write("saves/one.play", saved := browser.saved(table))
    assert json.loads(cli("simulate", game, "--saves", "saves", "--json").out)["games"] == 1
    assert browser.view(browser.ask("POST load", text=saved)["table"])["results"] == browser.view(table)["results"]
    assert "2\u00a0wood" in browser.ask("GET tables/{name}/aid", table)["html"]


def test_two_tabs_share_a_game_and_a_move_that_is_not_stored_is_not_made(edition, dig):
    first = Browser(edition(dig))
    table = first.start(None, None)
    second = Browser(edition(dig), first.log)
    stale = second.view(table)
    first.move(table)
    with pytest.raises(Refused, match="moved on"):
        second.ask("POST tables/{name}/move", table, stamp=stale["stamp"], move=stale["moves"][0]["text"])
    assert second.move(table)["steps"] == first.view(table)["steps"] == 2
    first.is_full = True
    assert first.move(table)["steps"] == 2
    second.ask("POST tables/{name}/remove", table)
    with pytest.raises(Refused, match="not in this browser"):
        first.view(table)


def test_three_people_pass_a_game_round_by_link(edition, dig):
    browsers = [Browser(edition(dig)) for _ in range(3)]
    tables, sent = [browsers[0].start(None, None, None, shared=False, seed="7"), None, None], []
    expected = bailli.load(dig, ["Ada", "Ben", "Zoé"]).start(seed=7)
    for turn in range(6):
        seat = turn % 3
        table = browsers[seat].follow(sent[-1]) if sent else tables[0]
        assert tables[seat] in (None, table)
        tables[seat], view = table, browsers[seat].move(table, -1)
        expected.play(expected.moves()[-1])
        assert (view["seats"], view["moves"]) == ([seat], [])
        sent.append(view["handover"]["token"])
    assert browsers[0].follow(sent[-1]) == tables[0]
    ended = browsers[0].view(tables[0])
    assert [result["score"] for result in ended["results"]] == expected.scores()
    # An old link takes nothing back.
    assert browsers[1].view(browsers[1].follow(sent[0]))["steps"] == 5


def test_a_link_with_other_moves_gets_a_table_of_its_own(edition):
    ada, ben = Browser(edition("tic_tac_toe")), Browser(edition("tic_tac_toe"))
    table = ada.start(None, None, shared=False)
    view = ada.move(table, 0)
    first = ben.follow(view["handover"]["token"])
    ada.ask("POST tables/{name}/undo", table, stamp=view["stamp"])
    second = ben.follow(ada.move(table, 4)["handover"]["token"])
    assert [ben.saved(each).splitlines()[-1] for each in (first, second)] == ["Ada: mark a1", "Ada: mark b2"]


def test_no_damage_to_a_link_goes_unnoticed(edition, dig):
    ada, chance = Browser(edition(dig)), random.Random(1)
    link = ada.move(ada.start(None, None, shared=False))["handover"]["token"]
    assert link.isalnum() and ada.follow(link + ").") == ada.follow(link)
    data = json.loads(zlib.decompress(base64.b32decode(link.upper() + "=" * (-len(link) % 8))))

    def packed(text):
        return base64.b32encode(zlib.compress(text.encode())).decode()

    places = chance.sample(range(len(link) - 1), 30)
    damaged = [link[:at] for at in places] + [link[:at] + "ab"[link[at] == "a"] + link[at + 1 :] for at in places]
    changes = [{"moves": [99]}, {"moves": [1, 0]}, {"seats": [5]}, {"names": ["me", "x"]}, {"options": {"x": "1"}}]
    damaged += ["é", packed("[" * 10**7), *(packed(json.dumps(data | change)) for change in changes)]
    for text in damaged:
        with pytest.raises(Refused, match="This link is damaged"):
            ada.follow(text)
    with pytest.raises(Refused, match="no such bot"):
        ada.follow(packed(json.dumps(data | {"bots": ["os:system", None]})))


def test_after_new_rules_a_game_keeps_its_own_and_a_link_opens_only_if_it_fits(edition, dig):
    ada = Browser(before := edition(dig))
    table = ada.start(None, None, shared=False, seed="1")
    view = ada.move(table)
    richer, shorter = (before.replace(*change) for change in (("spade,2", "spade,3"), ("from 1 to 6", "from 7 to 9")))
    assert Browser(richer, ada.log).view(table)["players"] == view["players"]
    ben = Browser(richer)
    assert ben.view(ben.follow(view["handover"]["token"]))["has_lost_its_rules"]
    with pytest.raises(Refused, match="other rules"):
        Browser(shorter).follow(view["handover"]["token"])


def test_the_editor_checks_runs_the_scenarios_and_gives_a_folder_that_bailli_reads(edition, dig, cli, tmp_path):
    editor, sheet = Editor(edition(dig, has_editor=True)), (dig.parent / "tools.csv").read_text()

    def results():
        return [(each["title"], len(each["faults"])) for each in map(json.loads, iter(editor.next_result, "null"))]

    assert (json.loads(editor.check("{}")), results()) == ([], [("a spade adds two", 0)])
    (fault,) = json.loads(editor.check(json.dumps({"tools.csv": sheet.replace("spade,2", "spade,too")})))
    assert (fault["file"], fault["line"], results()) == ("tools.csv", 2, [])
    editor.check(edits := json.dumps({"tools.csv": sheet.replace("spade,2", "spade,4")}))
    assert results() == [("a spade adds two", 1)]
    zipfile.ZipFile(io.BytesIO(base64.b64decode(json.loads(editor.archive(edits, "{}"))))).extractall(tmp_path)
    assert "changed tool spade: bonus 2 -> 4" in cli("diff", dig, tmp_path / "dig").out


def test_a_cost_in_caylus_is_changed_and_played(edition, cli, write):
    published = edition("caylus", has_editor=True)
    browser = Browser(published)
    assert len(json.loads(published)["scenarios"]) > 5
    table = browser.start(None, None)
    name = "<shipped>/caylus/tiles.rules"
    text = json.loads(published)["files"][name].replace("cost = 1 deniers + 1 cloth", "cost = 9 deniers")
    browser.ask("POST edits", files={name: text})
    assert "residence: cost 1 deniers + 1 cloth -> 9 deniers" in browser.view(table)["reloaded"]["changes"][0]
    browser.move(table)
    assert "cost = 9 deniers" in (saved := browser.saved(table))
    assert cli("test", write("edited.play", saved)).status == 0


def test_in_a_game_by_link_no_seat_changes_hands_and_no_spectator_moves_a_bot(edition, dig):
    ada, watcher = Browser(edition(dig)), Browser(edition(dig))
    table = ada.start(None, "random", None, shared=False)
    assert not ada.move(table)["may_reseat"]
    watched = watcher.follow(ada.ask("GET tables/{name}/links", table)["links"][-1]["token"])
    assert watcher.ask("POST tables/{name}/stamp", watched)["bot"] is None
    assert ada.ask("POST tables/{name}/stamp", table)["bot"] == "random"


def test_with_an_editor_too_a_game_keeps_its_rules_when_new_ones_are_published(edition, write, dig):
    write("tools.csv", "name,bonus\nspade,2\n")
    ada = Browser(edition(write("dig.rules", dig.read_text().partition("looks:")[0]), has_editor=True))
    table = ada.start(None, None)
    write("tools.csv", "name,bonus\nspade,20\n")
    later = Browser(edition("dig.rules", has_editor=True), ada.log)
    assert later.move(table)["reloaded"] is None and "spade,2\n" in later.saved(table)


def test_an_editor_gets_only_the_cells_of_a_workbook_that_the_rules_read(edition, write, dig):
    book = openpyxl.Workbook()
    for row in (("name", "bonus", "notes"), ("spade", 2, "private")):
        book.active.append(row)
    book.create_sheet("Budget").append(["private"])
    book.save("tools.xlsx")
    write("other.play", "game other\nprivate = =\n")
    rules = write("dig.rules", dig.read_text().partition("looks:")[0].replace(".csv", ".xlsx"))
    published = edition(rules, has_editor=True)
    assert "spade,2" in published and "private" not in published and "tools.xlsx" not in json.loads(published)["files"]
    assert json.loads(Editor(published).check("{}")) == []
