"""Glosses in the editor: the names in them, those that have gone stale, and their seals across a rename."""

from collections.abc import Iterator

from bailli.text.glossary import Glossary
from bailli.text.sealed_glosses import WRITTEN_BLANK
from dsl import model
from dsl.diagnostics import Diagnostic, Faulty
from dsl.front_end import bind
from dsl.source import Span, Texts
from dsl.syntax import tree


def blanks_in(gloss: tree.Gloss, texts: Texts) -> Iterator[tuple[tree.Name, bool]]:
    """Each name in braces, and whether it is only there as a noun."""
    for line in gloss.lines:
        at = line.span
        for blank in WRITTEN_BLANK.finditer(texts.quote(at)):
            for group in (group for group in (1, 2) if blank[group]):
                span = Span(at.file, at.line, at.column + blank.start(group), at.line, at.column + blank.end(group))
                yield tree.Name(span=span, text=blank[group]), group == 2


def stale_glosses(rules: model.Rules) -> list[Diagnostic]:
    return [warning for glossary in _glossaries(rules) for warning in glossary.warnings()]


def new_seals(before: model.Rules, after: model.Rules) -> dict[Span, str]:
    """A rename changes the text of a rule but not its sense, so a gloss that fitted it still does."""
    edits = {}
    for old, new in zip(*([each.sealed for each in _glossaries(r)] for r in (before, after)), strict=False):
        for was, now in zip(old.written, new.written, strict=True):
            seals = [gloss.reach.seal for _, gloss in old.candidates(was)]
            renewed = dict(zip(seals, (gloss.reach.seal for _, gloss in new.candidates(now)), strict=False))
            if renewed.get(was.seal.text, was.seal.text) != was.seal.text:
                edits[was.seal.span] = f'"{renewed[was.seal.text]}"'
    return edits


def _glossaries(rules: model.Rules) -> list[Glossary]:
    blocks = (node for node in rules.declarations if isinstance(node, tree.Labels) and node.glosses)
    languages = dict.fromkeys(block.language.text for block in blocks)
    try:
        binding = bind(rules, rules.fewest_players, ())[0] if languages else None
    except Faulty:
        return []
    return [Glossary(binding, language) for language in languages if binding]
