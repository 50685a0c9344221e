"""`bailli explain`."""

from typing import Annotated

import typer

from bailli.authoring.codes import codes_like, explanations
from bailli.terminal.console import say


def command(
    code: Annotated[str | None, typer.Argument(metavar="[CODE]", help="Such as E0201; none lists them all.")] = None,
) -> None:
    """Say what a diagnostic's code means, with a wrong and a right example."""
    if code is None:
        lines = [f"{entry.code}  {entry.title}" for entry in explanations().values()]
    elif wanted := codes_like(code):
        lines = [line for each in wanted for line in explanations()[each].lines()][:-1]
    else:
        raise typer.BadParameter(f"there is no code {code!r}: `bailli explain` lists them all", param_hint="CODE")
    for line in lines:
        say(line)
