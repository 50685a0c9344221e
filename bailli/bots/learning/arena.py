"""Play one whole game with networks in the seats, without returning to Python."""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from bailli.bots.learning.compiling import Floats, Rows, Words, compiled, fraction, pick
from bailli.bots.learning.network import MOST_MOVES, Eyes, Tape, drawn, has_room, look, to_chances, weigh
from bailli.bots.learning.stepping import Desk, Start, advance, in_the_running, judge, score_of, set_up
from interpreter import layout
from interpreter.backends.native import context

NO_USE = -1
NEVER = -1000.0  # a score that is not chosen unless nothing else can be
_CARELESSNESS = 0.25


class Role(IntEnum):
    PUPIL = 0  # the first network, whose decisions stay on the tape
    PLAYER = 1  # the first network
    RIVAL = 2  # the second
    CARELESS = 3  # the second, with some moves at random
    RANDOM = 4
    IN_A_RUT = 5  # always makes the same choice among the same moves


# The columns of `Seating.seats`. OPENING is how many of a seat's first decisions are random. A seat with a HABIT takes
# that action, which goes by its row, whenever it can. TEAM tells the partners that are known before the game.
ROLE, SEED, TEAM, OPENING, IS_BOUND, FORBIDDEN, HABIT, DECIDED = range(8)


class Seating(NamedTuple):
    """`uses` has a number for each row that means a use of a member, and otherwise `NO_USE`."""

    seats: Words
    uses: Rows
    sharpness: float


class Minutes(NamedTuple):
    """What a game leaves behind. An array with no lines is not filled.

    `moves` has each seat, from 1, and its move. `choices` has each pupil's seat, chosen group and move number, and
    `scores` how all seats stood then, and at the end.
    By seat and use, `offered` has a flag and `taken` a count.
    """

    moves: Words
    choices: Words
    scores: Floats
    offered: Words
    taken: Words
    counts: Words


MADE, TAPED = range(2)  # in `Minutes.counts`


def new_seating(teams: Sequence[int], uses: Rows, sharpness: float) -> Seating:
    seats = np.zeros((len(teams), DECIDED + 1), np.int64)
    seats[:, TEAM] = teams
    seats[:, ROLE], seats[:, FORBIDDEN], seats[:, HABIT] = Role.PLAYER, NO_USE, NO_USE
    return Seating(seats, uses, sharpness)


def new_minutes(desk: Desk, *, moves: int = 0, choices: int = 0, uses: int = 0) -> Minutes:
    return Minutes(
        np.zeros((moves, 1 + desk.moves.shape[1]), np.int64),
        np.zeros((choices, 3), np.int64),
        np.zeros((choices + 1, desk.players), np.float32),
        np.zeros((desk.players if uses else 0, uses), np.int64),
        np.zeros((desk.players if uses else 0, uses), np.int64),
        np.zeros(2, np.int64),
    )


@compiled
def play(
    desk: Desk,
    start: Start,
    eyes: Eyes,
    first: Floats,
    second: Floats,
    seating: Seating,
    tape: Tape,
    minutes: Minutes,
    seed: int,
    most: int,
) -> int:
    """Gives the last status: ASKS if the game was cut short. Chance follows the seed as it does for a `State`."""
    set_up(desk, start.slots, start.moves)
    status = context.ASKS if len(start.moves) else context.GAME_OVER
    made = taped = chances = 0
    for own in seating.seats:
        own[DECIDED] = 0
    while status == context.ASKS and made < most and has_room(tape, taped):
        seat = desk.slots[layout.TO_MOVE] - 1
        if seat < 0:
            place, chances = pick(seed, chances, desk.context[context.MOVE_COUNT]), chances + 1
        else:
            own = seating.seats[seat]
            kept = desk.places[: in_the_running(desk, own[IS_BOUND] > 0, MOST_MOVES)]
            index, own[DECIDED] = 0, own[DECIDED] + 1
            is_careless = own[ROLE] == Role.CARELESS.value and fraction(~own[SEED], own[DECIDED]) < _CARELESSNESS
            if is_careless or own[ROLE] == Role.RANDOM.value or own[DECIDED] <= own[OPENING]:
                index = pick(own[SEED], own[DECIDED] - 1, len(kept))
            elif own[ROLE] == Role.IN_A_RUT.value:
                index = pick(own[SEED], desk.moves[kept[0], 0], len(kept))
            elif len(kept) > 1:
                look(
                    eyes, tape, taped, desk.slots, desk.context[context.TOP], desk.moves, kept, seat, own[IS_BOUND] > 0
                )
                weigh(first if own[ROLE] <= Role.PLAYER.value else second, tape, taped)
                index = _chosen(seating, seat, tape, taped, minutes)
                if own[ROLE] == Role.PUPIL.value:
                    minutes.choices[taped, 0], minutes.choices[taped, 1] = seat, tape.firsts[taped] + 1 + index
                    minutes.choices[taped, 2] = made
                    _note_scores(desk, minutes.scores, taped)
                    taped += 1
            place = kept[index]
        if made < len(minutes.moves):
            minutes.moves[made, 0] = seat + 1
            for word in range(desk.moves.shape[1]):
                minutes.moves[made, 1 + word] = desk.moves[place, word]
        status, made = advance(desk, place), made + 1
    minutes.counts[MADE], minutes.counts[TAPED] = made, taped
    if not _note_scores(desk, minutes.scores, taped) and status == context.GAME_OVER:
        return context.FAULT
    return status


@compiled
def _chosen(seating: Seating, seat: int, tape: Tape, decision: int, minutes: Minutes) -> int:
    own, first, last = seating.seats[seat], tape.firsts[decision] + 1, tape.firsts[decision + 1]
    is_counted = len(minutes.taken) > 0
    is_plain = not is_counted and own[FORBIDDEN] == NO_USE and own[HABIT] == NO_USE
    for group in range(first, first if is_plain else last):
        for row in tape.rows[tape.ends[group] : tape.ends[group + 1]]:
            use = seating.uses[row]
            if use != NO_USE and is_counted:
                minutes.offered[seat, use] = 1
            if use != NO_USE and use == own[FORBIDDEN]:
                tape.scores[group] = NEVER
            if row == own[HABIT]:
                tape.scores[group] -= NEVER
    to_chances(tape.scores[first:last], seating.sharpness)
    index = drawn(tape.scores[first:last], fraction(own[SEED], own[DECIDED] - 1))
    for row in tape.rows[tape.ends[first + index] : tape.ends[first + index + is_counted]]:
        if seating.uses[row] != NO_USE:
            minutes.taken[seat, seating.uses[row]] += 1
    return index


@compiled
def _note_scores(desk: Desk, scores: Floats, line: int) -> bool:
    """While the rules cannot rank the players, their scores stay as they were."""
    is_ranked = judge(desk)
    for seat in range(desk.players):
        scores[line, seat] = score_of(desk, seat) if is_ranked else scores[line - 1, seat] if line else 0
    return is_ranked
