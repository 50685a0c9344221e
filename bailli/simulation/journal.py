"""The file from which a study resumes: a line of JSON that says which study it is, then a line for each batch.

Lines are only ever added. One that a crash cut short is dropped, and its games are played again.
"""

import json
import os
from collections.abc import Iterator
from typing import Any

from bailli.simulation.batches import Batch, Kept, Row
from bailli.simulation.counting import Counts
from bailli.simulation.plan import Plan
from bailli.writing import write_whole, writing
from dsl.diagnostics import Code, Faulty, fault, listing
from dsl.source import Span

_MARK = "bailli study"
_FORMAT = 1
_LONGEST_HEADER = 1_000_000


class Journal:
    def __init__(self, path: str, plan: Plan) -> None:
        self._path, self._plan = path, plan
        self._header = {_MARK: _FORMAT, **plan.identity()}
        if not os.path.lexists(path):
            write_whole(path, _line(self._header), overwrite=False)
        if not os.path.isfile(path):
            raise self._refusal(1, "is not an ordinary file")

    def batches(self) -> Iterator[Batch]:
        with writing(self._path), open(self._path, "r+b") as file:
            self._check_header(file.readline(_LONGEST_HEADER))
            games = 0
            for number, line in enumerate(file, 2):
                if not line.endswith(b"\n"):
                    file.truncate(file.tell() - len(line))
                    return
                try:
                    batch = self._batch(json.loads(line), games)
                except (ValueError, TypeError, KeyError, RecursionError):
                    raise self._refusal(number, "is damaged", "delete it from this line on") from None
                games += batch.games
                if games > self._plan.games:
                    raise self._refusal(number, f"holds more than {self._plan.games:,} games", "raise `--games`")
                yield batch

    def append(self, batch: Batch) -> None:
        data = vars(batch) | {
            "counts": [counts.to_json() for counts in batch.counts],
            "differences": [counts.to_json() for counts in batch.differences],
            "kept": [vars(kept) for kept in batch.kept],
        }
        with writing(self._path), open(self._path, "ab") as file:
            file.write(_line(data))

    def _batch(self, data: Any, first: int) -> Batch:
        counts, differences = ([Counts.from_json(part) for part in data[key]] for key in ("counts", "differences"))
        rows, kept = [Row(*row) for row in data["rows"]], [Kept(**game) for game in data["kept"]]
        versions = len(self._plan.versions)
        wanted = [(first + n, version) for n in range(min(data["games"], len(rows))) for version in range(versions)]
        if [row[:2] for row in rows] != wanted or not len(counts) == len(differences) + 1 == versions:
            raise ValueError("these are not the next games")
        return Batch(len(rows) // versions, counts, differences, rows, kept, list(data["backends"]))

    def _check_header(self, line: bytes) -> None:
        try:
            header = json.loads(line)
        except (ValueError, RecursionError):
            header = None
        if not isinstance(header, dict) or header.get(_MARK) != _FORMAT or not line.endswith(b"\n"):
            raise self._refusal(1, "is not a study that this version of bailli can resume")
        if changed := [key for key, value in self._header.items() if header.get(key) != value]:
            raise self._refusal(1, f"holds another study: it differs in its {listing(changed)}")

    def _refusal(self, line: int, problem: str, hint: str = "give `--resume` another file") -> Faulty:
        return fault(Span(self._path, line), Code.UNREADABLE, f"{self._path} {problem}", hint)


def _line(data: object) -> bytes:
    return json.dumps(data, separators=(",", ":")).encode() + b"\n"
