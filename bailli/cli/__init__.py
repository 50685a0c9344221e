"""The `bailli` command. Exit status: 0 fine, 1 the input has a fault or a test failed, 2 wrong usage."""

import gc
import importlib
import io
import sys
from collections.abc import Sequence
from typing import Annotated

import typer

from bailli.cli.output import checked_output
from bailli.core.version import VERSION

# In the order of the help. Each has a module in `commands/`.
COMMANDS = """list check explain run test perft train simulate compare play aid print graph serve publish fmt lsp new
    diff export""".split()


def make_app(commands: Sequence[str] = COMMANDS) -> typer.Typer:
    app = typer.Typer(
        help="Check, test and play board games whose rules are written in .rules files.",
        add_completion=False,
        rich_markup_mode=None,  # the styled help writes `<bool>` beside each flag
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_options)
    for name in commands:
        command = importlib.import_module(f"bailli.cli.commands.{name}").command
        app.command(name, short_help=command.__doc__)(command)
    return app


def _show_version(asked: bool) -> None:
    if asked:
        print(f"bailli {VERSION}")
        raise typer.Exit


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
            # Importing the other commands would only slow this one's start.
            make_app([name for name in COMMANDS if sys.argv[1:2] == [name]] or COMMANDS)(prog_name="bailli")
    finally:
        # Python's last collection would take a tenth of a short command's time, to free what the exit frees anyway.
        gc.freeze()
