"""All that a seat has seen of a game, in order: what it was told, what changed before its eyes, and its choices."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from bailli.narration import Narrator
from interpreter import views

if TYPE_CHECKING:
    from bailli.state import State


def information(state: State, viewer: int) -> str:
    machine, notation = state.game._machine, state.game._notation
    lines: list[str] = []
    seen = dict(_facts("", views.view(machine, state._position._replace(slots=machine.engine.first_slots), viewer)))
    for told, position in Narrator(state, viewer, "en").steps():
        lines += (line.text for line in told)
        facts = dict(_facts("", views.view(machine, position, viewer)))
        changed = [path for path in seen | facts if seen.get(path) != facts.get(path)]
        lines += (f"{path[1:]} = {json.dumps(facts.get(path))}" for path in changed)
        seen = facts
        if position.seat and position.seat == viewer:
            lines.append(f"? {'; '.join(map(str, notation.moves(position)))}")
        elif not position.is_paused:
            lines.append("the game is over" if position.is_over else f"? {machine.wording.seat(position.seat)}")
    return "\n".join(lines)


def _facts(path: str, value: Any) -> Iterator[tuple[str, Any]]:
    if path == ".players":
        value = {player["name"]: player for player in value}
    if isinstance(value, dict) and value:
        for key, inner in value.items():
            yield from _facts(f"{path}.{key}", inner)
    else:
        yield path, value
