"""A secret is planted wherever one can enter, and every saved byte is searched for it."""

import base64
import json
import re
import shutil
import subprocess
import sys
import warnings
from enum import StrEnum
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Literal

import numpy as np
import pandas as pd
import pytest
from paths import RUNS
from scipy import stats
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.compose import ColumnTransformer
from sklearn.linear_model import RidgeClassifier
from sklearn.metrics import f1_score, make_scorer
from sklearn.model_selection import GridSearchCV, KFold, RepeatedKFold
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from support import assert_names, note_of, refused, run

import rademacher as rd
from rademacher._cli.signing import without_folders
from rademacher._results.provenance import of_models

pytestmark = pytest.mark.usefixtures("in_a_folder")

SECRET, FIGURE = "hunter2", 7355608.25
X = pd.DataFrame(np.random.default_rng(0).normal(size=(40, 2)), columns=["age", "dose"])
Y = pd.Series([0, 1] * 20, name="y")
HOLDERS = [
    f"postgresql://ann:{SECRET}@db/x",
    f"Driver=x;PWD={SECRET}",
    f"https://example.org/?api_key={SECRET}",
    ("ann", SECRET),
    {"Cookie": SECRET},
    {SECRET: 1},
    {SECRET},
    SECRET.encode(),
    np.array([SECRET]),
    Path(SECRET),
    SimpleNamespace(key=SECRET),
    partial(print, SECRET, end=SECRET),
    [[FIGURE, 1], [2, 3]],
    [{"age": FIGURE}],
    [FIGURE, SECRET],
    [FIGURE] * 30,
    pd.DataFrame({"age": [FIGURE]}),
]


class Remote(ClassifierMixin, BaseEstimator):
    """It warns on the real labels, and fails on about half of the others."""

    def __init__(self, held=None, fails=False):
        self.held, self.fails = held, fails

    def fit(self, X, y, token=None):
        warnings.warn(f"retrying {SECRET}", stacklevel=1)
        if self.fails == "always" or (self.fails and np.asarray(y)[0] == np.asarray(y)[1] == 1):
            raise ConnectionError(f"refused {SECRET}")
        self.classes_ = np.unique(y)
        return self

    def predict(self, X):
        return self.classes_[(np.asarray(X)[:, 0] > 0).astype(int)]


class Folds(KFold):
    def __init__(self, dsn):
        super().__init__(2)
        self.dsn = dsn


def hits(y, said, key=None):
    return float(np.mean(np.asarray(y) == np.asarray(said)))


def pipeline(X, y, key):
    Remote(fails=True).fit(X, y)
    return hits(y, X["age"] > 0)


def fussy_score(y, said, key):
    if np.sum(y) > 26:
        raise ValueError(key)
    return hits(y, said)


def leaks(*texts):
    """In these, and in every file under out, with the downloads inside a report."""
    saved = {str(path): path.read_bytes() for path in Path("out").iterdir()} | dict(
        enumerate(map(str.encode, texts))
    )
    assert all(saved.values())
    found = []
    for name, data in saved.items():
        data += b"".join(map(base64.b64decode, re.findall(rb"base64,([A-Za-z0-9+/=]+)", data)))
        found += [(name, words) for words in re.findall(rf".{{0,60}}(?:{SECRET}|{FIGURE})".encode(), data)]
    return found


@pytest.fixture(autouse=True)
def _out(in_a_folder):
    Path("out").mkdir()


SHARED = {"rng": 0, "checkpoint": "out/checkpoint"}
SCORER = make_scorer(hits, key=SECRET)
GRID = {"held": HOLDERS[2:4]}
CALLS = {
    "shuffle_test": lambda: rd.shuffle_test(
        Remote(HOLDERS, True),
        X,
        Y,
        cv=Folds(SECRET),
        scoring=SCORER,
        params={"token": SECRET},
        n_draws=9,
        **SHARED,
    ),
    "function": lambda: rd.shuffle_test(partial(pipeline, key=SECRET), X, Y, n_draws=9, **SHARED),
    "assess": lambda: rd.assess(Remote(HOLDERS[0], True), X, Y, cv=Folds(SECRET), n_draws=9, **SHARED),
    "sweep": lambda: rd.assess(Remote(), X, Y, sweep=GRID, scoring=SCORER, cv=2, n_draws=1, **SHARED),
    "tuned": lambda: rd.assess(
        GridSearchCV(RidgeOrRemote, {"first__held": HOLDERS[:2], "last__alpha": [1e-3, 1e5]}, cv=2),
        X,
        Y,
        cv=2,
        n_draws=5,
        **SHARED,
    ),
    "audit_search": lambda: rd.audit_search(
        GridSearchCV(Remote(), GRID | {"fails": [False, "always"]}, cv=Folds(SECRET), scoring=SCORER),
        X,
        Y,
        params={"token": SECRET},
        n_draws=39,
        **SHARED,
    ),
    "complexity": lambda: rd.bound(
        rd.complexity(rd.Fitted(Remote(HOLDERS[0]), X), n_draws=3, **SHARED), train_error=0.1
    ),
    "leaderboard": lambda: rd.leaderboard(
        (X > 0).astype(int), y=Y, scoring=partial(fussy_score, key=SECRET), n_draws=39, **SHARED
    ),
}


class Connected(StandardScaler):
    def __init__(self, held=None):
        super().__init__()
        self.held = held


RidgeOrRemote = Pipeline([("first", Connected()), ("last", RidgeClassifier())])


@pytest.mark.mostly_slow
@pytest.mark.parametrize("name", CALLS)
def test_a_call_saves_no_secret(name):
    result = CALLS[name]()
    result.save("out/result.json")
    rd.report(result, path="out/report.html")
    beside_the_html = []
    result._repr_pretty_(SimpleNamespace(text=beside_the_html.append), False)
    assert leaks(result._repr_html_(), *beside_the_html) == []


def test_the_terminal_has_what_went_wrong_and_the_file_has_its_type():
    result = CALLS["function"]()
    result.save("out/result.json")
    assert f"(UserWarning: retrying {SECRET})" in result.to_text(verbose=True)
    assert f"ConnectionError: refused {SECRET}" in " ".join(result.to_text(verbose=True).split())
    saved = {note.code: note.message for note in rd.load("out/result.json").notes}
    assert "(UserWarning)" in saved["pipeline_warning"]
    assert saved["failed_draws"].endswith("ConnectionError.")


@pytest.fixture
def private():
    """A folder named by the secret. Its tables have it in a title, a row of units and a footer."""
    (folder := Path(SECRET).absolute()).mkdir()
    days = pd.bdate_range("2024-01-01", periods=40, name="date")
    tables = {"rows": X.assign(y=Y).to_csv(index=False), "returns": (X / 100).set_axis(days).to_csv()}
    for name, text in tables.items():
        if name == "returns":
            text = text.replace("\n", f"\nUnits,{SECRET},%\n", 1)
        (folder / f"{name}.csv").write_text(f"Account {SECRET}\n\n{text}\nPrepared for {SECRET}\n")
    (folder / "index.csv").write_text(f"Account {SECRET}\n\n{(X['age'][::-1] / 90).set_axis(days).to_csv()}")
    (folder / "stacked.csv").write_text(
        f"Account {SECRET}\n{tables['returns']}\nOld {SECRET}\n{tables['returns']}"
    )
    (folder / "model.py").write_text(f"from {__name__} import HOLDERS, Remote\nmodel = Remote(HOLDERS[0])\n")
    (folder / "fit.py").write_text(
        "import sys\nif open(sys.argv[-1]).readlines()[1].endswith('1\\n'): sys.exit(sys.argv[2])\nprint(1)\n"
    )
    for tool in ("inspect", "inspect_errors"):
        shutil.copytree(RUNS / tool, folder / tool)
    return folder


FIT = "{}/rows.csv --target y --folds 2 --model {}/model.py:model"


@pytest.mark.mostly_slow
@pytest.mark.parametrize(
    "line",
    [
        f"shuffle {FIT} --draws 9",
        f"assess {FIT} --draws 1 --test {{}}/rows.csv --csv out/table.csv",
        f"search {FIT} --draws 39 --model ridge --sweep held={SECRET},b --csv out/table.csv",
        "audit {}/returns.csv --benchmark {}/index.csv:age --draws 39",
        "leaderboard {}/stacked.csv --draws 39",
        "leaderboard {}/inspect {}/inspect_errors --task tiny_sums --score match --draws 39",
        "complexity {}/rows.csv --class stumps --target y --draws 39",
        "bound {}/returns.csv --train-error 0.1 --loss-range -1 1 --draws 39",
        "shuffle {}/rows.csv --target y --draws 5 --command",
    ],
    ids=lambda line: line.split()[0],
)
def test_a_command_saves_no_secret(line, private):
    words = [word.replace("{}", str(private)) for word in line.split()]
    words += [f"{sys.executable} -S {private}/fit.py --api-key {SECRET}"] * (words[-1] == "--command")
    outputs = ["--json", "--html", "out/report.html", "--checkpoint", "out/checkpoint"]
    outcome = run(*words, "--seed", 0, "--jobs", 1, *outputs)
    assert outcome.exit_code == 0, outcome.stderr
    assert str(private) in outcome.stderr
    assert leaks(outcome.stdout) == []


@pytest.mark.slow
def test_what_a_model_prints_stays_out_of_the_json(private):
    Path("loud.py").write_text(
        f"import os\ndef model(X, y):\n    print('{SECRET}')\n    os.write(1, b'{SECRET}')\n    return 1\n"
    )
    line = (
        f"-m rademacher shuffle {private}/rows.csv --target y --model loud.py:model --draws 3 --jobs 1 --json"
    )
    done = subprocess.run([sys.executable, *line.split()], capture_output=True, text=True, check=True)
    assert json.loads(done.stdout)["question"] == "shuffle_test"
    assert f"{SECRET}\n{SECRET}" in done.stderr


def test_a_skipped_line_is_logged_and_counted(private, caplog):
    frame = rd.read_table(private / "returns.csv")
    frame.to_parquet("out/frame.parquet")
    rd.audit(frame, n_draws=39).save("out/result.json")
    assert f"Account {SECRET}" in caplog.text
    assert_names(note_of(rd.load("out/result.json"), "rows_above"), "1 line", "line 1")
    assert leaks() == []


class Speed(StrEnum):
    FAST = SECRET


class Declared(BaseEstimator):
    def __init__(self, mode: Literal["exact", "rough"] | None = None, other=None, key=SECRET):
        self.mode, self.other, self.key = mode, other, key


def written(model):
    return of_models({"model": model}, X, Y).models["model"]


@pytest.mark.parametrize("held", HOLDERS, ids=lambda held: type(held).__name__)
def test_any_other_setting_is_recorded_by_its_type(held):
    expected = rf"Remote\(held=(<{type(held).__name__}[a-z\d (),]*>|partial\(print, <str>, end=<str>\))\)"
    assert re.fullmatch(expected, written(Remote(held)))


@pytest.mark.parametrize(
    ("model", "text"),
    [
        (
            SVC(kernel="poly", C=2.5, class_weight={0: 1, 1: 3}),
            "C=2.5, class_weight={0: 1, 1: 3}, kernel='poly'",
        ),
        (Declared("rough", (100, 50)), "Declared(mode='rough', other=(100, 50))"),
        (Declared(other=Speed.FAST), "other=Speed.FAST"),
        (Declared(other=["age", "dose"]), "other=['age', 'dose']"),
        (GridSearchCV(Declared(), {"key": [SECRET, None]}), "{'key': [<str>, None]}"),
        (
            Pipeline([("my-step", "passthrough"), ("fit", SVC())]),
            "[('my-step', 'passthrough'), ('fit', SVC())]",
        ),
        (ColumnTransformer([("n", StandardScaler(), ["height"])]), "[('n', StandardScaler(), ['height'])]"),
        (
            GridSearchCV(make_pipeline(Remote()), [{"remote": [SVC()], "remote__kernel": ["rbf", SECRET]}]),
            "[{'remote': [SVC()], 'remote__kernel': ['rbf', <str>]}]",
        ),
        (Declared(other=make_scorer(f1_score, average="macro")), "make_scorer(f1_score, average='macro')"),
        (
            Declared(other=RepeatedKFold(n_splits=3)),
            "RepeatedKFold(n_repeats=10, n_splits=3, random_state=None)",
        ),
        (Declared(other=stats.uniform(0, scale=2)), "uniform(0, scale=2)"),
    ],
)
def test_what_is_known_to_be_safe_is_kept(model, text):
    assert text in written(model)


@pytest.mark.parametrize(("one", "other"), [("a", "b"), ({"k": "a"}, {"k": "b"}), ([[1, 2]], [[1, 3]])])
def test_a_checkpoint_tells_apart_settings_that_are_written_alike(one, other):
    assert written(Remote(one)) == written(Remote(other))
    test = partial(rd.shuffle_test, X=X, y=Y, cv=2, n_draws=3, **SHARED)
    assert test(Remote(one)).p_value == test(Remote(one)).p_value
    with refused("bad_checkpoint", "model"):
        test(Remote(other))


def test_a_checkpoint_that_names_a_model_with_its_folder_still_resumes(private):
    """As those of version 0.1.0 do."""
    spec, rows = f"{private}/model.py:model", rd.read_table(private / "rows.csv", features=True)
    features, y = rows.drop(columns="y"), rows["y"].astype(int)
    test = partial(rd.assess, X=features, y=y, cv=2, n_draws=3, **SHARED)
    first, stored = test({spec: Remote()}), Path("out/checkpoint").read_bytes()
    again = test({without_folders(spec): Remote()})
    assert (list(again.table.index), Path("out/checkpoint").read_bytes()) == (["model.py:model"], stored)
    assert again.table["noise_fit"].item() == first.table["noise_fit"].item()
