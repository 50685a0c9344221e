"""Gather what runs the engine in a browser: Pyodide, the libraries, and bailli's own modules."""

import io
import json
import re
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from importlib import metadata, resources
from pathlib import Path
from typing import NamedTuple

from dsl.diagnostics import Code, fault, listing
from dsl.source import Span
from dsl.syntax.grammar import saved_parser
from interpreter.catalogue import languages

PYODIDE_VERSION = "314.0.7"
PYODIDE_ADDRESS = f"https://cdn.jsdelivr.net/pyodide/v{PYODIDE_VERSION}/full/"
_PYODIDE_FILES = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip", "pyodide-lock.json")
_OLDEST_PYTHON = (3, 14)
_NOTICE = (
    "These files are Pyodide, unchanged. It is under the Mozilla Public License 2.0, and Python has its own.\n"
    "Its source and both licences are at https://github.com/pyodide/pyodide\n"
)

# These have no wheel for a browser, but they run without their compiled parts.
_PLAIN_PYTHON = ("jinja2", "markupsafe")
_NEEDLESS_IN_A_LIBRARY = re.compile(r"(^|/)(tests|__pycache__)/|\.(pyi|pyd|dll|c|h|pxd|pyx|a)$|^markupsafe/.*\.so$")
_LOCALE = re.compile(r"babel/locale-data/(.*)\.dat")
_NEEDLESS_OF_OURS = re.compile(
    r"bailli/(adapters|analysis|cli|games|terminal|\w+/static|authoring/lsp|documents/(cards|graph))/|.*/__pycache__/"
)


class Platform(NamedTuple):
    """As pip names them."""

    python: str = "3.14"
    tag: str = "pyemscripten_2026_0_wasm32"


def pyodide_files(folder: str) -> tuple[dict[str, bytes], Platform]:
    """Raises `Faulty`, with the name of any part that is missing."""
    hint = f"give the folder of npm's package `pyodide`, or of a release of Pyodide, such as {PYODIDE_VERSION}"
    if not Path(folder).is_dir():
        raise fault(Span(folder), Code.UNREADABLE, f"{folder} is not a folder", hint)
    files = {}
    for name in _PYODIDE_FILES:
        try:
            files[name] = Path(folder, name).read_bytes()
        except OSError:
            continue
    if missing := [name for name in _PYODIDE_FILES if not files.get(name)]:
        raise fault(Span(folder), Code.UNREADABLE, f"{folder} lacks {listing(missing)}", hint)
    try:
        info = json.loads(files["pyodide-lock.json"])["info"]
        python, abi = tuple(map(int, info["python"].split(".")[:2])), info["abi_version"]
    except (ValueError, LookupError, TypeError, AttributeError):
        raise fault(Span(folder), Code.UNREADABLE, f"pyodide-lock.json in {folder} is damaged", hint) from None
    if python < _OLDEST_PYTHON:
        raise fault(Span(folder), Code.UNREADABLE, f"the Pyodide in {folder} is older than version 314", hint)
    platform = Platform(".".join(map(str, python)), f"pyemscripten_{abi}_wasm32")
    return files | {"NOTICE.txt": _NOTICE.encode()}, platform


def archives(platform: Platform, *, has_trained_bot: bool) -> dict[str, bytes]:
    """NumPy has one of its own, since only a trained bot needs it. Raises `Faulty` if pip cannot get a wheel."""
    wanted = ["babel", "platformdirs", "pydantic"]
    # The saved parser is for this very version.
    needs = [f"lark=={metadata.version('lark')}", *map(_requirement, [*wanted, *["numpy"] * has_trained_bot])]
    files = _downloaded(needs, "--platform", platform.tag, "--python-version", platform.python)
    files |= _downloaded([*map(_requirement, _PLAIN_PYTHON)], "--no-deps")
    files |= {**dict(_own_modules()), "parser": saved_parser()}
    numpy = {name: files.pop(name) for name in [*files] if name.startswith("numpy")}
    return {"engine.zip": _zipped(files)} | ({"numpy.zip": _zipped(numpy)} if numpy else {})


def _requirement(name: str) -> str:
    """With the versions that bailli allows."""
    return next(need for need in metadata.requires("bailli") or () if re.match(rf"{name}\b[^;]*$", need, re.IGNORECASE))


def _downloaded(needs: Sequence[str], *flags: str) -> dict[str, bytes]:
    files, kept_locales = {}, {"root", *languages(), *(code.partition("_")[0] for code in languages())}
    with tempfile.TemporaryDirectory() as folder:
        pip = [sys.executable, "-m", "pip", "download", "--quiet", "--disable-pip-version-check", "--no-input"]
        command = [*pip, "--only-binary", ":all:", "--dest", folder, *flags, *needs]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
        if done.returncode:
            said = [line for line in done.stderr.splitlines() if line.strip()]
            notes = [f"pip says: {line}" for line in [line for line in said if line.startswith("ERROR")] or said[-1:]]
            message = f"pip cannot get all the wheels that a browser needs: {listing([*needs])}"
            hint = "check that pip can reach its index, and that the index has wheels for Pyodide"
            raise fault(Span("<pip>"), Code.UNREADABLE, message, hint, *notes)
        for path in sorted(Path(folder).glob("*.whl")):
            with zipfile.ZipFile(path) as wheel:
                for name in wheel.namelist():
                    is_spare_locale = (locale := _LOCALE.fullmatch(name)) and locale[1] not in kept_locales
                    if not (name.endswith("/") or is_spare_locale or _NEEDLESS_IN_A_LIBRARY.search(name)):
                        files[name] = wheel.read(name)
    return files


def _own_modules() -> Iterator[tuple[str, bytes]]:
    for package in ("bailli", "dsl", "interpreter"):
        folder = Path(str(resources.files(package)))
        for path in sorted(folder.rglob("[!.]*")):
            name = path.relative_to(folder.parent).as_posix()
            if path.is_file() and not _NEEDLESS_OF_OURS.match(name):
                yield name, path.read_bytes()


def _zipped(files: Mapping[str, bytes]) -> bytes:
    """With no dates, so that a site changes only when its contents do."""
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, data in files.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
