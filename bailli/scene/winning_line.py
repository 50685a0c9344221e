"""The pieces that won a game of lines or of connection."""

from bailli.core import history
from bailli.core.inner_state import InnerState
from bailli.scene.palette import Palette
from dsl import model
from dsl.diagnostics import Faulty
from dsl.types import required

_MOST_PIECES = 200


def winning_line(palette: Palette, state: InnerState) -> list[str]:
    """The keys of the winner's spaces that the last move needed: each other one can be given to a rival, and the move
    still wins. Empty unless a board holds nothing but whose piece is on each space."""
    rules, last = palette.rules, state.history
    if not (state.is_over and isinstance(last.entry, history.Moved) and last.earlier and state.outcome().is_declared):
        return []
    machine, winners, seat = state.game.machine, state.outcome().winners, last.entry.seat
    on_boards = [storage for storage in rules.storages if storage.owner and storage.owner.shape]
    match on_boards:
        case [model.Storage(is_zone=False, keys=[_], owner=board) as var] if board and not board.grows:
            if required(var.type) is not rules.player or winners != [seat - 1] or palette.binding.players < 2:
                return []
        case _:
            return []
    position, rival = last.earlier.position(machine), seat % palette.binding.players + 1
    addresses = {space: machine.engine.layout.address(var, [space], ()) for space in palette.numbers(board).values()}
    needed = {space: at for space, at in addresses.items() if state.position.slots[at] == seat}
    if len(needed) > _MOST_PIECES:
        return []
    for space, at in [(space, at) for space, at in needed.items() if position.slots[at] == seat]:
        trial = machine.with_slots(position, {at: rival})
        try:
            reached = history.apply(machine, trial, last.entry)
            is_spare = reached.is_over and machine.outcome(reached).winners == winners
        except Faulty:
            continue
        if is_spare:
            position = trial
            del needed[space]
    return [palette.key(space, board) for space in needed]
