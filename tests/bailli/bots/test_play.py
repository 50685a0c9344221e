"""Positions whose best move follows from the rules."""

import itertools

import pytest

import bailli
from bailli import bots
from bailli.bots import greedy, mcts, search

SEARCHERS = ["mcts", "ismcts"]

# Whoever takes the last stone wins, so the winning move leaves a multiple of 4.
NIM = """
game nim "Nim"
players 2
var stones: number = 10
play:
  repeat 10 times:
    each player: choose take_away
action take_away(n in 1 to min(3, stones)):
  stones -= n
  if stones == 0: end game won by me
"""

# The roll is worth 3.5 on average. The player wins either way, so only the lead tells the moves apart.
WAGER = """
game wager "Wager"
players 3
option sure: 1 to 6 = 2
resource points
play:
  as players[3]: choose settle, gamble
action settle: gain sure points
action gamble:
  pick die from 1 to 6 at random
  gain die points
rank by me.points
"""

# The second player will take 5 rather than hurt the first, which only a search for each player's own good sees.
TRUST = """
game trust "Trust"
players 3
resource points
play:
  as players[1]: choose share, keep
action keep: gain 2 points
action share:
  gain 9 points
  as players[2]:
    choose:
      profit: gain 5 points
      spite:
        as players[1]: lose 9 points
        as players[3]: gain 20 points
rank by me.points
"""

TRAP = """
game trap "Trap"
players 2
resource points
var zero: number = 0
play:
  as players[1]: choose divide, earn
action divide: gain (1 / zero) points
action earn: gain 1 points
rank by me.points
"""

ENDLESS = """
game endless "Endless"
players 1
resource points
play:
  repeat until players[1].points < 0:
    each player: choose idle, earn
action idle: nothing
action earn: gain 1 points
rank by me.points
"""

# Nothing counts until the final scoring, which is further off than any bot looks.
HOARD = """
game hoard "Hoard"
players 2
resource points, gold
play:
  as players[1]: choose idle, dig
  repeat 1000 times:
    each player: choose idle
action idle: nothing
action dig: gain 1 gold
scoring:
  each player: gain me.gold points
rank by me.points
"""

# Of forty moves, one wins and leaves the winner far behind on points. The rest lose, with no points for anyone.
GAMBIT = """
game gambit "Gambit"
players 2
resource points
play:
  as players[1]:
    pick n from 1 to 40
    if n == 7:
      as players[2]: gain 50 points
      end game won by me
  end game won by players[2]
rank by me.points
"""


def load(name, **settings):
    return bailli.load(name, backend="python", **settings)


def choices(spec, state, seeds=3):
    return {str(bots.decide(bots.make(spec, state.game, seed), state)) for seed in range(seeds)}


@pytest.mark.parametrize("bot", SEARCHERS)
def test_search_finds_the_winning_move_of_nim(write, bot):
    assert choices(bot, load(write("nim.rules", NIM)).start()) == {"take_away 2"}


@pytest.mark.parametrize("bot", SEARCHERS)
@pytest.mark.parametrize(("sure", "best"), [(2, "gamble"), (5, "settle")])
def test_search_weighs_chance_and_the_lead(write, bot, sure, best):
    game = load(write("wager.rules", WAGER), options={"sure": sure})
    assert choices(f"{bot}:iterations=200", game.start()) == {best}


@pytest.mark.parametrize("bot", SEARCHERS)
def test_each_player_is_taken_to_play_for_themselves(write, bot):
    assert choices(f"{bot}:iterations=200", load(write("trust.rules", TRUST)).start()) == {"share"}


def test_greedy_takes_the_points_or_the_win(write):
    assert choices("greedy", load(write("endless.rules", ENDLESS)).start()) == {"earn"}
    assert choices("greedy", load(write("nim.rules", NIM.replace("= 10", "= 3"))).start()) == {"take_away 3"}


@pytest.mark.parametrize("spec", ["greedy", "mcts:iterations=20", "ismcts:iterations=20"])
def test_the_final_scoring_counts_before_the_end(write, spec):
    assert choices(spec, load(write("hoard.rules", HOARD)).start(), seeds=8) == {"dig"}


@pytest.mark.parametrize("spec", ["greedy", "mcts:iterations=20"])
def test_a_final_scoring_that_fails_when_run_early_is_left_out(write, spec):
    rules = HOARD.replace("gain me.gold points", "gain (1 / done) points").replace("1 gold", "1 points")
    rules = rules.replace("action idle:", "  done = 1\nvar done: number = 0\naction idle:")
    assert choices(spec, load(write("hoard.rules", rules)).start()) == {"dig"}


@pytest.mark.parametrize("spec", ["greedy", "mcts:iterations=200", "ismcts:iterations=200"])
def test_a_named_win_is_worth_more_than_any_points(write, spec):
    assert choices(spec, load(write("gambit.rules", GAMBIT)).start()) == {"pick 7"}


def test_a_lone_greedy_player_takes_the_win(write):
    rules = ENDLESS.replace("action idle: nothing", "action idle: end game won by me")
    assert choices("greedy", load(write("endless.rules", rules)).start()) == {"idle"}


def test_the_positions_that_a_tree_keeps_do_not_change_its_play(monkeypatch):
    state = load("connect_four").start()

    def opinions():
        return [bots.decide(bots.make("mcts:iterations=80", state.game, seed), state) for seed in range(6)]

    kept = opinions()
    monkeypatch.setattr(mcts, "_ROOM", 0)
    assert opinions() == kept and len(set(kept)) > 1


@pytest.mark.parametrize("bot", SEARCHERS)
@pytest.mark.parametrize(("card", "best"), [("king", "call"), ("jack", "fold")])
def test_search_answers_a_bet_by_its_card(bot, card, best):
    state = load("kuhn_poker").start(chance="manual")
    for move in ("draw queen", f"draw {card}", "bet"):
        state.play(move)
    assert choices(f"{bot}:iterations=100", state) == {best}


def test_mcts_draws_tic_tac_toe_against_every_opening():
    game = load("tic_tac_toe")
    for seed, opening in enumerate(game.start().moves()):
        state, bot = game.start(), bots.make("mcts", game, seed)
        state.play(opening)
        while not state.is_over:
            state.play(bots.decide(bot, state))
        assert state.ranks() == [1, 1]


@pytest.mark.parametrize("spec", ["greedy", "mcts:iterations=30", "ismcts:iterations=30"])
def test_a_fault_in_an_imagined_line_does_not_stop_a_bot(write, spec):
    state = load(write("trap.rules", TRAP)).start()
    assert choices(spec, state) == {"earn"}
    with pytest.raises(bailli.PlayError):
        state.play("divide")


@pytest.mark.parametrize("bot", SEARCHERS)
def test_a_game_that_never_ends_is_judged_as_it_stands(write, bot):
    assert choices(f"{bot}:iterations=200:horizon=2", load(write("endless.rules", ENDLESS)).start()) == {"earn"}


@pytest.mark.parametrize("bot", SEARCHERS)
@pytest.mark.parametrize(
    ("budget", "rollouts"), [("iterations=25", 25), ("seconds=11", 10), ("seconds=11:iterations=4", 4)]
)
def test_the_budget_is_kept(monkeypatch, bot, budget, rollouts):
    """The clock goes on by a second each time that it is read: once to start, once after the only world."""
    game, judged, rewards = load("connect_four"), [], search.Evaluator.rewards
    monkeypatch.setattr(search.time, "monotonic", itertools.count().__next__)
    monkeypatch.setattr(search.Evaluator, "rewards", lambda *given: judged.append(given) or rewards(*given))
    bots.decide(bots.make(f"{bot}:{budget}", game, 0), game.start())
    assert len(judged) == rollouts


@pytest.mark.parametrize("spec", ["random", "greedy", "mcts:iterations=20", "ismcts:iterations=20"])
def test_a_seed_fixes_the_play_on_both_back_ends(spec):
    def story(backend, seed):
        game = bailli.load("tic_tac_toe", backend=backend)
        state, bot = game.start(), bots.make(spec, game, seed)
        while not state.is_over:
            state.play(bots.decide(bot, state))
        return state.log()

    assert story("python", 0) == story("native", 0) != story("python", 1)


@pytest.mark.parametrize("name", ["caylus", "charterstone"])
def test_every_bot_moves_in_a_large_game(name, monkeypatch):
    monkeypatch.setattr(greedy, "_GLANCES", 3)
    game = load(name, players=3)
    state, filler = game.start(seed=2), bots.make("random", game, 0)
    for _ in range(40):
        state.play(bots.decide(filler, state))
    seat = state.to_move
    assert bots.Turn(state, seat).sample(0).information(seat) == state.information(seat)
    for spec in ("greedy", "mcts:iterations=6:horizon=20", "ismcts:iterations=6:horizon=20"):
        assert bots.decide(bots.make(spec, game, 0), state) in state.moves()


@pytest.mark.parametrize("bot", SEARCHERS)
@pytest.mark.parametrize(("given", "winner"), [("", "p1"), ("given: stones = 8", "p2")])
def test_autoplay_searches(cli, write, bot, given, winner):
    write("nim.rules", NIM)
    outcome = cli("test", write("a.play", f"game nim\n{given}\nautoplay {bot}\nexpect {winner} wins"))
    assert outcome.status == 0, outcome


# Twelve times, somebody may add a point to the common score.
COMMON = """
game common "Common"
players 2
resource points
var total: number
action help:
  total += 1
  each player: gain 1 points
action idle: nothing
play:
  repeat 6 times:
    each player: choose help, idle
"""

# The first player chooses between two of these actions.
DILEMMA = """
game dilemma "Dilemma"
players 4
{teams}
resource points
play:
  as players[1]: choose {moves}
action keep: gain 1 points
action assist:
  as players[3]: gain 5 points
action concede:
  as players[2]: gain 90 points
action ruin:
  gain 90 points
  end game lost
action finish: end game won by me
rank by me.points
"""

THINKERS = ["greedy", "mcts:iterations=300", "ismcts:iterations=300"]


@pytest.mark.parametrize("spec", THINKERS)
@pytest.mark.parametrize("ending", ["rank by total", "rank by me.points", "one team\nrank by total"])
def test_bots_raise_a_score_that_they_share(write, spec, ending):
    state = load(write("common.rules", COMMON + ending)).start()
    players = [bots.make(spec, state.game, seat) for seat in range(2)]
    while not state.is_over:
        state.play(bots.decide(players[state.to_move], state))
    assert state.scores() == [12, 12]


@pytest.mark.parametrize("spec", THINKERS)
@pytest.mark.parametrize(
    ("teams", "moves", "best"),
    [
        ("", "keep, assist", "keep"),
        ("teams by me.seat % 2", "keep, assist", "assist"),
        ("teams by me.seat % 2", "ruin, concede", "concede"),
        ("one team", "ruin, keep", "keep"),
        ("one team", "concede, finish", "finish"),
    ],
)
def test_partners_help_each_other_and_a_loss_for_all_is_worst(write, spec, teams, moves, best):
    game = load(write("dilemma.rules", DILEMMA.format(teams=teams, moves=moves)))
    assert choices(spec.replace("300", "40"), game.start()) == {best}


# Random play never gets through, so every full trial ends in the same loss.
TIGHTROPE = """
game tightrope "Tightrope"
players 2
one team
action slip: end game lost
action step: nothing
play:
  repeat 20 times:
    each player: choose slip, step
  end game won
"""


@pytest.mark.parametrize("bot", SEARCHERS)
def test_a_team_that_random_play_always_dooms_still_avoids_a_loss(write, bot):
    assert choices(f"{bot}:iterations=40", load(write("tightrope.rules", TIGHTROPE)).start(), seeds=6) == {"step"}
