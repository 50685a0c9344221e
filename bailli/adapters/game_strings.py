"""A loaded game as OpenSpiel parameters, and back. Their values may hold no comma, bracket or equals sign."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from typing import Any
from urllib.parse import quote, unquote
from weakref import WeakValueDictionary

from bailli.bots.seated import public_game
from bailli.core.inner_game import load_game
from bailli.core.public import Game, inner_game
from bailli.core.shipped import shipped_games

DEFAULTS = {"game": "", "variants": "", "players": 0, "seats": "", "options": "", "fingerprint": ""}

# OpenSpiel loads the game again for each state that it reads back, and the files may have changed or gone by then.
_in_use: WeakValueDictionary[frozenset[tuple[str, Any]], Game] = WeakValueDictionary()


def parameters_of(game: Game) -> dict[str, Any]:
    names = {path: name for name, path in shipped_games().items()}
    inner = inner_game(game)
    paths = inner.rulebook.absolute_paths
    first, *variants = (names.get(path, path) for path in paths)
    is_unnamed = game.seats == tuple(f"p{seat}" for seat in range(1, game.players + 1))
    parameters = {
        "game": _joined([first]),
        "variants": _joined(variants),
        "players": game.players,
        "seats": "" if is_unnamed else _joined(game.seats),
        "options": _joined(f"{name}:{value}" for name, value in inner.written_options.items()),
        # The letter keeps it from being read as a number.
        "fingerprint": "" if names.keys() >= set(paths) else _joined([f"x{inner.rules.fingerprint}"]),
    }
    _in_use[frozenset(parameters.items())] = game
    return {name: value for name, value in parameters.items() if value}


def game_of(parameters: Mapping[str, Any]) -> Game:
    given: dict[str, Any] = {name: parameters.get(name, default) for name, default in DEFAULTS.items()}
    if known := _in_use.get(frozenset(given.items())):
        return known
    if not given["game"]:
        raise ValueError("say which game to load, as in bailli(game=NAME)")
    seats = _split(given["seats"])
    if seats and given["players"] not in (0, len(seats)):
        raise ValueError(f"there are {given['players']} players, but names for {len(seats)}")
    options = {name: value for name, _, value in (option.partition(":") for option in _split(given["options"]))}
    game = load_game(_decoded(given["game"]), seats or given["players"] or None, options, _split(given["variants"]))
    if given["fingerprint"] and _decoded(given["fingerprint"]) != f"x{game.rules.fingerprint}":
        raise ValueError(f"the rules of {game.name} have changed since this was saved, so its action ids may be wrong")
    return public_game(game)


def _joined(values: Iterable[str]) -> str:
    return "+".join(quote(os.fsencode(value), safe="/:") for value in values)


def _decoded(value: str) -> str:
    return unquote(value, errors="surrogateescape")


def _split(text: str) -> list[str]:
    return [_decoded(value) for value in text.split("+") if value]
