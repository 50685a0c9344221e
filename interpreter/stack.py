"""Read back the local names that a waiting game holds on its call stack."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from dsl import model
from dsl.types import Collection, required
from interpreter import layout
from interpreter.codebook import SiteKind
from interpreter.engine import Position
from interpreter.ir import expressions as x
from interpreter.ir.split import Frame
from interpreter.lowering.held import Held
from interpreter.lowering.values import Listed, Maybe, words
from interpreter.program import Program

_Values = dict[x.Expr, Any]


class LocalValue(NamedTuple):
    local: model.Local
    value: Any
    owner: int


def held_now(position: Position) -> list[LocalValue]:
    """From the outermost routine to the innermost. They may be secrets."""
    if position.is_over:
        return []
    program, slots, top = position.program, position.slots, len(position.slots)
    frame, found = program.entries.site_frames[position.site.number], list[LocalValue]()
    while True:
        values: _Values = {frame.seat: slots[layout.TO_MOVE]} if frame.seat else {}
        for variable in reversed(frame.variables):
            top -= 1
            values[variable] = slots[top]
            if variable.op is x.Op.LIST:
                values[variable], top = slots[top - slots[top] : top], top - slots[top]
        found[:0] = [
            LocalValue(local, _decoded(local, held, values, program.layout), _word(held.owner, values))
            for local, held in _held_in(frame)
        ]
        if top == program.layout.size:
            return found
        top -= 1
        frame = program.entries.call_frames[slots[top]]


def ever_held(program: Program) -> dict[model.Local, int]:
    """Each local that may be held while a player decides, with the most items that it has if it is a collection."""
    rooms: dict[model.Local, int] = {}
    entries, sites = program.entries, program.codebook.sites
    choices = (frame for site, frame in entries.site_frames.items() if sites[site].kind is SiteKind.CHOICE)
    for frame in (*choices, *(call for call in entries.call_frames if call.asks_a_player)):
        for local, held in _held_in(frame):
            rooms[local] = max(rooms.get(local, 0), _room(held) or 0)
    return rooms


def _held_in(frame: Frame) -> Iterator[tuple[model.Local, Held]]:
    return ((local, held) for local, held in frame.held.items() if _room(held) is not None)


def _sequence(held: Held) -> x.Expr | None:
    items = held.value.value if isinstance(held.value, Maybe) else held.value
    return items.sequence if isinstance(items, Listed) else None


def _room(held: Held) -> int | None:
    return x.room(sequence) if (sequence := _sequence(held)) else 0


def _decoded(local: model.Local, held: Held, values: _Values, state_layout: layout.Layout) -> Any:
    type, sequence = required(local.type), _sequence(held)
    if not (sequence and isinstance(type, Collection)):
        return state_layout.decode((_word(word, values) for word in words(held.value)), local.type)
    if isinstance(held.value, Maybe) and not _word(held.value.is_there, values):
        return None
    return tuple(state_layout.decode(iter([item]), type.element) for item in _items(sequence, values))


def _items(sequence: x.Expr, values: _Values) -> Sequence[int]:
    operands = [_word(operand, values) for operand in sequence.operands]
    if sequence.op is x.Op.RANGE:
        return range(operands[0], operands[1] + 1)
    items: Sequence[int] = sequence.data.entries[operands[0]] if sequence.op is x.Op.ROW else values[sequence]
    return items


def _word(value: x.Expr, values: _Values) -> int:
    return value.low if value.is_constant else int(values[value])
