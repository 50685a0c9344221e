"""The whole picture of a state for one viewer: the scene of their view, and the figures that everyone may work out."""

import functools
from collections.abc import Collection

from bailli.core.inner_state import InnerState
from bailli.core.partners import public_partners
from bailli.core.public_values import for_each_seat
from bailli.scene.palette import Drawing, Palette
from bailli.scene.panels import Scene
from dsl import model
from dsl.operations import StateOp
from dsl.types import NUMBER, as_read


def drawing(palette: Palette, state: InnerState, seat: int | None, wanted: Collection[str] = ()) -> Drawing:
    """`wanted` is as in `Scene`."""

    def measure(define: model.Define, space: int) -> int | None:
        values = for_each_seat(state, _asked_of(define, space, palette.rules.me))
        return values[0] if values else None

    drawn = Scene(palette, state.view(seat), wanted, measure).drawn(public_partners(state, palette.wording))
    rank = palette.rules.rank
    scores = for_each_seat(state, rank[0]) if rank and _takes_counting(rank[0]) and not state.is_over else None
    for player, score in zip(drawn["players"], scores or (), strict=False):
        player["tokens"].append({"text": palette.wording.phrase("score"), "value": str(score)})
    return drawn


@functools.lru_cache(maxsize=1024)
def _asked_of(define: model.Define, space: int, me: model.Local) -> model.Expr:
    argument = model.Constant(define.parameters[0].type, define.span, space)
    return model.Use(define.type, define.span, define, [argument], me)


def _takes_counting(score: model.Expr) -> bool:
    """Whether it is more than one number that the player's mat shows already."""
    parts = list(score.walk())
    reads = sum(isinstance(part, model.Read) or model.is_operation(part, StateOp.HOLDING) for part in parts)
    is_worked_out = reads > 1 or any(isinstance(part, model.Generator | model.Use) for part in parts)
    return as_read(score.type) is NUMBER and is_worked_out
