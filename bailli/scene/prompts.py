"""What the waiting decision asks of its player, and what it is about. Neither tells a secret."""

import functools
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from bailli.core.inner_state import InnerState
from bailli.scene.palette import Palette
from bailli.text.code import has_code
from bailli.text.constants import Term
from bailli.text.refusals import ANY, Attempt, Refusals
from bailli.text.values import Values
from bailli.text.vocabulary import Vocabulary, capitalised, is_blank
from dsl import model
from dsl.diagnostics import Faulty
from dsl.limits import room_to_recurse
from dsl.types import BUNDLE, FLAG, NUMBER, Collection, Domain, Type, as_read, kind_of, required
from interpreter import secrecy
from interpreter.codebook import Offer
from interpreter.engine import Position
from interpreter.secret_flow import flow_of

_MOST_FACTS = 4
_MOST_ACTIONS = 6
_MOST_ITEMS = 8


class Prompt(NamedTuple):
    """`about` has what the rules have in hand, each with its label, which is empty for a thing that names itself."""

    question: str
    about: list[tuple[str, str]]


def prompt(palette: Palette, state: InnerState) -> Prompt:
    """For a state in which a player decides."""
    position, step = state.position, state.position.site.step
    assert step
    question = _no_choice(palette, state) or _asked(palette, position, step) or _from_the_moves(palette, position)
    owner = None if flow_of(palette.rules).is_steered(step) else _effects_by_step(palette).get(step)
    facts = [("", palette.spoken(owner.number, owner.type))] if owner else []
    in_heads = {local for own in model.statements_in([step]) for value in own.expressions() for local in value.free}
    for local, value in secrecy.locals_seen(position.seat, position).items():
        is_at_stake = not step.question and (local.word != "let" or local in in_heads)
        if is_at_stake or kind_of(local.type):
            facts += filter(None, [_fact(palette, position, local, value)])
    about = [(label, value) for label, value in dict.fromkeys(facts) if label or value not in question]
    return Prompt(capitalised(question), about[-_MOST_FACTS:])


def _no_choice(palette: Palette, state: InnerState) -> str | None:
    """Where one can only skip, why."""
    position, words = state.position, palette.vocabulary
    if any(position.offer(code).name != "skip" for code in position.moves):
        return None
    wishes = [
        Attempt(offer, [ANY] * len(offer.types)) for offer in position.site.offers.values() if offer.name != "skip"
    ]
    is_steered = position.site.step and flow_of(palette.rules).is_steered(position.site.step)
    reason = None if is_steered else Refusals(state, words).nearest(wishes)
    return words("You can only skip: {}.", reason) if reason else words("You can only skip.")


def _asked(palette: Palette, position: Position, step: model.Choose) -> str | None:
    machine = palette.game.machine
    if step.question and not secrecy.reads_outer_secrets(position, step.question.values):
        with suppress(Faulty, secrecy.ReadASecret):
            slots = secrecy.screened_for_mover(machine.engine, position).slots
            ((_, values),) = machine.ask(machine.engine.question(position.site), slots, [])
            return palette.wording.message(step.question, values)
    return None


def _from_the_moves(palette: Palette, position: Position) -> str:
    words, offers = palette.vocabulary, list(dict.fromkeys(map(position.offer, position.moves)))
    match [offer for offer in offers if offer.name != "skip"]:
        case [Offer(name="gain", action=model.Routine(implied=True))]:
            return words("What do you gain?")
        case [Offer(action=model.Routine(implied=True, parameters=[parameter]))]:
            return words("Pick one: {}", _noun(words, parameter.local))
        case [only] if said := description(palette, position, only):
            return f"{said}." if len(offers) == 1 else words("{}?", said)
        case [Offer(action=model.Routine(parameters=[first, *_])) as only] if len(offers) == 1:
            return words("{}: which {}?", words.wording.action(only.name), _noun(words, first.local))
        case [only] if len(position.moves) == 1:
            return words("Your only move: {}.", words.wording.action(only.name))
    return words(
        "{}?", words.catalogue.listing([words.wording.action(offer.name) for offer in offers], "or", _MOST_ACTIONS)
    )


def _noun(words: Vocabulary, local: model.Local) -> str:
    noun = Values(words, any_count=False).declare(local, {})[local].noun
    return words("number") if len(local.name) < 3 and as_read(local.type) is NUMBER else noun


def description(palette: Palette, position: Position, offer: Offer, arguments: Sequence[tuple[Any, Type]] = ()) -> str:
    """The first line of the author's words for an action. Those of one that is written in place could tell which of
    several it is."""
    action, step = offer.action, position.site.step
    if not action or not step or (action.in_place and flow_of(palette.rules).is_steered(step)):
        return ""
    values = Values(palette.vocabulary, any_count=False)
    locals_ = [parameter.local for parameter in action.parameters]
    known = {local: Term(palette.spoken(*given), given[0]) for local, given in zip(locals_, arguments, strict=False)}
    with room_to_recurse():
        said = values.filler.brief(action, {**values.declare_all(locals_), **known})
    return said if said and not has_code(said) else ""


def _fact(palette: Palette, position: Position, local: model.Local, value: Any) -> tuple[str, str] | None:
    """A number needs its name, and a name of a letter or two says nothing."""
    words, type = palette.vocabulary, required(as_read(local.type))
    if (
        (is_blank(value, type) and value != 0)
        or type is FLAG
        or (type is palette.rules.player and value == position.seat)
    ):
        return None
    has_label = words.has_label(local.name) and local.name not in words.action_names
    is_named = has_label or (len(local.name) > 2 and words.is_the_rules_language)
    if isinstance(type, Collection) and not 0 < len(value) <= _MOST_ITEMS:
        return None
    if _names_itself(type, palette):
        return "", palette.spoken(value, local.type)
    label = words.name(local.name) if has_label else local.name.replace("_", " ")
    return (
        (label, palette.spoken(value, local.type))
        if is_named
        else ("", palette.spoken(value, BUNDLE))
        if type is BUNDLE
        else None
    )


def _names_itself(type: Type, palette: Palette) -> bool:
    type = required(type.element) if isinstance(type, Collection) else type
    return isinstance(type, Domain) and type is not palette.rules.player


@functools.lru_cache(maxsize=16)
def _effects_by_step(palette: Palette) -> dict[model.Statement, model.Member]:
    """The member in whose effect or trigger each decision is written."""
    return {
        step: owner for routine, owner in palette.roles.owners.items() for step in model.statements_in(routine.steps)
    }
