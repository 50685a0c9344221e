"""The intervals, against published values and against known truths."""

import random
from collections import Counter

import pytest

from bailli.analysis.simulation import intervals


@pytest.mark.parametrize(
    ("successes", "trials", "low", "high"),
    [(81, 263, 0.2553, 0.3662), (15, 148, 0.0624, 0.1605), (0, 20, 0, 0.1611), (1, 29, 0.0061, 0.1718)],
)
def test_a_rate_has_wilsons_interval(successes, trials, low, high):
    found = intervals.rate(successes, trials)
    assert (found.low, found.high) == pytest.approx((low, high), abs=5e-5)


def test_a_mean_is_a_little_more_cautious_than_students():
    # 1 to 10 has a standard error of 0.9574, and Student's quantile for 9 degrees is 2.262.
    found = intervals.mean(dict.fromkeys(range(1, 11), 1), 10)
    assert found.value == 5.5
    assert 1 < (found.high - 5.5) / (0.9574 * 2.262) < 1.1


def test_too_few_games_give_no_interval():
    assert intervals.mean({4: 1, 6: 1}, 2) == intervals.Estimate(5, None, None)
    assert intervals.rate(0, 0) == intervals.mean({}, 0) == intervals.group_rate({}) == intervals.Estimate()


def test_seeing_no_difference_does_not_rule_one_out():
    found = intervals.difference({}, 100, 0.05)
    assert found.low < -0.01 and found.high > 0.01


def test_quartiles_and_deviation():
    histogram = {2: 1, 4: 3, 5: 2, 7: 1, 9: 1}
    assert [intervals.quantile(histogram, quarters / 4) for quarters in range(5)] == [2, 4, 4, 5, 9]
    assert intervals.deviation(histogram) == pytest.approx((32 / 7) ** 0.5)


@pytest.mark.parametrize(
    ("successes", "trials", "share", "chance"),
    [(2, 2, 0.2, 2 * 0.2**2), (9, 10, 0.5, 2 * 11 / 1024), (1, 10, 0.5, 2 * 11 / 1024), (0, 10, 0.25, 2 * 0.75**10)],
)
def test_the_test_of_a_share_is_exact(successes, trials, share, chance):
    assert intervals.is_unlikely(successes, trials, share, 1.001 * chance)
    assert not intervals.is_unlikely(successes, trials, share, 0.999 * chance)


def test_the_test_of_a_share_copes_with_many_trials():
    # The standard deviation is 5,000, and 1.96 of them is the edge.
    assert [intervals.is_unlikely(50_000_000 + more, 10**8, 0.5, 0.05) for more in (9_700, 9_900)] == [False, True]


def test_a_few_lucky_users_do_not_stand_out():
    """Three users who all win, of eight players: 1 time in 512, which a list of a hundred cards often holds."""
    assert not intervals.is_unlikely_for_group({(1, 1): 3}, 1 / 8, 0.05 / 100)
    assert intervals.is_unlikely_for_group({(1, 1): 5}, 1 / 8, 0.05 / 100)


def test_the_win_rate_of_a_group_is_covered_as_often_as_claimed():
    """Any one to three of four equal players form the group, so each wins a quarter of the time."""
    dice, misses = random.Random(1), 0
    for _ in range(600):
        sizes = [dice.randint(1, 3) for _ in range(80)]
        groups = Counter((size, int(dice.randrange(4) < size)) for size in sizes)
        misses += intervals.group_rate(groups).excludes(1 / 4)
    assert 0.02 < misses / 600 < 0.075
