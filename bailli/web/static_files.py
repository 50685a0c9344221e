"""Serve the page's files, each with a type that does not depend on the system.

Python asks the system for a file's type, and the Windows registry often says that `.js` is `text/plain`. A browser
refuses to run such a script, and the page stays blank.
"""

import os
from pathlib import Path
from typing import Any

from fastapi.responses import Response
from fastapi.staticfiles import StaticFiles

_TYPES = {
    ".css": "text/css; charset=utf-8",
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".svg": "image/svg+xml",
}


class PageFiles(StaticFiles):
    def __init__(self) -> None:
        super().__init__(
            directory=Path(__file__).with_name("static"), packages=[("bailli.scene", "artwork")], html=True
        )

    def file_response(self, full_path: str | os.PathLike[str], *arguments: Any, **options: Any) -> Response:
        response = super().file_response(full_path, *arguments, **options)
        # Also on "not modified", so that a browser corrects the type of a file that it has cached.
        response.headers["content-type"] = _TYPES.get(Path(full_path).suffix, "application/octet-stream")
        return response
