"""What a study writes as it goes: the rows, and the games that did not finish."""

import contextlib
import csv
import io
import json
import os
import tempfile
from collections.abc import Sequence

from bailli.analysis.simulation.batches import Row, UnfinishedGame
from bailli.analysis.simulation.plan import Plan
from bailli.core.files import check_writable, write_new, writing
from dsl.atomic_write import write_atomically
from dsl.sheets.contents import guarded
from interpreter.outcome import can_be_lost


class RowFile:
    """One row a game. Until `publish` they wait in a file with no name, so that a killed run leaves nothing behind."""

    def __init__(self, path: str, plan: Plan, *, overwrite: bool) -> None:
        check_writable(path, overwrite=overwrite)
        self._path, self._plan, self._overwrite = path, plan, overwrite
        is_csv = path.lower().endswith(".csv")
        seats = plan.seats
        # Without a byte-order mark, Excel misreads accents.
        is_plain = not is_csv or "".join([*plan.bots, *(version.name for version in plan.versions)]).isascii()
        with writing(path):
            nameless = tempfile.TemporaryFile(dir=os.path.dirname(os.path.realpath(path)))  # noqa: SIM115
        self._file = io.TextIOWrapper(nameless, "utf-8" if is_plain else "utf-8-sig", "replace", newline="")
        self._csv = csv.writer(self._file) if is_csv else None
        # In other games the ranks tell who won.
        self._tells_winners = any(v.game.rules.has_teams or can_be_lost(v.game.rules) for v in plan.versions)
        if self._csv:
            columns = ["bot", "position", "score", "rank", *["won"] * self._tells_winners]
            by_seat = [f"{column}_{seat}" for column in columns for seat in seats]
            self._csv.writerow(["game", "version", "status", "decisions", "length", "winner", *by_seat])

    def write(self, rows: Sequence[Row]) -> None:
        with writing(self._path):
            for row in rows:
                version, seating = self._plan.versions[row.version], self._plan.seating(row.number)
                winner = None if row.winner is None else version.game.wording.seats[row.winner]
                first = {"game": row.number + 1, "version": version.name, "status": row.status}
                first |= {"decisions": row.decisions, "length": row.length, "winner": winner}
                positions = [row.order.index(s) + 1 if s in row.order else None for s in range(len(row.ranks))]
                if self._csv:
                    won = [int(seat in row.winners) for seat in range(len(row.ranks))]
                    columns: list[Sequence[object]] = [
                        seating,
                        positions,
                        row.scores,
                        row.ranks,
                        *[won] * self._tells_winners,
                    ]
                    blanks = [None] * len(self._plan.seats)
                    cells = [*first.values(), *(cell for each in columns for cell in [*each, *blanks[len(each) :]])]
                    self._csv.writerow([guarded(c, typed=False) if isinstance(c, str) else c for c in cells])
                else:
                    by_seat: dict[str, object] = {
                        "bots": seating,
                        "positions": positions,
                        "scores": row.scores,
                        "ranks": row.ranks,
                    }
                    by_seat["winners"] = [version.game.wording.seats[seat] for seat in row.winners]
                    self._file.write(json.dumps(first | by_seat) + "\n")

    def publish(self) -> None:
        check_writable(self._path, overwrite=self._overwrite)
        with writing(self._path):
            self._file.seek(0)
            write_atomically(self._path, self._file.buffer)

    def close(self) -> None:
        with contextlib.suppress(OSError):
            self._file.close()


def save_game(kept: UnfinishedGame, plan: Plan, folder: str) -> str:
    """Gives the path. A file that holds this very game already is reused, and no other file is overwritten."""
    stem = os.path.join(folder, f"{plan.versions[kept.version].game.name}-{kept.status}-{kept.number + 1}")
    summary = kept.problem.splitlines()[0]
    text = f"# Game {kept.number + 1} of a study with seed {plan.seed}: {summary}\n{kept.playthrough}"
    data = text.encode(errors="replace")
    with writing(folder):
        os.makedirs(folder, exist_ok=True)
        return write_new(lambda n: f"{stem}-{n}.play" if n > 1 else f"{stem}.play", data, reuse=True)
