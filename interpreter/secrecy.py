"""Who may see what. Every front end, bot and adapter asks here, so that they all keep the same secrets.

A viewer is a seat, counted from 1, or one of the two below.
"""

import functools
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple, assert_never

from dsl import model
from dsl.diagnostics import Diagnostic
from dsl.lint.secret_levels import Level, level_read
from interpreter.backends.python import Trap
from interpreter.codebook import Event, EventKind, Offer
from interpreter.engine import Engine, Machine, MoveCode, Position
from interpreter.layout import Layout
from interpreter.program import Snippet, compile_query
from interpreter.secret_flow import flow_of
from interpreter.stack import held_now

SPECTATOR = 0
"""Sees no secret."""
REFEREE = -1
"""Sees every secret."""


def has_secrets(engine: Engine) -> bool:
    """Whether the game hides any value or any move."""
    return engine.rules.stores_secrets or any(site.secret for site in engine.program(traced=False).codebook.sites)


def has_secrets_in_play(engine: Engine, position: Position) -> bool:
    return not position.is_over and has_secrets(engine)


def fault_without_values(diagnostic: Diagnostic) -> str:
    """A fault at run time may quote any value, so while secrets are in play the players learn only where it is."""
    return f"{diagnostic.span}: error[{diagnostic.code}]"


class Sight(NamedTuple):
    """A viewer, with the seats that are its partners for now."""

    viewer: int
    partners: frozenset[int] = frozenset()


def sight_of(viewer: int, engine: Engine, *positions: Position) -> Sight:
    """Teams may change. What happens between two positions is shown only to those who are partners in both."""
    if viewer in (SPECTATOR, REFEREE) or not engine.rules.shows_to_partners:
        return Sight(viewer)
    return Sight(viewer, frozenset.intersection(*(_partners(viewer, engine, position) for position in positions)))


def _partners(seat: int, engine: Engine, position: Position) -> frozenset[int]:
    seats = range(1, engine.binding.players + 1)
    if not engine.rules.team:
        return frozenset(seats if engine.rules.one_team else [seat])
    # Not `Engine.teams`, which also works out the ranks, and they may make no sense before the end.
    query, slots, firsts = _first_partner(engine.layout), position.slots[:], {}
    try:
        for other in seats:
            words: list[int] = []
            query.run(slots, words, other)
            firsts[other] = words[-1]
    except Trap:  # `teams by` may read what the setup has yet to deal
        return frozenset([seat])
    return frozenset(other for other in seats if firsts[other] == firsts[seat])


@functools.lru_cache(maxsize=16)
def _first_partner(layout: Layout) -> Snippet:
    assert layout.binding.rules.first_partner
    return compile_query(layout, [layout.binding.rules.first_partner])


def is_public(storage: model.Storage) -> bool:
    return sees_storage(Sight(SPECTATOR), storage, 0)


def is_seen_by_a_seat(storage: model.Storage) -> bool:
    return storage.secrecy != "hidden"


def sees_storage(sight: Sight, storage: model.Storage, owner: int) -> bool:
    if sight.viewer == REFEREE:
        return True
    match storage.secrecy:
        case "public":
            return True
        case "hidden":
            return False
        case "private":
            return sight.viewer == owner != SPECTATOR
        case "others":  # a spectator's screen is the one that the owner may see too
            return sight.viewer not in (owner, SPECTATOR)
        case "partners":
            return owner in sight.partners
    assert_never(storage.secrecy)


def sees_holding(viewer: int, resource: model.Resource, holder: int) -> bool:
    return not resource.private or viewer in (holder, REFEREE)


def sees_card(sight: Sight, layout: Layout, event: Event, values: Sequence[Any]) -> bool:
    """Whether the viewer sees the card of a draw or of a look."""
    if event.kind is EventKind.LOOK and sight.viewer == values[2]:
        return True
    addresses = values[1:2] if event.kind is EventKind.LOOK else values[1:]
    regions = map(layout.region_at, addresses)
    return any(
        sees_storage(sight, r.storage, r.owner_at(address)) for r, address in zip(regions, addresses, strict=True)
    )


def message_for(viewer: int, event: Event, values: Sequence[Any]) -> Sequence[Any] | None:
    """The values that the message of a `say` shows, or None if the viewer is not told."""
    if event.kind is not EventKind.TELL:
        return values
    return values[:-1] if viewer == REFEREE or viewer in values[-1] else None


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
    """Whether the viewer sees which move is made here. For a draw, ask `sees_card`."""
    return not before.site.secret or viewer == REFEREE or viewer == before.seat != SPECTATOR


def locals_seen(viewer: int, position: Position) -> dict[model.Local, Any]:
    """The local names that the waiting rules hold and that the viewer may see, with their values."""
    rules, seen = position.program.layout.binding.rules, {}
    if rules.has_secrets and not position.seat:
        return {}  # a secret may decide which of chance's moves this is
    for local, value, owner in held_now(position):
        allowed = Level.OWN if viewer == owner != SPECTATOR else Level.PUBLIC
        if viewer == REFEREE or flow_of(rules).level_shown(local) <= allowed:
            seen[local] = value
    return seen


def secret_slots(layout: Layout, sight: Sight) -> Iterator[int]:
    """A zone's size is never a secret."""
    for resource in layout.binding.rules.resources:
        for seat in range(1, layout.binding.players + 1):
            if not sees_holding(sight.viewer, resource, seat):
                yield layout.holding(resource.number, seat)
    for storage, region in layout.regions.items():
        for start in range(region.start, region.start + region.size, region.width or 1):
            if not sees_storage(sight, storage, region.owner_at(start)):
                yield from range(start + storage.is_zone, start + region.width)


def reads_a_secret(value: model.Expr, rules: model.Rules, seat: int) -> bool:
    """Whether an expression might read what the seat, acting as `me`, may not see. Only its form counts."""
    return level_read(value, rules, seat) is Level.UNSEEN


def refusal_for_mover(machine: Machine, position: Position, move: MoveCode) -> str | None:
    """Why the move is refused, or None if finding that out reads a secret that the mover may not see.

    The whole reason is withheld then, since even the line that refuses could give the secret away.
    """
    if uses_outer_secrets(machine.rules, position.offer(move)):
        return None
    try:
        return machine.refusal(screened_for_mover(machine.engine, position), move)
    except ReadASecret:
        return None


def secret_from_mover(engine: Engine, position: Position) -> frozenset[int]:
    if not has_secrets(engine):
        return frozenset()
    secret = secret_slots(engine.layout, sight_of(position.seat, engine, position))
    return frozenset(secret).difference(slots_seen(position.seat, engine.layout, position.slots))


def screened_for_mover(engine: Engine, position: Position) -> Position:
    """Code that runs on it raises `ReadASecret` where it would read what the player to move may not see."""
    secret = secret_from_mover(engine, position)
    return position._replace(slots=_ScreenedSlots(position.slots, secret)) if secret else position


class ReadASecret(Exception):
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
            raise ReadASecret
        return super().__getitem__(at)


def uses_outer_secrets(rules: model.Rules, offer: Offer) -> bool:
    """An action written in place may use a `let` or a `pick` from around it, which may hold a secret. This asks of the
    head of every action of that name, since a secret may decide which of them is on offer."""
    alike = (each for each in rules.all_routines if rules.has_secrets and each.in_place and each.name == offer.name)
    return any(flow_of(rules).level(local) for each in alike for local in _outer_locals(rules, each, each.head))


def runs_on_outer_secrets(position: Position, offer: Offer) -> bool:
    """Whether any step of this very action uses such a name, and the mover does not see it."""
    rules, action = position.program.layout.binding.rules, offer.action
    return bool(action and action.in_place and _has_unseen(position, _outer_locals(rules, action, action.steps)))


def reads_outer_secrets(position: Position, values: Iterable[model.Expr]) -> bool:
    return _has_unseen(position, {local for value in values for local in value.free})


def _has_unseen(position: Position, locals_: set[model.Local]) -> bool:
    rules = position.program.layout.binding.rules
    unseen = locals_ - {rules.me, *locals_seen(position.seat, position)} if rules.has_secrets else ()
    return any(flow_of(rules).level(local) for local in unseen)


def _outer_locals(rules: model.Rules, action: model.Routine, block: Sequence[model.Statement]) -> set[model.Local]:
    steps = list(model.statements_in(block))
    used = [part for parameter in action.parameters for part in (parameter.source, parameter.where) if part]
    used += [value for step in steps for value in step.expressions()]
    inner = [each for step in steps for each in step.routines() if each.in_place]
    own = {rules.me, *(parameter.local for routine in (action, *inner) for parameter in routine.parameters)}
    own |= {step.local for step in steps if isinstance(step, model.Let | model.ForEach)}
    return {local for value in used for local in value.free - own}
