"""Learn tic-tac-toe against a random player, through PettingZoo. It needs the extra `pettingzoo`.

A random first player wins 58% of games. This one averages the rewards that followed each of its moves. It prints:

    after 2000 games, player_0 wins 8...%
"""

import random
from collections import defaultdict

import bailli
from bailli.adapters.pettingzoo import env

LESSONS, TRIALS = 2000, 200

table = env(bailli.load("tic_tac_toe"))
generator = random.Random(1)
totals, visits = defaultdict(float), defaultdict(int)


def play(exploring):
    """One game, in which player_0 moves at random with this probability. Gives its reward."""
    table.reset()
    choices = []
    for agent in table.agent_iter():
        seen, reward, terminated, truncated, _ = table.last()
        if terminated or truncated:
            if agent == "player_0":
                result = reward
            table.step(None)
            continue
        board, legal = seen["observation"].tobytes(), seen["action_mask"].nonzero()[0]
        action = generator.choice(legal)
        if agent == "player_0":
            if generator.random() >= exploring:
                action = max(legal, key=lambda option: totals[board, option] / (1 + visits[board, option]))
            choices.append((board, action))
        table.step(action)
    for choice in choices:
        totals[choice] += result
        visits[choice] += 1
    return result


for _ in range(LESSONS):
    play(exploring=0.1)
wins = sum(play(exploring=0) == 1 for _ in range(TRIALS))
print(f"after {LESSONS} games, player_0 wins {wins / TRIALS:.0%}")
