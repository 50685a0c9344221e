"""On import, stop with a clear message if another module hides `dsl` or `interpreter`, which come with bailli.

Python looks beside the user's script first. A `dsl.py` there would be run in place of ours, and the error would then
be about one of our submodules.
"""

import importlib.util
from pathlib import Path


def _check(package: str) -> None:
    ours = Path(__file__).parents[2] / package / "__init__.py"
    found = importlib.util.find_spec(package)
    if found and found.origin and ours.is_file() and Path(found.origin).resolve() != ours.resolve():
        theirs = Path(found.origin).parent if found.submodule_search_locations else found.origin
        raise ImportError(f"{theirs} hides bailli's own package `{package}`: give it another name", name=package)


_check("dsl")
_check("interpreter")
