"""How the language server starts and ends, and what it sends to an editor that supports little."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
from lsprotocol import types

from tests.bailli.authoring.lsp.lsp_editor import PATIENCE, Editor

FAIR = Path(__file__).with_name("fair")
GAME, PART = "fair.rules", "parts/stalls.rules"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return shutil.copytree(FAIR, tmp_path_factory.mktemp("lsp").resolve() / "fair")


@pytest.fixture(scope="module")
def plain(folder):
    editor = Editor(folder, capabilities=types.ClientCapabilities())
    yield editor
    editor.quit()


@pytest.fixture(scope="module")
def modern(folder):
    editor = Editor(folder)
    yield editor
    editor.quit()


def test_a_hover_is_markdown_only_for_an_editor_that_shows_it(plain, modern):
    text = "define fee(s: stall) = s.price\n# fee: number"
    assert plain.hover_contents(GAME, "pay |fee") == types.MarkupContent("plaintext", text)
    assert modern.hover_contents(GAME, "pay |fee") == types.MarkupContent("markdown", f"```bailli\n{text}\n```")


def test_an_outline_is_flat_for_an_editor_that_nests_none(plain):
    found = [(entry.name, entry.container_name, entry.location.uri) for entry in plain.outline(PART)]
    assert found[:2] == [("stall", None, plain.uri(PART)), ("price", "stall", plain.uri(PART))]


def test_newer_kinds_go_only_to_an_editor_that_lists_its_own(plain, modern):
    for editor, gets_newer in ((plain, False), (modern, True)):
        symbols, items = editor.outline(GAME) + editor.outline(PART), editor.completion_items(GAME, "pay |fee")
        assert (max(symbol.kind for symbol in symbols) > types.SymbolKind.Array) == gets_newer
        assert (max(item.kind for item in items) > types.CompletionItemKind.Reference) == gets_newer


def test_colours_are_of_the_types_that_the_editor_lists(plain, modern):
    assert modern.colours(PART) and not plain.colours(PART)


def test_only_an_editor_that_can_watch_files_is_asked_to(plain, modern):
    for editor in (plain, modern):
        editor.outline(PART)  # the server's request comes before this answer
    (watching,) = modern.registrations
    assert (watching.method, plain.registrations) == (types.WORKSPACE_DID_CHANGE_WATCHED_FILES, [])
    patterns = {watcher["globPattern"] for watcher in watching.register_options["watchers"]}
    assert patterns >= {"**/*.rules", "**/*.play", "**/*.csv", "**/*.xlsx"}


@pytest.fixture
def server():
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-m", "bailli", "lsp"], **pipes) as process:
        send(process, "initialize", id=1, params={"processId": None, "rootUri": None, "capabilities": {}})
        assert "result" in receive(process)
        yield process
        process.kill()


def send(server, method, **more):
    body = json.dumps({"jsonrpc": "2.0", "method": method, **more}).encode()
    server.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
    server.stdin.flush()


def receive(server):
    headers = dict(line.split(b": ") for line in iter(server.stdout.readline, b"\r\n"))
    return json.loads(server.stdout.read(int(headers[b"Content-Length"])))


@pytest.mark.parametrize(("shuts_down", "status"), [(True, 0), (False, 1)])
def test_the_status_tells_whether_shutdown_came_before_exit(server, shuts_down, status):
    if shuts_down:
        send(server, "shutdown", id=2)
        assert receive(server)["result"] is None
    send(server, "exit")
    assert (server.wait(PATIENCE), server.stderr.read()) == (status, b"")


def test_the_checking_process_gets_neither_of_the_editor_s_pipes(server, tmp_path):
    document = {"uri": (tmp_path / "a.rules").as_uri(), "languageId": "bailli", "version": 1, "text": "game a\n"}
    send(server, "textDocument/didOpen", params={"textDocument": document})
    assert receive(server)["params"]["diagnostics"]
    children = psutil.Process(server.pid).children()
    held = {os.readlink(f"/proc/{child.pid}/fd/{number}") for child in children for number in (0, 1)}
    assert held == {os.devnull, os.readlink(f"/proc/self/fd/{server.stderr.fileno()}")}
