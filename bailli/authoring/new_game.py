"""Draft a new game or variant with its scenarios, prove that they pass, and only then write them."""

import contextlib
import os
import re
import shutil
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from bailli.bots.seated import SeatedBot
from bailli.core.errors import PlayError
from bailli.core.inner_game import InnerGame
from bailli.core.inner_state import InnerState
from bailli.core.platforms import relative_path
from bailli.core.playouts import playouts
from bailli.core.playthroughs.loader import ScenarioLoader
from bailli.core.playthroughs.runner import Runner
from bailli.core.playthroughs.script import read_script
from bailli.core.shipped import shipped_games
from bailli.text.source_text import one_line
from dsl.diagnostics import Code, Faulty, fault
from dsl.finder import SUFFIX, Finder
from dsl.front_end import Setting
from dsl.source import Disk, Memory, Span, normalise
from dsl.syntax import tree
from dsl.syntax.grammar import RESERVED
from dsl.syntax.texts import quoted

_LONGEST_NAME = 60
_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)\d", re.IGNORECASE)
# A scenario that plays to the end is offered only if it is quick.
_SHORT_GAME = 5_000


@dataclass(frozen=True)
class Draft:
    folder: str

    @staticmethod
    def named(path: str) -> "Draft":
        """The last part of the path is the game's name."""
        parent, name = os.path.split(os.path.normpath(path) if path else "")
        draft = Draft(os.path.join(parent, normalise(name)))
        _check_name(draft.name, Span(path or '""'))
        if os.path.lexists(draft.folder):
            raise draft._taken()
        return draft

    @property
    def name(self) -> str:
        return os.path.basename(self.folder)

    @property
    def title(self) -> str:
        words = self.name.replace("_", " ").strip() or self.name
        return words[0].upper() + words[1:]

    @property
    def rules_file(self) -> str:
        return os.path.join(self.folder, self.name + SUFFIX)

    @property
    def play_file(self) -> str:
        return os.path.join(self.folder, f"{self.name}.play")

    def write(self, files: Mapping[str, str]) -> None:
        """Leaves the whole folder or none of it."""
        try:
            if parent := os.path.dirname(self.folder):
                os.makedirs(parent, exist_ok=True)
            os.mkdir(self.folder)
            try:
                for path, text in files.items():
                    Path(path).parent.mkdir(parents=True, exist_ok=True)
                    Path(path).write_text(text, encoding="utf-8", newline="\n")
            except BaseException:
                shutil.rmtree(self.folder, ignore_errors=True)
                raise
        except OSError as error:
            if isinstance(error, FileExistsError) and os.path.lexists(self.folder):
                raise self._taken() from None
            message = f"cannot make the folder {self.folder}: {(error.strerror or 'the system refused').lower()}"
            raise fault(Span(self.folder), Code.UNWRITABLE, message, "choose another place") from None

    def _taken(self) -> Faulty:
        hint = "choose another name, or move it away first"
        return fault(Span(self.folder), Code.UNWRITABLE, f"{self.folder} exists already", hint)


def _check_name(name: str, at: Span) -> None:
    hint = "choose another name"
    if not name.isidentifier():
        reason = "a name is one word of letters, digits and `_`, and does not start with a digit"
        word = re.sub(r"\W+", "_", name.removesuffix(SUFFIX)).strip("_")
        hint = next((f"try `{near}`" for near in (word, f"game_{word}") if word and near.isidentifier()), hint)
    elif len(name) > _LONGEST_NAME:
        reason = f"it is longer than {_LONGEST_NAME} letters"
    elif name in RESERVED:
        reason = "it is a reserved word"
    elif name in shipped_games():
        reason, hint = "a shipped game has that name", f"for a variant of it, run `bailli new my_{name} --from {name}`"
    elif _WINDOWS_DEVICE.fullmatch(name):
        reason = "Windows allows no file of that name"
    else:
        return
    raise fault(at, Code.BAD_SETTING, f"a game cannot be named `{name[:80]}`: {reason}", hint)


def game_files(draft: Draft) -> dict[str, str]:
    def template(suffix: str, header: str) -> str:
        text = (Path(__file__).parent / "templates" / f"starter{suffix}").read_text(encoding="utf-8")
        return re.sub(r"^game .*", lambda _: header, text, count=1, flags=re.MULTILINE)

    files = {
        draft.rules_file: template(SUFFIX, f"game {draft.name} {quoted(draft.title)}"),
        draft.play_file: template(".play", f"game {draft.name}"),
    }
    _prove(draft, files[draft.play_file], _loader(files))
    return files


def variant_files(draft: Draft, base: InnerGame, settings: Sequence[Setting]) -> dict[str, str]:
    """A variant that changes only `settings`, so that its author starts from the base game as it is."""
    if draft.name == base.name:
        message = f"a variant cannot be named `{draft.name}`, like its base"
        raise fault(Span(draft.folder), Code.BAD_SETTING, message, f"try `my_{draft.name}`")
    rules = {draft.rules_file: "\n".join(_variant_lines(draft, base, settings)) + "\n"}
    script = (
        "# Each scenario is a fresh game. Add one for each rule that you change: set up a position with `given:`,\n"
        "# play the moves, and say what you `expect`. `bailli test --coverage --data` lists what is still untested.\n\n"
        f"game {draft.name}\nplayers {base.players}\n"
    )
    scenarios, failure, loader = "", None, _loader(rules)
    for scenario in _scenarios(base):
        try:
            _prove(draft, script + scenario, loader)
            scenarios += scenario
        except Faulty as error:
            failure = failure or error
    if failure and not scenarios:
        raise failure
    return rules | {draft.play_file: script + scenarios}


def _variant_lines(draft: Draft, base: InnerGame, settings: Sequence[Setting]) -> Iterator[str]:
    book = base.rulebook
    shipped = {path: name for name, path in book.shipped.items()}
    bases = ", ".join(shipped.get(path) or quoted(relative_path(path, draft.folder)) for path in book.absolute_paths)
    yield f"# A variant says only what differs from {base.name}."
    yield f"variant {draft.name} {quoted(draft.title)} of {bases}"
    for name, setting in {setting.name.text: setting for setting in settings}.items():
        yield f"\nchange option {name} = {one_line(setting.value, setting.texts)}"
    yield ""
    yield "# A plain declaration adds a rule. `change` sets part of one, `replace` swaps it and `remove` drops it."
    yield "# To try an example, take away the `# ` before each of its lines, and edit it."
    for example in _examples(base, {setting.name.text for setting in settings}):
        yield ""
        yield from (f"# {line}" for line in example)


def _examples(base: InnerGame, changed_options: set[str]) -> Iterator[list[str]]:
    """Lines in the base game's own words, each of which checks as it stands."""
    rules = base.rules
    options = (o for o in rules.declarations if isinstance(o, tree.Option) and o.name.text not in changed_options)
    if option := next(options, None):
        yield [f"change option {option.name.text} = {one_line(option.default, rules.texts)}"]
    values = [
        (member, part)
        for member in rules.declarations
        if isinstance(member, tree.Member) and not member.made_of
        for part in member.parts
        if isinstance(part, tree.FieldValue)
    ]
    if values:
        member, part = min(values, key=lambda pair: not isinstance(pair[1].value, tree.Number | tree.Quantity))
        line = f"  {part.name.text} = {one_line(part.value, rules.texts)}"
        yield [f"change {member.kind.text} {member.name.text}:", line]
    yield ["after setup:", '  say "The house rules apply."']


def _scenarios(base: InnerGame) -> Iterator[str]:
    """The most thorough first. If the base game has a fault, some of them may fail."""
    state = InnerState.begin(base)
    if state.is_over:
        yield _scenario("the game runs to its end", "expect game over")
        return
    seat = base.seats[state.to_move or 0]
    opening, move = [f"expect {seat} to move"], state.moves()[0]
    with contextlib.suppress(PlayError):
        state.play(move)
        opening.append(f"{seat}: {move}")
    yield _scenario("the game opens", *opening)
    with contextlib.suppress(PlayError):
        if not playouts(base, 3, 0, _SHORT_GAME).unfinished:
            yield _scenario("a random game ends", "autoplay random", "expect game over")


def _scenario(title: str, *steps: str) -> str:
    return f"\nscenario {quoted(title)}:\n" + "".join(f"  {step}\n" for step in steps)


class _Unwritten(Disk):
    """The disk as it will be once the draft is on it."""

    def __init__(self, files: Mapping[str, str]) -> None:
        self._files = files

    def read(self, path: str, most_bytes: int) -> str:
        return self._files[path] if path in self._files else super().read(path, most_bytes)

    def exists(self, path: str) -> bool:
        return path in self._files or super().exists(path)


def _loader(files: Mapping[str, str]) -> ScenarioLoader:
    return ScenarioLoader(finder=Finder(_Unwritten(files), shipped_games()))


def _prove(draft: Draft, script: str, loader: ScenarioLoader) -> None:
    for scenario in read_script(draft.play_file, Memory({draft.play_file: script})):
        Runner(loader.game(scenario), scenario, SeatedBot).run()
