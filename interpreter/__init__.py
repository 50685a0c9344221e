"""From a checked game to moves: layout, lowering, back ends and the machine that runs them. Not public."""
