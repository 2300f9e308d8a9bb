import json
import re
import shlex
from collections import Counter
from dataclasses import replace
from html.parser import HTMLParser
from pathlib import Path

import matplotlib as mpl
import numpy as np
import pytest
import support
from results import MAKERS, NAMES, result

import rademacher as rd

pytestmark = pytest.mark.slow


class Page(HTMLParser):
    def __init__(self, markup):
        super().__init__()
        self.tags, self.links, self.pieces = Counter(), [], []
        self.feed(markup)
        self.text = "\n".join(self.pieces)

    def handle_starttag(self, tag, attributes):
        self.tags[tag] += 1
        self.links += [value for name, value in attributes if name.endswith(("href", "src"))]

    def handle_data(self, data):
        self.pieces.append(data)


def written(path):
    return Page(Path(path).read_text(encoding="utf-8"))


@pytest.fixture(autouse=True)
def _with_a_file(in_a_folder):
    values = np.random.default_rng(0).integers(2, size=(60, 3))
    np.savetxt("data.csv", values, "%d", ",", header="a,b,y", comments="")


def run(line):
    return support.run(*shlex.split(line))


def test_a_report_of_everything_is_small_offline_and_keeps_names_as_text():
    with mpl.rc_context({"text.usetex": True}):  # the user's own settings play no part
        rd.report(*map(result, MAKERS), path="all.html")
    markup, page = Path("all.html").read_text(encoding="utf-8"), written("all.html")
    assert len(markup.encode()) < 2_000_000
    assert page.tags["section"] == len(MAKERS) <= page.tags["svg"]
    assert not {"script", "img", "link", "iframe"} & set(page.tags)
    assert all(link.startswith("#") for link in page.links + re.findall(r"url\((.*?)\)", markup))
    assert "\x1b" not in markup
    for name in NAMES[:3]:
        assert name in page.pieces
        assert name in Page("".join(re.findall("<svg.*?</svg>", markup, re.DOTALL))).pieces


def test_the_verdict_comes_first_and_what_repeats_the_run_last():
    test = replace(result("shuffle_test"), notes=(rd.Note("any", "A caveat."),))
    rd.report(test, path="test.html")
    landmarks = [
        test.verdict,
        "draws of noise",
        "More draws steady it",
        test.assumptions[0],
        test.notes[0].message,
        test.input_hash,
        f"numpy {np.__version__}",
    ]
    places = [written("test.html").text.index(text) for text in landmarks]
    assert places == sorted(places)


def test_an_estimate_is_never_called_certified():
    rd.report(rd.bound(result("one draw"), train_error=0.1), result("loss bound"), path="estimate.html")
    text = written("estimate.html").text
    assert "not a guarantee" in text
    assert not re.search(r"(?<!not )certified", text, re.IGNORECASE)


@pytest.mark.parametrize("name", MAKERS)
def test_a_notebook_shows_a_table(name):
    page = Page(result(name)._repr_html_())
    assert page.tags["table"]
    assert not page.tags["img"]
    assert all(note.message in page.text for note in result(name).notes if note.message.isprintable())


@pytest.mark.parametrize(
    ("line", "n_results"),
    [
        ("complexity data.csv", 1),
        ("complexity data.csv --class stumps --target y", 2),
        ("bound --complexity 0.1 --train-error 0.1 --n 500", 1),
        ("verify", 1),
        ("audit data.csv --jobs 1 --no-levels", 1),
        ("leaderboard data.csv --jobs 1", 1),
        ("shuffle data.csv --target y --model ridge --split ordered --jobs 1", 1),
        ("assess data.csv --target y --model ridge --draws 3 --jobs 1", 1),
    ],
)
def test_a_command_writes_the_report_that_its_json_gives_later(line, n_results):
    Path("saved.json").write_text(run(f"{line} --json --html now.html").stdout)
    assert run("report saved.json --html later.html").exit_code == 0
    now, later = written("now.html"), written("later.html")
    assert now.tags["section"] == n_results
    assert len(now.pieces) == len(later.pieces)
    assert sorted(re.findall(r"\d\.\d+", now.text)) == sorted(re.findall(r"\d\.\d+", later.text))


@pytest.mark.parametrize(
    "line",
    [
        "complexity data.csv --method sample --column a --column ' B' --jobs 2 --header",
        "bound data.csv --train-error 0.5 --loss-range -1 1",
    ],
)
def test_the_recorded_command_repeats_the_run(line):
    first = json.loads(run(f"{line} --json").stdout)
    assert json.loads(run(first["command"].removeprefix("rademacher ") + " --json").stdout) == first


@pytest.mark.parametrize(
    ("flag", "message"),
    [
        ("--html data.csv", "would overwrite data.csv"),
        ("--html absent/report.html", "no folder"),
        ("--html .", "it is a folder"),
        ("--html same --checkpoint same", "named twice"),
    ],
)
def test_a_bad_path_is_refused_before_the_work(flag, message):
    before = Path("data.csv").read_bytes()
    outcome = run(f"complexity data.csv {flag}")
    assert (outcome.exit_code, outcome.stdout, Path("data.csv").read_bytes()) == (2, "", before)
    assert message in outcome.stderr


@pytest.mark.parametrize("results", [(), ("report.html",), ([0.3],)])
def test_report_takes_only_results(results):
    with pytest.raises(rd.InputError, match="report takes results"):
        rd.report(*results, path="report.html")
