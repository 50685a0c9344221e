"""The commands, and the options that come before them."""

import importlib
from collections.abc import Sequence
from typing import Annotated

import typer

from bailli.cli.progress import show_compiling
from bailli.core.version import VERSION
from interpreter.compilation import watcher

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
    watcher.set(show_compiling)
