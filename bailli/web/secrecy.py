"""Give the reason for a refusal only if working it out looked at no secret: even which line refuses could tell one."""

from collections.abc import Iterator
from typing import Any

from bailli.bots.sightings import keeps_secrets
from bailli.core.game import Game
from dsl import model
from interpreter import views
from interpreter.engine import Machine, MoveCode, Position
from interpreter.layout import Layout


class _LookedAtASecret(Exception):
    pass


class _Screened(list[int]):
    """A state whose secret slots cannot be read. Its copies are screened too."""

    screened: frozenset[int]

    def __getitem__(self, at: Any) -> Any:
        if at == slice(None):
            return _screened(self, self.screened)
        read = range(len(self))[at]
        if not self.screened.isdisjoint(read if isinstance(read, range) else [read]):
            raise _LookedAtASecret
        return super().__getitem__(at)


def _screened(slots: list[int], screened: frozenset[int]) -> _Screened:
    made = _Screened(slots)
    made.screened = screened
    return made


def discreet_refusal(game: Game, machine: Machine, position: Position, code: MoveCode) -> str | None:
    if not keeps_secrets(game):
        return machine.refusal(position, code)
    if _uses_outer_names(machine.rules, position.offer(code).name):
        return None
    slots = _screened(position.slots, frozenset(_secret_slots(machine.engine.layout, position.seat)))
    try:
        return machine.refusal(position._replace(slots=slots), code)
    except _LookedAtASecret:
        return None


def _secret_slots(layout: Layout, seat: int) -> Iterator[int]:
    """The size of a zone is no secret."""
    for resource in layout.binding.rules.resources:
        if resource.private:
            others = (other for other in range(1, layout.binding.players + 1) if other != seat)
            yield from (layout.holding(resource.number, other) for other in others)
    for storage, region in layout.regions.items():
        if storage.secrecy != "public":
            for start in range(region.start, region.start + region.size, region.width):
                if not views.sees(seat, storage.secrecy, region.owner_at(start)):
                    yield from range(start + storage.is_zone, start + region.width)


def _uses_outer_names(rules: model.Rules, action: str) -> bool:
    """An action written in place may use a `let` or a `pick` from around it, which may hold a secret."""
    for routine in rules.all_routines:
        if routine.name == action and (routine.in_place or routine.implied):
            head = list(model.statements_in(routine.head))
            used = [part for parameter in routine.parameters for part in (parameter.source, parameter.where) if part]
            used += [value for statement in head for value in statement.expressions()]
            own = {rules.me, *(parameter.local for parameter in routine.parameters)}
            own |= {statement.local for statement in head if isinstance(statement, model.Let)}
            if any(value.free - own for value in used):
                return True
    return False
