"""Each shipped game gets an aid, a graph and a picture in the terminal, with no work beyond its rules."""

import re
from xml.etree import ElementTree

import pytest

from bailli.core.inner_game import load_game
from bailli.core.inner_state import InnerState
from bailli.core.shipped import shipped_games
from bailli.documents.aid.as_html import as_html
from bailli.documents.aid.as_markdown import as_markdown
from bailli.documents.aid.build import unused_glosses
from bailli.documents.aid.contents import gather
from bailli.documents.graph.build import graph_as_svg
from bailli.terminal.position_text import PositionText
from bailli.text.vocabulary import Vocabulary


@pytest.fixture(scope="module", params=shipped_games())
def game(request):
    return load_game(request.param, backend="python")


@pytest.mark.parametrize(("language", "heading"), [("en", "Who wins"), ("fr", "Victoire")])
def test_its_aid_has_no_blank_left_unfilled(game, language, heading):
    aid = gather(game, language, any_count=True)
    assert heading in as_html(aid)
    assert [str(warning) for warning in unused_glosses(game, language)] == []
    assert not re.search(r"\{\d?\}|object at|\bNone\b", as_markdown(aid))


def test_its_graph_is_well_formed(game):
    assert "Course of play" in ElementTree.fromstring(graph_as_svg(game, "en")).itertext()


def test_it_is_drawn_within_the_width(game):
    state = InnerState.begin(game, seed=1)
    for turn in range(60):
        if not state.is_over:
            state.play(state.moves()[turn * 7 % len(state.moves())])
    lines = [text for text, _ in PositionText(game, Vocabulary(game, "en"), state.view(0), 79).lines()]
    assert max(map(len, lines)) <= 79
    assert all(any(line[2:].startswith(seat) for line in lines) for seat in game.seats)
