"""The shape of a value: the types found at each path, such as `$.players[].name`."""

import re
from collections import Counter, defaultdict

_JSON_TYPES = {
    dict: "object",
    list: "array",
    str: "string",
    int: "integer",
    float: "number",
    bool: "boolean",
    type(None): "null",
}


def json_type(value):
    return _JSON_TYPES[type(value)]


def shape(value, *, maps=None, rows=None, name=json_type):
    """A key that only some of the objects at a path have is also "absent".

    `maps` is a pattern for the paths of objects whose keys are data: those keys become `*`. `rows` is one for arrays
    in which each place has its own meaning.
    """
    types, counts, objects, parents = defaultdict(set), Counter(), Counter(), {}

    def visit(value, path):
        types[path].add(name(value))
        counts[path] += 1
        if isinstance(value, dict) and maps and re.search(maps, path):
            for inner in value.values():
                visit(inner, f"{path}.*")
        elif isinstance(value, dict):
            objects[path] += 1
            for key, inner in value.items():
                parents[f"{path}.{key}"] = path
                visit(inner, f"{path}.{key}")
        elif isinstance(value, list | tuple):
            for index, inner in enumerate(value):
                visit(inner, f"{path}[{index if rows and re.search(rows, path) else ''}]")

    visit(value, "$")
    for path, found in types.items():
        if "number" in found:
            found.discard("integer")
        if path in parents and counts[path] < objects[parents[path]]:
            found.add("absent")
    return {path: " | ".join(sorted(found)) for path, found in types.items()}
