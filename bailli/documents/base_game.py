"""The game that lies under a variant, for a document that shows what changes."""

from collections.abc import Sequence

from bailli.core.inner_game import InnerGame
from bailli.core.rulebook import Rulebook
from bailli.core.shipped import disk_finder
from dsl.diagnostics import Code, Report, fault
from dsl.files import Reader
from dsl.front_end import Setting
from dsl.source import Span, Texts
from dsl.variants.stack import Stack


def base_of(game: InnerGame, settings: Sequence[Setting] = (), *, is_nearest: bool = False) -> InnerGame:
    """For as near the same players and settings as it takes. Raises `Faulty` if the game is no variant.

    It is the game under all the variants, or with `is_nearest`, what those that were asked for are applied to.
    """
    finder, asked = disk_finder(), game.rulebook.paths
    paths = [each.layer.path for each in Stack(Reader(finder.provider, Report(Texts({}))), finder).build(asked, None)]
    if len(paths) == 1:
        message = f"{game.name} is no variant, so nothing in it is changed"
        raise fault(Span(game.rules.span.file), Code.BAD_SETTING, message, "name a variant, or add one with --with")
    book = Rulebook.read((asked[:1] if asked[1:] else paths[:-1]) if is_nearest else paths[:1], finder)
    players = min(max(game.players, book.rules.fewest_players), book.rules.most_players)
    known = {option.name for option in book.rules.options}
    return InnerGame(book, players, [each for each in settings if each.name.text in known], backend="python")
