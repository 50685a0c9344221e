"""The game that lies under a variant, for a document that shows what changes."""

from bailli.core.inner_game import InnerGame
from bailli.core.rulebook import Rulebook
from bailli.core.shipped import disk_finder
from dsl.diagnostics import Code, Report, fault
from dsl.files import Reader
from dsl.source import Span, Texts
from dsl.variants.stack import Stack


def base_of(game: InnerGame) -> InnerGame:
    """For as near the same number of players as it takes. Raises `Faulty` if the game is no variant."""
    finder = disk_finder()
    bottom, *variants = Stack(Reader(finder.provider, Report(Texts({}))), finder).build(game.rulebook.paths, None)
    if not variants:
        message = f"{game.name} is no variant, so nothing in it is changed"
        raise fault(Span(game.rules.span.file), Code.BAD_SETTING, message, "name a variant, or add one with --with")
    book = Rulebook.read([bottom.layer.path], finder)
    players = min(max(game.players, book.rules.fewest_players), book.rules.most_players)
    return InnerGame(book, players, (), backend="python")
