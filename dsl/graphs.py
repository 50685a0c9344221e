"""Walk a graph, given as what each node leads to. Importing NetworkX for this would take a fifth of a `check`."""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from typing import TypeVar

T = TypeVar("T", bound=Hashable)


def edges(graph: Mapping[T, Iterable[T]]) -> Iterator[tuple[T, T]]:
    return ((start, end) for start, ends in graph.items() for end in ends)


def joined(nodes: Iterable[T], pairs: Iterable[tuple[T, T]]) -> dict[T, list[T]]:
    """The graph in which each pair leads both ways."""
    graph: dict[T, list[T]] = {node: [] for node in nodes}
    for start, end in pairs:
        graph.setdefault(start, []).append(end)
        graph.setdefault(end, []).append(start)
    return graph


def layers(graph: Mapping[int, Iterable[int]], start: int) -> Iterator[list[int]]:
    """The start, then what is one step further each time, in rising order."""
    layer, seen = [start], {start}
    while layer:
        yield layer
        layer = sorted({other for node in layer for other in graph[node]} - seen)
        seen.update(layer)


def parts(graph: Mapping[int, Iterable[int]]) -> Iterator[list[list[int]]]:
    """Of a `joined` graph: the layers of each part, from its lowest node."""
    seen: set[int] = set()
    for start in sorted(graph):
        if start not in seen:
            part = list(layers(graph, start))
            seen.update(*part)
            yield part


def groups_from_the_bottom(uses: Mapping[T, Iterable[T]]) -> Iterator[tuple[list[T], int]]:
    """The strongly connected parts, each after all that it uses, and with the longest chain of parts from it."""
    users: dict[T, list[T]] = {}
    for user, used in uses.items():
        for each in used:
            users.setdefault(each, []).append(user)
    finished, grouped, depths = [*_finished([*uses, *users], users, set())], set[T](), dict[T, int]()
    for start in reversed(finished):
        if group := [*_finished([start], uses, grouped)]:
            depth = 1 + max((depths.get(used, 0) for user in group for used in uses.get(user, ())), default=0)
            depths |= dict.fromkeys(group, depth)
            yield group, depth


def circle_among(group: Iterable[T], uses: Mapping[T, Iterable[T]], start: T) -> list[T]:
    """The first circle on a way from `start`, in one of those parts."""
    members, way = set(group), dict[T, int]()
    while start not in way:
        way[start] = len(way)
        start = next(used for used in uses[start] if used in members)
    return list(way)[way[start] :]


def _finished(starts: Iterable[T], onward: Mapping[T, Iterable[T]], seen: set[T]) -> Iterator[T]:
    """Depth first: each that is new, once all beyond it have been given."""
    path: list[T] = []
    untried = [iter(starts)]
    while untried:
        if (found := next((each for each in untried[-1] if each not in seen), None)) is not None:
            seen.add(found)
            path.append(found)
            untried.append(iter(onward.get(found, ())))
        else:
            untried.pop()
            if path:
                yield path.pop()
