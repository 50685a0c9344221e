"""What can be drawn, by the hint of `looks:` that names it. A test holds these to the drawings themselves."""

# Width and height, in millimetres.
CARD_SIZES = {"poker": (63, 88), "mini": (41, 63), "square": (50, 50)}

ARTWORK = {
    "size": list(CARD_SIZES),
    "shape": "disc ring block figure hut pillar banner patch star".split(),
    "picture": (
        "arch balloon barn boat cart cave cottage crane crops dome fort hall kiln logs manor mill "
        "plinth rocks spire stall tent tower trees viaduct wall"
    ).split(),
}
