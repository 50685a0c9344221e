"""What one seat, or a spectator, may see of a position, as plain data."""

from typing import Any

from dsl import model
from interpreter import layout
from interpreter.engine import Machine, Position

SPECTATOR = 0
REFEREE = -1
"""Viewers other than the seats, which count from 1: one who sees no secret, and one who sees them all."""


def sees(viewer: int, secrecy: str, owner: int) -> bool:
    return secrecy == "public" or viewer == REFEREE or (secrecy == "private" and viewer == owner)


def reads_a_secret(value: model.Expr, rules: model.Rules, seat: int) -> bool:
    """Whether an expression might read what the seat, acting as `me`, may not see. Only its form counts."""

    def is_own(owner: model.Expr) -> bool:
        return owner.value == seat if isinstance(owner, model.Constant) else getattr(owner, "local", None) is rules.me

    private = {resource.number for resource in rules.resources if resource.private}
    pending, seen = [value], set()
    while pending:
        for part in pending.pop().walk():
            match part:
                case model.Read(storage=storage) if storage.secrecy != "public":
                    if storage.secrecy == "hidden" or not is_own(part.keys[0]):
                        return True
                case model.Operation(name="holding", arguments=[owner, which]) if private and not is_own(owner):
                    if not isinstance(which, model.Constant) or which.value in private:
                        return True
                case model.Operation(name="can") if private or any(s.secrecy != "public" for s in rules.storages):
                    return True
                case model.Use(formula=formula) if formula not in seen:
                    seen.add(formula)
                    pending += formula.expressions()
    return False


def view(machine: Machine, position: Position, viewer: int) -> dict[str, Any]:
    rules, wording, slots = machine.rules, machine.wording, position.slots
    state_layout = machine.engine.layout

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
            return wording.data(layout.decode(iter(words), storage.type, state_layout.resources), storage.type)
        items = [wording.data(int(word), storage.type) for word in words[1 : 1 + words[0]]]
        return {"size": words[0], "items": items if sees(viewer, storage.secrecy, owner) else None}

    def owned_by(domain: object, owner: int) -> dict[str, Any]:
        return {
            storage.name: contents(
                storage, owner, int(owner > 0), region.start + (owner and (owner - 1) * region.strides[0])
            )
            for storage, region in state_layout.regions.items()
            if storage.owner is domain and (storage.is_zone or sees(viewer, storage.secrecy, owner))
        }

    def resources(seat: int) -> dict[str, int]:
        visible = (r for r in rules.resources if sees(viewer, "private" if r.private else "public", seat))
        return {resource.name: int(slots[state_layout.holding(resource.number, seat)]) for resource in visible}

    kinds = dict.fromkeys(storage.owner for storage in rules.storages if storage.owner is not rules.player)
    return {
        "players": [
            {"name": name, "resources": resources(seat), "state": owned_by(rules.player, seat)}
            for seat, name in enumerate(wording.seats, 1)
        ],
        "state": owned_by(None, 0),
        "kinds": {
            kind.name: {wording.written(m, kind): owned_by(kind, m or 0) for m in machine.engine.binding.every(kind)}
            for kind in kinds
            if kind
        },
    }
