"""Lay a graph out on a grid so that its links are short, seldom cross, and pass under no other space."""

import functools
import itertools

from dsl import graphs

Place = tuple[int, int]
Link = tuple[int, int]

_WIDEST = 8
_MOST_LINKS = 60  # a larger graph keeps its layers: untangling it would keep a page waiting
_ROUNDS = 4
_CROSSING, _HIDING = 6, 20  # in squared lengths of a link


@functools.lru_cache(maxsize=64)
def laid_out(spaces: tuple[int, ...], links: tuple[Link, ...]) -> dict[int, Place]:
    places = _layered(spaces, links)
    if len(links) <= _MOST_LINKS:
        _untangle(places, links)
    left, top = (min((place[axis] for place in places.values()), default=1) for axis in (0, 1))
    return {space: (x - left + 1, y - top + 1) for space, (x, y) in places.items()}


def _layered(spaces: tuple[int, ...], links: tuple[Link, ...]) -> dict[int, Place]:
    """Each column is one step further from the first space."""
    layers = [layer for part in graphs.parts(graphs.joined(spaces, links)) for layer in part]
    height = max(map(len, layers), default=1)
    places = {}
    for step, layer in enumerate(layers):
        # A long graph winds back, as a track does.
        band, along = divmod(step, _WIDEST)
        for index, space in enumerate(layer):
            x = _WIDEST - 1 - along if band % 2 else along
            places[space] = x, band * height + index + (height - len(layer)) // 2
    return places


def _untangle(places: dict[int, Place], links: tuple[Link, ...]) -> None:
    """Move a space to a place nearby, or swap two, for as long as that helps."""
    width, height = (max((place[axis] for place in places.values()), default=0) for axis in (0, 1))
    near = [step for step in itertools.product(range(-2, 3), repeat=2) if any(step)]
    for _ in range(_ROUNDS):
        before = dict(places)
        for space, (across, down) in itertools.product(before, near):
            x, y = places[space][0] + across, places[space][1] + down
            if 0 <= x <= width and 0 <= y <= height + 1:
                moves = {space: (x, y)} | {other: places[space] for other, at in places.items() if at == (x, y)}
                if _tangle(places | moves, links, set(moves)) < _tangle(places, links, set(moves)):
                    places |= moves
        if places == before:
            return


def _tangle(places: dict[int, Place], links: tuple[Link, ...], moved: set[int]) -> float:
    """The part of the whole cost that depends on where these spaces are."""
    cost = 0.0
    for link in links:
        a, b = places[link[0]], places[link[1]]
        is_moved = not moved.isdisjoint(link)
        cost += _HIDING * sum(_hides(places[space], a, b) for space in (places if is_moved else moved))
        if is_moved:
            cost += (a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2
            for other in links:
                if _cross(a, b, places[other[0]], places[other[1]]):
                    cost += _CROSSING if moved.isdisjoint(other) else _CROSSING / 2
    return cost


def _side(a: Place, b: Place, c: Place) -> int:
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])


def _cross(a: Place, b: Place, c: Place, d: Place) -> bool:
    return _side(a, b, c) * _side(a, b, d) < 0 and _side(c, d, a) * _side(c, d, b) < 0


def _hides(space: Place, a: Place, b: Place) -> bool:
    """Whether the link from `a` to `b` runs under a card that fills most of this place."""
    is_between = min(a[0], b[0]) <= space[0] <= max(a[0], b[0]) and min(a[1], b[1]) <= space[1] <= max(a[1], b[1])
    return is_between and space not in (a, b) and abs(_side(a, b, space)) < 0.4 * (abs(a[0] - b[0]) + abs(a[1] - b[1]))
