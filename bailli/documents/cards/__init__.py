"""The cards, tiles and boards of a game, to cut out or to take into Tabletop Simulator."""
