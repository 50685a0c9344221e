"""The table once it is set up, as a drawing for print: the same scene as in the browser, in plain shapes."""

import math
import textwrap
from collections.abc import Iterator

from bailli.core.errors import PlayError
from bailli.core.inner_state import InnerState
from bailli.documents.aid.document import Mark, Picture
from bailli.scene.drawing import drawing
from bailli.scene.palette import Drawing, Palette
from dsl import limits
from interpreter import layout

_WIDTH, _GAP, _HEADING = 720.0, 6.0, 16.0
_CARD_WIDTH, _CARD_HEIGHT, _LARGEST_CELL = 66.0, 44.0, 40.0
_PIECE = 7.0  # its radius
_LETTER = 8.5  # its height; it is about half as wide
_MOST_CARDS, _MOST_PIECES, _MOST_SPACES = 10, 6, 700
_PAPER, _CARD = "#f7f1e3", "#fffdf7"

Marks = list[Mark]


def table_picture(palette: Palette) -> Picture | None:
    """With one deal of chance, and the first choice wherever the setup asks for one. None if the rules fail there."""
    try:
        state = InnerState.begin(palette.game)
        for _ in range(limits.DECISIONS):
            if state.is_over or state.position.slots[layout.STAGE] != layout.SETUP:
                break
            state.play(state.moves()[0])
    except PlayError:
        return None
    scene, players = drawing(palette, state, None), palette.game.players
    panels = [panel for panel in scene["panels"] if len(panel.get("spaces", ())) <= _MOST_SPACES]
    panels += [
        {"type": "mat", "title": each["name"], "width": 12 / min(4, len(scene["players"])), **each}
        for each in scene["players"]
    ]
    marks, x, y, bottom = list[Mark](), 0.0, 0.0, 0.0
    for panel in panels:
        width = _WIDTH * (panel["width"] or _usual_width(panel)) / 12
        if x + width > _WIDTH + 1 or (panel["type"] == "mat" and panel["key"] == scene["players"][0]["key"]):
            x, y = 0, bottom
        inside, height = _panel(panel, x + _GAP, y + _HEADING + _GAP / 2, width - 2 * _GAP)
        frame = Mark("box", x + 1, y + 1, width - 2, height + _HEADING + _GAP, _PAPER)
        marks += [frame, *_text(panel["title"], x + width / 2, y + 10, width, 1), *inside]
        x, bottom = x + width, max(bottom, y + frame.height + _GAP)
    caption = palette.wording.catalogue.plural_phrase(
        "One way that the table may look at the start, for {} player",
        "One way that the table may look at the start, for {} players",
        players,
        players,
    )
    return Picture(caption, _WIDTH, bottom, marks)


def _usual_width(panel: Drawing) -> float:
    return min(12, 2 + sum(len(pile["cards"]) for pile in panel["piles"])) if panel["type"] == "zone" else 12


def _panel(panel: Drawing, x: float, y: float, width: float) -> tuple[Marks, float]:
    """With its height."""
    if panel["type"] == "scale":
        return _scale(panel, x, y, width)
    if "spaces" in panel:
        return _spaces(panel, x, y, width)
    pieces = [f"{each['count']} {each['title']}" for each in panel.get("tokens", ()) if each.get("count")]
    marks = [*_text(", ".join(pieces), x + width / 2, y + _LETTER / 2, width, 4)]
    top, across = y + len(marks) * _LETTER * 1.2, max(1, int(width // (_CARD_WIDTH * 0.8)))
    cards = [card for pile in panel["piles"] for card in _cards_of(pile)]
    for index, card in enumerate(cards):
        row, column = divmod(index, across)
        marks += _card(card, x + column * width / across, top + row * _CARD_HEIGHT, width / across, _CARD_HEIGHT)
    return marks, top - y + math.ceil(len(cards) / across) * _CARD_HEIGHT


def _cards_of(pile: Drawing) -> list[Drawing]:
    if pile["tokens"]:
        return [{"name": "", "tokens": pile["tokens"]}]
    if pile["size"] and (pile["is_hidden"] or pile["size"] > _MOST_CARDS):
        return [{"name": f"{pile['title']} \N{MULTIPLICATION SIGN}{pile['size']}", "colour": "#b9868b"}]
    return list(pile["cards"])


def _scale(panel: Drawing, x: float, y: float, width: float) -> tuple[Marks, float]:
    marks, height = list[Mark](), 26
    for index, row in enumerate(panel["rows"]):
        heading = [{"name": row["title"]}] * bool(row["title"])
        steps = [*heading, *({"name": step["caption"], "tokens": step["tokens"]} for step in row["steps"])]
        for along, step in enumerate(steps):
            marks += _card(step, x + along * width / len(steps), y + index * height, width / len(steps), height)
    return marks, height * len(panel["rows"])


def _spaces(panel: Drawing, x: float, y: float, width: float) -> tuple[Marks, float]:
    rows, is_grid = panel["rows"], panel["type"] in ("grid", "hex")
    shift = 0.5 if panel["type"] == "hex" else 0
    columns = panel["columns"] + (rows - 1) * shift
    across = min(width / columns, _LARGEST_CELL if is_grid else 2 * _CARD_WIDTH)
    down, left = across * (0.866 if shift else 1) if is_grid else _CARD_HEIGHT, x + (width - across * columns) / 2
    room = 0.6 if panel["links"] or "routes" in panel else 1

    def middle(column: float, row: float) -> tuple[float, float]:
        return left + (column - 0.5 + (rows - row) * shift) * across, y + (row - 0.5) * down

    def line(start: tuple[float, float], end: tuple[float, float], colour: str | None = None) -> Mark:
        (x1, y1), (x2, y2) = middle(*start), middle(*end)
        return Mark("line", x1, y1, x2 - x1, y2 - y1, colour or "#9c8a66")

    marks = [line(link["from"], link["to"]) for link in panel["links"]]
    for route in panel.get("routes", ()):
        marks += [line(end, (route["x"], route["y"]), route["colour"]) for end in route["ends"]]
        marks += _text(route["caption"], *middle(route["x"], route["y"]), across, 1)
    for space in panel["spaces"]:
        face = space["card"] or (space if not is_grid else {"name": "", "colour": None})
        at_x, at_y = middle(space["x"], space["y"])
        card = face | {"tokens": [*space["tokens"], *space["standing"]]}
        outline, *inside = _card(card, at_x - across * room / 2, at_y - down * room / 2, across * room, down * room)
        marks += [outline._replace(form="hexagon") if shift else outline, *inside]
    return marks, rows * down


def _card(card: Drawing, x: float, y: float, width: float, height: float) -> Marks:
    pieces = [piece for piece in card.get("tokens", ()) if "shape" in piece][:_MOST_PIECES]
    lines = max(1, int((height - 2 * _PIECE * bool(pieces)) // (_LETTER * 1.2)))
    marks = [Mark("box", x + 1, y + 1, width - 2, height - 2, card.get("colour") or _CARD)]
    marks += _text(card["name"], x + width / 2, y + _LETTER, width, lines)
    radius = _PIECE if card["name"] or len(pieces) > 1 else max(_PIECE / 2, min(width, height) / 2 - 5)
    step = min(2 * _PIECE, (width - 4) / max(1, len(pieces)))
    down = height - _PIECE - 2 if card["name"] else height / 2
    for index, piece in enumerate(pieces):
        along = x + width / 2 + (index - (len(pieces) - 1) / 2) * step
        marks.append(Mark("piece", along, y + down, radius, radius, piece["colour"], piece["symbol"]))
    return marks


def _text(text: str, x: float, y: float, width: float, most_lines: int) -> Iterator[Mark]:
    """Its letters shrink until the longest word fits."""
    longest = max(map(len, text.split()), default=1)
    size = min(_LETTER, (width - 4) / (0.56 * longest))
    letters = max(longest, 2, int((width - 4) / (0.52 * size)))
    for index, line in enumerate(
        textwrap.wrap(text[:1].upper() + text[1:], letters, max_lines=most_lines, placeholder="…")
    ):
        yield Mark("text", x, y + index * size * 1.2, width, size, text=line)
