"""The report's plots, as SVG. This needs the extra `report`."""

import io
import math
import re
import warnings
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import matplotlib
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from bailli.analysis.simulation import summary_text
from bailli.analysis.simulation.intervals import Estimate
from bailli.analysis.simulation.summary import Spread, Summary, Usage
from dsl.source import printable

_INK, _MUTED, _RULE = "#1f2933", "#66727f", "#dfe3e8"
# Okabe and Ito's colours, which colour-blind readers can tell apart.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
_NARROW, _WIDE = 4.5, 9.3
_MOST_BARS = 40
_MOST_TICKS = 10
_LONGEST_LABEL = 38
_STYLE: Any = {
    "font.size": 9.5,
    "font.family": "sans-serif",
    "text.parse_math": False,
    "text.color": _INK,
    "svg.fonttype": "none",
    "svg.hashsalt": "bailli",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.spines.left": False,
    "axes.edgecolor": _RULE,
    "axes.labelcolor": _MUTED,
    "axes.axisbelow": True,
    "axes.unicode_minus": False,
    "axes.formatter.useoffset": False,
    "grid.color": _RULE,
    "xtick.color": _MUTED,
    "ytick.color": _MUTED,
    "xtick.major.size": 0,
    "ytick.major.size": 0,
    "legend.frameon": False,
    "figure.constrained_layout.wspace": 0.05,
}


def colour(index: int) -> str:
    return _COLOURS[index % len(_COLOURS)]


def bars(
    names: Sequence[str],
    series: Sequence[Sequence[Estimate]],
    *,
    is_rate: bool,
    top: float = 0,
    even: float | None = None,
) -> Markup:
    """A group of bars for each name, with a bar for each version. Rates with one `top` have one scale."""
    with _drawing(_NARROW, 2.7) as axes:
        width = 0.7 / len(series)
        for index, estimates in enumerate(series):
            for place, estimate in enumerate(estimates):
                if (value := estimate.value) is None:
                    continue
                x = place + (index - (len(series) - 1) / 2) * width
                low, high = (value if end is None else end for end in (estimate.low, estimate.high))
                axes.bar(x, value, 0.92 * width, color=colour(index), alpha=0.85)
                axes.plot([x, x], [low, high], color=_INK, linewidth=1.2)
                if len(names) * len(series) <= 10:
                    text = f"{value:.0%}" if is_rate else f"{value:,.1f}"
                    axes.annotate(text, (x, max(0, high)), (0, 4), textcoords="offset points", ha="center")
        if even:
            axes.axhline(even, color=_MUTED, linestyle=(0, (4, 3)), linewidth=1)
        axes.set_xticks(range(len(names)), [_label(name).replace(":", "\n") for name in names])
        axes.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
        axes.margins(y=0.14)
        if is_rate:
            axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
            axes.set_ylim(0, 1.14 * max(0.05, top))
        axes.grid(axis="y")
        return _svg(axes)


def trends(names: Sequence[str], lines: Mapping[str, Sequence[Estimate]], *, is_rate: bool) -> Markup:
    """A point of each line for each name."""
    with _drawing(_NARROW, 3) as axes:
        drawn = []
        for index, estimates in enumerate(lines.values()):
            places = [place + 0.2 * (index - (len(lines) - 1) / 2) / len(lines) for place in range(len(names))]
            values = [math.nan if estimate.value is None else estimate.value for estimate in estimates]
            drawn += axes.plot(places, values, "o-", color=colour(index), markersize=4, linewidth=1.4)
            for x, estimate in zip(places, estimates, strict=True):
                if estimate.low is not None and estimate.high is not None:
                    axes.plot([x, x], [estimate.low, estimate.high], color=colour(index), linewidth=1)
        if len(lines) > 1:
            axes.figure.legend(drawn, list(map(_label, lines)), loc="outside upper left", ncols=4)
        ticks = range(0, len(names), math.ceil(len(names) / _MOST_TICKS))
        option = names[0].partition("=")[0]
        if all(name.startswith(f"{option}=") for name in names):
            names = [name.partition("=")[2] for name in names]
            axes.set_xlabel(_label(option))
        slant: dict[str, Any] = {"rotation": 30, "ha": "right"} if max(map(len, names)) > 4 else {}
        axes.set_xticks(ticks, [_label(names[tick]) for tick in ticks], **slant)
        if is_rate:
            axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        axes.grid(axis="y")
        return _svg(axes)


def histograms(spreads: Sequence[Spread], unit: str) -> Markup:
    values = [value for spread in spreads for value, _ in spread.histogram]
    least, most = min(values, default=0), max(values, default=0)
    # More bars than this would only draw the noise.
    count = min(_MOST_BARS, 8 + math.isqrt(max(sum(times for _, times in s.histogram) for s in spreads)) // 2)
    step = math.ceil((most - least + 1) / count)
    bins = range((most - least) // step + 1)
    edges = [least - 0.5 + step * number for number in range(len(bins) + 1)]
    with _drawing(_NARROW, 2.5) as axes:
        for index, spread in enumerate(spreads):
            games: Counter[int] = Counter()
            for value, times in spread.histogram:
                games[(value - least) // step] += times
            shares = [games[number] / max(1, games.total()) for number in bins]
            axes.stairs(shares, edges, fill=True, color=colour(index), alpha=0.7 if len(spreads) == 1 else 0.15)
            axes.stairs(shares, edges, color=colour(index), linewidth=1.3)
        axes.set_xlabel(unit)
        axes.xaxis.set_major_locator(MaxNLocator(7, integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))
        axes.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
        axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        axes.grid(axis="y")
        return _svg(axes)


def uses(summary: Summary, rows: Sequence[Usage]) -> Markup:
    names, times = [summary_text.use_name(usage) for usage in rows], [usage.uses_per_game for usage in rows]
    even = summary_text.even_rate(summary) if summary_text.has_wins(summary) else summary.scores.mean.value
    with _drawing(_WIDE, 0.75 + 0.24 * len(names), columns=2) as left:
        right = left.figure.axes[1]
        left.barh(range(len(names)), [estimate.value or 0 for estimate in times], 0.62, color=colour(0), alpha=0.85)
        for row, usage in enumerate(rows):
            _whisker(left, row, usage.uses_per_game, _INK)
            faring, shade = summary_text.how_users_fare(summary, usage), colour(1) if usage.stands_out else _MUTED
            _whisker(right, row, faring, shade)
            right.plot(faring.value or 0, row, "o", color=shade, markersize=5, clip_on=False)
        if even:
            right.axvline(even, color=_MUTED, linestyle=(0, (4, 3)), linewidth=1)
        _name_rows(left, names)
        left.set_xlabel("uses a game")
        if summary_text.has_wins(summary):
            right.set_xlabel("how often a player who uses it wins")
            right.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
            right.set_xlim(0, max(0.05, right.get_xlim()[1]))
        else:
            right.set_xlabel("the average score in games that use it")
        for axes in (left, right):
            axes.grid(axis="x")
        return _svg(left)


def changes(rows: Mapping[str, Estimate], unit: str, *, is_rate: bool) -> Markup:
    """Each change with its interval, which is coloured if it leaves out 0."""
    with _drawing(_WIDE, 0.75 + 0.26 * len(rows)) as axes:
        for row, change in enumerate(rows.values()):
            shade = colour(1) if change.excludes(0) else _MUTED
            _whisker(axes, row, change, shade)
            axes.plot(change.value or 0, row, "o", color=shade, markersize=5)
        axes.axvline(0, color=_INK, linewidth=1)
        _name_rows(axes, list(rows))
        axes.set_xlabel(unit)
        if is_rate:
            axes.xaxis.set_major_formatter(PercentFormatter(1, symbol=""))
        axes.grid(axis="x")
        return _svg(axes)


def amounts(rows: Mapping[str, Estimate], unit: str, *, is_rate: bool, is_wide: bool) -> Markup:
    """A level bar for each, with its interval."""
    with _drawing(_WIDE if is_wide else _NARROW, 0.75 + 0.24 * len(rows)) as axes:
        values = [estimate.value or 0 for estimate in rows.values()]
        axes.barh(range(len(rows)), values, 0.62, color=[colour(value < 0) for value in values], alpha=0.85)
        for row, estimate in enumerate(rows.values()):
            _whisker(axes, row, estimate, _INK)
        _name_rows(axes, list(rows))
        axes.set_xlabel(unit)
        if is_rate:
            axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        axes.grid(axis="x")
        return _svg(axes)


def _whisker(axes: Axes, row: int, estimate: Estimate, shade: str) -> None:
    if estimate.low is not None and estimate.high is not None:
        axes.plot([estimate.low, estimate.high], [row, row], color=shade, linewidth=1.3)


def _name_rows(axes: Axes, names: Sequence[str]) -> None:
    axes.set_yticks(range(len(names)), [_label(name) for name in names], color=_INK)
    axes.set_ylim(len(names) - 0.4, -0.6)


def _label(text: str) -> str:
    return printable(text if len(text) <= _LONGEST_LABEL else f"{text[: _LONGEST_LABEL - 1]}…")


@contextmanager
def _drawing(width: float, height: float, columns: int = 1) -> Iterator[Axes]:
    """Gives the first axes of a new figure. The report's style holds until the block ends."""
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the reader's browser finds a font
        figure = Figure((width, height), layout="constrained")
        figure.subplots(1, columns, sharey=True)
        yield figure.axes[0]


def _svg(axes: Axes) -> Markup:
    """The whole figure. Matplotlib has escaped its texts."""
    document, nothing = io.StringIO(), dict.fromkeys(("Creator", "Date", "Format", "Type"))
    assert isinstance(axes.figure, Figure)
    axes.figure.savefig(document, format="svg", transparent=True, metadata=nothing)
    # Inside HTML, an SVG element needs no prologue and no namespaces.
    element = document.getvalue()[document.getvalue().index("<svg") :]
    return Markup(re.sub(r' xmlns(:xlink)?="[^"]*"', "", element, count=2))
