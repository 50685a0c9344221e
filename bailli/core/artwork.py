"""What the table can draw, by the hint of `looks:` that names it. A test holds these to the page's own files."""

ARTWORK = {
    "shape": "disc ring block figure hut pillar banner patch star".split(),
    "picture": (
        "arch balloon barn boat cart cave cottage crane crops dome fort hall kiln logs manor mill "
        "plinth rocks spire stall tent tower trees viaduct wall"
    ).split(),
}
