"""The `bailli` command. Exit status: 0 fine, 1 the input has a fault or a test failed, 2 wrong usage."""

import gc
import io
import sys

from bailli.cli.output import INTERRUPTED, checked_output
from dsl.limits import collect_rarely


def main() -> None:
    collect_rarely()
    # A terminal that cannot show a name is no reason to stop.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        with checked_output():
            _run(*sys.argv[1:])
    finally:
        # Python's last collection would take a tenth of a short command's time, to free what the exit frees anyway.
        gc.freeze()


def _run(command: str = "", *arguments: str) -> None:
    """Import only what this command uses. A plain `check` follows every edit, and has no options for Typer to read."""
    has_only_games = arguments and not any(argument.startswith("-") for argument in arguments)
    if command == "check" and has_only_games and sys.platform != "win32":  # where Typer expands wildcards
        from bailli.cli.checking import Check  # noqa: PLC0415

        try:
            sys.exit(Check().run(arguments).status)
        except KeyboardInterrupt:
            sys.exit(INTERRUPTED)
    from bailli.cli.app import COMMANDS, make_app  # noqa: PLC0415

    make_app([command] if command in COMMANDS else COMMANDS)(prog_name="bailli")
