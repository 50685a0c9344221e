"""The table's routes, from real requests to a `bailli serve` on loopback."""

import http.client
import json
import re
import subprocess
import sys
import threading
from contextlib import closing, contextmanager
from pathlib import Path

from surface_shapes import shape

_SECONDS = 120
_MAPS = r"^\$\.(games|defaults|options|icons)$"
_ROWS = r"^\$\.log\[\]$"
_SEATS = [{"name": "ann"}, {"name": "bob"}]
_TABLE = "/api/tables/{table}"


@contextmanager
def _serving():
    """Gives the port."""
    command = [sys.executable, "-m", "bailli", "serve", "fair.rules", "--players", "2", "--option", "rounds=2"]
    command += ["--host", "127.0.0.1", "--port", "0", "--folder", "tables"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as server:
        # Ending a server that never gives its address also ends the wait for it.
        watchdog = threading.Timer(_SECONDS, server.kill)
        watchdog.start()
        try:
            found = next(filter(None, (re.search(r"http://127\.0\.0\.1:(\d+)/", line) for line in server.stdout)), None)
            assert found, "the server gave no address"
            yield int(found[1])
        finally:
            watchdog.cancel()
            server.kill()


class _Client:
    def __init__(self, port):
        self._port, self.routes = port, {}

    def send(self, method, path, body=None, link=None):
        """The status, the type of the content, and the content. `link` is a table's name and a token."""
        headers = {"Content-Type": "application/json"}
        if link:
            path, headers["Authorization"] = path.replace("{table}", link[0]), f"Bearer {link[1]}"
        with closing(http.client.HTTPConnection("127.0.0.1", self._port, timeout=_SECONDS)) as connection:
            connection.request(method, path, None if body is None else json.dumps(body), headers)
            response = connection.getresponse()
            kind, content = response.headers.get_content_type(), response.read()
        return response.status, kind, json.loads(content) if kind == "application/json" else None

    def record(self, request, case="", body=None, link=None, values=()):
        """`values` names the keys of the answer whose values show that the request was understood."""
        status, kind, answer = self.send(*request.split(), body, link)
        facts = {"status": status, "content": kind}
        if answer is not None:
            facts["shape"] = shape(answer, maps=_MAPS, rows=_ROWS)
        if body is not None:
            facts["request"] = {"shape": shape(body, maps=_MAPS)}
        if values:
            facts["values"] = {key: json.dumps(answer.get(key), ensure_ascii=False) for key in values}
        self.routes[f"{request}: {case}" if case else request] = facts
        return answer

    def record_fields(self, request, case, body, link=None):
        """An unknown field is ignored, so a renamed one would go unnoticed. A known one refuses a bad value."""
        read = [name for name, bad in _spoiled(body) if self.send(*request.split(), bad, link)[0] == 422]
        answer = self.record(request, case, body, link)
        self.routes[f"{request}: {case}"]["reads"] = sorted(read)
        return answer

    def stamp(self, link):
        return self.send("GET", _TABLE, link=link)[2]["stamp"]


def _spoiled(body):
    """Yield each field's name, and the body with a value there that no field takes."""
    for name, value in body.items():
        yield name, body | {name: [[]]}
        if isinstance(value, list) and isinstance(value[0], dict):
            for inner, bad in _spoiled(value[0]):
                yield f"{name}[].{inner}", body | {name: [bad, *value[1:]]}


def _links(invitation):
    return [(invitation["table"], link["token"]) for link in invitation["links"]]


def take():
    with _serving() as port:
        client = _Client(port)
        for visit in (_lobby, _shared_screen, _own_links, _loading):
            try:
                visit(client)
            except (KeyError, TypeError, ValueError) as error:
                # An answer lacks what the next request needs. The comparison names it, and the requests not made.
                client.routes[visit.__name__] = {"stopped by": repr(error)}
        return {"requests": client.routes}


def _lobby(client):
    client.record("GET /")
    client.record("GET /api/ping")
    client.record("GET /api/games")
    client.record("GET /api/games/fair", values=["fewest", "most", "players"])
    client.record("GET /api/games/missing")
    client.record("POST /api/tables", "malformed", {})
    client.record("POST /api/tables", "unknown game", {"game": "missing", "seats": _SEATS})
    client.record("POST /api/tables", "bad option", {"game": "fair", "seats": _SEATS, "options": {"rounds": "9"}})
    seats = [{"name": "ann", "bot": "nobody"}, {"name": "bob"}]
    client.record("POST /api/tables", "unknown bot", {"game": "fair", "seats": seats})
    seats = [{"name": "ann", "bot": None}, {"name": "bob", "bot": "first"}]
    body = {"game": "fair", "seats": seats, "options": {"rounds": "1"}, "shared": True, "pace": 0.5}
    client.record_fields("POST /api/tables", "every field", body)


def _shared_screen(client):
    host, _ = _links(client.record("POST /api/tables", "fewest fields", {"game": "fair", "seats": _SEATS}))

    def click(move):
        return {"stamp": client.stamp(host), "move": move}

    client.record(f"GET {_TABLE}", "wrong token", link=(host[0], "wrong"))
    client.record(f"GET {_TABLE}/why?thing=lane:lane%5B2%5D&language=en", link=host)
    client.record(f"GET {_TABLE}/why?thing=stall:bakery", link=host)
    client.record(f"POST {_TABLE}/undo", "at the start", {"stamp": client.stamp(host)}, host)
    client.record(f"POST {_TABLE}/move", "stale", {"stamp": "stale", "move": "rest"}, host)
    client.record(f"POST {_TABLE}/move", "illegal", click("nonsense"), host)
    client.record(f"POST {_TABLE}/move", "legal", click("buy bakery"), host)
    client.record(f"GET {_TABLE}/wait?stamp=stale", link=host)
    client.send("POST", f"{_TABLE}/move", click("visit lane[1]"), host)
    client.record(f"GET {_TABLE}", "in play", link=host, values=["title", "seat", "seats", "step", "steps", "to_move"])
    client.record(f"POST {_TABLE}/undo", "after a move", {"stamp": client.stamp(host)}, host)
    client.record(f"POST {_TABLE}/save", "no secrets", link=host)
    client.record(f"POST {_TABLE}/scenario", "the host", link=host)
    # It is the second seat's turn, so the bot does not move.
    client.record(f"POST {_TABLE}/seats", "the host", {"bots": ["first", None]}, host)
    client.send("POST", f"{_TABLE}/move", click("trade"), host)
    client.record(f"GET {_TABLE}", "a choice of resources", link=host, values=["bots"])


def _own_links(client):
    body = {"game": "fair", "seats": _SEATS, "shared": False}
    host, spectator, guest = _links(client.record("POST /api/tables", "a link each", body))
    client.record(f"POST {_TABLE}/move", "out of turn", {"stamp": client.stamp(guest), "move": "rest"}, guest)
    client.record(f"GET {_TABLE}/why?thing=stall:bakery", "out of turn", link=guest)
    client.record(f"GET {_TABLE}?seat=0", "another's seat", link=guest)
    client.record(f"POST {_TABLE}/seats", "a guest", {"bots": [None, None]}, guest)
    client.record(f"POST {_TABLE}/scenario", "a guest", link=guest)
    client.send("POST", f"{_TABLE}/move", {"stamp": client.stamp(host), "move": "rest"}, host)
    client.record(f"GET {_TABLE}?language=fr&step=0", "a spectator", link=spectator, values=["title", "seat", "step"])


def _loading(client):
    text = Path("fair.play").read_text(encoding="utf-8")
    client.record("POST /api/load", "several scenarios", {"text": text})
    client.record("POST /api/load", "not a playthrough", {"text": "play play ("})
    host, _ = _links(client.record_fields("POST /api/load", "one scenario", {"text": text, "scenario": 1}))
    client.record(f"GET {_TABLE}", "at the end", link=host)
    host, spectator = _links(client.record("POST /api/load", "a shipped game", {"text": "game kuhn_poker\n"}))
    client.record(f"POST {_TABLE}/save", "secrets, the host", link=host)
    client.record(f"POST {_TABLE}/save", "secrets, a spectator", link=spectator)
