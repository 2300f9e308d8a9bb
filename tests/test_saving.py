import json
import os
from dataclasses import fields, is_dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from results import MAKERS, result

import rademacher as rd


def assert_same(found, expected):
    if is_dataclass(expected):
        assert type(found) is type(expected)
        for field in fields(expected):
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
    assert_same(rd.load(tmp_path / "result.json"), result(name))


def test_infinity_and_nan_are_told_apart(tmp_path):
    result("failed draws").save(tmp_path / "result.json")
    loaded = rd.load(tmp_path / "result.json")
    assert (loaded.hurdle, np.isnan(loaded.noise_mean)) == (np.inf, True)
    assert loaded.to_dict()["infinite"] == {"/hurdle": 1}


def test_a_fraction_of_thousands_of_digits_comes_back(tmp_path):
    (exact := rd.complexity(rd.Thresholds(np.arange(20_000)))).save(tmp_path / "result.json")
    assert rd.load(tmp_path / "result.json").fraction == exact.fraction


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda text: text[:-20], "cut short"),
        (lambda text: "", "not JSON"),
        (lambda text: "[" * 100_000, "not JSON"),
        (lambda text: "[1]", "not a saved result"),
        (lambda text: text.replace('"format": 1', '"format": 2'), "format 2.*Upgrade"),
        (lambda text: text.replace('"complexity"', '"horoscope"'), "horoscope"),
        (lambda text: text.replace('"n": 4', '"n": "4"'), "damaged: /n "),
        (lambda text: text.replace('"value"', '"other"'), "damaged: /value "),
        (lambda text: text.replace('"draws": []', '"draws": [1.5, "x"]'), "damaged: /draws/1 "),
        (lambda text: text.replace('"fraction": "', '"fraction": "1e999'), "damaged: /fraction "),
    ],
)
def test_a_bad_file_gets_one_clear_error(change, message, tmp_path):
    (path := tmp_path / "result.json").write_text(change(json.dumps(result("exact").to_dict())))
    with pytest.raises(rd.InputError, match=message):
        rd.load(path)


def test_json_that_a_windows_shell_redirected_opens(tmp_path):
    (path := tmp_path / "result.json").write_text(json.dumps(result("bound").to_dict()), encoding="utf-16")
    assert_same(rd.load(path), result("bound"))


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    (path := tmp_path / "kept").write_text("old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(rd.InputError, match="No space left"):
        result("exact").save(path)
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])


def test_saving_keeps_a_file_private(tmp_path):
    (path := tmp_path / "private.json").touch(0o600)
    result("exact").save(str(path))
    assert Path(path).stat().st_mode & 0o777 == 0o600
