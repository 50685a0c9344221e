"""What a move will do, as far as the player who makes it can know: up to the first chance, secret or decision."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Literal

from dsl.diagnostics import Faulty
from interpreter import secrecy
from interpreter.codebook import EventKind, PointKind
from interpreter.engine import Machine, MoveCode, Position
from interpreter.records import Observer, Record

Sequel = Literal["", "choice", "another's choice", "chance", "secret", "end"]


@dataclass
class Foreseen:
    """By seat, from 1, what each loses and gains of each resource. `changed` has the other slots that the mover sees
    change, with their new values. `sequel` is where the forecast stops, if that is before the move's end.
    If the move ends the game, `winners` has their seats, from 0, unless a secret or chance has a say."""

    lost: dict[int, list[int]] = field(default_factory=dict)
    gained: dict[int, list[int]] = field(default_factory=dict)
    changed: dict[int, int] = field(default_factory=dict)
    sequel: Sequel = ""
    winners: list[int] | None = None


class _Stop(Exception):
    pass


class _Watcher(Observer):
    """Keeps the state that the move is changing, and stops where the move ends."""

    slots: list[int] | None = None

    def mark(self, point: int, slots: list[int]) -> None:
        self.slots = slots
        if (kind := self.codebook.points[point].kind) in (PointKind.MADE, PointKind.ENDING):
            raise _Stop("end" if kind is PointKind.ENDING else "")


def foreseen(machine: Machine, position: Position) -> Iterator[Foreseen | None]:
    """For each legal move of a traced position. None where even its start depends on a secret, or the rules fail."""
    screened = secrecy.screened_for_mover(machine.engine, position)
    secret = secrecy.secret_from_mover(machine.engine, position)
    offers = position.site.offers.values()
    blind = {offer for offer in offers if position.site.is_sealed or secrecy.runs_on_outer_secrets(position, offer)}
    for code in position.moves:
        yield None if position.offer(code) in blind else _foresee(machine, screened, code, secret)


def _foresee(machine: Machine, position: Position, code: MoveCode, secret: frozenset[int]) -> Foreseen | None:
    watcher, found, layout = _Watcher(), Foreseen(), machine.engine.layout
    try:
        reached = machine.play(position, code, watcher)
        watcher.slots = reached.slots
        found.sequel = "choice" if reached.seat == position.seat else "another's choice" if reached.seat else "chance"
    except _Stop as stop:
        (found.sequel,) = stop.args
        found.winners = _winners(machine, position, code) if found.sequel == "end" else None
    except secrecy.ReadASecret:
        found.sequel = "secret"
    except Faulty:
        return None
    first, last = layout.holding(1, 1), layout.holding(layout.resources + 1, 1)
    # Iterating passes the screen, so the secret slots are left out here.
    pairs = zip(range(layout.size), position.slots, watcher.slots or position.slots, strict=False)
    changed = {at: new for at, old, new in pairs if old != new and at >= first and at not in secret}
    found.changed = {at: new for at, new in changed.items() if at >= last}
    moved = _transfers(list(watcher.records(layout)))
    for resource in range(1, layout.resources + 1):
        for seat in range(1, layout.binding.players + 1):
            if (at := layout.holding(resource, seat)) not in secret:
                # What is paid and then gained again shows as both. What a plain `+=` does shows as a change.
                lost, net = moved.get((seat, resource), 0), changed.get(at, old := position.slots[at]) - old
                for amounts, amount in ((found.lost, max(lost, -net)), (found.gained, net + max(lost, -net))):
                    if amount:
                        amounts.setdefault(seat, [0] * layout.resources)[resource - 1] = amount
    return found


def _winners(machine: Machine, position: Position, code: MoveCode) -> list[int] | None:
    with suppress(Faulty, secrecy.ReadASecret):
        if (reached := machine.play(position, code, Observer())).is_over:
            return machine.outcome(reached).winners
    return None


def _transfers(records: list[Record]) -> dict[tuple[int, int], int]:
    """By seat and resource, what is paid or lost."""
    lost: dict[tuple[int, int], int] = {}
    for event, values in records:
        for resource, amount in enumerate(values[1], 1) if event.kind in (EventKind.PAY, EventKind.LOSE) else ():
            lost[values[0], resource] = lost.get((values[0], resource), 0) + amount
    return lost
