"""Record the public surface of the bailli that is importable, and compare it with a release's.

    PYTHONPATH=CHECKOUT python tests/release/surface.py tests/release/RELEASE/surface.json

A record maps sections to subjects (a function, a command, a request), and subjects to facts. A subject that comes from
a real call is named after that call, so add calls and never edit one: older records would no longer find it.
"""

import argparse
import importlib
import importlib.util
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import surface_samples

# Each is taken by the module `surface_<part>`.
PARTS = ("python", "commands", "routes")
_WIDTH = 120


def take(part):
    """One part of the surface. It has a process of its own, so that no test's patches or state can colour it."""
    tree = Path(importlib.util.find_spec("bailli").origin).absolute().parents[1]
    with tempfile.TemporaryDirectory() as folder:
        for name, text in surface_samples.FILES.items():
            Path(folder, name).write_text(text, encoding="utf-8")
        done = subprocess.run(
            [sys.executable, os.path.abspath(__file__), "--part", part, "taken.json"],
            cwd=folder,
            env=os.environ | {"PYTHONPATH": os.pathsep.join([str(tree), folder])},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )
        if done.returncode:
            raise RuntimeError(f"cannot take the part `{part}` of the surface:\n{done.stdout}{done.stderr}")
        return read(Path(folder, "taken.json"))


def record(path):
    """Write the whole surface to `path`."""
    text = _layout({part: take(part) for part in PARTS})
    Path(path).write_text(text + "\n", encoding="utf-8", newline="\n")


def read(path):
    return json.loads(Path(path).read_text(encoding="utf-8"))


def _layout(value, indent="", lead=0):
    """JSON with sorted keys, and with a few plain facts on one line, so that a diff is short and stable."""
    line = json.dumps(value, sort_keys=True, ensure_ascii=False)
    if not isinstance(value, dict):
        return line
    if lead + len(line) < _WIDTH and not any(isinstance(inner, dict) for inner in value.values()):
        return line
    indent += "  "
    keys = {key: f"{indent}{json.dumps(key, ensure_ascii=False)}: " for key in sorted(value)}
    lines = [start + _layout(value[key], indent, len(start)) for key, start in keys.items()]
    return "{\n" + ",\n".join(lines) + f"\n{indent[:-2]}}}"


def breaks(released, current, path=()):
    """Yield a sentence for each thing that a program written against `released` would miss in `current`."""
    where, fact = " > ".join(path), path[-1] if path else ""
    if isinstance(released, dict) and isinstance(current, dict):
        for key, inner in released.items():
            if key in current:
                yield from breaks(inner, current[key], (*path, key))
            elif key != "required":
                yield f"{' > '.join((*path, key))} is gone"
        for key, inner in current.items():
            if isinstance(inner, dict) and inner.get("required") is True and "required" not in released.get(key, ()):
                yield f"{' > '.join((*path, key))} is now required"
    elif isinstance(released, list) and isinstance(current, list):
        yield from (f"{where} has lost {item}" for item in released if item not in current)
    elif not _is_compatible(released, current, fact, is_type=path[-2:-1] == ("shape",)):
        yield f"{where} was {json.dumps(released)} and is now {json.dumps(current)}"


def _is_compatible(released, current, fact, *, is_type):
    if is_type:
        before, now = set(released.split(" | ")), set(current.split(" | "))
        if "number" in before:
            now = {"number" if name == "integer" else name for name in now}
        # A value that could be missing may now always be there.
        return now <= before and before - now <= {"absent", "null", "None"}
    if fact in ("lower limit", "upper limit") and released is not None:
        return current is None or (current <= released if fact == "lower limit" else current >= released)
    # In Python, 0 == False.
    return json.dumps(released) == json.dumps(current)


def main():
    parser = argparse.ArgumentParser(description="Record the public surface of the bailli that is importable.")
    parser.add_argument("file", help="where to write the record")
    parser.add_argument("--part", choices=PARTS, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.part:
        taken = importlib.import_module(f"surface_{arguments.part}").take()
        Path(arguments.file).write_text(json.dumps(taken, default=str), encoding="utf-8")
    else:
        record(arguments.file)


if __name__ == "__main__":
    main()
