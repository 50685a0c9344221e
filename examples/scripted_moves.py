"""Play moves by their text, ask why one is refused, take one back, and save the game.

It prints:

    place road[5]: nothing stands on road[5]
    red has 2 coins
    after undo, 3
    restored with green to move
"""

import bailli

game = bailli.load("hamlet", players=["red", "green"])
state = game.start(seed=7)

try:
    state.play("place road[5]")
except bailli.IllegalMove as refusal:
    print(f"{refusal.move}: {refusal.reason}")

state.play("place site_of(forest)")
print(f"red has {state.evaluate('red.coins')} coins")
saved = state.dump()

state.undo()
print(f"after undo, {state.evaluate('red.coins')}")

restored = game.restore(saved)
print(f"restored with {game.seats[restored.to_move]} to move")
