"""Saved games: `dump`, `restore`, and the same text given to `bailli run`."""

import json
import pickle
import re
import textwrap
from pathlib import Path

import pytest

import bailli
from tests.support import BAZAAR, DATA, finished, played, texts, whole

SCRIPTS = {
    "given": "ann: leave\ngiven: bob.coins = 8\nbob: buy 2",
    "given, with blocks and comments": """
        scenario "deep":
            given:
                # a comment
                each player:
                    gain (1 +
                      2) fame

                if yes: ann.coins = 7   # another
            ann: buy 2
        """,
    "given, continued in brackets": "given: ann.basket = [fig,\n    lamp]\nann: buy 1",
    "given, ending in a bracket": "given:\n  ann.coins = (\n    7\n  )\nann: buy 2",
    "a named position": 'position "rich":\n\tann.coins = 20\ngiven "rich"\nann: buy 2',
    "start at": "given: offered = lamp\nstart at market\nann: buy 1",
    "start at, then given": "start at market\ngiven: offered = fig\nann: buy 1",
    "stop after, still to come": "stop after market\nann: leave",
    "stop after, halted": "stop after market\nann: leave\nbob: leave",
    "stop after, halted and changed": "stop after market\nann: leave\nbob: leave\ngiven: ann.coins = 0",
    "stop after, resumed": "ann: leave\nstop after market\nbob: leave\nann: buy 2",
    "stop after, twice": "stop after morning\nstop after market\nann: leave\nbob: leave\nstop after evening",
    "stop after, at the last phase": "option days = 1\nstop after evening\nautoplay last",
    "start at and stop after": "start at evening\nstop after evening\ngiven: bob.fame = 2",
    "manual chance": "chance manual\nchance: pick fig\nann: leave\nbob: leave",
    "manual chance and given": "chance manual\ngiven: ann.coins = 5\nann: leave\nbob: leave",
    "autoplay": "seed 4\nautoplay random until day == 2",
    "ended by a given": "given: end game won by bob",
}


def seen(state):
    return state.view(0), state.view(1), texts(state), state.log(0)


def test_what_a_save_says():
    game = bailli.load("hamlet", ["red", "green"], {"rounds": 1})
    state = played(game.start(7, "manual"), "pick quarry", "pick forest", "pick workshop", "place site_of(forest)")
    version, name, rules, *rest = state.dump().splitlines()
    assert (version, name) == ("format 1", "game hamlet")
    assert rules.startswith('rules "')
    assert rest == [
        *("players red, green", "option rounds = 1", "seed 7", "chance manual", ""),
        *("chance: pick quarry", "chance: pick forest", "chance: pick workshop", "red: place road[2]"),
    ]


@pytest.mark.parametrize("chance", ["auto", "manual"])
def test_a_save_at_every_decision_goes_on_alike(bazaar, chance):
    state = bazaar.start(2, chance)
    while not state.is_over:
        state.play(state.moves()[0])
        restored = bazaar.restore(state.dump())
        assert whole(restored) == whole(state)
        assert whole(finished(restored)) == whole(finished(state))


@pytest.mark.parametrize("case", SCRIPTS)
def test_a_scripted_game_can_be_saved_pickled_and_played_on(bazaar, cli, write, case):
    state = bazaar.restore("game bazaar\nplayers ann, bob\n" + textwrap.dedent(SCRIPTS[case]))
    assert state.is_over or state.to_move in (0, 1) or "manual" in case
    for twin in (bazaar.restore(state.dump()), pickle.loads(pickle.dumps(state))):
        assert seen(twin) == seen(state)
        assert twin.dump() == state.dump()
    for _ in range(100):
        if state.is_over:
            break
        before = seen(state)
        assert all(move.action in ("buy", "dream", "leave", "pick") for move in state.moves())
        assert state.to_move != bailli.CHANCE or "manual" in case
        played(state, state.moves()[-1]).undo()
        assert seen(state) == before
        state.play(state.moves()[-1])
        assert seen(bazaar.restore(state.dump())) == seen(state)
    result = json.loads(cli("run", write("saved.play", state.dump()), "--json").out)
    assert (result["scores"], result["ranks"]) == (state.scores(), state.ranks())


def test_a_save_brings_its_own_players_and_options(bazaar):
    other = bailli.load(BAZAAR, ["x", "y", "z"], {"days": 4, "generous": True, "favourite": "lamp"})
    restored = bazaar.restore(played(other.start(), "buy 2").dump())
    assert (restored.game.seats, restored.game.options) == (other.seats, other.options)
    assert (bazaar.players, bazaar.options["days"]) == (2, 2)


@pytest.mark.parametrize(
    "name",
    "zoé 東 fig buy p1 game players seed format rules option given expect refuse start stop scenario "
    "position autoplay yes nothing wins manual".split(),
)
def test_a_seat_with_an_awkward_name_is_refused_or_survives_a_save(name):
    try:
        game = bailli.load(BAZAAR, ["ann", name])
    except bailli.RulesError as error:
        assert "a seat cannot be named" in str(error)
        return
    state = finished(game.start())
    assert whole(game.restore(state.dump())) == whole(state)


@pytest.mark.parametrize("folder", ["with space", 'quo"te', "{braces}", "forêt", "# hash"])
def test_a_save_finds_rules_in_any_folder(cli, write, folder):
    state = finished(bailli.load(write(f"{folder}/bazaar.rules", BAZAAR.read_text(encoding="utf-8"))).start())
    assert cli("test", write("elsewhere/saved.play", state.dump())).out == "1 passed, 0 failed\n"


def test_a_save_whose_rules_are_lost_says_so_but_comments_and_layout_change_nothing(cli, write):
    rules = BAZAAR.read_text(encoding="utf-8")
    text = played(bailli.load(write("bazaar.rules", rules)).start(), "buy 1").dump()
    # As the first release wrote it, with a fingerprint and no files.
    save = write("saved.play", re.sub(r"(?m)^(file |  \|).*\n", "", text).replace("format 2", "format 1"))
    write("bazaar.rules", "# A new comment.\n\n" + rules.replace("  ", "    ").replace("2 * n", "2*n"))
    assert cli("run", save)[::2] == (0, "")
    write("bazaar.rules", rules.replace("2 * n", "3 * n"))
    status, _, err = cli("run", save)
    assert status == 0
    assert err.startswith("saved.play:3:1: warning[W0801]: the rules of bazaar have changed")
    changed, text = bailli.load("bazaar.rules"), Path(save).read_text(encoding="utf-8")
    with pytest.raises(bailli.RulesError, match=r"error\[E0804\]: the rules of bazaar have changed"):
        changed.restore(text)
    assert changed.restore(text, allow_changed_rules=True).evaluate("p1.coins") == 0

    write("bazaar.rules", rules.replace("2 * n", "4 * n"))
    status, _, err = cli("run", save)
    assert status == 1
    assert "have changed" in err
    assert "p1 cannot pay 4 coins" in err


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("", "not a saved game"),
        ('{"moves": []}', "E0101"),
        ("game hamlet", "a game of hamlet, not of bazaar"),
        ("format 3\ngame bazaar", "format 3"),
        ("game bazaar\nbob: leave", "<saved game>:2:1: .* ann's turn"),
        ("game bazaar\nann: bu", "<saved game>:2:1: "),
        ("game bazaar\nplayers 9", "2 to 4 players"),
        ("game bazaar\noption weeks = 1", "weeks"),
        ('game bazaar\nscenario "a":\n  seed 1\nscenario "b":\n  seed 2', "one scenario"),
    ],
)
def test_a_bad_save(bazaar, text, said):
    with pytest.raises(bailli.RulesError, match=said):
        bazaar.restore(text)


def test_a_save_cut_anywhere_restores_or_gives_a_diagnostic(bazaar):
    save, refused = played(bazaar.start(), "buy 1", "dream").dump(), 0
    # Reading the carried rules is slow, so they are cut in fewer places.
    for length in [*range(150), *range(150, len(save) - 100, 61), *range(len(save) - 100, len(save))]:
        try:
            assert bazaar.restore(save[:length]).moves()
        except bailli.RulesError as error:
            refused += 1
            assert error.diagnostics[0].line <= save.count("\n")
    assert 0 < refused < len(save)


def test_a_save_in_format_1_always_opens(cli):
    """If this fails, users' saves no longer open: mend the code, and leave the two files as they are."""
    folder = DATA / "format_1"
    state = bailli.load(folder / "bazaar.rules").restore((folder / "saved.play").read_text(encoding="utf-8"))
    assert (state.game.seats, state.to_move, texts(state)) == (("ann", "bob", "zoé"), 2, ["pick 1", "pick 2"])
    assert state.evaluate("(p.coins for p in players)") == [6, 3, 10]
    # The third number of SplitMix64 for this seed lies in the middle third of its range, which is the second fig.
    assert played(state, "pick 1", "leave", "leave", "leave").evaluate("day == 3 and offered == fig")
    assert cli("run", folder / "saved.play")[::2] == (0, "")


def test_variants_are_named_in_a_save_as_on_the_command_line(cli, script, write):
    sale = write("sale.rules", 'variant sale "Sale" of bazaar\nreplace define price(n: number) = n\n')
    game = bailli.load("bazaar.rules", variants=[sale])
    state = played(game.start(), "buy 2")
    assert whole(game.restore(state.dump())) == whole(state)
    assert cli("run", write("elsewhere/saved.play", state.dump()))[::2] == (0, "")
    assert cli("run", script("game bazaar, sale\np1: buy 2")).status == 0
    assert [cli("run", script("game bazaar\np1: buy 2"), *flags).status for flags in ([], ["--with", sale])] == [1, 0]
    with pytest.raises(bailli.RulesError, match="E0804"):
        bailli.load("bazaar.rules").restore(state.dump())
