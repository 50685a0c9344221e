"""Present a board that each player has as if it were an ordinary board with one player's vars."""

from dataclasses import replace
from typing import Any

from dsl import model
from dsl.types import Domain

View = dict[str, Any]


def is_on_a_board(storage: model.Storage) -> bool:
    """Whether it was declared inside such a board."""
    return any(isinstance(key, Domain) and storage in key.own_parts for key in storage.keys[1:2])


def storages_of(board: Domain) -> list[model.Storage]:
    return [replace(storage, owner=board, keys=storage.keys[1:]) for storage in board.own_parts]


def states_of(board: Domain, player: View) -> dict[str, View]:
    """By space, what the viewer sees there. `player` is an entry of a view's "players"."""
    states: dict[str, View] = {}
    for storage in board.own_parts:
        for space, value in player["state"].get(storage.name, {}).items():
            states.setdefault(space, {})[storage.name] = value
    return states
