"""`test --mutate`: change the rules one number or comparison at a time, and list what no scenario notices."""

import hashlib
import os
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field

from bailli.core import processes
from bailli.core.platforms import MOST_JOBS
from bailli.core.playthroughs.loader import ScenarioLoader
from bailli.core.playthroughs.script import Scenario
from bailli.testing import timed_pool
from bailli.testing.changes import Change
from bailli.testing.coverage import Coverage
from bailli.testing.mutants import Judge, Verdict, Witness, line_of
from bailli.testing.suites import Outcome, outcome

# A change is given up after this many seconds, plus this many times what all the scenarios took.
_LEAST_PATIENCE = 2.0
_PATIENCE_FACTOR = 3


@dataclass
class Findings:
    """A change that is `timed_out` or `invalid` is no evidence either way."""

    total: int = 0
    noticed: int = 0
    invalid: int = 0
    unnoticed: list[Change] = field(default_factory=list)
    timed_out: list[Change] = field(default_factory=list)
    seconds: float = 0.0

    @property
    def tried(self) -> int:
        return self.noticed + self.invalid + len(self.timed_out) + len(self.unnoticed)

    def to_json(self) -> dict[str, object]:
        counts = {"total": self.total, "tried": self.tried, "noticed": self.noticed, "invalid": self.invalid}
        return counts | {
            "unnoticed": [change.to_json() for change in self.unnoticed],
            "timed_out": [change.to_json() for change in self.timed_out],
            "seconds": round(self.seconds, 1),
        }


class Mutation:
    """First `observe` each scenario under the rules as they are, then `run`."""

    def __init__(self, loader: ScenarioLoader) -> None:
        self.findings = Findings()
        self.coverage = Coverage(counts_data=True)
        self._loader = loader
        self._witnesses: list[Witness] = []
        self._seconds_to_pass = 0.0

    @property
    def has_witnesses(self) -> bool:
        return bool(self._witnesses)

    def observe(self, scenario: Scenario) -> Outcome:
        began, earlier = time.monotonic(), len(self.coverage.runs)
        result = outcome(scenario, self._loader, self.coverage)
        self._seconds_to_pass += time.monotonic() - began
        # Coverage has no run for a save that passes only under its own, older rules.
        for reached in self.coverage.runs[earlier:]:
            lines = {(span.file, span.line): span for _, span in reached}
            self._witnesses.append(Witness(scenario, frozenset(map(line_of, lines.values()))))
        return result

    def run(self, seconds: float, on_progress: Callable[[], None]) -> None:
        """`findings` holds what was found so far, also after Ctrl-C. Raises `WorkerError`."""
        found, began = self.findings, time.monotonic()

        def goes_on() -> bool:
            found.seconds = time.monotonic() - began
            on_progress()
            return found.seconds < seconds

        judge = Judge(self._witnesses, self._loader)
        changes = sorted(judge.changes(), key=_shuffled)
        found.total = len(changes)
        size = min(processes.cores(), MOST_JOBS, len(changes))
        patience = _LEAST_PATIENCE + _PATIENCE_FACTOR * self._seconds_to_pass
        try:
            with closing(timed_pool.results(judge, changes, size, patience, goes_on)) as results:
                for change, result in results:
                    if result is None:
                        found.timed_out.append(change)
                    elif result[1] is Verdict.UNNOTICED:
                        found.unnoticed.append(result[0])
                    else:
                        found.noticed += result[1] is Verdict.NOTICED
                        found.invalid += result[1] is Verdict.INVALID
        finally:
            for listed in (found.unnoticed, found.timed_out):
                listed.sort(key=lambda change: change.span)


def _shuffled(change: Change) -> bytes:
    """An order that is the same for every run, so that one which is cut short tries a fair sample of the whole game."""
    span = change.span
    return hashlib.sha256(repr((os.path.basename(span.file), span.line, span.column, span.in_cell)).encode()).digest()
