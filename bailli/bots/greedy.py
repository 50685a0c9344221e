"""The bot that looks one move ahead."""

from bailli.bots.turn import Turn
from bailli.game import Game
from bailli.moves import Move
from interpreter.chance import Picker


class GreedyBot:
    def __init__(self, game: Game, seed: int) -> None:
        self._machine, self._picker = game._machine, Picker(seed)

    def choose(self, turn: Turn) -> Move:
        moves, position, rules = turn.moves, turn._state._position, self._machine.rules
        if (
            any(site.secret for site in position.program.catalogue.sites)
            or any(storage.secrecy != "public" for storage in rules.storages)
            or any(resource.private for resource in rules.resources)
        ):
            return moves[self._picker.pick(len(moves))]
        leads = []
        for code in position.moves:
            scores, _ = self._machine.results(self._machine.play(position, code))
            leads.append(scores[turn.seat] * len(scores) - sum(scores))
        best = [move for move, lead in zip(moves, leads, strict=True) if lead == max(leads)]
        return best[self._picker.pick(len(best))]
