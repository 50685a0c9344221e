"""What helps a designer to write rules: a first draft, the differences between two games, and exported sheets."""
