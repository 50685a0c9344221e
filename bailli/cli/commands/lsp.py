"""`bailli lsp`."""

import importlib.util
import sys
from typing import Annotated

import typer

from bailli.core.errors import needs_extra
from bailli.terminal.console import say

_LSP_IS_MISSING = needs_extra("the language server", "lsp")


def command(
    stdio: Annotated[bool, typer.Option("--stdio", hidden=True, help="Some editors always pass this.")] = True,
) -> None:
    """Serve an editor over standard input and output, with the Language Server Protocol."""
    if not importlib.util.find_spec("pygls"):
        say(_LSP_IS_MISSING, stream=sys.stderr)
        raise typer.Exit(1)
    from bailli.authoring.lsp.server import serve  # noqa: PLC0415 (pygls is an extra)

    raise typer.Exit(serve())
