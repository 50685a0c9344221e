"""The Python API, mostly on tests/data/bazaar.rules. Expected values are worked out from those rules."""

import copy
import pickle
import shutil
from pathlib import Path

import pytest

import bailli
from tests.support import BAZAAR, finished, load, played, texts, whole

FRAGILE = """
    game fragile "Fragile"
    players 1
    resource coins
    var n: number = 0
    action safe: n += 1
    action risky:
      gain 5 coins
      n = 1 / (n - n)
    action gamble:
      gain 5 coins
      pick k from [0] at random
      n = 1 / k
    play:
      take turns until n == 3: choose safe, risky, gamble
    """


@pytest.fixture
def market(bazaar):
    """Ann is to move, with 3 coins, and figs are on sale."""
    return played(bazaar.start(chance="manual"), "pick fig")


def codes(error):
    return [diagnostic.code for diagnostic in error.value.diagnostics]


class TestLoad:
    def test_defaults(self):
        game = bailli.load(BAZAAR)
        assert isinstance(game, bailli.Game)
        assert (game.name, game.title, game.players, game.seats) == ("bazaar", "Bazaar", 2, ("p1", "p2"))
        assert game.options == {"days": 2, "generous": False, "favourite": "fig"}
        assert game.warnings == []
        assert repr(game) == "<bailli.Game bazaar, 2 players>"

    @pytest.mark.parametrize("name", ["bazaar/bazaar.rules", "bazaar/bazaar", "bazaar", "bazaar/", Path("bazaar")])
    def test_by_file_or_folder(self, write, name):
        write("bazaar/bazaar.rules", BAZAAR.read_text(encoding="utf-8"))
        assert bailli.load(name, backend="python").title == "Bazaar"

    def test_options_reach_the_rules(self):
        game = bailli.load(BAZAAR, 3, {"days": "2 + 2", "generous": True, "favourite": "lamp"})
        assert game.options == {"days": 4, "generous": True, "favourite": "lamp"}
        assert game.start().evaluate("(p.coins for p in players)") == [9, 9, 9]
        assert finished(game.start()).evaluate("day") == 4

    @pytest.mark.parametrize(
        ("arguments", "said"),
        [
            ({"players": 1}, "2 to 4 players, not 1"),
            ({"players": 0}, "2 to 4 players, not 0"),
            ({"players": 10**12}, "2 to 4 players"),
            ({"players": ["ann"]}, "2 to 4 players, not 1"),
            ({"players": ["ann", "ann"]}, "two seats are named `ann`"),
            ({"players": ["é", "e\u0301"]}, "two seats are named `é`"),
            *(
                ({"players": ["ann", name]}, "a seat cannot be named")
                for name in ("", "a, b", "a and b", "1st", "a--b", "a:", "if", "chance", "me")
            ),
            ({"options": {"day": 1}}, "did you mean `days`"),
            ({"options": {"days": 6}}, "1 to 5"),
            ({"options": {"days": True}}, "expected a number"),
            ({"options": {"days": None}}, "none"),
            ({"options": {"days": 2.5}}, "<option days>:1:"),
            ({"options": {"days": ""}}, "<option days>:1:"),
            ({"options": {"days": "1\n2"}}, "<option days>:"),
            ({"options": {"days": "1 / 0"}}, "zero"),
            ({"options": {"days": "day"}}, "<option days>:1:"),
            ({"options": {"generous": 1}}, "yes or no"),
            ({"options": {"favourite": "lampp"}}, "did you mean `lamp`"),
            ({"variants": ["nowhere"]}, "nowhere"),
        ],
    )
    def test_bad_settings(self, arguments, said):
        with pytest.raises(bailli.RulesError, match=said):
            bailli.load(BAZAAR, **arguments)

    @pytest.mark.parametrize(
        ("name", "said"),
        [
            ("hamlett", "did you mean `hamlet`"),
            ("", "no game named"),
            ("no/such.rules", "no such file"),
            ("a\0b", "not a file name"),
        ],
    )
    def test_bad_names(self, name, said):
        with pytest.raises(bailli.RulesError, match=said):
            bailli.load(name)

    def test_an_unknown_back_end(self):
        with pytest.raises(ValueError, match="no back end 'fast'"):
            bailli.load(BAZAAR, backend="fast")

    def test_every_fault_is_listed_with_its_place(self, write):
        rules = 'game a "A"\nplayers 2\nresource wood\nplay:\n  each player:\n    gain 1 wod\n    do nap\n'
        with pytest.raises(bailli.RulesError) as error:
            bailli.load(write("a.rules", rules))
        first, second = error.value.diagnostics
        assert isinstance(first, bailli.Diagnostic)
        assert (first.file, first.line, first.column, first.severity, first.code) == (
            "a.rules",
            6,
            12,
            "error",
            "E0201",
        )
        assert "`wod`" in first.message
        assert "`wood`" in first.hint
        assert (second.line, second.column) == (7, 8)
        assert str(error.value).startswith("a.rules:6:12: error[E0201]: ")

    def test_a_loaded_game_no_longer_needs_its_file(self, write):
        game = bailli.load(shutil.copy(BAZAAR, "bazaar.rules"))
        Path("bazaar.rules").unlink()
        state = finished(game.start())
        assert whole(game.restore(state.dump())) == whole(pickle.loads(pickle.dumps(state))) == whole(state)
        assert state.log()


@pytest.mark.parametrize(
    "misuse",
    [
        lambda game: bailli.load(None),
        lambda game: bailli.load(BAZAAR, players="3"),
        lambda game: bailli.load(BAZAAR, players=True),
        lambda game: bailli.load(BAZAAR, players=2.0),
        lambda game: bailli.load(BAZAAR, options={1: 1}),
        lambda game: game.start(seed="7"),
        lambda game: game.restore(b"game bazaar"),
        lambda game: game.start().play(0),
        lambda game: game.start().why_not(None),
        lambda game: game.start().evaluate(3),
        lambda game: game.start().view("ann"),
    ],
)
def test_a_value_of_the_wrong_type_is_a_type_error(bazaar, misuse):
    with pytest.raises(TypeError):
        misuse(bazaar)


@pytest.mark.parametrize(
    ("misuse", "said"),
    [
        (lambda game: game.start(chance="never"), "manual"),
        (lambda game: game.start().view(2), "no seat 2"),
        (lambda game: game.start().view(-1), "no seat -1"),
        (lambda game: game.start().log(2), "no seat 2"),
        (lambda game: game.start().log(language="de"), "fr"),
        (lambda game: game.start().undo(), "no move to undo"),
        (lambda game: game.playouts(-1), "negative"),
        (lambda game: game.playouts(1, most_decisions=-1), "decisions"),
        (lambda game: game.perft(-1), "depth"),
    ],
)
def test_a_value_out_of_range_is_a_value_error(bazaar, misuse, said):
    with pytest.raises(ValueError, match=said):
        misuse(bazaar)


class TestPlaying:
    def test_a_whole_game(self, market):
        assert (market.to_move, market.phase, market.is_over) == (0, "market", False)
        assert repr(market) == "<bailli.State of bazaar, ann to move>"
        played(market, "buy 1", "leave", "leave", "pick lamp", "leave", "buy 2")
        assert (market.scores(), market.ranks()) == ([1, 2], [2, 1])
        market.play("leave")
        assert (market.to_move, market.phase, market.is_over, market.moves()) == (None, None, True, [])
        # Ann's fig is the favourite, which levels the fame; she has 3 coins to Bob's 1.
        assert (market.scores(), market.ranks()) == ([2, 2], [1, 2])
        assert market.why_not("leave") == "the game is over"

    def test_equals_share_a_rank(self):
        state = played(load(BAZAAR, 3).start(), "leave", "buy 1", "buy 1")
        assert state.ranks() == [3, 1, 1]

    def test_without_rank_by_the_winner_scores_one(self):
        state = played(load("tic_tac_toe").start(), *(f"mark {cell}" for cell in "a1 a2 b1 b2 c3 c2".split()))
        assert (state.scores(), state.ranks()) == ([0, 1], [2, 1])

    def test_moves_come_in_the_order_written(self, market):
        assert texts(market) == ["buy 1", "dream", "leave"]
        move = market.moves()[0]
        assert isinstance(move, bailli.Move)
        assert (move.action, move.arguments, move.weight, repr(move)) == ("buy", (1,), 1, "<bailli.Move buy 1>")

    def test_chance_is_a_weighted_decision_when_manual(self, bazaar):
        state = bazaar.start(chance="manual")
        assert (state.to_move, state.phase) == (bailli.CHANCE, "morning")
        assert [(str(move), move.weight) for move in state.moves()] == [("pick fig", 2), ("pick lamp", 1)]

    def test_chance_follows_the_weights(self, bazaar):
        figs = sum(bazaar.start(seed).view()["state"]["offered"] == "fig" for seed in range(900))
        assert 545 < figs < 655  # 600, give or take four standard deviations

    @pytest.mark.parametrize("text", ["buy 1", "  buy   1 ", "buy 1\r\n", "buy 3 - 2", "buy me.seat", "buy 1 # cheap"])
    def test_a_move_may_be_typed(self, market, text):
        assert market.why_not(text) is None
        assert played(market, text).dump().endswith("ann: buy 1\n")

    @pytest.mark.parametrize(
        ("text", "reason"),
        [
            ("buy 2", "ann cannot pay 4 coins"),
            ("buy 3", "1 to 2"),
            ("buy", "takes 1 argument, not 0"),
            ("leave 1", "takes 0 arguments, not 1"),
            ("buy fig", "expected a number"),
            ("buy 1 / 0", "divides by zero"),
            ("buy 99999999999", "too large"),
            ("leav", "did you mean `leave`"),
            ("pick fig", "not on offer"),
            ("skip", "not on offer"),
            ("", "one move"),
            ("leave\nleave", "one move"),
            ("buy " + "(" * 5000, "limit of 64"),
            ("buy (", "never closed"),
        ],
        ids=lambda value: value[:20],
    )
    def test_a_refusal_has_a_reason_and_changes_nothing(self, market, text, reason):
        before = whole(market)
        with pytest.raises(bailli.IllegalMove, match=reason) as refusal:
            market.play(text)
        assert (refusal.value.move, refusal.value.reason) == (text, market.why_not(text))
        assert whole(market) == before

    def test_a_refusal_gives_the_rules_own_words(self, market):
        assert played(market, "dream", "pick 2", "leave").why_not("dream") == "ann has a wish already"

    def test_a_move_object_is_judged_where_it_is_played(self, market):
        buy = market.moves()[0]
        assert "ann cannot pay 2 coins" in played(market, buy, buy).why_not(buy)
        assert "not on offer" in market.why_not(load("tic_tac_toe").start().moves()[0])

    def test_moves_are_equal_by_their_text(self, market):
        others = load(BAZAAR, 4).start().moves()
        assert market.moves() == others
        assert len({*market.moves(), *others}) == 3
        assert played(market, pickle.loads(pickle.dumps(others[0]))).evaluate("ann.fame") == 1

    def test_what_is_handed_out_can_be_changed_without_harm(self, market):
        before = whole(market), copy.deepcopy(market.view(0)), market.game.options.copy()
        market.moves().clear()
        market.view(0)["players"][0]["resources"].clear()
        market.game.options.clear()
        assert (whole(market), market.view(0), market.game.options) == before

    @pytest.mark.parametrize(("move", "line"), [("risky", 8), ("gamble", 12)])
    def test_a_fault_in_the_rules_leaves_the_state_and_gives_a_replay(self, write, cli, move, line):
        state = played(bailli.load(write("fragile.rules", FRAGILE)).start(), "safe")
        before = whole(state)
        with pytest.raises(bailli.PlayError) as error:
            state.play(move)
        assert (error.value.diagnostics[0].line, codes(error)) == (line, ["E1001"])
        assert whole(state) == before
        assert f"fragile.rules:{line}:" in cli("run", write("bug.play", error.value.playthrough)).err
        assert played(state, "safe", "safe").is_over


class TestLooking:
    @pytest.mark.parametrize(
        ("expression", "value"),
        [
            ("ann.coins + p2.coins", 4),
            ("me", "bob"),
            ("price(3)", 6),
            ("days > 1", True),
            ("offered", "fig"),
            ("ann.basket", ["fig"]),
            ("bob.basket[1]", None),
            ("2 coins + 0 fame", {"coins": 2}),
            ("players", ["ann", "bob"]),
            (" 1 + 1 ", 2),
        ],
    )
    def test_evaluate_gives_plain_data(self, market, expression, value):
        found = played(market, "buy 1").evaluate(expression)
        assert (found, type(found)) == (value, type(value))

    @pytest.mark.parametrize(
        ("expression", "code"),
        [
            ("ann.coin", "E0203"),
            ("carl", "E0201"),
            ("1 +", "E0101"),
            ("", "E0101"),
            ("day = 3", "E0101"),
            ("1 / (day - 1)", "E1001"),
            ("yes + 1", "E0301"),
        ],
    )
    def test_a_bad_expression_is_located(self, market, expression, code):
        with pytest.raises(bailli.RulesError, match=r"^<expression>:1:") as error:
            market.evaluate(expression)
        assert codes(error) == [code]

    def test_there_is_no_me_when_chance_is_to_move(self, bazaar):
        with pytest.raises(bailli.RulesError, match="no player is to move"):
            bazaar.start(chance="manual").evaluate("me.coins")

    def test_a_view(self, market):
        played(market, "dream", "pick 2", "buy 1")
        ann = {"name": "ann", "resources": {"coins": 3, "fame": 0}, "state": {"basket": {"size": 0, "items": []}}}
        bob = {"name": "bob", "resources": {"coins": 1, "fame": 1}, "state": {"basket": {"size": 1, "items": ["fig"]}}}
        expected = {
            "seat": None,
            "to_move": 0,
            "phase": "market",
            "is_over": False,
            "players": [ann, bob],
            "state": {"day": 1, "offered": "fig", "gone_home": {"size": 0, "items": []}},
            "kinds": {},
        }
        assert market.view() == expected
        ann["state"]["wish"] = 2
        assert market.view(0) == expected | {"seat": 0}

    def test_a_view_of_a_board(self):
        cells = played(load("tic_tac_toe").start(), "mark b1", "mark a2").view()["kinds"]["cell"]
        assert len(cells) == 9
        assert {name: cell["mark"] for name, cell in cells.items() if cell["mark"]} == {"b1": "p1", "a2": "p2"}

    @pytest.mark.parametrize("language", ["en", "fr"])
    def test_the_log(self, market, snapshot, language):
        played(market, "dream", "pick 2", "dream", "pick 1", "buy 1", "leave", "leave", "pick lamp", "leave", "buy 2")
        assert "\n".join(played(market, "leave").log(0, language)) == snapshot


class TestKeeping:
    @pytest.mark.parametrize("duplicate", [bailli.State.copy, copy.copy, copy.deepcopy])
    def test_a_copy_and_its_original_go_their_own_ways(self, market, duplicate):
        twin, before = duplicate(played(market, "dream")), (whole(market), market.log(0))
        assert twin.game is market.game
        played(twin, "pick 1", "buy 1")
        assert (whole(market), market.log(0)) == before
        assert (played(market, "pick 2").evaluate("ann.wish"), twin.evaluate("ann.wish")) == (2, 1)

    @pytest.mark.parametrize("chance", ["auto", "manual"])
    def test_undo_walks_all_the_way_back(self, chance):
        state, earlier = load(BAZAAR, 4).start(3, chance), []
        while not state.is_over:
            earlier.append((whole(state), state.log(0)))
            state.play(state.moves()[0])
        assert len(earlier) > 20
        while earlier:
            state.undo()
            assert (whole(state), state.log(0)) == earlier.pop()
        with pytest.raises(ValueError, match="no move to undo"):
            state.undo()

    @pytest.mark.parametrize("chance", ["auto", "manual"])
    def test_a_pickle_keeps_everything(self, chance):
        game = bailli.load(BAZAAR, ["ann", "bob"], {"days": 3, "favourite": "lamp"})
        state = game.start(8, chance)
        for _ in range(5):
            state.play(state.moves()[0])
        twin = pickle.loads(pickle.dumps(state))
        assert (twin.game.seats, twin.game.options) == (game.seats, game.options)
        assert whole(finished(twin)) == whole(finished(state))

    def test_a_long_game_pickles_saves_and_is_freed(self, write):
        rules = 'game long "Long"\nplayers 1\naction wait: nothing\nplay:\n  take turns: choose wait\n'
        state = finished(bailli.load(write("long.rules", rules)).start(), 3000)
        assert state.dump().count("p1: wait") == 3000
        assert whole(pickle.loads(pickle.dumps(state))) == whole(state.game.restore(state.dump())) == whole(state)

    def test_errors_cross_processes(self, write):
        state = bailli.load(write("fragile.rules", FRAGILE)).start()
        for fail in (lambda: state.play("risky"), lambda: state.play("nap"), lambda: state.evaluate("nap")):
            with pytest.raises((bailli.RulesError, bailli.IllegalMove)) as error:
                fail()
            twin = pickle.loads(pickle.dumps(error.value))
            assert (type(twin), str(twin), vars(twin)) == (error.type, str(error.value), vars(error.value))


class TestBulk:
    def test_playouts_count_chance_and_only_lone_winners(self, write):
        rules = """
            game coin "Coin"
            players 2
            action wait: nothing
            play:
              each player: choose wait
              pick p from players at random
              if p.seat == 2: end game won by p
            """
        result = bailli.load(write("coin.rules", rules)).playouts(400, seed=2)
        assert isinstance(result, bailli.Playouts)
        assert (result.games, result.decisions, result.unfinished, result.wins[0]) == (400, 1200, 0, 0)
        assert 160 < result.wins[1] < 240

    def test_playouts_depend_on_the_seed_and_not_on_the_checks(self, bazaar):
        assert bazaar.playouts(40, 1) == bazaar.playouts(40, 1, invariants=True) != bazaar.playouts(40, 2)
        assert bazaar.playouts(0) == bailli.Playouts(0, 0, [0, 0], 0)

    @pytest.mark.parametrize("invariants", [False, True])
    def test_a_game_cut_short_is_unfinished_and_not_drawn(self, invariants):
        game = load("tic_tac_toe")
        assert game.playouts(20, invariants=invariants, most_decisions=4) == bailli.Playouts(20, 80, [0, 0], 20)
        assert game.playouts(20, invariants=invariants, most_decisions=9).unfinished == 0

    @pytest.mark.parametrize("invariants", [False, True])
    def test_a_playout_that_fails_can_be_replayed(self, write, invariants):
        game = bailli.load(write("fragile.rules", FRAGILE))
        with pytest.raises(bailli.PlayError) as error:
            game.playouts(20, invariants=invariants)
        with pytest.raises(bailli.RulesError) as again:
            game.restore(error.value.playthrough)
        assert again.value.diagnostics[0].span == error.value.diagnostics[0].span

    def test_playouts_check_invariants_only_when_asked(self, write):
        rules = BAZAAR.read_text(encoding="utf-8").replace("p.coins <= 50", "p.coins <= 4")
        game = bailli.load(write("bazaar.rules", rules))
        assert game.playouts(30).games == 30
        with pytest.raises(bailli.PlayError, match='"nobody hoards" is broken'):
            game.playouts(30, invariants=True)

    def test_perft_counts_equal_chance_moves_once(self, bazaar):
        # Two wares; Ann has three moves; then Bob has three, unless Ann is picking one of two wishes.
        assert bazaar.perft(3) == [2, 2 * 3, 2 * (3 + 2 + 3)]
        assert bazaar.perft(0) == []

    def test_perft_reports_a_fault_in_the_rules(self, write):
        with pytest.raises(bailli.PlayError, match=r"fragile\.rules:8:"):
            bailli.load(write("fragile.rules", FRAGILE)).perft(2)


def test_the_public_names_exist_and_are_documented():
    classes = [getattr(bailli, name) for name in bailli.__all__ if name != "CHANCE"]
    assert all(found.__doc__ for found in classes)
    assert issubclass(bailli.PlayError, bailli.RulesError)
    assert bailli.CHANCE < 0


def test_states_that_are_unpickled_apart_share_their_game():
    game = bailli.load("pig")
    game.attached = lambda: "which cannot be pickled"
    pickled = pickle.dumps(game.start())
    assert pickle.loads(pickled).game is pickle.loads(pickled).game
