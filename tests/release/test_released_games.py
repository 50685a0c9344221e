"""A shipped game keeps its names, moves and meaning, since users' variants, scenarios and programs rely on them."""

import functools
import json
import typing

import keep_games
import pytest
import release_facts as facts

import bailli
from bailli.core.rulebook import read_rulebook
from bailli.text.seals import STATEMENT_WORDS
from dsl import model


def each(file):
    entries = facts.recorded(file)
    return pytest.mark.parametrize(("release", "name", "pinned"), entries, ids=[f"{r.name}-{n}" for r, n, _ in entries])


@each("games.json")
def test_a_shipped_game_is_as_it_was_released(release, name, pinned):
    game = bailli.load(name, backend="python")
    assert facts.names(game) == pinned["names"], "no name may be added, removed or changed: new content is a variant"
    assert facts.answers(game, pinned["answers"]) == pinned["answers"]
    assert facts.seeded_games(game) == pinned["seeded games"]


@each("games.json")
def test_its_routines_run_when_they_did(release, name, pinned, tmp_path):
    watched = pinned["watched"]
    game = facts.watched(name, watched["routines"], watched["players"], tmp_path)
    assert facts.seeded_games(game) == watched["games"]


@each("users_files.json")
def test_a_users_file_plays_as_it_did(release, name, pinned):
    assert facts.seeded_games(bailli.load(release / "user" / name, backend="python")) == pinned


@pytest.mark.parametrize("release", facts.RELEASES, ids=lambda release: release.name)
@pytest.mark.parametrize(("file", "glosses"), [("market.rules", 6), ("glossed_caylus.rules", 2)])
def test_a_users_sealed_glosses_still_fit(release, file, glosses, cli):
    status, aid, warnings = cli("aid", release / "user" / file)
    assert (status, warnings, aid.count("My words for")) == (0, "", glosses)


def test_every_statement_has_a_word_for_seals():
    assert set(STATEMENT_WORDS) == set(typing.get_args(model.Statement)) - {model.Say}


def test_a_seal_does_not_depend_on_the_names_of_our_classes(cli, request):
    for statement in STATEMENT_WORDS:
        request.addfinalizer(functools.partial(setattr, statement, "__name__", statement.__name__))
        statement.__name__ += "Renamed"
    assert cli("aid", facts.RELEASES[0] / "user" / "market.rules").out.count("My words for") == 6


def test_a_variant_that_translates_a_reworded_message_still_loads(write):
    rules = 'variant german of hamlet\nlabels de:\n  "the road was full" = "die Straße ist voll"\n'
    warnings = bailli.load(write("german.rules", rules)).warnings
    assert ("W0101", 'did you mean "the road is full"?') in [(found.code, found.hint) for found in warnings]


KEPT_LABELS = json.loads(keep_games.LABELS.read_text(encoding="utf-8"))


@pytest.mark.parametrize("game", KEPT_LABELS)
def test_a_label_goes_on_standing_for_its_name(game):
    spellings = read_rulebook(game).spellings
    now = {label: " ".join(keep_games.meant(spellings, label)) for label in KEPT_LABELS[game]}
    assert now == KEPT_LABELS[game], "users' sheets and playthroughs may write it: keep the old wording after `also`"


def test_every_label_is_kept():
    missing = {game: own.keys() - KEPT_LABELS.get(game, {}).keys() for game, own in keep_games.labels().items()}
    assert not any(missing.values()), "run tests/release/keep_games.py"
