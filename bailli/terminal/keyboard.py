"""Read a line, with completion where Python has readline."""

import os
import sys
from collections.abc import Sequence
from types import ModuleType

from dsl.source import printable


def _readline() -> ModuleType | None:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        return None
    try:
        import readline  # noqa: PLC0415 (Windows has none)
    except ImportError:
        return None
    return readline


def ask(prompt: str, choices: Sequence[str] = (), *, forgets: bool = False) -> str:
    """With `forgets`, the arrow keys cannot bring the line back. Raises `EOFError` at the end of the input."""
    if readline := _readline():

        def complete(typed: str, index: int) -> str | None:
            matches = [choice for choice in choices if choice.startswith(typed.lstrip())]
            return printable(matches[index]) if index < len(matches) else None

        readline.set_completer_delims("")
        readline.set_completer(complete)
        readline.set_auto_history(not forgets)
        readline.parse_and_bind("bind ^I rl_complete" if "libedit" in (readline.__doc__ or "") else "tab: complete")
    try:
        line = input(printable(prompt))
    except UnicodeDecodeError:
        line = "\ufffd"
    if not sys.stdin.isatty():
        print(printable(line))
    return line.strip()


def wipe() -> None:
    """The screen, and what has scrolled off it where the terminal allows."""
    if not sys.stdout.isatty():
        return
    if sys.platform == "win32":
        # The classic console would print the codes below, and leave a player's secrets on the screen.
        os.system("cls")
    else:
        print("\x1b[H\x1b[2J\x1b[3J", end="", flush=True)
