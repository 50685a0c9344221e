"""Read a folder of saved games, for a study that only counts them."""

import os
from collections import Counter
from dataclasses import replace
from pathlib import Path

from bailli.analysis.simulation.plan import LeftOut, Plan, Playtest, Version
from bailli.bots.learning.mechanics import of_rules
from bailli.bots.seated import SeatedBot
from bailli.core.history import Moved
from bailli.core.inner_game import InnerGame
from bailli.core.inner_state import InnerState
from bailli.core.playthroughs.restore import read_save, resumed
from bailli.core.rulebook import typed_setting
from dsl.diagnostics import Code, Faulty, counted, fault, listing
from dsl.source import Disk, Span


def plan_of_saves(plan: Plan, folder: str, *, keeps_setup: bool) -> Plan:
    """Games with other players or options would blur the figures. Unless it `keeps_setup`, the study takes the
    commonest among the saves. Raises `Faulty` if no game is left."""
    (version,), states, left_out = plan.versions, dict[str, InnerState](), list[LeftOut]()
    if not os.path.isdir(folder):
        raise fault(Span(folder), Code.UNREADABLE, f"{folder} is not a folder", "give the folder that holds the saves")
    for path in sorted(str(path) for path in Path(folder).rglob("*") if path.suffix.lower() == ".play"):
        try:
            states[path] = _restored(path, version.game)
        except Faulty as error:
            first = error.diagnostics[-1]
            left_out.append(LeftOut(path, f"line {first.span.line}: {first.message}"))
    game = version.game
    if states and not keeps_setup:
        players, options = Counter(_setup(state.game) for state in states.values()).most_common(1)[0][0]
        game = InnerGame(game.rulebook, players, [typed_setting(*each) for each in options], backend=game.backend)
    playtests, originals = [], dict[str, str]()
    for path, state in states.items():
        if (original := originals.setdefault(state.dump(), path)) != path:
            left_out.append(LeftOut(path, f"it is a copy of {original}"))
        elif _setup(state.game) == _setup(game):
            playtests.append(Playtest(path, tuple(each for each in state.history.entries() if isinstance(each, Moved))))
        else:
            options_differ = state.game.players == game.players
            left_out.append(
                LeftOut(
                    path,
                    "it has other options" if options_differ else f"it has {counted(state.game.players, 'player')}",
                )
            )
    if not playtests:
        hint = (
            listing([f"{each.file}: {each.reason}" for each in left_out], most=3)
            if left_out
            else "a save's name ends in .play"
        )
        raise fault(
            Span(folder), Code.UNREADABLE, f"{folder} holds no saved game of {game.name} that can be counted", hint
        )
    plan = replace(plan, versions=(Version(version.name, game),), bots=("their players",), occupants=True)
    return replace(plan, games=len(playtests), playtests=tuple(playtests), left_out=tuple(sorted(left_out, key=str)))


def _setup(game: InnerGame) -> tuple[int, tuple[tuple[str, str], ...]]:
    return game.players, tuple(game.written_options.items())


def _restored(path: str, game: InnerGame) -> InnerState:
    saved = read_save(path, Disk())
    state = resumed(saved, game, SeatedBot)
    if (
        state.opening.phase
        or state.opening.givens
        or not all(isinstance(each, Moved) for each in state.history.entries())
    ):
        raise fault(saved.span, Code.SCRIPT, "it is a scenario that sets a position, and not a whole game")
    if of_rules(state.game.rules) != of_rules(game.rules):
        raise fault(saved.span, Code.RULES_CHANGED, "it was played with other rules")
    return state
