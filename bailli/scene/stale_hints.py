"""The words in `looks` that a variant may have made untrue."""

import re
from collections.abc import Iterator

from bailli.core.inner_game import InnerGame
from bailli.text import members
from bailli.text.seals import reach_of
from dsl import model
from dsl.limits import room_to_recurse
from dsl.looks import Looks, layers_of_words


def stale_hints(game: InnerGame, looks: Looks) -> Iterator[tuple[str, str]]:
    """Each member's name with its `says` or `captions`, if a later layer has changed what the member does."""
    rules = game.rules
    top = max(rules.layers.values(), default=0)
    for (name, hint), layer in layers_of_words(rules).items():
        symbol = rules.values.get(name)
        member = symbol.members[0] if isinstance(symbol, model.Copies) else symbol
        if layer < top and isinstance(member, model.Member):
            with room_to_recurse():
                spans = reach_of(member, (), (), game.engine.binding).spans
            if re.search(r"\d", "".join(looks[name][hint])):  # the number may be that of any field
                spans += (
                    value.span for f in members.fields_of(member.type) if (value := f.by_member.get(member.number))
                )
            if any(rules.layers.get(span.file, 0) > layer for span in spans):
                yield name, hint
