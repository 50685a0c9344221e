"""Learn about a game by playing it: the deep check, and simulations with their statistics."""
