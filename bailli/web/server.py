"""Listen on a port, and serve until interrupted."""

import socket
from contextlib import AbstractContextManager
from types import FrameType

import uvicorn
from filelock import FileLock, Timeout

from bailli.web.guard import is_everywhere
from bailli.web.logic.refusal import Problem, Refusal
from bailli.web.registry import Registry
from bailli.web.routes import create_app


def listen(host: str, port: int) -> socket.socket:
    listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    # Connections inherit this; without it, each answer waits for the acknowledgement of its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def address(host: str, listener: socket.socket) -> str:
    name = socket.gethostname() if is_everywhere(host) else f"[{host}]" if ":" in host else host
    return f"http://{name}:{listener.getsockname()[1]}/"


def claim(registry: Registry) -> AbstractContextManager[object]:
    """Two servers would write over each other's moves. The claim lasts until the end of a `with` on the result."""
    try:
        return FileLock(registry.folder / "lock", timeout=0).acquire()
    except Timeout:
        message = f"another server is using {registry.folder}: stop it, or give this one a --folder of its own"
        raise Refusal(Problem.CONFLICT, message) from None


class Server(uvicorn.Server):
    def __init__(self, registry: Registry, host: str) -> None:
        app = create_app(registry, host)
        super().__init__(uvicorn.Config(app, log_level="warning", ws="none", timeout_graceful_shutdown=2))
        self._registry = registry

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        """Closing the registry first answers the pages that are waiting for news."""
        self._registry.close()
        super().handle_exit(sig, frame)
