"""All that one page is sent. It is drawn from the seat's view, the seat's log and the seat's own moves."""

import functools
from collections.abc import Sequence
from typing import Any

from bailli.bots import specs
from bailli.core.inner_game import InnerGame
from bailli.core.inner_state import InnerState
from bailli.core.partners import public_partners
from bailli.core.verdict import is_ranked, verdict
from bailli.scene.palette import Palette
from bailli.scene.panels import Scene
from bailli.web.logic import choices, replay
from bailli.web.logic.records import Key
from bailli.web.logic.refusal import Problem, Refusal
from bailli.web.logic.seat_log import SeatLog
from bailli.web.logic.table import Table

_LOG_LINES = 250


@functools.lru_cache(maxsize=128)
def _palette(game: InnerGame, language: str) -> Palette:
    return Palette(game, language)


def page(table: Table, key: Key, language: str, seat: int | None, step: int | None) -> dict[str, Any]:
    """Without `seat`, a shared screen shows the player to move, unless that would show their secrets unasked."""
    if seat is not None and seat not in key.seats:
        raise Refusal(Problem.FORBIDDEN, "That seat is not yours.")
    present, stops = table.state, replay.stops(table.state)
    last = len(stops) - 1
    step = last if step is None else min(max(step, 0), last)
    state = present.back_to(stops[step].length)
    if len(key.seats) == 1:
        seat = key.seats[0]
    elif not table.has_secrets and state.to_move in key.seats:
        seat = state.to_move
    palette, viewer = _palette(state.game, language), state.viewer(seat)
    if (viewer, language) not in table.seat_logs:
        table.seat_logs[viewer, language] = SeatLog(state, viewer, palette)
    lines = table.seat_logs[viewer, language].lines(state)[-_LOG_LINES:]
    may_move = step == last and seat is not None and state.to_move == seat
    results = zip(state.scores(), state.ranks(), strict=True) if state.is_over else ()
    return {
        "stamp": table.stamp,
        "title": palette.wording.label(state.game.name, state.game.title),
        "seat": seat,
        "seats": key.seats,
        "is_host": key.is_host,
        "may_reseat": table.may_reseat(key),
        "has_secrets": table.has_secrets,
        "bots": table.setup.bots,
        "own_bots": [*table.trained_bots, *specs.with_strategies(state.game.rules.strategies)],
        "to_move": state.to_move,
        "phase": state.phase and palette.title(state.phase),
        "results": [{"score": score, "rank": rank} for score, rank in results],
        "outcome": _outcome(state, palette) if state.is_over else None,
        "step": step,
        "steps": last,
        "no_undo": _no_undo(table, key),
        "faults": table.faults,
        "failure": table.failure,
        "fork": table.reload.fork if table.reload else table.setup.fork,
        "reloaded": table.reload and {"changes": table.reload.changes},
        "has_lost_its_rules": table.has_lost_its_rules,
        "has_older_rules": table.has_older_rules,
        "log": lines,
        "moves": choices.listed(state, palette) if may_move else [],
        **Scene(palette, state.view(seat)).drawn(public_partners(state, palette.wording)),
    }


def _outcome(state: InnerState, palette: Palette) -> dict[str, Any]:
    headline = verdict(state, palette.wording).removesuffix(".")
    return {"headline": headline, "winners": state.outcome().winners, "is_ranked": is_ranked(state)}


def _no_undo(table: Table, key: Key) -> str | None:
    try:
        table.undo_point(key)
    except Refusal as refusal:
        return refusal.reason
    return None


def reason(table: Table, key: Key, language: str, things: Sequence[str]) -> str | None:
    state = table.state
    if state.to_move not in key.seats:
        raise Refusal(Problem.FORBIDDEN, "It is not your turn.")
    return choices.why_not(state, _palette(state.game, language), things)
