"""Remember the results of work on a state, by the slots that the work reads."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

T = TypeVar("T")
_MOST_RESULTS = 200


class _WatchedSlots(list[int]):
    def __init__(self, slots: list[int]) -> None:
        super().__init__(slots)
        self.read: set[int] = set()

    def __getitem__(self, place: Any) -> Any:
        self.read.update(range(*place.indices(len(self))) if isinstance(place, slice) else [place])
        return super().__getitem__(place)


class SlotMemo(Generic[T]):
    """For one piece of work, which must depend on nothing but the slots, and read them only by index or slice."""

    def __init__(self) -> None:
        self._addresses: set[int] = set()  # all that it has ever read
        self._results: dict[tuple[int, ...], T] = {}

    def result(self, slots: list[int], work: Callable[[list[int]], T]) -> T:
        if (key := self._key(slots)) not in self._results:
            found = work(watched := _WatchedSlots(slots))
            if not watched.read <= self._addresses or len(self._results) >= _MOST_RESULTS:
                self._addresses |= watched.read
                self._results, key = {}, self._key(slots)
            self._results[key] = found
        return self._results[key]

    def _key(self, slots: list[int]) -> tuple[int, ...]:
        size = len(slots)
        return size, *[slots[address] for address in self._addresses if address < size]
