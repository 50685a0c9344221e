"""SplitMix64, and the two ways in which games draw from it. Every back end must give the same numbers."""

from collections.abc import Iterator

_MASK = 2**64 - 1
_GAMMA = 0x9E3779B97F4A7C15

REFILL_BELOW = 2**32
"""A playout takes several choices from one number, until so little of it is left that it would be biased."""


def number(seed: int, position: int) -> int:
    """The generator's output at a position counted from 0. Any integer is a seed; its low 64 bits count."""
    mixed = (seed + (position + 1) * _GAMMA) & _MASK
    mixed = ((mixed ^ (mixed >> 30)) * 0xBF58476D1CE4E5B9) & _MASK
    mixed = ((mixed ^ (mixed >> 27)) * 0x94D049BB133111EB) & _MASK
    return mixed ^ (mixed >> 31)


def outcome(seed: int, position: int, outcomes: int) -> int:
    """A game's nth chance move takes the nth number, so its list of moves also records the generator's position."""
    return number(seed, position) * outcomes >> 64


def numbers(seed: int) -> Iterator[int]:
    position = 0
    while True:
        yield number(seed, position)
        position += 1


class Picker:
    """The choices of one random player, as `playouts` makes them."""

    def __init__(self, seed: int) -> None:
        self._numbers = numbers(seed)
        self._pool = 0

    def pick(self, count: int) -> int:
        if self._pool < REFILL_BELOW:
            self._pool = next(self._numbers)
        self._pool, index = divmod(self._pool, count)
        return index
