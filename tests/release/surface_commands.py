"""The command line: its arguments and flags, what real runs print and exit with, and the diagnostic codes.

Every run goes through the console script's entry point, but in this process: a new one would cost a second.
"""

import dataclasses
import inspect
import io
import json
import re
import shlex
import sys
import typing
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path

import typer.main
from surface_packaging import entry_points
from surface_shapes import shape

import bailli

# They run in this order, in a folder that holds the samples.
_RUNS = """
--version
--help
-h
nonsense
list
list --json
list --nonsense
check fair.rules
check fair.rules solo.rules --json
check idle.rules --json
check typo.rules
check typo.rules --json
check fair.rules --option rounds=9 --json
check missing.rules --json
check idle.rules --sarif
check typo.rules --sarif
check typo.rules --json --sarif
check solo.rules --deep --seconds 600 --json
check crash.rules --deep --seconds 600 --out found --json
explain
explain E0201
explain E9999
run fair.play
run fair.play --step --language fr
run fair.play --json
run fair.play --scenario purchase --explain p1.coins --json
run wrong.play
run wrong.play --json
test fair.play
test fair.play --json
test fair.play --coverage --json
test fair.play --fail-under 100 --json
test fair.play --with long_fair.rules --json
test wrong.play
test wrong.play --json
perft fair.rules 2 --players 3 --option rounds=1 --with long_fair.rules --json
perft typo.rules 2 --json
new mine --json
new mine --json --from fair.rules
new my_fair --from fair.rules --json
diff fair.rules long_fair.rules
diff fair.rules long_fair.rules --json
diff fair.rules typo.rules --json
export fair.rules stall
export fair.rules stall --json
export fair.rules stall -o stalls.csv --json
export fair.rules stall --output stalls.csv --json
export fair.rules stall --output stalls.csv --force --json
export fair.rules stall -o stalls.tsv
export fair.rules stall -o stalls.xlsx
simulate fair.rules --games 20 --jobs 1 --bots first,last --occupants --rows rows.jsonl --json
simulate fair.rules --games 2 --jobs 1 --most-decisions 1 --rows rows.csv --resume progress
simulate solo.rules --games 20 --jobs 1 --json
simulate crash.rules --games 2 --jobs 1 --json
simulate typo.rules --json
simulate solo.rules --bots nobody
simulate solo.rules --games 2 --jobs 1 --backend python --bots own_bots:Interrupted
simulate solo.rules --games 200 --jobs 2 --backend python --bots own_bots:Dying --json
compare fair.rules long_fair.rules --games 20 --jobs 1 --bots first,last --json
compare fair.rules --sweep rounds=1..2 --games 2 --jobs 1
compare fair.rules --sweep rounds=1..3:2 --games 2 --jobs 1
compare fair.rules --sweep rounds=1,3 --games 2 --jobs 1
compare fair.rules typo.rules --json
play fair.rules --bots first,last --seed 1 --backend python --save kept.play
play typo.rules
aid fair.rules --json
aid fair.rules -o aid.html --json
aid fair.rules -o aid.md --language fr
aid typo.rules --json
graph fair.rules --json
graph fair.rules -o graph.svg --json
graph typo.rules --json
fmt untidy.rules --check --json
fmt untidy.rules --json
fmt untidy.rules --json --check
fmt garbled.rules --json
serve --players 2
""".strip().splitlines()

# A callback checks these, so the parser cannot list them. With a missing game, a run stops just after that check.
_BACKENDS = ("auto", "native", "python")
_WITH_A_BACKEND = {"perft": "missing 1", "simulate": "missing", "compare": "missing missing", "play": "missing"}

_TYPES = {int: "integer", float: "number"}


def take():
    parsers = _keep_parsers()
    _run("--help")  # so that the first parser has every command
    runs = {f"bailli {line}": _outcome(line) for line in _RUNS}
    commands = {"bailli": _command(parsers[0])}
    commands |= {f"bailli {name}": _command(command) for name, command in parsers[0].commands.items()}
    for name, arguments in _WITH_A_BACKEND.items():
        if option := commands.get(f"bailli {name}", {}).get("options", {}).get("--backend"):
            option["choices"] = [b for b in _BACKENDS if _run(f"{name} {arguments} --backend {b}")[0] == 1]
    return {"usage": commands, "runs": runs, "files": _rows(), "codes": _codes()}


def _keep_parsers():
    """Catch the parser as Typer builds it, since where bailli keeps it is private."""
    parsers, build = [], typer.main.get_command

    def build_and_keep(app):
        parsers.append(build(app))
        return parsers[-1]

    typer.main.get_command = build_and_keep
    return parsers


def _run(line):
    """The exit status, and what went to standard output."""
    sys.argv = ["bailli", *shlex.split(line)]
    out = io.TextIOWrapper(io.BytesIO(), encoding="utf-8", write_through=True)
    with redirect_stdout(out), redirect_stderr(io.StringIO()):
        try:
            status = entry_points("console_scripts")["bailli"]()
        except SystemExit as stop:
            status = stop.code
    return status or 0, out.buffer.getvalue().decode()


def _outcome(line):
    status, out = _run(line)
    if not {"--json", "--sarif"} & set(line.split()):
        return {"status": status}
    try:
        found = shape(json.loads(out), maps=r"\.options$")
    except json.JSONDecodeError:
        return {"status": status}
    # A diagnostic that has no hint may be given one.
    found |= {path: "null | string" for path, types in found.items() if path.endswith(".hint") and types == "null"}
    return {"status": status, "shape": found}


def _command(command):
    # The annotations give the types, since each version of Typer keeps them in another place.
    hints = typing.get_type_hints(inspect.unwrap(command.callback))
    arguments, options = {}, {}
    for parameter in command.params:
        facts = _parameter(parameter, hints[parameter.name])
        if parameter.param_type_name == "argument":
            # Nobody types an argument's name, so only its place is kept.
            arguments[str(len(arguments) + 1)] = facts
        else:
            options |= dict.fromkeys([*parameter.opts, *parameter.secondary_opts], facts)
    return {"arguments": arguments, "options": options}


def _parameter(parameter, hint):
    while typing.get_args(hint):
        hint = typing.get_args(hint)[0]
    facts = {"takes": "nothing" if getattr(parameter, "is_flag", False) else _TYPES.get(hint, "text")}
    facts |= {"required": True} if parameter.required else {"default": parameter.default}
    if parameter.multiple or parameter.nargs == -1:
        facts["repeats"] = True
    if hint in _TYPES:
        limits = getattr(parameter, "type", parameter)
        facts["lower limit"] = getattr(limits, "min", None)
        # The most jobs depends on the system.
        if "--jobs" not in parameter.opts:
            facts["upper limit"] = getattr(limits, "max", None)
    return facts


def _rows():
    """The files that `--rows` wrote, which are for programs to read."""
    found = {}
    if (path := Path("rows.jsonl")).exists():
        found[path.name] = {"shape": shape([json.loads(line) for line in path.read_text().splitlines()])}
    if (path := Path("rows.csv")).exists():
        found[path.name] = {name: place for place, name in enumerate(path.read_text().splitlines()[0].split(","))}
    return found


def _codes():
    """Each code that `bailli explain` lists, with the severity that a diagnostic of that code has."""
    sample = bailli.load("idle.rules").warnings[0]
    codes = re.findall(r"^[A-Z]\d+", _run("explain")[1], re.MULTILINE)
    return {code: dataclasses.replace(sample, code=type(sample.code)(code)).severity for code in codes}
