"""The games that come with bailli."""

import functools
import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path, PurePath
from typing import NamedTuple

from dsl.diagnostics import Report
from dsl.finder import SUFFIX, Finder
from dsl.source import Disk, Texts, shared_parts
from dsl.syntax import tree
from dsl.syntax.parser import parse_rules

SHIPPED = "<shipped>/"
"""In a save, the folder of the shipped games."""


def games_folder() -> Path:
    """Inside the package once installed; beside it in a checkout."""
    package = Path(__file__).resolve().parents[1]
    return package / "games" if (package / "games").is_dir() else package.parent / "games"


def shipped_paths() -> list[Path]:
    """Of all their rule files. Hidden ones are an editor's locks and drafts."""
    return list(games_folder().glob(f"*/[!.]*{SUFFIX}"))


def games_among(files: Mapping[str, str]) -> dict[str, str]:
    """The path of each game and variant, by name. The other rule files are parts that they include."""
    return {
        stem: path
        for stem, path in sorted((Path(path).stem, path) for path in files if path.endswith(SUFFIX))
        if re.search(rf"^(game|variant) {re.escape(stem)}\b", files[path], re.MULTILINE)
    }


@functools.cache
def shipped_games() -> dict[str, str]:
    return games_among({str(path): path.read_text(encoding="utf-8") for path in shipped_paths()})


class Listing(NamedTuple):
    name: str
    title: str
    fewest_players: int
    most_players: int


def listing_of(name: str) -> Listing:
    """From the header lines alone, since checking every shipped game would take seconds."""
    text = Path(shipped_games()[name]).read_text(encoding="utf-8")
    lines = re.findall(r"^(?:(?:game|variant) .*|(?:change )?players .*)$", text, re.MULTILINE)
    nodes = list(parse_rules("\n".join(lines), name, Report(Texts())).walk())
    header = next(node for node in nodes if isinstance(node, tree.Header))
    counts = [(node.fewest, node.most) for node in nodes if isinstance(node, tree.Players)]
    return Listing(
        name, (header.title or header.name).text, *(counts[0] if counts else listing_of(header.bases[0].text)[2:])
    )


def title_of(name: str, language: str) -> str:
    """Its label, if it has one. Like `listing_of`, this reads no more than it must."""
    label = re.compile(rf'^labels {re.escape(language)}:\n(?:(?:[ #].*)?\n)*?  {name} = "([^"]*)"', re.MULTILINE)
    texts = (path.read_text(encoding="utf-8") for path in Path(shipped_games()[name]).parent.glob(f"[!.]*{SUFFIX}"))
    return next((found[1] for text in texts if (found := label.search(text))), None) or listing_of(name).title


def disk_finder() -> Finder:
    return Finder(Disk(), shipped_games())


def portable_names(paths: Iterable[str], shipped: Mapping[str, str]) -> dict[str, str]:
    """A name for each file that is the same on every machine.

    The user's files are named relative to the deepest folder that holds them all.
    """
    places = {path: PurePath(os.path.abspath(path)) for path in paths}
    names = {}
    if shipped:
        games = PurePath(os.path.abspath(next(iter(shipped.values())))).parent.parent
        inside = {path: place.relative_to(games) for path, place in places.items() if place.is_relative_to(games)}
        names = {path: SHIPPED + place.as_posix() for path, place in inside.items()}
    own = {path: place.parts for path, place in places.items() if path not in names}
    shared = shared_parts([parts[:-1] for parts in own.values()])
    # Files on two drives share nothing, so each drive's letter becomes a folder.
    return names | {path: re.sub(r":?[/\\]+", "/", "/".join(parts[shared:])).lstrip("/") for path, parts in own.items()}
