"""Use a table through its routes alone, as a page does."""

import contextlib
import re
import subprocess
import sys

import httpx
from release_facts import digest


@contextlib.contextmanager
def server(folder, *arguments, **process):
    command = [sys.executable, "-m", "bailli", "serve", *map(str, arguments), "--port", "0", "--folder", str(folder)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **process) as running:
        try:
            address = re.search(r"http://\S+", running.stdout.readline())[0]
            with httpx.Client(base_url=address, timeout=120, trust_env=False) as client:
                yield client
        finally:
            running.terminate()


class Link:
    def __init__(self, client, table, token):
        self.table, self.token, self._client = table, token, client
        self._path, self._headers = f"/api/tables/{table}", {"Authorization": f"Bearer {token}"}

    def page(self):
        return self._client.get(self._path, headers=self._headers).raise_for_status().json()

    def post(self, route, **body):
        return self._client.post(f"{self._path}/{route}", headers=self._headers, json=body).raise_for_status().json()

    def play(self, choose=lambda moves: moves[-1]):
        page = self.page()
        self.post("move", stamp=page["stamp"], move=choose(page["moves"])["text"])

    def facts(self):
        page = self.page()
        moves = digest([move["text"] for move in page["moves"]])
        return {key: page[key] for key in ("seats", "bots", "to_move", "steps", "results", "fork")} | {"moves": moves}
