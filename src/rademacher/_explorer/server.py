"""Serving the page on loopback until Ctrl-C."""

import os
import socket
from collections.abc import Callable

import uvicorn

from rademacher._core import InputError
from rademacher._explorer.app import create_app
from rademacher._explorer.jobs import Jobs

_LOOPBACK = "127.0.0.1"


class _Server(uvicorn.Server):
    def __init__(self, on_ready: Callable[[], None]) -> None:
        self._jobs, self._on_ready = Jobs(), on_ready
        app = create_app(self._jobs)
        super().__init__(uvicorn.Config(app, log_level="error", lifespan="off", ws="none", proxy_headers=False))

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        self._on_ready()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._jobs.close()  # or its open response would keep the server waiting
        await super().shutdown(sockets)


def serve(port: int, announce: Callable[[str], None]) -> None:
    """Port 0 is any free one. `announce` gets the page's address once it answers."""
    try:
        listener = socket.create_server((_LOOPBACK, port))
    except OSError as error:
        raise InputError(
            f"Cannot listen on port {port}: {os.strerror(error.errno or 0)}. Try without --port.",
            code="unavailable",
        ) from None
    with listener:
        # Headers and body are separate writes, and the second would wait 40 ms for an acknowledgement.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        address = f"http://{_LOOPBACK}:{listener.getsockname()[1]}/"
        _Server(lambda: announce(address)).run([listener])
