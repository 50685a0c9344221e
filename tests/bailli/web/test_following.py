"""A table's history is never rewritten, whatever happens to the rule files."""

import json
from pathlib import Path

import pytest

import bailli
from bailli.web.hosted_table import HostedTable
from bailli.web.logic import pages, replay
from bailli.web.logic.refusal import Refusal
from bailli.web.registry import Registry
from tests.support import HARVEST, public

ONE_DIE = """
    game one_die
    players 2
    resource points
    action go:
      pick d from 1 to 6 at random
      gain d points
    play:
      repeat 5 times:
        each player: choose go
    rank by me.points
    """
TWO_DICE = ONE_DIE.replace("gain d points", "pick e from 1 to 6 at random\n      gain (d + e) points")
CHEAP_FARM = HARVEST.replace("gain 3", "gain 1")


class Designer:
    """Has one rule file, and one table of it."""

    def __init__(self, write, rules, *moves, bots=(None, None), options=None):
        self._write = write
        self.registry = Registry(Path("tables"), (write("mine.rules", rules),))
        table = self.registry.create(
            self.registry.rule_files.current(self.registry.served), ["ann", "bob"], bots, options or {}, shared=True
        )
        self.name, self.token = table.path.stem, next(iter(table.setup.keys))
        self.play(*moves)

    @property
    def table(self):
        return self.registry.admit(self.name, self.token)[0]

    def page(self, name=None):
        return pages.page(*self.registry.admit(name or self.name, self.token), "en", None, None) | {"stamp": ""}

    def play(self, *moves):
        for move in moves:
            table, key = self.registry.admit(self.name, self.token)
            table.play(key, table.stamp, move)

    def edit(self, rules):
        Path("mine.rules").unlink()
        self._write("mine.rules", rules)
        self.registry.follow_rules()

    def restart(self):
        self.registry = Registry(Path("tables"))

    def stored(self):
        return {path.name: path.read_bytes() for path in self.registry.files()}


def test_a_finished_game_keeps_its_winner(write):
    designer = Designer(write, HARVEST, "farm", "fish", "farm", "fish")
    page, stored = designer.page(), designer.stored()
    designer.edit(CHEAP_FARM)
    assert designer.page() == page
    designer.restart()
    assert (designer.page(), designer.table.state.scores(), designer.stored()) == (page, [6, 4], stored)


def test_an_edit_is_a_view_that_says_what_changed_and_can_be_undone(write):
    designer = Designer(write, HARVEST, "farm", "fish")
    page, stored = designer.page(), designer.stored()
    designer.edit(CHEAP_FARM)
    for _ in range(2):
        assert designer.table.state.scores() == [1, 2]
        assert designer.page()["reloaded"] == {"changes": ["changed action farm: gain 3 points -> gain 1 points"]}
        designer.restart()
    designer.page()
    designer.edit(HARVEST)
    assert (designer.page(), designer.stored()) == (page, stored)


def test_playing_on_adopts_the_edit_and_keeps_what_came_before(write):
    designer = Designer(write, HARVEST, "farm", "fish")
    (before,) = designer.stored().values()
    designer.edit(CHEAP_FARM)
    designer.play("farm")
    assert designer.page()["reloaded"] is None
    designer.play("farm")
    designer.edit(HARVEST)
    designer.restart()
    assert designer.table.state.scores() == [2, 3]
    assert designer.table.path.read_bytes().startswith(before.rstrip(b" "))


@pytest.mark.parametrize("moves", [1, 6])
def test_no_roll_is_invented(write, moves):
    designer = Designer(write, ONE_DIE, *["go"] * moves)
    page, stored = designer.page(), designer.stored()
    designer.edit(TWO_DICE)
    edited = designer.page()
    assert "call for chance" in edited["faults"][0]
    assert edited["fork"] and "changed action go" in edited["reloaded"]["changes"][0]
    assert edited | {"faults": [], "fork": None, "reloaded": None} == page
    designer.edit(ONE_DIE)
    assert (designer.page(), designer.stored()) == (page, stored)


def test_a_fork_is_made_only_for_a_player_who_opens_it(write):
    designer = Designer(write, ONE_DIE, *["go"] * 6)
    stored, first_roll = designer.stored(), designer.table.state.dump().splitlines()[-11]
    designer.edit(TWO_DICE)
    fork = designer.page()["fork"]
    with pytest.raises(Refusal):
        designer.registry.admit(fork, "a stranger")
    assert designer.stored() == stored
    assert designer.page(fork)["steps"] == 1
    assert designer.registry.tables[fork].state.dump().splitlines()[-3:-1] == ["ann: go", first_roll]
    assert designer.stored().items() > stored.items()


def test_a_game_that_the_edit_does_not_fit_goes_on_under_its_own_rules(write):
    designer = Designer(write, HARVEST, "farm")
    designer.edit(HARVEST.replace("choose farm, fish", "choose fish"))
    assert "ann cannot play `farm`" in designer.page()["faults"][0]
    designer.play("fish", "farm", "farm")
    designer.registry.follow_rules()
    assert (designer.table.state.scores(), designer.page()["fork"], designer.page()["faults"]) == ([6, 5], None, [])


def test_an_edit_waits_while_a_bot_is_thinking(write, monkeypatch):
    monkeypatch.setattr(HostedTable, "wake_bots", lambda self: None)
    designer = Designer(write, HARVEST, "farm", bots=(None, "first"))
    designer.edit(CHEAP_FARM)
    assert designer.table.state.scores() == [3, 0]
    designer.table.advance("farm")
    designer.registry.follow_rules()
    assert designer.table.state.scores() == [1, 1]
    designer.edit(HARVEST)
    assert (designer.table.state.scores(), designer.page()["reloaded"]) == ([3, 3], None)


def test_the_page_says_that_a_set_option_does_not_follow_its_default(write):
    rules = HARVEST.replace("gain 3", "gain bonus") + "option bonus: number = 3\n"
    designer = Designer(write, rules, "farm", options={"bonus": "4"})
    designer.edit(rules.replace("= 3", "= 9"))
    assert designer.table.state.scores() == [4, 0]
    assert designer.page()["reloaded"]["changes"][-1] == "  but this game keeps its own value, 4"


def test_a_game_that_no_longer_fits_its_file_is_kept_as_a_test_that_passes(serve, write, cli):
    client = serve(write("harvest.rules", HARVEST))
    invitation = client.post("api/tables", json={"game": "harvest", "seats": [{"name": "a"}, {"name": "b"}]}).json()
    table, token = client.registry.tables[invitation["table"]], invitation["links"][0]["token"]
    for move in ("farm", "fish", "farm", "fish"):
        table.advance(move)
    write("harvest.rules", CHEAP_FARM)
    kept = client.post(f"api/tables/{invitation['table']}/scenario", headers={"Authorization": f"Bearer {token}"})
    assert cli("test", kept.json()["path"]).status == 0


def test_an_edit_does_not_set_a_bot_playing(write):
    designer = Designer(write, HARVEST, bots=(None, "first"))
    page, stored = designer.page(), designer.stored()
    designer.edit(HARVEST.replace("each player:", "as players[2]:"))
    assert (designer.table.state.to_move, bool(designer.page()["fork"])) == (0, True)
    designer.edit(HARVEST)
    assert (designer.page(), designer.stored()) == (page, stored)


def test_a_variant_follows_its_own_file_but_keeps_the_shipped_rules_under_it(write):
    variant = "variant mine of pig\nafter hold: gain 1 points\n"
    designer = Designer(write, variant, "hold")
    # As if the table had been stored before an upgrade.
    path = designer.table.path
    path.write_bytes(path.read_bytes().replace(b"gain turn_total points", b"gain 70 points"))
    designer.restart()
    assert (public(designer.table.state).evaluate("ann.points"), designer.page()["reloaded"]) == (71, None)
    designer.edit(variant.replace("gain 1", "gain 2"))
    assert public(designer.table.state).evaluate("ann.points") == 72


def test_changing_seats_only_adds_to_the_file(write):
    designer = Designer(write, HARVEST, "farm", "fish")
    (before,) = designer.stored().values()
    table, key = designer.registry.admit(designer.name, designer.token)
    table.reseat(key, [None, "first"])
    designer.restart()
    assert designer.table.setup.bots == [None, "first"]
    assert table.path.read_bytes().startswith(before.rstrip(b" "))


def test_a_table_from_windows_opens_here(write):
    write("part.rules", "after farm: gain 1 points\n")
    designer = Designer(write, HARVEST + 'include "part.rules"\n', "farm")
    path = designer.table.path
    path.write_text(path.read_text().replace(f"{Path.cwd()}/", json.dumps("C:\\Jeux\\")[1:-1]))
    designer.restart()
    assert (designer.table.state.scores(), designer.page()["faults"]) == ([4, 0], [])


def test_a_downloaded_save_opens_on_another_server_and_keeps_its_rules_there(serve, write, cli):
    def opened(client, route, **body):
        invitation = client.post(route, json=body).json()
        headers = {"Authorization": f"Bearer {invitation['links'][0]['token']}"}
        address = f"api/tables/{invitation['table']}/"
        return client.registry.tables[invitation["table"]], lambda what: client.post(
            address + what, headers=headers
        ).json()

    own = serve(write("mine/harvest.rules", HARVEST))
    table, post = opened(own, "api/tables", game="harvest", seats=[{"name": "ann"}, {"name": "bob"}])
    table.play(next(iter(table.setup.keys.values())), table.stamp, "farm")
    text = post("save")["text"]
    assert str(Path.cwd()) not in text
    write("mine/harvest.rules", CHEAP_FARM)
    assert bailli.restore(text).scores() == [3, 0]
    for client in (own, serve()):
        table, post = opened(client, "api/load", text=text)
        client.registry.follow_rules()
        assert (table.state.scores(), table.reload, table.faults, table.has_older_rules) == ([3, 0], None, [], True)
        assert Registry(client.registry.folder).admit(table.path.stem, next(iter(table.setup.keys)))[
            0
        ].state.scores() == [3, 0]
        assert cli("test", post("scenario")["path"]).status == 0


def test_a_save_whose_rules_are_lost_says_so_on_the_page(write):
    registry = Registry(Path("tables"), (write("harvest.rules", HARVEST),))
    table = registry.load(replay.scenarios('game "harvest.rules"\nrules "0123456789abcdef"\np1: farm\n')[0])
    assert pages.page(table, next(iter(table.setup.keys.values())), "en", None, None)["has_lost_its_rules"]
