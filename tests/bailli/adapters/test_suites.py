"""PettingZoo's and OpenSpiel's own tests, on the shipped games."""

import unittest

import pyspiel
import pytest
from open_spiel.integration_tests import api_test
from pettingzoo import test as pettingzoo_test

import bailli
from bailli.adapters.openspiel import wrap
from bailli.adapters.pettingzoo import env
from tests.support import GAMES_OF_EVERY_FORM

# PettingZoo's advice against dictionaries and empty masks, both of which its own board games have.
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning:pettingzoo")

# OpenSpiel's test asks for every view at every step, which takes ten seconds over a whole game of Charterstone.
SHORTENED = {"caylus_solo": 60, "charterstone": 30, "chess": 8, "fens": 20}


def pass_the_suites(game, **settings):
    pettingzoo_test.api_test(env(game), num_cycles=40)
    pettingzoo_test.seed_test(lambda: env(game), num_cycles=20)
    pyspiel.random_sim_test(wrap(game, **settings), num_sims=1, serialize=True, verbose=False)


@pytest.mark.parametrize("name", GAMES_OF_EVERY_FORM)
def test_shipped_game(name):
    pass_the_suites(bailli.load(name, backend="python"), most_decisions=SHORTENED.get(name, 1000))


def test_openspiels_second_suite():
    poker = wrap(bailli.load("kuhn_poker"))
    suite = type("Suite", (api_test.EnforceAPIOnPartialTreeBase,), {"game": poker, "game_name": "bailli"})
    result = unittest.defaultTestLoader.loadTestsFromTestCase(suite).run(unittest.TestResult())
    assert result.testsRun and result.errors + result.failures == []


def test_more_players_and_scores():
    game = bailli.load("goofspiel", players=["red", "green", "blue", "white"], options={"cards": 4})
    pass_the_suites(game, rewards="score", score_range=(0, 10))


def test_games_from_files(market, vault):
    pass_the_suites(market)
    pass_the_suites(vault)


def test_a_truncated_game():
    pettingzoo_test.api_test(env(bailli.load("pig"), most_decisions=5), num_cycles=20)


def test_rendering():
    game = bailli.load("tic_tac_toe")
    pettingzoo_test.render_test(lambda render_mode: env(game, render_mode=render_mode))
