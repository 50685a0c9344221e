"""The commands `fmt` and `lsp`."""

import importlib.util
import os
import sys
from typing import Annotated

import typer

from bailli.cli.common import Json, as_json, print_json, say, show
from bailli.core.errors import needs_extra
from bailli.core.files import write_whole
from dsl import limits
from dsl.diagnostics import Code, Diagnostic, Faulty, counted, fault
from dsl.formatter import formatted, is_script
from dsl.formatter.folders import SUFFIXES, source_files
from dsl.source import Disk, Span, TooLarge, Unreadable, decode

_LSP_IS_MISSING = needs_extra("the language server", "lsp")


def fmt(
    paths: Annotated[list[str], typer.Argument(metavar="PATH...", help="Rule files, playthroughs, or folders.")],
    check: Annotated[bool, typer.Option("--check", help="Write nothing; fail if a file would change.")] = False,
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
            (changed if _format_file(file, write=not check) else unchanged).append(file)
        except Faulty as error:
            diagnostics += error.diagnostics
    if wants_json:
        print_json({"changed": changed, "unchanged": unchanged, "diagnostics": as_json(diagnostics)})
    else:
        show(diagnostics, sys.stderr)
        for file in changed:
            say(f"{'would format' if check else 'formatted'} {file}")
        summary = f"{counted(len(changed), 'file')} {'to format' if check else 'formatted'}, {len(unchanged)} unchanged"
        faulty = len(files) - len(changed) - len(unchanged)
        say(summary + (f", {faulty} with errors" if faulty else ""))
    raise typer.Exit(int(bool(diagnostics or (check and changed))))


def _format_file(file: str, *, write: bool) -> bool:
    """Whether the file was not canonical."""
    if os.path.isdir(file):
        raise fault(Span(file), Code.UNREADABLE, "there is no .rules or .play file in this folder")
    most = limits.SCRIPT_BYTES if is_script(file) else limits.RULES_BYTES
    try:
        if os.path.exists(file) and not file.lower().endswith(SUFFIXES):
            raise Unreadable("its name must end in .rules or .play")
        before = Disk().read_bytes(file, most)
        after = formatted(decode(before), file).encode()
    except TooLarge:
        raise fault(Span(file), Code.LIMIT, f"this file is larger than the limit of {most // 10**6} MB") from None
    except Unreadable as reason:
        raise fault(Span(file), Code.UNREADABLE, f"cannot read {file}: {reason}", "check the file's name") from None
    if write and after != before:
        # Swapping in a new file would get round a read-only mark.
        if not os.access(file, os.W_OK):
            raise fault(Span(file), Code.UNWRITABLE, f"cannot write {file}: it is read-only")
        write_whole(file, after, overwrite=True)
    return after != before


def lsp(
    stdio: Annotated[bool, typer.Option("--stdio", hidden=True, help="Some editors always pass this.")] = True,
) -> None:
    """Serve an editor over standard input and output, with the Language Server Protocol."""
    if not importlib.util.find_spec("pygls"):
        say(_LSP_IS_MISSING, stream=sys.stderr)
        raise typer.Exit(1)
    from bailli.authoring.lsp.server import serve

    raise typer.Exit(serve())


def register(app: typer.Typer) -> None:
    app.command()(fmt)
    app.command()(lsp)
