"""Learn any game by self-play. docs/architecture.md has the plan of this package."""

WIDTH = 64
"""Of every vector in the network."""
