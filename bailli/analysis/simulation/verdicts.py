"""What a comparison was asked to settle: what a strategy is worth, and which value of a member's field is fair."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from bailli.analysis.simulation import findings
from bailli.analysis.simulation.comparison import Comparison
from bailli.analysis.simulation.intervals import Estimate
from bailli.analysis.simulation.plan import Plan
from bailli.analysis.simulation.summary import Summary, Usage
from bailli.analysis.simulation.summary_text import (
    TextTable,
    estimated,
    even_rate,
    has_rivals,
    has_wins,
    how_users_fare,
    number,
)
from bailli.analysis.simulation.uses import spaced
from dsl.diagnostics import listing

_IN_USE = 0.2  # of the games
_VIABLE = 0.7  # of what a free player wins or scores


@dataclass(frozen=True)
class StrategyWorth:
    """Of the one player who follows it, with any partners. `verdict` is "stronger", "viable", "weaker" or "unclear"."""

    strategy: str
    verdict: str
    win_rate: Estimate
    mean_score: Estimate
    text: str


@dataclass(frozen=True)
class Price:
    """`verdict` is "unused", "fair", "decides" or "unclear". `lead_gained` and `wins_gained` are as in `Worth`."""

    value: str
    verdict: str
    games_used: Estimate
    wins_gained: Estimate
    lead_gained: Estimate


@dataclass(frozen=True)
class FairPrice:
    """`best` is the fair value at which the member is nearest to being used in every second game."""

    field: str
    prices: list[Price]
    best: str | None
    text: str


@dataclass(frozen=True)
class Verdicts:
    strategies: list[StrategyWorth]
    fair_price: FairPrice | None

    def sentences(self) -> list[str]:
        return [each.text for each in self.strategies] + ([self.fair_price.text] if self.fair_price else [])


def verdicts(plan: Plan, summaries: Sequence[Summary], comparisons: Sequence[Comparison]) -> Verdicts:
    return Verdicts(list(_strategies(plan, summaries, comparisons)), _fair_price(plan, summaries))


def _strategies(plan: Plan, summaries: Sequence[Summary], comparisons: Sequence[Comparison]) -> Iterator[StrategyWorth]:
    free = summaries[0]
    for version, summary, comparison in zip(plan.versions[1:], summaries[1:], comparisons, strict=True):
        if not (version.strategy and summary.tested and free.tested and summary.finished and free.finished):
            continue
        by_wins = has_wins(free) and (has_rivals(free) or not free.has_scores)
        ours, usual = (side.shared_win_rate if by_wins else side.mean_score for side in (summary.tested, free.tested))
        change = next(
            d.change for d in comparison.differences if d.measure == ("tested_wins" if by_wins else "tested_score",)
        )
        least = -(1 - _VIABLE) * abs(usual.value or 0)
        if change.low is None or change.high is None:
            verdict, words = "unclear", "Too few games finished to judge it."
        elif change.low > 0:
            verdict, words = "stronger", "It is stronger than free play, and may be dominant."
        elif change.low >= least:
            verdict, words = "viable", "It is viable, and not dominant." if change.high < -least else "It is viable."
        elif change.high < 0:
            verdict, words = "weaker", "It is not viable." if change.high < least else "It is weaker than free play."
        else:
            verdict, words = "unclear", "These games do not settle what it is worth: the interval is too wide."
        who = "A player who follows" if has_rivals(free) else "A table that follows"
        text = f"{who} `{version.strategy}` "
        if by_wins:
            text += (
                f"wins {estimated(ours, is_rate=True)} of games, against {number(usual.value, is_rate=True)} when free"
            )
        if free.has_scores:
            text += (
                ", and " * by_wins
                + f"scores {estimated(summary.tested.mean_score)} against {number(free.tested.mean_score.value)}"
            )
        adapted = (
            " Both sides have trained with it in force." if version.trained else " The bots have not adapted to it."
        )
        yield StrategyWorth(
            version.strategy,
            verdict,
            summary.tested.shared_win_rate,
            summary.tested.mean_score,
            f"{text}. {words}{adapted}",
        )


def _fair_price(plan: Plan, summaries: Sequence[Summary]) -> FairPrice | None:
    if not plan.focus:
        return None
    field = summaries[0].name.partition("=")[0]
    by_action: list[dict[str, Usage]] = [
        {usage.action: usage for usage in summary.members if (usage.kind, usage.member) == plan.focus and usage.action}
        for summary in summaries
    ]

    def shares(action: str) -> list[float]:
        return [own[action].games_used.value or 0 if action in own else 0 for own in by_action]

    actions = sorted({action for own in by_action for action in own})
    if not any((usage.kind, usage.member) == plan.focus and usage.can_be_used for usage in summaries[0].members):
        return FairPrice(
            field, [], None, f"No move chooses {spaced(plan.focus[1])}, so nothing tells a fair `{field}`."
        )
    action = max(
        actions,
        key=lambda action: (round(max(shares(action)) - min(shares(action)), 1), sum(shares(action))),
        default="",
    )
    prices = [_price(plan.focus, summary, own.get(action)) for summary, own in zip(summaries, by_action, strict=True)]
    fair = [price for price in prices if price.verdict == "fair"]
    best = min(fair, key=lambda price: abs((price.games_used.value or 0) - 0.5), default=None)
    if plan.is_random:
        return FairPrice(
            field,
            prices,
            None,
            f"Random players ignore `{field}`, so they cannot tell a fair value: add --bots learned.",
        )
    is_settled = all(price.verdict != "unclear" for price in prices)
    text = f"No value of `{field}` that was tried {'is' if is_settled else 'was shown to be'} fair."
    if best:
        others = [price.value for price in fair if price is not best]
        text = f"A fair `{field}` is {best.value}: it is used in {best.games_used.value:.0%} of games"
        text += ", and does not decide them."
        text += f" That also holds at {listing(others, most=10)}." if others else ""
    endings = {"unused": "is seldom used", "decides": "decides games", "unclear": "takes more games to tell"}
    for verdict, words in endings.items():
        if values := [price.value for price in prices if price.verdict == verdict]:
            text += f" At {listing(values, most=10)} it {words}."
    return FairPrice(field, prices, best.value if best else None, text)


def _price(focus: tuple[str, str], summary: Summary, usage: Usage | None) -> Price:
    """Bots that were not put through trials leave only the correlation with winning to go by."""
    value, own = summary.name.partition("=")[2], [each for each in summary.worth if (each.kind, each.member) == focus]
    worth = next((each for each in own if usage and each.action == usage.action), None)
    if summary.was_probed:
        decides = any(findings.decides(summary, each) for each in own)
        is_tried = any(each.replays >= findings.FEWEST_REPLAYS for each in own)
        is_clear = is_tried and not any(each in own for each in findings.suspects(summary))
    else:
        is_clear = summary.trust.players != "random" and summary.finished >= findings.FEWEST_REPLAYS
        decides = bool(
            usage
            and usage.stands_out
            and (how_users_fare(summary, usage).low or 0) > (1 + (even_rate(summary) or 0)) / 2
        )
    games_used = usage.games_used if usage else Estimate(0, 0, 0)
    is_used = (games_used.value or 0) >= _IN_USE
    verdict = "decides" if decides else "unused" if not is_used else "fair" if is_clear else "unclear"
    return Price(value, verdict, games_used, *((worth.wins_gained, worth.lead_gained) if worth else (Estimate(),) * 2))


def price_table(fair: FairPrice) -> TextTable:
    rows = [
        [
            price.value,
            estimated(price.games_used, is_rate=True),
            estimated(price.wins_gained.scaled(100), sign="+"),
            price.verdict,
        ]
        for price in fair.prices
    ]
    return TextTable([fair.field, "Games with a use", "Worth, in wins in 100", "Verdict"], rows)
