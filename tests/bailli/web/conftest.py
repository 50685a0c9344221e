"""A real server on a free loopback port, and a real Chromium."""

import contextlib
import functools
import threading

import httpx
import pytest

from bailli.documents.aid.as_html import aid_page
from bailli.web import server
from bailli.web.registry import Registry
from tests.browsers import PATIENCE


@pytest.fixture
def serve(tmp_path):
    """Start a server for these rule files, or for the shipped games. Gives a client with a `.registry`."""
    started = []

    def start(*paths):
        registry, listener = Registry(tmp_path / "tables", paths, write_aid=aid_page), server.listen("127.0.0.1", 0)
        running = server.Server(registry, "127.0.0.1")
        thread = threading.Thread(target=running.run, args=([listener],), daemon=True)
        client = httpx.Client(base_url=server.address("127.0.0.1", listener), timeout=60, trust_env=False)
        client.registry = registry
        started.append((running, thread, client))
        thread.start()
        return client

    yield start
    for running, thread, client in started:
        client.close()
        client.registry.close()
        running.should_exit = True
        thread.join()


@pytest.fixture(scope="module")
def profile(chromium):
    """Gives a browser profile by name. Making one is dear, and each test's server is a new site to it anyway."""

    @functools.cache
    def made(name):
        # Painting is much of a browser's work, and nobody looks at the result.
        cheaply = {"device_scale_factor": 0.25, "reduced_motion": "reduce"}
        context = chromium.new_context(has_touch=name == "phone", locale="en", **cheaply)
        context.set_default_timeout(PATIENCE)
        return context.new_page()

    return made


@pytest.fixture
def browse(serve, profile):
    """Open an address in the browser of this name.

    An error in the page, a breach of its security policy or a request to elsewhere fails the test.
    """
    problems = []

    def on_error(error):
        problems.append(str(error))

    def on_console(message):
        if "Content Security Policy" in message.text:
            on_error(message.text)

    def open_page(url, name="desk"):
        page, home = profile(name), str(url).partition("#")[0]
        listeners = {
            "pageerror": on_error,
            "console": on_console,
            "request": lambda sent: home in sent.url or on_error(sent),
        }
        for event, listener in listeners.items():
            page.on(event, listener)
            cleanup.callback(page.remove_listener, event, listener)
        cleanup.callback(page.goto, "about:blank")
        page.set_viewport_size({"width": 380 if name == "phone" else 1400, "height": 1000})
        page.goto(str(url))
        cleanup.callback(page.evaluate, "localStorage.clear()")
        return page

    with contextlib.ExitStack() as cleanup:
        yield open_page
    assert problems == []
