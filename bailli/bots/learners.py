"""The makers of `learned` and `expert`. They import the rest when called, since NumPy and numba load slowly."""

from bailli.bots.search import check_settings
from bailli.bots.turn import Bot
from bailli.core.public import Game, inner_game


def learned(game: Game, seed: int, *, file: object = "", run: int = 1) -> Bot:
    from bailli.bots.learning.players import Learned  # noqa: PLC0415

    check_settings(counts={"run": run}, amounts={})
    return Learned(inner_game(game), seed, str(file), run)


def expert(
    game: Game,
    seed: int,
    *,
    file: object = "",
    run: int = 1,
    iterations: int | None = None,
    seconds: float | None = None,
    worlds: int = 12,
) -> Bot:
    from bailli.bots.learning.players import Expert  # noqa: PLC0415

    check_settings(counts={"run": run, "iterations": iterations, "worlds": worlds}, amounts={"seconds": seconds})
    return Expert(inner_game(game), seed, str(file), run, iterations, seconds, worlds)
