"""Write the scenario that reproduces a finding. It follows the rule files, so it passes once they are mended."""

import contextlib
import os
from itertools import count
from pathlib import Path

from bailli.analysis.deep.referee import Finding
from bailli.core.errors import PlayError
from bailli.core.files import draft_in
from bailli.core.inner_state import InnerState
from bailli.core.saves import as_scenario
from dsl.diagnostics import Code, fault
from dsl.source import Span, printable

_NAMES = {Code.DEAD_END: "dead_end", Code.INVARIANT: "invariant", Code.ENDLESS: "endless", Code.LIMIT: "limit"}
_LONGEST_STEM = 40


def save(finding: Finding, folder: Path) -> Path:
    """Under a name that is free, or that holds this very text already. Raises `Faulty` if it cannot."""
    data, diagnostic = _text(finding).encode(), finding.diagnostic
    stem = f"{finding.game.name[:_LONGEST_STEM]}_{_NAMES.get(diagnostic.code, 'error')}"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with draft_in(folder) as draft:
            with draft.open("xb") as file:
                file.write(data)
            paths = (folder / (f"{stem}.play" if n == 1 else f"{stem}_{n}.play") for n in count(1))
            return next(path for path in paths if _holds(path, data) or _claim(path, draft))
    except OSError as error:
        message = f"cannot write a playthrough in {folder}: {(error.strerror or 'the system refused').lower()}"
        raise fault(Span(str(folder)), Code.UNWRITABLE, message, "name another folder with `--out`") from None


def _holds(path: Path, data: bytes) -> bool:
    with contextlib.suppress(OSError):
        return path.is_file() and path.stat().st_size == len(data) and path.read_bytes() == data
    return False


def _claim(path: Path, draft: Path) -> bool:
    """Linking, unlike renaming, fails if the name is taken."""
    try:
        os.link(draft, path)
    except FileExistsError:
        return False
    except OSError:  # this disk has no links
        try:
            path.touch(exist_ok=False)
        except FileExistsError:
            return False
        draft.replace(path)
    return True


def _text(finding: Finding) -> str:
    diagnostic = finding.diagnostic
    try:
        state = InnerState.begin(finding.game, 0, manual=True, traced=True)
        for move in finding.moves:
            state.take(move)
        steps = state.dump()
    except PlayError as error:
        steps = error.playthrough
    heading = printable(f"# {os.path.basename(diagnostic.file)}:{diagnostic.line}: {diagnostic.message}")
    return f"{heading}\n{as_scenario(steps)}" + ("autoplay random\n" if diagnostic.code is Code.ENDLESS else "")
