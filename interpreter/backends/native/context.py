"""What generated code, runtime.ll and the driver agree on.

Every function takes the state `%s` and a context `%c`, both arrays of 64-bit integers, and returns a status.
"""

FINISHED, ASKS, GAME_OVER, FAULT, FULL, INTERRUPTED = range(6)
"""FULL means that a buffer is too small. After that or a FAULT, Python does the work again."""

# The context's entries. Those ending in _AT and _END are addresses.
(
    TOP,  # how many slots the state has now, its call stack included
    MOVES_AT,
    MOVES_END,
    MOVE_COUNT,
    LISTS_AT,  # the next free place for local lists; it goes back after each call
    LISTS_END,
    OUTPUT_AT,
    STOP,  # set from another thread to interrupt
    POOL,  # unless it is 0, the number whose remainder will pick the next move: no other need be written
    CHECKS,  # whether a rollout checks the invariants after each move
    RECORD_AT,  # where a rollout writes each seat, stage and move
    RECORD_END,
    GAMES,
    DECISIONS,
    UNFINISHED,
    LOSSES,
    WINS,  # by seat, the games won alone; then by seat again, those won alone or not
) = range(17)
