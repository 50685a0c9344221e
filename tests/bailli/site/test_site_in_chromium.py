"""A published folder, from a plain file server."""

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


def test_a_published_site(site, dig, visitor, cli, write):
    """One test, so that two workers do not each publish a site and start its engines."""
    with file_server(site.parent) as host, file_server(PYODIDE) as elsewhere:
        ada, address = visitor(host), f"{host}my game/?seed=7"
        ada.goto(address)
        # As without --pyodide: it comes from another host.
        copy = shutil.copytree(site, site.with_name("light"), ignore=shutil.ignore_patterns("pyodide"))
        manifest = json.loads((copy / "game.json").read_text())
        (copy / "game.json").write_text(json.dumps(manifest | {"pyodide": elsewhere}))
        save, shown = play_against_a_bot(ada)
        ben = visitor(host, elsewhere, width=380, locale="fr")
        ben.goto(f"{host}light/#link/cutshort")
        pass_a_game_by_link(ada, ben)
        ben.close()
        edit_with_a_typo(ada)
    state = bailli.load(dig, ["Ada", "Ben"]).start(seed=7)
    for move in re.findall(r"^(?:Ada|Ben): (.*)", save, re.MULTILINE):
        state.play(move)
    assert shown == dict(zip(("Ada", "Ben"), map(str, state.scores()), strict=True))
    write("playtests/one.play", save)
    assert json.loads(cli("simulate", dig, "--saves", "playtests", "--json").out)["games"] == 1


def play_against_a_bot(page):
    """With a reload in the middle. Gives the save, and the scores that the page shows."""
    start(page, "greedy")
    dig_once(page)
    expect(page.locator(".log")).to_contain_text("Ben: dig")
    assert [Path(worker.url).name for worker in page.workers] == ["table_worker.js"]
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
    return save, dict(line.split()[-2:] for line in page.locator(".standings li").all_inner_texts())


def pass_a_game_by_link(ada, ben):
    def send(sender, label, receiver):
        link = sender.get_by_label(label).input_value()
        assert link.startswith(sender.url.partition("#")[0] + "#link/")
        receiver.goto(receiver.url.partition("#")[0] + "#" + link.partition("#")[2])

    ada.get_by_text("New game").click()
    start(ada, "", "links")
    dig_once(ada)
    expect(ben.locator(".problem")).to_contain_text("Ce lien est abîmé")
    send(ada, "Send this link to Ben.", ben)
    dig_once(ben)
    send(ben, "Envoyez ce lien à Ada.", ada)
    expect(ada.locator(".prompt h2")).to_contain_text("Your move, Ada")
    expect(ada.locator(".log")).to_contain_text("Ben: dig")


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
    # As if these edits had been made under an earlier publication.
    page.evaluate("""() => {
      const key = Object.keys(localStorage).find((name) => name.startsWith("edits"));
      localStorage.setItem(`${key}0`, localStorage.getItem(key));
      localStorage.removeItem(key);
      dispatchEvent(new Event("storage"));
    }""")
    expect(page.locator("#editor .notice")).to_contain_text("New rules have been published")
    assert "+ 10" in downloaded(page, "#older-0").read_text(encoding="utf-8")
    assert "+ 10" not in page.input_value("#rules")
