"""`bailli fmt`."""

import sys
from typing import Annotated

import typer

from bailli.authoring.formatting import format_file
from bailli.cli.common import Json, as_json, print_json
from bailli.terminal.console import say, show
from dsl.diagnostics import Diagnostic, Faulty, counted
from dsl.formatter.folders import source_files
from dsl.source import Disk


def command(
    paths: Annotated[list[str], typer.Argument(metavar="PATH...", help="Rule files, playthroughs, or folders.")],
    check: Annotated[bool, typer.Option("--check", help="Write nothing; fail if a file would change.")] = False,
    spell_out: Annotated[
        bool, typer.Option("--spell-out", help="Also write playthroughs in full: names, whole moves, chance and skips.")
    ] = False,
    wants_json: Json = False,
) -> None:
    """Give rule files and playthroughs the canonical layout."""
    files: dict[str, str] = {}
    for path in paths:
        for file in list(source_files(path)) or [path]:
            files.setdefault(Disk().identity(file), file)
    changed: list[str] = []
    unchanged: list[str] = []
    diagnostics: list[Diagnostic] = []
    for file in files.values():
        try:
            is_changed, warnings = format_file(file, write=not check, spell_out=spell_out)
            (changed if is_changed else unchanged).append(file)
            diagnostics += warnings
        except Faulty as error:
            diagnostics += error.diagnostics
    faulty = len(files) - len(changed) - len(unchanged)
    if wants_json:
        print_json({"changed": changed, "unchanged": unchanged, "diagnostics": as_json(diagnostics)})
    else:
        show(diagnostics, sys.stderr)
        for file in changed:
            say(f"{'would format' if check else 'formatted'} {file}")
        summary = f"{counted(len(changed), 'file')} {'to format' if check else 'formatted'}, {len(unchanged)} unchanged"
        say(summary + (f", {faulty} with errors" if faulty else ""))
    raise typer.Exit(int(bool(faulty or (check and changed))))
