"""What the author's descriptions say about a thing that has none of its own, such as a marker or a zone."""

import re
from functools import cached_property

from bailli.text.code import has_code
from bailli.text.steps import Steps
from bailli.text.vocabulary import Vocabulary, capitalised
from dsl import model
from dsl.limits import room_to_recurse

_MOST_LINES = 4


class Mentions:
    def __init__(self, words: Vocabulary) -> None:
        self._words = words

    def of(self, name: str, actions: list[model.Routine]) -> list[str]:
        """First the lines of these actions, then others that have its label in them."""
        labels = {self._words.name(name, plural=plural) for plural in (False, True)}
        wanted = re.compile(rf"\b(?:{'|'.join(map(re.escape, labels))})\b", re.IGNORECASE)
        own = [line for action in actions for line in self._lines.get(action, ())]
        others = (line for lines in self._lines.values() for line in lines if wanted.search(line))
        return list(dict.fromkeys([*own, *others]))[:_MOST_LINES]

    @cached_property
    def _lines(self) -> dict[model.Routine, list[str]]:
        words, found = self._words, {}
        described = (rule for rule in words.glossary.by_rule if isinstance(rule, model.Routine))
        routines = [routine for routine in described if routine.word in ("action", "phase", "procedure", "play")]
        with room_to_recurse():
            for routine in routines:
                values, gloss = Steps(words).values, words.glossary.by_rule[routine]
                terms = values.declare_all([parameter.local for parameter in routine.parameters])
                texts = (values.filler.line(gloss, line.removeprefix("- "), terms) for line in gloss.lines)
                found[routine] = [f"{capitalised(text)}." for text in texts if text and not has_code(text)]
        return found
