"""Tell a game as players speak of it: with labels in every language, and never as a playthrough writes it."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from bailli.core.history import Moved
from bailli.core.inner_state import InnerState
from bailli.core.log import Narrator
from bailli.scene.palette import Palette
from dsl.types import NUMBER, Type
from interpreter import secrecy
from interpreter.engine import Position


class Picked(NamedTuple):
    """`name` is what the rules call a number, such as "die". It `is_a_die` unless a member shows it."""

    name: str
    value: str
    is_a_die: bool


class PlayersNarrator(Narrator):
    def __init__(self, state: InnerState, viewer: int, palette: Palette) -> None:
        super().__init__(state, viewer, palette.wording.language)
        self._palette, self._wording = palette, palette.wording

    def _action(self, name: str, values: Iterable[tuple[Any, Type]]) -> str:
        action = self._wording.action(name)
        return f"{action} {', '.join(self._palette.spoken(*value) for value in values)}".rstrip()

    def _move(self, move: Moved, position: Position) -> str:
        if not position.mover and not secrecy.sees_move(self._viewer, position):
            return self._draw(None)
        if not (picked := self.picked(move, position)):
            return super()._move(move, position)
        return self._wording.phrase("{}: {}", self._wording.phrase("chance"), f"{picked.name} {picked.value}".strip())

    def picked(self, move: Moved, position: Position) -> Picked | None:
        """For a pick at random that the viewer sees."""
        offer = position.site.offers[move.action]
        if position.mover or not (offer.action and offer.action.implied and offer.action.parameters):
            return None
        if not secrecy.sees_move(self._viewer, position):
            return None
        ((value, type),) = self._state.game.notation.values(offer.types, move.words)
        (parameter,), words = offer.action.parameters, self._palette.vocabulary
        name = parameter.local.name
        is_named = type is NUMBER and (words.has_label(name) or (len(name) > 2 and words.is_the_rules_language))
        dice = self._palette.roles.dice
        is_a_die = offer.action in dice and not dice[offer.action]
        return Picked(self._wording.label(name) if is_named else "", self._palette.spoken(value, type), is_a_die)
