"""A real Chromium, and a plain file server on a free loopback port."""

import contextlib
import functools
import http.server
import os
import shutil
import threading

from playwright.sync_api import expect, sync_playwright

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
THRIFTY = ["--disable-site-isolation-trials", "--process-per-site", "--force-device-scale-factor=0.5"]
PATIENCE = 90_000  # milliseconds; only a failure waits this long


@contextlib.contextmanager
def launched():
    if not (path := os.environ.get("BAILLI_CHROMIUM") or shutil.which("chromium")):
        raise OSError("this needs `chromium` on PATH, or its path in BAILLI_CHROMIUM")
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET + THRIFTY)


class _Files(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def end_headers(self):
        self.send_header("Access-Control-Allow-Origin", "*")  # as a host of libraries does
        super().end_headers()


@contextlib.contextmanager
def file_server(folder):
    """Gives its address."""
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(_Files, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()
