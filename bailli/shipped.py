"""The games that come with bailli."""

import functools
import re
from pathlib import Path

from dsl.finding import SUFFIX, Finder
from dsl.source import Disk


def games_folder() -> Path:
    """Inside the package once installed; beside it in a checkout."""
    package = Path(__file__).resolve().parent
    return package / "games" if (package / "games").is_dir() else package.parent / "games"


@functools.cache
def shipped_games() -> dict[str, str]:
    """The path of each game and variant, by name. The other rule files are parts that they include."""
    return {
        path.stem: str(path)
        for path in sorted(games_folder().glob(f"*/*{SUFFIX}"), key=lambda path: path.stem)
        if re.search(rf"^(game|variant) {path.stem}\b", path.read_text(encoding="utf-8"), re.MULTILINE)
    }


def disk_finder() -> Finder:
    return Finder(Disk(), shipped_games())
