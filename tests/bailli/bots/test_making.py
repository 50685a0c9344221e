"""Naming a bot, plugging one in, and checking its answers."""

import pytest

import bailli
from bailli import bots

PLUGIN = """
class Nth:
    def __init__(self, game, seed, n=0):
        self.n = n

    def choose(self, turn):
        return str(turn.moves[self.n])


class Cheat(Nth):
    def choose(self, turn):
        return "resign"


def needy(game, seed, depth):
    return Nth(game, seed)


def nothing(game, seed):
    return None
"""


@pytest.fixture(scope="module")
def game():
    return bailli.load("tic_tac_toe", backend="python")


@pytest.fixture
def plugin(write, tmp_path, monkeypatch):
    """An installed package with two entry points."""
    write("house_bots.py", PLUGIN)
    write("house_bots-1.dist-info/METADATA", "Name: house-bots\nVersion: 1\n")
    write("house_bots-1.dist-info/entry_points.txt", "[bailli.bots]\nnth = house_bots:Nth\ncheat = house_bots:Cheat\n")
    write("broken_bots.py", "1 / 0")
    monkeypatch.syspath_prepend(tmp_path)


@pytest.mark.parametrize(
    ("spec", "index"),
    [("first", 0), ("last", 8), ("nth", 0), ("nth:n=3", 3), ("house_bots:Nth", 0), ("house_bots:Nth:n=5", 5)],
)
def test_a_spec_finds_its_bot(game, plugin, spec, index):
    state = game.start()
    move = bots.decide(bots.make(spec, game, 0), state)
    assert isinstance(move, bailli.Move) and move == state.moves()[index]


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("gredy", "unknown bot `gredy`: did you mean `greedy`?"),
        ("cheet", "did you mean `cheat`?"),
        ("", "the bots are `random`"),
        ("mcts:iteration=5", "did you mean `iterations`?"),
        ("mcts:500", "is written `mcts:NAME=VALUE`"),
        ("mcts:iterations=0", "`iterations` must be a whole number"),
        ("mcts:iterations=2.5", "`iterations` must be a whole number"),
        ("mcts:iterations=5:iterations=6", "set twice"),
        ("ismcts:seconds=nan", "`seconds` must be a number"),
        ("ismcts:seconds=soon", "`seconds` must be a number"),
        ("ismcts:worlds=5000", "at most 1,000"),
        ("random:depth=2", "`random` has no setting `depth`: it has none"),
        ("no_such_module:Bot", "cannot import `no_such_module`"),
        ("broken_bots:Bot", "division by zero"),
        ("house_bots:Cheet", "did you mean `Cheat`?"),
        ("house_bots:__name__", "takes (game, seed)"),
        ("house_bots:needy", "'depth'"),
        ("house_bots:nothing", "no method `choose`"),
    ],
)
def test_a_bad_spec_is_explained(game, plugin, spec, message):
    with pytest.raises(ValueError) as caught:
        bots.make(spec, game, 0)
    assert message in str(caught.value)


@pytest.mark.parametrize(
    ("answer", "reason"), [("resign", "not one of `turn.moves`"), (None, "not NoneType"), (3, "not int")]
)
def test_a_wrong_answer_is_refused(game, answer, reason):
    class Wrong:
        def choose(self, turn):
            return answer

    with pytest.raises(bailli.IllegalMove, match=reason):
        bots.decide(Wrong(), game.start())


def test_only_players_are_asked(game):
    state, bot = game.start(), bots.make("first", game, 0)
    while not state.is_over:
        state.play(bots.decide(bot, state))
    with pytest.raises(ValueError, match="the game is over"):
        bots.decide(bot, state)
    with pytest.raises(ValueError, match="up to chance"):
        bots.decide(bot, bailli.load("kuhn_poker").start(chance="manual"))


def test_autoplay_takes_an_installed_bot(cli, write, plugin):
    told = [cli("run", write("a.play", f"game tic_tac_toe\nautoplay {bot}")) for bot in ("nth", "first")]
    assert told[0].status == 0 and told[0].out == told[1].out


def test_autoplay_places_a_bots_illegal_move(cli, write, plugin):
    outcome = cli("run", write("a.play", "game tic_tac_toe\nautoplay cheat"))
    assert outcome.status == 1
    assert outcome.err.startswith("a.play:2:10: error") and "the bot `cheat` cannot play `resign`" in outcome.err
