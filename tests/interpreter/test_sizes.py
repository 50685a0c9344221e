"""The limits on playthroughs, tables, steps and choices, each from both sides."""

from pathlib import Path

import pytest

import bailli
from dsl import limits

HEADER = "game trial\nplayers 2\nvar n: number\n"


@pytest.fixture
def load(write):
    return lambda text, **settings: bailli.load(write("trial.rules", HEADER + text), backend="python", **settings)


def refused(limit):
    return pytest.raises(bailli.RulesError, match=rf"trial.rules:\d+:\d+: error\[E0901\].*limit of {limit}\b")


def test_size_of_a_playthrough(cli, write):
    def run(size):
        text = "game tic_tac_toe\nautoplay first\nexpect game over\n#"
        Path(path := write("long.play", "")).write_bytes(text.encode().ljust(size, b"x"))
        return cli("run", path)

    assert run(20_000_000).status == 0
    status, _, err = run(20_000_001)
    assert status == 1 and "long.play:1:1: error[E0901]" in err and "limit of 20 MB" in err


def test_included_files_count_together(write):
    def game(size):
        main = f'{HEADER}include "part.rules"\nplay: n = 7\n'
        write("part.rules", "#" * 1_000_000)
        return bailli.load(write("trial.rules", main.ljust(size - 1_000_000, "#")))

    assert game(2_000_000).start().evaluate("n") == 7
    with refused("2 MB"):
        game(2_000_001)


def test_depth_of_variants(write):
    def game(depth):
        write("v0.rules", "game v0\nplayers 2\nvar n: number\nplay: nothing")
        for k in range(1, depth + 1):
            write(
                f"v{k}.rules",
                f'variant v{k} of v{k - 1}\nafter scoring "{k}": n += 1' + "\nscoring: nothing" * (k == 1),
            )
        return bailli.load(f"v{depth}.rules")

    assert game(16).start().evaluate("n") == 16
    with pytest.raises(bailli.RulesError, match=r"E0901.*limit of 16\b"):
        game(17)


def test_number_of_players(write):
    def game(most):
        return bailli.load(write("trial.rules", f"game trial\nplayers 1 to {most}\nplay: nothing"), most)

    assert game(100).start().ranks() == [1] * 100
    with refused(100):
        game(101)


def test_entries_in_tables(load, monkeypatch):
    def game(spaces):
        return load(f"board cell: grid {spaces} by 1\nvar at: cell = b1\nplay: n = sum(1 for s in onward(at))")

    with refused("10,000,000"):
        game(3163)  # the first whose square is larger
    monkeypatch.setattr(limits, "TABLE_ENTRIES", 10_000)
    assert game(100).start().evaluate("n") == 100
    with refused("10,000"):
        game(101)


def test_steps_between_decisions(load, monkeypatch):
    def game(passes):
        return load(f"play:\n  repeat {passes} times: n += 1")

    monkeypatch.setattr(limits, "STEPS_BETWEEN_DECISIONS", 100_000)
    assert game(20_000).start().evaluate("n") == 20_000
    with refused("100,000"):
        game(100_001).start()


@pytest.mark.parametrize("play", [bailli.Game.start, lambda game: game.playouts(1)], ids=["state", "playouts"])
def test_steps_in_a_game(load, monkeypatch, play):
    def game(rounds):
        return load(f"play:\n  repeat {rounds} times:\n    pick k from [1] at random\n    repeat 10000 times: n += k")

    monkeypatch.setattr(limits, "STEPS_IN_A_GAME", 1_000_000)
    play(game(20))
    with refused("1,000,000"):
        play(game(101))


def test_a_log_at_its_limit_is_whole(load, monkeypatch):
    def log(lines):
        return load(f'play:\n  repeat {lines} times: say "again"').start().log()

    monkeypatch.setattr(limits, "LOG_LINES", 50)
    assert log(50) == ["again"] * 50
    assert log(51)[:50] == ["again"] * 50 and "limit of 50 lines" in log(51)[50]


@pytest.mark.parametrize(("decisions", "unfinished"), [(100_000, 0), (100_001, 1)])
def test_a_game_that_is_cut_is_unfinished_and_nobody_wins_it(load, decisions, unfinished):
    text = f"action wait: n += 1\nplay:\n  take turns until n == {decisions}: choose wait\n  end game won by players[1]"
    played = load(text).playouts(1)
    assert (played.games, played.decisions, played.unfinished) == (1, 100_000, unfinished)
    assert played.wins == [1 - unfinished, 0]


def test_ten_of_thirty_cards_are_chosen_one_at_a_time(load):
    state = load(
        "zone hand: 1 to 30\nzone kept: 1 to 30\nsetup: hand = 1 to 30\n"
        "action keep(card in hand): move card from hand to kept\n"
        "play:\n  as players[1]:\n    repeat 10 times: may choose keep"
    ).start()
    offered = []
    while not state.is_over:
        offered.append(len(state.moves()))
        state.play(state.moves()[0])
    assert offered == list(range(31, 21, -1)) and state.evaluate("kept") == list(range(1, 11))


def test_ten_of_thirty_cards_in_one_move_are_refused_at_that_action(load):
    parameters = ", ".join(f"c{k}: 1 to 30" for k in range(10))
    with refused("1,000,000") as refusal:
        load(f"play:\n  as players[1]:\n    choose:\n      keep({parameters}): n += c0").start()
    assert refusal.value.diagnostics[0].line == 7


def doubling(first, step, use):
    return "\n".join([first, *(step.format(k=k, j=k - 1) for k in range(1, 31)), use])


HUGE = {
    "grid": "board cell: grid 1000000 by 1000000",
    "hex": "board cell: hex 2000000000",
    "many boards": "\n".join(f"board road_{k}: track 10000" for k in range(300)),
    "defines": doubling("define f0 = n", "define f{k} = f{j} + f{j}", "setup: n = f30"),
    "procedures": doubling("procedure f0: n = 1 - n", "procedure f{k}: do f{j}, f{j}", "setup: do f30"),
    "heads": doubling(
        "procedure f0: require n == 0",
        "procedure f{k}:\n  require n == 0\n  do f{j}\n  do f{j}",
        "action act: do f30\nsetup:\n  each player: choose act",
    ),
    "can": doubling(
        "action f0: require n == 0", "action f{k}: require can(f{j}) and can(f{j})", "setup:\n  each player: choose f30"
    ),
    "pick": "setup: pick k from 1 to 2000000000 at random",
    "constant": "var total: number = sum(1 for k in 1 to 2000000000)",
    "bundles": "resource cube: a, b, c, d\nsetup:\n  each player: gain 1000000 of cube",
    "copies": "kind unit:\n  var health: number\nunit knight times 2000000000:\n  health = 1",
    "copies of steps": "kind unit: use: effect\nunit knight times 10000:\n  use:\n" + "    n += 1\n" * 50,
    "copies of triggers": "kind unit\nunit knight times 10000:\n" + "  after setup: n += 1\n" * 20,
    "copies of many kinds": "\n".join(f"kind unit_{k}\nunit_{k} knight_{k} times 10000" for k in range(300)),
    "targets": "".join(f"phase p{k}: nothing\n" for k in range(400))
    + f"after {', '.join(f'p{k}' for k in range(400))}:\n"
    + "  n += 1\n" * 400,
    "parameters": f"action act({', '.join(f'x{k}: flag' for k in range(65))}): nothing",
    "indexes": "var table[1 to 2000000000, 1 to 2000000000]: number",
    "zone": "zone pile: number up to 2000000000",
    "brackets": "setup: n = " + "(" * 900_000 + "1" + ")" * 900_000,
}


@pytest.mark.parametrize("name", HUGE)
def test_a_request_for_something_huge_is_refused(load, name, monkeypatch):
    # Each of these asks for far more than any limit, so lower ones prove the same, and sooner.
    for limit in ("CONSTANT_STEPS", "STEPS_BETWEEN_DECISIONS", "MOVES_TRIED", "EXPANDED_EXPRESSIONS"):
        monkeypatch.setattr(limits, limit, 100_000)
    with pytest.raises(bailli.RulesError, match=r"trial.rules:\d+:\d+: error\[E0901\]"):
        load(f"{HUGE[name]}\nplay: nothing").start()


def test_a_file_of_errors_gives_the_first_hundred(load):
    with pytest.raises(bailli.RulesError, match="limit of 100 diagnostics") as refusal:
        load("var = ?\n" * 240_000)
    assert [found.line for found in refusal.value.diagnostics] == list(range(4, 104))


COSTLY_CONSTANTS = {
    "distances": "board cell: hex 30\ndefine f = sum(distance(s, a1) for s in cell)",
    "onward": "board cell: hex 30:\n  reach: number = count(onward(this))",
    "regions": "board cell: hex 30\ndefine f = sum(count(region(s, [s])) for s in cell)",
    "lists of lists": doubling("define f0 = [1, 2]", "define f{k} = [f{j}, f{j}]", ""),
    "many defines": "\n".join(f"define f{k} = sum(1 for j in 1 to 2000)" for k in range(30)),
}


@pytest.mark.parametrize("name", COSTLY_CONSTANTS)
def test_all_the_work_of_constants_is_counted(load, name, monkeypatch):
    monkeypatch.setattr(limits, "CONSTANT_STEPS", 50_000)
    with refused("50,000"):
        load(f"{COSTLY_CONSTANTS[name]}\nplay: nothing")


def test_a_constant_within_the_limit_is_worked_out(load, monkeypatch):
    monkeypatch.setattr(limits, "CONSTANT_STEPS", 50_000)
    game = load("board cell: grid 30 by 30\ndefine f = sum(distance(a1, s) for s in cell)\nplay: n = f")
    assert game.start().evaluate("n") == 2 * 30 * sum(range(30))


def test_a_file_of_warnings_gives_the_first_hundred(load):
    warnings = load(f"resource {', '.join(f'r{k}' for k in range(500))}\nplay: n += 1").warnings
    assert len(warnings) == 100 and "limit of 100 diagnostics" in str(warnings[-1])


def test_the_parameters_of_an_action_may_reach_the_limit(load):
    parameters = ", ".join(f"x{k} in [1, 1]" for k in range(64))
    game = load(f"action act({parameters}): n += x0\nplay:\n  as players[1]: choose act")
    assert [str(move) for move in game.start().moves()] == [f"act {', '.join('1' * 64)}"]


@pytest.mark.parametrize(
    "text",
    [
        f"play: n = sum(n {' '.join(f'for x{k} in [1, 2]' for k in range(60))})",
        f"action act({', '.join(f'x{k}: flag' for k in range(60))}): nothing\nplay:\n  each player: choose act",
    ],
    ids=["clauses", "parameters"],
)
def test_many_short_loops_inside_each_other_compile_and_are_stopped(load, monkeypatch, text):
    monkeypatch.setattr(limits, "STEPS_BETWEEN_DECISIONS", 100_000)
    with refused("100,000"):
        load(text).start()


@pytest.mark.parametrize(
    "line",
    [
        "replace define f = original + original",
        "replace phase day: do original, original",
        "change option size = original + original",
        "change card ace: price = original + original",
    ],
)
def test_a_variant_that_doubles_its_original(write, monkeypatch, line):
    def game(lines):
        return bailli.load(write("more.rules", "variant more of trial\n" + f"{line}\n" * lines + "remove action rest"))

    monkeypatch.setattr(limits, "EXPANDED_EXPRESSIONS", 10_000)
    base = "define f = 1\nphase day: n += 1\noption size: number = 1\nkind card: price: number = 1\ncard ace\n"
    write("trial.rules", f"{HEADER}{base}action rest: nothing\nplay: do day")
    assert game(5).start().evaluate("f * n * size * ace.price") == 32
    with pytest.raises(bailli.RulesError, match=r"more.rules:\d+:1: error\[E0901\].*every `original`"):
        game(60)


def test_number_of_sheets(load, write):
    def game(sheets):
        write("none.csv", "name\n")
        return load("kind card\ncard ace\n" + 'card from "none.csv"\n' * sheets + "play: n = count(card)")

    assert game(64).start().evaluate("n") == 1
    with refused(64):
        game(65)
