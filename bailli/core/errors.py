"""The exceptions that users catch."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from dsl.diagnostics import Diagnostic, Faulty
from dsl.source import printable

__all__ = ["Diagnostic", "IllegalMove", "PlayError", "RulesError", "as_text", "needs_extra", "raising"]


class RulesError(ValueError):
    """Rules, a playthrough, a setting or an expression has faults, which `diagnostics` lists."""

    def __init__(self, diagnostics: Sequence[Diagnostic]) -> None:
        super().__init__(list(diagnostics))
        self.diagnostics = list(diagnostics)

    def __str__(self) -> str:
        return "\n\n".join(map(str, self.diagnostics))


class PlayError(RulesError):
    """The rules failed while they ran. `playthrough` is the text of a `.play` file that fails the same way."""

    def __init__(self, diagnostics: Sequence[Diagnostic], playthrough: str = "") -> None:
        super().__init__(diagnostics)
        self.playthrough = playthrough


class IllegalMove(ValueError):
    """A move was refused, for `reason`. The state is as it was."""

    def __init__(self, move: str, reason: str) -> None:
        super().__init__(move, reason)
        self.move, self.reason = move, reason

    def __str__(self) -> str:
        return printable(f"cannot play `{self.move}`: {self.reason}")


def as_text(value: object, what: str) -> str:
    if not isinstance(value, str):
        raise TypeError(f"{what} is a str, not {type(value).__name__}")
    return value


@contextmanager
def raising(*, running: bool = False) -> Iterator[None]:
    """Turn `Faulty`, which the inner layers raise, into the public `RulesError` or `PlayError`."""
    try:
        yield
    except Faulty as error:
        raise (PlayError if running else RulesError)(error.diagnostics) from None


def needs_extra(what: str, extra: str) -> str:
    return f'{what} needs the extra `{extra}`: in bailli\'s folder, run pip install ".[{extra}]"'
