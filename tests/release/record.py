"""Record what the bailli on PYTHONPATH stores and plays, in a release's folder. See README.md."""

import contextlib
import json
import random
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import keep_games
import release_facts as facts
import surface
from release_server import Link, server

import bailli

SHIPPED = Path(bailli.__file__).parent.parent / "games"
STUDIES = {
    "caylus": ["simulate", "caylus", "--players", "3", "--backend", "python"],
    "my_hamlet": ["simulate", "my_hamlet.rules", "--bots", "greedy,random", "--seed", "5"],
    "tic_tac_toe": ["simulate", "tic_tac_toe", "--bots", "mcts:iterations=20,first", "--backend", "python"],
    "kuhn_poker": ["simulate", "kuhn_poker", "--bots", "ismcts:iterations=20,last", "--backend", "python"],
    "hamlet_winter": ["compare", "hamlet", "hamlet_winter"],
}
GAMES_STORED, GAMES_IN_ALL = 4, 8


def command(*arguments):
    done = subprocess.run([sys.executable, "-m", "bailli", *arguments, "--json"], capture_output=True, check=True)
    return json.loads(done.stdout)


class Recorder:
    """Works in a copy of the user's files, and stores it under a path that no machine has."""

    def __init__(self, release, designs):
        self._release, self._designs = release, designs
        self._shipped = [game["name"] for game in command("list")]

    def _store(self, name, text):
        path = self._release / name
        path.parent.mkdir(exist_ok=True)
        text = text.replace(str(self._designs), "/designs").replace(str(SHIPPED), "/bailli/games")
        path.write_bytes(text.encode())

    def record(self):
        for part in (self.games, self.saves, self.users_files, self.tables, self.studies):
            self._store(f"{part.__name__}.json", json.dumps(dict(part()), indent=1, ensure_ascii=False) + "\n")

    def games(self):
        for listed in command("list"):
            name, most = listed["name"], min(listed["players"][1], 5)
            game = bailli.load(name, backend="python")
            routines = facts.targets(game, self._designs)
            watched = facts.watched(name, routines, most, self._designs)
            yield (
                name,
                {
                    "names": facts.names(game),
                    "answers": facts.answers(game, facts.questions(game)),
                    "seeded games": facts.seeded_games(game),
                    "watched": {"players": most, "routines": routines, "games": facts.seeded_games(watched)},
                },
            )

    def saves(self):
        for name in (*self._shipped, "my_caylus.rules", "my_hamlet.rules", "market.rules"):
            game = bailli.load(name, backend="python")
            end, offered = facts.played(game, 3)
            assert end.is_over
            for moment, state in (("middle", facts.played(game, 3, len(offered) // 2)[0]), ("end", end)):
                file = f"saves/{Path(name).stem}_{moment}.play"
                self._store(file, state.dump())
                yield file, {"game": name, **facts.position(state)}

    def users_files(self):
        for path in sorted((self._release / "user").glob("*.rules")):
            yield path.name, facts.seeded_games(bailli.load(path.name, backend="python"))

    def tables(self):
        folder, choose, links = self._designs / "tables", random.Random(1).choice, {}

        def opened(client, route, **body):
            invitation = client.post(route, json=body).raise_for_status().json()
            return Link(client, invitation["table"], invitation["links"][0]["token"])

        def new(client, game, **more):
            return opened(client, "/api/tables", game=game, seats=[{"name": "zoé"}, {"name": "bob"}], **more)

        def keep(title, link):
            links[title] = {"table": link.table, "token": link.token, "page": link.facts()}

        with server(folder) as client:
            link = new(client, "caylus")
            for _ in range(60):
                link.play(choose)
            link.post("undo", stamp=link.page()["stamp"])
            link.play(choose)
            keep("caylus, with a move taken back", link)
            link = new(client, "caylus")
            while link.page()["moves"]:
                link.play(choose)
            keep("caylus, finished", link)
            link = new(client, "kuhn_poker", shared=False)
            link.play()
            keep("kuhn_poker, with a link for each seat", link)
            script = "game hamlet\ngiven: p1.stone = 2\nstart at placement\np1: pass\nstop after construction\n"
            link = opened(client, "/api/load", text=script)
            link.play()
            link.post("seats", bots=[None, "greedy"])
            keep("hamlet, from a playthrough, with a bot", link)
        with server(folder, "my_hamlet.rules") as client:
            link = new(client, "my_hamlet", options={"rounds": "4"})
            for _ in range(5):
                link.play(choose)
            keep("a variant with a workbook", link)
        shutil.copy("my_hex.rules", "edited.rules")
        with server(folder, "edited.rules") as client:
            link = new(client, "my_hex")
            link.play()
            Path("edited.rules").write_text("variant my_hex of hex\nchange option size = 3\n", encoding="utf-8")
            time.sleep(3)
            keep("a table that an edit has forked", link)
        for path in folder.glob("*.table"):
            self._store(f"tables/{path.name}", path.read_text(encoding="utf-8"))
        return links

    def studies(self):
        for name, arguments in STUDIES.items():
            arguments = [*arguments, "--jobs", "1", "--games"]
            command(*arguments, str(GAMES_STORED), "--resume", f"{name}.resume")
            self._store(f"studies/{name}.resume", Path(f"{name}.resume").read_text(encoding="utf-8"))
            command(*arguments, str(GAMES_IN_ALL), "--rows", f"{name}.csv")
            rows = Path(f"{name}.csv").read_text(encoding="utf-8-sig").splitlines()
            yield f"studies/{name}.resume", {"command": [*arguments, str(GAMES_IN_ALL)], "rows": rows}


if __name__ == "__main__":
    release = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory() as scratch:
        designs = shutil.copytree(release / "user", Path(scratch).resolve() / "designs")
        with contextlib.chdir(designs):
            Recorder(release, designs).record()
    surface.record(release / "surface.json")
    keep_games.keep(SHIPPED, keep_games.EDITIONS / f"{release.name}.zip")
