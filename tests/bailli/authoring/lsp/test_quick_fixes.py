"""Quick fixes, through a real client."""

import unicodedata

import pytest
from lsprotocol import types

from tests.bailli.authoring.lsp.lsp_editor import Editor

GAME = 'game a\nplayers 2\nresource blé, wood, food\naction rest: say "{me}"\nplay:\n  each player:\n    choose rest\n'


@pytest.fixture(scope="module", params=["utf-16", "utf-8"])
def editor(request, tmp_path_factory):
    editor = Editor(tmp_path_factory.mktemp("fixes").resolve(), request.param)
    yield editor
    editor.quit()
    assert editor.complaints == []


def test_a_fix_lands_after_an_emoji_and_a_decomposed_accent(editor):
    text = unicodedata.normalize("NFD", f'{GAME}    say "🎲 été {{me.wod}} {{me.blé}}"\n').replace("\n", "\r\n")
    editor.type("a.rules", text)
    assert editor.quick_fixes("a.rules", "me.w|od") == {"Write `wood`": text.replace("wod", "wood")}
    (action,) = editor.code_actions("a.rules", "me.w|od")
    assert action.is_preferred and editor.quote("a.rules", action.diagnostics[0].range) == "wod"
    assert not editor.code_actions("a.rules", "pla|yers")
    assert not editor.code_actions("a.rules", "me.w|od", only=["refactor"])


def test_each_reading_is_offered_and_none_is_preferred(editor):
    editor.type("a.rules", f"{GAME}    gain 1 ood\n")
    assert editor.quick_fixes("a.rules", "1 |ood") == {
        "Write `wood`": f"{GAME}    gain 1 wood\n",
        "Write `food`": f"{GAME}    gain 1 food\n",
    }
    assert not any(action.is_preferred for action in editor.code_actions("a.rules", "1 |ood"))


def test_fixes_follow_the_latest_text(editor):
    editor.type("a.rules", f"{GAME}    gain 1 wod\n")
    editor.diagnostics("a.rules", 1)
    editor.type("a.rules", f"{GAME}    lose 100 wod\n")
    assert editor.quick_fixes("a.rules", "|wod") == {"Write `wood`": f"{GAME}    lose 100 wood\n"}
    editor.type("a.rules", f"{GAME}    lose 1 wood\n")
    assert editor.quick_fixes("a.rules", "|lose") == {}


def test_a_playthrough_has_them_too(editor):
    editor.type("a.rules", GAME)
    editor.type("a.play", "game a\nexpect p1.wod == 0\n")
    assert editor.quick_fixes("a.play", "|wod") == {"Write `wood`": "game a\nexpect p1.wood == 0\n"}


def test_an_edit_names_the_version_that_it_is_for(tmp_path):
    workspace = types.WorkspaceClientCapabilities(workspace_edit=types.WorkspaceEditClientCapabilities(True))
    editor = Editor(tmp_path.resolve(), capabilities=types.ClientCapabilities(workspace=workspace))
    try:
        editor.type("a.rules", GAME)
        editor.type("a.rules", f"{GAME}    gain 1 wod\n")
        (action,) = editor.code_actions("a.rules", "|wod")
    finally:
        editor.quit()
    (change,) = action.edit.document_changes
    assert (change.text_document.version, [edit.new_text for edit in change.edits]) == (2, ["wood"])
