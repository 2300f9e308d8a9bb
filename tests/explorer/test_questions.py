"""What "Your data" works out, against the command that its result records."""

import json
import shlex
from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest
from explorer_support import in_this_process
from support import assert_names, refused, run, unnamed

import rademacher as rd
from rademacher._explorer.spelling import fields_named, spelt
from rademacher._questions.audit import question

pytestmark = pytest.mark.slow

N = 120
NOISE = np.random.default_rng(0).normal(size=(5, N))
RETURNS = pd.DataFrame(
    NOISE.T / 100 + 0.001, pd.bdate_range("2024-01-01", periods=N, name="date"), [*"abcd", "RF"]
)
RETURNS["RF"] = 0.0001 + RETURNS["RF"] / 1000
PAID = np.where(np.arange(N) % 20 == 10, 50.0, 0)
ACCOUNTS = (100 * (1 + RETURNS[["a", "b"]]).cumprod()).add(PAID.cumsum(), axis=0).assign(paid=PAID)
ITEMS = pd.Index([f"repo{at % 30}__{at}" for at in range(N)], name="item")
SCORES = pd.DataFrame(NOISE[:3].T, ITEMS, ["old", "new", "=third"])
RISKS = SCORES.assign(truth=np.where(NOISE[1] > NOISE[3], "ill", "well"), suite=["x", "y"] * (N // 2))
FEATURES = RISKS.assign(site=[f"s{at // 6}" for at in range(N)], weight=1 + np.arange(N) % 3)
AUDIT, BOARD = {"question": "audit"}, {"question": "leaderboard"}
SHUFFLE = {"question": "shuffle", "target": "truth", "model": "ridge", "noise": "auto", "draws": "19"}


def answered(monkeypatch, frame, settings):
    data = frame.to_csv().encode()
    return in_this_process(monkeypatch, settings | {"name": "my data.csv"}, data), data


@pytest.mark.parametrize(
    ("frame", "settings", "flags"),
    [
        (
            RETURNS,
            AUDIT
            | {
                "benchmark": "c",
                "hedge": True,
                "levels": "no",
                "periods_per_year": 12,
                "risk_free_number": "2%",
            },
            ["--benchmark c", "--hedge", "--no-levels", "--periods-per-year 12", "--risk-free 2%"],
        ),
        (
            RETURNS,
            AUDIT
            | {
                "factors": ["d", "RF"],
                "risk_free": "RF",
                "control": "fdr",
                "delta": "0,1",
                "block": "3",
                "metric": "mean",
            },
            ["--factors d,RF", "--risk-free RF", "--control fdr", "--delta 0.1", "--block 3", "--metric mean"],
        ),
        (
            RETURNS[["a", "b"]].cumsum(),
            AUDIT | {"cumulative": True, "benchmark_number": "-0,001", "compare": True},
            ["--cumulative", "--benchmark -0.001", "--compare"],
        ),
        (ACCOUNTS, AUDIT | {"levels": "yes", "cash_flows": "paid"}, ["--levels", "--cash-flows paid"]),
        (
            RETURNS[["a", "b", "c"]].assign(traded=PAID / 100),
            AUDIT
            | {"benchmark": "c", "metric": "sharpe_difference", "turnover": "traded", "costs_number": "0.002"},
            ["--metric sharpe_difference", "--turnover traded", "--costs 0.002"],
        ),
        (
            SCORES,
            BOARD
            | {"higher_is_better": "no", "exclude": ["old"], "header": "yes", "skip": 0, "groups_before": "__"},
            ["--lower-is-better", "--exclude old", "--header", "--skip 0", "--groups-before __"],
        ),
        (
            SCORES,
            BOARD | {"folds": "10", "baseline": "old", "margin": "0.5"},
            ["--folds 10", "--baseline old", "--margin 0.5"],
        ),
        (
            SCORES.mask(SCORES > 2),
            BOARD | {"block": "4", "shared_items": True},
            ["--block 4", "--shared-items"],
        ),
        (
            RISKS,
            BOARD | {"y": "truth", "scoring": "roc_auc", "pos_label": "ill", "benchmarks": "suite"},
            ["--y truth", "--scoring roc_auc", "--pos-label ill", "--benchmarks suite"],
        ),
        (
            FEATURES,
            SHUFFLE
            | {
                "scoring": "roc_auc",
                "pooled": True,
                "groups": "site",
                "weights": "weight",
                "cv": "3",
                "split": "random",
            },
            [
                "--scoring roc_auc",
                "--pooled",
                "--groups site",
                "--weights weight",
                "--folds 3",
                "--split random",
            ],
        ),
        (RISKS, SHUFFLE | {"method": "forward", "draws": ""}, ["--method forward"]),
        (RISKS, SHUFFLE | {"sequential": True, "draws": "200", "block": "5"}, ["--sequential", "--block 5"]),
        (
            RISKS,
            SHUFFLE | {"target": "old", "early_stop": True, "noise": "shift"},
            ["--early-stop", "--task regress"],
        ),
    ],
    ids=lambda given: given["question"] if isinstance(given, dict) else "",
)
def test_the_recorded_command_gives_the_same_downloads(monkeypatch, tmp_path, frame, settings, flags):
    task = "regress" if settings.get("target") == "old" else "classify"  # a guess would add a note of its own
    told, data = answered(monkeypatch, frame, settings | {"seed": "3", "task": task})
    found = json.loads(told["json"])
    assert [flag for flag in flags if f" {flag}" not in found["command"]] == []
    assert f"rademacher {settings['question']} &#39;my data.csv&#39;" in told["report"]

    monkeypatch.chdir(tmp_path)
    (tmp_path / "my data.csv").write_bytes(data)
    has_table = settings["question"] != "shuffle"
    repeated = run(
        *shlex.split(found["command"])[1:], "--jobs", "1", "--json", *["--csv", "again.csv"] * has_table
    )
    assert repeated.exit_code == 0, repeated.output
    assert json.loads(repeated.stdout) | {"command": ""} == found | {"command": ""}
    if has_table:
        assert told["csv"].encode() == (tmp_path / "again.csv").read_bytes()
    else:
        scores = [float(line.split(",")[1]) for line in told["csv"].splitlines()[1:]]
        of_blocks = [block["score"] for block in found["blocks"]]
        assert scores == (of_blocks or [found["score"], *found["draws"]])
    (tmp_path / "saved.json").write_text(told["json"])
    assert rd.load("saved.json").verdict == found["verdict"]


@pytest.mark.parametrize(
    ("frame", "settings", "code", "named"),
    [
        (RETURNS, AUDIT | {"benchmark": "a", "benchmark_number": "0"}, "conflicting_options", ["“Benchmark”"]),
        (RETURNS, AUDIT | {"risk_free_number": "low"}, "bad_option", ["“Risk-free rate”", "'low'"]),
        (RETURNS, AUDIT | {"risk_free_number": "a%"}, "bad_option", ["“Risk-free rate”", "'a%'"]),
        (ACCOUNTS, AUDIT | {"cash_flows_number": "5%"}, "bad_option", ["“Cash flows”"]),
        (RETURNS, AUDIT | {"skip": "two"}, "bad_option", ["--skip", "'two'"]),
        (SCORES, BOARD | {"margin": "0.1"}, "conflicting_options", ["“Margin”", "“Baseline model”"]),
        (SCORES, BOARD | {"groups_before": "/"}, "bad_option", ["'/'", "“Group names before”", "--index"]),
        (
            SCORES.assign(g="a"),
            BOARD | {"groups_before": "__", "groups": "g"},
            "conflicting_options",
            ["“Group names before”"],
        ),
        (
            RISKS,
            SHUFFLE | {"block": "5", "noise": "shift"},
            "conflicting_options",
            ["“Block length”", "“Noise: blocks”"],
        ),
        (RISKS, SHUFFLE | {"scoring": "r2"}, "unsupported", ["r2", "“Score: accuracy”"]),
        (RISKS, SHUFFLE | {"scoring": "neg_log_loss"}, "unsupported", ["neg_log_loss", "“Score: roc_auc”"]),
        (RISKS, SHUFFLE | {"target": "old", "scoring": "f1_macro"}, "unsupported", ["f1_macro", "“Score: r2”"]),
        (
            FEATURES,
            SHUFFLE | {"target": "weight", "scoring": "roc_auc"},
            "unsupported",
            [3, "“Score: balanced_accuracy”"],
        ),
    ],
)
def test_a_refusal_names_the_fields_that_settle_it(monkeypatch, frame, settings, code, named):
    with refused(code) as refusal:
        answered(monkeypatch, frame, settings)
    assert_names(spelt(refusal.error), *named)


def test_a_preview_sets_aside_the_chosen_columns_that_the_file_has(monkeypatch):
    told, _ = answered(
        monkeypatch, RISKS, BOARD | {"preview": True, "y": "truth", "benchmarks": "suite", "groups": "gone"}
    )
    assert told["preview"]["head"] == ["item", "truth", "suite", "old", "new", "=third"]


def test_the_report_takes_the_users_words(monkeypatch):
    cover = {"title": "<b>Q3</b>", "author": "Model risk", "remarks": ["First remark", "Second remark"]}
    told, _ = answered(monkeypatch, SCORES, BOARD | cover | {"draws": "39"})
    assert all(words in told["report"] for words in ("&lt;b&gt;Q3", "Model risk", *cover["remarks"]))
    assert "Model risk" not in told["json"]


def test_a_guessed_task_is_said_and_recorded(monkeypatch):
    told, _ = answered(monkeypatch, SCORES, SHUFFLE | {"target": "old"})
    assert any(unnamed(note, "'old'", "numbers", "“Task”") == [] for note in told["notes"])
    assert "--task regress" in json.loads(told["json"])["command"]


def test_dated_rows_are_a_time_series_unless_the_switch_says_otherwise(monkeypatch):
    X, y = RETURNS[["a", "b"]], RETURNS["c"]
    found = [
        json.loads(
            answered(monkeypatch, X.assign(y=y), SHUFFLE | {"target": "y", "independent": is_on})[0]["json"]
        )
        for is_on in (False, True)
    ]
    assert ["shift" in result["noise"] for result in found] == [True, False]
    assert ["--independent" in result["command"] for result in found] == [False, True]


def test_a_withheld_verdict_is_marked_as_no_kind_of_number(monkeypatch):
    rising = RETURNS[["a", "b"]].add(np.arange(N) / 500, axis=0)
    told, _ = answered(monkeypatch, rising, SHUFFLE | {"target": "b", "draws": "99", "seed": "0"})
    assert (json.loads(told["json"])["withheld"], told["kind"]) == (True, None)


@pytest.mark.parametrize(
    ("frame", "settings"),
    [
        (RISKS.drop(columns="suite"), BOARD | {"y": "truth", "scoring": "roc_auc"}),
        (RISKS, SHUFFLE | {"scoring": "f1"}),
    ],
    ids=["leaderboard", "shuffle"],
)
def test_the_positive_class_is_asked_for_by_its_field(monkeypatch, frame, settings):
    with pytest.raises(rd.InputError) as refusal:
        answered(monkeypatch, frame, settings)
    assert "“Positive class: ill”" in spelt(refusal.value)
    assert set(fields_named(refusal.value)) == {"pos_label"}
    told, _ = answered(monkeypatch, frame, settings | {"pos_label": "ill"})
    assert "--pos-label ill" in json.loads(told["json"])["command"]


def test_an_empty_draws_field_leaves_their_number_to_the_library(monkeypatch):
    with patch.object(question, "audit", wraps=rd.audit) as audit:
        told, _ = answered(monkeypatch, RETURNS[["a", "b"]], AUDIT | {"draws": ""})
    assert "n_draws" not in audit.call_args.kwargs
    assert "--draws" not in json.loads(told["json"])["command"]


@pytest.mark.parametrize("settings", [AUDIT, BOARD, SHUFFLE | {"target": "old"}], ids=lambda s: s["question"])
def test_a_skipped_line_is_shown_and_never_saved(monkeypatch, settings):
    data = b"Account 4711-0815\n" + (SCORES / 100).to_csv().encode()
    told = in_this_process(monkeypatch, settings | {"name": "mine.csv"}, data)
    assert "4711-0815" in str(told["preview"])
    assert [part for part in ("report", "json", "csv", "saved") if "4711-0815" in str(told[part])] == []


@pytest.mark.parametrize(
    ("frame", "settings", "field"),
    [
        (RETURNS, AUDIT | {"seed": "-1"}, "seed"),
        (RETURNS, AUDIT | {"delta": "5"}, "delta"),
        (RETURNS, AUDIT | {"skip": "two"}, "skip"),
        (RETURNS, AUDIT | {"periods_per_year": "1,500"}, "periods_per_year"),
        (RETURNS, AUDIT | {"risk_free_number": "a%"}, "risk_free_number"),
        (SCORES, BOARD | {"groups_before": "/"}, "groups_before"),
        (RISKS, SHUFFLE | {"target": ""}, "target"),
    ],
    ids=lambda given: given if isinstance(given, str) else "",
)
def test_a_mistyped_field_is_the_one_to_outline(monkeypatch, frame, settings, field):
    with pytest.raises(rd.InputError) as refusal:
        answered(monkeypatch, frame, settings)
    assert fields_named(refusal.value)[0] == field
