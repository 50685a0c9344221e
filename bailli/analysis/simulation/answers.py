"""The designer's questions, answered in sentences and tables of plain text, for the terminal and the report alike."""

from collections.abc import Iterator, Sequence

from bailli.analysis.simulation.contest import Contest
from bailli.analysis.simulation.findings import FEWEST_REPLAYS, suspects
from bailli.analysis.simulation.intervals import Estimate
from bailli.analysis.simulation.summary import Summary
from bailli.analysis.simulation.summary_text import (
    TextTable,
    estimated,
    has_rivals,
    has_wins,
    left_early,
    number,
    unused_by_anyone,
    use_name,
)
from bailli.analysis.simulation.trust import Yardstick
from bailli.analysis.simulation.uses import spaced
from bailli.analysis.simulation.worth import Worth
from dsl.diagnostics import counted, listing

RANDOM_PLAY = "Random play shows nothing about strategy, only what the rules make likely. For that, add --bots learned."
_FEW_PLAYTESTS = 30
_MOST_NAMED = 4
_MOST_DISAGREEMENTS = 2


def trust(summaries: Sequence[Summary]) -> Iterator[str]:
    """The headline of every report. The bots' strength is measured under the first version."""
    first = summaries[0]
    if first.trust.players == "random":
        yield RANDOM_PLAY
    elif first.trust.players == "saves":
        few = " So few games show only very large effects." * (first.finished < _FEW_PLAYTESTS)
        yield f"These are saved games, so the figures say as much about their players as about the rules.{few}"
        if games_left := left_early(first):
            yield f"The figures leave out {counted(games_left, 'game')} that did not reach the end."
    elif trained := first.trust.games_trained:
        games = f"{round(sum(trained) / len(trained)):,} games"
        if len(trained) > 1:
            yield f"{len(trained)} bots took turns to play. Each taught itself the game, in about {games}."
        else:
            yield f"The bot taught itself the game, in {games}."
        if any(summary.trust.is_undertrained for summary in summaries):
            yield "That is too few to learn to play for the win: run `bailli train` again before you trust this."
    else:
        yield "These bots have not learnt the game, so they undervalue whatever needs a plan. Try --bots learned."
    if first.trust.yardsticks:
        yield " ".join(_yardstick(first, yardstick) for yardstick in first.trust.yardsticks)
    elif first.trust.players not in ("random", "saves") and len(first.by_bot) == 1:
        yield "Their strength was not measured: seat them with a weaker bot to see it."
    differing = [summary for summary in summaries if summary.trust.runs_agree is False]
    if len(summaries) == 1:
        yield from [_agreement(first)] if first.trust.runs_agree is not None else ()
    elif differing:
        others = f" They also disagree under {listing([summary.name for summary in differing[1:]])}."
        yield f"{differing[0].name}: {_agreement(differing[0])}{others if differing[1:] else ''}"
    elif all(summary.trust.runs_agree for summary in summaries):
        yield "Under each version, the bots that were trained apart agree."
    if len(first.trust.games_trained) == 1:
        yield "Another training might play quite differently, and the intervals do not allow for that."
    for summary in summaries if first.finished else ():
        if summary is first or summary.never_used != first.never_used:
            yield (f"{summary.name}: " if summary is not first else "") + _unused(summary)


def _yardstick(summary: Summary, yardstick: Yardstick) -> str:
    games, wins, rival = (
        counted(yardstick.games, "game"),
        number(yardstick.win_rate.value, is_rate=True),
        yardstick.rival,
    )
    if has_rivals(summary):
        scores = f", with {number(yardstick.mean_score.value)} points to {number(yardstick.rival_score.value)}"
        return f"Against {rival} rivals, one wins {wins} of {games}{scores * summary.has_scores}."
    if summary.has_scores:
        ours, theirs = number(summary.scores.mean.value), number(yardstick.mean_score.value)
        return f"They score {ours}, where {rival} scores {theirs} in {games}."
    ours = number(summary.by_seat[0].shared_win_rate.value, is_rate=True)
    return f"They win {ours}, where {rival} wins {wins} of {games}."


def _agreement(summary: Summary) -> str:
    scores = f" They score {listing([number(s) for s in summary.trust.scores_by_run])}." * summary.has_scores
    if summary.trust.runs_agree:
        return f"Trained apart, they agree on what to use.{scores} The intervals cover their spread."
    uses = [
        f"{each.use} in {listing([f'{share:.0%}' for share in each.games_used])} of games"
        for each in summary.trust.disagreements
    ]
    more = f"; and {len(uses) - _MOST_DISAGREEMENTS} more" * (len(uses) > _MOST_DISAGREEMENTS)
    return (
        f"Trained apart, they disagree on what to use: {'; '.join(uses[:_MOST_DISAGREEMENTS])}{more}.{scores} "
        "The intervals cover their spread, and more training may narrow it."
    )


def _unused(summary: Summary) -> str:
    names = list(map(use_name, unused_by_anyone(summary)))
    if not names:
        return "Every action" + " and every member that a move can use" * bool(summary.members) + " was used."
    return f"Nobody used {listing(names, 'or', most=2 * _MOST_NAMED)}."


def what_was_sought(summary: Summary, *, has_findings: bool) -> Iterator[str]:
    if not summary.was_probed:
        needed = "in every seat" + ", on the native back end" * (summary.backend != "native")
        yield f"Stalls, and members that are too strong or too weak, are sought only with --bots learned {needed}."
        return
    if doubtful := suspects(summary):
        names = listing(list(map(worth_name, doubtful)), most=_MOST_NAMED)
        yield f"These may be too strong, but it takes more games to tell: {names}."
    elif not has_findings:
        judged = len({(each.kind, each.member) for each in summary.worth if each.replays >= FEWEST_REPLAYS})
        members = f", and none that decides games among the {counted(judged, 'member')} tried often enough to tell"
        yield f"No way to stall was found{members if judged else ', and no member was tried often enough to judge it'}."
    yield "What is drawn at random is not judged, nor is an action as a whole. To test one, write a strategy."


def story(summary: Summary) -> Iterator[str]:
    """How long it is, how it ends, and who leads."""
    told = summary.story
    if not told.games:
        return
    phases = [phase for phase in told.phases if (phase.times.value or 0) > 1]
    counts: dict[str, list[str]] = {}
    for phase in sorted(phases, key=lambda phase: phase.times.value or 0):
        counts.setdefault(number(phase.times.value), []).append(phase.name)
    turns = f"The players take {number(told.turns.value)} turns in all, each until another must decide."
    if counts:
        parts = [f"{times} times through {listing(names, most=3)}" for times, names in counts.items()]
        yield f"A game goes {'; '.join(parts[:_MOST_NAMED])}. " + turns * (summary.players > 1)
    elif summary.players > 1:
        yield turns
    if len(told.endings) == 1:
        yield f"It always ended in one way: `{told.endings[0].ending}`."
    else:
        yield (
            "It ends by "
            + "; by ".join(f"`{e.ending}` in {e.rate.value:.0%} of games" for e in told.endings[: 2 * _MOST_NAMED])
            + "."
        )
    half = next((lead for lead in told.leads if lead.share_played == 0.5), None)
    if half and half.leader_win_rate.value is not None and has_rivals(summary):
        last = f", and the last comes back to win {estimated(half.last_win_rate, is_rate=True)}" * (
            half.last_win_rate.value is not None
        )
        even = number(summary.even_shared_win_rate, is_rate=True)
        ties = " Here a shared first place is a win." * bool(summary.ties and summary.contest is Contest.ALONE)
        leader = estimated(half.leader_win_rate, is_rate=True)
        yield f"Whoever leads at half time wins {leader} of games{last}, where {even} would be even.{ties}"


def own_measures(summary: Summary) -> Iterator[TextTable]:
    if rows := [[text, estimated(own.mean, is_rate=own.is_flag)] for text, own in summary.measures.items()]:
        yield TextTable(["Your measures", "Mean"], rows)


def point_sources(summary: Summary) -> Iterator[tuple[str, dict[str, Estimate]]]:
    """With a title: the points of an average player, by each way to divide them that says something."""
    ways = {
        "rule": summary.score_sources,
        "phase": summary.story.points_by_phase,
        "member": summary.story.points_by_member,
    }
    for way, sources in ways.items() if summary.has_scores else ():
        if any(source.source for source in sources) and (way == "rule" or len(sources) > 1):
            yield f"Points by {way}", {source.source or unnamed(way): source.estimate for source in sources}


def unnamed(way: str) -> str:
    return f"(no {way})"


def source_table(title: str, sources: dict[str, Estimate], most: int) -> TextTable:
    rows = [[name, estimated(points)] for name, points in list(sources.items())[:most]]
    if rest := list(sources.values())[most:]:
        rows.append([f"{len(rest)} more", number(sum(points.value or 0 for points in rest))])
    return TextTable([title, "For a player"], rows)


def worth_name(worth: Worth) -> str:
    return f"{worth.label} ({spaced(worth.action)})"


def measured_worths(summary: Summary) -> list[Worth]:
    return [worth for worth in summary.worth if worth.wins_gained.low is not None]


def worth_table(summary: Summary, most: int) -> TextTable:
    worths = measured_worths(summary)[:most]
    columns = {"Worth to those who take it": list(map(worth_name, worths))}
    columns["Taken, if offered"] = [number(worth.take_rate.value, is_rate=True) for worth in worths]
    if has_wins(summary):
        columns["Wins in 100"] = [estimated(worth.wins_gained.scaled(100), sign="+") for worth in worths]
    if summary.has_scores:
        columns["Points of lead" if has_rivals(summary) else "Points"] = [
            estimated(w.lead_gained, sign="+") for w in worths
        ]
    return TextTable(list(columns), [list(cells) for cells in zip(*columns.values(), strict=True)])
