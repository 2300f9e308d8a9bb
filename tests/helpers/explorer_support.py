"""Starting the explorer and a browser, for its tests and its benchmark."""

import json
import os
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager

import numpy as np
import pytest
from playwright.sync_api import expect, sync_playwright

from rademacher._explorer import worker
from rademacher._explorer.fields import Fields

expect.set_options(timeout=90_000)  # a first run compiles the kernels

# A job on `features_csv` that outlasts any test.
ENDLESS = {
    "question": "shuffle",
    "name": "mine.csv",
    "target": "label",
    "model": "svm",
    "noise": "auto",
    "draws": 20_000,
}
DESKTOP = {"viewport": {"width": 1366, "height": 650}}
PHONE = {"viewport": {"width": 390, "height": 740}, "has_touch": True, "is_mobile": True}
_QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]


def as_csv(names, rows):
    return "\n".join(",".join(map(str, row)) for row in [names, *rows]).encode()


def features_csv():
    """The first feature decides the label."""
    features = np.random.default_rng(0).normal(0, 0.02, size=(120, 3)).round(5).tolist()
    return as_csv(["a", "b", "c", "label"], [[*row, "up" if row[0] > 0 else "down"] for row in features])


def in_this_process(monkeypatch, settings, data):
    """All that a job tells its page."""
    monkeypatch.setattr(sys, "stdin", sys.stdin)  # to be put back
    told = {}
    worker.work(Fields(json.dumps(settings)), data, told.update)
    return told


def find_chromium():
    names = (os.environ.get("CHROMIUM"), "chromium", "chromium-browser", "google-chrome")
    return next(filter(None, (shutil.which(name) for name in names if name)), None)


@contextmanager
def explorer(**popen):
    """The running command, and the address that it printed."""
    command = [sys.executable, "-m", "rademacher", "explore", "--no-open"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **popen) as process:
        try:
            yield process, process.stdout.readline().strip()
        finally:
            process.send_signal(signal.SIGTERM)
            try:
                process.wait(30)
            finally:
                process.kill()


@contextmanager
def browser():
    """Chromium, or the Firefox whose path is in FIREFOX."""
    with sync_playwright() as playwright:
        if firefox := os.environ.get("FIREFOX"):
            launched = playwright.firefox.launch(channel="moz-firefox", executable_path=firefox)
        else:
            launched = playwright.chromium.launch(executable_path=find_chromium(), args=_QUIET)
        with launched:
            yield launched


@contextmanager
def running_site(pytestconfig):
    """A browser and the explorer's address."""
    if not (os.environ.get("FIREFOX") or find_chromium()):
        reason = "The explorer's browser tests need Chromium on PATH, or its path in CHROMIUM."
        if os.environ.get("CI") == "true":
            pytest.fail(reason)
        with pytestconfig.pluginmanager.get_plugin("capturemanager").global_and_fixture_disabled():
            print(f"\nSkipped: {reason}")  # pytest shows reasons only when asked
        pytest.skip(reason)
    with explorer() as (_, address), browser() as launched:
        yield launched, address


@contextmanager
def watched_page(launched, address, device=DESKTOP):
    """It also checks that no script failed and that nothing was fetched from elsewhere."""
    problems, requests = [], []
    with launched.new_context(base_url=address, **device) as context:
        context.set_default_timeout(90_000)
        page = context.new_page()
        page.on("pageerror", lambda error: problems.append(error))
        page.on("console", lambda said: "Content Security" in said.text and problems.append(said.text))
        page.on("request", lambda request: requests.append(request.url))
        yield page
    assert problems == []
    assert [url for url in requests if not url.removeprefix("blob:").startswith(address)] == []


def upload(page, name, data):
    page.locator("#file").set_input_files({"name": name, "mimeType": "text/csv", "buffer": data})


def drop(page, selector, *files):
    """Whether the page took the drag and the drop, which the browser would otherwise act on."""
    return page.locator(selector).evaluate(
        """(target, files) => {
          const dataTransfer = new DataTransfer();
          for (const [name, text] of files) dataTransfer.items.add(new File([text], name));
          const drag = { dataTransfer, bubbles: true, cancelable: true };
          const send = (type) => !target.dispatchEvent(new DragEvent(type, drag));
          return send("dragover") && send("drop");
        }""",
        [[name, data.decode()] for name, data in files],
    )


def expect_to_fit_a_phone(page):
    page.set_viewport_size({"width": 360, "height": 740})
    page.wait_for_function("() => innerWidth === 360")
    root = page.locator("html")
    expect(root).to_have_js_property("scrollWidth", root.evaluate("root => root.clientWidth"))
