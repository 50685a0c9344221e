"""Check the first release's batches, and add what it did not count: shared wins, idle seats, stories."""

from bailli.analysis.simulation.batches import Batch
from bailli.analysis.simulation.one_game import FAILED, UNFINISHED, GamePlayer, Played
from bailli.analysis.simulation.plan import Plan
from bailli.analysis.simulation.turn_order import idle_seats, settled

_USES = ("action", "member")
_NOT_IN_ROWS = (*_USES, "users", "users_score")


def adds_up(batch: Batch, plan: Plan) -> bool:
    """Whether a stored batch could have been played: its counts are those of its rows, and each use has its users."""
    numbers, played = _games_in(batch, plan)
    for counts, recount in zip(batch.counts, Batch.of(numbers, played, [()] * len(played), plan).counts, strict=True):
        stored = counts.histograms()
        for use in [measure for measure in stored if measure[0] in _USES]:
            times, users = stored.pop(use), stored.pop(("users", *use), {})
            stored.pop(("users_score", *use), None)
            are_seats = all(2 <= value <= 2 * plan.players + 1 for value in users)
            if not (are_seats and sum(times.values()) == sum(users.values()) <= batch.games):
                return False
        if stored != {measure: found for measure, found in recount.histograms().items() if measure[0] != "shared"}:
            return False
    paired = (histogram for counts in batch.differences for histogram in counts.histograms().values())
    are_pairs = all(min(each.values()) > 0 and sum(each.values()) <= batch.games for each in paired)
    return are_pairs and all(kept.status in (UNFINISHED, FAILED) for kept in batch.kept)


def recounted(stored: Batch, plan: Plan) -> Batch:
    """Rows do not tell who used what, so the shared wins of users stay uncounted."""
    numbers, played = _games_in(stored, plan)
    for games, version in zip(played, plan.versions, strict=True):
        player = GamePlayer(plan, version) if plan.is_random else None
        for number, game in zip(numbers, games, strict=True):
            game.told = player.story(number) if player else {}
            game.order = settled(version.game, [seat for seat in game.order if seat not in idle_seats(version.game)])
            if plan.players > 1 or game.winner is not None:
                game.winners = [seat for seat, rank in enumerate(game.ranks) if rank == 1]
    batch = Batch.of(numbers, played, [()] * len(played), plan)
    for counts, old in zip([*batch.counts, *batch.differences], [*stored.counts, *stored.differences], strict=True):
        counts.games.update({key: times for key, times in old.games.items() if key[0][0] in _NOT_IN_ROWS})
    batch.kept, batch.backends = stored.kept, stored.backends
    return batch


def _games_in(batch: Batch, plan: Plan) -> tuple[list[int], list[list[Played]]]:
    versions = len(plan.versions)
    played = [[row.played() for row in batch.rows[version::versions]] for version in range(versions)]
    return [row.number for row in batch.rows[::versions]], played
