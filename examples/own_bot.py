"""A bot of your own: it tries each move in many worlds that its seat thinks possible, and plays on at random.

With this folder on PYTHONPATH, `bots.make` knows it as `own_bot:Sampler` or `own_bot:Sampler:worlds=50`.

It prints:

    With the jack against a bet: fold
    With the king against a bet: call
"""

import random

import bailli
from bailli import bots


class Sampler:
    def __init__(self, game: bailli.Game, seed: int, worlds: int = 20) -> None:
        self.random, self.worlds = random.Random(seed), worlds

    def choose(self, turn: bots.Turn) -> bailli.Move:
        totals = dict.fromkeys(turn.moves, 0)
        for _ in range(self.worlds):
            world = turn.sample(self.random.getrandbits(64))
            if world is None:
                continue
            for move in totals:
                totals[move] += self.final_scores(world.copy(), move)[turn.seat]
        return max(totals, key=lambda move: totals[move])

    def final_scores(self, state: bailli.State, move: bailli.Move) -> list[int]:
        state.play(move)
        while not state.is_over:
            state.play(self.random.choice(state.moves()))
        return state.scores()


if __name__ == "__main__":
    game = bailli.load("kuhn_poker")
    for card in ("jack", "king"):
        state = game.start(chance="manual")
        for move in ("draw queen", f"draw {card}", "bet"):
            state.play(move)
        print(f"With the {card} against a bet: {bots.decide(Sampler(game, seed=1), state)}")
