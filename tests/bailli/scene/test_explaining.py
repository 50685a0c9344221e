"""What the table says of a decision, before it is made, and of a game once it is over."""

import random
import re

import pytest

import bailli
from bailli.bots.worlds import Worlds
from bailli.core.public import inner_game, inner_state
from bailli.core.shipped import shipped_games
from bailli.scene.palette import Palette
from bailli.scene.prompts import prompt
from bailli.scene.story import story
from bailli.scene.winning_line import winning_line
from bailli.web.logic import choices
from bailli.web.logic.seat_log import SeatLog
from interpreter import secrecy
from interpreter.chance import Picker
from tests.support import ROOT, load, played

CODE = re.compile(r"[`_\[\]{}⟦]|\w\.\w|\w\(|[=!<>]=")


def offered(state, language="en"):
    """By the text of each move, what the page is told of it."""
    state = inner_state(state) if isinstance(state, bailli.State) else state
    palette = Palette(state.game, language)
    log = SeatLog(state, secrecy.SPECTATOR, palette)
    log.lines(state)
    return {move["text"]: move for move in choices.listed(state, palette, log.reached)}


def caylus(givens, start, *moves):
    lines = ["game caylus", "players amber, bronze, coral", "given:", *(f"  {line}" for line in givens), start, *moves]
    return load("caylus", ("amber", "bronze", "coral")).restore("\n".join(lines) + "\n")


def why_not(state, *things, language="en"):
    return choices.why_not(inner_state(state), Palette(inner_state(state).game, language), things)


def test_a_workers_price_rises_once_a_rival_has_passed():
    state = caylus(["turn_order = [amber, bronze, coral]"], "start at placement")
    assert offered(state)["pass"]["preview"]["lines"][0] == "Gain 1 denier"
    assert offered(state)["visit inn"]["preview"]["lines"] == ["Pay 1 denier + 1 worker"]
    moves = offered(played(state, "pass"), "fr")
    assert moves["visit inn"]["preview"]["lines"] == ["Payer 2 deniers + 1 ouvrier"]
    assert moves["pass"]["preview"]["gains"] == []


def test_the_provost_is_asked_about_and_priced():
    state = caylus(["bridge = [amber, bronze, coral]", "provost = road[8]"], "start at provost_moves")
    assert (
        prompt(Palette(inner_state(state).game, "en"), inner_state(state)).question == "Move the provost from space 8?"
    )
    preview = offered(state)["move_provost road[5]"]["preview"]
    assert (preview["lines"], preview["touches"]) == (["Pay 3 deniers"], ["road:road[5]"])


def test_a_refusal_is_that_of_the_nearest_move():
    givens = ["amber.marker[buildings_line] = 1", "amber.cloth = 1", "amber.food = 0", "amber.wood = 0"]
    givens += ["joust_field.workers = [amber]", "amber.workers = 5"]
    state = caylus(givens, "start at special_buildings", "amber: joust", "amber: favour buildings_line")
    assert why_not(state, "building:mason") == "amber cannot pay 1 food"
    assert why_not(state, "building:mason", language="fr") == "amber ne peut pas payer 1 nourriture"


SOWING = """
    game sowing
    players 2
    resource points
    board pit: track 4:
      var seeds: number = 2
    hidden zone bag: 1 to 6 up to 6
    zone cup: 1 to 6 up to 6
    action sow(n: 1 to 2):
      pit[n].seeds = 0
      pit[n + 1].seeds += 2
    action gamble:
      gain 1 points
      pick die from 1 to 6 at random
      gain die points
    action peek:
      gain 2 points
      gain bag[1] points      # allow W0505
    setup: bag = [5]
    play:
      take turns: choose sow, gamble, peek
    """


def test_a_forecast_tells_what_is_touched_and_stops_at_chance_or_a_secret(write):
    moves = {text: move["preview"] for text, move in offered(bailli.load(write("g.rules", SOWING)).start()).items()}
    assert moves["sow 2"]["touches"] == ["pit:pit[2]", "pit:pit[3]"]
    assert moves["sow 2"]["lines"] == ["Seeds (pit 2): 2 → 0", "Seeds (pit 3): 2 → 4"]
    assert (moves["gamble"]["lines"], moves["gamble"]["sequel"]) == (["Gain 1 point"], "Then chance decides")
    assert (moves["peek"]["lines"], moves["peek"]["sequel"]) == (["Gain 2 points"], "The rest depends on a secret")


MARKET = """
    game market
    players 2
    resource points
    kind beast:
      price: number
    beast ox: price = 9
    beast ass: price = 2
    zone pen: beast
    each player has:
      var level: number = 5
    action take(b in pen):
      "Lead {b} away, for {b.price}."
      remove b from pen
    action burn(b in pen): clear pen
    action strike(p in players where p != me): p.level -= 3
    action treat:
      gain 1 points
      as next(me): gain 10 points
    action yield:
      gain 1 points
      end game won by next(me)
    setup: pen = beast
    play:
      take turns: choose take, burn, strike, treat, yield
    """


def test_a_forecast_leaves_out_only_what_the_move_itself_says(write):
    moves = offered(bailli.load(write("g.rules", MARKET), ["ann", "bob"]).start())
    lines = [moves[text]["preview"]["lines"] for text in ("take ox", "burn ox", "strike bob")]
    assert lines == [[], ["Pen: -2"], ["Level (bob): 5 → 2"]]
    assert moves["take ass"]["description"] == "Lead ass away, for 2"
    catches = [moves[text]["preview"]["catches"] for text in ("treat", "yield")]
    assert catches == [["Bob gains 10 points"], ["The game ends, with first place for bob"]]


@pytest.mark.parametrize("name", ["kuhn_poker", "hanabi", "ferries", "euchre"])
def test_worlds_that_a_seat_cannot_tell_apart_get_the_same_words(name):
    state, dice, twins = inner_state(load(name).start(2)), random.Random(1), 0
    palette = Palette(state.game, "en")
    for _ in range(6):
        if state.is_over:
            break
        for twin in Worlds(state.game, Picker(1)).sample(state, 2):
            twins += twin.position.slots != state.position.slots
            assert (offered(twin), prompt(palette, twin)) == (offered(state), prompt(palette, state))
        state.play(dice.choice(state.moves()))
    assert twins


@pytest.mark.parametrize("name", shipped_games())
def test_no_prompt_or_refusal_of_a_shipped_game_shows_code(name):
    game, dice, refusals = inner_game(load(name)), random.Random(1), 0
    palettes, state = [Palette(game, language) for language in ("en", "fr")], inner_state(load(name).start(1))
    domains = [domain for domain in (*game.rules.domains, game.rules.player) if not domain.grows]
    things = [palettes[0].key(value, domain) for domain in domains for value in palettes[0].numbers(domain).values()]
    things += [f"zone:{storage.name}" for storage in game.rules.storages] + [f"number:{n}" for n in range(8)]
    visits = {}
    for _ in range(400):
        if state.is_over:
            break
        visits[state.position.site] = visits.get(state.position.site, 0) + 1
        for palette in palettes if visits[state.position.site] in (1, 9) else ():
            asked = prompt(palette, state)
            reasons = [
                choices.why_not(state, palette, [each])
                for each in dice.sample(things, min(len(things), 3 if name == "hearts" else 25))
            ]
            refusals += sum(map(bool, reasons))
            said = [asked.question, *(" ".join(fact) for fact in asked.about), *filter(None, reasons)]
            assert asked.question and [text for text in said if CODE.search(text)] == []
        state.play(dice.choice(state.moves()))
    assert refusals or len(game.rules.routines) < 12  # a small game may have refused nothing yet


def test_the_story_of_caylus_credits_each_point_to_its_source():
    state = inner_state(bailli.load("caylus", 4).restore((ROOT / "examples" / "caylus_game.play").read_text("utf-8")))
    told = story(Palette(state.game, "en"), state)
    assert [sum(points) for points in zip(*told.sources.values(), strict=True)] == told.scores[-1] == state.scores()
    gold = [3 * player["resources"]["gold"] for player in state.view()["players"]]
    assert any(gold) and told.sources["Final scoring: gold"] == gold


def test_a_game_without_ranks_is_scored_by_its_only_resource():
    state = load("pig").start(chance="manual")
    state = inner_state(played(state, "roll", "pick 5", "hold", "roll", "pick 2", "hold"))
    assert story(Palette(state.game, "en"), state) == ({"Hold": [5, 2]}, [[0, 0], [0, 0], [5, 0], [5, 0], [5, 2]])


def test_the_winning_line_leaves_out_the_discs_under_it():
    state = inner_state(played(load("connect_four").start(), *(f"drop {n}" for n in (1, 2, 2, 3, 3, 4, 3, 4, 4, 7, 4))))
    assert winning_line(Palette(state.game, "en"), state) == ["cell:a1", "cell:b2", "cell:c3", "cell:d4"]
