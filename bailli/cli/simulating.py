"""The commands `simulate` and `compare`."""

import typer


def register(app: typer.Typer) -> None:
    pass
