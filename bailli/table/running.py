"""Listen on a port, and serve until interrupted."""

import socket
import sys
from types import FrameType
from typing import TextIO

import uvicorn

from bailli.table.guard import is_everywhere
from bailli.table.hall import Hall
from bailli.table.server import create_app


def listen(host: str, port: int) -> socket.socket:
    listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    # Connections inherit this; without it, each answer waits for the acknowledgement of its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def address(host: str, listener: socket.socket) -> str:
    name = socket.gethostname() if is_everywhere(host) else f"[{host}]" if ":" in host else host
    return f"http://{name}:{listener.getsockname()[1]}/"


def claim(hall: Hall) -> TextIO:
    """Two servers would write over each other's moves. The claim lasts until the file is closed.

    Raises `BlockingIOError` if another server has the folder.
    """
    file = (hall.folder / "lock").open("w")
    if sys.platform != "win32":
        import fcntl

        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    return file


class Server(uvicorn.Server):
    def __init__(self, hall: Hall, host: str) -> None:
        app = create_app(hall, host)
        super().__init__(uvicorn.Config(app, log_level="warning", ws="none", timeout_graceful_shutdown=2))
        self._hall = hall

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        """Closing the hall first answers the pages that are waiting for news."""
        self._hall.close()
        super().handle_exit(sig, frame)
