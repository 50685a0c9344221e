"""Read back what compiled code reports."""

from collections.abc import Iterator
from typing import Any

from dsl.types import Collection, Optional, Type, required
from interpreter.codebook import Codebook, Event
from interpreter.layout import Layout

Record = tuple[Event, list[Any]]


class Observer(list[int]):
    """Collects the integers that traced code outputs, and hears of each point that it reaches."""

    codebook: Codebook

    def mark(self, point: int, slots: list[int]) -> None:
        """`point` is a place in `codebook.points`."""

    def records(self, layout: Layout) -> Iterator[Record]:
        """Takes the finished records out. One that a fault cut short is dropped."""
        words = iter(self[:])
        self.clear()
        for number in words:
            event = self.codebook.events[number]
            try:
                values = [_read(words, type, layout) for type in event.types]
            except StopIteration:
                return
            yield event, values


def _read(words: Iterator[int], type: Type, layout: Layout) -> Any:
    inner = required(type)
    if not isinstance(inner, Collection):
        return layout.decode(words, type)
    is_there = next(words) if isinstance(type, Optional) else 1
    items = []
    while next(words):
        items.append(_read(words, inner.element, layout))
    return tuple(items) if is_there else None
