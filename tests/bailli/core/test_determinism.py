"""Chance depends on the seed alone, positions on what happened alone, and threads on nothing shared."""

import random
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

import bailli
from bailli.core.public import inner_state
from interpreter import chance
from tests.support import BAZAAR, ROOT, finished, load, played, whole

# What Sebastiano Vigna's splitmix64.c gives; Rosetta Code's task "Splitmix64" lists the second row.
SPLITMIX64 = {
    0: [0xE220A8397B1DCDAF, 0x6E789E6AA1B965F4, 0x06C45D188009454F],
    1234567: [
        6457827717110365317,
        3203168211198807973,
        9817491932198370423,
        4593380528125082431,
        16408922859458223821,
    ],
}

DICE = """
    game dice "Dice"
    players 1
    var last: number = 0
    action again: nothing
    play:
      repeat 5 times:
        pick n from 1 to 1000 at random
        last = n
        each player: choose again
    """


@pytest.mark.parametrize("seed", SPLITMIX64)
def test_the_generator_is_splitmix64(seed):
    assert [chance.number(seed, n) for n in range(len(SPLITMIX64[seed]))] == SPLITMIX64[seed]


def test_five_buckets_fill_as_in_the_published_example():
    buckets = Counter(chance.outcome(987654321, n, 5) for n in range(100_000))
    assert [buckets[n] for n in range(5)] == [20027, 19892, 20073, 19978, 20030]


@pytest.mark.parametrize("seed", SPLITMIX64)
def test_the_nth_chance_move_uses_the_nth_number_even_across_a_save(write, seed):
    game = bailli.load(write("dice.rules", DICE))
    state = game.start(seed)
    for number in SPLITMIX64[seed]:
        assert state.evaluate("last") == 1 + number * 1000 // 2**64
        state = played(game.restore(state.dump()), "again")


def test_copies_undo_other_games_and_the_global_generator_do_not_change_a_game():
    game = load("hamlet", 3)
    calm, busy = game.start(seed=5), game.start(seed=5)
    generator_before = random.getstate()
    while not calm.is_over:
        finished(busy)
        game.start(seed=6)
        game.playouts(1, seed=5)
        played(busy, busy.moves()[-1]).undo()
        calm.play(calm.moves()[0])
        busy.play(busy.moves()[0])
        assert whole(busy) == whole(calm)
    assert random.getstate() == generator_before


def test_a_copy_meets_the_same_chance_as_its_original():
    state = load(BAZAAR, 2).start(seed=9)
    assert whole(finished(state.copy())) == whole(finished(state))


def test_seeds_give_every_deal_about_as_often():
    game = load("kuhn_poker")
    deals = Counter(
        tuple(state.view(seat)["players"][seat]["state"]["hand"]["items"][0] for seat in (0, 1))
        for state in map(game.start, range(600))
    )
    assert len(deals) == 6
    assert all(65 < count < 135 for count in deals.values())


def test_only_the_low_64_bits_of_a_seed_count(bazaar):
    assert bazaar.start(-1).dump() == bazaar.start(2**64 - 1).dump() == bazaar.start(2**65 - 1).dump()
    assert whole(bazaar.restore(bazaar.start(-1).dump())) == whole(bazaar.start(-1))


def arrays_reached(state):
    found, pending = set(), [state]
    while pending:
        state = pending.pop()
        if (array := tuple(inner_state(state).position.slots)) not in found:
            found.add(array)
            pending += [played(state.copy(), move) for move in state.moves()]
    return found


def test_tic_tac_toe_has_one_array_for_each_of_its_5478_positions():
    assert len(arrays_reached(load("tic_tac_toe").start())) == 5478


@pytest.mark.parametrize(
    "forgotten",
    [
        "pick n from 1 to 3\n  total += n - n",
        "pick n from 1 to 3\n  let twice = 2 * n\n  choose wait\n  total += twice - 2 * n",
        "choose nested",
        "pick n from 1 to 3\n  put n in pile\n  remove n from pile",
        "pick n from 1 to 3\n  repeat n times: put n in pile\n  clear pile",
        "pick n from 1 to 3\n  for each k in 1 to 3:\n    choose wait\n    if k == n: break",
        "pick n from 1 to 3\n  do descend(n)",
    ],
)
def test_a_temporary_leaves_no_trace_once_it_is_dead(write, forgotten):
    rules = f"""game brief "Brief"
players 1
var total: number = 0
zone pile: 1 to 3
action wait: nothing
action finish: nothing
action nested(n: 1 to 3):
  choose wait
  total += n - n
procedure descend(n: number):
  if n > 0: do descend(n - 1)
  choose wait
play:
  each player: do turn
procedure turn:
  {forgotten}
  choose finish
"""
    start, arrays = bailli.load(write("brief.rules", rules)).start(), []
    for move in start.moves():
        state = played(start.copy(), move)
        while state.why_not("finish"):
            state.play("wait")
        arrays.append(inner_state(state).position.slots)
    assert arrays == [arrays[0]] * 3


def test_a_bad_file_does_not_disturb_the_next_one(write):
    for broken in ('game a "A"\nplay:\n    if (yes:\n', 'game a "A"\nplay:\n    if yes:\n        stop\n  stop\n'):
        with pytest.raises(bailli.RulesError):
            bailli.load(write("a.rules", broken))
        assert bailli.load("tic_tac_toe").perft(2) == [9, 72]


def test_four_threads_get_what_one_gets(write):
    broken = write("broken.rules", 'game a "A"\nplay:\n    if yes:\n        stop\n  stop\n')

    def work(seed, shared):
        with pytest.raises(bailli.RulesError) as error:
            bailli.load(broken)
        states = [finished(game.start(seed)) for game in (shared, bailli.load(BAZAAR))]
        told = [(whole(state), state.log(), state.evaluate("p1.coins")) for state in states]
        return str(error.value), told, shared.playouts(5, seed), whole(shared.restore(states[0].dump()))

    hamlet = write("hamlet.rules", (ROOT / "games/hamlet/hamlet.rules").read_text(encoding="utf-8"))
    serial = [work(seed, bailli.load(hamlet, 3)) for seed in range(4)]
    # A fresh game, so that the threads race to build what it builds on first use.
    shared, interval, recursion = bailli.load(hamlet, 3), sys.getswitchinterval(), sys.getrecursionlimit()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(4) as pool:
            assert list(pool.map(work, range(4), [shared] * 4)) == serial
    finally:
        sys.setswitchinterval(interval)
    assert sys.getrecursionlimit() == recursion


def test_loading_a_variant_leaves_its_base_unchanged(script, write):
    base = bailli.load("bazaar.rules")
    before = whole(finished(base.start()))
    sale = write("sale.rules", 'variant sale "Sale" of bazaar\nreplace define price(n: number) = n\n')
    assert bailli.load(sale).start().evaluate("price(2)") == 2
    assert base.start().evaluate("price(2)") == 4
    assert whole(finished(base.start())) == whole(finished(bailli.load("bazaar.rules").start())) == before
