"""Solve Kuhn poker with OpenSpiel's CFR+. It needs the extra `openspiel`.

The first player is known to lose 1/18 of a chip a hand. It prints:

    12 information states
    value for the first player: -0.056
"""

from open_spiel.python.algorithms import cfr, expected_game_score

import bailli
from bailli.adapters.openspiel import wrap

game = wrap(bailli.load("kuhn_poker"), rewards="score", score_range=(-2, 2), score_sum=0)
solver = cfr.CFRPlusSolver(game)
for _ in range(60):
    solver.evaluate_and_update_policy()

policy = solver.average_policy()
values = expected_game_score.policy_value(game.new_initial_state(), [policy, policy])
print(f"{len(policy.state_lookup)} information states")
print(f"value for the first player: {values[0]:.3f}")
