"""All that one page is sent. It is drawn from the seat's view, the seat's log and the seat's own moves."""

import functools
from collections.abc import Sequence
from typing import Any

from bailli.bots import specs
from bailli.core.inner_game import InnerGame
from bailli.core.inner_state import InnerState
from bailli.core.verdict import is_ranked, names, verdict
from bailli.scene.drawing import drawing
from bailli.scene.palette import Palette
from bailli.scene.prompts import prompt
from bailli.scene.story import scores_in, story
from bailli.scene.winning_line import winning_line
from bailli.web.logic import choices, replay
from bailli.web.logic.records import Key
from bailli.web.logic.refusal import Problem, Refusal
from bailli.web.logic.seat_log import SeatLog
from bailli.web.logic.table import Table
from interpreter import secrecy

_LOG_LINES = 250


@functools.lru_cache(maxsize=128)
def _palette(game: InnerGame, language: str) -> Palette:
    return Palette(game, language)


def title(game: InnerGame, language: str) -> str:
    """That of several variants together has no label."""
    return game.title if " + " in game.title else _palette(game, language).vocabulary.label(game.name, game.title)


def page(
    table: Table, key: Key, language: str, seat: int | None, step: int | None, *, whole_log: bool = False
) -> dict[str, Any]:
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
    seat_log = table.seat_logs[viewer, language]
    lines = seat_log.lines(state)
    may_move = step == last and seat is not None and state.to_move == seat
    results = zip(state.scores(), state.ranks(), strict=True) if state.is_over else ()
    moves = choices.listed(state, palette, seat_log.reached) if may_move else []
    wanted = {key for move in moves for keys in move["targets"] for key in keys}
    earlier_lines = 0 if whole_log else max(0, len(lines) - _LOG_LINES)
    return {
        "stamp": table.stamp,
        "title": title(state.game, language),
        "settings": _settings(palette),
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
        "log": lines[earlier_lines:],
        "earlier_lines": earlier_lines,
        "has_story": _has_story(present),
        "rolls": seat_log.rolls(state),
        "prompt": _prompt(palette, state) if may_move else None,
        "moves": moves,
        **drawing(palette, state, seat, wanted),
    }


def _settings(palette: Palette) -> list[dict[str, Any]]:
    """The variants in play, then each option."""
    words, binding, (base, *variants) = palette.vocabulary, palette.binding, palette.rules.lineage
    settings = []
    if variants:
        # The title names the top one, or all that were asked for together.
        value = words(", ").join(palette.title(name) for name in variants[:-1] if " + " not in palette.game.title)
        settings.append({"text": words("Variant of {}", palette.title(base)), "value": value, "is_changed": True})
    for option in palette.rules.options:
        value = binding.option(option)
        is_changed = option in binding.settings and value != binding.evaluate(option.default)
        settings.append(
            {"text": palette.label(option.name), "value": palette.spoken(value, option.type), "is_changed": is_changed}
        )
    return settings


def summary(table: Table, key: Key, language: str) -> dict[str, Any]:
    """For a list of tables."""
    state, palette = table.state, _palette(table.state.game, language)
    return {
        "title": title(state.game, language),
        "players": names(palette.wording),
        "seats": key.seats,
        "is_host": key.is_host,
        "steps": len(replay.stops(state)) - 1,
        "to_move": state.to_move,
        "verdict": verdict(state, palette.wording) if state.is_over else None,
    }


def _has_story(state: InnerState) -> bool:
    engine = state.game.engine
    has_scores = not secrecy.has_secrets_in_play(engine, state.position) and scores_in(engine, state.position.slots)
    return bool(has_scores)


def story_of(state: InnerState, language: str) -> dict[str, Any]:
    if not _has_story(state) or not (told := story(_palette(state.game, language), state)):
        raise Refusal(Problem.FORBIDDEN, "This game has no scores to tell yet.")
    return {
        "sources": [{"title": title, "points": points} for title, points in told.sources.items()],
        "scores": told.scores,
    }


def _prompt(palette: Palette, state: InnerState) -> dict[str, Any]:
    question, about = prompt(palette, state)
    return {"question": question, "about": [{"text": label, "value": value} for label, value in about]}


def _outcome(state: InnerState, palette: Palette) -> dict[str, Any]:
    headline = verdict(state, palette.wording).removesuffix(".")
    return {
        "headline": headline,
        "winners": state.outcome().winners,
        "is_ranked": is_ranked(state),
        "scores": scores_in(state.game.engine, state.position.slots),
        "line": winning_line(palette, state),
    }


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
