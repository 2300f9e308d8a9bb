"""Work on a user's file, one job at a time, each in a process that lasts as long as its request.

So cancelling, or closing the tab, stops even a single long fit, and no upload outlives its job.
"""

import asyncio
import json
import sys
from contextlib import suppress

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.types import Receive, Scope, Send

from rademacher._explorer import guards, limits

_WAIT_SECONDS = 2  # for a job that was just cancelled to end
_STOPPED = "The explorer was stopped. Start it again with: rademacher explore"


class Jobs:
    """An ASGI endpoint. The body is the file and any second one, and `settings` is in the query."""

    def __init__(self, most_seconds: float = limits.MOST_SECONDS) -> None:
        self._most_seconds, self._turn = most_seconds, asyncio.Lock()
        self._worker: asyncio.subprocess.Process | None = None
        self._is_closed = False

    def close(self) -> None:
        """Ends the job that is running, and lets none that waits take its place."""
        self._is_closed = True
        self._stop()

    def _stop(self) -> None:
        if self._worker and self._worker.returncode is None:
            with suppress(ProcessLookupError):
                self._worker.kill()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope, receive)
        settings = request.query_params.get("settings", "").encode()
        if len(settings) > limits.MOST_QUESTION_BYTES or b"\n" in settings:
            raise HTTPException(413, "The settings are too long.")
        data = await guards.body(request, limits.MOST_FILE_BYTES, limits.FILE_TOO_LARGE)
        try:
            await asyncio.wait_for(self._turn.acquire(), _WAIT_SECONDS)
        except TimeoutError:
            raise HTTPException(429, "A job is running in another tab. Wait for it, or cancel it.") from None
        try:
            if self._is_closed:
                raise HTTPException(503, _STOPPED)
            await self._work(settings + b"\n" + data, receive, send)
        finally:
            self._turn.release()

    async def _work(self, job: bytes, receive: Receive, send: Send) -> None:
        # -P keeps the working folder's files from being imported, and a new session keeps Ctrl-C for us.
        self._worker = worker = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", "rademacher._explorer.worker"),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            start_new_session=True,
        )
        assert worker.stdin
        assert worker.stdout
        if self._is_closed:  # while the process was starting
            self._stop()

        async def stop_when_the_page_leaves() -> None:
            await receive()  # the body is read, so only a disconnect can come
            self._stop()

        watch, failure = asyncio.create_task(stop_when_the_page_leaves()), None
        headers = [(b"content-type", b"application/x-ndjson")]
        try:
            await send({"type": "http.response.start", "status": 200, "headers": headers})
            worker.stdin.write(job)
            worker.stdin.close()
            async with asyncio.timeout(self._most_seconds):
                while chunk := await worker.stdout.read(1 << 16):
                    await send({"type": "http.response.body", "body": chunk, "more_body": True})
                if await worker.wait():
                    failure = "The job stopped before it finished. The terminal may say why."
        except TimeoutError:
            failure = f"The job passed the limit of {self._most_seconds:g} seconds. Use the command line."
        finally:
            watch.cancel()
            self._stop()
            await worker.wait()
        if failure and self._is_closed:
            failure = _STOPPED
        last = f"\n{json.dumps({'error': failure})}\n" if failure else ""
        await send({"type": "http.response.body", "body": last.encode()})
