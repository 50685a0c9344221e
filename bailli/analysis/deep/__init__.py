"""Find a game's faults by playing it."""
