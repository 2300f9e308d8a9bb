import json
import os
import random
from contextlib import suppress
from dataclasses import is_dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from mutations import ABSENT, ODD_VALUES, changed, places
from paths import SAMPLES
from results import MAKERS, result
from support import refused, run

import rademacher as rd
from rademacher._results.result import as_saved, saved_fields


def assert_same(found, expected):
    if is_dataclass(expected):
        assert type(found) is type(expected)
        for field in saved_fields(expected):
            assert_same(getattr(found, field.name), getattr(expected, field.name))
    elif isinstance(expected, pd.DataFrame):
        pd.testing.assert_frame_equal(found, expected, check_exact=True)
    elif isinstance(expected, dict):
        assert_same(tuple(found.items()), tuple(expected.items()))
    elif isinstance(expected, tuple):
        assert type(found) is tuple
        for pair in zip(found, expected, strict=True):
            assert_same(*pair)
    else:
        assert type(found) is type(expected)
        np.testing.assert_equal(found, expected)


@pytest.mark.parametrize("name", MAKERS)
def test_every_result_comes_back_as_it_was_saved(name, tmp_path):
    result(name).save(tmp_path / "result.json")
    json.loads((tmp_path / "result.json").read_text(), parse_constant=pytest.fail)
    assert_same(rd.load(tmp_path / "result.json"), as_saved(result(name)))


def test_infinity_and_nan_are_told_apart(tmp_path):
    result("failed draws").save(tmp_path / "result.json")
    loaded = rd.load(tmp_path / "result.json")
    assert (loaded.hurdle, np.isnan(loaded.noise_mean)) == (np.inf, True)
    assert loaded.to_dict()["infinite"] == {"/hurdle": 1}


def test_a_fraction_of_thousands_of_digits_comes_back(tmp_path):
    (exact := rd.complexity(rd.Thresholds(np.arange(20_000)))).save(tmp_path / "result.json")
    assert rd.load(tmp_path / "result.json").fraction == exact.fraction


@pytest.mark.parametrize(
    ("change", "refusal"),
    [
        (lambda text: text[:-20], refused("bad_file", "cut short")),
        (lambda text: "", refused("bad_file", "JSON")),
        (lambda text: "[" * 100_000, refused("bad_file", "JSON")),
        (lambda text: "[1]", refused("bad_file", "saved result")),
        (lambda text: text.replace('"format": 1', '"format": 2'), refused("bad_file", "format 2")),
        (lambda text: text.replace('"complexity"', '"horoscope"'), refused("bad_file", "horoscope")),
        (lambda text: text.replace('"n": 4', '"n": "4"'), refused("bad_file", "/n")),
        (lambda text: text.replace('"value"', '"other"'), refused("bad_file", "/value")),
        (lambda text: text.replace('"draws": []', '"draws": [1.5, "x"]'), refused("bad_file", "/draws/1")),
        (lambda text: text.replace('"fraction": "', '"fraction": "1e999'), refused("bad_file", "/fraction")),
    ],
)
def test_a_bad_file_gets_one_clear_error(change, refusal, tmp_path):
    (path := tmp_path / "result.json").write_text(change(json.dumps(result("exact").to_dict())))
    with refusal:
        rd.load(path)


def test_json_that_a_windows_shell_redirected_opens(tmp_path):
    (path := tmp_path / "result.json").write_text(json.dumps(result("bound").to_dict()), encoding="utf-16")
    assert_same(rd.load(path), result("bound"))


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    (path := tmp_path / "kept").write_text("old")
    monkeypatch.setattr(os, "fsync", full)
    with refused("bad_file", "No space left"):
        result("exact").save(path, overwrite=True)
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])


def test_saving_keeps_a_file_private(tmp_path):
    (path := tmp_path / "private.json").touch(0o600)
    result("exact").save(str(path))
    assert Path(path).stat().st_mode & 0o777 == 0o600


def sample(name):
    return json.loads((SAMPLES / f"{name}-format-1.json").read_text())


def without(column):
    return lambda table: [{key: cell for key, cell in row.items() if key != column} for row in table]


CONTRADICTIONS = [
    ("audit", "table", without("p_adjusted"), ["'p_adjusted'"]),
    ("audit", "table/1/lower", ABSENT, ["/table/1/lower"]),
    ("audit", "table/1/lower", "low", ["'lower'"]),
    ("audit", "table/1/name", "<img src=x>", ["name"]),
    ("audit", "metric", "mean", ["'mean'"]),
    ("audit", "best", "stranger", ["'stranger'", "best"]),
    ("audit", "survivors/0", "stranger", ["'stranger'", "survivors"]),
    ("audit", "score", 3.0, ["score"]),
    ("audit", "p_value", 1.5, ["p_value"]),
    ("audit", "table/1/p_adjusted", -0.1, ["p_adjusted"]),
    ("audit", "n_tested", 3, ["n_tested"]),
    ("audit", "draws/0", ABSENT, ["n_draws"]),
    ("audit", "delta", 1, ["delta"]),
    ("audit", "n", 0, ["n"]),
    ("leaderboard", "table", without("certified_upper"), ["'certified_upper'"]),
    ("leaderboard", "higher_is_better", False, ["best"]),
    ("leaderboard", "tied/0", ABSENT, ["tied"]),
    ("leaderboard", "winner", "<img src=x>", ["winner", "tied"]),
    ("leaderboard", "table/1/lower", 0.99, ["lower", "upper"]),
    ("leaderboard-gaps", "winner", "[/bold]", ["winner", "best"]),
    ("leaderboard-gaps", "baseline", None, ["baseline"]),
    ("leaderboard-gaps", "worse", ["<img src=x>"], ["worse"]),
    ("leaderboard-gaps", "by_benchmark", without("<img src=x>"), ["by_benchmark"]),
    ("leaderboard-gaps", "gap_errors/errors/0", ABSENT, ["gap_errors"]),
    ("audit_search", "table/0/tied", False, ["tied"]),
    ("audit_search", "n_failed", 0, ["n_failed"]),
    ("shuffle_test", "significant", False, ["significant", "value", "delta"]),
    ("shuffle_test", "delta", 0.01, ["significant", "value", "delta"]),
    ("shuffle_test", "p_value", 0.025, ["p_value"]),
    ("shuffle_test", "score", 0.4, ["n_reached", "draws"]),
    ("bound", "value", 0.1, ["value", "terms"]),
    ("bound", "certified", False, ["certified", "kind"]),
    ("bound-margin", "vacuous", False, ["vacuous"]),
    ("complexity-exact", "fraction", "1/16", ["value", "fraction"]),
    ("complexity-exact", "patterns/0", ABSENT, ["patterns"]),
    ("complexity-sampled", "kind", "exact", ["kind"]),
    ("complexity-sampled", "value", 0.1, ["draws"]),
    ("assess", "cv_error", 1.5, ["cv_error"]),
    ("assess", "certificate/value", 0.1, ["/certificate", "value"]),
    ("compare-sweep", "table/0/cv_error", 0.01, ["cv_error"]),
    ("compare-sweep", "table", without("value"), ["'value'"]),
    ("verify", "passed", True, ["passed", "checks"]),
]


@pytest.mark.parametrize(("name", "place", "value", "named"), CONTRADICTIONS)
def test_a_result_that_contradicts_itself_is_refused(name, place, value, named, tmp_path):
    keys = [int(key) if key.isdecimal() else key for key in place.split("/")]
    (path := tmp_path / "result.json").write_text(json.dumps(changed(sample(name), keys, value)))
    with refused("bad_file", "damaged", *named):
        rd.load(path)
    outcome = run("report", path, "--html", tmp_path / "report.html")
    assert (outcome.exit_code, outcome.stderr.count("Error"), len(list(tmp_path.iterdir()))) == (2, 1, 1)


def test_an_audit_may_have_more_columns_and_survivors_by_another_rule(tmp_path):
    stored = changed(sample("audit"), ["table"], lambda table: [row | {"t": 1.5} for row in table])
    stored["survivors"].append(stored["table"][1]["name"])
    (path := tmp_path / "result.json").write_text(json.dumps(stored))
    assert len(rd.load(path).survivors) == 2


@pytest.mark.slow
@pytest.mark.parametrize("saved", sorted(SAMPLES.glob("*.json")), ids=lambda path: path.stem)
def test_a_result_with_any_one_field_changed_is_shown_or_refused(saved, tmp_path):
    """Each field takes a few odd values. Figures are slow, so few are drawn."""
    stored, rng, loaded = json.loads(saved.read_text()), random.Random(0), []
    every = list(places(stored))
    for place in rng.sample(every, min(len(every), 80)):
        for value in rng.sample(ODD_VALUES, 3):
            (path := tmp_path / "result.json").write_text(json.dumps(changed(stored, place, value)))
            with suppress(rd.InputError):
                loaded.append(rd.load(path))
    assert all(str(one).encode() and one._repr_html_().encode() for one in loaded)
    rd.report(*rng.sample(loaded, 2), path=tmp_path / "report.html")
