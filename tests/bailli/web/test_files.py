"""The page's files: their types, and their phrases."""

import mimetypes
import re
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


def test_each_phrase_is_a_plain_string_that_babel_can_extract():
    scripts = "".join(path.read_text(encoding="utf-8") for path in STATIC.glob("*.js") if path.name != "i18n.js")
    assert len(re.findall(r'\b_\(\s*"', scripts)) > 50
    assert re.findall(r'\b_\((?!\s*"[^"]*"\s*[,)]).*|\$\{[^}]*\b_\(.*', scripts) == []
