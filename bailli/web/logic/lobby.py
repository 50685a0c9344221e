"""What the first page needs to set up a game, and its refusals in words that a player understands."""

from collections.abc import Mapping, Sequence
from typing import Any

from bailli.bots import specs
from bailli.core.inner_game import InnerGame
from bailli.core.rulebook import Rulebook, typed_setting
from bailli.text.vocabulary import Vocabulary, capitalised
from bailli.web.logic import pages
from bailli.web.logic.records import BACKEND
from bailli.web.logic.refusal import Problem, Refusal
from dsl import model
from dsl.diagnostics import Code, Faulty
from dsl.types import NUMBER, Bounded, Domain, required


def untrained_bots() -> list[str]:
    """Those that can play any game."""
    return [name for name in specs.names() if name not in specs.LEARNERS]


def settings(game: InnerGame, trained_bots: Sequence[str], language: str) -> dict[str, Any]:
    rules = game.rules
    return {
        "title": pages.title(game, language),
        "own_bots": [*trained_bots, *specs.with_strategies(rules.strategies)],
        "fewest": rules.fewest_players,
        "most": rules.most_players,
        "has_secrets": rules.has_secrets,
        "defaults": game.written_options,
        "forms": _option_forms(game, language),
    }


def _option_forms(game: InnerGame, language: str) -> dict[str, dict[str, Any]]:
    """By option, its label, and the values that it may take: a `range`, or `choices` with their words."""
    words, binding = Vocabulary(game, language), game.engine.binding
    forms = {}
    for option in game.rules.options:
        type, choices = required(option.type), []
        if isinstance(type, Domain) and type.members:
            values = binding.every(option.type)
            choices = [[game.wording.written(v, type), words.wording.spoken(v, type)] for v in values]
        span = list(binding.interval(type)) if isinstance(option.type, Bounded) else None
        forms[option.name] = {"label": capitalised(words.name(option.name)), "range": span, "choices": choices}
    return forms


def check_form(book: Rulebook, names: Sequence[str], options: Mapping[str, str], language: str) -> None:
    """Raises `Refusal` for what was typed wrongly. Any other fault is the rules' own, and is left to be found."""
    if not book.rules.fewest_players <= len(names) <= book.rules.most_players:
        return
    try:
        game = InnerGame(book, len(names), backend=BACKEND)
    except Faulty:
        return
    words = Vocabulary(game, language)
    for count, name in enumerate(names, 1):
        try:
            InnerGame(book, [*names[:count], *(f"seat_{n}_" for n in range(count, len(names)))], backend=BACKEND)
        except Faulty as error:
            if error.diagnostics[0].code is Code.DUPLICATE:
                reason = words("Two seats are named “{}”. Give each its own name.", name)
            else:
                reason = words(
                    "A seat cannot be named “{}”. Start with a letter, use only letters, digits, spaces, hyphens and "
                    "apostrophes, and avoid the rules' own words, such as “and”, “chance” or “none”.",
                    name,
                )
            raise Refusal(Problem.INVALID, reason) from None
    for name, typed in options.items():
        if isinstance(option := book.rules.values.get(name), model.Option) and _is_wrong(game, name, typed):
            raise Refusal(Problem.INVALID, _what_it_takes(words, option, typed))


def _is_wrong(game: InnerGame, name: str, typed: str) -> bool:
    try:
        InnerGame(game.rulebook, game.players, [typed_setting(name, typed)], backend=BACKEND)
    except Faulty as error:
        return error.diagnostics[0].span.file.startswith("<option")
    return False


def _what_it_takes(words: Vocabulary, option: model.Option, typed: str) -> str:
    label, binding = capitalised(words.name(option.name)), words.binding
    if isinstance(option.type, Bounded):
        return words("{}: “{}” is not a whole number from {} to {}.", label, typed, *binding.interval(option.type))
    if option.type is NUMBER:
        return words("{}: “{}” is not a whole number.", label, typed)
    usual = words.wording.written(binding.option(option), option.type)
    return words("{}: “{}” is not a value that it can take, such as “{}”.", label, typed, usual)
