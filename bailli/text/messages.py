"""A refusal or a message of the rules, quoted where there is no game to fill it in."""

import re
from typing import TYPE_CHECKING

from bailli.text.constants import OPEN, Terms, is_local
from dsl import model
from dsl.syntax.texts import fill, placeholders
from dsl.types import Domain, required

if TYPE_CHECKING:
    from bailli.text.values import Values

_UNKNOWN = "…"
_MARK = re.compile(r"(^|\b(?:[Tt]he|[Nn]o|[Tt]his|[Aa]) )?\n(\d+)\n")


def quoted(values: "Values", message: model.Message, terms: Terms) -> str:
    """A value that only play will tell becomes a noun where the sentence has room for one, and otherwise dots."""
    words = values.words
    translated = words.rules.translations.get(words.language, model.Translation()).messages.get(message.text)
    marks = {written: f"\n{index}\n" for index, written in enumerate(placeholders(message.text))}

    def shown(mark: re.Match[str]) -> str:
        before, value = mark[1], message.values[int(mark[2])]
        kind = required(value.type)
        if (known := values.constants.value(value, terms)) is not OPEN:
            text = words.constant(known, value.type)
        elif before == "" and is_local(value, words.rules.me):
            text = words("the player")
        elif before and isinstance(kind, Domain) and words.language == "en":
            text = words.noun(kind)
        else:
            text = _UNKNOWN
        return (before or "") + text

    return words("“{}”", _MARK.sub(shown, fill(translated or message.text, marks)))
