"""`bailli export`."""

import os
from typing import Annotated

import typer

from bailli.authoring import sheet_files
from bailli.authoring.export import sheet_rows
from bailli.cli.common import (
    Force,
    GameArgument,
    Json,
    Options,
    Players,
    Variants,
    checked_suffix,
    chosen_game,
    print_json,
    reporting,
)
from bailli.core.files import write_whole
from bailli.terminal.console import say
from dsl.diagnostics import counted
from dsl.limits import room_to_recurse
from dsl.source import normalise
from dsl.syntax.texts import quoted


def command(
    game: GameArgument,
    kind: Annotated[str, typer.Argument(metavar="KIND", help="The kind whose members to write.")],
    output: Annotated[
        str | None, typer.Option("--output", "-o", metavar="FILE", help="A .csv, .tsv or .xlsx file.")
    ] = None,
    force: Force = False,
    players: Players = None,
    options: Options = None,
    variants: Variants = None,
    wants_json: Json = False,
) -> None:
    """Write a kind's members as a sheet that the rules can read back: CSV on standard output, or a file."""
    suffix = "" if output is None else checked_suffix(output, sheet_files.SUFFIXES)
    with reporting(wants_json), room_to_recurse():
        rules = chosen_game(game, variants, players, options, "python").rules
        kind = normalise(kind)
        rows = sheet_rows(rules, kind)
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
