"""One step of the rules, in words."""

from dataclasses import dataclass

from bailli.text.constants import Term
from dsl import model


@dataclass(frozen=True)
class Step:
    """`parts` are the steps under it, or with `is_choice` the alternatives. `phase` is one that it runs."""

    text: str
    parts: tuple["Step", ...] = ()
    is_choice: bool = False
    phase: model.Routine | None = None
    condition: Term | None = None  # of a step that only states one
    refusal: str = ""  # of a step that only quotes one
    is_naming: bool = False
    is_pick: bool = False  # its text is what is picked
    is_glossed: bool = False  # in the author's words, whose lines are kept apart
