"""A member's fields and effects in words."""

from bailli.describing.folding import OPEN, Term, Terms
from bailli.describing.steps import Steps
from bailli.describing.vocabulary import Vocabulary, capitalised, is_blank
from bailli.game import Game
from dsl import model
from dsl.limits import room_to_recurse
from dsl.types import FLAG, Domain, Effect, required


def member_in_words(game: Game, member_name: str, language: str = "en") -> list[str]:
    """One line for each field that is not zero or empty, such as "Cost: 1 wood". The lines are plain text.

    A name in quotation marks is a rule that is too long to tell here. Raises `ValueError` for an unknown member.
    """
    words = Vocabulary(game, language)
    symbol = words.rules.values.get(member_name)
    member = symbol.members[0] if isinstance(symbol, model.Copies) else symbol
    if not isinstance(member, model.Member):
        raise ValueError(f"{game.name} has no member {member_name!r}")
    steps = Steps(words)
    with room_to_recurse():
        told = {field: field_in_words(steps, field, member) for field in fields_of(member.type)}
    return [words("{}: {}", field_title(words, field), text) for field, text in told.items() if text]


def fields_of(domain: Domain) -> list[model.Field]:
    return [field for field in domain.fields.values() if isinstance(field, model.Field)]


def field_title(words: Vocabulary, field: model.Field) -> str:
    names = ", ".join(words.name(local.name) for local in field.parameters)
    return capitalised(words.part(field.name)) + (f" ({names})" if names else "")


def field_in_words(steps: Steps, field: model.Field, member: model.Member) -> str:
    """Empty for zero, no, none and nothing."""
    words, node = steps.words, field.by_member.get(member.number, field.default)
    if node is None or field.owner.this is None:
        return ""
    terms: Terms = {field.owner.this: Term(words.member(member), member.number)}
    value = steps.values.folder.value(node, terms)
    if value is not OPEN and is_blank(value, node.type):
        return ""
    if value is not OPEN and isinstance(required(node.type), Effect):
        effect = steps.routine(words.rules.routine(value), terms)
        return steps.line(effect.parts) if effect.parts else ""
    if node.type is FLAG and value is OPEN:
        return words("if {}", steps.values.condition(node, terms).text)
    return steps.values.text(node, terms)
