"""What `bailli check` does once its options are read."""

import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from bailli.authoring.diagnosis import diagnose
from bailli.authoring.fixing import Change, Outcome, fix_game
from bailli.authoring.included_files import games_of
from bailli.core.errors import RulesError
from bailli.core.inner_game import InnerGame
from bailli.core.rulebook import read_with_tried_hints
from bailli.core.shipped import disk_finder
from bailli.terminal.console import say, show
from dsl.diagnostics import Diagnostic, Faulty, counted
from dsl.front_end import Setting


class Found(NamedTuple):
    diagnostics: list[Diagnostic]
    searches: list[object]
    fixed: list[Change]

    @property
    def status(self) -> int:
        return int(_errors(self.diagnostics) > 0)


class Check(NamedTuple):
    """With `seconds`, it also plays each game for so long."""

    players: int | None = None
    settings: Callable[[], Sequence[Setting]] = tuple
    variants: Sequence[str] = ()
    fixes: bool = False
    seconds: float | None = None
    out: Path | None = None

    def run(self, games: Sequence[str], *, is_text: bool = True, skip_unused_sheets: bool = False) -> Found:
        found = Found([], [], [])
        wholes = (whole for given in games for whole in games_of(given, skip_unused_sheets=skip_unused_sheets))
        for game in dict.fromkeys(wholes):
            self._one(game, found, is_text)
        return found

    def _one(self, game: str, found: Found, is_text: bool) -> None:
        outcome, loaded, summary = Outcome(), list[InnerGame](), list[str]()
        try:
            chosen = self.settings()
            paths = [disk_finder().typed(name) for name in (game, *self.variants)]
            outcome = fix_game(paths) if self.fixes else outcome
            diagnostics, loaded = diagnose(read_with_tried_hints(paths, disk_finder()), self.players, chosen)
        except Faulty as error:
            diagnostics = error.diagnostics
        diagnostics = [*outcome.problems, *map(outcome.explained, diagnostics)]
        found.fixed.extend(outcome.changes)
        if self.seconds and not _errors(diagnostics):
            from bailli.analysis.deep.check import run_deep  # noqa: PLC0415 (a plain check must start at once)

            try:
                result = run_deep(loaded, self.seconds, self.out, is_text and sys.stderr.isatty())
            except (Faulty, RulesError) as error:
                diagnostics += error.diagnostics
            else:
                texts = loaded[0].rules.texts
                diagnostics += [finding for finding in result.diagnostics if not finding.is_allowed(texts)]
                summary = result.summary
                found.searches.append(result.to_json())
        diagnostics = [d if d.hint else replace(d, hint=f"`bailli explain {d.code}` says more") for d in diagnostics]
        found.diagnostics.extend(diagnostics)
        if is_text:
            _tell(game, outcome.changes, diagnostics, summary)


def _errors(diagnostics: Sequence[Diagnostic]) -> int:
    return sum(diagnostic.severity == "error" for diagnostic in diagnostics)


def _tell(game: str, changes: Sequence[Change], diagnostics: Sequence[Diagnostic], summary: Sequence[str]) -> None:
    for change in changes:
        say(f"{change.file}:{change.line}: fixed {change.code}", "bold")
        say(f"  - {change.old}", "red")
        say(f"  + {change.new}", "green")
        say()
    show(diagnostics)
    for line in summary:
        say(line)
    errors = _errors(diagnostics)
    counts = [counted(n, noun) for n, noun in ((errors, "error"), (len(diagnostics) - errors, "warning")) if n]
    lines = len({(change.file, change.line) for change in changes})
    told = ", ".join(counts) or "no problems found"
    told = f"{counted(lines, 'line')} fixed; {told}" if changes else told
    say(f"{game}: {told}", "red" if errors else "yellow" if counts else "green")
