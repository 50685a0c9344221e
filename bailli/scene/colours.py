"""The colours of what has none in `looks`."""

# Okabe and Ito's colours, then Tol's, which stay apart under colour blindness. A piece also bears its owner's initial.
SEATS = "#0072b2 #d55e00 #009e73 #f0e442 #cc79a7 #222222 #56b4e9 #e69f00 #882255 #dddddd".split()
# For what has no colour of its own: paler, so that it is not taken for a player's.
PALE = "#d9b45b #a9c48a #c99a86 #9db6cc #c3a8cf #b8b2a4 #8fc7bd #e3a9b4".split()
# For what lies along the sides of tiles, where colours meet and must stay apart.
GROUNDS = "#8fbf6a #f6efdc #b5654a #6fb0d2 #e5c270 #8d7bb8 #5f6b63 #e3a9b4".split()
BACKS = "#3d5a80 #8c3b3b #3f6b4a #5a3566 #8a5a2b #44505c".split()
BY_NAME = {
    name: colour
    for names, colour in {
        "red rouge": "#d9453a",
        "blue bleu bleue": "#3f7fd0",
        "green vert verte": "#3f9e58",
        "yellow jaune": "#f2d038",
        "black noir noire": "#33302c",
        "white blanc blanche": "#fbfaf5",
        "orange": "#ee8c2c",
        "purple violet violette": "#8d58b5",
        "pink rose": "#f2a2c0",
        "brown marron brun brune": "#8a5a34",
        "grey gray gris grise": "#9a9a9a",
    }.items()
    for name in names.split()
}


def nth(palette: list[str], index: int) -> str:
    return palette[index % len(palette)]
