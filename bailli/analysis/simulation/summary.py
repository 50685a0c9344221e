"""What the games of one version show. As a dictionary, a `Summary` is the JSON of `simulate`."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import Any

from bailli.analysis.simulation import intervals
from bailli.analysis.simulation.batches import Batch
from bailli.analysis.simulation.contest import (
    Contest,
    Declared,
    contest_of,
    declared,
    named,
    seats_that_tie,
    team_names,
)
from bailli.analysis.simulation.counts import Histograms, Measure, as_bits, groups
from bailli.analysis.simulation.intervals import RISK, Count, Estimate, Histogram, Rate, total
from bailli.analysis.simulation.own_measures import OwnMeasures
from bailli.analysis.simulation.plan import LeftOut, Plan
from bailli.analysis.simulation.story import Source, Story, sources, story_of
from bailli.analysis.simulation.trust import Disagreement, Trust, widened, yardsticks
from bailli.analysis.simulation.uses import Uses, spaced
from bailli.analysis.simulation.worth import Stall, Worth, stalls, worths
from bailli.core.inner_game import InnerGame

_DISAGREEMENT = 0.4  # between the shares of games in which two runs use something, beyond luck


@dataclass(frozen=True)
class Spread:
    mean: Estimate
    deviation: float | None
    least: int | None
    lower_quartile: int | None
    median: int | None
    upper_quartile: int | None
    most: int | None
    histogram: list[tuple[int, int]]


@dataclass(frozen=True)
class Standing:
    """Of a seat, a starting position, a team or a bot. A bot's figures are for each seat that it held.

    `wins` are alone, and `shared_wins` alone or not. For a team, "alone" means with no other team.
    Rates are shares of all the finished games, and `mean_score` is of the `games` that it was in.
    """

    name: str
    wins: int
    win_rate: Estimate
    mean_score: Estimate
    shared_wins: int
    shared_win_rate: Estimate
    games: int


@dataclass(frozen=True)
class Usage:
    """`users_win_rate` is how often a player who used it, at least once in a game, won that game alone.

    `stands_out` says that this rate differs from an even share by more than noise, allowing for the number of things
    tested. Where players win together, it judges `users_shared_win_rate` instead, which other games lack. A game in
    which nobody has a rival also has `users_mean_score`. An automa's moves are uses, but it is no user.
    """

    action: str | None
    uses: int
    uses_per_game: Estimate
    games_used: Estimate
    users_win_rate: Estimate
    stands_out: bool
    users_mean_score: Estimate | None
    users_shared_win_rate: Estimate | None
    kind: str | None = None
    member: str | None = None
    label: str | None = None
    can_be_used: bool = True


@dataclass(frozen=True)
class Saved:
    game: int
    status: str
    problem: str
    path: str


@dataclass(frozen=True)
class Measured:
    mean: Estimate
    is_flag: bool


@dataclass(frozen=True)
class Summary:
    """`unfinished_rate` and `error_rate` are out of all the games. All other estimates are of the finished ones.

    `has_scores` is false where scores of 1 and 0 would only repeat who won. What is by seat includes the
    automas, but `scores` and the even rates do not. `tested` is the player who follows the strategy that is compared.
    Only a study that `was_probed` has `worth` and `stalls`.
    """

    name: str
    title: str
    players: int
    automas: list[str]
    options: dict[str, Any]
    bots: list[str]
    seed: int
    games: int
    games_asked: int
    finished: int
    unfinished: int
    errors: int
    decisions: int
    seconds: float
    backend: str
    contest: Contest
    declares: Declared
    has_scores: bool
    wins: list[int]
    shared_wins: list[int]
    ties: int
    losses: int
    mean_scores: list[float | None]
    unfinished_rate: Estimate
    error_rate: Estimate
    tie_rate: Estimate
    loss_rate: Estimate
    even_win_rate: float | None
    even_shared_win_rate: float | None
    by_team: list[Standing]
    by_seat: list[Standing]
    by_position: list[Standing]
    by_bot: list[Standing]
    scores: Spread
    top_score: Spread
    margin: Spread
    length: Spread
    actions: list[Usage]
    members: list[Usage]
    saved: list[Saved]
    never_used: list[str]
    measures: dict[str, Measured]
    score_sources: list[Source]
    story: Story
    trust: Trust
    tested: Standing | None
    was_probed: bool
    worth: list[Worth]
    stalls: list[Stall]
    left_out: list[LeftOut]


def summarise(plan: Plan, done: Batch, index: int, seconds: float) -> Summary:
    uses = Uses(plan.versions[index].game, occupants=plan.occupants)
    pooled = _summary(plan, done, index, seconds, uses, None)
    by_run = [_summary(plan, done, index, seconds, uses, run) for run in range(plan.runs if plan.runs > 1 else 0)]
    if len(by_run := [run for run in by_run if run.finished]) < 2:
        return pooled
    disagreements, scores = _disagreements(pooled, by_run), [run.scores.mean.value for run in by_run]
    trust = replace(pooled.trust, scores_by_run=scores, disagreements=disagreements, runs_agree=not disagreements)
    return replace(widened(pooled, by_run), trust=trust)


def _disagreements(pooled: Summary, by_run: list[Summary]) -> list[Disagreement]:
    """The widest first. A member is left out if the runs already differ on its whole action."""
    known = [{(u.action, u.kind, u.member): u.games_used for u in (*run.actions, *run.members)} for run in by_run]
    found, actions = [], set()
    tried = {(each.action, each.kind, each.member) for each in pooled.worth}
    members = [u for u in pooled.members if not pooled.was_probed or (u.action, u.kind, u.member) in tried]
    for usage in (*pooled.actions, *members):
        shares = [run.get((usage.action, usage.kind, usage.member), Estimate(0, 0, 0)) for run in known]
        gap = max(share.low or 0 for share in shares) - min(share.high or 0 for share in shares)
        if gap > _DISAGREEMENT and usage.action not in actions:
            actions.add(None if usage.member else usage.action)
            name = f'"{spaced(usage.action or "")}"' + f" ({usage.label})" * bool(usage.member)
            found.append((-gap, Disagreement(name, [share.value or 0 for share in shares])))
    return [disagreement for _, disagreement in sorted(found, key=lambda each: each[0])]


def _trust(plan: Plan, index: int, found: Histograms) -> Trust:
    trained = [each.about.runs[: plan.runs] for _, each in plan.versions[index].trained[:1]]
    players = "saves" if plan.playtests else "random" if plan.is_random else "trained bots" if trained else "bots"
    runs = [run for own in trained for run in own]
    is_undertrained = any(run.progress < 1 for run in runs)
    weaker = yardsticks(found, declares_teams=plan.versions[index].game.rules.has_teams)
    return Trust(players, weaker, [run.games for run in runs], is_undertrained, [], [], None)


def _summary(plan: Plan, done: Batch, index: int, seconds: float, uses: Uses, run: int | None) -> Summary:
    version, found = plan.versions[index], done.counts[index].histograms(run)
    game, seats = version.game, range(plan.players)
    finished, unfinished, errors, ties = (total(found[word,]) for word in ("finished", "unfinished", "failed", "tied"))
    contest, losses = contest_of(game, found), total(found["lost",])
    used = sum(measure[0] == "users" for measure in found)

    def standing(name: str, word: str, number: int) -> Standing:
        wins, shared_wins = total(found[word, number]), total(found["shared", word, number])
        return _standing(name, wins, shared_wins, found[f"{word}_score", number], finished)

    by_seat = [standing(name, "seat", seat) for seat, name in enumerate(game.wording.seats)]
    even = sum(by_seat[seat].wins for seat in seats) / finished / plan.players if finished else None
    even_shared = sum(by_seat[seat].shared_wins for seat in seats) / finished / plan.players if finished else None

    def of_bot(bot: str) -> Standing:
        score = intervals.mean(found["bot_score", bot], finished).scaled(1 / plan.seating(0).count(bot))
        rate, shared_rate = (intervals.group_rate(groups(found, *way, "bot_seats", bot)) for way in ((), ("shared",)))
        wins, shared_wins = total(found["bot", bot]), total(found["shared", "bot", bot])
        return Standing(bot, wins, rate, score, shared_wins, shared_rate, finished)

    def spread(word: str) -> Spread:
        return _spread(found[word,], intervals.mean(found[word,], finished))

    def usage(use: Measure, action: str | None) -> Usage:
        times, users = found[use], groups(found, "users", *use)
        games_used = intervals.rate(sum(times.values()), finished)
        per_game = _of_a_count(intervals.mean(times, finished), games_used)
        judged, share, score, shared_rate = users, even, None, None
        # The first release did not count these two, so a study that it began lacks them.
        games = sum(users.values())
        if contest is not Contest.ALONE and plan.players > 1:
            judged, share = groups(found, "shared", "users", *use), even_shared
            judged = judged if sum(judged.values()) == games else {}
            shared_rate = intervals.group_rate(judged)
        if not contest.has_rivals:
            scored = found["users_score", *use]
            score = intervals.mean(scored, games) if sum(scored.values()) == games else Estimate()
        stands_out = plan.players > 1 and intervals.is_unlikely_for_group(judged, share or 0, RISK / max(1, used))
        rate = intervals.group_rate(users)
        return Usage(action, total(times), per_game, games_used, rate, stands_out, score, shared_rate)

    def of_member(kind: str, member: str, label: str, action: str | None) -> Usage:
        used = usage(("member", kind, member, action), action)
        return replace(used, kind=kind, member=member, label=label, can_be_used=(kind, member) not in uses.out_of_reach)

    scores: Counter[int] = Counter()
    for seat in seats:
        scores.update(found["seat_score", seat])
    actions_of: dict[Measure, list[str | None]] = {}
    for _, kind, member, action in sorted(measure for measure in found if measure[0] == "member"):
        actions_of.setdefault((kind, member), []).append(action)
    actions = [usage(("action", action), action) for action in uses.actions()]
    members = [
        of_member(*member, label, action)
        for member, label in uses.members().items()
        for action in actions_of.get(member, [None])
    ]
    own, games = OwnMeasures(game, plan.measures), finished + unfinished + errors

    def measured(text: str) -> Measured:
        values, is_flag = found["measure", text], text in own.flags
        if is_flag and own.scales[text] == 1:
            return Measured(intervals.rate(total(values), finished), is_flag)
        mean = intervals.mean(values, finished).scaled(own.scales[text])
        return Measured(intervals.within(Rate, mean) if is_flag else mean, is_flag)

    wins = total(found["tested_wins",])
    # The games that were replayed tell of occupants, even if those are not counted.
    unused = [usage for usage in (*actions, *members) if usage.can_be_used and not usage.uses]
    return Summary(
        name=version.name,
        title=game.title,
        players=plan.players,
        automas=list(game.wording.seats[plan.players :]),
        options=game.options,
        bots=list(plan.bots),
        seed=plan.seed,
        games=done.games,
        games_asked=plan.games,
        finished=finished,
        unfinished=unfinished,
        errors=errors,
        decisions=total(found["decisions",]),
        seconds=round(seconds, 3),
        backend=" and ".join(done.backends) or "python",
        contest=contest,
        declares=declared(game.rules),
        has_scores=bool(game.rules.rank) and (contest is not Contest.ALONE or not set(scores) <= {0, 1}),
        wins=[seat.wins for seat in by_seat],
        shared_wins=[seat.shared_wins for seat in by_seat],
        ties=ties,
        losses=losses,
        mean_scores=[seat.mean_score.value for seat in by_seat],
        unfinished_rate=intervals.rate(unfinished, games),
        error_rate=intervals.rate(errors, games),
        tie_rate=intervals.rate(ties, finished),
        loss_rate=intervals.rate(losses, finished),
        even_win_rate=even,
        even_shared_win_rate=even_shared,
        by_team=_teams(game, found, by_seat) if contest is Contest.TEAMS else [],
        by_seat=by_seat,
        by_position=[standing(ordinal(place + 1), "position", place) for place in positions(found, plan.players)],
        by_bot=[of_bot(bot) for bot in plan.distinct_bots],
        scores=_spread(scores, intervals.mean(found["total_score",], finished).scaled(1 / plan.players)),
        top_score=spread("top_score"),
        margin=spread("margin"),
        length=spread("length"),
        actions=actions,
        members=members,
        saved=[Saved(k.number + 1, k.status, k.problem, k.path) for k in done.kept if k.version == index],
        never_used=[u.member or u.action or "" for u in unused if not found["used", u.member]],
        measures={text: measured(text) for text in plan.measures},
        score_sources=sources(found, "rule", plan.players),
        story=story_of(found, plan.players),
        trust=_trust(plan, index, found),
        tested=_standing("tested", wins, wins, found["tested_score",], finished) if plan.tests_a_strategy else None,
        was_probed=bool(found["probed",]),
        worth=worths(game, found),
        stalls=stalls(found),
        left_out=list(plan.left_out),
    )


def positions(found: Histograms, players: int) -> list[int]:
    """The starting positions that somebody held, from 0. If no game finished, all of them."""
    return [place for place in range(players) if found["position_score", place] or not found["finished",]]


def _standing(name: str, wins: int, shared_wins: int, scores: Histogram, finished: int) -> Standing:
    games = sum(scores.values())
    rate, shared_rate = intervals.rate(wins, finished), intervals.rate(shared_wins, finished)
    return Standing(name, wins, rate, intervals.mean(scores, games), shared_wins, shared_rate, games)


def _teams(game: InnerGame, found: Histograms, by_seat: list[Standing]) -> list[Standing]:
    """Those that the rules declare, or else the seats that always tie."""
    finished = total(found["finished",])

    def of_team(key: str, name: str) -> Standing:
        wins, firsts = total(found["team_wins", key]), total(found["team_firsts", key])
        return _standing(name, wins, firsts, found["team_score", key], finished)

    if names := team_names(game, found):
        return [of_team(key, name) for key, name in names.items()]
    teams = []
    for seats in seats_that_tie(game, found):
        wins = found["shared", "winners"].get(as_bits(seats), 0)
        rate = intervals.rate(wins, finished)
        teams.append(replace(by_seat[seats[0]], name=named(game, seats), wins=wins, win_rate=rate))
    return teams


def ordinal(number: int) -> str:
    return f"{number}{'th' if 10 < number % 100 < 14 else {1: 'st', 2: 'nd', 3: 'rd'}.get(number % 10, 'th')}"


def _spread(histogram: Histogram, mean: Estimate) -> Spread:
    least, lower, median, upper, most = (intervals.quantile(histogram, quarters / 4) for quarters in range(5))
    return Spread(mean, intervals.deviation(histogram), least, lower, median, upper, most, sorted(histogram.items()))


def _of_a_count(mean: Estimate, at_least_once: Estimate) -> Estimate:
    """The mean of a count.

    A rare count varies too little to give a useful lower bound, so the bound comes from how often it is above zero.
    """
    if mean.low is None or mean.high is None:
        return mean
    return Count(mean.value, max(0.0, mean.low), max(mean.high, at_least_once.high or 0))
