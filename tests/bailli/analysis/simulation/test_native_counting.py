"""Machine code counts a random game's uses, order and outcome as Python does from its moves."""

import pytest

from bailli.analysis.simulation import one_game
from bailli.analysis.simulation.batches import BatchRequest, Worker
from bailli.analysis.simulation.plan import Plan, Version
from bailli.core.inner_game import load_game


@pytest.mark.parametrize(
    ("name", "measures"),
    [("hearts", ()), ("euchre", ()), ("hanabi", ()), ("caylus_solo", ()), ("hamlet", ("count(players)", "me.seat"))],
)
def test_both_back_ends_give_the_same_batch(name, measures, monkeypatch):
    monkeypatch.setattr(one_game, "_STORIES_AT_RANDOM", 0)
    python, native = (
        Worker(Plan((Version(name, load_game(name, backend=backend)),), 20, measures=measures))
        for backend in ("python", "native")
    )
    request = BatchRequest(range(20), {"unfinished": 0, "failed": 0})
    expected = python.play(request)
    monkeypatch.setattr(one_game.GamePlayer, "play", None)
    found = native.play(request)
    assert (found.rows, found.counts[0].games) == (expected.rows, expected.counts[0].games)
    assert any(measure[0] == "users" for measure, _ in found.counts[0].games)
