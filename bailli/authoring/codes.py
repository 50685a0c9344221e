"""What each diagnostic code means, with a wrong and a right example. The texts are in codes.toml."""

import functools
import re
import textwrap
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from dsl.diagnostics import Code

_WIDTH = 100


@dataclass(frozen=True)
class Example:
    """Files by name, and the command that is run on them."""

    files: dict[str, str]
    command: str
    encoding: str = "utf-8"

    def lines(self) -> Iterator[str]:
        for name, text in self.files.items():
            saved = "" if self.encoding == "utf-8" else f", saved as {self.encoding}"
            yield from (f"  {name}{saved}:", *textwrap.indent(text, "    ").splitlines(), "")
        yield from (f"  $ {self.command}", "")


@dataclass(frozen=True)
class Explanation:
    code: Code
    title: str
    text: str
    wrong: Example
    right: Example
    shared: dict[str, str] = field(default_factory=dict)  # files that both examples need

    def lines(self) -> Iterator[str]:
        yield from (f"{self.code}: {self.title}", "", *textwrap.wrap(self.text, _WIDTH), "")
        for name, text in self.shared.items():
            yield from (f"With {name}:", "", *textwrap.indent(text, "    ").splitlines(), "")
        yield from ("Wrong:", "", *self.wrong.lines(), "Right:", "", *self.right.lines())


@functools.cache
def explanations() -> dict[Code, Explanation]:
    entries = tomllib.loads(Path(__file__).with_name("codes.toml").read_text(encoding="utf-8"))
    opening = entries.pop("opening")
    found = {}
    for code, entry in entries.items():
        file, command = entry.get("file", "demo.rules"), entry.get("run", "bailli check demo.rules")
        wrong, right = (
            Example(
                {file: entry[side].replace("…\n", opening)} if side in entry else {},
                entry.get(f"run_{side}", command),
                entry.get(f"encoding_{side}", "utf-8"),
            )
            for side in ("wrong", "right")
        )
        shared = {name: text.replace("…\n", opening) for name, text in entry.get("with", {}).items()}
        found[Code(code)] = Explanation(
            Code(code), entry["title"], " ".join(entry["text"].split()), wrong, right, shared
        )
    return found


def codes_like(typed: str) -> list[Code]:
    """The codes that this text may mean. It may be in lower case, or lack its letter or its first zero."""
    found = re.fullmatch(r"(?:ERROR|WARNING)?\[?([EW]?)0?([0-9]{3,4})\]?:?", typed.strip().upper())
    return [code for code in Code if found and code.startswith(found[1]) and int(code[1:]) == int(found[2])]
