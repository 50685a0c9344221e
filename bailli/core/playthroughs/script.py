"""Read a playthrough into scenarios, each with its whole header and all its steps."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from bailli.core.history import Given
from bailli.core.saves import FORMAT
from dsl import limits
from dsl.diagnostics import Code, Diagnostic, Report, fault, nearest
from dsl.files import encoding_warnings
from dsl.front_end import Setting
from dsl.parse_cache import parsed
from dsl.source import Provider, Span, Texts, TooLarge, Unreadable
from dsl.syntax import script_tree as script
from dsl.syntax.parser import parse_script

Step = script.Step | Given


@dataclass(frozen=True)
class _Position(Given):
    asked_at: Span


@dataclass(frozen=True)
class Header:
    game: script.SetGame | None = None
    fingerprint: script.SetFingerprint | None = None
    players: script.SetPlayers | None = None
    settings: dict[str, Setting] = field(default_factory=dict)
    seed: int = 0
    manual_chance: bool = False
    assuming: script.SetAssuming | None = None
    files: dict[str, str] = field(default_factory=dict)  # that a save carries, by name


@dataclass(frozen=True)
class Scenario:
    """A file with no `scenario` blocks is one scenario with no title."""

    title: str | None
    span: Span
    header: Header
    steps: tuple[Step, ...]
    texts: Texts

    @property
    def doubts(self) -> list[Diagnostic]:
        """A warning if its file may have been misread."""
        file = self.span.file
        return [found.quoting(self.texts) for found in encoding_warnings(self.texts.files[file], file)]


def place_of(step: Step) -> Span:
    """Where it stands among the steps. The statements of a position stand elsewhere."""
    return step.asked_at if isinstance(step, _Position) else step.span


def read_script(path: str, provider: Provider) -> list[Scenario]:
    try:
        text = provider.read(path, limits.SCRIPT_BYTES)
    except TooLarge:
        message = f"this playthrough is larger than the limit of {limits.SCRIPT_BYTES // 10**6} MB"
        raise fault(Span(path), Code.LIMIT, message) from None
    except Unreadable as reason:
        raise fault(Span(path), Code.UNREADABLE, f"cannot read {path}: {reason}", "check the file's name") from None
    report = Report(Texts({path: text}))
    parts = parsed(parse_script, text, path, report).parts
    # A file from a later version may not parse, and its version says more than its syntax errors.
    for part in parts:
        if isinstance(part, script.SetFormat) and not 1 <= part.version <= FORMAT:
            message = f"this file has format {part.version}, but this version of bailli reads up to format {FORMAT}"
            raise fault(
                part.span, Code.SCRIPT, message, "upgrade bailli" if part.version else "write `format 1`"
            ).quoting(report.texts)
    report.stop_on_errors()
    scenarios = _Reader(path, report).scenarios(parts)
    report.stop_on_errors()
    return scenarios


class _Reader:
    def __init__(self, path: str, report: Report) -> None:
        self._path, self._report = path, report
        self._positions: dict[str, script.Position] = {}

    def scenarios(self, parts: Sequence[script.Part]) -> list[Scenario]:
        opening: list[script.Setting | script.Step] = []
        blocks: dict[str, script.Scenario] = {}
        files: dict[str, str] = {}
        for part in parts:
            if isinstance(part, script.CarriedFile):
                self._carry(part, files)
            elif isinstance(part, script.Position):
                self._titled(part, self._positions.setdefault(part.title.text, part))
            elif isinstance(part, script.Scenario):
                self._titled(part, blocks.setdefault(part.title.text, part))
            elif blocks:
                hint = "indent it, or move it above the first scenario so that it opens each one"
                self._report.add(
                    part.span, Code.SCRIPT, "this line comes after a scenario, but is not part of it", hint
                )
            else:
                opening.append(part)
        common = self._extended(Scenario(None, Span(self._path), Header(files=files), (), self._report.texts), opening)
        titled = (replace(common, title=title, span=block.span) for title, block in blocks.items())
        return [self._extended(start, block.parts) for start, block in zip(titled, blocks.values(), strict=True)] or [
            common
        ]

    def _carry(self, file: script.CarriedFile, files: dict[str, str]) -> None:
        name = file.name.text
        if name in files:
            self._report.add(file.name.span, Code.DUPLICATE, f'"{name}" is carried twice', "remove one of the two")
        elif {"", ".", ".."} & set(re.split(r"[/\\]", name)):
            message = "a carried file's name cannot lead out of the save"
            self._report.add(file.name.span, Code.SCRIPT, message, "write it as the save had it")
        files[name] = file.text

    def _titled(self, part: script.Scenario | script.Position, first: script.Scenario | script.Position) -> None:
        if part is not first:
            message = f'the title "{part.title.text}" is used twice'
            self._report.add(
                part.title.span,
                Code.DUPLICATE,
                message,
                "give each its own title",
                f"the first is at {first.span}",
            )

    def _extended(self, scenario: Scenario, parts: Sequence[script.Setting | script.Step]) -> Scenario:
        header, steps = scenario.header, list(scenario.steps)
        seen: dict[object, Span] = {}
        for part in parts:
            if isinstance(part, script.Step):
                steps += self._step(part)
                continue
            first = seen.setdefault(part.name.text if isinstance(part, script.SetOption) else type(part), part.span)
            if first is not part.span:
                self._report.add(
                    part.span,
                    Code.DUPLICATE,
                    "this is set twice",
                    "remove one of the two",
                    f"the first is at {first}",
                )
            elif len(steps) > len(scenario.steps):
                self._report.add(
                    part.span,
                    Code.SCRIPT,
                    "this belongs to the header, but the game has begun",
                    "move it above the first step",
                )
            header = self._with(header, part)
        return replace(scenario, header=header, steps=tuple(steps))

    def _with(self, header: Header, setting: script.Setting) -> Header:
        match setting:
            case script.SetGame():
                return replace(header, game=setting)
            case script.SetFingerprint():
                return replace(header, fingerprint=setting)
            case script.SetPlayers():
                return replace(header, players=setting)
            case script.SetOption(name=name):
                return replace(
                    header,
                    settings={**header.settings, name.text: Setting(name, setting.value, self._report.texts)},
                )
            case script.SetSeed():
                return replace(header, seed=setting.seed)
            case script.SetManualChance():
                return replace(header, manual_chance=True)
            case script.SetAssuming():
                return replace(header, assuming=setting)
        return header

    def _step(self, step: script.Step) -> list[Step]:
        if isinstance(step, script.Given):
            return [Given(step.body, step.span, self._report.texts)]
        if not isinstance(step, script.GivenPosition):
            return [step]
        if position := self._positions.get(step.title.text):
            return [_Position(position.body, position.span, self._report.texts, step.span)]
        near = nearest(step.title.text, self._positions)
        hint = f'did you mean "{near}"?' if near else f'declare it with `position "{step.title.text}":`'
        self._report.add(step.title.span, Code.UNKNOWN_NAME, f'there is no position "{step.title.text}"', hint)
        return []
