"""Write the scenario that reproduces a finding. It follows the rule files, so it passes once they are mended."""

import os
from pathlib import Path

from bailli.analysis.deep.referee import Finding
from bailli.core.errors import PlayError
from bailli.core.files import write_new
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
        return Path(write_new(lambda n: folder / (f"{stem}_{n}.play" if n > 1 else f"{stem}.play"), data, reuse=True))
    except OSError as error:
        message = f"cannot write a playthrough in {folder}: {(error.strerror or 'the system refused').lower()}"
        raise fault(Span(str(folder)), Code.UNWRITABLE, message, "name another folder with `--out`") from None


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
