"""Starting the explorer and a browser, for its tests and its benchmark."""

import os
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager

import numpy as np

# A job on `features_csv` that outlasts any test.
ENDLESS = {
    "question": "shuffle",
    "name": "mine.csv",
    "target": "label",
    "model": "svm",
    "noise": "auto",
    "draws": 20_000,
}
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
def chromium():
    from playwright.sync_api import sync_playwright

    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=find_chromium(), args=_QUIET) as browser,
    ):
        yield browser
