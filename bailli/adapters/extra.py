"""Say what to install when an adapter's library is missing."""

from collections.abc import Iterator
from contextlib import contextmanager

from bailli.core.errors import needs_extra

_LIBRARIES = ("gymnasium", "numpy", "pettingzoo", "pyspiel")


@contextmanager
def needing_extra(adapter: str, extra: str) -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        if (error.name or "").partition(".")[0] not in _LIBRARIES:
            raise
        message = needs_extra(f"the {adapter} adapter", extra)
        raise ModuleNotFoundError(message, name=error.name) from None
