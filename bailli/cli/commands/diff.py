"""`bailli diff`."""

from typing import Annotated

import typer

from bailli.cli.common import Json, Options, Players, Variants, print_json, repeat, reporting, settings
from bailli.core.inner_game import InnerGame
from bailli.core.rulebook import read_rulebook
from bailli.terminal.console import say
from bailli.text.differences import differences
from bailli.text.outline import outline
from dsl.diagnostics import counted
from dsl.limits import room_to_recurse

_STYLES = {"added": "green", "removed": "red", "changed": "yellow", "+": "green", "-": "red"}


def command(
    first: Annotated[str, typer.Argument(metavar="GAME", help="A shipped game's name, or a path.")],
    second: Annotated[str, typer.Argument(metavar="GAME", help="The game to compare with it.")],
    players: Players = None,
    options: Options = None,
    variants: Variants = None,
    wants_json: Json = False,
) -> None:
    """Show what differs between two games, rule by rule. --players, --option and --with apply to the second."""
    with reporting(wants_json):
        chosen = settings(options)
        before, after = read_rulebook(first, ()), read_rulebook(second, variants)
        repeat([*before.doubts, *after.doubts])
        InnerGame(before, None, ())
        InnerGame(after, players, chosen)
    with room_to_recurse():
        changes = differences(outline(before.rules), outline(after.rules, chosen))
    if wants_json:
        print_json({"changes": [change.to_json() for change in changes]})
        return
    for change in changes:
        for line in change.lines():
            say(line, _STYLES.get(line.split()[0]))
    say(counted(len(changes), "change") if changes else "no changes", "bold")
