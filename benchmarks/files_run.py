"""How many of the package's files a clean table passes through on its way to a printed leaderboard.

A file counts if one of its functions runs. What runs as a module is imported does not count.
"""

import inspect
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np
import pandas as pd
from click.testing import CliRunner
from markdown_tables import heading, row

import rademacher
from rademacher._cli import main as command_line

PACKAGE = Path(rademacher.__file__).parent


def write_clean_table(path):
    is_right = np.random.default_rng(0).random((200, 4)) < [0.6, 0.65, 0.7, 0.8]
    items = pd.Index([f"q{at}" for at in range(len(is_right))], name="item")
    pd.DataFrame(1 * is_right, items, ["ant", "bee", "cat", "dog"]).to_csv(path)


def print_leaderboard(path):
    outcome = CliRunner().invoke(command_line, ["leaderboard", str(path), "--seed", "0"])
    assert outcome.exit_code == 0, outcome.output


def files_run(path):
    """Of a second run, since the first one imports modules, whose top lines call functions too."""
    found = set()

    def watch(frame, event, argument):
        if event == "call" and frame.f_code.co_flags & inspect.CO_OPTIMIZED:
            found.add(frame.f_code.co_filename)

    print_leaderboard(path)
    sys.setprofile(watch)
    try:
        print_leaderboard(path)
    finally:
        sys.setprofile(None)
    return sorted(file.relative_to(PACKAGE) for file in map(Path, found) if file.is_relative_to(PACKAGE))


def main():
    with tempfile.TemporaryDirectory() as folder:
        write_clean_table(path := Path(folder, "clean.csv"))
        files = files_run(path)
    by_package = defaultdict(list)
    for file in files:
        by_package[file.parts[0]].append("/".join(file.with_suffix("").parts[1:]))
    heading("Package", "Files", "Which")
    for package, names in by_package.items():
        row(package, str(len(names)), ", ".join(names))
    row("All", str(len(files)), f"of {sum(name.startswith('rademacher') for name in sys.modules)} imported")


if __name__ == "__main__":
    main()
