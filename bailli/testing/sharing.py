"""Run a large suite on all the cores. Compiling a game is most of the work, so its scenarios stay together."""

import math
from collections.abc import Generator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from bailli.core import processes
from bailli.core.platforms import MOST_JOBS
from bailli.core.playthroughs.loader import ScenarioLoader
from bailli.core.playthroughs.script import Scenario
from bailli.testing import timed_pool
from bailli.testing.suites import Outcome, change_between, outcome

# Compiling a large game takes about as long as running this many steps.
_STEPS_A_COMPILE = 500


class Verdict(NamedTuple):
    """`change` tells how a variant changed the outcome."""

    outcome: Outcome
    change: str | None
    has_older_rules: bool


@dataclass
class Suite:
    """With a `base`, each scenario is also run without the variants."""

    scenarios: Sequence[Scenario]
    loader: ScenarioLoader
    base: ScenarioLoader | None

    def verdict(self, scenario: Scenario, result: Outcome) -> Verdict:
        change = change_between(outcome(scenario, self.base), result) if self.base else None
        return Verdict(result, change, result.ran and self.loader.has_older_rules(scenario))

    def _run(self, numbers: Sequence[int]) -> list[Verdict]:
        return [self.verdict(self.scenarios[n], outcome(self.scenarios[n], self.loader)) for n in numbers]

    def verdicts(self) -> Generator[Verdict]:
        """In order."""
        steps = sum(len(scenario.steps) for scenario in self.scenarios)
        cores = min(processes.cores(), MOST_JOBS, steps // _STEPS_A_COMPILE)
        done: dict[int, Verdict] = {}
        shared = timed_pool.results(self._run, self._jobs(cores, steps), cores, math.inf, lambda: True)
        try:
            for number in range(len(self.scenarios)):
                while cores > 1 and number not in done:
                    job, verdicts = next(shared)
                    done |= zip(job, verdicts or self._run(job), strict=True)
                yield done.pop(number) if cores > 1 else self._run([number])[0]
        finally:
            shared.close()

    def _jobs(self, cores: int, steps: int) -> list[list[int]]:
        """The longest first. A game's scenarios are parted only if they are more than one core's share."""
        by_game: dict[object, list[int]] = {}
        for number, scenario in enumerate(self.scenarios):
            header = scenario.header
            names = tuple(name.text for name in header.game.references) if header.game else ()
            settings = tuple((name, setting.written) for name, setting in header.settings.items())
            by_game.setdefault((names, header.players and header.players.count, settings), []).append(number)
        share = (steps + _STEPS_A_COMPILE * len(by_game)) / max(1, cores)
        jobs: list[list[int]] = []
        for numbers in by_game.values():
            parts = math.ceil(self._steps(numbers) / share) or 1
            jobs += filter(None, (numbers[start::parts] for start in range(parts)))
        return sorted(jobs, key=self._steps, reverse=True)

    def _steps(self, numbers: Sequence[int]) -> int:
        return sum(len(self.scenarios[number].steps) for number in numbers)
