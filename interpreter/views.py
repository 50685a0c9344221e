"""What one seat, or a spectator, may see of a position, as plain data."""

from typing import Any

from dsl import model
from interpreter.engine import Machine, Position
from interpreter.secrecy import locals_seen, places_seen, sees_holding, sees_storage, sight_of
from interpreter.secret_flow import flow_of


def view(machine: Machine, position: Position, viewer: int) -> dict[str, Any]:
    held: dict[str, dict[str, Any]] = {}
    for local, value in locals_seen(viewer, position).items():
        routine = flow_of(machine.rules).routines[local]
        held.setdefault(routine.name, {})[local.name] = machine.wording.data(value, local.type)
    return stored(machine, position, viewer) | ({"locals": held} if held else {})


def stored(machine: Machine, position: Position, viewer: int) -> dict[str, Any]:
    """The resources, vars and zones."""
    rules, wording, slots = machine.rules, machine.wording, position.slots
    state_layout, sight = machine.engine.layout, sight_of(viewer, machine.engine, position)

    def contents(storage: model.Storage, owner: int, keys: int, address: int) -> Any:
        region = state_layout.regions[storage]
        if keys < len(region.keys):
            stride = region.strides[keys]
            return {
                wording.written(key, storage.keys[keys]): contents(storage, owner, keys + 1, address + index * stride)
                for index, key in enumerate(region.keys[keys])
            }
        words = slots[address : address + region.width]
        if not storage.is_zone:
            return wording.data(state_layout.decode(iter(words), storage.type), storage.type)
        items = [wording.data(int(word), storage.type) for word in words[1 : 1 + words[0]]]
        if sees_storage(sight, storage, owner):
            return {"size": words[0], "items": items}
        places = places_seen(viewer, state_layout, slots, address)
        seen = [{"place": place, "item": items[place - 1]} for place in places]
        return {"size": words[0], "items": None} | ({"seen": seen} if storage in rules.looked_at else {})

    def owned_by(domain: object, owner: int) -> dict[str, Any]:
        return {
            storage.name: contents(
                storage, owner, int(owner > 0), state_layout.address(storage, [owner] if owner else [], slots)
            )
            for storage in state_layout.regions
            if storage.owner is domain and (storage.is_zone or sees_storage(sight, storage, owner))
        }

    def resources(seat: int) -> dict[str, int]:
        visible = (r for r in rules.resources if sees_holding(viewer, r, seat))
        return {resource.name: int(slots[state_layout.holding(resource.number, seat)]) for resource in visible}

    owners = (storage.owner for storage in rules.storages if storage.owner is not rules.player)
    kinds = dict.fromkeys([*owners, *state_layout.growth])
    return {
        "players": [
            {"name": name, "resources": resources(seat), "state": owned_by(rules.player, seat)}
            for seat, name in enumerate(wording.seats, 1)
        ],
        "state": owned_by(None, 0),
        "kinds": {
            kind.name: {wording.written(m, kind): owned_by(kind, m) for m in state_layout.members(kind, slots)}
            for kind in kinds
            if kind
        },
    }
