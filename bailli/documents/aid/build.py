"""The aid of a game, or of a variant with its changes marked."""

from bailli.core.inner_game import InnerGame
from bailli.core.rulebook import Rulebook
from bailli.core.shipped import disk_finder
from bailli.documents.aid.contents import gather
from bailli.documents.aid.document import Aid
from bailli.documents.aid.variant_marks import mark_changes
from bailli.text.vocabulary import Vocabulary
from dsl.diagnostics import Diagnostic, Report
from dsl.files import Reader
from dsl.source import Texts
from dsl.variants.stack import Stack


def make_aid(game: InnerGame, language: str, *, any_count: bool) -> Aid:
    aid = gather(game, language, any_count=any_count)
    if base := _base(game):
        mark_changes(aid, gather(base, language, any_count=any_count), Vocabulary(game, language))
    return aid


def unused_glosses(game: InnerGame, language: str) -> list[Diagnostic]:
    return Vocabulary(game, language).glossary.warnings()


def _base(game: InnerGame) -> InnerGame | None:
    """The game under all the variants, for as near the same number of players as it takes."""
    finder = disk_finder()
    bottom, *variants = Stack(Reader(finder.provider, Report(Texts({}))), finder).build(game.rulebook.paths, None)
    if not variants:
        return None
    book = Rulebook.read([bottom.layer.path], finder)
    players = min(max(game.players, book.rules.fewest_players), book.rules.most_players)
    return InnerGame(book, players, (), backend="python")
