"""`bailli test`."""

from contextlib import closing
from dataclasses import dataclass, field
from typing import Annotated

import typer

from bailli.cli import mutating
from bailli.cli.common import CurrentRules, Json, Options, Players, Variants, as_json, print_json, reporting, settings
from bailli.core.playthroughs.loader import ScenarioLoader
from bailli.core.playthroughs.script import Scenario
from bailli.terminal.console import say, show
from bailli.testing.coverage import Coverage
from bailli.testing.mutation import Mutation
from bailli.testing.sharing import Suite, Verdict
from bailli.testing.suites import Outcome, outcome, scenarios_in
from dsl.diagnostics import Diagnostic, Faulty, counted, listing

_SECONDS = 60.0


@dataclass
class _Results:
    wants_json: bool
    passed: int = 0
    under_older_rules: int = 0
    failures: list[dict[str, object]] = field(default_factory=list)
    changes: list[dict[str, object]] = field(default_factory=list)
    shown: set[Diagnostic] = field(default_factory=set)

    def add(self, file: str, title: str | None, verdict: Verdict) -> None:
        result, change = verdict.outcome, verdict.change
        self.under_older_rules += verdict.has_older_rules
        name = file + (f': "{title}"' if title else "")
        if result.passed:
            self.passed += 1
        else:
            self.failures.append({"file": file, "scenario": title, "diagnostics": as_json(result.diagnostics)})
        if change:
            self.changes.append({"file": file, "scenario": title, "change": change})
        if self.wants_json:
            return
        if change:
            say(f"CHANGED {name}: {change}", "bold yellow")
        elif not result.passed:
            say(f"FAILED {name}", "bold red")
        # A fault in the rules fails every scenario, but is worth reading only once.
        show([diagnostic for diagnostic in result.diagnostics if diagnostic not in self.shown])
        self.shown.update(result.diagnostics)


def command(
    paths: Annotated[
        list[str], typer.Argument(metavar="PATH...", help=".play files, folders, or shipped games' names.")
    ],
    wants_coverage: Annotated[
        bool, typer.Option("--coverage", help="List the rules that no scenario reaches.")
    ] = False,
    counts_data: Annotated[
        bool, typer.Option("--data", help="Coverage that also counts members, fields, defines and lists.")
    ] = False,
    fail_under: Annotated[
        float | None, typer.Option(min=0, max=100, metavar="PERCENT", help="Fail if the coverage is lower.")
    ] = None,
    mutate: Annotated[
        bool, typer.Option("--mutate", help="Change each number and comparison, and list what no scenario notices.")
    ] = False,
    seconds: Annotated[
        float | None, typer.Option(metavar="S", help=f"How long --mutate may take; {_SECONDS:g} by default.")
    ] = None,
    players: Players = None,
    options: Options = None,
    variants: Variants = None,
    current_rules: CurrentRules = False,
    wants_json: Json = False,
) -> None:
    """Run every scenario, and show the ones that fail. With --with, show which outcomes the variant changes."""
    if seconds is not None and not mutate:
        raise typer.BadParameter("--seconds goes with --mutate")
    if seconds is not None and not seconds > 0:
        raise typer.BadParameter("give a time above 0", param_hint="--seconds")
    with reporting(wants_json):
        loader = ScenarioLoader(players, settings(options), variants or (), current_rules)
        base = ScenarioLoader(players, settings(options), current_rules=True)
        for variant in variants or ():
            loader.finder.typed(variant)
    coverage = Coverage(counts_data=counts_data) if wants_coverage or counts_data or fail_under is not None else None
    mutation = Mutation(loader) if mutate else None
    if mutation and counts_data:
        coverage = mutation.coverage
    results = _Results(wants_json)
    found = list(scenarios_in(paths, loader.finder.provider))
    suite = Suite([each for _, each in found if not isinstance(each, Faulty)], loader, base if variants else None)

    def observed(scenario: Scenario) -> Verdict:
        result = mutation.observe(scenario) if mutation else outcome(scenario, loader, coverage)
        if mutation and coverage and not counts_data:
            outcome(scenario, loader, coverage)
        return suite.verdict(scenario, result)

    with closing(
        (observed(each) for each in suite.scenarios) if coverage or mutation else suite.verdicts()
    ) as verdicts:
        for file, scenario in found:
            if isinstance(scenario, Faulty):
                results.add(file, None, Verdict(Outcome(scenario.diagnostics), None, False))
            else:
                results.add(file, scenario.title, next(verdicts))
    too_low = coverage is not None and fail_under is not None and coverage.percent() < fail_under
    status = int(bool(results.failures) or too_low)
    if mutation and not results.failures:
        status = mutating.run(mutation, seconds or _SECONDS) or status
    if wants_json:
        document = {"passed": results.passed, "failed": len(results.failures), "failures": results.failures}
        if results.under_older_rules:
            document["under_older_rules"] = results.under_older_rules
        if variants:
            document["changed"] = results.changes
        if coverage:
            missed = [rule.to_json() for rule in coverage.missed()]
            document["coverage"] = {"percent": coverage.percent(), "rules": coverage.total, "missed": missed}
        if mutation:
            document["mutation"] = mutation.findings.to_json()
        print_json(document)
    else:
        if coverage:
            _show_coverage(coverage, fail_under if too_low else None)
        if mutation and results.failures:
            say("No change was tried: --mutate needs scenarios that all pass", "yellow")
        elif mutation:
            mutating.show(mutation)
        if older := results.under_older_rules:
            say(f"{counted(older, 'saved game')} ran under older rules: --current-rules uses the files", "yellow")
        if variants:
            say(f"With {listing(variants)}: {counted(len(results.changes), 'outcome')} changed")
        say(
            f"{results.passed} passed, {len(results.failures)} failed", "bold red" if results.failures else "bold green"
        )
    raise typer.Exit(status)


def _show_coverage(coverage: Coverage, demanded: float | None) -> None:
    missed = coverage.missed()
    for rule in missed:
        say(f"{rule.span}: {rule.kind}{f' `{rule.name}`' if rule.name else ''} not reached: {rule.text}")
    title = "Rule and data coverage" if coverage.counts_data else "Rule coverage"
    summary = f"{title}: {coverage.percent():g}% ({coverage.total - len(missed)} of {coverage.total})"
    if not coverage.total:
        summary = f"{title}: nothing to count"
    if demanded is not None:
        summary += f", {'under' if coverage.total else 'so not'} the {demanded:g}% asked for"
    say(summary, "red" if demanded else None)
    if not coverage.total:
        say(f"hint: {_why_nothing(coverage)}", "cyan")


def _why_nothing(coverage: Coverage) -> str:
    if not coverage.runs:
        return "no scenario ran under the rules as they are on disk"
    if coverage.has_data:
        return "these rules are all data: add --data to count members, fields, defines and lists"
    return "a variant's base is left out, and it has no rule or data of its own; --mutate also tries sizes and copies"
