"""A seat's log, kept up as the game goes on, so that a page does not pay for a replay at every move."""

from itertools import islice

from bailli import history
from bailli.history import Moved
from bailli.narration import Line, Narrator
from bailli.state import State
from dsl import limits


class Teller(Narrator):
    """It holds for one line of play: after an undo, make another."""

    def __init__(self, state: State, viewer: int, language: str) -> None:
        super().__init__(state, viewer, language)
        self._lines, self._reached = next(self.steps())
        self._ends = [len(self._lines)]  # by the length of the history

    def lines(self, state: State) -> list[Line]:
        length = state._history.length
        for link in reversed(list(islice(state._history.backwards(), max(0, length + 1 - len(self._ends))))):
            assert link.entry is not None
            told: list[Line] = []
            if isinstance(link.entry, Moved) and self._reached.site.kind != "draw":
                told += self._told("move", self._move(link.entry, self._reached))
            self._reached = history.apply(self._machine, self._reached, link.entry, self._observer)
            told += islice(self._events(), limits.LOG_LINES)
            self._lines += told[: max(0, limits.LOG_LINES - len(self._lines))]
            self._ends.append(len(self._lines))
        return self._lines[: self._ends[length]]
