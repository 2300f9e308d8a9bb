"""Every example in the manual runs, and every link leads somewhere.

A `text` block straight after a `python` or `sh` block must be what that block prints to standard output.
`make printouts` rewrites those blocks.

A few examples read published results that are not ours to hand out. They run only if the environment variable
PUBLISHED_DATA names a folder that holds their files.
"""

import io
import os
import re
import shlex
import shutil
from contextlib import redirect_stdout
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from logs import lm_eval_files, written
from paths import ROOT
from support import run

pytestmark = pytest.mark.usefixtures("in_a_folder")
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted(ROOT.glob("docs/**/*.md"))]
# These need a server, and have tests of their own.
SERVED = ("explore", "--scheduler")
PUBLISHED = (
    "humaneval_plus.csv",
    "swebench_verified_bash_only.csv",
)
EXAMPLE = re.compile(
    r"^```(?P<language>python|sh)\n(?P<code>.*?)^```$(?:\n+```text\n(?P<shown>.*?)^```$)?",
    re.DOTALL | re.MULTILINE,
)


def commands(code):
    lines = (shlex.split(line, comments=True) for line in code.replace("\\\n", " ").splitlines())
    return [words[1:] for words in lines if words[:1] == ["rademacher"] and not set(words) & set(SERVED)]


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def pages_with_examples():
    for page in PAGES:
        examples = list(EXAMPLE.finditer(page.read_text(encoding="utf-8")))
        if any(example["language"] == "python" for example in examples):
            yield pytest.param(page, id=name_of(page), marks=pytest.mark.slow)
        elif any(commands(example["code"]) for example in examples):
            yield pytest.param(page, id=name_of(page))


@pytest.fixture
def _with_the_files_that_examples_name(in_a_folder):
    rng, n = np.random.default_rng(0), 120
    numbers = pd.DataFrame(rng.normal(size=(2 * n, 3)).round(4), columns=["mean radius", "texture", "area"])
    tumours = numbers.assign(
        diagnosis=np.where(numbers["mean radius"] > rng.normal(size=2 * n), "bad", "benign")
    )
    returns = (numbers / 100).set_index(pd.bdate_range("2024-01-01", periods=2 * n, name="date"))
    right = (numbers > -1).astype(int)
    tables = {
        "tumours": tumours[:n],
        "new": tumours[n:],
        "data": numbers.assign(label=right["area"]),
        "returns": returns.iloc[:, :2].reset_index(),
        "index": returns.iloc[:, 2].reset_index(),
        "predictions": right,
        "results": right,
        "risks": numbers.set_axis(["old", "new", "y"], axis=1).assign(new=numbers["area"], y=right["area"]),
        "folds": numbers[:50],
        "suite": right.assign(benchmark=["maths", "code"] * n),
        "losses": (numbers**2).assign(subject=[f"s{row // 4}" for row in range(2 * n)]),
        "tasks": right.set_axis([f"r{row % 30}__{row}" for row in range(2 * n)]).reset_index(names="id"),
    }
    for name, table in tables.items():
        table.to_csv(f"{name}.csv", index=False)
    shutil.copytree(ROOT / "tests/runs", "tests/runs")
    for model, column in {"old": "texture", "new": "area"}.items():
        for name, content in lm_eval_files(model, {"quiz": right[column].tolist()}).items():
            written(Path("logs", name), content)


def has_its_data(code):
    """Brings in the published files that an example names. A folder that is named must hold them."""
    needed = [name for name in PUBLISHED if name in code]
    if not (folder := os.environ.get("PUBLISHED_DATA")):
        return not needed
    for name in needed:
        shutil.copyfile(ROOT / folder / name, name)
    return True


def printed_by_python(code, names):
    with redirect_stdout(io.StringIO()) as output:
        exec(code, names)
    # A comment on a line that prints quotes one of its figures.
    for figure in re.findall(r"^print\(.*#.*?(\d\.\d+)", code, re.MULTILINE):
        assert figure in output.getvalue()
    return output.getvalue()


def printed_by_commands(code):
    printed = ""
    for words in commands(code):
        words, saved_as = (words[:-2], words[-1]) if ">" in words else (words, None)
        outcome = run(*words)
        assert outcome.exit_code == ("--require-survivor" in words or outcome.stdout.startswith("Failed")), (
            outcome.stderr
        )
        if saved_as:
            Path(saved_as).write_text(outcome.stdout, encoding="utf-8")
        else:
            printed += outcome.stdout
    return printed


def with_fresh_printouts(text):
    """The page's examples run in order, and share their names and files."""
    names = {}

    def refreshed(example):
        language, code, shown = example.groups()
        if not has_its_data(code):
            return example[0]
        printed = printed_by_python(code, names) if language == "python" else printed_by_commands(code)
        if shown is None:
            return example[0]
        assert printed.strip(), f"A text block follows an example that prints nothing:\n{code}"
        lines = "".join(line.rstrip() + "\n" for line in printed.strip("\n").splitlines())
        return text[example.start() : example.start("shown")] + lines + "```"

    return EXAMPLE.sub(refreshed, text)


@pytest.mark.parametrize("page", list(pages_with_examples()))
def test_examples_run_and_print_what_is_shown(page, request):
    if page != ROOT / "README.md":  # which must make its own
        request.getfixturevalue("_with_the_files_that_examples_name")
    fresh = with_fresh_printouts(page.read_text(encoding="utf-8"))
    if os.environ.get("REFRESH_PRINTOUTS"):
        page.write_text(fresh, encoding="utf-8")
    assert page.read_text(encoding="utf-8") == fresh, "A printout is stale. Run `make printouts`."


def test_only_a_printout_straight_after_its_code_is_rewritten():
    page = "```python\nprint(6 * 7)\n```\n\n```text\n{}```\n\n"
    page += "```python\nprint(1)\n```\nA file:\n```text\na,b\n```\n"
    assert with_fresh_printouts(page.format("41\n")) == page.format("42\n")
    assert with_fresh_printouts(page.format("")) == page.format("42\n")


def test_a_command_has_a_printout_too():
    page = (
        "```sh\nrademacher bound --noise-accuracy 0.71 --train-error 0.05 \\\n  --n 2000\n```\n```text\n```\n"
    )
    assert "0.561" in with_fresh_printouts(page)


def test_an_example_on_published_data_runs_only_if_its_folder_is_named(monkeypatch):
    page = f"```python\nfrom pathlib import Path\nprint(Path('{PUBLISHED[0]}').read_text())\n```\n"
    page += "```text\n{}\n```\n```python\nprint(6 * 7)\n```\n```text\n{}\n```\n"
    monkeypatch.delenv("PUBLISHED_DATA", raising=False)
    assert with_fresh_printouts(page.format("old", 41)) == page.format("old", 42)

    folder = Path("published").absolute()
    folder.mkdir()
    monkeypatch.setenv("PUBLISHED_DATA", str(folder))
    with pytest.raises(FileNotFoundError):
        with_fresh_printouts(page)
    (folder / PUBLISHED[0]).write_text("new")
    assert with_fresh_printouts(page.format("old", 41)) == page.format("new", 42)


def test_a_figure_in_a_comment_must_be_printed():
    with pytest.raises(AssertionError):
        with_fresh_printouts("```python\nprint(0.25)  # 0.35\n```\n")


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings]
