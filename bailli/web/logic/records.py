"""The records in which a table is stored, and the way from them back to its game.

No record is ever changed or removed. The first has `setup`, `rules` and `script`. Each later one has one of these:
`moves`; `back`, the length of the history after an undo; a new `setup`; or new `rules` and `script`.
"""

from collections.abc import Callable, Sequence
from typing import Any

from pydantic import BaseModel

from bailli.core import saves
from bailli.core.inner_game import InnerGame
from bailli.core.inner_state import InnerState
from bailli.core.rulebook import Rulebook, typed_setting
from bailli.web.logic import replay
from dsl.diagnostics import Faulty

Record = dict[str, Any]

# Compiling natively for one bot would hold up every table of that game.
BACKEND = "python"


class Key(BaseModel):
    """What the holder of a token may do: play these seats, and, as the host, write files beside the server."""

    seats: list[int]
    is_host: bool = False


class Setup(BaseModel):
    names: list[str]
    bots: list[str | None]
    options: dict[str, str]
    keys: dict[str, Key]
    pace: float = 0  # seconds that a bot waits, so that people can follow
    seed: int | None = None  # of chance; without it, nobody can foresee a roll or a draw
    fork: str | None = None  # set only by the first release, when it cut a table off from its rule files

    def game(self, book: Rulebook) -> InnerGame:
        declared = {option.name for option in book.rules.options}
        settings = [typed_setting(*item) for item in self.options.items() if item[0] in declared]
        return InnerGame(book, self.names, settings, backend=BACKEND)


def people(bots: Sequence[str | None]) -> list[int]:
    """The seats that no bot has."""
    return [seat for seat, bot in enumerate(bots) if not bot]


def with_rules(state: InnerState) -> Record:
    book = state.game.rulebook
    rules: Record = {"paths": book.paths, "files": book.rules.texts.files, "shipped": dict(book.shipped)}
    rules["plain_sheets"] = book.plain_sheets  # absent from the tables of the first release, where it is true
    return {"rules": rules, "script": saves.as_scenario(state.dump())}


def replayed(records: list[Record], rulebook_of: Callable[[Record], Rulebook]) -> tuple[Setup, InnerState]:
    setup = Setup.model_validate([record for record in records if "setup" in record][-1]["setup"])
    start, *changes = records[max(number for number, record in enumerate(records) if "rules" in record) :]
    state, problems = replay.run(setup.game(rulebook_of(start["rules"])), replay.scenarios(start["script"])[0])
    # A playthrough may have been opened at the very step at which it fails.
    if problems and _steps(saves.as_scenario(state.dump())) != _steps(start["script"]):
        raise Faulty(*problems)
    for change in changes:
        if "back" in change:
            state = state.back_to(change["back"])
        elif "setup" not in change and not all(replay.play_listed(state, text) for text in change["moves"]):
            raise ValueError("one of its moves is not legal")
    return setup, state


def _steps(script: str) -> str:
    return script.partition("\n\n")[2]
