"""A move's round trip against an empty request's, with 50 tables open: `python -m benchmarks.table`.

The server is a process of its own. Each table has a page waiting for news, as an open table would.
"""

import argparse
import http.client
import json
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")
MOST_TIMES = 5
MOST_MEGABYTES = 300


class Client:
    """The standard library's, whose own cost is too small to flatter the ratio."""

    def __init__(self, address: str) -> None:
        self.connection = http.client.HTTPConnection(address)

    def send(self, path: str, token: str = "", body: object = None) -> None:
        headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
        data = None if body is None else json.dumps(body).encode()
        self.connection.request("GET" if body is None else "POST", f"/api/{path}", data, headers)

    def timed(self, times: list[float], path: str, token: str = "", body: object = None) -> dict:
        start = time.perf_counter()
        self.send(path, token, body)
        response = self.connection.getresponse()
        data = response.read()
        times.append(1000 * (time.perf_counter() - start))
        if response.status != 200:
            raise RuntimeError(f"{path}: {data.decode()}")
        return json.loads(data)


def measure(address: str, game: str, count: int, rounds: int) -> dict[str, list[float]]:
    client, dice = Client(address), random.Random(0)
    times: dict[str, list[float]] = {"empty request": [], "move": [], "drawing after it": []}
    new = {"game": game, "seats": [{"name": f"p{seat}"} for seat in range(1, 5)]}
    tables = []
    for _ in range(count):
        made = client.timed([], "tables", body=new)
        path, token, page = f"tables/{made['table']}", made["links"][0]["token"], Client(address)
        view = client.timed([], path, token)
        page.send(f"{path}/wait?stamp={view['stamp']}", token)
        tables.append((path, token, page, view))
    for _ in range(rounds):
        for path, token, page, view in tables:
            client.timed(times["empty request"], "ping")
            click = {"stamp": view["stamp"], "move": dice.choice(view["moves"])["text"]}
            client.timed(times["move"], f"{path}/move", token, click)
            page.connection.getresponse().read()
            view.update(client.timed(times["drawing after it"], path, token))
            page.connection.close()
            page.send(f"{path}/wait?stamp={view['stamp']}", token)
            client.timed([], "ping")  # lets the server take that in, outside the timings
            client.timed([], "ping")
    # Two searching bots play each other from now on, while people go on moving at the other tables.
    bots = [{"name": f"p{seat}", "bot": "mcts"} for seat in (1, 2)]
    client.timed([], "tables", body={"game": "othello", "seats": bots})
    for path, token, _, view in tables:
        click = {"stamp": view["stamp"], "move": dice.choice(view["moves"])["text"]}
        client.timed(times.setdefault("move, bot thinking", []), f"{path}/move", token, click)
    return times


def served(visit: Callable[[str], T], *arguments: str) -> tuple[T, float]:
    """What a visit to a new server gives, and the server's peak memory in megabytes."""
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "bailli", "serve", *arguments, "--port", "0", "--folder", folder]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                result = visit(server.stdout.readline().split("/")[2])
                status = Path(f"/proc/{server.pid}/status").read_text()
            finally:
                server.terminate()
    return result, int(re.search(r"VmHWM:\s*(\d+)", status)[1]) / 1000


def memory_of_a_table(rules: str) -> float:
    """Two people open it, and make a move."""

    def visit(address: str) -> None:
        client = Client(address)
        made = client.timed([], "tables", body={"game": Path(rules).stem, "seats": [{"name": "ada"}, {"name": "bob"}]})
        path, token = f"tables/{made['table']}", made["links"][0]["token"]
        view = client.timed([], f"{path}?seat=0", token)
        client.timed([], f"{path}/move", token, {"stamp": view["stamp"], "move": view["moves"][0]["text"]})
        client.timed([], f"{path}?seat=0", token)

    return served(visit, rules)[1]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=50)
    parser.add_argument("--moves", type=int, default=20, help="at each table")
    arguments = parser.parse_args()
    times, megabytes = served(lambda address: measure(address, "caylus", arguments.tables, arguments.moves))
    print(f"{arguments.tables} tables of four-player Caylus, {arguments.moves} moves each")
    worst = {name: statistics.quantiles(values, n=20)[-1] for name, values in times.items()}
    for name, values in times.items():
        print(f"{name:20}median {statistics.median(values):6.2f} ms   95th percentile {worst[name]:6.2f} ms")
    ratio = worst["move"] / worst["empty request"]
    print(f"a move takes {ratio:.1f} times an empty request (target: {MOST_TIMES})")
    print(f"the server's memory peaks at {megabytes:.0f} MB (target: {MOST_MEGABYTES})")
    return int(ratio > MOST_TIMES or megabytes > MOST_MEGABYTES)


if __name__ == "__main__":
    sys.exit(main())
