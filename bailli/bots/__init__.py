"""Players for any game. `make` builds one, and `decide` asks it for a move without showing it a secret."""

from bailli.bots.specs import make
from bailli.bots.turn import Bot, Turn, decide

__all__ = ["Bot", "Turn", "decide", "make"]
