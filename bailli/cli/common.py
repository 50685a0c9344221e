"""The options and the output that the commands share."""

import json
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Annotated, TextIO

import typer

from bailli.core.errors import RulesError
from bailli.core.inner_game import BACKENDS, NATIVE_IS_MISSING
from bailli.core.rulebook import typed_setting
from dsl.diagnostics import Diagnostic, Faulty
from dsl.front_end import Setting
from dsl.source import printable
from interpreter.bulk import native_is_installed

GameArgument = Annotated[str, typer.Argument(metavar="GAME", help="A shipped game's name, or a path.")]
Players = Annotated[int | None, typer.Option("--players", metavar="N", help="The number of players.")]
Options = Annotated[list[str] | None, typer.Option("--option", metavar="NAME=VALUE", help="Set an option; repeatable.")]
Variants = Annotated[
    list[str] | None, typer.Option("--with", metavar="VARIANT", help="Lay a variant on top; repeatable.")
]
CurrentRules = Annotated[
    bool, typer.Option("--current-rules", help="Replay a saved game under the rule files as they are now.")
]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON document, and nothing else.")]


def _checked_backend(name: str) -> str:
    if name not in BACKENDS:
        raise typer.BadParameter(f"choose one of {', '.join(BACKENDS)}")
    if name == "native" and not native_is_installed():
        raise typer.BadParameter(NATIVE_IS_MISSING)
    return name


Backend = Annotated[
    str,
    typer.Option(
        metavar="NAME", callback=_checked_backend, help="python, native, or auto: native for large jobs, if installed."
    ),
]

OLDER_RULES = (
    "The rule files have changed since this game was saved. It keeps its own rules, unless you add --current-rules."
)

_DIAGNOSTIC_STYLES = {"error": "bold red", "warning": "bold yellow"}


def settings(options: Sequence[str] | None) -> list[Setting]:
    pairs = [option.partition("=") for option in options or ()]
    for name, sign, _ in pairs:
        if not sign or not name.strip():
            raise typer.BadParameter(f"{printable(name)!r} is not NAME=VALUE", param_hint="--option")
    return [typed_setting(name.strip(), value.strip()) for name, _, value in pairs]


def say(text: str = "", style: str | None = None, stream: TextIO | None = None) -> None:
    """Print one line. It may hold a user's text, so it is never read as markup or control codes."""
    stream, text = stream or sys.stdout, printable(text)
    if style and stream.isatty():
        from rich.console import Console

        Console(file=stream).print(text, style=style, markup=False, highlight=False, emoji=False, soft_wrap=True)
    else:
        print(text, file=stream)


def show(diagnostics: Sequence[Diagnostic], stream: TextIO | None = None) -> None:
    for diagnostic in diagnostics:
        first, *rest = str(diagnostic).split("\n")
        say(first, _DIAGNOSTIC_STYLES[diagnostic.severity], stream)
        for line in [*rest, ""]:
            say(line, "cyan" if line.startswith("hint:") else None, stream)


def print_json(document: object) -> None:
    print(json.dumps(document, indent=2))


def as_json(diagnostics: Sequence[Diagnostic]) -> list[dict[str, object]]:
    return [diagnostic.to_json() for diagnostic in diagnostics]


@contextmanager
def reporting(wants_json: bool) -> Iterator[None]:
    """End the command with status 1 on a fault in its input."""
    try:
        yield
    except (Faulty, RulesError) as error:
        if wants_json:
            print_json({"diagnostics": as_json(error.diagnostics)})
        else:
            sys.stdout.flush()
            show(error.diagnostics, sys.stderr)
        raise typer.Exit(1) from None
