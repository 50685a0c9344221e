"""The tree of a playthrough, as written."""

from dsl.syntax.tree import Block, Comment, Expr, Name, Node, Text, Verdict

BUILT_IN_MOVES = ("pick", "gain", "draw", "skip")


class Setting(Node):
    """A line of the header."""


class SetFormat(Setting):
    version: int


class SetGame(Setting):
    """The game, then the variants that lie on it."""

    references: tuple[Name | Text, ...]


class SetFingerprint(Setting):
    digest: str


class SetPlayers(Setting):
    count: int
    names: tuple[Name, ...]


class SetOption(Setting):
    name: Name
    value: Expr


class SetSeed(Setting):
    seed: int


class SetManualChance(Setting):
    pass


class SetAssuming(Setting):
    """Forced moves and skips may be left out."""


class Step(Node):
    pass


class Move(Node):
    name: Name
    arguments: tuple[Expr, ...]


class Play(Step):
    seat: Name
    move: Move


class Refuse(Step):
    attempt: Play
    reason: Text | None


class Allow(Step):
    attempt: Play


class Given(Step):
    body: Block


class GivenPosition(Step):
    title: Text


class StartAt(Step):
    phase: Name
    seat: Name | None


class StopAfter(Step):
    phase: Name


class Expect(Step):
    condition: Expr


class ExpectToMove(Step):
    player: Expr


class ExpectWinners(Step):
    players: tuple[Expr, ...]


class ExpectMoves(Step):
    count: int


class ExpectOver(Step):
    pass


class ExpectVerdict(Step):
    verdict: Verdict


class Autoplay(Step):
    bot: Name
    until: Expr | None


class Scenario(Node):
    title: Text
    parts: tuple[Setting | Step, ...]


class Position(Node):
    title: Text
    body: Block


class CarriedFile(Node):
    """A rule file or a sheet that a saved game was played with."""

    name: Text
    text: str = ""


Part = Setting | Step | Scenario | Position | CarriedFile


class ScriptFile(Node):
    parts: tuple[Part, ...]
    comments: tuple[Comment, ...]
