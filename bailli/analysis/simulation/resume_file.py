"""The file from which a study resumes: a line of JSON that says which study it is, then a line for each batch.

Lines are only ever added, and each ends in a checksum. One that a crash cut short is dropped, and its games are
played again. A file from the first release has no checksums, so only the sense of its lines can be checked.
"""

import json
import os
import re
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from dataclasses import replace
from typing import Any

from filelock import FileLock, Timeout
from pydantic import TypeAdapter

from bailli.analysis.simulation import first_release
from bailli.analysis.simulation.batches import Batch, Row, UnfinishedGame
from bailli.analysis.simulation.counts import Counts
from bailli.analysis.simulation.plan import Plan
from bailli.bots.specs import BUILT_IN, revision
from bailli.core.files import write_new, write_whole, writing
from bailli.core.inner_game import InnerGame
from bailli.core.playthroughs.saved_rules import earlier_edition
from bailli.core.rulebook import typed_setting
from dsl.diagnostics import Code, Faulty, fault, listing
from dsl.source import Span

_MARK = "bailli study"
_FORMAT = 1
_REVISIONS = "revisions of the bots"
_LONGEST_HEADER = 1_000_000
_CHECKED = re.compile(rb'(.*),"check":"(.*)"\}\n', re.DOTALL)
_DAMAGE = (ValueError, TypeError, LookupError, RecursionError)


class ResumeFile:
    """Locked until it is closed. `plan` is the one to go on with, and `news` says why if it is not as asked."""

    def __init__(self, path: str, plan: Plan) -> None:
        self.plan, self.news, self._path = plan, "", path
        self._revisions = {spec: revision(spec, plan.strategies) for spec in plan.distinct_bots}
        if digests := [trained.digest for version in plan.versions for _, trained in version.trained]:
            self._revisions["their training"] = " ".join(digests)
        self._has_checksums = True
        if os.path.lexists(path) and not os.path.isfile(path):
            raise self._refusal(1, "is not an ordinary file")
        folder, name = os.path.split(os.path.realpath(path))
        lock = os.path.join(folder, f".{name}.lock")
        with ExitStack() as stack, writing(path):
            try:
                stack.enter_context(FileLock(lock, timeout=0))
            except Timeout:
                raise self._refusal(1, "is in use by another run", "wait for it, or give another file") from None
            stack.callback(_remove_lock, lock)
            if os.path.exists(path):
                self._take_up(self._stored_header())
            if not os.path.exists(path):
                header = {_MARK: _FORMAT, **plan.identity(), _REVISIONS: self._revisions}
                write_whole(path, _line(header), overwrite=False)
            self.close = stack.pop_all().close

    def _stored_header(self) -> dict[str, Any]:
        with open(self._path, "rb") as file:
            line = file.readline(_LONGEST_HEADER)
        if _MARK.encode() not in line and not _CHECKED.fullmatch(line):
            raise self._refusal(1, "is not a study that this version of bailli can resume")
        self._has_checksums = _REVISIONS.encode() in line
        try:
            header = dict(self._data(line))
        except _DAMAGE:
            raise self._refusal(1, "is damaged") from None
        if header.get(_MARK) != _FORMAT:
            raise self._refusal(1, "is not a study that this version of bailli can resume")
        return header

    def _take_up(self, stored: dict[str, Any]) -> None:
        """Raises `Faulty` if it is another study."""
        plan = _on_editions(self.plan, stored.get("rules"))
        if changed := [key for key, value in plan.identity().items() if stored.get(key) != value]:
            raise self._refusal(1, f"holds another study: it differs in its {listing(changed)}")
        # The first release wrote no revisions: its own bots were at 1, and nothing is known of a user's.
        before = stored.get(_REVISIONS) or {spec: 1 for spec in plan.bots if spec.split(":")[0].strip() in BUILT_IN}
        if changed := [spec for spec, now in self._revisions.items() if before.get(spec, now) != now]:
            aside = write_new(lambda number: f"{self._path}.old{number - 1 or ''}", b"")
            os.replace(self._path, aside)
            self._has_checksums = True
            self.news = (
                f"The bots have changed since this study began ({listing(changed)}), so it starts again from its "
                f"seed. The earlier games are kept in {aside}."
            )
        elif plan != self.plan:
            self.plan, self.news = plan, "This study goes on with the shipped rules as they were when it began."

    def batches(self) -> Iterator[Batch]:
        with writing(self._path), open(self._path, "r+b") as file:
            file.readline()
            games = 0
            for number, line in enumerate(file, 2):
                if not line.endswith(b"\n"):
                    file.truncate(file.tell() - len(line))
                    return
                try:
                    batch = self._batch(self._data(line), games)
                except _DAMAGE:
                    raise self._refusal(number, "is damaged", "delete it from this line on") from None
                games += batch.games
                if games > self.plan.games:
                    raise self._refusal(number, f"holds more than {self.plan.games:,} games", "raise `--games`")
                yield batch

    def append(self, batch: Batch) -> None:
        data = vars(batch) | {
            "counts": [counts.to_json() for counts in batch.counts],
            "differences": [counts.to_json() for counts in batch.differences],
            "kept": [vars(kept) for kept in batch.kept],
        }
        with writing(self._path), open(self._path, "ab") as file:
            file.write(_line(data))

    def _data(self, line: bytes) -> Any:
        checked = _CHECKED.fullmatch(line)
        if (checked[2] != _checksum(checked[1]) if checked else self._has_checksums) or not line.endswith(b"\n"):
            raise ValueError("this is not what was written")
        return json.loads(line)

    def _batch(self, data: Any, first: int) -> Batch:
        counts, differences = ([Counts.from_json(part) for part in data[key]] for key in ("counts", "differences"))
        rows, kept, backends = _PARTS.validate_python((data["rows"], data["kept"], data["backends"]))
        versions = len(self.plan.versions)
        wanted = [(first + n, version) for n in range(min(data["games"], len(rows))) for version in range(versions)]
        if [row[:2] for row in rows] != wanted or not len(counts) == len(differences) + 1 == versions:
            raise ValueError("these are not the next games")
        batch = Batch(len(rows) // versions, counts, differences, rows, kept, backends)
        if "check" in data:
            return batch
        if not first_release.adds_up(batch, self.plan):
            raise ValueError("its counts are not those of its games")
        return first_release.recounted(batch, self.plan)

    def _refusal(self, line: int, problem: str, hint: str = "give `--resume` another file") -> Faulty:
        return fault(Span(self._path, line), Code.UNREADABLE, f"{self._path} {problem}", hint)


_PARTS = TypeAdapter(tuple[list[Row], list[UnfinishedGame], list[str]])


def _remove_lock(path: str) -> None:
    # Windows refuses while the lock is held, and there filelock removes it.
    with suppress(OSError):
        os.unlink(path)


def _on_editions(plan: Plan, fingerprints: object) -> Plan:
    """The plan with the shipped games as they were when they had these fingerprints, where that can be had."""
    if not isinstance(fingerprints, list) or len(fingerprints) != len(plan.versions):
        return plan
    pairs = zip(plan.versions, fingerprints, strict=True)
    return replace(plan, versions=tuple(replace(v, game=_on_edition(v.game, digest)) for v, digest in pairs))


def _on_edition(game: InnerGame, digest: str) -> InnerGame:
    if game.rules.fingerprint == digest or not (book := earlier_edition(game.rulebook, digest)):
        return game
    settings = [typed_setting(name, value) for name, value in game.written_options.items()]
    return InnerGame(book, game.seats, settings, backend=game.backend)


def _checksum(data: bytes) -> bytes:
    return b"%08x" % zlib.crc32(data)


def _line(data: dict[str, Any]) -> bytes:
    opening = json.dumps(data, separators=(",", ":")).encode().removesuffix(b"}")
    return b'%s,"check":"%s"}\n' % (opening, _checksum(opening))
