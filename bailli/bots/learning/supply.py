"""Find the trained bot for a game, or train one."""

import importlib.util
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from weakref import WeakKeyDictionary

from bailli.bots.learning import shelf
from bailli.bots.learning.mechanics import mechanics
from bailli.bots.learning.trained import Trained
from bailli.core import processes
from bailli.core.errors import needs_extra
from bailli.core.inner_game import InnerGame
from dsl.atomic_write import write_atomically
from dsl.diagnostics import counted, listing
from dsl.source import printable

CANNOT_TRAIN = needs_extra("training a bot", "native")
_LARGEST_FILE = 100_000_000
_SECONDS_TO_JUDGE_SPEED = 2

_at_hand: WeakKeyDictionary[InnerGame, dict[str, Trained]] = WeakKeyDictionary()


def can_train() -> bool:
    return all(map(importlib.util.find_spec, ("llvmlite", "numba")))


def tell(text: str) -> None:
    print(printable(text), file=sys.stderr, flush=True)


def read(path: str | Path) -> Trained:
    """Raises `ValueError`."""
    try:
        if Path(path).exists() and not Path(path).is_file():
            raise ValueError("it is not an ordinary file")
        with open(path, "rb") as file:
            trained = Trained(file.read(_LARGEST_FILE))
        trained.about  # noqa: B018 (reading it checks it)
    except OSError as error:
        raise ValueError(f"cannot read the bot {path}: {(error.strerror or 'the system refused').lower()}") from None
    except ValueError as error:
        raise ValueError(f"cannot read the bot {path}: {error}") from None
    return trained


def other_rules(trained: Trained, game: InnerGame) -> str:
    """What else the bot was trained for, or nothing."""
    about = trained.about
    if about.mechanics == mechanics(game):
        return ""
    if about.lineage != game.rules.lineage and about.lineage == game.rules.lineage[: len(about.lineage)]:
        return f"was trained for {about.lineage[-1]}, and not for this variant of it"
    return f"was trained for {'other rules or options of ' * (about.lineage == game.rules.lineage)}{about.lineage[-1]}"


def misfit(trained: Trained, game: InnerGame) -> str:
    """Why the bot is not for this game, or else nothing."""
    if (problem := other_rules(trained, game)) or game.players in (counts := trained.about.players):
        return problem
    return (
        f"was trained for {listing([*map(str, counts[:-1]), counted(counts[-1], 'player')], 'or')}, not {game.players}"
    )


def readable(paths: Iterable[Path]) -> Iterable[Trained]:
    for path in paths:
        try:
            yield read(path)
        except ValueError as error:
            tell(f"warning: {error}. It is set aside.")
            with suppress(OSError):
                if path.parent == shelf.folder():
                    path.replace(path.with_suffix(".damaged"))


def found(game: InnerGame, strategy: str | None = None) -> Trained | None:
    return next((each for each in readable(shelf.places(game, strategy)) if not misfit(each, game)), None)


def to_start_from(game: InnerGame) -> Trained | None:
    return found(game) or _nearest_relative(game)


def _nearest_relative(game: InnerGame) -> Trained | None:
    return next(iter(readable(shelf.relatives(game))), None)


def keep(trained: Trained, path: Path) -> None:
    """In the cache. Raises `OSError`."""
    for folder in (path.parent.parent, path.parent):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    write_atomically(path, trained.data)


def hand_over(game: InnerGame, file: str, trained: Trained) -> None:
    """From now on, this game's bots with that setting of `file` are this one."""
    _at_hand.setdefault(game, {})[file] = trained


def obtain(game: InnerGame, file: str = "", jobs: int | None = None, title: str = "") -> Trained:
    """From the file, or else from the shelf, or else by training, under that title. Raises `ValueError`."""
    if trained := _at_hand.get(game, {}).get(file):
        return trained
    trained = read(file) if file else found(game) or _trained_now(game, _nearest_relative(game), None, jobs, title)
    if problem := misfit(trained, game):
        raise ValueError(f"the bot {file} {problem}: train one for this game with `bailli train`")
    hand_over(game, file, trained)
    return trained


def adapted(game: InnerGame, start: Trained, strategy: str, jobs: int | None) -> Trained:
    """The bot once it has learnt to follow the strategy, and to play against it. Raises `ValueError`."""
    known = found(game, strategy)
    return known if known and known.about.seed == _seed_after(start) else _trained_now(game, start, strategy, jobs)


def _seed_after(start: Trained) -> int:
    """It also marks which bot an adapted one came from."""
    return int(start.digest[:15], 16)


def _trained_now(
    game: InnerGame, start: Trained | None, strategy: str | None, jobs: int | None, title: str = ""
) -> Trained:
    subject = f"{title or game.title} with {counted(game.players, 'player')}" + (
        f" and the strategy `{strategy}`" if strategy else ""
    )
    if not can_train():
        raise ValueError(f"no bot has learnt {subject} yet, and {CANNOT_TRAIN}")
    from bailli.bots.learning.training import Budget, Training  # noqa: PLC0415 (numba is an extra)

    tell(f"No bot has learnt {subject} yet, so one is being trained.")
    seed, jobs = _seed_after(start) if start and strategy else 0, jobs or processes.cores()
    training, has_told = Training([game], seed, start=start, strategy=strategy), False

    def tell_how_long() -> None:
        nonlocal has_told
        done = training.share_done(Budget())
        if not has_told and (training.seconds > _SECONDS_TO_JUDGE_SPEED or done > 0.2):
            has_told = True
            tell(f"That will take about {duration(training.seconds / done)}. The bot is kept for the next time.")

    try:
        training.run(Budget(), jobs, tell_how_long)
    except KeyboardInterrupt:
        tell("Stopped, and the half-trained bot is not kept. With `bailli train`, a training can stop and go on.")
        raise
    trained = training.result(jobs)
    try:
        keep(trained, shelf.place_for([game], strategy))
    except OSError as error:
        tell(f"warning: the bot could not be kept in {shelf.folder()}: {error.strerror}")
    return trained


def duration(seconds: float) -> str:
    return (
        counted(round(seconds / 60), "minute") if seconds >= 90 else counted(5 * max(1, round(seconds / 5)), "second")
    )
