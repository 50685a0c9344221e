"""A member's fields and effects in words."""

from collections.abc import Sequence
from typing import NamedTuple

from bailli.core.inner_game import InnerGame
from bailli.text.code import with_backticks
from bailli.text.constants import OPEN, Term, Terms
from bailli.text.glosses import Gloss
from bailli.text.seals import needs_words
from bailli.text.steps import Steps
from bailli.text.vocabulary import Vocabulary, capitalised, is_blank
from dsl import model
from dsl.limits import room_to_recurse
from dsl.syntax import tree
from dsl.types import BUNDLE, FLAG, NUMBER, THRESHOLDS, Domain, Effect, as_read, is_runnable, required
from interpreter.catalogue import translatable

_LONGEST_MOMENT = 40  # letters
TIMINGS = translatable({"before": "before “{}”", "instead of": "instead of “{}”", "after": "after “{}”"})


def member_in_words(game: InnerGame, member_name: str, language: str = "en") -> list[str]:
    """One line for each field that is not zero or empty, such as "Cost: 1 wood", and for each of its triggers.

    The lines are plain text. A name in quotation marks is a rule that is too long to tell here.
    Raises `ValueError` for an unknown member.
    """
    words = Vocabulary(game, language)
    symbol = words.rules.values.get(member_name)
    member = symbol.members[0] if isinstance(symbol, model.Copies) else symbol
    if not isinstance(member, model.Member):
        raise ValueError(f"{game.name} has no member {member_name!r}")
    steps = Steps(words)
    with room_to_recurse():
        told = {field: field_in_words(steps, field, member) for field in fields_of(member.type)}
        notes = [note.text for note in notes_on(steps, member)]
    lines = [words("{}: {}", field_title(words, field), text) for field, text in told.items() if text]
    return [with_backticks(line) for line in (*lines, *notes)]


def fields_of(domain: Domain) -> list[model.Field]:
    return [field for field in domain.fields.values() if isinstance(field, model.Field)]


def field_title(words: Vocabulary, field: model.Field | model.Storage) -> str:
    is_an_actions = field.name in words.action_names and words.has_label(field.name) and is_runnable(field.type)
    return words("Effect") if is_an_actions else capitalised(words.part(field.name))


def field_in_words(steps: Steps, field: model.Field, member: model.Member) -> str:
    """Empty for zero, no, none and nothing, and for what a description tells in its place."""
    words, node = steps.words, field.by_member.get(member.number, field.default)
    if node is None or field.owner.this is None:
        return ""
    terms, glossary = _as_this(words, member), words.glossary
    if gloss := steps.values.filler.gloss(node):
        return steps.line(told) if (told := steps.glossed(gloss, terms)) else ""
    if member in glossary.by_rule and needs_words(node, field.owner) and not _has_own_words(words, node):
        return ""
    notes = (*glossary.by_member.get(field.owner, ()), glossary.by_rule.get(member))
    is_in_a_note = any(field in _fields_in(note) for note in notes if note)
    if is_in_a_note or is_told_as_a_whole(words, field.owner):
        return ""
    value = steps.values.constants.value(node, terms)
    if value is not OPEN and is_blank(value, node.type):
        return ""
    if value is not OPEN and isinstance(required(node.type), Effect):
        effect = steps.routine(words.rules.routine(value), terms)
        return steps.line(effect.parts) if effect.parts else ""
    if node.type is FLAG and value is OPEN:
        return words("if {}", steps.values.condition(node, terms).text)
    return steps.values.text(node, terms)


def _as_this(words: Vocabulary, member: model.Member) -> Terms:
    return {member.type.this: Term(words.member(member), member.number, code=member.name)} if member.type.this else {}


def _has_own_words(words: Vocabulary, value: model.Expr) -> bool:
    number = value.value if isinstance(value, model.Constant) and is_runnable(value.type) else 0
    return bool(number) and words.rules.routine(number) in words.glossary.by_rule


def is_told_as_a_whole(words: Vocabulary, kind: Domain) -> bool:
    """Whether its description is all that there is to say: its members have no amounts and no effects."""
    if kind not in words.glossary.by_rule:
        return False
    plain = (required(as_read(field.type)) for field in fields_of(kind) if not field.parameters)
    return not any(type in (NUMBER, BUNDLE, THRESHOLDS, Effect(())) for type in plain)


def _fields_in(gloss: Gloss) -> list[model.Field]:
    values = (blank.meaning for blank in gloss.blanks if isinstance(blank.meaning, model.Expr))
    used = (part.formula for value in values for part in value.walk() if isinstance(part, model.Use))
    return [formula for formula in used if isinstance(formula, model.Field)]


class Note(NamedTuple):
    """A line about a member, in place of `fields`. It `is_own` if it is the member's description."""

    text: str
    fields: Sequence[model.Field] = ()
    is_own: bool = False


def notes_on(steps: Steps, member: model.Member) -> list[Note]:
    """What its kind's description says of it, and then its own description, or else its triggers."""
    words, values, terms, notes = steps.words, steps.values, _as_this(steps.words, member), []
    for gloss in words.glossary.by_member.get(member.type, ()):
        shown = [blank.meaning for blank in gloss.blanks if isinstance(blank.meaning, model.Expr)]
        facts = [(values.constants.value(value, terms), value.type) for value in shown]
        if not any(value is not OPEN and is_blank(value, type) for value, type in facts):
            notes.append(Note(capitalised(values.filler.line(gloss, gloss.lines[0], terms)), _fields_in(gloss)))
    if own := values.filler.gloss(member):
        notes.append(Note(capitalised(steps.line(steps.glossed(own, terms))), is_own=True))
    told = {}
    for timing, target, trigger in member.triggers:
        step = steps.routine(trigger, {}) if not own or trigger in words.glossary.by_rule else None
        if step and step.parts and trigger.span not in told:
            line = steps.line(step.parts)
            told[trigger.span] = line if step.is_glossed else words("{}: {}", moment(steps, timing, [target]), line)
    return notes + [Note(capitalised(text)) for text in dict.fromkeys(told.values())]


def moment(steps: Steps, timing: tree.Timing, targets: list[model.Routine]) -> str:
    """As in "after “sell”". A procedure is no move that players know, so it gets an entry, unless it has a gloss."""
    names = []
    for target in targets:
        brief = steps.values.filler.brief(target, {}) if target.word == "procedure" else None
        is_apt = brief and len(brief) <= _LONGEST_MOMENT and not steps.words.has_label(target.name)
        if brief is None and target.word == "procedure":
            steps.values.mentioned[target] = None
        names.append(brief if brief and is_apt else steps.words.name(target.name))
    return steps.words(TIMINGS[timing], " / ".join(dict.fromkeys(names)))
