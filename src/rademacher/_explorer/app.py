"""The routes. They are private to the page, and none takes a path or code."""

import asyncio
import json
from collections.abc import Callable
from importlib.resources import files

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from rademacher._core import InputError
from rademacher._explorer import calculator, engine, flexibility, form, guards, limits, practice
from rademacher._explorer.fields import Fields
from rademacher._explorer.jobs import Jobs
from rademacher._explorer.shown import Answer
from rademacher._explorer.spelling import fields_named, spelt
from rademacher._results.result import plain

_MEDIA_TYPES = {"html": "text/html", "css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}
_OFFER = {"most_bytes": limits.MOST_FILE_BYTES, "too_large": limits.FILE_TOO_LARGE}  # imported as offer.js
_QUESTIONS: dict[str, Callable[[Fields], Answer]] = {
    "engine": engine.answer,
    "witness": engine.witness,
    "flexibility": flexibility.answer,
    "bound": calculator.bound,
    "law": calculator.law,
    "problems": practice.questions,
    "check": practice.check,
}


def create_app(jobs: Jobs) -> Starlette:
    return Starlette(
        routes=[
            *_static_routes(),
            *(_question_route(name, answer) for name, answer in _QUESTIONS.items()),
            Route("/api/job", jobs, methods=["POST"]),
        ],
        middleware=[Middleware(guards.OwnPageOnly)],
        exception_handlers=dict.fromkeys((InputError, HTTPException, ClientDisconnect), _refuse),
    )


def _static_routes() -> list[Route]:
    """Read once, so that no request ever reaches the file system."""

    def route(name: str, content: bytes, media_type: str) -> Route:
        async def endpoint(_: Request) -> Response:
            return Response(content, media_type=media_type)

        return Route("/" if name == "index.html" else f"/{name}", endpoint)

    contents = {file.name: file.read_bytes() for file in (files(__package__) / "static").iterdir()}
    contents["index.html"] = form.filled(contents["index.html"].decode()).encode()
    contents["offer.js"] = f"export default {json.dumps(_OFFER)};".encode()
    return [
        route(name, content, media_type)
        for name, content in contents.items()
        if (media_type := _MEDIA_TYPES.get(name.rpartition(".")[2]))
    ]


def _question_route(name: str, answer: Callable[[Fields], Answer]) -> Route:
    # One of a kind at a time: that caps the memory, and a refit sets process-wide seeds and warning filters.
    turn = asyncio.Lock()

    async def endpoint(request: Request) -> Response:
        fields = Fields(await guards.body(request, limits.MOST_QUESTION_BYTES, "The request is too large."))
        async with turn:
            found = await run_in_threadpool(answer, fields)
        return Response(json.dumps(found, default=plain, allow_nan=False), media_type="application/json")

    return Route(f"/api/{name}", endpoint, methods=["POST"])


async def _refuse(_: Request, error: Exception) -> Response:
    status, message, fields = 400, str(error), []
    if isinstance(error, InputError):
        message, fields = spelt(error), fields_named(error)
    elif isinstance(error, HTTPException):
        status, message = error.status_code, error.detail
    # A lone surrogate in a quoted value has no UTF-8.
    return JSONResponse({"error": message.encode(errors="replace").decode(), "fields": fields}, status)
