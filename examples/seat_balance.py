"""Ask whether the first seat has an edge, from random games.

Exact odds for tic-tac-toe under random play are 58.5% and 28.8%. It prints:

    tic_tac_toe: p1 wins 5...%, p2 wins 2...%
    hamlet: p1 wins ...%, p2 wins ...%
"""

import bailli

GAMES = 10_000

for name in ("tic_tac_toe", "hamlet"):
    game = bailli.load(name, players=2, backend="python")  # These games are too small to repay native code.
    played = game.playouts(GAMES, seed=1)
    shares = (f"{seat} wins {wins / played.games:.1%}" for seat, wins in zip(game.seats, played.wins, strict=True))
    print(f"{name}: {', '.join(shares)}")
