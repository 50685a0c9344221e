"""Check who plays together, and who wins when the game ends."""

from dataclasses import replace

from dsl import model
from dsl.check.conversion import convert, known
from dsl.check.expressions import check
from dsl.check.functions import partners_of
from dsl.check.scope import Scope
from dsl.diagnostics import Code, Faulty, fault
from dsl.operations import Conversion, ListOp
from dsl.syntax import tree
from dsl.types import UNKNOWN, Collection, describe, is_runnable, optional, required


def check_key(team: model.Define, node: tree.Expr, scope: Scope) -> None:
    team.value = check(node, replace(scope, parameters=()))
    team.type = team.value.type
    if isinstance(required(team.type), Collection) or is_runnable(team.type):
        hint = "give a value that partners share, as in `teams by me.seat % 2` or `teams by me.side`"
        scope.context.report.add(node.span, Code.TYPE, f"teams cannot be told apart by {describe(team.type)}", hint)
        team.type = UNKNOWN


def check_teams(scope: Scope) -> None:
    """Once the formulas' flags are known."""
    rules, team = scope.rules, scope.rules.team
    if not team or not team.value or team.type is UNKNOWN:
        return
    if rules.me not in team.value.free:
        hint = "use `me`, as in `teams by me.seat % 2`; if everyone plays together, write `one team`"
        scope.context.report.add(team.value.span, Code.TYPE, "this is the same for every player", hint)
    partners = partners_of(scope.me(team.span), team.span, scope)
    first = model.Operation(optional(rules.player), team.span, ListOp.FIRST, [partners])
    rules.first_partner = model.Operation(rules.player, team.span, Conversion.PRESENT, [first])


def check_ending(node: tree.EndGame, scope: Scope) -> model.EndGame:
    rules = scope.rules
    if node.verdict == "won" and not rules.one_team and rules.most_players > 1:
        if scope.context.is_doubtful("team"):
            raise Faulty
        hint = "write `end game won by me`; if everyone plays together, declare `one team`"
        raise fault(node.span, Code.MISSING, "this does not say who wins", hint)
    if not node.winner:
        return model.EndGame(node.span, None, node.verdict)
    winner = check(node.winner, scope, rules.player)
    known(winner)
    if not isinstance(required(winner.type), Collection):
        return model.EndGame(node.span, convert(winner, rules.player))
    # A list of winners takes room in the state, so only a game that needs one has it.
    if scope.context.finished and not rules.names_several_winners:
        raise fault(winner.span, Code.MISPLACED, "these rules never name several winners", "name one player")
    rules.names_several_winners = True
    return model.EndGame(node.span, convert(winner, Collection(rules.player)))
