"""A seat's log, kept up as the game goes on, so that a page does not pay for a replay at every move."""

from collections.abc import Iterable
from itertools import islice
from typing import Any

from bailli import history
from bailli.history import Moved
from bailli.narration import Line, Narrator
from bailli.state import State
from bailli.table.palette import Palette
from dsl import limits
from dsl.types import Type


class Teller(Narrator):
    """It holds for one line of play: after an undo, make another."""

    def __init__(self, state: State, viewer: int, palette: Palette) -> None:
        super().__init__(state, viewer, palette.wording.language)
        self._palette = palette
        self._lines, self._reached = next(self.steps())
        self._ends = [len(self._lines)]  # by the length of the history

    def _action(self, name: str, values: Iterable[tuple[Any, Type]]) -> str:
        """With labels in every language, since nobody types a move here."""
        action = self._wording.label(name, self._wording.phrase(name).replace("_", " "))
        return f"{action} {', '.join(self._palette.spoken(*value) for value in values)}".rstrip()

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
