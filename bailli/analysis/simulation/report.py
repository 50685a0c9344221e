"""A study as one page of HTML, with no script and nothing to fetch. Its layout is in report.html.jinja."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from bailli.analysis.simulation import answers, comparison_text, figures, plots, summary_text
from bailli.analysis.simulation.comparison import Comparison
from bailli.analysis.simulation.findings import findings_of, news
from bailli.analysis.simulation.plan import Plan
from bailli.analysis.simulation.summary import Summary
from bailli.analysis.simulation.verdicts import price_table, verdicts
from bailli.core import templates
from bailli.core.version import VERSION
from bailli.text.differences import differences
from bailli.text.outline import outline
from dsl.diagnostics import counted
from dsl.limits import room_to_recurse

_BRACKETED = re.compile(r"(.*) (\([^()]*\))")


def page(plan: Plan, summaries: Sequence[Summary], comparisons: Sequence[Comparison]) -> str:
    title, settled = summaries[0].title, verdicts(plan, summaries, comparisons)
    if len({summary.title for summary in summaries}) == len(summaries):
        # A reader knows the titles better than the files' names.
        summaries = [replace(summary, name=summary.title) for summary in summaries]
        comparisons = [replace(c, name=s.title, against=title) for c, s in zip(comparisons, summaries[1:], strict=True)]
        title = f"{summaries[1].title}, against {title}" if len(summaries) == 2 else title
    return templates.render(
        __package__,
        "report.html.jinja",
        title=title,
        summaries=summaries,
        comparisons=comparisons,
        rule_changes=_rule_changes(plan, summaries),
        problems=_problems,
        settled=settled,
        answers=answers,
        findings_of=findings_of,
        news=news,
        price_table=price_table,
        summary_text=summary_text,
        comparison_text=comparison_text,
        figures=figures,
        colour=plots.colour,
        counted=counted,
        BRACKETED=_BRACKETED,
        VERSION=VERSION,
    )


def _rule_changes(plan: Plan, summaries: Sequence[Summary]) -> Iterator[tuple[str, int, list[str]]]:
    """What `bailli diff` tells of each version: its name, the number of changes, and their lines."""
    base, *others = (version.game.rules for version in plan.versions)
    for rules, summary in zip(others, summaries[1:], strict=True):
        with room_to_recurse():
            changes = differences(outline(base), outline(rules)) if rules.fingerprint != base.fingerprint else []
        if lines := [line for change in changes for line in change.lines()]:
            yield summary.name, len(changes), lines


def _problems(summary: Summary) -> Iterable[str]:
    return dict.fromkeys(saved.problem.split("\n")[0] for saved in summary.saved)
