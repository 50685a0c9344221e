"""Put together the rules that a game was saved under, from the files that it carries and the kept editions.

Nothing here reads a path that a save names: a stranger's save reaches only its own text and the shipped games.
"""

import functools
import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import product

from bailli.core.editions import Edition, carried_files, editions
from bailli.core.playthroughs.script import Scenario
from bailli.core.rulebook import Rulebook
from bailli.core.shipped import SHIPPED
from dsl.diagnostics import Code, Faulty, fault
from dsl.finder import Finder
from dsl.source import Stored
from dsl.syntax import tree

# The folder in which diagnostics place the carried files.
_SAVE = "<saved game>"

Files = tuple[tuple[str, str], ...]


def played_with(scenario: Scenario, current: Rulebook | None) -> Rulebook | None:
    """None for a scenario that is no save, or a save whose rules are lost. Raises `Faulty` for a damaged one.

    The `current` rules are preferred if they are the same, since their files are real and their labels are newer.
    """
    header = scenario.header
    if not header.fingerprint or not header.game:
        return None
    digest, references = header.fingerprint.digest, header.game.references
    is_current = current is not None and current.rules.fingerprint == digest
    if current and is_current and (not header.files or header.files == carried_files(current)):
        return current
    if not header.files and any(isinstance(reference, tree.Text) for reference in references):
        return current and earlier_edition(current, digest)
    try:
        book = _from_carried(tuple(header.files.items()), references, digest)
    except Faulty as error:
        if not header.files:
            return None
        raise error.quoting(scenario.texts) from None
    if header.files and not book:
        message = "the files that this save carries are not those that it was played with"
        hint = "it has been edited, or it needs a later bailli; `--current-rules` replays it under your files"
        raise fault(header.fingerprint.span, Code.RULES_CHANGED, message, hint).quoting(scenario.texts)
    return current if is_current else book


def earlier_edition(current: Rulebook, digest: str) -> Rulebook | None:
    """The same files of the user's, with the edition of the shipped games and of sheets that gives this fingerprint."""
    names = current.names
    own = tuple(item for item in current.rules.texts.files.items() if not names[item[0]].startswith(SHIPPED))
    for edition, plain_sheets in product(editions(), (False, True) if current.rules.texts.grids else (False,)):
        in_edition = dict(zip(edition.texts, edition.files, strict=True))
        with suppress(Faulty):
            book = _read(tuple(in_edition.get(names[path], path) for path in current.paths), own, edition, plain_sheets)
            if book.rules.fingerprint == digest:
                return book
    return None


def _from_carried(files: Files, references: Sequence[tree.Name | tree.Text], digest: str) -> Rulebook | None:
    """Raises `Faulty` if the files make sense with no edition."""
    shipped = tuple(item for item in files if item[0].startswith(SHIPPED))
    own = tuple((os.path.normpath(f"{_SAVE}/{name}"), text) for name, text in files if not name.startswith(SHIPPED))
    candidates, faults = [_carried_edition(shipped)] if shipped else editions(), []
    # A game of the first release that is saved again still has its sheets read in the old way.
    readings = list(product(candidates, (False, True) if any(name.endswith("]") for name, _ in own) else (False,)))
    for edition, plain_sheets in readings:
        try:
            book = _read(_paths(references, dict(own), edition), own, edition, plain_sheets)
        except Faulty as error:
            faults.append(error)
            continue
        if book.rules.fingerprint == digest:
            # Saved again, it goes on naming the files where they were.
            return replace(book, absolute_paths=tuple(map(_as_written, references, book.paths)))
    if faults and len(faults) == len(readings):
        raise faults[-1]
    return None


def _as_written(reference: tree.Name | tree.Text, path: str) -> str:
    return reference.text if isinstance(reference, tree.Text) else path


def _paths(references: Sequence[tree.Name | tree.Text], own: Mapping[str, str], edition: Edition) -> tuple[str, ...]:
    stored, paths = Stored({**own, **edition.files}), []
    for reference in references:
        is_path = isinstance(reference, tree.Text)
        path = stored.locate(reference.text, os.path.join(_SAVE, "")) if is_path else edition.games.get(reference.text)
        if not path or not stored.exists(path):
            message = f"this save does not carry {reference.text}"
            raise fault(reference.span, Code.RULES_CHANGED, message, "it has been edited, or it needs a later bailli")
        paths.append(path)
    return tuple(paths)


@functools.lru_cache(maxsize=8)
def _carried_edition(files: Files) -> Edition:
    return Edition(os.path.join(_SAVE, SHIPPED), dict(files))


@functools.lru_cache(maxsize=8)
def _read(paths: tuple[str, ...], own: Files, edition: Edition, plain_sheets: bool) -> Rulebook:
    return Rulebook.read(paths, Finder(Stored(dict(own) | edition.files), edition.games), plain_sheets=plain_sheets)
