"""`check --deep`: search a game at each number of players, then shrink and save what was found."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from bailli.analysis.deep import progress, reproducer, shrinker
from bailli.analysis.deep.clock import Clock
from bailli.analysis.deep.referee import Finding, Referee, identity
from bailli.analysis.deep.search import Search
from bailli.analysis.deep.unreached import unreached
from bailli.core.errors import RulesError
from bailli.core.inner_game import InnerGame
from dsl import limits
from dsl.diagnostics import Diagnostic, Faulty, counted

# Shrinking comes on top of the budget, so that a fault found in the last moment is shrunk too.
_SHRINKING_SHARE = 0.3
_FEWEST_SHRINKING_SECONDS = 1.0


@dataclass
class DeepResult:
    searches: list[Search]
    diagnostics: list[Diagnostic] = field(default_factory=list)
    findings: list[dict[str, object]] = field(default_factory=list)
    interrupted: bool = False

    @property
    def summary(self) -> list[str]:
        lines = [search.summary() for search in self.searches]
        return [*lines, "interrupted: this is what was done so far"] if self.interrupted else lines

    def to_json(self) -> dict[str, object]:
        return {
            "proved": all(search.is_proved for search in self.searches),
            "interrupted": self.interrupted,
            "searches": [search.to_json() for search in self.searches],
            "findings": self.findings,
        }


def run_deep(games: Sequence[InnerGame], seconds: float, out: Path | None, show_progress: bool) -> DeepResult:
    """`games` is one game at each number of players, and `seconds` is for all of them together."""
    result = DeepResult([Search(game) for game in games])
    found: dict[object, Finding] = {}
    try:
        with progress.timed(seconds, lambda: _doing(result.searches), show=show_progress) as clock:
            _search(result, clock)
            found = _distinct(result.searches)
            _shrink(found, clock.share(0, at_least=max(_FEWEST_SHRINKING_SECONDS, seconds * _SHRINKING_SHARE)))
    except KeyboardInterrupt:
        result.interrupted = True
        found = found or _distinct(result.searches)
    for finding in sorted(found.values(), key=lambda finding: finding.diagnostic.span):
        _report(result, finding, out or Path())
    if not result.interrupted:
        result.diagnostics += unreached(result.searches)
    return result


def _doing(searches: Sequence[Search]) -> str:
    begun = [search.referee for search in searches if search.referee]
    if not begun:
        return "compiling"
    faults = {key for referee in begun for key in referee.findings}
    return f"playing with {counted(begun[-1].game.players, 'player')}: {counted(len(faults), 'fault')}"


def _search(result: DeepResult, clock: Clock) -> None:
    """The smallest and the largest number of players are searched first, in case time runs out."""
    searches = result.searches
    for done, search in enumerate([*searches[:1], *searches[:0:-1]]):
        if done and not clock.is_running():
            return
        try:
            search.run(clock, 1 / (len(searches) - done))
        except (Faulty, RulesError) as error:  # it is too large to compile
            known = set(map(identity, result.diagnostics))
            result.diagnostics += [diagnostic for diagnostic in error.diagnostics if identity(diagnostic) not in known]


def _distinct(searches: Sequence[Search]) -> dict[object, Finding]:
    """For each fault, keep the finding with the fewest moves."""
    findings = [finding for search in searches if search.referee for finding in search.referee.findings.values()]
    found: dict[object, Finding] = {}
    for finding in sorted(findings, key=lambda finding: len(finding.moves)):
        if len(found) < limits.DIAGNOSTICS:
            found.setdefault(identity(finding.diagnostic), finding)
    return found


def _shrink(found: dict[object, Finding], clock: Clock) -> None:
    for done, (key, finding) in enumerate(found.items()):
        for shorter in shrinker.shorter(finding, Referee(finding.game), clock.share(1 / (len(found) - done))):
            found[key] = shorter


def _report(result: DeepResult, finding: Finding, folder: Path) -> None:
    diagnostic, path = finding.diagnostic, None
    circumstances = f"{counted(finding.game.players, 'player')}, {counted(len(finding.moves), 'move')}"
    try:
        path = str(reproducer.save(finding, folder))
        diagnostic = diagnostic.noting(f"`bailli run` reproduces it from {path} ({circumstances})")
    except Faulty as error:
        result.diagnostics += [problem for problem in error.diagnostics if problem not in result.diagnostics]
    result.diagnostics.append(diagnostic)
    facts = {"playthrough": path, "players": finding.game.players, "moves": len(finding.moves)}
    result.findings.append({**diagnostic.to_json(), **facts})
