"""All the author's words for a game's rules, in one language."""

from bailli.text.glosses import Descriptions
from bailli.text.sealed_glosses import SealedGlosses
from dsl.binding import Binding
from dsl.diagnostics import Diagnostic


class Glossary:
    """A sealed gloss that fits goes before a description, since only a later layer would have one."""

    def __init__(self, binding: Binding, language: str) -> None:
        self._rules = rules = binding.rules
        described: set[object] = {rule for rule, lines in rules.descriptions.items() if len(lines) > 1}
        described |= {found.get(name) for name in rules.once_detailed for found in (rules.routines, rules.values)}
        self.sealed = SealedGlosses(binding, language, described)
        self._descriptions = Descriptions(binding, language, {*described, *self.sealed.detailed})
        self.by_rule = self._descriptions.by_rule | self.sealed.by_rule
        self.by_member = self._descriptions.by_member

    def warnings(self) -> list[Diagnostic]:
        """For the words that go unused because of the layers that were asked for."""
        found = (each.quoting(self._rules.texts) for each in (*self.sealed.warnings(), *self._descriptions.warnings()))
        return [warning for warning in found if not warning.is_allowed(self._rules.texts)]
