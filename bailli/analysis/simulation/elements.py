"""The report's pieces of HTML. Every text goes through `tag` or `escaped`."""

import html
import re
from collections.abc import Iterable, Sequence

from bailli.analysis.simulation import plots, summary_text
from bailli.analysis.simulation.intervals import Estimate
from bailli.analysis.simulation.summary import Summary
from dsl.source import printable

_BRACKETED = re.compile(r"(.*) (\([^()]*\))")


def escaped(text: str) -> str:
    return html.escape(printable(text))


def tag(name: str, text: str, style: str = "") -> str:
    return f'<{name} class="{style}">{escaped(text)}</{name}>' if style else f"<{name}>{escaped(text)}</{name}>"


def bullets(items: Iterable[str]) -> str:
    listed = "".join(tag("li", item) for item in items)
    return listed and f"<ul>{listed}</ul>"


def folded(caption: str, *elements: str) -> str:
    return f"<details>{tag('summary', caption)}{''.join(elements)}</details>"


def figure(caption: str, svg: str) -> str:
    return f"<figure>{tag('figcaption', caption)}{svg}</figure>"


def key(summaries: Sequence[Summary]) -> str:
    entries = [
        f'<span><i style="background:{plots.colour(n)}"></i>{escaped(s.name)}</span>' for n, s in enumerate(summaries)
    ]
    return f'<div class="key">{"".join(entries)}</div>' if len(entries) > 1 else ""


def key_figure(name: str, estimate: Estimate, *, is_rate: bool = False) -> str:
    value, interval = (
        summary_text.number(estimate.value, is_rate=is_rate),
        summary_text.interval(estimate, is_rate=is_rate),
    )
    return f"<div>{tag('b', value)}{escaped(name)}{tag('small', interval)}</div>"


def tabled(table: summary_text.TextTable) -> str:
    def cell(text: str) -> str:
        parts = _BRACKETED.fullmatch(text)
        return f"<td>{escaped(parts[1])} {tag('small', parts[2])}</td>" if parts else tag("td", text)

    head = "".join(tag("th", text) for text in table.head)
    rows = "\n".join(f"<tr>{tag('th', name)}{''.join(map(cell, rest))}</tr>" for name, *rest in table.rows)
    return f'<div class="table"><table><thead><tr>{head}</tr></thead><tbody>\n{rows}</tbody></table></div>'
