"""Learn from games of self-play: an actor and a critic, with generalised advantage estimation, moved by Adam."""

from typing import NamedTuple

import numpy as np

from bailli.bots.learning import WIDTH, arena, network
from bailli.bots.learning.arena import TEAM, Minutes, Role, Seating
from bailli.bots.learning.compiling import (
    Floats,
    Vector,
    Words,
    compiled,
    dot,
    fraction,
    inlined,
    load,
    pick,
    root_plus,
    slopes,
    store,
)
from bailli.bots.learning.network import HEADS, LEAK, Eyes, Tape
from bailli.bots.learning.rewards import Aim, merit, result, share_of_win
from bailli.bots.learning.stepping import Desk, Start
from interpreter.backends.native import context

_MOMENTUM, _MEMORY = 0.8, 0.995  # of Adam
_RANDOM_OPENINGS = 0.2  # of the games


class Lesson(NamedTuple):
    aim: Aim
    patience: float  # the lambda of the advantages, at a seat's own decisions
    patience_with_others: float
    foresight: float  # the discount for each move, chance's too
    surprise: float  # the advantages' usual size
    critic: float  # the weight of the values' error
    entropy: float
    openness: float  # the pull towards trying every move, which keeps even the worst from dying out
    bonuses: Floats  # by row, for choices that are seldom made
    mixed: float  # the share of games in which some seats are not pupils
    bound: float  # the share of games in which one seat, with its partners, follows the strategy
    length: float  # the decisions that a seat usually makes, and so the most in a random opening


class Gradient(NamedTuple):
    """What some games have taught. `seen` counts how often each row came up, and `chosen` how often in a move made."""

    sums: Floats
    seen: Words
    chosen: Words
    totals: Floats
    # Room to work in.
    ahead: Floats
    errors: Floats
    slopes: Floats


# In `Gradient.totals`
GAMES, DECISIONS, FAULTS, UNFINISHED, SURPRISE, SELF_PLAYED, DOUBT, SCORE, SCORE_SQUARED = range(9)


def new_gradient(rows: int, players: int) -> Gradient:
    seen, chosen = (np.zeros(rows, np.int64) for _ in range(2))
    totals, ahead, errors = (np.zeros(size, np.float32) for size in (SCORE_SQUARED + 1, players, HEADS))
    return Gradient(network.new_table(rows), seen, chosen, totals, ahead, errors, network.new_table(1))


@compiled
def practise(
    desk: Desk,
    start: Start,
    eyes: Eyes,
    weights: Floats,
    earlier: Floats,
    seating: Seating,
    tape: Tape,
    minutes: Minutes,
    lesson: Lesson,
    gradient: Gradient,
    seed: int,
    games: int,
    most: int,
) -> None:
    totals = gradient.totals
    for game in range(games):
        own_seed = _seed(seed, game)
        is_mixed = _seat(seating.seats, lesson, own_seed)
        status = arena.play(desk, start, eyes, weights, earlier, seating, tape, minutes, own_seed, most)
        totals[GAMES] += 1
        totals[DECISIONS] += minutes.counts[arena.TAPED]
        totals[UNFINISHED] += status == context.ASKS
        if status > context.GAME_OVER:
            totals[FAULTS] += 1
            continue
        for score in minutes.scores[minutes.counts[arena.TAPED], : 0 if is_mixed else len(seating.seats)]:
            totals[SELF_PLAYED] += 1
            totals[SCORE] += score
            totals[SCORE_SQUARED] += score * score
        _learn(desk, weights, tape, minutes, lesson, gradient, status)


@compiled
def match(
    desk: Desk,
    start: Start,
    eyes: Eyes,
    weights: Floats,
    other: Floats,
    seating: Seating,
    tape: Tape,
    minutes: Minutes,
    role: int,
    seed: int,
    results: Floats,
    most: int,
) -> None:
    """One seat and its partners have `weights`, and the rest have the role. Each line of the results is for one game:
    that seat's share of the win, its score, and the number of moves."""
    seats = seating.seats
    for game in range(len(results)):
        own_seed, tested = _seed(seed, game // len(seats)), game % len(seats)
        for seat in range(len(seats)):
            seats[seat, arena.ROLE] = Role.PLAYER.value if seats[seat, TEAM] == seats[tested, TEAM] else role
            seats[seat, arena.SEED] = _seed(~own_seed, seat)
        status = arena.play(desk, start, eyes, weights, other, seating, tape, minutes, own_seed, most)
        results[game, 0] = share_of_win(desk, tested) if status == context.GAME_OVER else 0
        results[game, 1], results[game, 2] = minutes.scores[0, tested], minutes.counts[arena.MADE]


@compiled
def _seed(seed: int, number: int) -> int:
    return pick(seed, 2 * number, 1 << 31) << 31 | pick(seed, 2 * number + 1, 1 << 31)


@compiled
def _seat(seats: Words, lesson: Lesson, seed: int) -> bool:
    """A bot that has met only itself is lost against anyone else, so some games seat earlier or sloppier rivals,
    and some open at random."""
    opening = int(1 + lesson.length * fraction(seed + 2, 0) ** 3) if fraction(seed + 2, 1) < _RANDOM_OPENINGS else 0
    sure, is_mixed = pick(~seed, 0, len(seats)), opening > 0
    has_others = fraction(~seed, 1) < lesson.mixed
    bound = pick(~seed, 2, len(seats)) if fraction(~seed, 3) < lesson.bound else -1
    for seat in range(len(seats)):
        is_other = has_others and seats[seat, TEAM] != seats[sure, TEAM] and fraction(~seed, 4 + 2 * seat) < 0.75
        role = Role.RIVAL.value + pick(~seed, 5 + 2 * seat, 5) // 2
        seats[seat, arena.ROLE] = role if is_other else Role.PUPIL.value
        seats[seat, arena.SEED] = _seed(seed + 1, seat)
        seats[seat, arena.IS_BOUND] = bound >= 0 and seats[seat, TEAM] == seats[bound, TEAM]
        seats[seat, arena.OPENING] = opening
        is_mixed |= is_other
    return is_mixed


@compiled
def _learn(
    desk: Desk, weights: Floats, tape: Tape, minutes: Minutes, lesson: Lesson, gradient: Gradient, status: int
) -> None:
    """From the last decision back. `ahead` has what each seat may expect in all, as judged from the next decision."""
    aim, scores, last = lesson.aim, minutes.scores, minutes.counts[arena.TAPED]
    ahead, errors = gradient.ahead, gradient.errors
    for seat in range(desk.players if last else 0):
        final = merit(desk, aim, scores[last], seat)
        if desk.context[context.LOSSES]:
            # If a defeat took the points back from the start, a beginner would learn never to try for any.
            final += (1 - aim.rivalry) * max(0.0, merit(desk, aim, scores[last - 1], seat) - final)
        ahead[seat] = final + result(desk, aim, status, seat)
    for decision in range(last - 1, -1, -1):
        mover, chosen = minutes.choices[decision, 0], minutes.choices[decision, 1]
        bonus, advantage = 0.0, 0.0
        discount = lesson.foresight ** float(minutes.choices[decision, 2] - minutes.choices[max(0, decision - 1), 2])
        for row in tape.rows[tape.ends[chosen] : tape.ends[chosen + 1]]:
            bonus = max(bonus, lesson.bonuses[row])
            gradient.chosen[row] += 1
        ahead[mover] += bonus
        for head in range(HEADS):
            errors[head] = 0
        for seat in range(desk.players):
            head = min((seat - mover) % desk.players, HEADS - 1)
            earned = merit(desk, aim, scores[decision], seat)
            expected = earned + tape.values[decision, head]
            error = ahead[seat] - expected
            errors[head] = -lesson.critic * _limited(error / lesson.surprise) * (1 if seat == mover else 0.5)
            advantage = error if seat == mover else advantage
            patience = lesson.patience if seat == mover else lesson.patience_with_others
            ahead[seat] = earned + discount * (expected + patience * error - earned)
        gradient.totals[SURPRISE] += advantage * advantage
        _teach(weights, tape, decision, chosen, _limited(advantage / lesson.surprise), lesson, gradient)


@compiled
def _limited(value: float) -> float:
    return min(max(value, -5.0), 5.0)


@compiled
def _teach(
    weights: Floats, tape: Tape, decision: int, chosen: int, advantage: float, lesson: Lesson, gradient: Gradient
) -> None:
    """Add one decision's gradient. The errors of its values are in `gradient.errors`, and the tape has its chances."""
    group, after, vectors, sums = (
        tape.firsts[decision],
        tape.firsts[decision + 1],
        tape.vectors[decision],
        gradient.sums,
    )
    entropy, of_shift, of_gate = 0.0, load(vectors, network.GATED) * 0, load(vectors, network.GATED) * 0
    for chance in tape.scores[group + 1 : after]:
        entropy -= chance * np.log(chance)
    gradient.totals[DOUBT] += entropy / np.log(after - group - 1)
    for move in range(group + 1, after):
        chance = tape.scores[move]
        slope = advantage * (chance - (move == chosen)) + lesson.entropy * chance * (np.log(chance) + entropy)
        slope += lesson.openness * (chance - 1 / (after - group - 1))
        own = network.rectified_sum(weights, load(vectors, network.SHIFTED), tape, move)
        of_move = load(vectors, network.GATED) * slopes(own, LEAK) * slope
        of_gate, of_shift = of_gate + own * slope, of_shift + of_move
        _spread(gradient, tape, move, of_move)

    refined, of_refined = vectors[network.REFINED], of_gate * 0
    for head in range(HEADS):
        of_refined = of_refined + load(weights, network.VALUES + head) * gradient.errors[head]
        _add(sums, network.VALUES + head, load(vectors, network.REFINED) * gradient.errors[head])
    of_refined = of_refined + _back_through(weights, gradient, network.SHIFT, refined, of_shift)
    of_refined = of_refined + _back_through(weights, gradient, network.GATE, refined, of_gate)
    of_added = of_refined * slopes(load(vectors, network.ADDED), LEAK)
    of_summed = of_refined + _back_through(weights, gradient, network.REFINE, vectors[network.SUMMED], of_added)
    of_summed = of_summed * slopes(load(vectors, network.SUMMED), LEAK)
    _add(sums, network.BIAS, of_summed)
    _spread(gradient, tape, group, of_summed)


@inlined
def _add(table: Floats, row: int, vector: Vector) -> None:
    store(table, row, load(table, row) + vector)


@inlined
def _back_through(weights: Floats, gradient: Gradient, first: int, given: Floats, of_result: Vector) -> Vector:
    """Add a layer's own gradient, and give that of what it was given."""
    for row in range(WIDTH):
        gradient.slopes[0, row] = dot(load(weights, first + row), of_result)
        _add(gradient.sums, first + row, of_result * given[row])
    _add(gradient.sums, first + WIDTH, of_result)
    return load(gradient.slopes, 0)


@inlined
def _spread(gradient: Gradient, tape: Tape, group: int, slope: Vector) -> None:
    for row in tape.rows[tape.ends[group] : tape.ends[group + 1]]:
        gradient.seen[row] += 1
        _add(gradient.sums, row, slope)


@compiled
def absorb(total: Gradient, part: Gradient) -> None:
    """The part is left empty."""
    for row in range(len(part.seen)):
        if part.seen[row] or row < network.FIXED_ROWS:
            total.seen[row], part.seen[row] = total.seen[row] + part.seen[row], 0
            total.chosen[row], part.chosen[row] = total.chosen[row] + part.chosen[row], 0
            _add(total.sums, row, load(part.sums, row))
            store(part.sums, row, 0)
    for entry in range(len(part.totals)):
        total.totals[entry], part.totals[entry] = total.totals[entry] + part.totals[entry], 0


@compiled
def improve(
    weights: Floats, means: Floats, squares: Floats, steps: Words, gradient: Gradient, rate: float, dense: float
) -> None:
    """One step of Adam, on the rows that came up. It empties the sums."""
    for row in range(len(weights)):
        if gradient.seen[row] or row < network.FIXED_ROWS:
            steps[row] += 1
            size = rate * (dense if row < network.BIAS else 1.0)
            size *= np.sqrt(1 - _MEMORY ** float(steps[row])) / (1 - _MOMENTUM ** float(steps[row]))
            slope = load(gradient.sums, row)
            store(means, row, load(means, row) * _MOMENTUM + slope * (1 - _MOMENTUM))
            store(squares, row, load(squares, row) * _MEMORY + slope * slope * (1 - _MEMORY))
            _add(weights, row, load(means, row) * -size / root_plus(load(squares, row), 0.01))
            store(gradient.sums, row, 0)
