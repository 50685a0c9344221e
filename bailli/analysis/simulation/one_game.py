"""Play one game of a study."""

from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from bailli.analysis.simulation import yardsticks
from bailli.analysis.simulation.narrator import Narrator
from bailli.analysis.simulation.own_measures import OwnMeasures
from bailli.analysis.simulation.plan import Plan, Version
from bailli.analysis.simulation.turn_order import deciders, turn_order
from bailli.analysis.simulation.uses import Moves, Use, Uses, Values
from bailli.bots import specs
from bailli.bots.seated import SeatedBot
from bailli.core.errors import PlayError, raising
from bailli.core.history import Moved
from bailli.core.inner_state import InnerState
from bailli.core.playouts import seconds_a_game
from dsl import model
from dsl.diagnostics import Faulty
from dsl.types import FLAG, Domain, required
from interpreter import bulk, chance, layout
from interpreter.engine import MoveCode, Position
from interpreter.outcome import Outcome
from interpreter.program import Snippet, compile_query

if TYPE_CHECKING:
    from bailli.analysis.simulation.trials import Trials
    from interpreter.backends.native.counted_games import Counted

FINISHED, UNFINISHED, FAILED = "finished", "unfinished", "failed"
# Replaying a game for its story takes far longer than playing it at random, so only the first games are replayed.
_STORIES, _STORIES_AT_RANDOM = 300, 200
# For each game that bots play by looking ahead, they imagine at least as many moves as this many games have.
_FEWEST_IMAGINED = 10


@dataclass(slots=True)
class Played:
    """`decisions` counts chance moves and `length` does not. Only a finished game has results. Seats count from 0.

    `winner` won alone, and `winners` alone or together. If the rules declare teams, `teams` has each seat's label.
    `compared` and `told` are further measures; only the first sort is compared between versions.
    `used` has four words for each use: its number in `Uses`, its times, its users, and the winners among those.
    """

    status: str
    decisions: int
    length: int
    problem: str = ""
    playthrough: str = ""
    scores: list[int] = field(default_factory=list)
    ranks: list[int] = field(default_factory=list)
    order: list[int] = field(default_factory=list)
    winner: int | None = None
    winners: list[int] = field(default_factory=list)
    teams: list[str] = field(default_factory=list)
    is_lost: bool = False
    used: bytes = b""
    compared: Values = field(default_factory=dict)
    told: Values = field(default_factory=dict)


class GamePlayer:
    """Plays the games of one version."""

    def __init__(self, plan: Plan, version: Version, jobs: int = 1) -> None:
        """It is one of so many `jobs`."""
        self._plan, self._version, self._game, self._machine = plan, version, version.game, version.game.machine
        game = version.game
        self._start = InnerState.begin(game, manual=True).position
        self._uses = Uses(game, occupants=plan.occupants)
        self._by_winner: dict[int, Outcome] = {}
        team = game.rules.team
        self._team_key = compile_query(game.engine.layout, [team.value]) if team and team.value else None
        self._own_measures = OwnMeasures(game, plan.measures)
        self._is_random = plan.is_random and not plan.tests_a_strategy
        self._trials = self._native_trials()
        # Compiled now, if at all, so that each process need not.
        runner = game.bulk(self._seconds_in_python() / jobs) if self._is_random or plan.looks_ahead else None
        self._bulk = runner if self._is_random else None
        self._counted_games = None
        if self._bulk and self._bulk.name == "native" and not plan.occupants:
            self._counted_games = game.engine.native().counted_games(
                self._start, plan.most_decisions, self._uses.plans()
            )

    def _seconds_in_python(self) -> float:
        plan, runner = self._plan, self._game.bulk()
        if runner.name == "native" or not self._game.may_compile or plan.playtests:
            return 0

        def play(number: int) -> None:
            with suppress(bulk.Failed):
                moves = runner.rollout(self._start, plan.seed_of(number), plan.most_decisions, record=True).moves
                self._uses.count(self._start, moves, ())

        return seconds_a_game(play, plan.games) * plan.games * (1 if self._is_random else _FEWEST_IMAGINED)

    @property
    def uses(self) -> list[Use]:
        """In the order of their numbers."""
        return list(self._uses.numbers)

    def _native_trials(self) -> "Trials | None":
        """Where every seat is the same `learned`, whole games are played in native code. They are the same games."""
        plan, version = self._plan, self._version
        (spec, *others), strategies = plan.distinct_bots, plan.strategies
        if others or plan.kind_of(spec) != "learned" or specs.split(spec, strategies)[1]:
            return None
        from bailli.analysis.simulation.trials import Trials  # noqa: PLC0415 (NumPy and numba are slow to import)
        from bailli.bots.learning.supply import can_train  # noqa: PLC0415

        if not can_train() or self._game.backend == "python":
            return None
        return Trials(self._game, version.trained[0][1], version.strategy, plan.most_decisions)

    @cached_property
    def _narrator(self) -> Narrator:
        return Narrator(self._game)

    @property
    def backend(self) -> str:
        if self._bulk:
            return self._bulk.name
        # Bots choose their own back end, and only those that search compile the game.
        return "native" if self._game.engine.has_native_code else "python"

    def play(self, number: int, *, keep_unfinished: bool) -> Played:
        """A failed game always comes with its playthrough. An unfinished one is long, so only if that is wanted."""
        self._version.hand_over_bots()
        if self._plan.playtests:
            return self._replayed(number)
        played = self._play_in_trials(number, keep_unfinished) or self._play(number, keep_unfinished)
        if self._version is self._plan.versions[0] and not self._bulk:
            played.told |= self._against_a_weaker_bot(number)
        return played

    def story(self, number: int) -> Values:
        """Of a random game that was counted before stories were."""
        return self._play(number, keep_unfinished=False).told if number < _STORIES_AT_RANDOM else {}

    def play_natively(self, numbers: range) -> dict[int, Played]:
        """Those of these games that machine code can count by itself. `play` gives the same, more slowly."""
        if not self._counted_games:
            return {}
        numbers = range(max(numbers.start, _STORIES_AT_RANDOM), numbers.stop)
        games = zip(numbers, self._counted_games.play_all([*map(self._plan.seed_of, numbers)]), strict=True)
        return {number: played for number, game in games if game and (played := self._counted(game))}

    def _counted(self, game: "Counted") -> Played | None:
        outcome = self._game.engine.outcome_with(game.slots, game.keys)
        played = _with_outcome(game.decisions, game.length, turn_order(self._game, game.deciders), outcome)
        played.used = game.uses
        if self._team_key or self._plan.measures:
            try:
                end = Position(self._start.program, game.slots.tolist(), [])
                played.teams, played.compared = self._teams(end, outcome), self._own_measures.at(end)
            except Faulty:
                return None
        return played

    def _play_in_trials(self, number: int, keep_unfinished: bool) -> Played | None:
        """None if the game must be played with a history."""
        if not self._trials:
            return None
        plan, seed = self._plan, self._plan.seed_of(number)
        settings = specs.learner_settings(plan.as_played(plan.bots[0], number), plan.strategies) or {}
        seeds = [specs.own_seed(_bot_seed(seed, seat + 1)) for seat in range(plan.players)]
        followers = plan.followers(self._version, number)
        bound = [seat in followers for seat in range(plan.players)]
        if not (game := self._trials.play(int(settings["run"]) - 1, seed, seeds, bound)):
            return None
        end, moves = game
        if not end.is_over:
            return self._cut(moves, UNFINISHED, self._as_playthrough(seed, moves) if keep_unfinished else "")
        with suppress(Faulty):
            played = self._finished(end, moves, number)
            played.told |= {} if plan.tests_a_strategy else self._trials.probe(number, plan.focus)
            return played
        return None

    def _against_a_weaker_bot(self, number: int) -> Values:
        if not (trial := yardsticks.trial_for(self._plan, number)):
            return {}
        played = self._play_with_history(number, trial.seating, is_extra=True)
        return trial.figures(played.scores, played.winners, played.teams) if played.status == FINISHED else {}

    def _replayed(self, number: int) -> Played:
        playtest, state = self._plan.playtests[number], InnerState.begin(self._game, manual=True)
        moves = []
        for entry in playtest.moves:
            moves.append((entry.seat, entry.code(state.position)))
            state.apply(entry)
        if not state.is_over:
            return self._cut(moves, UNFINISHED, problem="it was saved before its end")
        with raising(running=True):
            return self._finished(state.position, moves, number)

    def _play(self, number: int, keep_unfinished: bool) -> Played:
        if self._bulk:
            seed, most = self._plan.seed_of(number), self._plan.most_decisions
            try:
                rollout = self._bulk.rollout(self._start, seed, most, record=True)
                if rollout.is_over:
                    return self._finished(Position(self._start.program, rollout.slots, []), rollout.moves, number)
                return self._cut(
                    rollout.moves, UNFINISHED, self._as_playthrough(seed, rollout.moves) if keep_unfinished else ""
                )
            except (bulk.Failed, Faulty):
                pass  # played again below, with a history that can tell what went wrong
        seating, strategy = self._plan.seating(number), self._version.strategy
        followers = self._plan.followers(self._version, number)
        return self._play_with_history(
            number, [f"{s}+{strategy}" if n in followers else s for n, s in enumerate(seating)]
        )

    def _as_playthrough(self, seed: int, moves: Moves) -> str:
        """Write these moves as a playthrough, without playing them again."""
        made = {(seat, code): self._game.notation.move(self._start, code) for seat, code in set(moves)}
        entries = {(seat, code): Moved(seat, move.action, code[1:], str(move)) for (seat, code), move in made.items()}
        return InnerState.begin(self._game, seed, manual=True).dump(*map(entries.__getitem__, moves))

    def _play_with_history(self, number: int, seating: list[str], *, is_extra: bool = False) -> Played:
        """An extra game gives only its outcome."""
        plan, seed = self._plan, self._plan.seed_of(number)
        state, picker = InnerState.begin(self._game, seed, manual=True), chance.Picker(seed)
        # Chance is rolled here, to record its moves, but bots get a state like any other.
        state.manual = self._is_random
        seated: dict[int, SeatedBot] = {}
        moves: list[tuple[int, MoveCode]] = []
        try:
            while not state.is_over and len(moves) < plan.most_decisions:
                seat, listed = state.position.seat, state.position.moves
                if self._is_random:
                    code = listed[picker.pick(len(listed))]
                elif not seat:
                    code = listed[chance.outcome(seed, state.history.chance_moves, len(listed))]
                else:
                    spec = seating[seat - 1]
                    try:
                        if seat not in seated:
                            seated[seat] = SeatedBot(plan.as_played(spec, number), self._game, _bot_seed(seed, seat))
                        code = self._game.notation.code(state.position, seated[seat].move(state))
                    except PlayError:
                        raise
                    except Exception as error:  # a user's bot may fail in any way
                        problem = f"the bot `{spec}` failed: {type(error).__name__}: {error}"
                        return self._cut(moves, FAILED, state.dump(), problem)
                moves.append((seat, code))
                state.take(code)
            return self._ended(state, moves, None if is_extra else number)
        except PlayError as error:
            return self._cut(moves, FAILED, error.playthrough or state.dump(), str(error))

    def _ended(self, state: InnerState, moves: Moves, number: int | None) -> Played:
        if not state.is_over:
            return self._cut(moves, UNFINISHED, state.dump())
        with state.running():
            return self._finished(state.position, moves, number)

    def _cut(self, moves: Moves, status: str, playthrough: str = "", problem: str = "") -> Played:
        problem = problem or f"not over after {self._plan.most_decisions:,} decisions"
        return Played(status, len(moves), _length(moves), problem, playthrough)

    def _finished(self, end: Position, moves: Moves, number: int | None) -> Played:
        order, outcome = turn_order(self._game, deciders(self._game, self._start, moves)), self._outcome(end)
        played = _with_outcome(len(moves), _length(moves), order, outcome)
        played.teams = self._teams(end, outcome)
        if number is None:
            return played
        played.used = self._uses.count(self._start, moves, played.winners)
        if self._plan.measures:
            played.compared = self._own_measures.at(end)
        if self._plan.tests_a_strategy:
            seat = self._plan.tested_seat(number)
            played.compared |= {("tested_wins",): int(seat in played.winners), ("tested_score",): played.scores[seat]}
        if number < (_STORIES_AT_RANDOM if self._is_random else _STORIES):
            played.told = self._narrator.tell(moves)
        return played

    def _outcome(self, end: Position) -> Outcome:
        """With no scores and no teams, it follows from who was named, and is worth remembering."""
        if self._game.rules.rank or self._team_key or (named := end.slots[layout.WINNER]) < 0:
            return self._machine.outcome(end)
        if named not in self._by_winner:
            self._by_winner[named] = self._machine.outcome(end)
        return self._by_winner[named]

    def _teams(self, end: Position, outcome: Outcome) -> list[str]:
        if not self._team_key:
            return []
        labels = {team: self._team_label(self._team_key, end, team) for team in set(outcome.teams)}
        return [labels[team] for team in outcome.teams]

    def _team_label(self, key: Snippet, end: Position, seat: int) -> str:
        """A bare number would say nothing, so it comes with the rule. A flag goes by its name."""
        ((event, (value,)),) = self._machine.ask(key, end.slots, [seat + 1])
        rules, (type,) = self._game.rules, event.types
        label, rule = self._machine.wording.spoken(value, type), rules.texts.quote(event.span)
        if type is FLAG:
            name = _flag_name(rules.team and rules.team.value) or f"({rule})"
            return name if value else f"not {name}"
        return label if value is not None and isinstance(required(type), Domain) else f"{label} ({rule})"


def _with_outcome(decisions: int, length: int, order: list[int], outcome: Outcome) -> Played:
    winner = winners[0] if len(winners := outcome.winners) == 1 else None
    return Played(
        FINISHED, decisions, length, "", "", outcome.scores, outcome.ranks, order, winner, winners, [], outcome.is_lost
    )


def _bot_seed(seed: int, seat: int) -> int:
    return chance.number(~seed, seat)


def _flag_name(value: object) -> str:
    """Empty unless it is a var, a field or a define, with nothing else to say."""
    match value:
        case model.Read(storage=model.Storage(name=name), keys=[model.LocalValue()]):
            pass
        case model.Use(formula=model.BaseFormula(name=name), arguments=[] | [model.LocalValue()]):
            pass
        case _:
            return ""
    return name.removeprefix("is_").replace("_", " ")


def _length(moves: Moves) -> int:
    return len([seat for seat, _ in moves if seat])
