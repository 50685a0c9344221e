"""Rivals by level, for people who would rather not choose a bot."""

from bailli.bots.learning import shelf
from bailli.core.inner_game import InnerGame
from interpreter.secrecy import has_secrets

LEVELS = {"beginner": "random", "easy": "greedy", "medium": "mcts", "hard": "learned", "expert": "expert"}


def bot_at(level: str, game: InnerGame) -> str:
    """Any other word, or the name of one of the game's strategies, stays as it is."""
    if level not in LEVELS or level in game.rules.strategies:
        return level
    return _searcher(game) if level == "medium" else LEVELS[level]


def _searcher(game: InnerGame) -> str:
    return "ismcts" if has_secrets(game.engine) else "mcts"


def strongest(game: InnerGame) -> str:
    """Of the bots that can play at once."""
    if any(shelf.places(game)):
        from bailli.bots.learning import supply  # noqa: PLC0415 (NumPy and numba are slow to import)

        if supply.found(game) and "expert" not in game.rules.strategies:
            return "expert"
    return _searcher(game)


def trained_for(game: InnerGame) -> list[str]:
    """The learners, if any bot has learnt this game, or a game that it comes from."""
    return ["learned", "expert"] if any(shelf.relatives(game)) else []


def lend_nearest(game: InnerGame) -> None:
    """At a table nobody can wait for a training, so after an edit of the rules the earlier bot plays on."""
    from bailli.bots.learning import supply  # noqa: PLC0415 (NumPy and numba are slow to import)

    if (trained := supply.to_start_from(game)) is None:
        raise OSError(f"no bot has learnt {game.name} yet: run `bailli train`")
    supply.hand_over(game, "", trained)
