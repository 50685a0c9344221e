"""The options and the output that the commands share."""

import json
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Annotated

import typer

from bailli.core.errors import RulesError
from bailli.core.files import write_whole
from bailli.core.inner_game import BACKENDS, NATIVE_IS_MISSING, InnerGame
from bailli.core.rulebook import Rulebook, read_rulebook, typed_setting
from bailli.terminal.console import say, show
from dsl.diagnostics import Diagnostic, Faulty, listing
from dsl.front_end import Setting
from dsl.source import printable
from interpreter.bulk import native_is_installed
from interpreter.catalogue import languages

GameArgument = Annotated[str, typer.Argument(metavar="GAME", help="A shipped game's name, or a path.")]
Players = Annotated[int | None, typer.Option("--players", metavar="N", help="The number of players.")]
Options = Annotated[list[str] | None, typer.Option("--option", metavar="NAME=VALUE", help="Set an option; repeatable.")]
Variants = Annotated[list[str] | None, typer.Option("--with", metavar="VARIANT", help="Apply a variant; repeatable.")]
CurrentRules = Annotated[
    bool, typer.Option("--current-rules", help="Replay a saved game under the rule files as they are now.")
]
Language = Annotated[
    str,
    typer.Option("--language", metavar="CODE", help=f"{', '.join(languages())}, or one that the game has labels for."),
]
Force = Annotated[bool, typer.Option("--force", help="Replace FILE if it exists.")]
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
        metavar="NAME", callback=_checked_backend, help="python, native, or auto: native if compiling saves time."
    ),
]

OLDER_RULES = (
    "The rules have changed since this game was saved. It keeps its own rules, unless you add --current-rules."
)


def settings(options: Sequence[str] | None) -> list[Setting]:
    pairs = [option.partition("=") for option in options or ()]
    for name, sign, _ in pairs:
        if not sign or not name.strip():
            raise typer.BadParameter(f"{printable(name)!r} is not NAME=VALUE", param_hint="--option")
    return [typed_setting(name.strip(), value.strip()) for name, _, value in pairs]


def chosen_game(
    game: str, variants: Sequence[str] | None, players: int | None, options: Sequence[str] | None, backend: str
) -> InnerGame:
    chosen = settings(options)  # first, so that wrong usage is reported before any fault in the rules
    return InnerGame(chosen_rules(game, variants), players, chosen, backend=backend)


def chosen_rules(game: str, variants: Sequence[str] | None) -> Rulebook:
    book = read_rulebook(game, variants)
    repeat(book.doubts)
    return book


def repeat(doubts: Iterable[Diagnostic]) -> None:
    """A result from a file that was misread is wrong, so every command warns of that, and not only `check`."""
    sys.stdout.flush()
    show([*dict.fromkeys(doubts)], sys.stderr)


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


def check_language(language: str, game: InnerGame) -> None:
    known = sorted({*languages(), *game.rules.translations})
    if language not in known:
        raise typer.BadParameter(f"choose {listing(known, 'or')}", param_hint="--language")


def checked_suffix(output: str, allowed: Sequence[str]) -> str:
    suffix = os.path.splitext(output)[1].lower()
    if suffix not in allowed:
        raise typer.BadParameter(f"its name must end in {listing(allowed, 'or')}", param_hint="--output")
    return suffix


def deliver(text: str, output: str | None, force: bool, wants_json: bool) -> None:
    if output is not None:
        write_whole(output, text.encode(), overwrite=force)
    if wants_json:
        print_json({"file": output, "text": text})
    elif output is not None:
        say(f"Wrote {output}.", "green")
    else:
        # As bytes, since the terminal's encoding may lack some letters.
        typer.echo(text.encode(), nl=False)
