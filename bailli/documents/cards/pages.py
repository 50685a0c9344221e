"""Lay cards and boards out on sheets of paper."""

import itertools
import math
from collections.abc import Iterator, Sequence

from bailli.documents.cards.boards import Board
from bailli.documents.cards.components import Components, Deck
from bailli.documents.cards.faces import Face
from bailli.documents.cards.marks import Mark, Page, Size
from bailli.text.vocabulary import Vocabulary

PAPERS = {"a4": (210.0, 297.0), "letter": (215.9, 279.4)}
SMALLEST_CARD, LARGEST_CARD = 20, 190
_CARD_MARGIN = 7  # Letter has no more above three poker cards
_BOARD_MARGIN = 10
_BETWEEN_BOARDS = 10
_MARK_GAP, _MARK_LENGTH = 1, 3.5
_CAPTION = 3  # its height


def laid_out(components: Components, words: Vocabulary, paper: Size, *, has_backs: bool) -> list[Page]:
    """With backs, every second page is the other side of the one before it, once the sheet is turned like a book's."""
    sheets: list[tuple[list[Mark], list[Mark]]] = []
    for size in dict.fromkeys(deck.size for deck in components.decks):
        sheets += _sheets_of_cards([deck for deck in components.decks if deck.size == size], size, paper)
    parts = [part for board in components.boards for part in _parts(board, words, paper)]
    sheets += [(marks, []) for marks in _packed(parts, paper)]
    pages = []
    for number, (front, back) in enumerate(sheets, 1):
        caption = words("{} · sheet {} of {} · print at actual size", components.title, number, len(sheets))
        pages.append(Page(paper, [*front, _footer(caption, front, paper)]))
        pages += [Page(paper, back)] * has_backs
    return pages


def _sheets_of_cards(decks: list[Deck], size: Size, paper: Size) -> Iterator[tuple[list[Mark], list[Mark]]]:
    """The cards touch, so that one cut serves two, and they are centred, so that their backs meet them."""
    (width, height), (paper_width, paper_height) = size, paper
    columns, rows = (int((whole - 2 * _CARD_MARGIN) // part) for whole, part in zip(paper, size, strict=True))
    left, top = (paper_width - columns * width) / 2, (paper_height - rows * height) / 2
    cards: Iterator[tuple[Face, Face]] = ((face, deck.back) for deck in decks for face in deck.cards.elements())
    while batch := list(itertools.islice(cards, columns * rows)):
        front, back = [], []
        for index, (face, reverse) in enumerate(batch):
            x, y = left + index % columns * width, top + index // columns * height
            front.append(Mark("card", x, y, width, height, face))
            back.append(Mark("back", paper_width - x - width, y, width, height, reverse))
        across = [left + n * width for n in range(min(columns, len(batch)) + 1)]
        down = [top + n * height for n in range(math.ceil(len(batch) / columns) + 1)]
        yield [*front, *_cut_marks(across, down)], back


def _cut_marks(across: Sequence[float], down: Sequence[float]) -> Iterator[Mark]:
    """They lie outside, in line with each cut."""
    for x in across:
        yield Mark("line", x, down[0] - _MARK_GAP, 0, -_MARK_LENGTH)
        yield Mark("line", x, down[-1] + _MARK_GAP, 0, _MARK_LENGTH)
    for y in down:
        yield Mark("line", across[0] - _MARK_GAP, y, -_MARK_LENGTH, 0)
        yield Mark("line", across[-1] + _MARK_GAP, y, _MARK_LENGTH, 0)


def _footer(caption: str, marks: list[Mark], paper: Size) -> Mark:
    """Up the side, where the cards leave no room below them."""
    bottom = max(max(mark.y, mark.y + mark.height) for mark in marks)
    if paper[1] - bottom > _CAPTION + 5:
        return Mark(
            "text", _BOARD_MARGIN, paper[1] - _CAPTION - 5, paper[0] - 2 * _BOARD_MARGIN, _CAPTION, text=caption
        )
    return Mark("text", 4.5, _BOARD_MARGIN, _CAPTION, paper[1] - 2 * _BOARD_MARGIN, text=caption)


def _parts(board: Board, words: Vocabulary, paper: Size) -> Iterator[Mark]:
    room = paper[0] - 2 * _BOARD_MARGIN, paper[1] - 2 * _BOARD_MARGIN - _BETWEEN_BOARDS
    columns, rows = (_stretches(*each) for each in zip(board.size, board.cuts, room, strict=True))
    for row, (top, bottom) in enumerate(rows, 1):
        band = [mark for mark in board.marks if _reaches(mark.y, mark.height, top, bottom)]
        for column, (left, right) in enumerate(columns, 1):
            inside = [mark.moved(-left, -top) for mark in band if _reaches(mark.x, mark.width, left, right)]
            place = words("row {} of {}, part {} of {}", row, len(rows), column, len(columns))
            caption = words("{}: {}", board.title, place) if len(rows) * len(columns) > 1 else ""
            yield Mark("window", 0, 0, right - left, bottom - top, text=caption, parts=inside)


def _reaches(start: float, length: float, low: float, high: float) -> bool:
    """A line may lie along the cut."""
    margin = 0.01 if abs(length) > 0.01 else -3
    return min(start, start + length) < high - margin and max(start, start + length) > low + margin


def _stretches(length: float, cuts: list[float], room: float) -> list[tuple[float, float]]:
    ends = [0.0]
    while length - ends[-1] > room + 0.01:
        ends.append(max((cut for cut in cuts if ends[-1] < cut <= ends[-1] + room), default=ends[-1] + room))
    return list(itertools.pairwise([*ends, length]))


def _packed(parts: list[Mark], paper: Size) -> Iterator[list[Mark]]:
    """In rows, the tallest first."""
    marks: list[Mark] = []
    x = y = bottom = float(_BOARD_MARGIN)
    for part in sorted(parts, key=lambda part: -part.height):
        if x + part.width > paper[0] - _BOARD_MARGIN + 0.01:
            x, y = _BOARD_MARGIN, bottom + _BETWEEN_BOARDS
        if marks and y + part.height > paper[1] - _BOARD_MARGIN - _BETWEEN_BOARDS + 0.01:
            yield marks
            marks, x, y, bottom = [], _BOARD_MARGIN, _BOARD_MARGIN, _BOARD_MARGIN
        marks += [part.moved(x, y), *_cut_marks([x, x + part.width], [y, y + part.height])]
        marks += [Mark("text", x + 2, y + part.height + 1, part.width - 4, _CAPTION, text=part.text)] * bool(part.text)
        x, bottom = x + part.width + _BETWEEN_BOARDS, max(bottom, y + part.height)
    yield from [marks] * bool(marks)
