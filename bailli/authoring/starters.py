"""Copy a shipped game and its scenarios under a new name, for a designer to start from."""

import os
import re
import tomllib
from collections.abc import Iterator
from pathlib import Path

from bailli.authoring.new_game import Draft
from bailli.core.rulebook import Rulebook
from bailli.core.shipped import disk_finder, games_folder, shipped_games
from dsl import model
from dsl.diagnostics import Code, did_you_mean, fault, listing, nearest
from dsl.source import Span, without_accents
from dsl.spellings import edited
from dsl.syntax import tree
from dsl.syntax.texts import quoted


def kinds() -> dict[str, list[str]]:
    """The words for each kind of game, by the shipped game that stands for it. The first is the one to show."""
    return tomllib.loads((games_folder() / "kinds.toml").read_text(encoding="utf-8"))


def files_like(draft: Draft, wanted: str) -> dict[str, str]:
    """`wanted` is a kind of game, or the name of a shipped one."""
    name = _starter(wanted)
    main = Path(shipped_games()[name])
    rules = Rulebook.read([str(main)], disk_finder()).rules
    if draft.name in (
        *rules.values,
        *rules.routines,
        *(name for owner in (rules.player, *rules.domains) for name in owner.fields),
    ):
        message = f"a game cannot be named `{draft.name}` here: `{name}` uses that name for something else"
        raise fault(Span(draft.folder), Code.BAD_SETTING, message, f"try `my_{draft.name}`")
    files = {}
    for path in (path for path in rules.texts.files if path in rules.own_files or _is_own_sheet(path, rules)):
        lines = edited(Path(path).read_text(encoding="utf-8").split("\n"), _renamings(rules, path, draft))
        if Path(path) == main:
            files[draft.rules_file] = "\n".join([f"# Started from `{name}`, which comes with bailli.", *lines])
        else:
            files[os.path.join(draft.folder, os.path.relpath(path, main.parent))] = "\n".join(lines)
    header = re.compile(rf"^( *game ){name}(?= *(#|$))", re.MULTILINE)
    for script in sorted(main.parent.rglob("*.play")):
        text, found = header.subn(lambda line: line[1] + draft.name, script.read_text(encoding="utf-8"))
        if found:
            files[os.path.join(draft.folder, script.relative_to(main.parent))] = text
    return files


def _starter(wanted: str) -> str:
    def plain(word: str) -> str:
        return re.sub(r"[\W_]", "", without_accents(word).lower())

    by_word = {word: name for name, words in kinds().items() for word in words} | {
        name: name for name in shipped_games()
    }
    if name := next((name for word, name in by_word.items() if plain(word) == plain(wanted)), None):
        return name
    shown = listing([f"`{words[0]}`" for words in kinds().values()], most=20)
    hint = f"the kinds are {shown}; `bailli list` has the games"
    near = nearest(wanted, by_word)
    message = f"`{wanted[:80]}` is neither a kind of game nor a shipped game"
    raise fault(Span("--like"), Code.NO_SUCH_GAME, message, did_you_mean(wanted, [near]) if near else hint)


def _is_own_sheet(path: str, rules: model.Rules) -> bool:
    return path in rules.texts.grids and not any(isinstance(n, tree.Header) and n.bases for n in rules.declarations)


def _renamings(rules: model.Rules, path: str, draft: Draft) -> Iterator[tuple[Span, str]]:
    """The game's name and its titles. A label stays if something else in the game has that name too."""
    is_shared = rules.name in rules.values or rules.name in rules.routines
    for node in (part for whole in rules.declarations if whole.span.file == path for part in whole.walk()):
        if isinstance(node, tree.Header):
            yield node.name.span.through((node.title or node.name).span), f"{draft.name} {quoted(draft.title)}"
        elif isinstance(node, tree.Label) and node.key.text == rules.name and not is_shared:
            yield node.key.span.through(node.text.span), f"{draft.name} = {quoted(draft.title)}"
        elif isinstance(node, tree.Look) and not is_shared:
            yield from ((name.span, draft.name) for name in node.subjects if name.text == rules.name)
