"""All that there is to cut out of a game, or only what a variant changes."""

from collections import Counter
from dataclasses import dataclass, replace

from bailli.core.artwork import CARD_SIZES
from bailli.core.inner_game import InnerGame
from bailli.documents.cards.boards import Board, Boards, shaped_pieces
from bailli.documents.cards.census import Census
from bailli.documents.cards.faces import Face, Faces
from bailli.documents.cards.marks import Size
from bailli.documents.cards.sorts import Sorts
from bailli.scene import colours
from bailli.scene.palette import Palette
from bailli.text.vocabulary import capitalised
from dsl.diagnostics import Code, Diagnostic, fault, listing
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
    """`places` has where the member or the board of each name is declared."""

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
    sizes = {sort: size or _size(palette, sorts, sort) for sort in sorts.decks(set(census.at_the_start))}
    copies = {sort: census.copies(sort) for sort in sizes}
    if (total := sum(sum(counts.values()) for counts in copies.values())) > MOST_CARDS:
        message = f"this game has {total:,} cards and tiles, and at most {MOST_CARDS:,} can be printed"
        raise fault(game.rules.span, Code.LIMIT, message, "leave a kind out with `copies 0` in `looks`")
    title = printable(palette.vocabulary.label(game.name, game.title))
    # A variant's cards are shuffled in with the game's, so their backs must not tell them apart.
    base = palette.title(game.rules.lineage[0])
    decks, places, warnings = [], dict[str, Span](), []
    for index, (sort, counts) in enumerate(copies.items()):
        cards = Counter[Face]()
        for value, count in counts.items():
            face = faces.of_member(value, sort) if isinstance(sort, Domain) else Face(str(value), emblem=str(value))
            cards[face] += count
        if isinstance(sort, Domain):
            warnings += _short_of_copies(palette, census, sort, counts)
        name = sort.name if isinstance(sort, Domain) else "number"
        heading = (
            palette.vocabulary.noun(sort, plural=True) if isinstance(sort, Domain) else palette.vocabulary("cards")
        )
        colour = palette.hint(name, "colour") or colours.nth(colours.BACKS, index)
        back = Face(printable(capitalised(heading)), faces.lines([base]), colour)
        decks.append(Deck(name, back, sizes[sort], +cards))
    boards = list(Boards(palette, sorts, sizes).drawn(census.start))
    for deck in decks if any(domain.shape == "grid" for domain in game.rules.domains) else ():
        if shaped := [face for face in deck.cards.elements() if face.cells]:
            boards.append(shaped_pieces(deck.back.name, shaped))
    for domain in game.rules.domains:
        places |= {printable(capitalised(palette.vocabulary.member(member))): member.span for member in domain.members}
    return Components(title, [deck for deck in decks if deck.cards], boards, places, warnings)


def _size(palette: Palette, sorts: Sorts, sort: Type) -> Size:
    usual = "square" if sorts.is_a_tile(sort) else "poker"
    return CARD_SIZES[palette.hint(sort.name, "size", usual) if isinstance(sort, Domain) else usual]


def _short_of_copies(palette: Palette, census: Census, sort: Domain, printed: dict[int, int]) -> list[Diagnostic]:
    most = census.at_most.get(sort, Counter[int]())
    short = [
        n
        for n, count in printed.items()
        if most[n] > count and not palette.hints(palette.member_name(n, sort), "copies")
    ]
    if not short or palette.hints(sort.name, "copies"):
        return []
    first, *others = short
    name = palette.member_name(first, sort) or sort.name
    message = f"a trial game had {most[first]} of `{name}` at once, but the rules start with {printed[first]}"
    hint = f"say how many to print, with a line such as `{name}: copies {most[first]}` under `looks:`"
    names = [*dict.fromkeys(f"`{palette.member_name(number, sort) or number}`" for number in others)]
    notes = (f"the same goes for {listing(names, most=5)}",) if others else ()
    span = (sort.parent or sort).members[first - 1].span if sort.members else sort.span
    warning = Diagnostic(span, Code.MORE_COPIES, message, hint, notes).quoting(palette.rules.texts)
    return [] if warning.is_allowed(palette.rules.texts) else [warning]


def without(components: Components, base: Components) -> Components:
    """What someone who has cut out `base` does not have yet."""
    held = {(deck.name, deck.size): deck.cards for deck in base.decks}
    decks = [replace(deck, cards=deck.cards - held.get((deck.name, deck.size), Counter())) for deck in components.decks]
    boards = Counter(components.boards) - Counter(base.boards)
    return replace(components, decks=[deck for deck in decks if deck.cards], boards=list(boards.elements()))
