"""Turn away what no page of ours would send, before any route sees it."""

import ipaddress
import re
import socket

from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from interpreter.catalogue import translatable

MOST_BYTES = 16_000
MOST_PLAYTHROUGH_BYTES = 2_000_000

# For what is made of the designer's files: it may style itself, but can run nothing and fetch nothing.
INERT = {
    "content-security-policy": "sandbox allow-modals; default-src 'none'; style-src 'unsafe-inline'; img-src data:"
}

_HEADERS = [
    (b"content-security-policy", b"default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"no-referrer"),
    (b"cache-control", b"no-store"),
]


def _address(name: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(name)
    except ValueError:
        return None


def is_everywhere(host: str) -> bool:
    return bool((address := _address(host)) and address.is_unspecified)


class Guard:
    """Checking Host stops a foreign name that resolves to this machine; checking Origin stops a foreign page."""

    def __init__(self, app: ASGIApp, host: str) -> None:
        self._app, self._is_everywhere = app, is_everywhere(host)
        self._names = {"localhost", "127.0.0.1", "::1", host.lower()}
        if self._is_everywhere:
            self._names |= {socket.gethostname().lower(), f"{socket.gethostname().lower()}.local"}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                own = {name for name, _ in message["headers"]}
                message["headers"] = [*message["headers"], *(header for header in _HEADERS if header[0] not in own)]
            await send(message)

        app = self._app
        if scope["type"] == "http" and (objection := self._objection(scope["path"], Headers(scope=scope))):
            app = JSONResponse({"reason": objection[1]}, objection[0])
        await app(scope, receive, send_with_headers)

    def _objection(self, path: str, headers: Headers) -> tuple[int, str] | None:
        host = headers.get("host", "").lower()
        name = re.sub(r":\d+$", "", host).strip("[]")
        if name not in self._names and not (self._is_everywhere and _address(name)):
            return 400, translatable("This server does not answer to that name.")
        if headers.get("origin", f"http://{host}").lower() != f"http://{host}":
            return 403, translatable("Requests from other sites are refused.")
        length = headers.get("content-length", "0")
        if "transfer-encoding" in headers or not re.fullmatch("[0-9]{1,20}", length):
            return 411, translatable("A request must state its length.")
        if int(length) > (MOST_PLAYTHROUGH_BYTES if path == "/api/load" else MOST_BYTES):
            return 413, translatable("This request is too large.")
        return None
