"""A real server on a free loopback port, and a real Chromium."""

import os
import shutil
import threading

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright

from bailli.table import running
from bailli.table.hall import Hall

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
PATIENCE = 60_000  # milliseconds; only a failure waits this long


@pytest.fixture
def serve(tmp_path):
    """Start a server for these rule files, or for the shipped games. Gives a client, with the hall as `.hall`."""
    started = []

    def start(*paths):
        hall, listener = Hall(tmp_path / "tables", paths), running.listen("127.0.0.1", 0)
        server = running.Server(hall, "127.0.0.1")
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        client = httpx.Client(base_url=running.address("127.0.0.1", listener), timeout=60, trust_env=False)
        client.hall = hall
        started.append((server, thread, client))
        thread.start()
        return client

    yield start
    for server, thread, client in started:
        client.close()
        client.hall.close()
        server.should_exit = True
        thread.join()


@pytest.fixture(scope="module")
def chromium():
    path = os.environ.get("BAILLI_CHROMIUM") or shutil.which("chromium")
    if not path:
        pytest.fail("these tests need `chromium` on PATH, or its path in BAILLI_CHROMIUM", pytrace=False)
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture
def browse(serve, chromium):
    """Open an address in a browser of its own. An error in the page, or a request to elsewhere, fails the test."""
    contexts, problems = [], []

    def open_page(url, width=1400):
        # Painting is most of a browser's work here, and nobody looks at the result.
        cheaply = {"device_scale_factor": 0.25, "reduced_motion": "reduce"}
        viewport = {"width": width, "height": 1000}
        context = chromium.new_context(viewport=viewport, has_touch=width < 500, locale="en", **cheaply)
        context.set_default_timeout(PATIENCE)
        contexts.append(context)
        page, home = context.new_page(), str(url).partition("#")[0]
        page.on("pageerror", lambda error: problems.append(str(error)))
        page.on("request", lambda request: home in request.url or problems.append(request.url))
        page.goto(str(url))
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert problems == []
