"""The aid of a game, or of a variant with its changes marked."""

from bailli.core.inner_game import InnerGame
from bailli.documents.aid.contents import gather
from bailli.documents.aid.document import Aid
from bailli.documents.aid.variant_marks import mark_changes, only_changes
from bailli.documents.base_game import base_of
from bailli.text.vocabulary import Vocabulary
from dsl import model
from dsl.diagnostics import Diagnostic
from dsl.syntax import tree

_DESCRIBED = tree.Routine | tree.Define | tree.Trigger | tree.Member


def make_aid(game: InnerGame, language: str, *, any_count: bool, changes_only: bool = False) -> Aid:
    """Raises `Faulty` if only the changes are wanted of a game that is no variant."""
    aid, words = gather(game, language, any_count=any_count), Vocabulary(game, language)
    if not changes_only and len(game.rules.lineage) == 1:
        return aid
    before = gather(base_of(game), language, any_count=any_count)
    gone = mark_changes(aid, before, words)
    return only_changes(aid, gone, before, words) if changes_only else aid


def unused_glosses(game: InnerGame, language: str) -> list[Diagnostic]:
    return Vocabulary(game, language).glossary.warnings()


def wanted_descriptions(aid: Aid, rules: model.Rules) -> list[str]:
    """For each rule of the author's own files that the aid shows as it is written, where to describe it."""
    places = [span for span in aid.undescribed if span.file in rules.own_files and not span.in_cell]
    lines = {(span.file, span.line) for span in places}
    spans = dict.fromkeys(node.span for node in rules.declarations if isinstance(node, _DESCRIBED))
    wanted = (at for at in spans if any((at.file, line) in lines for line in range(at.line, at.end_line + 1)))
    return [f"{span}: {rules.texts.line_at(span).strip().partition(' = ')[0].partition('  #')[0]}" for span in wanted]
