"""Playthroughs as a person notes a game: in their own words, with what goes without saying left out."""

import random
from pathlib import Path

import pytest

import bailli
from bailli.core.public import inner_state
from bailli.terminal.move_text import MoveText
from bailli.text.vocabulary import Vocabulary

RULES = """
game fair
players 2
resource coins, wood, gold
kind stall:
  rent: number = 0
stall old_mill "Old Mill": rent = 1
stall inn: rent = 2
stall well
kind card
card scout times 3
card queen
board street: track 4:
  var stall: stall? = none
  var guest: player? = none
hidden zone deck: card
each player has:
  private zone hand: card
setup:
  street[1].stall = old_mill
  street[3].stall = inn
  deck = card
  each player: gain 3 coins
action visit(site: street):
  require site.stall != none else "nothing stands there"
  require site.guest == none else "{site.guest} is there"
  site.guest = me
  gain site.stall.rent coins
action give(friend: player where friend != me, goods in [1 coins, 2 coins + 1 wood]):
  pay goods to friend
action rest: nothing
action bow: gain 1 wood
action buy(n: 1 to 4):
  pay n coins
  gain n gold
phase morning:
  each player: choose visit, give, rest
phase noon:
  each player: choose bow
phase evening:
  each player: may choose buy
play:
  repeat 2 times: do morning, noon, evening
  each player: draw 1 from deck into me.hand
  each player: may choose rest
rank by me.gold
labels fr:
  coins = "pièce d'argent", "pièces d'argent"
  wood = "bois"
  gold = "or"
  street = "rue"
  stall = "échoppe"
  guest = "hôte"
  old_mill = "vieux moulin"
  inn = "auberge"
  well = "puits"
  scout = "éclaireur"
  visit = "rendre visite à" also "voir"
  give = "donner"
  rest = "bow"
  buy = "acheter"
  evening = "fin du jour"
"""
HEADER = "game fair\nplayers Marie-Claire, Jean Paul\n"
ASSUMING = HEADER + "assume forced moves and skips\n"


@pytest.fixture
def notes(write):
    write("fair.rules", RULES)
    return lambda steps, header=HEADER: write("notes.play", header + steps)


def moves(path):
    save = bailli.load("fair.rules").restore(Path(path).read_text(encoding="utf-8")).dump()
    return save.split("\n\n")[-1].splitlines()


def failure(cli, path):
    status, out, _ = cli("test", path)
    assert status == 1, out
    return out


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("visit inn", "visit street[3]"),
        ("visit 1", "visit street[1]"),
        ("VISIT Old Mill", "visit street[1]"),
        ("rendre visite a vieux moulin", "visit street[1]"),
        ("voir rue 3", "visit street[3]"),
        ("voir rue[1 + 2]", "visit street[3]"),
        ("voir first(s for s in rue where s.échoppe == vieux moulin)", "visit street[1]"),
        ("give", "give Jean Paul, 1 coins"),
        ("donner jean-paul", "give Jean Paul, 1 coins"),
        ("donner 1 pièce d\u2019argent", "give Jean Paul, 1 coins"),
        ("give p2 coins", "give Jean Paul, 1 coins"),
        ("Rest", "rest"),
    ],
)
def test_a_move_in_plain_words(notes, written, meant):
    assert moves(notes(f"marie claire: {written}")) == [f"Marie-Claire: {meant}"]


@pytest.mark.parametrize(
    ("written", "told"),
    [
        ("visit", "`visit` fits 2 moves"),
        ("visit", "write `visit street[1]` or `visit street[3]`"),
        ("voir 2", "nothing stands there"),
        ("voir puits", "no space holds `well`"),
        ("voir 9", "write `visit street[1]` or"),
        ("voir la lune", "the rest of it fits none"),
        ("donner Jean Paul 2 pièces d'argent et 1 bois", "cannot pay"),
        ("donner 2 pièces d'argent + bois", "no legal move fits it"),
        ("acheter 1", "`buy` is not on offer"),
        ("danser", "is not on offer"),
    ],
)
def test_a_move_that_does_not_fit_says_why(cli, notes, written, told):
    assert told in failure(cli, notes(f"Marie-Claire: {written}"))


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("go \u20132", "go -2"),
        ("take bois, bois + or", "take 2 wood + 1 gold"),
        ("take 2 or", "take 2 gold"),
        ("take 1 wood or 1 coins", None),
        ("take 2 (bois + or)", None),
        ("take bois - or", None),
        ("swap 1 wood + 1 gold", None),
    ],
)
def test_no_sign_is_dropped(cli, write, notes, written, meant):
    more = "action go(n: -3 to 3): nothing\naction take(b in 1 to 3 of [coins, wood, gold]): gain b\n"
    more += "action swap(a in 1 of [coins, wood, gold], b in 1 of [coins, wood, gold]): nothing\n"
    write("fair.rules", RULES.replace("choose visit,", "choose go, take, swap, visit,") + more)
    path = notes(f"p1: {written}")
    assert moves(path) == [f"Marie-Claire: {meant}"] if meant else "notes.play:3:" in failure(cli, path)


def test_a_player_may_be_named_like_a_label(cli, notes):
    steps = "given:\n  as bois: gain 2 bois\nexpect Bois[bois] == 2"
    assert cli("test", notes(steps, "game fair\nplayers Bois, Marie\n")).status == 0


def test_a_space_goes_by_the_piece_of_an_enum_on_it():
    game = bailli.load("princes")
    save = game.restore("game princes\np1: semer reine").dump()
    assert save.splitlines()[-1] in {f"p1: {move}" for move in game.start().moves() if move.action == "sow"}


def test_a_real_name_beats_a_label(notes):
    """`bow` is an action, and the label of `rest`."""
    assert moves(notes("p1: rest\np2: rest\np1: Bow"))[-1] == "Marie-Claire: bow"


def test_a_real_action_that_is_not_on_offer_is_still_refused(cli, notes):
    assert cli("test", notes('refuse p1: bow because "not on offer"')).status == 0


def test_a_real_name_is_not_cut_into_an_action_and_its_argument(cli, write, notes):
    write("fair.rules", RULES + "action visit_inn: nothing\n")
    assert cli("test", notes('refuse p1: visit_inn because "not on offer"')).status == 0


def test_refuse_and_allow_take_plain_words(cli, notes):
    steps = 'Marie-Claire: voir auberge\nrefuse Jean Paul: voir auberge because "is there"\nallow Jean Paul: voir 1'
    assert cli("test", notes(steps)).status == 0
    assert "unknown action `vior`" in failure(cli, notes("refuse Marie-Claire: vior l'auberge"))


def test_labels_and_names_of_several_words_in_other_steps(cli, notes):
    steps = """
position "riche":
  Jean Paul.pièces d'argent = 9
  rue[2].échoppe = vieux moulin
given "riche"
given: "Marie-Claire".or = 2
start at fin du jour
expect Marie-Claire to move
expect jean paul.pièces d\u2019argent - Marie-Claire.or == 7 or Marie-Claire.bois > 0
expect count(bois.échoppe == vieux moulin for bois in rue) == 2
"""
    assert cli("test", notes(steps)).out == "1 passed, 0 failed\n"
    save = bailli.load("fair.rules").restore(Path("notes.play").read_text(encoding="utf-8")).dump()
    assert "  Jean Paul.coins = 9\n  street[2].stall = old_mill\ngiven: Marie-Claire.gold = 2\nstart at evening" in save
    assert bailli.restore(save).evaluate("Jean Paul.coins") == 9


def test_of_a_labels_several_names_the_one_that_fits_is_meant(cli, write, notes):
    write("fair.rules", RULES + 'labels de:\n  inn = "Haus"\n  well = "Haus"\n  guest = "Gast"\n  gold = "Gast"\n')
    assert cli("test", notes("expect street[1].Gast == none and p1.Gast == 0")).status == 0
    assert "`Haus` is the label of `inn` and `well`" in failure(cli, notes("expect street[3].stall == Haus"))


def test_words_that_are_no_label_keep_their_syntax_error(cli, notes):
    assert "error[E0101]" in failure(cli, notes("expect p1.coins is at most 3"))
    assert "error[E0101]" in failure(cli, notes("expect old red barn == 3"))
    assert "error[E0101]" in failure(cli, notes("expect p1'"))


@pytest.mark.parametrize(
    "names", [["Jean Paul", "Jean"], ["D'Arc", "Zoé l\u2019Aînée"], ["Player 1", "a-b"], ["seed 7", "rest a"]]
)
def test_a_players_name_may_hold_spaces_hyphens_and_apostrophes(notes, names):
    state = bailli.load("fair.rules", names).start()
    state.play(f"give {names[1]}, 1 coins")
    with pytest.raises(bailli.IllegalMove, match="cannot pay"):
        state.play(f"give {names[0]}, 2 coins + 1 wood")
    restored = bailli.restore(state.dump())
    assert list(restored.game.seats) == names and restored.evaluate(f"{names[1]}.coins - {names[0]}.coins") == 2


def test_a_forgotten_comma_between_players_is_named(cli, notes):
    assert "put a comma" in failure(cli, notes("", "game fair\nplayers Ann Bob\n"))


WHOLE_GAME = """Marie-Claire: voir auberge
Jean Paul: rest
Jean Paul: acheter 2
expect Marie-Claire.bois == 1 and Jean Paul.or == 2
Marie-Claire: rest
Jean Paul: rest  # tired
chance: éclaireur
chance: piocher scout
"""
IN_FULL = """Marie-Claire: visit street[3]
Jean Paul: rest
Marie-Claire: bow
Jean Paul: bow
Marie-Claire: skip
Jean Paul: buy 2
expect Marie-Claire.wood == 1 and Jean Paul.gold == 2
Marie-Claire: rest
Jean Paul: rest  # tired
Marie-Claire: bow
Jean Paul: bow
Marie-Claire: skip
Jean Paul: skip
chance: draw scout[1]
chance: draw scout[2]
Marie-Claire: skip
Jean Paul: skip
"""


class TestMovesLeftOut:
    def test_they_need_the_header_line(self, cli, notes):
        assert cli("test", notes(WHOLE_GAME + "expect Jean Paul wins", ASSUMING)).status == 0
        assert "it is Marie-Claire's turn" in failure(cli, notes(WHOLE_GAME))

    def test_half_a_game_stops_at_its_last_line(self, notes):
        assert len(moves(notes("p1: rest\np2: rest", ASSUMING))) == 2

    def test_a_real_choice_is_never_made_for_the_script(self, cli, notes):
        assert "it is Marie-Claire's turn" in failure(cli, notes("p2: rest", ASSUMING))

    def test_an_illegal_move_is_refused_where_it_was_offered(self, cli, notes):
        out = failure(cli, notes("p1: rest\np2: rest\np2: buy 4", ASSUMING))
        assert "Jean Paul cannot pay 4 coins" in out and "`Jean Paul: bow` and `Marie-Claire: skip`" in out

    def test_an_illegal_move_is_not_put_off_to_a_later_round(self, cli, write):
        rules = "resource coins\naction buy(n: 1 to 3): pay n coins\nplay:\n  repeat 3 times:\n    each player:\n"
        write("shop.rules", f"game shop\nplayers 1\n{rules}      gain 1 coins\n      may choose buy\n")
        assert "cannot pay 2" in failure(cli, write("a.play", "game shop\nassume forced moves and skips\np1: buy 2"))

    def test_where_every_move_is_optional_the_last_line_ends_the_skipping(self, cli, write):
        rules = "resource coins\naction work: gain 1 coins\nplay:\n  repeat 5 times:\n    each player:\n"
        write("job.rules", f"game job\nplayers 1\n{rules}      gain 10 coins\n      may choose work\n")
        steps = "p1: work\nexpect p1.coins == 21\nexpect game over\nexpect p1.coins == 51"
        assert cli("test", write("a.play", f"game job\nassume forced moves and skips\n{steps}")).status == 0

    @pytest.mark.parametrize(
        ("crop", "steps", "is_doubted"),
        [
            (2, "p1: chop", True),
            (2, "p1: chop  # allow W0802", False),
            (2, "p1: skip\np1: chop", False),
            (2, "p1: chop\np1: chop", False),
            (1, "p1: chop", False),
        ],
    )
    def test_a_move_that_fits_two_decisions_with_different_results(self, cli, write, crop, steps, is_doubted):
        rules = "resource wood\nvar crop: number = 1\naction chop: gain crop wood\nplay:\n  each player:\n"
        write(
            "wood.rules", f"game wood\nplayers 1\n{rules}    may choose chop\n    crop = {crop}\n    may choose chop\n"
        )
        status, out, _ = cli("test", write("a.play", f"game wood\nassume forced moves and skips\n{steps}"))
        assert (status, "W0802" in out) == (0, is_doubted)

    def test_expect_to_move_and_refuse_find_their_decision(self, cli, notes):
        steps = 'p1: rest\np2: rest\nexpect p2 to move\nrefuse p2: buy 4 because "cannot pay"\np2: buy 3'
        assert cli("test", notes(steps, ASSUMING)).status == 0

    def test_stop_after_lets_an_expect_look_earlier(self, cli, notes):
        steps = "stop after morning\np1: rest\np2: rest\nexpect p1.wood == 0\np2: buy 1\nexpect p1.wood == 1"
        assert cli("test", notes(steps, ASSUMING)).status == 0


def test_a_failure_after_chance_shows_the_lines_that_would_fix_it(cli, notes):
    steps = "p1: rest\np2: rest\n" * 2
    out = failure(cli, notes(steps + "expect count(deck) == 4", ASSUMING))
    assert "2 chance moves that the script does not give came from seed 0" in out and "above line 8" in out
    lines = "".join(line.removeprefix("note:   ") + "\n" for line in out.splitlines() if "  chance: " in line)
    assert lines.count("chance: draw ") == 2
    assert "seed" not in failure(cli, notes(steps + lines + "expect count(deck) == 4", ASSUMING))


class TestSpellingOut:
    def test_it_writes_every_move_and_keeps_comments(self, cli, notes):
        assert cli("fmt", "--spell-out", notes(WHOLE_GAME, ASSUMING)).status == 0
        assert Path("notes.play").read_text(encoding="utf-8") == HEADER + IN_FULL
        assert cli("fmt", "--spell-out", "--check", "notes.play").status == 0

    def test_in_scenarios(self, cli, notes):
        scenarios = (
            'p1: voir 1\nscenario "a":\n    p2: rest\n    p2: acheter 1\nscenario "b":\n    p2: voir rue[1 + 2]\n'
        )
        assert cli("fmt", "--spell-out", notes(scenarios, ASSUMING)).status == 0
        assumed = "  Marie-Claire: bow\n  Jean Paul: bow\n  Marie-Claire: skip\n"
        assert Path("notes.play").read_text(encoding="utf-8") == (
            f'{HEADER}p1: visit street[1]\nscenario "a":\n  p2: rest\n{assumed}  p2: buy 1\n'
            'scenario "b":\n  p2: visit street[3]\n'
        )

    def test_a_script_that_fails_is_left_alone(self, cli, notes):
        path = notes("p1: voir 2")
        status, _, err = cli("fmt", "--spell-out", path)
        assert status == 1 and "nothing stands there" in err
        assert Path(path).read_text(encoding="utf-8") == HEADER + "p1: voir 2"

    def test_plain_fmt_keeps_the_words(self, cli, notes):
        steps = "Marie-Claire: donner 1 pièce d'argent\nexpect Jean Paul.pièces d'argent == 4\n"
        assert cli("fmt", "--check", notes(steps)).status == 0


@pytest.mark.parametrize("name", ["caylus", "charterstone", "princes", "hamlet", "goofspiel", "hex"])
def test_what_the_terminal_shows_in_french_can_be_written_down(name):
    game = bailli.load(name, ["Marie-Claire", "Jean Paul", "D'Arc"][: bailli.load(name).players])
    state, picker, lines = game.start(seed=1), random.Random(1), []
    words = Vocabulary(inner_state(state).game, "fr")
    while not state.is_over and len(lines) < 150:
        move = picker.choice(state.moves())
        lines.append(f"{game.seats[state.to_move]}: {MoveText(inner_state(state), words, str).spoken(move).upper()}")
        state.play(move)
    notes = "\n".join([f"game {name}", f"players {', '.join(game.seats)}", "seed 1", *lines])
    assert game.restore(notes).dump() == state.dump()
