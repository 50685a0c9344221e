"""Advance a game for a table: by listed moves only, and with chance that nobody can foresee."""

import secrets
from dataclasses import replace

from bailli.bots.seated import SeatedBot
from bailli.core import saves
from bailli.core.history import Link, Moved
from bailli.core.inner_game import InnerGame
from bailli.core.inner_state import InnerState
from bailli.core.playthroughs.runner import Runner
from bailli.core.playthroughs.script import Scenario, read_script
from dsl.diagnostics import Code, Diagnostic, Faulty
from dsl.source import Memory
from dsl.syntax.script_tree import Play
from interpreter import chance

FILE = "<playthrough>"


def scenarios(text: str) -> list[Scenario]:
    return read_script(FILE, Memory({FILE: text}))


def run(game: InnerGame, scenario: Scenario) -> tuple[InnerState, list[Diagnostic]]:
    """Run a scenario as far as it goes. Also gives the faults that stopped it."""
    if scenario.header.manual_chance:
        # A script may leave a draw out, and its seed is no secret.
        scenario = replace(scenario, header=replace(scenario.header, seed=secrets.randbits(64)))
    runner = Runner(game, scenario, SeatedBot, traced=False)
    try:
        state, problems = runner.run(), []
    except Faulty as error:
        if runner.state is None:
            raise
        state, problems = runner.state, list(error.diagnostics)
    state.seed = 0
    state.run_on()
    return state, problems


def again(state: InnerState, game: InnerGame) -> tuple[InnerState, list[Diagnostic]]:
    """Replay the same moves under other rules, as far as they fit. Also gives the faults that stopped them.

    No chance move is ever added.
    """
    script = scenarios(saves.as_scenario(state.dump()))[0]
    replayed, problems = run(game, script)
    lines = (step for step in script.steps if isinstance(step, Play))
    stored = (entry for entry in state.history.entries() if isinstance(entry, Moved))
    at, waiting = script.span, zip(lines, stored, strict=True)
    for link in reversed([*replayed.history.backwards()]):
        if isinstance(link.entry, Moved):
            line, move = next(waiting, (None, None))
            at = line.span if line else at
            if move is None or move.seat != link.entry.seat:
                replayed = replayed.back_to(link.length - 1)
                break
    else:
        if problems or not replayed.position.waits_for_chance:
            return replayed, problems
    message = "here the new rules call for chance, such as a roll or a draw, that this game did not have"
    return replayed, [Diagnostic(at, Code.RULES_CHANGED, message).quoting(script.texts)]


def play_listed(state: InnerState, text: str) -> bool:
    """Play a move only if it is written exactly as listed. Other text could be an expression that reads a secret."""
    move = next((move for move in state.moves() if str(move) == text), None)
    if move:
        state.play(move)
    return move is not None


def settle(state: InnerState, seed: int | None = None) -> list[str]:
    """Make the chance moves that are due, and give their texts. With a seed, they are those of any game that has it."""
    texts: list[str] = []
    while (position := state.position).waits_for_chance:
        with state.running():
            state.game.machine.check_chance_run(position, len(texts))
        count = len(position.moves)
        index = secrets.randbelow(count) if seed is None else chance.outcome(seed, state.history.chance_moves, count)
        move = state.game.notation.move(position, position.moves[index])
        state.play(move)
        texts.append(str(move))
    return texts


def stops(state: InnerState) -> list[Link]:
    """The timeline: each point at which a player decided, then the present. Chance has no stop, as it may be secret."""
    links = state.history.backwards()
    decided = [link.earlier for link in links if isinstance(link.entry, Moved) and link.entry.seat and link.earlier]
    return [*reversed(decided), state.history]
