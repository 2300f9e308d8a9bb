import base64
import json
import re
import shlex
from collections import Counter
from dataclasses import replace
from html.parser import HTMLParser
from pathlib import Path

import matplotlib as mpl
import numpy as np
import pandas as pd
import pytest
import support
from explorer_support import browser, find_chromium
from results import MAKERS, NAMES, result
from support import refused, unnamed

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


@pytest.fixture(scope="module")
def everything(tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "all.html"
    with mpl.rc_context({"text.usetex": True}):  # the user's own settings play no part
        rd.report(*map(result, MAKERS), path=path)
    return path


def test_a_report_of_everything_is_small_offline_and_keeps_names_as_text(everything):
    markup, page = everything.read_text(encoding="utf-8"), written(everything)
    assert len(markup.encode()) < 2_000_000
    assert page.tags["section"] == len(MAKERS) <= page.tags["svg"]
    assert not {"script", "img", "link", "iframe"} & set(page.tags)
    links = page.links + re.findall(r"url\((.*?)\)", markup)
    assert all(link.startswith(("#", "data:text/csv;")) for link in links)
    assert page.tags["figure"] == page.tags["figcaption"]
    assert "\x1b" not in markup
    for name in NAMES[:3]:
        assert name in page.pieces
        assert name in Page("".join(re.findall("<svg.*?</svg>", markup, re.DOTALL))).pieces


def test_the_verdict_comes_first_and_what_repeats_the_run_last():
    test = replace(result("shuffle_test"), notes=(rd.Note("any", "A caveat."),))
    rd.report(test, path="test.html")
    landmarks = [
        test.verdict.partition(" Take care")[0],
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
    messages = [note["message"] for note in result(name).to_dict()["notes"]]
    assert all(message in page.text for message in messages if message.isprintable())


@pytest.mark.parametrize(
    ("line", "n_results"),
    [
        ("complexity data.csv", 1),
        ("complexity data.csv --class stumps --target y", 2),
        ("bound --complexity 0.1 --train-error 0.1 --n 500", 1),
        ("verify", 1),
        ("audit data.csv --jobs 1 --no-levels", 1),
        ("leaderboard data.csv --exclude y --jobs 1", 1),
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


@pytest.mark.parametrize("results", [(), ("report.html",), ([0.3],), ({},), ({"name": 0.3},)])
def test_report_takes_only_results(results):
    with refused("bad_option", "report"):
        rd.report(*results, path="report.html")


@pytest.mark.parametrize("given", [{"title": 3}, {"author": ["A"]}, {"remarks": b"text"}])
def test_the_cover_takes_only_text(given):
    with refused("bad_option", *given):
        rd.report(result("bound"), path="report.html", **given)


def test_a_name_must_be_text():
    with refused("bad_option", "name", 1):
        rd.report({1: result("bound")}, path="report.html")


def test_the_cover_and_the_names_stay_text_from_python_and_the_command_line():
    cover = {"title": "<b>Q3</b>", "author": "A & <i>B</i>", "remarks": "<script>one\ntwo\n\nthree"}
    result("bound").save("bound.json")
    rd.report({"path": result("bound"), NAMES[0]: result("bound")}, path="python.html", **cover)
    flags = [word for name, text in cover.items() for word in (f"--{name}", text)]
    support.run("report", "bound.json", "bound.json", "--name", "path", "--name", NAMES[0], *flags)
    page = written("python.html")
    assert page.pieces == written("rademacher-report.html").pieces
    assert {"<b>Q3</b>", "A & <i>B</i>", "<script>one", "two", "three", "path", NAMES[0]} <= set(page.pieces)
    assert not {"script", "img", "i"} & set(page.tags)


def test_each_file_needs_its_name():
    result("bound").save("bound.json")
    outcome = run("report bound.json bound.json --name one")
    assert (outcome.exit_code, unnamed(outcome.stderr, "1 name", "2 files")) == (2, [])


def test_a_saved_result_can_be_printed_in_full():
    result("bound").save("bound.json")
    assert run("report bound.json --verbose").stdout == result("bound").to_text(verbose=True) + "\n"


def test_the_summary_says_what_each_verdict_is_about_and_who_passed():
    days = pd.bdate_range("2024-01-01", periods=100, name="date")
    returns = pd.DataFrame(np.random.default_rng(0).normal([0.01, 0], 0.01, (100, 2)), days, ["good", "idle"])
    returns.to_csv("returns.csv")
    Path("audit.json").write_text(run("audit returns.csv --draws 99 --seed 0 --json").stdout)
    Path("shuffle.json").write_text(run("shuffle data.csv --target y --model ridge --draws 19 --json").stdout)
    run("report audit.json shuffle.json")
    text = " ".join(written("rademacher-report.html").text.split())
    summary, sections = text.partition("Summary")[2].split("1. Backtest audit")
    assert "Data returns.csv; 100 periods Roles date 'date'; candidates 'good', 'idle' " in summary
    assert "Dates 2024-01-01 to 2024-05-17 Survivors good " in summary
    assert "Model RidgeClassifier" in summary
    assert "Data data.csv; 60 rows; 2 features; predicting 'y' Significant " in summary
    assert re.search(r"Model Pipeline\(.*RidgeClassifier\(.* Target y Features 'a', 'b' ", sections)


def test_the_whole_table_is_in_the_report_and_safe_in_a_spreadsheet():
    names = ["=1+1", "@cmd", *(f"rule {at}" for at in range(30))]
    pd.DataFrame(np.random.default_rng(0).normal(0, 0.01, (60, 32)), columns=names).to_csv("r.csv", index=False)
    run("audit r.csv --draws 39 --csv table.csv --html audit.html")
    (link,) = [link for link in written("audit.html").links if link.startswith("data:")]
    download = base64.b64decode(link.partition(",")[2])
    assert download == Path("table.csv").read_bytes()
    assert list(pd.read_csv("table.csv")["name"]) == ["'=1+1", "'@cmd", *names[2:]]
    folded = re.search("<details>.*</details>", Path("audit.html").read_text(encoding="utf-8"), re.DOTALL)[0]
    assert set(names) <= set(Page(folded).pieces)


_MEASURE = """() => {
  const shown = (what) => [...document.querySelectorAll(what)].filter((one) => one.getClientRects().length);
  const scale = (text) => Math.hypot(text.getScreenCTM().a, text.getScreenCTM().b);
  const size = (text) => parseFloat(getComputedStyle(text).fontSize) * scale(text);
  const right = (one) => one.getBoundingClientRect().right;
  return {
    smallest: Math.min(...shown("svg text").map(size)),
    figures: shown("figure svg").length,
    clipped: shown("svg text").filter((one) => right(one) > right(one.closest("svg")) + 1).length,
    standings: shown("td.rd-standing").length,
    off: shown(".rd-list td, .rd-figures td").filter((one) => right(one) > innerWidth).length,
    width: document.documentElement.scrollWidth,
  };
}"""


@pytest.mark.skipif(not find_chromium(), reason="It needs Chromium.")
def test_a_phone_and_a_desktop_show_chart_text_and_who_passed(everything):
    pytest.importorskip("playwright")
    with browser() as launched:
        page = launched.new_page()
        page.goto(everything.as_uri())
        for width in (390, 1280):
            page.set_viewport_size({"width": width, "height": 800})
            found = page.evaluate(_MEASURE)
            assert found["smallest"] >= 11.5
            assert found["figures"] == written(everything).tags["figure"]
            assert (found["clipped"], found["off"], found["width"]) == (0, 0, width)
            assert found["standings"] > 20
        with page.expect_download() as download:
            page.get_by_text("Download the whole table").last.click()
        assert list(pd.read_csv(download.value.path())["name"]) == list(result("regression").table.index)
