"""`bailli print`."""

import re
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, Any

import typer

from bailli.cli.common import (
    GameArgument,
    Json,
    Language,
    Options,
    Variants,
    as_json,
    check_language,
    checked_suffix,
    chosen_rules,
    print_json,
    reporting,
    settings,
)
from bailli.cli.progress import progress_bar
from bailli.core.artwork import CARD_SIZES
from bailli.core.errors import needs_extra
from bailli.core.files import check_folder, check_writable, write_folder, write_whole
from bailli.core.inner_game import InnerGame
from bailli.documents.base_game import base_of
from bailli.documents.cards import tabletop_simulator
from bailli.documents.cards.components import Components, gather, without
from bailli.documents.cards.marks import Page, Size
from bailli.documents.cards.pages import LARGEST_CARD, PAPERS, SMALLEST_CARD, laid_out
from bailli.terminal.console import say, show
from bailli.text.vocabulary import Vocabulary
from dsl.diagnostics import Diagnostic, counted, listing
from dsl.limits import room_to_recurse
from dsl.pictures import unusable

_MOST_NAMED = 20


def command(
    game: GameArgument,
    output: Annotated[str | None, typer.Option("--output", "-o", metavar="FILE", help="A .pdf file.")] = None,
    tts: Annotated[str | None, typer.Option(metavar="FOLDER", help="Write the decks for Tabletop Simulator.")] = None,
    paper: Annotated[str, typer.Option(metavar="NAME", help="a4 or letter.")] = "a4",
    size: Annotated[
        str | None, typer.Option("--size", metavar="SIZE", help="poker, mini, square, or millimetres as in 45x68.")
    ] = None,
    backs: Annotated[bool, typer.Option("--backs/--no-backs", help="Add the backs, for two-sided printing.")] = False,
    low_ink: Annotated[bool, typer.Option("--low-ink", help="Leave out backgrounds and pictures.")] = False,
    language: Language = "en",
    changes_only: Annotated[bool, typer.Option("--changed", help="Only what a variant adds or alters.")] = False,
    force: Annotated[bool, typer.Option("--force", help="Replace files that exist.")] = False,
    players: Annotated[
        int | None, typer.Option("--players", metavar="N", help="The number of players; by default, the most.")
    ] = None,
    options: Options = None,
    variants: Variants = None,
    wants_json: Json = False,
) -> None:
    """Write the cards, tiles and boards as a PDF to cut out, or for Tabletop Simulator."""
    if output is None and tts is None:
        raise typer.BadParameter("give -o FILE.pdf, --tts FOLDER, or both")
    if output is not None:
        checked_suffix(output, (".pdf",))
    if paper.lower() not in PAPERS:
        raise typer.BadParameter(f"choose {listing([*PAPERS], 'or')}", param_hint="--paper")
    card_size, chosen = _card_size(size), settings(options)
    if not (find_spec("typst") and find_spec("pypdf")):
        say(needs_extra("printing", "print"), stream=sys.stderr)
        raise typer.Exit(1)
    with reporting(wants_json), room_to_recurse():
        if output is not None:
            check_writable(output, overwrite=force)
        if tts is not None:
            check_folder(tts, overwrite=force)
        if sys.stderr.isatty():
            say("Reading the rules, and counting the copies…", stream=sys.stderr)
        book = chosen_rules(game, variants)
        loaded = InnerGame(book, book.rules.most_players if players is None else players, chosen, backend="python")
        check_language(language, loaded)
        base = gather(base_of(loaded, chosen, is_nearest=True), language, card_size) if changes_only else None
        whole = gather(loaded, language, card_size)
        components = without(whole, base) if base else whole
        sheet = PAPERS[paper.lower()]
        pages = laid_out(components, Vocabulary(loaded, language), sheet, has_backs=backs) if output else []
        warnings = [*unusable(loaded.rules, in_sheets=True), *whole.warnings]
        if components.count:
            warnings += _write(loaded, language, components, pages, output, tts, low_ink=low_ink, force=force)
    gone = without(base, whole) if base else None
    if wants_json:
        written = {"file": output, "tts": tts} if components.count else {"file": None, "tts": None}
        counts = {"pages": len(pages), "components": components.count, **_contents(components)}
        print_json({**counts, **written, "replaced": gone and _contents(gone), "diagnostics": as_json(warnings)})
        return
    show(warnings, sys.stderr)
    _tell(components, gone)
    if output is not None and components.count:
        sides = ", on both sides, turning on the long edge" * backs
        say(f"Wrote {output}: {counted(len(pages), 'page')}. Print it at actual size{sides}.", "green")
    if tts is not None and components.count:
        say(f"Wrote {tts}. Copy {loaded.name}.json from there into Tabletop Simulator's Saves/Saved Objects.", "green")


def _card_size(size: str | None) -> Size | None:
    if size is None or size.lower() in CARD_SIZES:
        return CARD_SIZES[size.lower()] if size else None
    found = re.fullmatch(
        r"(\d{1,3}(?:\.\d+)?) ?[x\N{MULTIPLICATION SIGN}] ?(\d{1,3}(?:\.\d+)?)", size.replace(",", ".")
    )
    if not found or not all(SMALLEST_CARD <= float(side) <= LARGEST_CARD for side in found.groups()):
        sides = f"a width and a height from {SMALLEST_CARD} to {LARGEST_CARD} millimetres, as in 45x68"
        raise typer.BadParameter(f"choose {', '.join(CARD_SIZES)}, or {sides}", param_hint="--size")
    return float(found[1]), float(found[2])


def _write(
    game: InnerGame,
    language: str,
    components: Components,
    pages: list[Page],
    output: str | None,
    tts: str | None,
    *,
    low_ink: bool,
    force: bool,
) -> list[Diagnostic]:
    from bailli.documents.cards.shortfalls import shortfalls  # noqa: PLC0415 (Typst is an extra)
    from bailli.documents.cards.typesetter import Typesetter  # noqa: PLC0415 (Typst is an extra)

    total, done = len(pages) + (tabletop_simulator.count_pictures(components) if tts is not None else 0), 0
    with tempfile.TemporaryDirectory() as folder, progress_bar(total, "pages") as show_progress:
        typesetter = Typesetter(Path(folder), game.rules, language, is_low_ink=low_ink)

        def advance(pages: int) -> None:
            nonlocal done
            show_progress(done := done + pages, "")

        def draw(page: Page, pixels: tuple[int, int]) -> bytes:
            advance(1)
            return typesetter.png(page, pixels)

        document = typesetter.pdf(pages, components.title, advance) if output is not None else b""
        if tts is not None:
            write_folder(
                tts, tabletop_simulator.files(components, game.name, Path(tts).resolve(), draw), overwrite=force
            )
        if output is not None:
            write_whole(output, document, overwrite=force)
        return shortfalls(typesetter, components, game.rules)


def _contents(components: Components) -> dict[str, Any]:
    decks = [
        {
            "name": deck.name,
            "size": deck.size,
            "cards": [{"name": face.name, "copies": copies, "text": face.text} for face, copies in deck.cards.items()],
        }
        for deck in components.decks
    ]
    return {"decks": decks, "boards": [{"name": board.title, "size": board.size} for board in components.boards]}


def _tell(components: Components, gone: Components | None) -> None:
    for deck in components.decks:
        different = f", {len(deck.cards)} different" * (deck.cards.total() > len(deck.cards) > 1)
        say(f"{deck.back.name}: {deck.cards.total()}{different} ({_mm(deck.size)})")
    for board in components.boards:
        say(f"{board.title} ({_mm(board.size)})")
    if not components.count:
        cause = "this variant adds or alters no card, tile or board" if gone else "this game has no card, tile or board"
        say(f"Nothing was written: {cause}.")
    if gone and gone.count:
        cards = (face.name + f" ({n})" * (n > 1) for deck in gone.decks for face, n in deck.cards.items())
        names = listing([*cards, *(board.title for board in gone.boards)], most=_MOST_NAMED)
        say(f"Take out of {gone.title}: {names}.")


def _mm(size: Size) -> str:
    return f"{round(size[0], 1):g} by {round(size[1], 1):g} mm"
