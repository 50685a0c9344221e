"""A member's fields and effects in words."""

from bailli.core.inner_game import InnerGame
from bailli.text.constants import OPEN, Term, Terms
from bailli.text.steps import Steps
from bailli.text.vocabulary import Vocabulary, capitalised, is_blank
from dsl import model
from dsl.limits import room_to_recurse
from dsl.syntax import tree
from dsl.types import FLAG, Domain, Effect, required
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
        triggers = triggers_in_words(steps, member)
    return [*(words("{}: {}", field_title(words, field), text) for field, text in told.items() if text), *triggers]


def fields_of(domain: Domain) -> list[model.Field]:
    return [field for field in domain.fields.values() if isinstance(field, model.Field)]


def field_title(words: Vocabulary, field: model.Field | model.Storage) -> str:
    return capitalised(words.part(field.name))


def field_in_words(steps: Steps, field: model.Field, member: model.Member) -> str:
    """Empty for zero, no, none and nothing."""
    words, node = steps.words, field.by_member.get(member.number, field.default)
    if node is None or field.owner.this is None:
        return ""
    terms: Terms = {field.owner.this: Term(words.member(member), member.number)}
    if gloss := steps.values.filler.gloss(node):
        return steps.line(told) if (told := steps.glossed(gloss, terms)) else ""
    value = steps.values.constants.value(node, terms)
    if value is not OPEN and is_blank(value, node.type):
        return ""
    if value is not OPEN and isinstance(required(node.type), Effect):
        effect = steps.routine(words.rules.routine(value), terms)
        return steps.line(effect.parts) if effect.parts else ""
    if node.type is FLAG and value is OPEN:
        return words("if {}", steps.values.condition(node, terms).text)
    return steps.values.text(node, terms)


def triggers_of(rules: model.Rules, member: model.Member) -> list[tuple[tree.Timing, model.Routine, model.Routine]]:
    """The timing, the target and the routine of each trigger that is written inside it, for every copy."""
    name = member.copy_of or member.name
    declared = (node for node in rules.declarations if isinstance(node, tree.Member) and node.name.text == name)
    parts = (part for node in declared for part in node.parts if isinstance(part, tree.Trigger))
    spans = {target.span for part in parts for target in part.targets}
    return [
        (timing, target, trigger)
        for target in (rules.all_routines if spans else ())
        for timing, triggers in target.triggers_by_timing.items()
        for trigger in triggers
        if trigger.span in spans
    ]


def triggers_in_words(steps: Steps, member: model.Member) -> list[str]:
    words, told = steps.words, {}
    for timing, target, trigger in triggers_of(words.rules, member):
        if trigger.span not in told and (parts := steps.routine(trigger, {}).parts):
            told[trigger.span] = words("{}: {}", capitalised(moment(steps, timing, [target])), steps.line(parts))
    return list(told.values())


def moment(steps: Steps, timing: tree.Timing, targets: list[model.Routine]) -> str:
    """As in "after “sell”". A procedure is no move that players know, so it gets an entry, unless it has a gloss."""
    names = []
    for target in targets:
        brief = steps.values.filler.brief(target, {}) if target.word in ("procedure", "action") else None
        is_apt = brief and len(brief) <= _LONGEST_MOMENT and not steps.words.has_label(target.name)
        if brief is None and target.word == "procedure":
            steps.values.mentioned[target] = None
        names.append(brief if brief and is_apt else steps.words.name(target.name))
    return steps.words(TIMINGS[timing], " / ".join(dict.fromkeys(names)))
