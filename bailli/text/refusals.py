"""Why a move is refused, for a player: never with a piece of the rules' code, and never with a secret."""

import itertools
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from bailli.core.inner_state import InnerState
from bailli.text.code import has_code
from bailli.text.constants import Term, Terms, bare
from bailli.text.values import Values, sieve_of
from bailli.text.vocabulary import Vocabulary
from dsl import limits, model
from dsl.diagnostics import Faulty
from dsl.operations import BesideOp, BoardOp
from dsl.types import BUNDLE
from interpreter import secrecy
from interpreter.codebook import Event, EventKind, Offer
from interpreter.engine import MoveCode
from interpreter.records import Observer

ANY: Any = object()
"""In place of an argument that the player has not named."""

_MOST_TRIES = 400
_PRICES_FIRST = {EventKind.PRICE: 2, EventKind.REASON: 1}


class Attempt(NamedTuple):
    """`padded` is the place of the first argument for which the rules have no value to try."""

    offer: Offer
    arguments: Sequence[Any]
    padded: int | None = None


class _Obstacle(NamedTuple):
    """`event` is None if finding it out reads a secret. `passed` counts the tests that the move met before it."""

    attempt: Attempt
    passed: int
    event: Event | None
    values: Sequence[Any]


class Refusals:
    def __init__(self, state: InnerState, words: Vocabulary) -> None:
        self._game, self._words, self._machine = state.game, words, state.game.machine
        self._position = state.position
        self._screened = secrecy.screened_for_mover(self._machine.engine, state.position)

    def nearest(self, wishes: Sequence[Attempt]) -> str | None:
        """The refusal of the move that comes nearest to being legal, among all that fit one of these.

        None if one is legal, or if the reason depends on a secret.
        """
        attempts = [each for wish in wishes for each in itertools.islice(self._completed(wish), _MOST_TRIES)]
        codes = [self._game.notation.encoded(self._position, each.offer, each.arguments) for each in attempts]
        if not set(self._position.moves).isdisjoint(codes):
            return None
        found = (self._obstacle(attempt, code) for attempt, code in zip(attempts, codes, strict=True) if code)
        nearest = max(filter(None, found), key=self._nearness, default=None)
        return self._in_words(nearest, nearest.event) if nearest and nearest.event else None

    def of(self, code: MoveCode) -> str | None:
        arguments = [value for value, _ in self._game.notation.arguments(self._position, code)]
        return self.nearest([Attempt(self._position.offer(code), arguments)])

    def _completed(self, wish: Attempt) -> Iterator[Attempt]:
        """With each value that the rules would try for an argument that is not named."""
        offer, arguments, padded = wish
        index = next((index for index, value in enumerate(arguments) if value is ANY), None)
        if index is None:
            yield wish
            return
        layout, values = self._machine.engine.layout, list[Any]()
        words = [word for pair in zip(arguments[:index], offer.types, strict=False) for word in layout.encode(*pair)]
        if not secrecy.uses_outer_secrets(self._machine.rules, offer):
            with suppress(Faulty, secrecy.ReadASecret):
                snippet = self._machine.engine.choices(offer, index)
                values = [value for _, (value,) in self._machine.ask(snippet, self._screened.slots, words)]
        # With nothing to try, any value will show whether an earlier argument is at fault.
        blank = layout.decode((low for low, _ in layout.intervals(offer.types[index])), offer.types[index])
        padded = index if padded is None and not values else padded
        for value in values or [blank]:
            yield from self._completed(Attempt(offer, [*arguments[:index], value, *arguments[index + 1 :]], padded))

    def _obstacle(self, attempt: Attempt, code: MoveCode) -> _Obstacle | None:
        if secrecy.uses_outer_secrets(self._machine.rules, attempt.offer):
            return _Obstacle(attempt, 0, None, ())
        observer = Observer()
        try:
            records = list(self._machine.explained(self._screened, code, observer))
        except Faulty:
            return None  # the rules never try this argument, and need not make sense of it
        except secrecy.ReadASecret:
            return _Obstacle(attempt, len(list(observer.records(self._machine.engine.layout))), None, ())
        passed = sum(event.kind is EventKind.PASSED for event, _ in records)
        return _Obstacle(attempt, passed, *records[passed]) if records[passed:] else None

    def _nearness(self, obstacle: _Obstacle) -> tuple[int, ...]:
        kind = obstacle.event.kind if obstacle.event else None
        lacking = sum(self._lacking(*obstacle.values)) if kind is EventKind.PRICE else 0
        return obstacle.passed, _PRICES_FIRST.get(kind, 0) if kind else 0, -lacking

    def _lacking(self, seat: int, price: Sequence[int]) -> list[int]:
        """It is the mover who pays, so these are no secret."""
        layout, slots = self._machine.engine.layout, self._position.slots
        held = (slots[layout.holding(resource.number, seat)] for resource in self._machine.rules.resources)
        return [max(0, cost - amount) if cost else 0 for cost, amount in zip(price, held, strict=True)]

    def _in_words(self, obstacle: _Obstacle, event: Event) -> str:
        words, wording, values = self._words, self._words.wording, obstacle.values
        offer, _, padded = obstacle.attempt
        earlier = offer.action.parameters[:padded] if offer.action else []
        if padded is not None and obstacle.passed >= sum(1 + bool(parameter.where) for parameter in earlier):
            return words("there is nothing to make that move with")
        if event.message:
            return wording.message(event.message, values)
        pairs = zip(values, event.types, strict=True)
        shown = [(words.constant if type is BUNDLE else wording.spoken)(value, type) for value, type in pairs]
        if event.kind is EventKind.PRICE:
            if (lacking := self._lacking(*values)) == list(values[1]):
                return words("{} cannot pay {}", *shown)
            return words("{} cannot pay {}, for lack of {}", *shown, words.constant(lacking, BUNDLE))
        with limits.room_to_recurse():
            reason = self._from_the_rule(obstacle.attempt, event, shown)
        if reason and not has_code(reason) and words("“") not in reason * (words.language == "en"):
            return reason
        return words("{} cannot be chosen here", shown[0]) if shown else words("the rules do not allow that now")

    def _from_the_rule(self, attempt: Attempt, event: Event, shown: list[str]) -> str | None:
        words, (offer, arguments, _), values = self._words, attempt, Values(self._words, any_count=False)
        assert offer.action and event.rule
        given = zip(offer.action.parameters, arguments, offer.types, strict=True)
        terms: Terms = {p.local: Term(words.wording.spoken(value, type)) for p, value, type in given}
        rule = bare(event.rule)
        if event.kind is not EventKind.ARGUMENT:
            return words("that is allowed only if {}", values.condition(rule, terms).text)
        if isinstance(rule, model.Read):
            return words("{} is not in {}", shown[0], values.text(rule, terms))
        if isinstance(rule, model.Use) and not rule.arguments and (sieve := sieve_of(rule.formula)) and sieve.where:
            test = values.condition(sieve.where, {sieve.local: Term(shown[0])})
            return words("that is allowed only if {}", test.text)
        if isinstance(rule, model.Operation) and isinstance(rule.name, BoardOp | BesideOp):
            return words("{} is not among {}", shown[0], values.text(rule, terms))
        return None
