import pytest

from product.support import BAZAAR, load


@pytest.fixture
def bazaar():
    return load(BAZAAR, ("ann", "bob"))


@pytest.fixture
def script(write):
    """Write `game.play` beside a copy of bazaar.rules."""
    write("bazaar.rules", BAZAAR.read_text(encoding="utf-8"))
    return lambda text, name="game.play": write(name, text)
