"""`learned` and `expert`: what they see, and how they play."""

import itertools
import sys

import numpy as np
import pytest

import bailli
from bailli import bots
from bailli.bots.learning import lessons, network
from bailli.bots.learning.features import eyes_for
from bailli.bots.learning.rewards import Aim
from bailli.bots.learning.stepping import Stepper, as_words
from bailli.bots.learning.vocabulary import Vocabulary
from bailli.bots.turn import Turn
from bailli.core.public import inner_game, inner_state
from bailli.core.shipped import shipped_games
from interpreter.backends.native.symbols import Symbols
from tests.support import load, played

# Whoever could see the card, or foresee the draw, would always name it.
GUESS = """
    game guess
    players 1
    option late: flag = no
    resource points
    hidden zone deck: 1 to 4
    hidden zone face_down: 1 to 4
    play:
      deck = 1 to 4
      if not late: draw 1 from deck into face_down
      let held = if late then 0 else face_down[1]
      each player:
        pick named from 1 to 4
        if late: draw 1 from deck into face_down
        if named == face_down[1] or named == held: gain 1 points
    rank by me.points
"""


class Sight:
    """The names of the rows that the network is given: those of the position, and then those of each move."""

    def __init__(self, game):
        self._engine, self._eyes = inner_game(game).engine, {}
        self.vocabulary = Vocabulary()

    def tape(self, state):
        position = inner_state(state).position
        if position.program not in self._eyes:
            self._eyes[position.program] = eyes_for(self._engine, position.program, self.vocabulary)
        eyes, slots = self._eyes[position.program], np.array(position.slots, np.int64)
        tape, kept = network.new_tape(eyes, 1), np.arange(min(len(position.moves), network.MOST_MOVES))
        moves = as_words(position.moves, Symbols(position.program).stride)
        network.look(eyes, tape, 0, slots, len(slots), moves, kept, position.seat - 1, False)
        return tape

    def __call__(self, state):
        tape, names = self.tape(state), ["?"] * network.FIXED_ROWS + list(self.vocabulary.rows)
        ends = tape.ends[: tape.firsts[1] + 1]
        return [sorted(names[row] for row in tape.rows[start:end]) for start, end in itertools.pairwise(ends)]


def states(game, count):
    state, bot = game.start(seed=4), bots.make("random", game, 1)
    for _ in range(count):
        if state.is_over:
            return
        yield state
        state.play(bots.decide(bot, state))


@pytest.mark.parametrize("name", ["hanabi", "hearts", "euchre", "kuhn_poker", "goofspiel", "ferries", "charterstone"])
def test_twin_states_look_the_same_to_the_network(name):
    game, twins = load(name, backend="python"), 0
    sight = Sight(game)
    for state in itertools.islice(states(game, 14), 0, None, 1 if name == "kuhn_poker" else 3):
        for twin in filter(None, (Turn(state, state.to_move).sample(seed) for seed in range(3))):
            twins += inner_state(twin).position.slots != inner_state(state).position.slots
            assert sight(twin) == sight(state)
    assert twins


@pytest.mark.parametrize("name", [name for name in shipped_games() if not name.endswith(("_aid", "_published"))])
def test_the_network_can_tell_the_moves_of_every_shipped_game_apart(name):
    game = load(name, backend="python")
    sight = Sight(game)
    for state in states(game, 8):
        _, *moves = sight(state)
        assert all(moves) and (len(moves) == 1 or len(set(map(tuple, moves))) > 1)


def test_a_move_is_told_by_what_stands_where_it_goes():
    game = load("caylus", 4)
    state = game.start(seed=1)
    position, *moves = Sight(game)(state)
    assert {"phase=placement", "me.food=2", "me.wood=1", "building[road[8]]=fixed_carpenter"} <= set(position)
    eighth = moves[[str(move) for move in state.moves()].index("place road[8]")]
    assert {"place", "place(1).building=fixed_carpenter", "place(1) - provost=2"} <= set(eighth)


def test_the_gradient_is_that_of_the_loss():
    game = load("caylus", 4)
    sight = Sight(game)
    tape = sight.tape(game.start(seed=1))
    rows, moves = len(sight.vocabulary), slice(1, tape.firsts[1])
    weights, errors = network.new_weights(rows, 1), np.linspace(-1, 1, network.HEADS, dtype=np.float32)

    def loss():
        network.weigh(weights, tape, 0)
        network.to_chances(tape.scores[moves], 1.0)
        chances = tape.scores[moves].astype(float)
        logs = np.log(chances)
        return -2 * logs[2] + 0.3 * chances @ logs - 0.2 * logs.mean() + errors.astype(float) @ tape.values[0]

    loss()
    gradient, lesson = (
        lessons.new_gradient(rows, 4),
        lessons.Lesson(Aim(0, 0, 0), 1.0, 1.0, 1.0, 1.0, 1.0, 0.3, 0.2, errors, 0.0, 0.0, 0.0),
    )
    gradient.errors[:] = errors
    lessons._teach(weights, tape, 0, 3, 2.0, lesson, gradient)
    parts = [network.REFINE, network.SHIFT, network.GATE, network.VALUES, network.BIAS, network.FIXED_ROWS, rows]
    for start, end in itertools.pairwise(parts):
        slope = gradient.sums[start:end]
        size, before = float(np.linalg.norm(slope)), weights[start:end].copy()
        found = []
        for step in (1e-3, -1e-3):
            weights[start:end] = before + step * slope / size
            found.append(loss())
        weights[start:end] = before
        assert (found[0] - found[1]) / 2e-3 == pytest.approx(size, rel=0.05)


@pytest.mark.parametrize("late", [False, True])
def test_neither_bot_sees_a_secret_or_foresees_chance(write, quick_training, late):
    game = bailli.load(write("guess.rules", GUESS), options={"late": late})
    for spec in ("learned", "expert:iterations=50:worlds=3"):
        assert len({bots.decide(bots.make(spec, game, 7), game.start(seed=seed)) for seed in range(12)}) == 1


def test_the_search_finds_what_an_untrained_network_cannot(cli, write):
    """Only the two ends of the bottom row stop an open three, and the first player wins by making one."""
    assert cli("train", "connect_four", "--games", 3).status == 0
    for backend, iterations in (("native", 20_000), ("python", 2500)):
        game = load("connect_four", backend=backend)
        state = played(game.start(), "drop 3", "drop 3", "drop 4", "drop 4")
        assert str(bots.decide(bots.make(f"expert:iterations={iterations}", game), state)) in ("drop 2", "drop 5")


def test_the_search_is_the_same_in_both_back_ends_and_keeps_to_a_strategy(grove):
    found = []
    for backend in ("native", "python"):
        game = bailli.load(grove, 2, backend=backend)
        state, bot = game.start(seed=2), bots.make("expert:iterations=200+modest", game, 3)
        while not state.is_over:
            state.play(bots.decide(bot, state))
        assert state.evaluate(
            "all(count(p.basket) == 3 and melon not in p.basket and sloe not in p.basket for p in players)"
        )
        found.append(state.log())
    assert found[0] == found[1]


def test_the_bots_play_on_from_a_position_that_a_playthrough_has_set(cli, write, grove, monkeypatch):
    imagined, advance = itertools.count(), Stepper._advance

    def counted(*arguments):
        assert next(imagined) < 100_000, "Python is given as much to search as machine code"
        return advance(*arguments)

    monkeypatch.setattr(Stepper, "_advance", counted)
    script = "game grove\ngiven: put melon in p1.basket\nautoplay {}\nexpect plum in p1.basket\n"
    for bot in ("learned", "expert"):
        assert cli("test", write(f"{bot}.play", script.format(bot))).status == 0


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("learned:run=0", "`run` must be a whole number"),
        ("learned:run=4", "`run` must be at most 3"),
        ("expert:seconds=-1", "`seconds` must be a number above 0"),
        ("learned:seconds=1", "`learned` has no setting `seconds`"),
        ("learned:file=nowhere.bot", "cannot read the bot nowhere.bot: no such file"),
    ],
)
def test_a_wrong_setting_is_named(spec, message):
    with pytest.raises(ValueError, match=message):
        bots.make(spec, load("caylus"))


def test_a_strategy_keeps_a_name_that_a_learner_came_to_have(write):
    rules = "game old\nplayers 1\naction a: nothing\naction b: nothing\nplay:\n  each player: choose a, b\n"
    rules += "strategy expert:\n  prefer b\n"
    game = bailli.load(write("old.rules", rules))
    assert {str(bots.decide(bots.make("expert", game, seed), game.start())) for seed in range(8)} == {"b"}


def test_a_users_module_keeps_a_name_that_a_learner_came_to_have(cli, write, monkeypatch, tmp_path):
    write("expert.py", "from bailli.bots.simple import LastBot as Bot\n")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "expert", raising=False)
    outcome = cli("simulate", "tic_tac_toe", "--bots", "expert:Bot", "--games", 2, "--jobs", 1)
    assert (outcome.status, outcome.err) == (0, "") and "have not learnt the game" in outcome.out


def test_a_card_is_compared_with_those_of_its_suit_and_of_its_value():
    game, vocabulary = bailli.load("hearts"), Vocabulary()
    eyes_for(inner_game(game).engine, inner_state(game.start()).position.program, vocabulary)
    assert {"play(1).suit in trick.value - play(1).value=1", "play(1).value in trick at=1"} <= set(vocabulary.rows)
