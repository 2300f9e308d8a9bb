"""The command, its guards and its jobs, on a server that the tests start."""

import asyncio
import gzip
import io
import json
import signal
import socket
import subprocess
import sys
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from urllib.parse import urlencode, urlsplit

import numpy as np
import pytest
from explorer_support import ENDLESS, explorer, features_csv, in_this_process
from support import assert_names, option, refused, run_or_raise

from rademacher._explorer import limits
from rademacher._explorer.jobs import Jobs
from rademacher._explorer.spelling import spelt

pytestmark = pytest.mark.slow

PREVIEW = {"question": "audit", "name": "mine.csv", "preview": True}


@pytest.fixture(scope="module")
def address():
    with explorer() as (_, address):
        yield address


@contextmanager
def request(address, path, body=None, **headers):
    headers = {"Origin": address.rstrip("/")} | {
        name.replace("_", "-"): value for name, value in headers.items()
    }
    with closing(HTTPConnection(urlsplit(address).netloc, timeout=120)) as connection:
        given = {name: value for name, value in headers.items() if value is not None}
        connection.request("GET" if body is None else "POST", path, body, given)
        with connection.getresponse() as response:
            yield response


def status(address, path, body=None, **headers):
    with request(address, path, body, **headers) as response:
        return response.status


def job_path(settings):
    return f"/api/job?{urlencode({'settings': json.dumps(settings)})}"


def until_drawing(response):
    assert any(b'"done"' in line for line in response)


def test_the_page_is_on_loopback_and_may_load_nothing_from_elsewhere(address):
    assert urlsplit(address).hostname == "127.0.0.1"
    with request(address, "/", Origin=None) as response:
        policy = response.headers["content-security-policy"]
        assert response.status == 200
    assert "default-src 'none'; script-src 'self';" in policy
    assert "frame-ancestors 'none'" in policy


@pytest.mark.parametrize("host", ["site.test", "localhost.site.test", "127.0.0.1.site.test:80", ""])
def test_another_host_is_refused(address, host):
    assert status(address, "/", Host=host, Origin=None) == 403
    assert status(address, "/api/witness", b"{}", Host=host, Origin=f"http://{host}") == 403


@pytest.mark.parametrize("origin", [None, "null", "http://site.test", "http://127.0.0.1:1", "http://127.0.0.1"])
@pytest.mark.parametrize("path", ["/api/witness", "/api/job"])
def test_another_origin_is_refused(address, origin, path):
    assert status(address, path, b"{}", Origin=origin) == 403


def test_a_tunnel_to_another_port_is_answered(address):
    assert (
        status(address, "/api/problems", b'{"seed": 0}', Host="localhost:9", Origin="http://localhost:9") == 200
    )


@pytest.mark.parametrize("path", ["/../app.py", "/%2e%2e/app.py", "/static/index.html", "/app.py", "/api/eval"])
def test_only_the_pages_own_files_are_served(address, path):
    assert status(address, path) == 404


@pytest.mark.parametrize("body", [b"", b"[]", b"[" * 7000, b"\xff", b'{"n": "\\ud800"}'], ids=range(5))
def test_a_malformed_question_gets_a_message(address, body):
    with request(address, "/api/engine", body) as response:
        assert (response.status, list(json.load(response))) == (400, ["error", "fields"])


def test_large_requests_are_refused_before_they_are_read(address):
    assert status(address, job_path(PREVIEW), b"", Content_Length=str(limits.MOST_FILE_BYTES + 1)) == 413
    assert status(address, "/api/engine", iter([b" " * 5000] * 2)) == 413  # of no declared length
    assert status(address, job_path(PREVIEW | {"name": "x" * 9000}), b"a\n1\n") == 413


def test_one_job_runs_at_a_time_and_ends_when_its_page_leaves(address):
    with request(address, job_path(ENDLESS), features_csv()) as first:
        until_drawing(first)
        assert status(address, job_path(PREVIEW), b"a\n1\n") == 429
    with request(address, job_path(PREVIEW), b"a,b\n0.1,0.2\n0.3,0.1\n") as response:
        assert json.loads(response.readlines()[-1])["preview"]["summary"] == "mine.csv: 2 rows × 2 columns."


def test_a_job_is_stopped_at_its_time_limit():
    async def run():
        incoming, sent = asyncio.Queue(), asyncio.Queue()
        incoming.put_nowait({"type": "http.request", "body": features_csv()})
        query = job_path(ENDLESS).partition("?")[2].encode()
        await Jobs(most_seconds=0.05)(
            {"type": "http", "query_string": query, "headers": []}, incoming.get, sent.put
        )
        return [sent.get_nowait() for _ in range(sent.qsize())]

    assert_names(json.loads(asyncio.run(run())[-1]["body"])["error"], "0.05 seconds")


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGINT")
def test_ctrl_c_during_a_job_ends_both_processes_cleanly():
    with (
        explorer(stderr=subprocess.PIPE) as (process, address),
        request(address, job_path(ENDLESS), features_csv()) as response,
    ):
        until_drawing(response)
        process.send_signal(signal.SIGINT)
        _, errors = process.communicate(timeout=60)  # the job shares the pipe, so it has ended too
    assert (process.returncode, errors.splitlines()[1:]) == (130, ["Interrupted."])


def test_a_job_that_waits_for_its_turn_does_not_start_once_the_server_stops():
    jobs, query = Jobs(), job_path(ENDLESS).partition("?")[2].encode()

    async def run():
        sent = asyncio.Queue()

        def tab():
            incoming = asyncio.Queue()
            incoming.put_nowait({"type": "http.request", "body": features_csv()})
            return jobs({"type": "http", "query_string": query, "headers": []}, incoming.get, sent.put)

        both = asyncio.gather(tab(), tab(), return_exceptions=True)
        await sent.get()  # the first has begun its answer
        jobs.close()
        return await both, [sent.get_nowait() for _ in range(sent.qsize())]

    (first, second), sent = asyncio.run(run())
    assert (first, second.status_code) == (None, 503)
    assert_names(json.loads(sent[-1]["body"])["error"], "stopped")


def test_a_busy_port_gets_one_message():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with refused("unavailable", port):
            run_or_raise("explore", "--no-open", "--port", port)


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    with refused("unavailable", "'.[explore]'"):
        run_or_raise("explore")


def pickled_array():
    np.save(file := io.BytesIO(), np.array([{}], dtype=object))
    return file.getvalue()


@pytest.mark.parametrize(
    ("settings", "data", "refusal"),
    [
        (
            ENDLESS | {"model": "model.py:make"},
            features_csv(),
            refused("bad_option", "'model.py:make'", "'ridge'"),
        ),
        (ENDLESS | {"draws": limits.MOST_DRAWS + 1}, features_csv(), refused("bad_option", "20,000")),
        (ENDLESS | {"target": ""}, features_csv(), refused("conflicting_options", "target")),
        (PREVIEW, b"", refused("too_little_data", "mine.csv")),
        (PREVIEW, pickled_array(), refused("bad_file", "mine.csv")),
        (PREVIEW, b"a,b\n" + b"1,2\n" * 1000, refused("too_large", "mine.csv", "1,000", option("max_cells"))),
        (PREVIEW, gzip.compress(b"1" * 20_000), refused("too_large", "mine.csv", "unpacks")),
    ],
    ids=["code", "draws", "no target", "empty", "pickle", "cells", "gzip"],
)
def test_jobs_that_are_refused(monkeypatch, settings, data, refusal):
    monkeypatch.setattr(limits, "MOST_CELLS", 1000)
    monkeypatch.setattr(limits, "MOST_UNPACKED_BYTES", 10_000)
    with refusal:
        in_this_process(monkeypatch, settings, data)
    assert "/mine.csv" not in spelt(refusal.error)


def test_a_name_is_never_taken_for_a_path(monkeypatch, tmp_path):
    (path := tmp_path / "private.csv").write_text("hidden\n0.1\n0.2\n")
    told = in_this_process(monkeypatch, PREVIEW | {"name": str(path)}, b"sent\n0.3\n0.1\n")
    assert told["columns"] == ["sent"]
    settings = PREVIEW | {"preview": False, "benchmark": str(path)}
    with refused("bad_option", "column", "'sent'"):
        in_this_process(monkeypatch, settings, b"sent\n0.3\n0.1\n")
