"""Search a small game to its end. The search knows no game, but suits only those with no chance and no secrets.

After crosses in a corner, only the centre saves noughts. It prints:

    mark b1: loses
    mark c1: loses
    mark a2: loses
    mark b2: draws
    mark c2: loses
    mark a3: loses
    mark b3: loses
    mark c3: loses
"""

import bailli

WIN, DRAW, LOSS = 1, 0, -1


def outcome(state: bailli.State, move: bailli.Move) -> int:
    """For the one of two players who makes this move, if both play perfectly afterwards."""
    seat, after = state.to_move, state.copy()
    after.play(move)
    if after.is_over:
        ranks = after.ranks()
        return ranks[1 - seat] - ranks[seat]
    best = LOSS
    for reply in after.moves():
        best = max(best, outcome(after, reply))
        if best == WIN:
            break
    return best if after.to_move == seat else -best


state = bailli.load("tic_tac_toe").start()
state.play("mark a1")
verdicts = {WIN: "wins", DRAW: "draws", LOSS: "loses"}
for move in state.moves():
    print(f"{move}: {verdicts[outcome(state, move)]}")
