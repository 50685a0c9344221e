"""Play many games with bots, and say what they show about a game's balance."""
