"""The commands `play`, `aid` and `graph`."""

import typer


def register(app: typer.Typer) -> None:
    pass
