"""Write decks for Tabletop Simulator: sheets of cards with no gaps, and a saved object that names them.

Its makers describe both at kb.tabletopsimulator.com/custom-content, under Custom Deck and Save File Format.
"""

import json
import math
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from bailli.documents.cards.components import Components, Deck
from bailli.documents.cards.faces import Face
from bailli.documents.cards.marks import Mark, Page, Size

_COLUMNS, _ROWS = 10, 7
_ON_A_SHEET = _COLUMNS * _ROWS - 1  # the last place is for what a hidden card looks like
_MOST_PIXELS = 4096
_PIXELS_IN_A_MILLIMETRE = 12
_POKER_HEIGHT = 88  # a card of any size is drawn as high as this one, unless it is scaled

Draw = Callable[[Page, tuple[int, int]], bytes]


def count_pictures(components: Components) -> int:
    return sum(1 + math.ceil(len(deck.cards) / _ON_A_SHEET) for deck in components.decks) + len(components.boards)


def files(components: Components, name: str, folder: Path, draw: Draw) -> Iterator[tuple[str, bytes]]:
    """The saved object names its pictures by their place in `folder`, which must be absolute."""
    objects, sheets = list[dict[str, Any]](), 0
    for deck in components.decks:
        back = f"{deck.name}_back.png"
        yield back, draw(Page(deck.size, [Mark("back", 0, 0, *deck.size, deck.back)]), _pixels(deck.size, 1, 1))
        faces, cards = list(deck.cards), list[dict[str, Any]]()
        for start in range(0, len(faces), _ON_A_SHEET):
            some, sheets = faces[start : start + _ON_A_SHEET], sheets + 1
            columns, rows = _shape(len(some) + 1)
            front = f"{deck.name}_{start // _ON_A_SHEET + 1}.png"
            yield front, draw(_sheet(deck, some, columns, rows), _pixels(deck.size, columns, rows))
            urls = {"FaceURL": (folder / front).as_uri(), "BackURL": (folder / back).as_uri()}
            sheet = {**urls, "NumWidth": columns, "NumHeight": rows, "BackIsHidden": True, "UniqueBack": False}
            for place, face in enumerate(some):
                card = _object("Card", face.name, face.text, len(objects), deck.size)
                cards += [card | {"CardID": 100 * sheets + place, "CustomDeck": {str(sheets): sheet}}] * deck.cards[
                    face
                ]
        objects.append(cards[0] if len(cards) == 1 else _pile(deck, cards, len(objects)))
    for number, board in enumerate(components.boards, 1):
        yield f"board-{number}.png", draw(Page(board.size, board.marks), _pixels(board.size, 1, 1))
    blank = dict.fromkeys(("GameMode", "Date", "Table", "Sky", "Note", "Rules", "PlayerTurn"), "")
    yield (
        f"{name}.json",
        json.dumps({"SaveName": components.title, **blank, "ObjectStates": objects}, indent=1).encode(),
    )


def _shape(places: int) -> tuple[int, int]:
    """A sheet has at least two columns and two rows."""
    columns = min(_COLUMNS, max(2, math.ceil(math.sqrt(places * _COLUMNS / _ROWS))))
    return columns, max(2, math.ceil(places / columns))


def _pixels(size: Size, columns: int, rows: int) -> tuple[int, int]:
    """Each card gets a whole number of them, so that none shows a line of its neighbour."""
    scale = min(_PIXELS_IN_A_MILLIMETRE, _MOST_PIXELS / (columns * size[0]), _MOST_PIXELS / (rows * size[1]))
    return columns * max(1, int(size[0] * scale)), rows * max(1, int(size[1] * scale))


def _sheet(deck: Deck, faces: list[Face], columns: int, rows: int) -> Page:
    width, height = deck.size
    marks = [Mark("card", n % columns * width, n // columns * height, width, height, f) for n, f in enumerate(faces)]
    hidden = Mark("back", (columns - 1) * width, (rows - 1) * height, width, height, deck.back)
    return Page((columns * width, rows * height), [*marks, hidden])


def _pile(deck: Deck, cards: list[dict[str, Any]], place: int) -> dict[str, Any]:
    return _object("DeckCustom", deck.back.name, "", place, deck.size) | {
        "DeckIDs": [card["CardID"] for card in cards],
        "CustomDeck": {key: sheet for card in cards for key, sheet in card["CustomDeck"].items()},
        "ContainedObjects": cards,
    }


def _object(sort: str, name: str, description: str, place: int, size: Size) -> dict[str, Any]:
    """Face down, in a row."""
    scale = round(size[1] / _POKER_HEIGHT, 3)
    transform = {"posX": 3.0 * place, "posY": 1.0, "posZ": 0.0, "rotX": 0.0, "rotY": 180.0, "rotZ": 180.0}
    return {
        "Name": sort,
        "Transform": transform | {"scaleX": scale, "scaleY": 1.0, "scaleZ": scale},
        "Nickname": _as_text(name),
        "Description": _as_text(description),
    }


def _as_text(text: str) -> str:
    """The program reads `[b]` and `[ff0000]` as markup."""
    return text.replace("[", "(").replace("]", ")")
