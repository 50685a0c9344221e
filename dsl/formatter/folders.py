"""Find the rule files and playthroughs under a folder."""

import os
from collections.abc import Iterator

SUFFIXES = (".rules", ".play")


def source_files(folder: str) -> Iterator[str]:
    """In the order of their names. What is hidden is left out, and so are links, which may lead anywhere."""
    for place, folders, files in os.walk(folder):
        folders[:] = sorted(name for name in folders if name[0] != "." and name != "node_modules")
        for name in sorted(files):
            path = os.path.normpath(os.path.join(place, name))
            if name[0] != "." and name.lower().endswith(SUFFIXES) and not os.path.islink(path):
                yield path
