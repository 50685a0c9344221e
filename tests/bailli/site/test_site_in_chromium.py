"""A published folder, from a plain file server. Each start of its engine takes seconds, so these tests are few."""

import contextlib
import json
import re
import shutil
import zipfile
from pathlib import Path

import pytest
from playwright.sync_api import expect
from typer.testing import CliRunner

import bailli
from tests.browsers import PATIENCE, file_server
from tests.support import ROOT, app

PYODIDE = ROOT / "node_modules" / "pyodide"


@pytest.fixture(scope="module")
def site(dig, tmp_path_factory):
    folder = tmp_path_factory.mktemp("host") / "my game"
    result = CliRunner().invoke(app, ["publish", str(dig), "-o", str(folder), "--pyodide", str(PYODIDE), "--editor"])
    assert result.exit_code == 0, result.output
    return folder


@pytest.fixture
def visitor(chromium):
    """Gives a page in a new profile. An error in it, or a request that goes beyond `homes`, fails the test."""
    problems = []

    def arrive(*homes, width=900, locale="en"):
        viewport = {"width": width, "height": 900}
        context = cleanup.enter_context(
            chromium.new_context(viewport=viewport, locale=locale, device_scale_factor=0.25)
        )
        context.set_default_timeout(PATIENCE)
        context.on("request", lambda sent: any(home in sent.url for home in homes) or problems.append(sent.url))
        context.on("weberror", lambda error: problems.append(str(error.error)))
        context.on("console", lambda message: "Content Security Policy" in message.text and problems.append(message))
        return context.new_page()

    with contextlib.ExitStack() as cleanup:
        yield arrive
    assert problems == []


def start(page, rival, sharing="screen"):
    page.wait_for_selector("#start:enabled")
    page.get_by_label("Who plays seat 2").select_option(rival)
    page.select_option("#sharing", sharing)
    page.select_option("#pace", "0")
    page.click("#start")


def dig_once(page):
    page.wait_for_selector("#app:not([aria-busy]) .prompt.mine")
    if page.is_visible("#all"):
        page.click("#all")
    page.click(".prompt .move >> nth=0")
    page.wait_for_selector("#app:not([aria-busy])")


def downloaded(page, button):
    with page.expect_download() as download:
        page.click(button)
    return Path(download.value.path())


def test_a_whole_game_against_a_bot_survives_a_reload_and_ends_as_it_does_in_python(site, dig, visitor, cli, write):
    with file_server(site.parent) as host:
        page = visitor(host)
        page.goto(f"{host}my game/?seed=7")
        start(page, "mcts")
        dig_once(page)
        expect(page.locator(".prompt h2")).to_contain_text("Waiting for Ben")
        assert [Path(worker.url).name for worker in page.workers] == ["table_worker.js"]
        page.wait_for_selector(".prompt.mine")
        log = page.inner_text(".log")
        page.reload()
        expect(page.locator(".log")).to_have_text(log, use_inner_text=True)
        pictures = page.eval_on_selector_all(".picture.own", "all => all.map(one => one.style.backgroundImage)")
        assert {re.search(r"\.png|data:image/svg", picture)[0] for picture in pictures} == {".png", "data:image/svg"}
        with page.expect_popup() as aid:
            page.click("#aid")
        expect(aid.value.locator("h1")).to_contain_text("The <dig>")
        aid.value.close()
        dig_once(page)
        dig_once(page)
        save = downloaded(page, "#keep").read_text(encoding="utf-8")
        shown = dict(line.split()[-2:] for line in page.locator(".standings li").all_inner_texts())
    state = bailli.load(dig, ["Ada", "Ben"]).start(seed=7)
    for move in re.findall(r"^(?:Ada|Ben): (.*)", save, re.MULTILINE):
        state.play(move)
    assert shown == dict(zip(("Ada", "Ben"), map(str, state.scores()), strict=True))
    write("playtests/one.play", save)
    assert json.loads(cli("simulate", dig, "--saves", "playtests", "--json").out)["games"] == 1


def test_a_game_goes_by_link_and_an_edit_with_a_typo_is_marked_then_mended(site, visitor, tmp_path):
    copy = shutil.copytree(site, tmp_path / "site", ignore=shutil.ignore_patterns("pyodide"))
    with file_server(copy) as host, file_server(PYODIDE) as elsewhere:
        # As without --pyodide: it comes from another host.
        manifest = json.loads((copy / "game.json").read_text())
        (copy / "game.json").write_text(json.dumps(manifest | {"pyodide": elsewhere}))
        ada, ben = visitor(host, elsewhere), visitor(host, elsewhere, width=380, locale="fr")
        ada.goto(host)
        ben.goto(f"{host}#link/cutshort")
        start(ada, "", "links")
        dig_once(ada)
        expect(ben.locator(".problem")).to_contain_text("Ce lien est abîmé")
        ben.goto(ada.get_by_label("Send this link to Ben.").input_value())
        dig_once(ben)
        ada.goto(ben.get_by_label("Envoyez ce lien à Ada.").input_value())
        expect(ada.locator(".prompt h2")).to_contain_text("Your move, Ada")
        expect(ada.locator(".log")).to_contain_text("Ben: dig")
        ben.close()
        edit_with_a_typo(ada)


def edit_with_a_typo(page):
    page.click("#show-editor")
    expect(page.locator("#results")).to_have_text("Scenarios: 1 passed, 0 failed")
    page.fill("#find", ") gold")
    page.click(".finding")
    page.keyboard.type(" + 10) glod")
    expect(page.locator(".finding.error")).to_contain_text(re.compile("dig.rules, line 16.*glod.*gold", re.DOTALL))
    expect(page.locator("#editor mark")).to_have_text("glod")
    page.click(".finding.error")
    page.keyboard.type("gold")
    expect(page.locator("#results")).to_have_text("Scenarios: 0 passed, 1 failed")
    expect(page.locator(".notice")).to_contain_text("The rules were reloaded")
    expect(page.locator(".log")).to_contain_text(re.compile(r"Ada gains 1[3-8] gold"))
    with zipfile.ZipFile(downloaded(page, "#download")) as archive:
        assert b"t.bonus + 10) gold" in archive.read("dig/dig.rules")
        assert archive.read("dig/art/spade.png").startswith(b"\x89PNG")
