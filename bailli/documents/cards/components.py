"""All that there is to cut out of a game, or only what a variant changes."""

import zlib
from collections import Counter
from dataclasses import dataclass, replace

from bailli.core.artwork import CARD_SIZES
from bailli.core.inner_game import InnerGame
from bailli.documents.cards.boards import Board, Boards, shaped_pieces
from bailli.documents.cards.census import Census
from bailli.documents.cards.copies import Copies
from bailli.documents.cards.faces import Face, Faces
from bailli.documents.cards.marks import Size
from bailli.documents.cards.sorts import Sorts
from bailli.scene import colours
from bailli.scene.palette import Palette
from bailli.text.vocabulary import capitalised
from dsl.diagnostics import Code, Diagnostic, fault
from dsl.source import Span, printable
from dsl.types import Domain, Type

MOST_CARDS = 20_000


@dataclass(frozen=True)
class Deck:
    """`cards` has the copies of each face."""

    name: str
    back: Face
    size: Size
    cards: Counter[Face]


@dataclass(frozen=True)
class Components:
    """`places` has where the member of each name is declared."""

    title: str
    decks: list[Deck]
    boards: list[Board]
    places: dict[str, Span]
    warnings: list[Diagnostic]

    @property
    def count(self) -> int:
        return sum(deck.cards.total() for deck in self.decks) + len(self.boards)


def gather(game: InnerGame, language: str, size: Size | None = None) -> Components:
    """`size` overrides that of every deck. Raises `Faulty` if there are too many, and `PlayError` if set-up fails."""
    palette = Palette(game, language)
    sorts, faces = Sorts(palette), Faces(palette)
    census = Census(palette, sorts.places)
    dealt, copies = set(census.at_the_start), Copies(palette, census)
    sizes = {sort: size or _size(palette, sorts, sort) for sort in sorts.decks(dealt)}
    counts = {sort: copies.of(sort) for sort in sizes}
    if (total := sum(sum(each.values()) for each in counts.values())) > MOST_CARDS:
        message = f"this game has {total:,} cards and tiles, and at most {MOST_CARDS:,} can be printed"
        raise fault(game.rules.span, Code.LIMIT, message, "leave a kind out with `copies 0` in `looks`")
    decks = [_deck(palette, faces, sort, sizes[sort], counts[sort]) for sort in sizes]
    boards = list(Boards(palette, sorts, sizes).drawn(census.start))
    for deck in decks if any(domain.shape == "grid" for domain in game.rules.domains) else ():
        if shaped := [face for face in deck.cards.elements() if face.cells]:
            boards.append(shaped_pieces(deck.back.name, shaped))
    words, members = palette.vocabulary, (member for domain in game.rules.domains for member in domain.members)
    return Components(
        printable(words.label(game.name, game.title)),
        [deck for deck in decks if deck.cards],
        boards,
        {printable(capitalised(words.member(member))): member.span for member in members},
        [warning for sort in sizes for warning in copies.doubts(sort, counts[sort])],
    )


def _deck(palette: Palette, faces: Faces, sort: Type, size: Size, counts: dict[int, int]) -> Deck:
    """A variant's cards are shuffled in with the game's, so nothing on their backs may depend on it."""
    words, rules, cards = palette.vocabulary, palette.rules, Counter[Face]()
    for value, count in counts.items():
        cards[faces.of_member(value, sort) if isinstance(sort, Domain) else Face(str(value), emblem=str(value))] += (
            count
        )
    name, heading = (
        (sort.name, words.noun(sort, plural=True)) if isinstance(sort, Domain) else ("number", words("cards"))
    )
    colour = palette.hint(name, "colour") or colours.nth(colours.BACKS, zlib.crc32(name.encode()))
    back = Face(printable(capitalised(heading)), faces.lines([words.label(rules.lineage[0], rules.base_title)]), colour)
    return Deck(name, back, size, +cards)


def _size(palette: Palette, sorts: Sorts, sort: Type) -> Size:
    usual = "square" if sorts.is_a_tile(sort) else "poker"
    return CARD_SIZES[palette.hint(sort.name, "size", usual) if isinstance(sort, Domain) else usual]


def without(components: Components, base: Components) -> Components:
    """What someone who has cut out `base` does not have yet."""
    held = {(deck.name, deck.size): deck.cards for deck in base.decks}
    decks = [replace(deck, cards=deck.cards - held.get((deck.name, deck.size), Counter())) for deck in components.decks]
    boards = Counter(components.boards) - Counter(base.boards)
    return replace(components, decks=[deck for deck in decks if deck.cards], boards=list(boards.elements()))
