"""Put together the files of a site."""

import base64
import hashlib
import json
import os
import posixpath
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from importlib import resources
from pathlib import Path

from bailli.bots.learning import shelf
from bailli.core import templates
from bailli.core.inner_game import InnerGame
from bailli.core.playthroughs.script import read_script
from bailli.core.rulebook import Rulebook
from bailli.core.shipped import disk_finder
from bailli.scene.palette import picture_key
from bailli.site import runtime
from bailli.site.edition import Edition
from dsl import limits, pictures
from dsl.diagnostics import Faulty
from dsl.sheets.delimited import SUFFIXES
from dsl.source import Disk, Unreadable
from interpreter.catalogue import catalogue_for, languages

_PAGE_FILES = (("bailli.web", "static"), ("bailli.scene", "artwork"), ("bailli.site", "static"))


def site_files(
    game: InnerGame, players: int | None, options: Mapping[str, str], pyodide: str | None, *, has_editor: bool
) -> dict[str, bytes]:
    """By name, with the first page last. `pyodide` is a folder to copy. Raises `Faulty` if a part is missing."""
    copied, platform = runtime.pyodide_files(pyodide) if pyodide is not None else ({}, runtime.Platform())
    book, bot = game.rulebook, _trained_bot(game)
    rule_files, scenarios = _rule_files(book, has_editor=has_editor), dict(_scenarios(book)) if has_editor else {}
    edition = Edition(
        name=game.name,
        digest=hashlib.sha256(json.dumps([rule_files, scenarios]).encode()).hexdigest()[:16],
        paths=[book.names[path] for path in book.paths],
        files=rule_files,
        shipped={name: book.names[path] for name, path in book.shipped.items() if path in book.names},
        players=players,
        options=dict(options),
        scenarios=scenarios,
        has_editor=has_editor,
        has_trained_bot=bot is not None,
    )
    files = {f"pyodide/{name}": data for name, data in copied.items()}
    archives = runtime.archives(platform, has_trained_bot=bot is not None)
    files |= {f"python/{name}": data for name, data in archives.items()}
    files |= {"python/trained.bot": bot} if bot else {}
    files |= {f"page/{name}": data for name, data in _page_files()}
    shown = {}
    for name, data in _pictures(book).items():
        key, suffix = f"own/{picture_key(posixpath.join('/', name))}", Path(name).suffix.lower()
        # As a file of its own, an SVG could be opened as a page, and then its scripts would run.
        is_inline = suffix == ".svg"
        address = f"data:image/svg+xml;base64,{base64.b64encode(data).decode()}" if is_inline else key + suffix
        files |= {} if is_inline else {address: data}
        shown[key] = {"name": name, "address": address}
    manifest = {
        "edition": edition.model_dump(),
        "pyodide": "pyodide/" if copied else runtime.PYODIDE_ADDRESS,
        "pictures": shown,
        "phrases": {code: catalogue_for(code).translations() for code in languages()},
    }
    page = templates.render(__package__, "index.html.jinja", title=game.title)
    return files | {"game.json": json.dumps(manifest).encode(), "index.html": page.encode()}


def _rule_files(book: Rulebook, *, has_editor: bool) -> dict[str, str]:
    """A sheet gives only the cells that the rules read, as in a save. But an editor gets a CSV file whole."""
    texts = book.rules.texts
    whole = {path for path in texts.grids if has_editor and path.lower().endswith(tuple(SUFFIXES))}
    files = {path: text for path, text in texts.files.items() if path not in texts.grids or path in whole}
    files |= {name: cells for name, cells in texts.extracts.items() if name.rpartition(" [")[0] not in whole}
    return {book.names[path]: text for path, text in files.items()}


def _scenarios(book: Rulebook) -> Iterator[tuple[str, str]]:
    """Those beside the top rule file, or in `scenarios/`."""
    top = book.paths[-1]
    folder = Path(top).parent
    for path in sorted([*folder.glob("[!.]*.play"), *folder.glob("scenarios/**/[!.]*.play")]):
        with suppress(Unreadable):
            text = Disk().read(str(path), limits.SCRIPT_BYTES)
            names_it = re.search(rf"^ *game .*\b{re.escape(Path(top).stem)}\b", text, re.MULTILINE)
            if names_it and not _is_for_something_else(str(path), book):
                yield posixpath.join(posixpath.dirname(book.names[top]), path.relative_to(folder).as_posix()), text


def _is_for_something_else(path: str, book: Rulebook) -> bool:
    """Whether it is a save, or is for other rules. One with a fault is kept, so that the editor shows the fault."""
    finder = disk_finder()
    try:
        headers = [scenario.header for scenario in read_script(path, finder.provider)]
        named = {os.path.realpath(finder.written(each)) for h in headers if h.game for each in h.game.references}
    except Faulty:
        return False
    known = {os.path.realpath(file) for file in book.rules.texts.files}
    return os.path.realpath(book.paths[-1]) not in named or not named <= known or any(h.fingerprint for h in headers)


def _pictures(book: Rulebook) -> dict[str, bytes]:
    """By the path that the rules give each in the browser."""
    found = {}
    for named in pictures.named_in(book.rules):
        folder = posixpath.dirname(book.names[named.span.file])
        if (name := posixpath.normpath(posixpath.join(folder, named.text.replace("\\", "/")))) not in found:
            with suppress(Unreadable):
                found[name] = pictures.read(pictures.path_of(named), book.rules)
    return found


def _trained_bot(game: InnerGame) -> bytes | None:
    if not any(shelf.relatives(game)):
        return None
    from bailli.bots.learning import supply  # noqa: PLC0415 (NumPy and numba are slow to import)

    return trained.data if (trained := supply.to_start_from(game)) else None


def _page_files() -> Iterator[tuple[str, bytes]]:
    for package, name in _PAGE_FILES:
        folder = Path(str(resources.files(package)), name)
        for path in sorted(folder.rglob("[!.]*")):
            if path.suffix in (".js", ".css", ".svg", ".txt"):
                yield path.relative_to(folder).as_posix(), path.read_bytes()
