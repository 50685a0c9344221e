"""The time budget. A search can pass a fraction of its remaining time to each of its steps."""

from __future__ import annotations

from collections.abc import Callable
from time import monotonic


class Clock:
    """`on_tick` is called whenever someone asks whether there is time left."""

    def __init__(self, seconds: float, on_tick: Callable[[], None] = lambda: None) -> None:
        self._start, self._on_tick = monotonic(), on_tick
        self._end = self._start + seconds

    @property
    def spent(self) -> float:
        return monotonic() - self._start

    @property
    def left(self) -> float:
        return max(0.0, self._end - monotonic())

    def is_running(self) -> bool:
        self._on_tick()
        return monotonic() < self._end

    def share(self, fraction: float, at_least: float = 0) -> Clock:
        """A new clock that runs for this fraction of the remaining time."""
        return Clock(max(at_least, self.left * fraction), self._on_tick)
