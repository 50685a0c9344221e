"""The `bailli` command. Exit status: 0 fine, 1 the input has a fault or a test failed, 2 wrong usage."""

import gc
import io
import sys
from typing import Annotated

import typer

from bailli.cli import authoring, checking, editing, games, running, serving, simulating, tabletop, testing
from bailli.cli.output import checked_output
from bailli.core.version import VERSION

app = typer.Typer(
    help="Check, test and play board games whose rules are written in .rules files.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command("list")(games.list_games)
checking.register(app)
app.command()(running.run)
app.command()(testing.test)
app.command()(games.perft)
simulating.register(app)
tabletop.register(app)
serving.register(app)
editing.register(app)
app.command()(authoring.new)
app.command()(authoring.diff)
app.command()(authoring.export)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"bailli {VERSION}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    pass


def main() -> None:
    # A terminal that cannot show a name is no reason to stop.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        with checked_output():
            app(prog_name="bailli")
    finally:
        # Python's last collection would take a tenth of a short command's time, to free what the exit frees anyway.
        gc.freeze()
