"""Small games whose odds can be worked out by hand."""

import json

import pytest

GAMES = {
    # Each player throws a die, and may keep it or throw a worse one.
    "dice.rules": """
        game dice "Dice"
        players 2 to 4
        option bonus: 0 to 9 = 0
        resource points

        action throw:
          pick die from 1 to 6 at random
          gain die points

        action dawdle:
          pick die from 1 to 3 at random
          gain die points

        setup:
          as first(p for p in players): gain bonus points

        play:
          each player: choose throw, dawdle

        rank by me.points
    """,
    # The same odds, but a wasted throw gives every seed another game.
    "dice_again.rules": """
        variant dice_again of dice

        replace setup:
          pick wasted from 1 to 7 at random
          say "{wasted}"
    """,
    # Setup asks the seats in order, then draws who starts. The starter takes the crown, and so wins.
    "crown.rules": """
        game crown
        players 3
        resource points

        kind prize:
          worth: number
        prize crown "<b>$\\\\frac$ & crown</b>": worth = 1
        prize pebble: worth = 0
        prize relic: worth = 0

        board shelf: track 2:
          var item: prize? = none

        zone order: player
        action bow: nothing
        action take(p: prize):
          require p == (if me == order[1] then crown else pebble)
          gain p.worth points
        action dust(s: shelf):
          require s.item != none and me == order[3]
          s.item = none

        setup:
          each player: choose bow
          shelf[2].item = pebble
          repeat 3 times:
            pick p from players where p not in order at random
            put p in order

        play:
          each player in order: choose take
          as order[3]: choose dust

        rank by me.points
    """,
    # A third of the games end, a third fail, and a third go on for ever.
    "fickle.rules": """
        game fickle
        players 2
        var fate: number = 0
        var share: number = 0
        action wait: nothing

        play:
          pick die from 0 to 2 at random
          fate = die
          take turns:
            choose wait
            share = 6 / fate
            if share == 6: end game won by me
    """,
}


@pytest.fixture(autouse=True)
def games(write):
    for name, text in GAMES.items():
        write(name, text)


@pytest.fixture
def study(cli):
    """The JSON of a command, without its timings. It plays in this process unless told otherwise."""

    def run(*arguments, status=0):
        jobs = [] if {"--jobs", "--scheduler"} & set(arguments) else ["--jobs", 1]
        backend = [] if "--backend" in arguments else ["--backend", "python"]
        outcome = cli(*arguments, *jobs, *backend, "--json")
        assert outcome.status == status, outcome
        return json.loads(outcome.out, object_hook=lambda found: {k: v for k, v in found.items() if k != "seconds"})

    return run
