"""The game as a site holds it. Its files go by their portable names, so nothing tells of the designer's folders."""

from pydantic import BaseModel


class Edition(BaseModel):
    """`files` has the rules and the sheets, and `scenarios` the playthroughs that an editor runs.

    `players` and `options` are what the first page starts with. `digest` changes whenever one of the files does.
    """

    name: str
    digest: str
    paths: list[str]
    files: dict[str, str]
    shipped: dict[str, str]
    players: int | None
    options: dict[str, str]
    scenarios: dict[str, str]
    has_editor: bool
    has_trained_bot: bool
