"""The aid of a game, or of a variant with its changes marked."""

from bailli.core.inner_game import InnerGame
from bailli.core.rulebook import Rulebook
from bailli.core.shipped import disk_finder
from bailli.documents.aid.contents import gather
from bailli.documents.aid.document import Aid
from bailli.documents.aid.variant_marks import mark_changes, only_changes
from bailli.text.vocabulary import Vocabulary
from dsl import model
from dsl.diagnostics import Code, Diagnostic, Report, fault
from dsl.files import Reader
from dsl.source import Span, Texts
from dsl.syntax import tree
from dsl.variants.stack import Stack

_DESCRIBED = tree.Routine | tree.Define | tree.Trigger | tree.Member


def make_aid(game: InnerGame, language: str, *, any_count: bool, changes_only: bool = False) -> Aid:
    """Raises `Faulty` if only the changes are wanted of a game that is no variant."""
    aid, words = gather(game, language, any_count=any_count), Vocabulary(game, language)
    if base := _base(game):
        before = gather(base, language, any_count=any_count)
        gone = mark_changes(aid, before, words)
        return only_changes(aid, gone, before, words) if changes_only else aid
    if changes_only:
        message, hint = (
            f"{game.name} is no variant, so nothing in it is changed",
            "name a variant, or add one with --with",
        )
        raise fault(Span(game.rules.span.file), Code.BAD_SETTING, message, hint)
    return aid


def unused_glosses(game: InnerGame, language: str) -> list[Diagnostic]:
    return Vocabulary(game, language).glossary.warnings()


def wanted_descriptions(aid: Aid, rules: model.Rules) -> list[str]:
    """For each rule of the author's own files that the aid shows as it is written, where to describe it."""
    places = [span for span in aid.undescribed if span.file in rules.own_files and not span.in_cell]
    lines = {(span.file, span.line) for span in places}
    spans = dict.fromkeys(node.span for node in rules.declarations if isinstance(node, _DESCRIBED))
    wanted = (at for at in spans if any((at.file, line) in lines for line in range(at.line, at.end_line + 1)))
    return [f"{span}: {rules.texts.line_at(span).strip().partition(' = ')[0].partition('  #')[0]}" for span in wanted]


def _base(game: InnerGame) -> InnerGame | None:
    """The game under all the variants, for as near the same number of players as it takes."""
    finder = disk_finder()
    bottom, *variants = Stack(Reader(finder.provider, Report(Texts({}))), finder).build(game.rulebook.paths, None)
    if not variants:
        return None
    book = Rulebook.read([bottom.layer.path], finder)
    players = min(max(game.players, book.rules.fewest_players), book.rules.most_players)
    return InnerGame(book, players, (), backend="python")
