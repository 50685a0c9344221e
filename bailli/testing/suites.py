"""Find scenarios and run them as tests, for the command line and for pytest."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from bailli.bots.seated import SeatedBot
from bailli.core.errors import RulesError
from bailli.core.playthroughs.loader import ScenarioLoader, rules_changed
from bailli.core.playthroughs.runner import Runner
from bailli.core.playthroughs.script import Scenario, read_script
from bailli.core.shipped import shipped_games
from bailli.testing.coverage import Coverage
from dsl.diagnostics import Code, Diagnostic, Faulty, fault
from dsl.source import Provider, Span


@dataclass
class Outcome:
    """`scores` are those of a game that reached its end."""

    diagnostics: list[Diagnostic] = field(default_factory=list)
    scores: list[int] | None = None
    ran: bool = False  # false if its game did not even load

    @property
    def passed(self) -> bool:
        return all(diagnostic.severity != "error" for diagnostic in self.diagnostics)


def outcome(scenario: Scenario, loader: ScenarioLoader, coverage: Coverage | None = None) -> Outcome:
    warnings: list[Diagnostic] = []
    game = None
    try:
        game = loader.game(scenario)
        warnings = [
            *scenario.doubts,
            *game.rulebook.doubts,
            *(() if loader.variants else rules_changed(game, scenario)),
        ]
        if coverage and game.rulebook is not loader.current(scenario):
            # Coverage is of the files on disk, so a save under older rules counts only if it also passes under those.
            on_disk = replace(loader, current_rules=True)
            if outcome(scenario, on_disk).passed:
                outcome(scenario, on_disk, coverage)
            coverage = None
        runner = Runner(game, scenario, SeatedBot, coverage.observer(game) if coverage else None)
        state = runner.run()
        return Outcome(warnings + runner.warnings, state.scores() if state.is_over else None, ran=True)
    except (Faulty, RulesError) as error:
        return Outcome(warnings + error.diagnostics, ran=game is not None)


def scenarios_in(paths: Sequence[str], provider: Provider) -> Iterator[tuple[str, Scenario | Faulty]]:
    """Each scenario with its file. A file that cannot be read gives its fault instead."""
    files: dict[str, str] = {}
    for file in (file for path in paths for file in _play_files(path)):
        files.setdefault(provider.identity(file), file)
    for file in files.values():
        try:
            if os.path.isdir(file):
                hint = "a scenario is written in a .play file"
                raise fault(Span(file), Code.SCRIPT, "there is no .play file in this folder", hint)
            if file.endswith(".rules"):
                raise fault(Span(file), Code.SCRIPT, "this is a rule file", "give a .play file, or the game's folder")
            yield from ((file, scenario) for scenario in read_script(file, provider))
        except Faulty as error:
            yield file, error


def _play_files(path: str) -> list[str]:
    if not os.path.exists(path) and path in shipped_games():
        path = os.path.dirname(shipped_games()[path])
    if not os.path.isdir(path):
        return [path]
    found = Path(path).rglob("*.play")
    visible = (file for file in found if not any(part[0] == "." for part in file.relative_to(path).parts))
    return sorted(map(str, visible)) or [path]


def change_between(before: Outcome, after: Outcome) -> str | None:
    """In words, how a variant changed the outcome of a scenario."""
    if not after.ran:
        return None
    if before.passed != after.passed:
        return "it passed, and now fails" if before.passed else "it failed, and now passes"
    if before.passed and before.scores != after.scores:
        was, now = (f"ends {'-'.join(map(str, o.scores))}" if o.scores else "does not end" for o in (before, after))
        return f"it still passes, but the game {now}; without the variant it {was}"
    return None
