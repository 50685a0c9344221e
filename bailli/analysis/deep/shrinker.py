"""Shorten the moves that lead to a fault, by leaving out runs of them: long runs first, then shorter ones."""

from collections.abc import Iterator, Sequence

from bailli.analysis.deep.clock import Clock
from bailli.analysis.deep.referee import Finding, Referee, identity
from dsl.diagnostics import Code, Faulty
from interpreter.engine import MoveCode

# What becomes of a move that a cut has made illegal: it is dropped, or the first or the last legal one stands in.
_REPAIRS = (None, 0, -1)


def shorter(finding: Finding, referee: Referee, clock: Clock) -> Iterator[Finding]:
    """Each is shorter than the one before, so the caller may stop at any time."""
    if finding.diagnostic.code is Code.ENDLESS:
        return
    size = len(finding.moves) // 2
    while size:
        before, at = len(finding.moves), 0
        while at < len(finding.moves):
            if not clock.is_running():
                return
            kept = [*finding.moves[:at], *finding.moves[at + size :]]
            if found := next(filter(None, (_replay(finding, kept, r, referee, clock) for r in _REPAIRS)), None):
                yield (finding := found)
            else:
                at += size if size > 8 else 1
        if len(finding.moves) == before:
            # Small runs go through every size, since a round of turns may be of any length.
            size = size // 2 if size > 16 else min(8, size - 1)
        size = min(size, len(finding.moves))


def _replay(
    finding: Finding, moves: Sequence[MoveCode], repair: int | None, referee: Referee, clock: Clock
) -> Finding | None:
    made: list[MoveCode] = []
    try:
        position = referee.start()
        for move in moves:
            if position.is_over or not clock.is_running():
                break
            if move in position.moves:
                made.append(move)
            elif repair is not None:
                made.append(position.moves[repair])
            else:
                continue
            position = referee.play(position, made[-1])
    except Faulty as error:
        if identity(error.diagnostics[0]) == identity(finding.diagnostic):
            return Finding(finding.game, error.diagnostics[0], made)
    return None
