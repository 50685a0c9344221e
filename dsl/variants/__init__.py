"""Lay variants over a game, tree to tree. Every node keeps its own file and line."""
