"""The commands `fmt` and `lsp`."""

import typer


def register(app: typer.Typer) -> None:
    pass
