"""The extra games in which a study's bot meets weaker ones, to show how strong it is."""

from typing import NamedTuple

from bailli.analysis.simulation.plan import Plan
from bailli.analysis.simulation.uses import Values
from bailli.bots.lookahead import lasting_partners
from interpreter.secrecy import has_secrets

# By the kind of bot: among how many of the first games, and after one in how many of those.
_HOW_OFTEN = {"learned": (120, 1), "greedy": (60, 1), "mcts": (90, 3), "ismcts": (90, 3), "expert": (90, 3)}


class Trial(NamedTuple):
    """`ours` has the seats of the study's bot, from 0. With no rival in the game it is empty, and the weaker bot has
    the whole table."""

    rival: str
    seating: list[str]
    ours: set[int]

    def figures(self, scores: list[int], winners: list[int], teams: list[str]) -> Values:
        """Ties short of a draw among all are counted apart, since the rules may make partners without saying so."""
        seat, others = min(self.ours, default=0), [s for other, s in enumerate(scores) if other not in self.ours]
        side = self.ours | {other for other, team in enumerate(teams) if team == teams[seat]}
        return {
            ("yardstick", self.rival): int(seat in winners and (not self.ours or side.issuperset(winners))),
            ("yardstick_shared", self.rival): int(seat in winners and len(winners) < len(scores)),
            ("yardstick_score", self.rival): scores[seat],
            ("yardstick_rival", self.rival): round(sum(others) / len(others)),
        }


def trial_for(plan: Plan, number: int) -> Trial | None:
    """One in four is against `greedy`, unless there are secrets: it is too slow at guessing them."""
    game, spec = plan.versions[0].game, plan.bots[0]
    first, step = _HOW_OFTEN.get(plan.kind_of(spec), (0, 1))
    if len(plan.distinct_bots) > 1 or number >= first or number % step:
        return None
    turn, skips_greedy = number // step, plan.kind_of(spec) == "greedy" or has_secrets(game.engine)
    rival = "random" if turn % 4 < 3 or skips_greedy else "greedy"
    ours = {seat - 1 for seat in lasting_partners(game, (turn + turn // 4) % plan.players + 1)}
    if len(ours) == game.engine.binding.players:
        ours = set()
    elif len(ours) == plan.players:
        return None  # its only rivals are automas, which the study itself has it play
    return Trial(rival, [spec if seat in ours else rival for seat in range(plan.players)], ours)
