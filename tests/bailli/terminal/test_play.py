"""`bailli play`, with typed lines for a keyboard."""

import os
import re
from pathlib import Path

import pytest
from typer.testing import CliRunner

import bailli
from bailli.core.public import inner_game
from bailli.terminal import game_loop, keyboard
from bailli.terminal.position_text import PositionText
from bailli.text.vocabulary import Vocabulary
from tests.support import DATA, app

PEOPLE = ("tic_tac_toe", "--bots", "human")


@pytest.fixture
def play(write):
    def run(*arguments, typed=()):
        lines = "".join(f"{line}\n" for line in typed)
        return CliRunner().invoke(app, ["play", *arguments, "--backend", "python"], lines, catch_exceptions=False)

    return run


def moves_in(file):
    return [line for line in Path(file).read_text(encoding="utf-8").splitlines() if line[:3] in ("p1:", "p2:")]


def mark(*cells):
    return [f"mark {cell}" for cell in cells]


def test_two_people_play_to_the_end(play):
    result = play(*PEOPLE, typed=mark("a1", "a2", "b1", "b2", "c1"))
    assert "    3 · · ·\n    2 O O ·\n    1 X X X\n" in result.output
    assert "The game is over.\n1. p1" in result.output
    assert len(moves_in("tic_tac_toe-1.play")) == 5


def test_bots_alone_play_a_whole_game_and_leave_no_file(play):
    assert "The game is over." in play("hamlet", "--bots", "random").output
    assert list(Path().iterdir()) == []


def test_wrong_input_is_explained_and_changes_nothing(play):
    output = play(*PEOPLE, typed=["1", *mark("a1"), "0", "9" * 5000, "fly \x1b[2J", "look nobody"]).output
    assert output.count("Refused: ") == 2
    assert output.count("The moves go from 1 to 8.") == 2
    assert "\x1b" not in output
    assert moves_in("tic_tac_toe-1.play") == [f"p1: {mark('a1')[0]}"]


def test_a_move_may_be_typed_loosely_but_never_in_part(play):
    play("princes", "--bots", "human", typed=["move d1", "Move D2 d4", "sow d7"])
    assert moves_in("princes-1.play") == ["p1: move d2, d4", "p2: sow d7"]


def test_a_space_goes_by_its_number_or_its_tile_and_french_is_spoken(play, write):
    write("road.play", "game hamlet\nchance: pick quarry\nchance: pick forest\nchance: pick workshop\n")
    typed = ["place foret", "place 1", "place road[1]", "place road[5]"]
    output = play("hamlet", "--resume", "road.play", "--bots", "human", "--language", "fr", typed=typed).output
    assert moves_in("hamlet-1.play") == ["p1: place road[2]", "p2: place road[1]"]
    assert "2. place case 2 (Forêt)" in output


def test_a_refusal_is_in_the_chosen_language(play):
    output = play("princes", "--language", "fr", typed=["build d1"]).output
    assert "Refusé : il n'y a pas de Champ en d1" in output


REFUSALS = {
    "acheter melon": ("p1 cannot pay 9 écu, for lack of 6 écu", "p1 ne peut pas payer 9 écus : il lui manque 6 écus"),
    "acheter poire": ("la poire cannot be chosen here", "ce n'est permis que si la poire porte la marque « mûr »"),
    "vendre pomme": ("la pomme is not in your panier", "la pomme n'est pas dans votre « panier »"),
    "fêter": ("that is allowed only if you have at least 6 écu", "ce n'est permis que si vous avez au moins 6 écus"),
    "vendr": (
        "`vendr` is not on offer now, only `acheter`, `vendre`, `fêter` and `passer` (did you mean `vendre`?)",
        "`vendr` n'est pas proposé pour l'instant, seulement `faire emplette de`, `vendre`, `fêter` et "
        "`ne rien acheter` (vouliez-vous dire `vendre` ?)",
    ),
    "passer 1": (
        "`passer` takes 0 arguments, not 1 (write `passer`)",
        "`ne rien acheter` prend 0 argument, et non 1 (écrivez `passer`)",
    ),
}


def refusals(play, language, typed):
    output = play(str(DATA / "halle.rules"), "--language", language, typed=typed).output
    return re.findall(r"^(?:Refused:|Refusé :) (.*)", output, re.MULTILINE)


def test_the_engine_s_own_refusals_are_translated(play):
    assert list(zip(refusals(play, "en", REFUSALS), refusals(play, "fr", REFUSALS), strict=True)) == [
        *REFUSALS.values()
    ]


def test_a_move_typed_with_labels_gets_the_rule_s_reason_and_a_typo_gets_no_english(play):
    assert refusals(play, "fr", ["Faire emplette de La Poire", "acheter pome"]) == [
        "ce n'est permis que si la poire porte la marque « mûr »",
        "`acheter pome` ne correspond à aucun coup. Écrivez par exemple `faire emplette de la pomme` "
        "(vouliez-vous dire `acheter pomme` ?)",
    ]


def test_each_piece_on_a_grid_has_its_symbol_or_a_letter(play):
    output = play("princes", "--bots", "human", typed=["sow d1"]).output
    assert [*map(str.split, output.splitlines())].count(["1", "·", "X♞", "·", "X♛f", "·", "X♞", "·"]) == 1
    assert "f Field   ♛ Queen   ♞ Prince" in output


def test_ctrl_c_only_gives_up_a_hint(play, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("bailli.bots.seated.decide", interrupt)
    play(*PEOPLE, typed=["hint", *mark("b2")])
    assert moves_in("tic_tac_toe-1.play") == ["p1: mark b2"]


def test_undo_takes_back_the_bots_answer_too(play):
    output = play("tic_tac_toe", "--bots", "human,first", typed=["undo", *mark("b2", "c3"), "undo"]).output
    assert "There is no move to undo." in output
    assert moves_in("tic_tac_toe-1.play") == [f"p1: {mark('b2')[0]}", f"p2: {mark('a1')[0]}"]


def test_a_hint_finds_the_winning_move(play, monkeypatch):
    monkeypatch.setattr("bailli.terminal.game_loop._HINT_SECONDS", 60)
    output = play(*PEOPLE, typed=[*mark("a1", "a2", "b1", "b2"), "hint"]).output
    assert f"A bot would play 1: {mark('c1')[0]}" in output


def test_a_resumed_game_has_the_same_seats_and_chance(play):
    start = ("pig", "--seed", "5", "--bots", "human,last")
    play(*start, "--save", "whole.play", typed=["roll"] * 6)
    play(*start, "--save", "halves.play", typed=["roll"] * 3)
    play("pig", "--resume", "halves.play", typed=["roll"] * 3)
    assert Path("halves.play").read_text() == Path("whole.play").read_text()
    assert moves_in("whole.play").count("p1: roll") == 6


def test_ctrl_c_loses_nothing(play, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("bailli.bots.seated.decide", interrupt)
    result = play("tic_tac_toe", typed=mark("b2"))
    assert result.exit_code == 0
    assert "bailli play tic_tac_toe --resume tic_tac_toe-1.play" in result.output
    assert moves_in("tic_tac_toe-1.play") == [f"p1: {mark('b2')[0]}"]
    assert os.name != "posix" or Path("tic_tac_toe-1.play").stat().st_mode & 0o077 == 0


def test_no_other_file_is_overwritten(play, write):
    script = f"game tic_tac_toe\n# mine\np1: {mark('a1')[0]}\n"
    write("tic_tac_toe-1.play", script)
    assert play(*PEOPLE, "--save", "tic_tac_toe-1.play").exit_code == 1
    output = play(*PEOPLE, "--resume", "tic_tac_toe-1.play", typed=["1", "save tic_tac_toe-1.play"]).output
    assert "exists already" in output
    assert Path("tic_tac_toe-1.play").read_text() == script
    assert len(moves_in("tic_tac_toe-2.play")) == 2


def test_a_save_cannot_name_code_to_import(play, write):
    write("odd.play", "# Kept by `bailli play`. Seats: human,no_such_module:bot\ngame tic_tac_toe\n")
    assert "p2 (random)" in play("tic_tac_toe", "--resume", "odd.play").output


def test_a_faulty_save_is_located(play, write):
    write("bad.play", f"game tic_tac_toe\np1: {mark('a1')[0]}\np2: {mark('a1')[0]}\n")
    result = play("tic_tac_toe", "--resume", "bad.play")
    assert (result.exit_code, result.output[:11]) == (1, "bad.play:3:")


def test_a_refusal_that_would_give_away_a_secret_is_withheld(play):
    typed = ["force back", "force front", "wait", "knock front"]
    output = play(str(DATA / "safe.rules"), typed=typed).output
    withheld = "Refused: it is not legal now, and the reason could give a secret away"
    refusals = [line for line in output.splitlines() if line.startswith("Refused")]
    assert refusals == ["Refused: the back is walled up", withheld, withheld]


def test_a_refusal_that_reads_only_a_public_let_is_given(play, write):
    rules = """
        game shop
        players 1
        resource coins
        hidden var tax: number = 3
        play:
          each player:
            let price = 2
            let taxed = price + tax
            choose:
              buy: pay price coins
              smuggle: pay taxed coins
              wait: nothing
        """
    output = play(write("shop.rules", rules), typed=["buy", "smuggle"]).output
    assert ("p1 cannot pay 2 coins" in output, "5 coins" in output) == (True, False)


def test_a_fault_that_quotes_a_secret_waits_for_the_end(play, write):
    rules = "game g\nplayers 1\nhidden var code: number = 77\nvar small: 0 to 3\naction boom: small = code\n"
    output = play(write("g.rules", rules + "play:\n  each player: choose boom\n"), typed=["boom", "quit"]).output
    during, after = output.split("quit\n")
    assert ("g.rules:5:" in during, "77" in during, "77" in after) == (True, False, True)


def test_a_new_save_is_private_and_an_old_one_keeps_its_permissions(play):
    play("tic_tac_toe", "--save", "s.play", typed=mark("b2"))
    modes = [Path("s.play").stat().st_mode & 0o777]
    Path("s.play").chmod(0o664)
    play("--resume", "s.play", typed=["1"])
    assert (*modes, Path("s.play").stat().st_mode & 0o777, len(moves_in("s.play"))) == (0o600, 0o664, 4)


def test_people_see_only_their_own_cards(play, write, monkeypatch):
    monkeypatch.setattr(keyboard, "wipe", lambda: print("<wiped>"))
    write("deal.play", "game kuhn_poker\nchance: draw king\nchance: draw jack\n")
    output = play("kuhn_poker", "--resume", "deal.play", "--bots", "human", typed=["", "bet", "", "log", "undo"]).output
    _, first, second, after = output.split("<wiped>")
    assert ("king" in first, "jack" in first, "queen" in first) == (True, False, False)
    assert ("king" in second, "jack" in second, "queen" in second) == (False, True, False)
    assert second.lstrip().startswith("Pass the keyboard to p2")
    assert "There is no undo" in second
    assert "jack" not in after


@pytest.mark.parametrize("arguments", [("--bots", "human,rnadom"), ("--resume", "a.play", "--seed", "1")])
def test_wrong_usage(play, arguments):
    assert play("tic_tac_toe", *arguments).exit_code == 2


def test_the_cards_that_a_player_has_looked_at_are_shown(write):
    rules = "enum card: ace, king\nhidden zone deck: card\naction rest: nothing\nsetup:\n  deck = [king]\n"
    play = "  put ace on top of deck\nplay:\n  each player:\n    look at top 1 of deck\n    choose rest\n"
    state = bailli.load(write("peek.rules", f"game peek\nplayers 2\n{rules}{play}")).start()
    game = inner_game(state.game)
    mine, theirs = (str([*PositionText(game, Vocabulary(game, "en"), state.view(n), 80).lines()]) for n in (0, 1))
    assert "[1: ace, 1 unseen]" in mine and "ace" not in theirs


def test_a_loss_for_all_has_no_ranks(play, write):
    write("raft.rules", "game raft\nplayers 2\naction sink: end game lost\nplay:\n  take turns: choose sink\n")
    assert "The game is over.\np1  0\np2  0\nEverybody loses.\n" in play("raft.rules", typed=["sink"]).output


def test_several_cards_are_named_in_any_order(play):
    typed = ["pass spades two, hearts two", "pass spades two, hearts two, spades one"]
    offered, narrowed, played = play(str(DATA / "gift.rules"), typed=typed).output.split("p1> ")[:3]
    assert "Type `pass`, then 3 of these: hearts two, hearts three," in offered and "pass [" not in offered
    assert narrowed.count("pass [hearts_two, ") == narrowed.count("pass [") == 11
    assert "p1: pass [hearts_two, spades_one, spades_two]" in played and "`season`, then 1 to 3 of these" in played


def test_an_automa_and_a_strategy_keep_their_seats_in_a_saved_game(play):
    play(str(DATA / "auction.rules"), "--bots", "last+timid,human", "--save", "a.play", typed=["quit"])
    output = play("--resume", "a.play", typed=["bid 1"]).output
    assert "p1 (last+timid), p2 (human), baron (automa)" in output and "2. p1  3\n3. p2  1\nbaron wins." in output


def test_a_long_list_of_items_is_wrapped(play):
    output = play("hearts", "--seed", 2, typed=[]).output
    assert "3 of these:" in output and "\N{REPLACEMENT CHARACTER}" not in output


@pytest.mark.parametrize(("language", "typed", "start"), [("en", "pass ace", "pass ["), ("fr", "donner as", "donner ")])
def test_words_that_fit_no_move_are_shown_how_to_write_one(play, language, typed, start):
    output = play("hearts", "--seed", 2, "--language", language, typed=[typed]).output
    assert re.search(f"`{typed}` (fits no move|ne correspond à aucun coup).* `{re.escape(start)}", output)


def test_a_card_that_is_not_held_is_named(play):
    state = bailli.load("hearts", backend="python").start(seed=2)
    held, (stray, *_) = state.evaluate("p1.hand"), state.evaluate("p2.hand")
    typed = [f"pass {held[0]}, {stray}, {held[1]}", f"pass {stray}", f"pass {held[0]} {held[1]}"]
    *refusals, narrowed = play("hearts", "--seed", 2, typed=typed).output.split("> ")[-4:-1]
    suit, rank = stray.split("_")
    for refusal in refusals:
        assert f"Refused: {rank} of {suit}s is not in your hand" in refusal
    assert narrowed.count("pass [") == 13 - 2


def test_public_partners_are_named(play):
    assert re.search(r"p1  partner p3.*p4  partner p2", play("euchre", typed=[]).output, re.DOTALL)
    assert "p2  partenaire p4" in play("euchre", "--language", "fr", typed=[]).output


@pytest.mark.parametrize(("secrecy", "is_shown"), [("", True), ("private ", False), ("hidden ", False)])
def test_partners_that_depend_on_a_secret_are_not(play, write, secrecy, is_shown):
    rules = f"""
        game moles
        players 4
        each player has:
          {secrecy}var is_mole: flag = me.seat == 2
        teams by me.is_mole
        action dig: nothing
        play:
          each player: choose dig
        """
    output = play(write("moles.rules", rules), typed=[]).output
    assert ("partner" in output) == ("p1  partners p3 and p4" in output) == is_shown


def test_copies_that_nothing_sets_apart_are_shown_by_their_label(play):
    output = play("hanabi", "--language", "fr", typed=[]).output
    assert re.search(r"p2  main \[\d \w+(, \d \w+){4}\]", output)


def test_the_hint_comes_from_the_strongest_bot_and_rivals_go_by_level(play, monkeypatch):
    made = []

    class Noted(game_loop.SeatedBot):
        def __init__(self, spec, game, seed=0):
            made.append(spec.partition(":")[0])
            super().__init__("first", game, seed)

    monkeypatch.setattr(game_loop, "SeatedBot", Noted)
    for game, level, rival, adviser in [
        ("caylus", "hard", "learned", "expert"),
        ("tic_tac_toe", "medium", "mcts", "mcts"),
        ("kuhn_poker", "medium", "ismcts", "ismcts"),
    ]:
        assert "A bot would play 1" in play(game, "--bots", f"human,{level}", typed=["hint"]).output
        assert made[-2:] == [rival, adviser]
