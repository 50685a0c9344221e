"""Compare two pieces of work on a noisy machine: CPU time, interleaved repeats and medians."""

import compileall
import gc
import io
import operator
import resource
import statistics
import subprocess
import tarfile
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

FIRST_RELEASE = "5c7505f"

Work = Callable[[], int]
"""Does a batch of work, and returns how many units that was."""

_TESTS = {"at least": operator.ge, "at most": operator.le, "under": operator.lt}


@dataclass(frozen=True)
class Target:
    relation: str
    bound: float


@dataclass(frozen=True)
class Result:
    title: str
    ours: str
    peer: str
    figure: float
    unit: str
    target: Target | None
    spread: tuple[float, float] | None = None

    @property
    def is_missed(self) -> bool:
        return self.target is not None and not _TESTS[self.target.relation](self.figure, self.target.bound)


def _cpu_seconds() -> float:
    """Of this process and the children that it has waited for."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


@dataclass(frozen=True)
class Sampler:
    repeats: int
    seconds: float
    clock: Callable[[], float] = _cpu_seconds

    def speed(self, title: str, ours: Work, peer: Work, target: Target | None) -> Result:
        """How many times faster ours is."""
        pairs = self._pairs(ours, peer)
        return _result(title, pairs, [a / b for a, b in pairs], target, lambda rate: f"{rate:,.0f}/s")

    def cost(self, title: str, ours: Work, peer: Work, target: Target | None) -> Result:
        """How many times longer ours takes."""
        pairs = self._pairs(ours, peer)
        return _result(title, pairs, [b / a for a, b in pairs], target, lambda rate: f"{1000 / rate:,.0f} ms")

    def _pairs(self, ours: Work, peer: Work) -> list[tuple[float, float]]:
        # The first batch fills caches and compiles code, so it is not timed.
        ours()
        peer()
        pairs = []
        for repeat in range(self.repeats):
            order = (peer, ours) if repeat % 2 else (ours, peer)
            rates = {work: self._rate(work) for work in order}
            pairs.append((rates[ours], rates[peer]))
        return pairs

    def _rate(self, work: Work) -> float:
        gc.collect()
        start, units = self.clock(), 0
        while True:
            units += work()
            if (spent := self.clock() - start) >= self.seconds:
                return units / spent


@contextmanager
def released() -> Iterator[Path]:
    """A folder with the first release, from git. Python runs that when it is started there."""
    archive = subprocess.run(
        ["git", "archive", FIRST_RELEASE], cwd=Path(__file__).parents[1], capture_output=True, check=True
    )
    with tempfile.TemporaryDirectory() as folder, tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(folder, filter="data")
        compileall.compile_dir(folder, quiet=2)
        yield Path(folder)


def _result(
    title: str,
    pairs: list[tuple[float, float]],
    ratios: list[float],
    target: Target | None,
    shown: Callable[[float], str],
) -> Result:
    ours, peer = (shown(statistics.median(rates)) for rates in zip(*pairs, strict=True))
    return Result(title, ours, peer, statistics.median(ratios), "x", target, (min(ratios), max(ratios)))
