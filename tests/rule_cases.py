"""Read files of small cases, and load rules from text.

A case starts at `# case: title`. The lines above a file's first case belong to each of its cases.
A case keeps the line numbers that it has in its file, so a diagnostic points into that file.
"""

import re
import tempfile
from dataclasses import dataclass
from pathlib import Path

import bailli
from bailli.core.inner_state import InnerState
from bailli.core.public import inner_game

HERE = Path(__file__).parent
_USUAL_LINES = {r"game \w": "game trial", r"players \d": "players 2 to 5", r"play:": "play: nothing"}


@dataclass(frozen=True)
class Case:
    file: str
    title: str
    text: str

    def __str__(self):
        return f"{self.file}: {self.title}"

    def marks(self, word):
        """(line, code, part of the message) for each `# word: CODE text`."""
        return [
            (number, code, text.strip())
            for number, line in enumerate(self.text.split("\n"), 1)
            for code, text in re.findall(rf"# {word}: ([EW]\d{{4}})([^#]*)", line)
        ]


def read_cases(folder):
    cases = []
    for path in sorted((HERE / folder).glob("*.cases")):
        shared, *blocks = re.split(r"^(?=# case: )", path.read_text(encoding="utf-8"), flags=re.MULTILINE)
        skipped = 0
        for block in blocks:
            title = block.split("\n")[0].removeprefix("# case: ")
            cases.append(Case(path.stem, title, shared + "\n" * skipped + block))
            skipped += block.count("\n")
    return cases


def completed(text):
    """Add at the end whatever every game needs and this text does not have."""
    missing = [line for start, line in _USUAL_LINES.items() if not re.search(f"^{start}", text, re.MULTILINE)]
    return "\n".join([text, *missing, ""])


def load_files(files, **settings):
    """Load the first of these files, given by name and text."""
    with tempfile.TemporaryDirectory() as folder:
        for name, text in files.items():
            Path(folder, name).parent.mkdir(exist_ok=True)
            Path(folder, name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return bailli.load(Path(folder, next(iter(files))), **settings)


def load(text, **settings):
    return load_files({"trial.rules": completed(text)}, **settings)


def diagnostics_of(text, **settings):
    """Without the warnings of dsl/lint, since a small case seldom uses all that it declares."""
    try:
        return [found for found in load(text, **settings).warnings if not re.match("W0[125]", found.code)]
    except bailli.RulesError as error:
        return error.diagnostics


def start(game, build):
    """A state with manual chance. Users meet the traced build in playthroughs and logs, and the plain one elsewhere."""
    return bailli.State(game, InnerState.begin(inner_game(game), manual=True, traced=build == "traced"))


def written(value):
    """What `evaluate` gives, as the language writes it."""
    if isinstance(value, list):
        return f"[{', '.join(map(written, value))}]"
    if isinstance(value, dict):
        return " + ".join(f"{amount} {name}" for name, amount in value.items()) or "nothing"
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "none" if value is None else str(value)
