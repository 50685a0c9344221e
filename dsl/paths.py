"""Searches through some of a board's spaces, for constants. `interpreter/lowering/paths.py` gives the same answers."""

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping
from typing import TypeVar

from dsl.boards import Board, Edges

T = TypeVar("T", bound=Hashable)


def reached(start: T, leads_to: Callable[[T], Iterable[T]]) -> Iterator[T]:
    """The start, then all that it leads to, nearest first."""
    found, seen = [start], {start}
    for value in found:
        yield value
        for other in leads_to(value):
            if other not in seen:
                seen.add(other)
                found.append(other)


def region(board: Board, start: int, spaces: Collection[int]) -> tuple[int, ...]:
    within = set(spaces)
    return (
        tuple(reached(start, lambda at: filter(within.__contains__, board.neighbours(at)))) if start in within else ()
    )


def groups(board: Board, spaces: Collection[int]) -> tuple[tuple[int, ...], ...]:
    found: list[tuple[int, ...]] = []
    left = set(spaces)
    for start in spaces:
        if start in left:
            found.append(tuple(reached(start, lambda space: filter(left.__contains__, board.linked(space)))))
            left.difference_update(found[-1])
    return tuple(found)


def connected(edges: Edges, start: int, end: int, within: Collection[int]) -> bool:
    usable = set(within)
    return end in reached(start, lambda at: (edges.far_end(e, at) for e in edges.meeting[at - 1] if e in usable))


def longest_trail(board: Board, weights: Mapping[int, int], stops: Collection[int], spend: Callable[[], None]) -> int:
    """A trail stands at a *joint*: an end of the latest link or side, or else the latest space."""

    def ways_on(joint: int) -> Iterator[tuple[int, int]]:
        if isinstance(board, Edges):
            return ((edge, board.far_end(edge, joint)) for edge in board.meeting[joint - 1])
        return ((space, space) for space in board.neighbours(joint))

    best, free, met = 0, set(weights), set()
    bits = {space: 1 << index for index, space in enumerate(weights)}
    starts = (
        {(0, end) for e in weights for end in board.ends[e - 1]}
        if isinstance(board, Edges)
        else zip(free, free, strict=True)
    )
    for first, start in sorted(starts):
        free.discard(first)
        trail = [(first, weights.get(first, 0), bits.get(first, 0), ways_on(start))]
        while trail:
            spend()
            latest, length, used, ways = trail[-1]
            best = max(best, length)
            space, joint = next(((space, joint) for space, joint in ways if space in free), (0, 0))
            if not space:
                trail.pop()
                free.add(latest)
            elif (place := (used | bits[space], joint)) not in met:
                met.add(place)
                free.remove(space)
                trail.append((space, length + weights[space], place[0], iter(()) if joint in stops else ways_on(joint)))
    return best
