"""From text to a checked game: syntax, names and types, constants and boards. Not public."""
