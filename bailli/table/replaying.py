"""Advance a game for a table: by listed moves only, and with chance that nobody can foresee."""

import secrets
from dataclasses import replace

from bailli.game import Game
from bailli.history import Link, Moved
from bailli.playthroughs.runner import Runner
from bailli.playthroughs.script import Scenario, read_script
from bailli.state import State
from dsl.diagnostics import Diagnostic, Faulty
from dsl.source import Memory

FILE = "<playthrough>"


def scenarios(text: str) -> list[Scenario]:
    return read_script(FILE, Memory({FILE: text}))


def run(game: Game, scenario: Scenario) -> tuple[State, list[Diagnostic]]:
    """As far as it goes, with what stopped it."""
    if scenario.header.manual_chance:
        # Changed rules may ask for a draw that the script does not give.
        scenario = replace(scenario, header=replace(scenario.header, seed=secrets.randbits(64)))
    runner = Runner(game, scenario, traced=False)
    try:
        state, problems = runner.run(), []
    except Faulty as error:
        if runner.state is None:
            raise
        state, problems = runner.state, list(error.diagnostics)
    state._seed = 0
    state._run_on()
    return state, problems


def play_listed(state: State, text: str) -> bool:
    """Any other text is refused unread: as an expression, it could ask about a secret."""
    move = next((move for move in state.moves() if str(move) == text), None)
    if move:
        state.play(move)
    return move is not None


def settle(state: State) -> list[str]:
    """Make the chance moves that are due, and give their texts."""
    texts: list[str] = []
    while (position := state._position).waits_for_chance:
        with state._running():
            state.game._machine.check_chance_run(position, len(texts))
        move = state.game._notation.move(position, secrets.choice(position.moves))
        state.play(move)
        texts.append(str(move))
    return texts


def stops(state: State) -> list[Link]:
    """The timeline: each point at which a player decided, then the present. Chance has no stop, as it may be secret."""
    links = state._history.backwards()
    decided = [link.earlier for link in links if isinstance(link.entry, Moved) and link.entry.seat and link.earlier]
    return [*reversed(decided), state._history]


def back_to(state: State, length: int) -> State:
    """A copy of the state as it was when its history had this length."""
    earlier = state.copy()
    if length != state._history.length:
        earlier._history = next(link for link in state._history.backwards() if link.length == length)
        earlier._position = earlier._history.position(state.game._machine)
    return earlier
