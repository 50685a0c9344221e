"""Tell a long game from one that does not end."""

from bailli.analysis.deep.clock import Clock
from bailli.analysis.deep.referee import Referee, Trail, moves_of
from dsl import limits
from dsl.diagnostics import Code, Diagnostic
from interpreter import chance
from interpreter.engine import Position


class EndlessGameSearch:
    """Plays on exactly as `autoplay random` does under seed 0, so that this one line reproduces what it finds."""

    def __init__(self, referee: Referee, start: Position, clock: Clock) -> None:
        self._referee, self._start, self._clock = referee, start, clock
        self.undecided = 0  # the moves of a game that was still going when the time ran out

    def follow(self, trail: Trail) -> int | None:
        """Play on from a game that was cut. Gives how many more moves it took, if it stopped."""
        if self._referee.has_found_endless:
            return None
        moves = moves_of(trail)
        if (more := self._autoplay(trail)) is not None:
            return more
        # Short beginnings are tried last, and only for a game that is known not to end, since each may take long.
        length = 0
        while self._referee.has_found_endless and length < len(moves):
            beginning: Trail = None
            for move in moves[:length]:
                beginning = (beginning, move)
            if self._autoplay(beginning) is None:
                break
            length = 2 * length or 1
        return None

    def _autoplay(self, trail: Trail) -> int | None:
        referee, position, chance_moves = self._referee, self._start, 0
        for move in (opening := moves_of(trail)):
            chance_moves += not position.seat
            position = referee.machine.play(position, move)
        picker, played = chance.Picker(chance.number(~0, 0)), trail
        made = decisions = chance_run = 0
        while not position.is_over:
            if decisions > limits.DECISIONS or chance_run >= limits.DECISIONS:
                self._report(position, trail)
                return None
            if not self._clock.is_running():
                self.undecided = max(self.undecided, len(opening) + made)
                return None
            if position.seat:
                move = position.moves[picker.pick(len(position.moves))]
                decisions, chance_run = decisions + 1, 0
            else:
                move = position.moves[chance.outcome(0, chance_moves, len(position.moves))]
                chance_moves, chance_run = chance_moves + 1, chance_run + 1
            if (reached := referee.advance(position, played, move)) is None:
                break
            position, played, made = reached, (played, move), made + 1
        return made

    def _report(self, position: Position, trail: Trail) -> None:
        findings = self._referee.findings
        for key in [key for key in findings if key[1] is Code.ENDLESS]:
            del findings[key]  # the same game, with a longer beginning
        message = f"a game played at random is unfinished after the limit of {limits.DECISIONS:,} decisions"
        hint = "check the condition of the loop around this decision; if only good play ends it, limit the rounds"
        note = "this does not prove that no play can end it"
        diagnostic = Diagnostic(position.site.span, Code.ENDLESS, message, hint, (note,))
        self._referee.note(diagnostic.quoting(self._referee.machine.rules.texts), trail)
