"""The results of one version as sentences and tables of plain text, for the terminal and the report alike."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from bailli.analysis.simulation import intervals
from bailli.analysis.simulation.contest import Contest
from bailli.analysis.simulation.intervals import RISK, Estimate
from bailli.analysis.simulation.summary import Spread, Standing, Summary, Usage
from bailli.analysis.simulation.trust import is_beyond_training
from bailli.analysis.simulation.uses import spaced
from dsl.diagnostics import counted, listing

CONFIDENCE = f"{1 - RISK:.0%}"
SHARE_OF_ALL = "A team's win rate is a share of all the finished games, even those that it was not in."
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
    seats = listing([counted(summary.players, "player"), *(f"the automa {name}" for name in summary.automas)])
    if summary.trust.players == "saves":
        return f"{counted(summary.games, 'saved game')}, {seats}"
    return f"{games}, {seats}, played by {players(summary)}, seed {summary.seed}"


def players(summary: Summary) -> str:
    seats = Counter([*summary.bots, *summary.bots[-1:] * (summary.players - len(summary.bots))])
    if len(seats) == 1 or len(seats) == summary.players:
        return listing(list(seats))
    return listing([f"{count} {bot}" for bot, count in seats.items()])


def outcomes(summary: Summary) -> Iterator[str]:
    if not summary.finished:
        yield "No game finished, so there is nothing to measure."
        return
    yield from _between_rivals(summary) if has_rivals(summary) else _together(summary)
    if summary.losses:
        subject = "The player loses" if len(summary.by_seat) == 1 else "Everybody loses"
        yield f"{subject} {estimated(summary.loss_rate, is_rate=True)} of games."
    # Between unequal bots, this would only tell what the stronger one likes.
    if len(summary.by_bot) == 1 and not summary.was_probed and (strongest := _strongest(summary)):
        even = number(even_rate(summary), is_rate=True)
        yield f"Some choices go with winning, as cause or as sign: {listing(strongest)}, where {even} would be even."


def _together(summary: Summary) -> Iterator[str]:
    subject = "The player" if len(summary.by_seat) == 1 else "The table"
    if wins_together(summary):
        yield f"{subject} wins {estimated(summary.by_seat[0].shared_win_rate, is_rate=True)} of games."
    if summary.has_scores:
        yield f"{subject} scores {estimated(summary.scores.mean)} on average."
    if summary.contest is Contest.LEVEL:
        yield "All the players tie in every game. If they win or lose together, write `one team` and `end game lost`."


def _between_rivals(summary: Summary) -> Iterator[str]:
    if summary.by_team:
        rates = [f"team {team.name} wins {estimated(team.win_rate, is_rate=True)}" for team in summary.by_team]
        yield f"T{listing(rates, most=len(rates))[1:]} of games."
        if absent := absent_teams(summary):
            parts = [f"team {team.name} is in {number(team.games / summary.finished, is_rate=True)}" for team in absent]
            yield f"T{listing(parts)[1:]} of games. {SHARE_OF_ALL}"
    elif summary.automas:
        shown = summary.by_seat if summary.players == 1 else summary.by_seat[summary.players :]
        for seat in shown:
            subject = f"The automa {seat.name}" if seat.name in summary.automas else "The player"
            yield f"{subject} wins {estimated(win_rate(seat, summary.contest), is_rate=True)} of games."
    yield from fairness(summary, RISK)
    if len(summary.by_bot) > 1:
        rates = [f"{b.name} wins {estimated(win_rate(b, summary.contest), is_rate=True)}" for b in summary.by_bot]
        yield f"For each seat that it holds, {listing(rates)}."
    if summary.by_team:
        if draws := summary.finished - summary.losses - sum(team.wins for team in summary.by_team):
            rate = estimated(intervals.rate(draws, summary.finished), is_rate=True)
            yield f"Teams share first place in {rate} of games. A seat counts these as wins, and a team does not."
    elif summary.contest is Contest.TEAMS:
        yield f"Players share first place in {estimated(summary.tie_rate, is_rate=True)} of games. Each counts a win."
    elif summary.ties:
        words = "Players share first place" if summary.losses else "Nobody wins alone"
        yield f"{words} in {estimated(summary.tie_rate, is_rate=True)} of games."


def _strongest(summary: Summary) -> list[str]:
    rates = [(usage, _users_win_rate(usage)) for usage in summary.members if usage.stands_out]
    ahead = [(usage, rate) for usage, rate in rates if (rate.value or 0) > (even_rate(summary) or 0)]
    ahead.sort(key=lambda pair: -(pair[1].low or 0))
    return [
        f'users of "{spaced(usage.action or "")}" ({use_name(usage)}) win {number(rate.value, is_rate=True)}'
        for usage, rate in ahead[:_MOST_STRONGEST]
    ]


def has_rivals(summary: Summary) -> bool:
    return summary.contest.has_rivals


def wins_together(summary: Summary) -> bool:
    return summary.contest is Contest.ONE_TEAM and summary.declares.wins


def absent_teams(summary: Summary) -> list[Standing]:
    """Those that some games did not have."""
    return [team for team in summary.by_team if team.games < summary.finished]


def has_wins(summary: Summary) -> bool:
    """Whether wins are worth telling: players with no rival may be playing only for a score."""
    if summary.contest is Contest.ONE_TEAM:
        return summary.shared_wins[0] > 0 or not summary.has_scores
    return has_rivals(summary)


def has_margin(summary: Summary) -> bool:
    """Where undeclared partners tie, the runner-up is the winner's partner."""
    return summary.contest is Contest.ALONE or (summary.contest is Contest.TEAMS and bool(summary.margin.most))


def win_rate(standing: Standing, contest: Contest) -> Estimate:
    """Of a seat, a starting position or a bot. A shared first place is a win, except where each plays alone."""
    return standing.win_rate if contest is Contest.ALONE else standing.shared_win_rate


def even_rate(summary: Summary) -> float | None:
    return summary.even_win_rate if summary.contest is Contest.ALONE else summary.even_shared_win_rate


def follows_seats(summary: Summary) -> bool:
    """Whether seats and starting positions have the same figures, as they do when the turn order is fixed."""
    seats, places = ([replace(each, name="") for each in row] for row in (summary.by_seat, summary.by_position))
    return seats[: len(places)] == places


def left_early(summary: Summary) -> int:
    """The playtests that were saved before their end. That is no fault of the rules."""
    return summary.unfinished * (summary.trust.players == "saves")


def troubles(summary: Summary) -> str:
    parts = [
        f"{counted(games, 'game')} {verb}, {estimated(rate, is_rate=True)}"
        for games, verb, rate in (
            (summary.unfinished - left_early(summary), "did not finish", summary.unfinished_rate),
            (summary.errors, "failed", summary.error_rate),
        )
        if games
    ]
    rest = f" The other figures are of the {summary.finished:,} that finished." if summary.finished else ""
    return f"{'; '.join(parts)}.{rest}" if parts else ""


class _Places(NamedTuple):
    """The seats or the starting positions, with the risk of a false alarm that each one's test may take."""

    standings: Sequence[Standing]
    noun: str
    subject: str
    risk: float


def _places(summary: Summary, risk: float) -> Iterator[_Places]:
    if not has_rivals(summary) or summary.players == 1 or not even_rate(summary):
        return
    risk /= 2 * summary.players
    if len(summary.by_position) > 1:
        yield _Places(summary.by_position, "starting position", "whoever starts {}", risk)
    if not follows_seats(summary) or len(summary.by_position) < summary.players:
        yield _Places(summary.by_seat[: summary.players], "seat", "{}", risk)


def _wins(summary: Summary, places: _Places) -> tuple[list[int], int]:
    """A game that one player wins goes to one of the places. Shared wins may go to any number of them."""
    if summary.contest is Contest.ALONE:
        return [each.wins for each in places.standings], sum(each.wins for each in places.standings)
    return [each.shared_wins for each in places.standings], summary.finished


def _uneven(summary: Summary, places: _Places) -> Iterator[tuple[str, float]]:
    wins, trials = _wins(summary, places)
    for standing, own in zip(places.standings, wins, strict=True) if sum(wins) else ():
        rate, even = win_rate(standing, summary.contest), sum(wins) / summary.finished / len(wins)
        is_sure = is_beyond_training(rate, intervals.rate(own, summary.finished), even, summary.trust, places.risk)
        if is_sure and intervals.is_unlikely(own, trials, sum(wins) / len(wins) / trials, places.risk):
            yield places.subject.format(standing.name), rate.value or 0


def uneven_places(summary: Summary, risk: float) -> list[tuple[str, str, float]]:
    """Each with its sort, its name and its win rate. The highest rate is first."""
    found = [(places.noun, *each) for places in _places(summary, risk) for each in _uneven(summary, places)]
    return sorted(found, key=lambda each: -each[2])


def fairness(summary: Summary, risk: float) -> Iterator[str]:
    for places in _places(summary, risk):
        (wins, trials), noun = _wins(summary, places), places.noun
        even = number(sum(wins) / summary.finished / len(wins), is_rate=True)
        if uneven := [f"{name} wins {number(rate, is_rate=True)}" for name, rate in _uneven(summary, places)]:
            yield f"The {noun} matters: {listing(uneven)} of games, where {even} would be even."
        elif sum(wins):
            high = (intervals.rate(max(wins), trials, places.risk).high or 0) * trials / summary.finished
            if summary.trust.runs_agree is not None:
                high = max(high, *(win_rate(each, summary.contest).high or 0 for each in places.standings))
            best = number(high, is_rate=True)
            yield f"No {noun} stands out from the noise: {even} would be even, and the best may win as much as {best}."


def standings(summary: Summary) -> Iterator[TextTable]:
    """Only the tables that add something."""
    if summary.contest is Contest.ONE_TEAM:
        return
    if summary.by_team:
        yield _standings(summary, "Team", summary.by_team, shared=False)
    shared = summary.contest is not Contest.ALONE
    yield _standings(summary, "Seat", summary.by_seat, shared=shared)
    if not follows_seats(summary) and len(summary.by_position) > 1 and has_rivals(summary):
        yield _standings(summary, "Starts", summary.by_position, shared=shared)
    if len(summary.by_bot) > 1:
        yield _standings(summary, "Bot", summary.by_bot, shared=shared)


def _standings(summary: Summary, title: str, rows: Sequence[Standing], *, shared: bool) -> TextTable:
    columns = {title: [row.name for row in rows]}
    if rows is summary.by_team and absent_teams(summary):
        columns["Games played"] = [f"{row.games:,}" for row in rows]
    if summary.contest is Contest.LEVEL:
        columns["Shared first places"] = [f"{row.shared_wins:,}" for row in rows]
    elif shared:
        columns["Wins, alone or shared"] = [f"{row.shared_wins:,}" for row in rows]
        columns["Win rate"] = [estimated(row.shared_win_rate, is_rate=True) for row in rows]
    else:
        columns["Wins"] = [f"{row.wins:,}" for row in rows]
        columns["Win rate"] = [estimated(row.win_rate, is_rate=True) for row in rows]
        # A draw among all adds as much to each row, and the findings tell it already.
        if len({row.shared_wins - row.wins for row in rows}) > 1:
            columns["Alone or shared"] = [estimated(row.shared_win_rate, is_rate=True) for row in rows]
    if summary.has_scores:
        columns["Mean score"] = [estimated(row.mean_score) for row in rows]
    return TextTable(list(columns), [list(cells) for cells in zip(*columns.values(), strict=True)])


def spreads(summary: Summary) -> TextTable:
    def row(name: str, spread: Spread) -> list[str]:
        ranges = (spread.lower_quartile, spread.upper_quartile), (spread.least, spread.most)
        return [name, estimated(spread.mean), *("-" if a is None else f"{a:,} to {b:,}" for a, b in ranges)]

    scores = [("score", summary.scores)]
    scores += [("top score", summary.top_score)] if has_rivals(summary) else []
    scores += [("lead over the runner-up", summary.margin)] if has_margin(summary) else []
    shown = [*(scores if summary.has_scores else ()), ("decisions in a game", summary.length)]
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


def unused_by_anyone(summary: Summary) -> list[Usage]:
    names = set(summary.never_used)
    return [u for u in (*summary.actions, *summary.members) if (u.member or u.action) in names and not u.uses]


def never_used(summary: Summary, most: int) -> Iterator[str]:
    unused: dict[str, list[str]] = {}
    for usage in unused_by_anyone(summary):
        unused.setdefault(usage.kind or "action", []).append(use_name(usage))
    return (f"{spaced(kind).capitalize()} never used: {listing(names, most=most)}." for kind, names in unused.items())


def usage_table(summary: Summary, title: str, rows: Sequence[Usage]) -> TextTable:
    def row(usage: Usage) -> list[str]:
        faring = estimated(how_users_fare(summary, usage), is_rate=has_wins(summary))
        return [use_name(usage), estimated(usage.uses_per_game), estimated(usage.games_used, is_rate=True), faring]

    head = [title, "Uses a game", "Games with a use", "Its users win" if has_wins(summary) else "Its users score"]
    return TextTable(head, [row(usage) for usage in rows])


def how_users_fare(summary: Summary, usage: Usage) -> Estimate:
    return _users_win_rate(usage) if has_wins(summary) else usage.users_mean_score or Estimate()


def _users_win_rate(usage: Usage) -> Estimate:
    return usage.users_shared_win_rate or usage.users_win_rate
