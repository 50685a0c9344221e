"""Is anything broken? The few findings that matter, the gravest first."""

import statistics
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from bailli.analysis.simulation.intervals import RISK
from bailli.analysis.simulation.summary import Summary
from bailli.analysis.simulation.summary_text import even_rate, has_rivals, has_wins, number, troubles, uneven_places
from bailli.analysis.simulation.uses import spaced
from bailli.analysis.simulation.worth import Worth
from dsl.diagnostics import listing

# A member decides games if forbidding it costs its takers this share of the wins that were to gain, or this many
# standard deviations of a player's score.
_DECIDING_WINS, _DECIDING_LEAD = 0.4, 1.5
_SURE_PART = 1 / 3  # of that, for the low end of the interval
_LEAST_DEVIATION = 0.2  # of the mean score: in a very close game, anything at all is worth many deviations
FEWEST_REPLAYS = 20
_FEWEST_OFFERS = 30
_SELDOM, _SELDOM_BESIDE_OTHERS = 0.03, 0.1
_MOST_FROM_ONE, _FEWEST_SOURCES = 0.5, 6  # a share of the score, and the members that give any points
_WAYS_TO_STALL = "alone", "together", "in a rut"
_UNFAIR = 0.25  # a lead over an even share, as a part of it


@dataclass(frozen=True)
class Finding:
    """`kind` is "trouble", "stall", "too strong", "unfair" or "never worth taking". `names` are those of the rules."""

    kind: str
    names: list[str]
    text: str


def findings_of(summary: Summary) -> list[Finding]:
    found = [Finding("trouble", [], trouble)] if (trouble := troubles(summary)) else []
    strong = list(_too_strong(summary))
    return [
        *found,
        *_stalls(summary),
        *_only_source(summary, strong),
        *strong,
        *_never_worth(summary),
        *_unfair(summary),
    ]


def news(summaries: Sequence[Summary]) -> Iterator[str]:
    """Of each later version, the findings that the first does not have, and then the first's own."""
    first = [finding for finding in findings_of(summaries[0]) if finding.kind != "trouble"]
    known = {(finding.kind, name) for finding in first for name in finding.names or [""]}
    for summary in summaries[1:]:
        for finding in findings_of(summary):
            if finding.kind != "trouble" and not known.issuperset(
                (finding.kind, name) for name in finding.names or [""]
            ):
                yield f"{summary.name}: {finding.text}"
    yield from (f"{summaries[0].name}: {finding.text}" for finding in first)
    if summaries[0].trust.games_trained and not summaries[0].was_probed:
        yield "Members and stalls were not examined here. For that, run `simulate` with --bots learned."


def _stalls(summary: Summary) -> Iterator[Finding]:
    """Only the easiest way that was found."""
    way = next((way for way in _WAYS_TO_STALL if any(stall.way == way for stall in summary.stalls)), None)
    if not (stalls := sorted((s for s in summary.stalls if s.way == way), key=lambda s: -s.games / s.tries)):
        return
    who = "One player" if way == "alone" else "Together, the players" if summary.players > 1 else "The player"
    if way == "in a rut":
        actions, tries = min((stall.actions for stall in stalls), key=len), stalls[0].tries
        how = f"repeating {_quoted(actions, 'and')}" if actions else "leaving it to chance"
    else:
        actions, tries = [stall.actions[0] for stall in stalls], sum(stall.tries for stall in stalls)
        how = f"choosing {_quoted(actions, 'or')} whenever possible"
    evidence = f"in {sum(stall.games for stall in stalls)} of {tries} tries, it showed no sign of ending"
    yield Finding("stall", actions, f"{who} can stall the game, by {how}: {evidence}.")


def _quoted(actions: list[str], joint: str) -> str:
    return listing([f'"{spaced(action)}"' for action in actions], joint, most=4)


def strength(summary: Summary, worth: Worth, end: str = "value") -> float:
    """At 1 or more, the member decides games. `end` is a part of an estimate."""
    even = even_rate(summary) or 0
    # What everybody needs costs wins to go without, but gives nobody more than an even share.
    gained = min(getattr(worth.wins_gained, end) or 0, (getattr(worth.win_rate, end) or 0) - even * has_rivals(summary))
    wins = gained / max(0.5, 1 - even) / _DECIDING_WINS
    deviation = max(1, summary.scores.deviation or 0, _LEAST_DEVIATION * abs(summary.scores.mean.value or 0))
    lead = (getattr(worth.lead_gained, end) or 0) / deviation / _DECIDING_LEAD
    brings_wins = (worth.win_rate.value or 0) >= even / 2 and (getattr(worth.wins_gained, end) or 0) > even / 10
    lead_counts = summary.has_scores and (brings_wins or not has_rivals(summary))
    return float(max(wins * has_wins(summary), lead * lead_counts))


def decides(summary: Summary, worth: Worth) -> bool:
    return (
        worth.replays >= FEWEST_REPLAYS
        and strength(summary, worth) >= 1
        and strength(summary, worth, "low") >= _SURE_PART
    )


def suspects(summary: Summary) -> list[Worth]:
    """The members that seem to decide games, on too little evidence."""
    known = {(each.kind, each.member) for each in summary.worth if decides(summary, each)}
    doubtful = (each for each in summary.worth if each.replays > 1 and (each.kind, each.member) not in known)
    return [each for each in doubtful if strength(summary, each) >= 1]


def _too_strong(summary: Summary) -> Iterator[Finding]:
    strong = sorted(
        (each for each in summary.worth if decides(summary, each)), key=lambda each: -strength(summary, each)
    )
    named = set()
    for worth in (each for each in strong if (each.kind, each.member) not in named):
        named.add((worth.kind, worth.member))
        yield Finding("too strong", [worth.member], f"{_subject(worth)} wins too much. {effect(summary, worth)}")


def _only_source(summary: Summary, known: list[Finding]) -> Iterator[Finding]:
    """What every player can farm wins nobody the game, but leaves the rest of it idle."""
    sources, score = [each for each in summary.story.points_by_member if each.source], summary.scores.mean.value or 0
    if len(sources) < _FEWEST_SOURCES or score <= 0 or (sources[0].low or 0) < _MOST_FROM_ONE * score:
        return
    label, points = sources[0].source, sources[0].mean
    names = list(dict.fromkeys(each.member for each in summary.worth if each.label == label))
    if names and not any(name in finding.names for finding in known for name in names):
        text = f"gives {number(points)} of a player's {number(score)} points, so little else in the game matters."
        yield Finding("too strong", names, f"{label[:1].upper()}{label[1:]} {text}")


def _subject(worth: Worth) -> str:
    return f'{worth.label[:1].upper()}{worth.label[1:]} ("{spaced(worth.action)}")'


def effect(summary: Summary, worth: Worth) -> str:
    with_it, parts = worth.win_rate.value or 0, []
    if has_wins(summary):
        parts.append(f"win {with_it - (worth.wins_gained.value or 0):.0%} of games in place of {with_it:.0%}")
    if summary.has_scores:
        parts.append(
            f"end {number(worth.lead_gained.value)} points lower" + " against their rivals" * has_rivals(summary)
        )
    return f"If it is forbidden to those who take it, they {listing(parts)}."


def _shunned(summary: Summary) -> Iterator[Worth]:
    """Beside the usual member that the same action is offered. Alone, a member is never shunned."""
    peers = defaultdict[str, list[Worth]](list)
    for worth in summary.worth:
        peers[worth.action].append(worth)
    for alike in peers.values():
        usual = statistics.median(sorted(each.take_rate.value or 0 for each in alike)[1:] or [0])
        most = min(_SELDOM, _SELDOM_BESIDE_OTHERS * usual)
        yield from (each for each in alike if each.offers >= _FEWEST_OFFERS and (each.take_rate.value or 0) < most)


def _never_worth(summary: Summary) -> Iterator[Finding]:
    shunned = sorted(_shunned(summary), key=lambda each: -each.offers)
    if shunned:
        parts = [
            f'{each.label} ("{spaced(each.action)}": {each.take_rate.value:.1%} of {each.offers:,})' for each in shunned
        ]
        text = f"Never worth taking, by the share of players who took it when they could: {listing(parts, most=8)}."
        yield Finding("never worth taking", list(dict.fromkeys(each.member for each in shunned)), text)


def _unfair(summary: Summary) -> Iterator[Finding]:
    """Random play can be unfair where skilled play is not, so it gives no finding."""
    even = even_rate(summary) or 0
    for noun, subject, rate in uneven_places(summary, RISK) if summary.trust.players != "random" else ():
        if rate > even * (1 + _UNFAIR):
            text = f"The {noun} is unfair: {subject} wins {rate:.0%} of games, where {even:.0%} would be even."
            yield Finding("unfair", [], text)
            return
