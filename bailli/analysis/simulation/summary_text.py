"""The results of one version as sentences and tables of plain text, for the terminal and the report alike."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bailli.analysis.simulation import intervals
from bailli.analysis.simulation.comparison import spaced
from bailli.analysis.simulation.intervals import RISK, Estimate
from bailli.analysis.simulation.summary import Spread, Standing, Summary, Usage
from dsl.diagnostics import counted, listing

CONFIDENCE = f"{1 - RISK:.0%}"
RANDOM_PLAY = "Random play shows what the rules make likely, not what good players would do."
_MOST_STRONGEST = 3


class TextTable(NamedTuple):
    """The first column names the rows."""

    head: list[str]
    rows: list[list[str]]


def number(value: float | None, *, is_rate: bool = False, sign: str = "") -> str:
    if value is None:
        return "-"
    decimals = 1 if abs(value) >= 10 else 3 if 0 < abs(value) < 0.01 else 2
    return f"{value:{sign}.1%}" if is_rate else f"{value:{sign},.{decimals}f}"


def interval(estimate: Estimate, *, is_rate: bool = False, sign: str = "") -> str:
    if estimate.low is None:
        return "too few games"
    if estimate.low == estimate.high:
        return "never varied"
    low, high = (number(end, is_rate=is_rate, sign=sign) for end in (estimate.low, estimate.high))
    return f"{low} to {high}"


def estimated(estimate: Estimate, *, is_rate: bool = False, sign: str = "") -> str:
    if estimate.value is None:
        return "-"
    return f"{number(estimate.value, is_rate=is_rate, sign=sign)} ({interval(estimate, is_rate=is_rate, sign=sign)})"


def conditions(summary: Summary) -> str:
    games = counted(summary.games, "game")
    games = games if summary.games == summary.games_asked else f"{summary.games:,} of {summary.games_asked:,} games"
    return f"{games}, {counted(summary.players, 'player')}, played by {players(summary)}, seed {summary.seed}"


def players(summary: Summary) -> str:
    seats = Counter([*summary.bots, *summary.bots[-1:] * (summary.players - len(summary.bots))])
    if len(seats) == 1 or len(seats) == summary.players:
        return listing(list(seats))
    return listing([f"{count} {bot}" for bot, count in seats.items()])


def findings(summary: Summary) -> Iterator[str]:
    if trouble := troubles(summary):
        yield trouble
    if not summary.finished:
        yield "No game finished, so there is nothing to measure."
        return
    if summary.players == 1:
        if is_scored(summary):
            yield f"The player scores {estimated(summary.scores.mean)} on average."
        if has_wins(summary):
            yield f"The player wins {estimated(summary.by_seat[0].win_rate, is_rate=True)} of games."
        return
    yield from fairness(summary, RISK)
    if len(summary.by_bot) > 1:
        rates = [f"{bot.name} wins {estimated(bot.win_rate, is_rate=True)}" for bot in summary.by_bot]
        yield f"For each seat that it holds, {listing(rates)}."
    if summary.ties:
        yield f"Nobody wins alone in {estimated(summary.tie_rate, is_rate=True)} of games."
    # Between unequal bots, this would only tell what the stronger one likes.
    if len(summary.by_bot) == 1 and (strongest := _strongest(summary)):
        even = number(summary.even_win_rate, is_rate=True)
        yield f"Some choices go with winning, as cause or as sign: {listing(strongest)}, where {even} would be even."


def _strongest(summary: Summary) -> list[str]:
    ahead = [
        usage
        for usage in summary.members
        if usage.stands_out and (usage.users_win_rate.value or 0) > (summary.even_win_rate or 0)
    ]
    ahead.sort(key=lambda usage: -(usage.users_win_rate.low or 0))
    return [
        f'users of "{spaced(usage.action or "")}" ({use_name(usage)}) win '
        + number(usage.users_win_rate.value, is_rate=True)
        for usage in ahead[:_MOST_STRONGEST]
    ]


def has_wins(summary: Summary) -> bool:
    """Whether wins are worth telling: a lone player may be playing only for a score."""
    return summary.players > 1 or summary.wins[0] > 0 or not is_scored(summary)


def follows_seats(summary: Summary) -> bool:
    """Whether seats and starting positions have the same figures, as they do when the turn order is fixed."""
    pairs = zip(summary.by_seat, summary.by_position, strict=True)
    return all((seat.wins, seat.mean_score) == (place.wins, place.mean_score) for seat, place in pairs)


def troubles(summary: Summary) -> str:
    parts = [
        f"{counted(games, 'game')} {verb}, {estimated(rate, is_rate=True)}"
        for games, verb, rate in (
            (summary.unfinished, "did not finish", summary.unfinished_rate),
            (summary.errors, "failed", summary.error_rate),
        )
        if games
    ]
    rest = f" The other figures are of the {summary.finished:,} that finished." if summary.finished else ""
    return f"{'; '.join(parts)}.{rest}" if parts else ""


def fairness(summary: Summary, risk: float) -> Iterator[str]:
    """Each seat and each position is tested, so the risk of a false alarm is divided among them."""
    if summary.players > 1 and summary.ties < summary.finished:
        risk /= 2 * summary.players
        yield _evenness(summary, summary.by_position, risk, "starting position", "whoever starts {}")
        if not follows_seats(summary):
            yield _evenness(summary, summary.by_seat, risk, "seat", "{}")


def _evenness(summary: Summary, standings: Sequence[Standing], risk: float, noun: str, subject: str) -> str:
    decided = summary.finished - summary.ties
    uneven = [
        f"{subject.format(standing.name)} wins {number(standing.win_rate.value, is_rate=True)}"
        for standing in standings
        if intervals.is_unlikely(standing.wins, decided, 1 / summary.players, risk)
    ]
    even = number(summary.even_win_rate, is_rate=True)
    if uneven:
        return f"The {noun} matters: {listing(uneven)} of games, where {even} would be even."
    share = intervals.rate(max(standing.wins for standing in standings), decided, risk)
    best = number((share.high or 0) * decided / summary.finished, is_rate=True)
    return f"No {noun} stands out from the noise: {even} would be even, and the best may win as much as {best}."


def standings(summary: Summary) -> Iterator[TextTable]:
    """Only the tables that add something."""
    if summary.players > 1:
        yield _standings("Seat", summary.by_seat, scored=is_scored(summary))
    if not follows_seats(summary):
        yield _standings("Starts", summary.by_position, scored=is_scored(summary))
    if len(summary.by_bot) > 1:
        yield _standings("Bot", summary.by_bot, scored=is_scored(summary))


def _standings(title: str, rows: Sequence[Standing], *, scored: bool) -> TextTable:
    table = TextTable(
        [title, "Wins", "Win rate"], [[r.name, f"{r.wins:,}", estimated(r.win_rate, is_rate=True)] for r in rows]
    )
    if scored:
        table.head.append("Mean score")
        for cells, row in zip(table.rows, rows, strict=True):
            cells.append(estimated(row.mean_score))
    return table


def is_scored(summary: Summary) -> bool:
    """A game that only names a winner scores 1 and 0, which the wins already tell."""
    return any(score not in (0, 1) for score, _ in summary.scores.histogram)


def spreads(summary: Summary) -> TextTable:
    def row(name: str, spread: Spread) -> list[str]:
        ranges = (spread.lower_quartile, spread.upper_quartile), (spread.least, spread.most)
        return [name, estimated(spread.mean), *("-" if a is None else f"{a:,} to {b:,}" for a, b in ranges)]

    scores = [("score", summary.scores), ("top score", summary.top_score), ("lead over the runner-up", summary.margin)]
    scores = scores if summary.players > 1 else scores[:1]
    shown = [*(scores if is_scored(summary) else ()), ("decisions in a game", summary.length)]
    return TextTable(["Spread", "Mean", "Middle half", "All"], [row(*entry) for entry in shown])


def use_name(usage: Usage) -> str:
    return spaced(usage.label or usage.action or "")


def usages(summary: Summary) -> Iterator[tuple[str, list[Usage]]]:
    """With a title: the actions, and then the members of each kind by the action that used them. Most used first."""
    tables = {"Action": summary.actions}
    for kind in dict.fromkeys(usage.kind or "" for usage in summary.members):
        for action in summary.actions:
            rows = [usage for usage in summary.members if (usage.kind, usage.action) == (kind, action.action)]
            tables[f"{use_name(action).capitalize()}, by {spaced(kind)}"] = rows
    for title, rows in tables.items():
        if used := sorted((usage for usage in rows if usage.uses), key=lambda usage: -usage.uses):
            yield title, used


def never_used(summary: Summary, most: int) -> Iterator[str]:
    unused: dict[str, list[str]] = {}
    for usage in (*summary.actions, *summary.members):
        if not usage.uses:
            unused.setdefault(usage.kind or "action", []).append(use_name(usage))
    return (f"{spaced(kind).capitalize()} never used: {listing(names, most=most)}." for kind, names in unused.items())


def usage_table(summary: Summary, title: str, rows: Sequence[Usage]) -> TextTable:
    def row(usage: Usage) -> list[str]:
        faring = estimated(how_users_fare(summary, usage), is_rate=has_wins(summary))
        return [use_name(usage), estimated(usage.uses_per_game), estimated(usage.games_used, is_rate=True), faring]

    head = [title, "Uses a game", "Games with a use", "Its users win" if has_wins(summary) else "Its users score"]
    return TextTable(head, [row(usage) for usage in rows])


def how_users_fare(summary: Summary, usage: Usage) -> Estimate:
    return usage.users_win_rate if has_wins(summary) else usage.users_mean_score or Estimate()
