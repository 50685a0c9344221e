"""Let pytest collect each scenario of a `.play` file as a test. Installing bailli turns it on."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from bailli.core.playthroughs.loader import ScenarioLoader
from bailli.core.playthroughs.script import Scenario, read_script
from bailli.testing.suites import outcome
from dsl.diagnostics import Faulty

_LOADER = pytest.StashKey[ScenarioLoader]()


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    return PlayFile.from_parent(parent, path=file_path) if file_path.suffix == ".play" else None


class PlayFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        loader = self.config.stash.setdefault(_LOADER, ScenarioLoader())
        try:
            scenarios = read_script(str(self.path), loader.finder.provider)
        except Faulty as error:
            raise self.CollectError(str(error)) from None
        for scenario in scenarios:
            yield ScenarioItem.from_parent(self, name=scenario.title or self.path.stem, scenario=scenario)


class ScenarioItem(pytest.Item):
    def __init__(self, *, scenario: Scenario, **options: Any) -> None:
        super().__init__(**options)
        self._scenario = scenario

    def runtest(self) -> None:
        result = outcome(self._scenario, self.config.stash[_LOADER])
        if not result.passed:
            pytest.fail("\n\n".join(map(str, result.diagnostics)), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self._scenario.span.line - 1, self.name
