"""Check the first release's batches, and add what it did not count: shared wins, idle seats, stories."""

from bailli.analysis.simulation.batches import Batch
from bailli.analysis.simulation.counts import Counts, details, measures
from bailli.analysis.simulation.one_game import FAILED, UNFINISHED, GamePlayer
from bailli.analysis.simulation.plan import Plan
from bailli.analysis.simulation.turn_order import idle_seats, settled

_USES = ("action", "member")
_NOT_IN_ROWS = (*_USES, "users", "users_score")


def adds_up(batch: Batch, plan: Plan) -> bool:
    """Whether a stored batch could have been played: its counts are those of its rows, and each use has its users."""
    for version, counts in enumerate(batch.counts):
        recount, stored = Counts(), counts.histograms()
        for row in batch.rows[version :: len(plan.versions)]:
            seating = plan.seating(row.number)
            values = measures(row.played(), seating) | details(row.played(), seating)
            recount.count({measure: value for measure, value in values.items() if measure[0] != "shared"})
        for use in [measure for measure in stored if measure[0] in _USES]:
            times, users = stored.pop(use), stored.pop(("users", *use), {})
            stored.pop(("users_score", *use), None)
            are_seats = all(2 <= value <= 2 * plan.players + 1 for value in users)
            if not (are_seats and sum(times.values()) == sum(users.values()) <= batch.games):
                return False
        if stored != recount.histograms():
            return False
    paired = (histogram for counts in batch.differences for histogram in counts.histograms().values())
    are_pairs = all(min(each.values()) > 0 and sum(each.values()) <= batch.games for each in paired)
    return are_pairs and all(kept.status in (UNFINISHED, FAILED) for kept in batch.kept)


def recounted(stored: Batch, plan: Plan) -> Batch:
    """Rows do not tell who used what, so the shared wins of users stay uncounted."""
    batch, versions = Batch.empty(plan), len(plan.versions)
    players = {version.name: GamePlayer(plan, version) for version in plan.versions if plan.is_random}
    for first in range(0, len(stored.rows), versions):
        games = [row.played() for row in stored.rows[first : first + versions]]
        for game, version in zip(games, plan.versions, strict=True):
            game.told = players[version.name].story(stored.rows[first].number) if plan.is_random else {}
            game.order = settled(version.game, [seat for seat in game.order if seat not in idle_seats(version.game)])
            if plan.players > 1 or game.winner is not None:
                game.winners = [seat for seat, rank in enumerate(game.ranks) if rank == 1]
        batch.count(stored.rows[first].number, games, plan)
    for counts, old in zip([*batch.counts, *batch.differences], [*stored.counts, *stored.differences], strict=True):
        counts.games.update({key: times for key, times in old.games.items() if key[0][0] in _NOT_IN_ROWS})
    batch.kept, batch.backends = stored.kept, stored.backends
    return batch
