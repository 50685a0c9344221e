"""Measure a whole batch of games at once. Taken one by one, that would last longer than playing them at random."""

import functools
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bailli.analysis.simulation.counts import SHARED_BASE, Counts, Measure
from bailli.analysis.simulation.endings import End, Ending, ending
from bailli.analysis.simulation.one_game import FAILED, FINISHED, UNFINISHED, Played
from bailli.analysis.simulation.uses import Use

Column = NDArray[np.int64]


class _Rows(NamedTuple):
    """In each row, a game has a value for the measure of that number in `names`."""

    names: Sequence[Measure]
    game: Column
    measure: Column
    value: Column


def _column(values: Iterable[int]) -> Column:
    return np.array(list(values), np.int64)


def _one(measure: Measure, games: Column, values: Column) -> _Rows:
    return _Rows([measure], games, np.zeros_like(games), values)


def _joined(parts: Sequence[_Rows]) -> _Rows:
    numbers: dict[Measure, int] = {}
    measures = [_column(numbers.setdefault(name, len(numbers)) for name in part.names)[part.measure] for part in parts]
    games, values = np.concatenate([part.game for part in parts]), np.concatenate([part.value for part in parts])
    return _Rows(list(numbers), games, np.concatenate(measures), values)


def _by_sort(sorts: Sequence[Sequence[tuple[Measure, int]]], games: Column, sort_of: Column) -> _Rows:
    """Each game has the measures and the values of its sort."""
    numbers: dict[Measure, int] = {}
    measures = _column(numbers.setdefault(measure, len(numbers)) for sort in sorts for measure, _ in sort)
    values, sizes = _column(value for sort in sorts for _, value in sort), _column(map(len, sorts))
    own = sizes[sort_of]
    places = np.arange(own.sum()) + np.repeat((np.cumsum(sizes) - sizes)[sort_of] - (np.cumsum(own) - own), own)
    return _Rows(list(numbers), np.repeat(games, own), measures[places], values[places])


def _summed(rows: _Rows) -> _Rows:
    """With one row for each game and measure."""
    width = max(1, len(rows.names))
    keys, places = np.unique(rows.game * width + rows.measure, return_inverse=True)
    values = np.zeros(len(keys), np.int64)
    np.add.at(values, places, rows.value)
    return _Rows(rows.names, keys // width, keys % width, values)


class Tallies:
    """Of one version's games. `compared` is what `compare` looks at, and the details serve only its own summary.

    The seatings have no automas. `runs` tell the games of networks that were trained apart, if there are several.
    """

    def __init__(
        self,
        games: Sequence[Played],
        seatings: Sequence[tuple[str, ...]],
        runs: Sequence[int | None],
        uses: Sequence[Use],
    ) -> None:
        self.games, self._runs, self._groups = games, runs, Counts()
        every = np.arange(len(games))
        own = [[*game.compared.items()] if game.status == FINISHED else [((game.status,), 1)] for game in games]
        self._compared = [_by_sort(own, every, every)]
        self._details = [_one(("decisions",), every, _column([game.decisions for game in games]))]
        if finished := [number for number, game in enumerate(games) if game.status == FINISHED]:
            played = [games[number] for number in finished]
            scores = np.array([game.scores for game in played], np.int64)
            self._add_ends(played, _column(finished), scores, [seatings[number] for number in finished])
            self._add_uses(played, _column(finished), scores, uses)

    def _add_ends(self, played: list[Played], games: Column, scores: Column, seatings: list[tuple[str, ...]]) -> None:
        sorts: dict[tuple[object, ...], int] = {}
        ends = (
            (tuple(game.order), game.winner, tuple(game.winners), tuple(game.teams), game.is_lost, seating)
            for game, seating in zip(played, seatings, strict=True)
        )
        sort_of, rows = _column([sorts.setdefault(end, len(sorts)) for end in ends]), np.arange(len(played))
        endings: list[Ending] = [ending(End._make(end), scores.shape[1]) for end in sorts]

        def scored(seats: list[list[tuple[Measure, int]]]) -> _Rows:
            found = _by_sort(seats, rows, sort_of)
            return found._replace(game=games[found.game], value=scores[found.game, found.value])

        # A set of seats may be too large for a column.
        for (sort, run), times in Counter(
            zip(sort_of.tolist(), (self._runs[game] for game in games.tolist()), strict=True)
        ).items():
            self._groups.count(dict(endings[sort].groups), run, times)
        speaks = np.array([each.speaks_for_a_team for each in endings])[sort_of]
        best = np.sort(np.where(speaks, scores, scores.min(axis=1, keepdims=True)), axis=1)
        self._compared += [
            _by_sort([each.wins for each in endings], games, sort_of),
            _one(("length",), games, _column([game.length for game in played])),
            _one(("total_score",), games, scores[:, : len(seatings[0])].sum(axis=1)),
            _one(("top_score",), games, scores.max(axis=1)),
            _one(("margin",), games, best[:, -1] - best[:, -2:][:, 0]),
        ]
        self._details += [
            scored([each.scores for each in endings]),
            _summed(scored([each.bots for each in endings])),
        ]

    def _add_uses(self, played: list[Played], games: Column, scores: Column, names: Sequence[Use]) -> None:
        """`groups` reads the measures of users. Only an automa has made a use that has none."""
        table = np.frombuffer(b"".join([game.used for game in played]), np.int64).reshape(-1, 4)
        row = np.repeat(np.arange(len(played)), [len(game.used) // (4 * table.itemsize) for game in played])
        self._compared.append(_Rows(names, games[row], table[:, 0], table[:, 1]))
        has_users = table[:, 2] > 0
        row, use, users, won = (column[has_users] for column in (row, table[:, 0], table[:, 2], table[:, 3]))
        is_alone = np.array([game.winner is not None for game in played])[row]
        is_level = np.array([max(game.ranks) == min(game.ranks) for game in played])[row]
        self._details += [
            _Rows([("users", *name) for name in names], games[row], use, 2 * users + won * is_alone),
            _Rows([("shared", "users", *name) for name in names], games[row], use, SHARED_BASE * users + won),
            _Rows(
                [("users_score", *name) for name in names],
                games[row[is_level]],
                use[is_level],
                scores.max(axis=1)[row[is_level]],
            ),
        ]

    @functools.cached_property
    def compared(self) -> _Rows:
        return _joined(self._compared)

    def add_to(self, counts: Counts) -> None:
        counts.add(self._groups)
        for rows in (*self._compared, *self._details):
            self._count(rows, counts)
        for game, run in zip(self.games, self._runs, strict=True):
            if game.told:
                counts.count(game.told, run)

    def add_changes_to(self, counts: Counts, base: "Tallies") -> None:
        """Between the two games of each seed. Unless both finished, only the way in which they ended is compared."""
        is_pair = np.array([a.status == b.status == FINISHED for a, b in zip(base.games, self.games, strict=True)])
        both = _joined([self.compared, base.compared._replace(value=-base.compared.value)])
        kept, pairs = is_pair[both.game], np.flatnonzero(is_pair)
        self._count(_summed(_Rows(both.names, both.game[kept], both.measure[kept], both.value[kept])), counts)
        self._count(_one(("pairs",), pairs, np.ones_like(pairs)), counts)
        for number in np.flatnonzero(~is_pair).tolist():
            was, now = base.games[number].status, self.games[number].status
            counts.count({(way,): (now == way) - (was == way) for way in (UNFINISHED, FAILED)}, self._runs[number])

    def _count(self, rows: _Rows, counts: Counts) -> None:
        low = int(rows.value.min(initial=0))
        width = int(rows.value.max(initial=0)) - low + 1
        keys = rows.measure * width + (rows.value - low)
        for run in dict.fromkeys(self._runs):
            found, times = np.unique(
                keys if run is None else keys[np.array(self._runs)[rows.game] == run], return_counts=True
            )
            opening = () if run is None else (run,)
            for key, games in zip(found.tolist(), times.tolist(), strict=True):
                counts.games[opening + rows.names[key // width], key % width + low] += games
