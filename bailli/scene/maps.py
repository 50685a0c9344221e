"""Put on a board what lies between its spaces: the routes of a map, and the sides and corners of a grid."""

import itertools
import math
from collections import Counter
from collections.abc import Sequence

from bailli.scene import roles
from bailli.scene.board_layout import places_of
from bailli.scene.palette import Drawing, Palette
from dsl.tilings import CORNERS, SIDES
from dsl.types import NUMBER, Domain

Point = tuple[float, float]

_ALONG = (0.5, 0.42, 0.58, 0.34, 0.66)
_ASIDE = (0.0, 0.17, -0.17, 0.34, -0.34)
_ROOM = 0.42  # in spaces, between the labels of two routes


def join(palette: Palette, panels: dict[str, list[Drawing]]) -> None:
    """`panels` is by the name of each board or kind. Those that are put on another are taken out."""
    for domain in palette.rules.domains:
        ends = roles.ends_of(domain)
        base = ends[0].type if ends else domain.base
        if not isinstance(base, Domain) or len(panels.get(base.name, ())) != 1 or len(panels.get(domain.name, ())) != 1:
            continue
        (under,), (over,) = panels[base.name], panels[domain.name]
        numbers = {palette.key(n, domain): n for n in palette.numbers(domain).values()}
        spaces = {numbers[space["key"]]: space for space in over["spaces"]}
        if domain.is_outline:
            under["borders"] = [*under.get("borders", ()), *_borders(palette, domain, base, spaces)]
        elif base.shape != "graph" or not _add_routes(palette, domain, base, under, spaces):
            continue
        del panels[domain.name]


def _borders(palette: Palette, outline: Domain, grid: Domain, spaces: dict[int, Drawing]) -> list[Drawing]:
    """Each is placed from the middle of one of its cells, in widths of a cell. A side has an angle, in degrees."""
    is_square, word = grid.shape == "grid", outline.shape
    offsets = list((SIDES if word == "sides" else CORNERS)["grid" if is_square else "hex"].values())
    across, up = (1 / 2, 1 / 2) if is_square else (1 / 4, math.sqrt(3) / 12)
    cells, found = places_of(palette, grid, list(palette.numbers(grid).values())), {}
    for cell, own in enumerate(palette.binding.tiling(outline).outline(word).of_cells, 1):
        for number, (right, above) in zip(own, offsets, strict=True):
            if number in spaces and number not in found:
                offset = [right * across, -above * up]
                angle = round(math.degrees(math.atan2(offset[1], offset[0]))) + 90 if word == "sides" else None
                x, y = cells[cell]
                found[number] = spaces[number] | {"x": x, "y": y, "offset": offset, "angle": angle}
    return list(found.values())


def _add_routes(palette: Palette, routes: Domain, base: Domain, under: Drawing, spaces: dict[int, Drawing]) -> bool:
    places = {space["key"]: (space["x"], space["y"]) for space in under["spaces"]}
    ends = {
        number: [places.get(palette.key(palette.binding.field(end, number), base)) for end in roles.ends_of(routes)]
        for number in spaces
    }
    pairs = {number: (start, end) for number, (start, end) in ends.items() if start and end and start != end}
    if len(pairs) < len(ends):
        return False
    drawn = under.setdefault("routes", [])
    taken: list[Point] = [*places.values(), *((route["x"], route["y"]) for route in drawn)]
    alike, earlier = Counter(map(frozenset, pairs.values())), Counter[frozenset[Point]]()
    for number, pair in pairs.items():
        twins = frozenset(pair)
        aside = (earlier[twins] - (alike[twins] - 1) / 2) * 2 * _ASIDE[1]
        earlier[twins] += 1
        taken.append(middle := _free_point(min(pair), max(pair), [aside] if alike[twins] > 1 else _ASIDE, taken))
        facts = (c for c in palette.constants(number, routes) if c[1] and (c[2] is NUMBER or _is_enum(c[2])))
        caption = " ".join(palette.spoken(value, type) for _, value, type in itertools.islice(facts, 2))
        drawn.append(spaces[number] | {"x": middle[0], "y": middle[1], "ends": list(pair), "caption": caption})
    under["links"] = [link for link in under["links"] if frozenset((link["from"], link["to"])) not in alike]
    return True


def _is_enum(type: object) -> bool:
    return isinstance(type, Domain) and type.word == "enum"


def _free_point(start: Point, end: Point, asides: Sequence[float], taken: list[Point]) -> Point:
    """For a route's label: as near its middle as the other labels and the spaces allow."""
    across, down, length = end[0] - start[0], end[1] - start[1], math.dist(start, end)
    tried = [
        (start[0] + across * along - down / length * aside, start[1] + down * along + across / length * aside)
        for aside, along in itertools.product(asides, _ALONG)
    ]
    near = [other for other in taken if math.dist(other, tried[0]) < length + 1]
    return max(tried, key=lambda point: min([_ROOM, *(math.dist(point, other) for other in near)]))
