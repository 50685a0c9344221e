"""The types of the page's files."""

import mimetypes
from pathlib import Path

import bailli.web

STATIC = Path(bailli.web.__file__).with_name("static")
TYPES = {".css": "text/css", ".html": "text/html", ".js": "text/javascript", ".svg": "image/svg+xml"}


def test_each_file_has_its_type_whatever_the_system_says(serve, monkeypatch):
    mimetypes.init()
    for suffix in TYPES:
        monkeypatch.setitem(mimetypes.types_map, suffix, "text/plain")
    client = serve()
    files = [file.relative_to(STATIC) for file in STATIC.rglob("*.*") if file.suffix not in (".ts", ".txt")]
    for path, suffix in {"/": ".html", **{f"/{file.as_posix()}": file.suffix for file in files}}.items():
        fresh = client.get(path)
        cached = client.get(path, headers={"if-none-match": fresh.headers["etag"]})
        found = [(answer.status_code, answer.headers["content-type"].partition(";")[0]) for answer in (fresh, cached)]
        assert found == [(200, TYPES[suffix]), (304, TYPES[suffix])], path
