"""The commands that help to write a game: `new`, `diff` and `export`."""

import os
from typing import Annotated

import typer

from bailli.cli.common import GameArgument, Json, Options, Players, Variants, print_json, reporting, say, settings
from bailli.core.files import write_whole
from bailli.core.inner_game import InnerGame
from bailli.core.platforms import shell_argument
from bailli.core.rulebook import read_rulebook
from dsl.diagnostics import counted, listing
from dsl.limits import room_to_recurse
from dsl.source import normalise
from dsl.syntax.texts import quoted

_STYLES = {"added": "green", "removed": "red", "changed": "yellow", "+": "green", "-": "red"}


def new(
    name: Annotated[str, typer.Argument(metavar="NAME", help="The game's name, which is also its new folder.")],
    base: Annotated[
        str | None, typer.Option("--from", metavar="GAME", help="Make a variant of this game: a name or a path.")
    ] = None,
    players: Players = None,
    options: Options = None,
    variants: Variants = None,
    wants_json: Json = False,
) -> None:
    """Make a folder with a small working game, or a variant, and scenarios that pass."""
    from bailli.authoring.new_game import Draft, game_files, variant_files

    if base is None and (players is not None or options or variants):
        raise typer.BadParameter("--players, --option and --with are for a variant: add --from GAME")
    with reporting(wants_json):
        draft = Draft.named(name)
        if base is None:
            files = game_files(draft)
        else:
            chosen = settings(options)
            files = variant_files(draft, InnerGame(read_rulebook(base, variants), players, chosen), chosen)
        draft.write(files)
    folder = shell_argument(draft.folder)
    steps = [f"bailli test {folder}", f"bailli run {shell_argument(draft.play_file)}", f"bailli check {folder}"]
    if base is not None:
        steps.append(f"bailli diff {shell_argument(base)} {folder}")
    if wants_json:
        print_json({"name": draft.name, "folder": draft.folder, "files": list(files), "next": steps})
        return
    say(f"Made {draft.rules_file} and {draft.play_file}.", "green")
    say("Edit them, and try:")
    for step in steps:
        say(f"  {step}")


def diff(
    first: Annotated[str, typer.Argument(metavar="GAME", help="A shipped game's name, or a path.")],
    second: Annotated[str, typer.Argument(metavar="GAME", help="The game to compare with it.")],
    players: Players = None,
    options: Options = None,
    variants: Variants = None,
    wants_json: Json = False,
) -> None:
    """Tell what differs between two games, rule by rule. --players, --option and --with apply to the second."""
    from bailli.text.differences import differences
    from bailli.text.outline import outline

    with reporting(wants_json):
        chosen = settings(options)
        before, after = read_rulebook(first, ()), read_rulebook(second, variants)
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


def export(
    game: GameArgument,
    kind: Annotated[str, typer.Argument(metavar="KIND", help="The kind whose members to write.")],
    output: Annotated[
        str | None, typer.Option("--output", "-o", metavar="FILE", help="A .csv, .tsv or .xlsx file.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace FILE if it exists.")] = False,
    players: Players = None,
    options: Options = None,
    variants: Variants = None,
    wants_json: Json = False,
) -> None:
    """Write a kind's members as a sheet that the rules can read back: CSV on standard output, or a file."""
    from bailli.authoring import sheet_files
    from bailli.authoring.export import sheet_rows

    suffix = os.path.splitext(output or "")[1].lower()
    if output is not None and suffix not in sheet_files.SUFFIXES:
        raise typer.BadParameter(f"its name must end in {listing(sheet_files.SUFFIXES, 'or')}", param_hint="--output")
    with reporting(wants_json), room_to_recurse():
        chosen, book = settings(options), read_rulebook(game, variants)
        InnerGame(book, players, chosen)
        kind = normalise(kind)
        rows = sheet_rows(book.rules, kind)
        if output:
            write_whole(output, sheet_files.encoded(rows, suffix, kind), overwrite=force)
    if wants_json:
        print_json({"file": output, "columns": rows[0], "rows": rows[1:]})
    elif output:
        say(f"Wrote {counted(len(rows) - 1, 'member')} to {output}.", "green")
        line = f"{kind} from {quoted(os.path.basename(output))}"
        say(f"A game reads them with `{line}`, and a variant with `replace {line}`.")
    else:
        # As bytes, since the terminal's encoding may lack some letters.
        typer.echo(sheet_files.delimited(rows, line_end="\n").encode(), nl=False)
