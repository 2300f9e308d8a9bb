"""Who may ask, and how much. Any web site can make a browser send requests to a loopback port."""

import re

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

# Any port, so that an SSH tunnel works. It is the name that gives away DNS rebinding.
_OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost)(:\d{1,5})?")
_HEADERS = {
    # The report's frame inherits this policy, and its styles are inline.
    "content-security-policy": "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; "
    "img-src 'self' data:; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "cross-origin-resource-policy": "same-origin",
    "referrer-policy": "same-origin",
    "x-content-type-options": "nosniff",
    "cache-control": "no-store",
}


class OwnPageOnly:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        refusal = _refusal(scope["method"], Headers(scope=scope))
        app = JSONResponse({"error": refusal}, 403) if refusal else self._app
        await app(scope, receive, with_headers)


def _refusal(method: str, headers: Headers) -> str | None:
    host, origin = headers.get("host", "").lower(), headers.get("origin")
    if not _OWN_HOST.fullmatch(host):
        return "The explorer answers only at 127.0.0.1 and localhost."
    if origin != f"http://{host}" and (origin is not None or method not in ("GET", "HEAD")):
        return "The explorer answers only its own page."
    return None


async def body(request: Request, most_bytes: int, too_large: str) -> bytes:
    """Refused on the declared length if there is one, and otherwise as soon as it passes the limit."""
    if int(request.headers.get("content-length", 0)) > most_bytes:
        raise HTTPException(413, too_large)
    data = bytearray()
    async for chunk in request.stream():
        data += chunk
        if len(data) > most_bytes:
            raise HTTPException(413, too_large)
    return bytes(data)
