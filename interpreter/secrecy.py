"""Who may see what. Every front end, bot and adapter asks here, so that they all keep the same secrets.

A viewer is a seat, counted from 1, or one of the two below.
"""

from collections.abc import Iterator, Sequence
from typing import Any

from dsl import model
from dsl.diagnostics import Diagnostic
from dsl.operations import StateOp
from interpreter.engine import Engine, Machine, MoveCode, Position
from interpreter.layout import Layout

SPECTATOR = 0
"""Sees no secret."""
REFEREE = -1
"""Sees every secret."""


def has_secrets(engine: Engine) -> bool:
    """Whether the game hides any value or any move."""
    return stores_secrets(engine.rules) or any(site.secret for site in engine.program(traced=False).codebook.sites)


def has_secrets_in_play(engine: Engine, position: Position) -> bool:
    return not position.is_over and has_secrets(engine)


def fault_without_values(diagnostic: Diagnostic) -> str:
    """A fault at run time may quote any value, so while secrets are in play the players learn only where it is."""
    return f"{diagnostic.span}: error[{diagnostic.code}]"


def stores_secrets(rules: model.Rules) -> bool:
    return any(r.private for r in rules.resources) or any(s.secrecy != "public" for s in rules.storages)


def sees_storage(viewer: int, storage: model.Storage, owner: int) -> bool:
    return storage.secrecy == "public" or viewer == REFEREE or (storage.secrecy == "private" and viewer == owner)


def sees_holding(viewer: int, resource: model.Resource, holder: int) -> bool:
    return not resource.private or viewer in (holder, REFEREE)


def sees_address(viewer: int, layout: Layout, address: int) -> bool:
    """Whether the viewer sees into the var or the zone that lies at this address."""
    region = layout.region_at(address)
    return sees_storage(viewer, region.storage, region.owner_at(address))


def sees_look(viewer: int, layout: Layout, address: int, seat: int) -> bool:
    """Whether the viewer sees the card that a seat looks at, in the zone at this address."""
    return viewer == seat or sees_address(viewer, layout, address)


def places_seen(viewer: int, layout: Layout, slots: Sequence[int], address: int) -> list[int]:
    """The places, from 1, of the cards that the viewer has looked at in the zone at this address."""
    storage = layout.region_at(address).storage
    if viewer in (SPECTATOR, REFEREE) or storage not in layout.binding.rules.looked_at:
        return []
    offset, bit = layout.seen_row(storage, viewer)
    return [place for place in range(1, slots[address] + 1) if slots[address + offset + place - 1] & bit]


def slots_seen(viewer: int, layout: Layout, slots: Sequence[int]) -> Iterator[int]:
    """Those among its `secret_slots` that the viewer knows for now, from having looked."""
    for storage, region in layout.regions.items():
        if storage in layout.binding.rules.looked_at:
            for address in range(region.start, region.start + region.size, region.width):
                yield from (address + place for place in places_seen(viewer, layout, slots, address))


def sees_move(viewer: int, before: Position) -> bool:
    """Whether the viewer sees which move is made here. A draw is different: ask about the zones that it touches."""
    return not before.site.secret or viewer == REFEREE or viewer == before.seat != SPECTATOR


def secret_slots(layout: Layout, viewer: int) -> Iterator[int]:
    """A zone's size is never a secret."""
    for resource in layout.binding.rules.resources:
        for seat in range(1, layout.binding.players + 1):
            if not sees_holding(viewer, resource, seat):
                yield layout.holding(resource.number, seat)
    for storage, region in layout.regions.items():
        for start in range(region.start, region.start + region.size, region.width or 1):
            if not sees_storage(viewer, storage, region.owner_at(start)):
                yield from range(start + storage.is_zone, start + region.width)


def reads_a_secret(value: model.Expr, rules: model.Rules, seat: int) -> bool:
    """Whether an expression might read what the seat, acting as `me`, may not see. Only its form counts."""

    def is_own(owner: model.Expr) -> bool:
        if isinstance(owner, model.Constant):
            return bool(owner.value == seat)
        return isinstance(owner, model.LocalValue) and owner.local is rules.me

    private = {resource.number for resource in rules.resources if resource.private}
    pending, seen = [value], set()
    while pending:
        for part in pending.pop().walk():
            match part:
                case model.Read(storage=storage) if storage.secrecy != "public":
                    if storage.secrecy == "hidden" or not is_own(part.keys[0]):
                        return True
                case model.Operation(name=StateOp.HOLDING, arguments=[owner, which]) if private and not is_own(owner):
                    if not isinstance(which, model.Constant) or which.value in private:
                        return True
                case model.Operation(name=StateOp.HOLDING | StateOp.CHOSE):
                    pass
                case model.Operation(name=StateOp()) if stores_secrets(rules):
                    return True
                case model.Use(formula=formula) if formula not in seen:
                    seen.add(formula)
                    pending += formula.expressions()
    return False


def refusal_for_mover(machine: Machine, position: Position, move: MoveCode) -> str | None:
    """Why the move is refused, or None if finding that out reads a secret that the mover may not see.

    The whole reason is withheld then, since even the line that refuses could give the secret away.
    """
    if not has_secrets(machine.engine):
        return machine.refusal(position, move)
    if _uses_outer_secrets(machine.rules, position.offer(move).name):
        return None
    layout, seat = machine.engine.layout, position.seat
    secret = frozenset(secret_slots(layout, seat)).difference(slots_seen(seat, layout, position.slots))
    slots = _ScreenedSlots(position.slots, secret)
    try:
        return machine.refusal(position._replace(slots=slots), move)
    except _ReadASecret:
        return None


class _ReadASecret(Exception):
    pass


class _ScreenedSlots(list[int]):
    """A state whose secret slots cannot be read. Its copies are screened too."""

    def __init__(self, slots: list[int], secret: frozenset[int]) -> None:
        super().__init__(slots)
        self._secret = secret

    def __getitem__(self, at: Any) -> Any:
        if at == slice(None):
            return _ScreenedSlots(self, self._secret)
        read = range(len(self))[at]
        if not self._secret.isdisjoint(read if isinstance(read, range) else [read]):
            raise _ReadASecret
        return super().__getitem__(at)


def _uses_outer_secrets(rules: model.Rules, action: str) -> bool:
    """An action written in place may use a `let` or a `pick` from around it, which may hold a secret."""
    for routine in rules.all_routines:
        if routine.name == action and (routine.in_place or routine.implied):
            head = list(model.statements_in(routine.head))
            used = [part for parameter in routine.parameters for part in (parameter.source, parameter.where) if part]
            used += [value for statement in head for value in statement.expressions()]
            own = {rules.me, *(parameter.local for parameter in routine.parameters)}
            own |= {statement.local for statement in head if isinstance(statement, model.Let)}
            if not all(_is_public(local, rules) for value in used for local in value.free - own):
                return True
    return False


def _is_public(local: model.Local, rules: model.Rules) -> bool:
    """Only a `let` that is set once, from public values, is known to be."""
    steps = (step for routine in rules.all_routines for step in model.statements_in(routine.steps))
    value = next((step.value for step in steps if isinstance(step, model.Let) and step.local is local), None)
    if value is None or local.reassigned or reads_a_secret(value, rules, SPECTATOR):
        return False
    # Where it was set, `me` may have been another player.
    return all(_is_public(other, rules) for other in value.free)
