"""The ways to give a gate its slices and its scores, and what it writes."""

import json
from html import unescape

import numpy as np
import pandas as pd
import pytest
from markdown_it import MarkdownIt
from paths import RUNS
from releases import right_or_wrong, risks
from support import assert_names, note_of, option, refused, run, run_or_raise

import rademacher as rd

WIDE = right_or_wrong(np.random.default_rng(0), 0.4, sizes=[100, 150, 150])[0]
WIDE = WIDE.assign(topic=WIDE["topic"].map({0: "legal", 1: "maths", 2: "news"})).rename(index="q{}".format)
WIDE = WIDE.rename_axis("item")
SCORES, LONG = WIDE[["old", "new"]], WIDE.reset_index().melt(["item", "topic"], var_name="model")
SLOWER = np.random.default_rng(1).normal(100, 5, 800) + 5 * LONG.eval("model == 'new' and topic == 'news'")
TWO_SCORES = LONG.rename(columns={"value": "accuracy"}).assign(latency=SLOWER)
BY_METRIC = TWO_SCORES.melt(["item", "topic", "model"], var_name="metric")
FIGURES = ["n", "gap", "gap_lower", "gap_upper", "detectable"]


def gate(table, **options):
    return rd.gate(table, **{"baseline": "old", "slices": "topic"} | options)


def failed(result):
    return result.table.index[result.table["failed"]].tolist()


def saved(frame, folder):
    frame.to_csv(path := folder / "scores.csv", index=frame.index.name is not None)
    return path


def failing_rows(*args):
    result = run("gate", *args, "--json")
    assert result.exit_code == 1, result.stderr
    return [row["name"] for row in json.loads(result.stdout)["table"] if row["failed"]]


@pytest.mark.parametrize(
    ("table", "slices"),
    [
        (WIDE, ["Topic"]),
        (WIDE, {"topic"}),
        (WIDE, ["topic", WIDE["topic"].to_numpy()]),
        (WIDE, WIDE["topic"]),
        (WIDE, WIDE[["topic"]]),
        (WIDE.set_index("topic", append=True), "topic"),
        (WIDE.astype({"topic": "category"}), "topic"),
        (SCORES, WIDE["topic"][::-1]),
        (SCORES, WIDE["topic"].tolist()),
        (SCORES, {"kind": WIDE["topic"].to_numpy()}),
        (LONG, "topic"),
        (LONG.drop(columns="topic"), LONG["topic"]),
        (
            LONG.assign(item=LONG.groupby(["model", "topic"]).cumcount() + 1000 * (LONG["topic"] == "legal")),
            "topic",
        ),
    ],
)
def test_every_form_of_slices_gives_the_same_checks(table, slices):
    pd.testing.assert_frame_equal(gate(table, slices=slices).table[FIGURES][1:], gate(WIDE).table[FIGURES][1:])


def test_several_columns_of_numbers_words_and_blanks_are_sliced_by(tmp_path):
    table = WIDE.assign(rooms=np.resize(["1", "2", "2", "3+", None], 400), year=np.resize([2023, 2024], 400))
    names = (
        "overall topic=legal topic=maths topic=news rooms=1 rooms=2 rooms=3+ rooms=(blank) year=2023 year=2024"
    )
    assert gate(table, slices=["topic", "rooms", "year"]).table.index.tolist() == names.split()
    shown = run(
        "gate",
        saved(table, tmp_path),
        "--baseline",
        "old",
        "--slices",
        "topic,rooms",
        "--slice",
        "year",
        "--json",
    )
    assert [row["name"] for row in json.loads(shown.stdout)["table"]] == names.split()


@pytest.mark.parametrize(
    ("name", "labels"),
    [
        ("year", [2021, 2022, 2023]),
        ("month", ["2024-01", "2024-02", "2024-03"]),
        ("date", pd.date_range("2024", periods=3)),
    ],
)
def test_slices_that_look_like_dates_are_slices_like_any_other(name, labels, tmp_path):
    table = SCORES.reset_index(drop=True).assign(**{name: np.repeat(labels, [100, 150, 150])})
    result = gate(table, slices=name)
    np.testing.assert_allclose(result.table[FIGURES], gate(WIDE).table[FIGURES])
    assert failing_rows(saved(table, tmp_path), "--baseline", "old", "--slices", name) == failed(result)


def test_items_are_sliced_by_the_start_of_their_names(tmp_path):
    path = saved(SCORES.set_axis((WIDE["topic"] + "__" + WIDE.index).rename("item")), tmp_path)
    assert failing_rows(path, "--baseline", "old", "--slices-before", "__") == failed(gate(WIDE))
    with refused("bad_option", option("slices_before")):
        run_or_raise("gate", path, "--baseline", "old", "--slices-before", "/")


def test_tasks_with_different_scores_are_each_checked_by_their_own():
    flags = "--task pick_sum --task write_sum --filter none --filter strict-match --baseline demo/alder-large"
    both = [RUNS / "lm_eval", *flags.split(), "--score", "acc", "--score"]
    assert {name.split(": ")[1] for name in failing_rows(*both, "exact_match")} == {"acc", "exact_match"}
    with refused("ambiguous", "'write_sum'"):
        run_or_raise("gate", *both, "acc_norm")


def test_bad_slices_are_refused():
    for table, slices in ((WIDE.assign(topic=[["a", "b"]] * 400), "topic"), (SCORES, [["a", "b"]] * 400)):
        with refused("bad_value", option("slices")):
            gate(table, slices=slices)
    with refused("bad_option", "'subject'", option("slices")):
        gate(WIDE, slices="subject")
    with refused("mismatch", 400, option("slices")):
        gate(SCORES, slices=[1, 2, 2])
    with refused("ambiguous", "'Legal'", "'legal'"):
        gate(WIDE.assign(topic=["Legal", *WIDE["topic"][1:]]))


def test_each_benchmark_is_a_slice():
    result = gate({name: part[["old", "new"]] for name, part in WIDE.groupby("topic")}, slices=None)
    assert "legal" in failed(result)
    assert result.table.loc["overall", "gap"] == pytest.approx(result.table["gap"][1:].mean())
    assert gate(WIDE, benchmarks="topic").table.index.equals(result.table.index)


def test_several_scores_come_as_columns_as_rows_or_as_frames(tmp_path):
    names = ["accuracy", "latency"]
    frames = {name: TWO_SCORES.pivot(index=["item", "topic"], columns="model", values=name) for name in names}
    expected = gate({name: frame.reset_index("topic") for name, frame in frames.items()})
    assert {"accuracy: legal", "latency: news"} == {name for name in failed(expected) if "overall" not in name}
    assert expected.higher_is_better == {"accuracy": True, "latency": False}
    assert_names(note_of(gate(TWO_SCORES), "not_checked"), "'latency'", option("scoring"))
    for table in (TWO_SCORES.rename(columns={"accuracy": "helpful"}), BY_METRIC):
        with refused("ambiguous", option("scoring")):
            gate(table)
    for table in (TWO_SCORES, BY_METRIC):
        pd.testing.assert_frame_equal(gate(table, scoring=names).table[FIGURES], expected.table[FIGURES])
        flags = ["--baseline", "old", "--slices", "topic", "--score", "accuracy", "--score", "latency"]
        assert failing_rows(saved(table, tmp_path), *flags) == failed(expected)
    with refused("bad_option", "'speed'", option("y")):
        gate(BY_METRIC, scoring="speed")


def test_each_score_may_have_its_own_margin_and_direction(tmp_path):
    table, names = TWO_SCORES.rename(columns={"latency": "wait"}), ["accuracy", "wait"]
    options = {"scoring": names, "higher_is_better": {"wait": False}}
    assert failed(gate(table, margin={"accuracy": 0.9, "wait": 4}, **options)) == ["wait: news"]
    with refused("conflicting_options", "'accuracy'", option("losses")):
        gate(table, scoring=names, higher_is_better=False)
    with refused("bad_option", option("margin"), "'wait'"):
        gate(table, margin={"accuracy": 0.9}, **options)
    with refused("bad_option", option("margin"), "'time'"):
        gate(table, margin={"time": 1}, **options)
    flags = "--baseline old --slices topic --score accuracy --score wait --loss wait --margin 0.9 --margin-of"
    assert failing_rows(saved(table, tmp_path), *flags.split(), "wait=4") == ["wait: news"]
    with refused("bad_option", "'wait'"):
        run_or_raise("gate", tmp_path / "scores.csv", *flags.split(), "wait")


def test_predictions_take_several_scores_on_the_command_line(tmp_path):
    table = risks(np.random.default_rng(0), 1.5)[0]
    flags = ["--baseline", "old", "--slices", "topic", "--y", "y", "--scoring", "roc_auc", "--scoring", "brier"]
    assert "roc_auc: 0" in failing_rows(saved(table, tmp_path), *flags)


def test_runs_are_sliced_by_their_metadata(tmp_path):
    for model, own in TWO_SCORES.groupby("model"):
        own.drop(columns="model").to_json(tmp_path / f"{model}.jsonl", orient="records", lines=True)
    flags = ["--baseline", "old", "--slices", "topic", "--score", "accuracy", "--score", "latency"]
    assert failing_rows(tmp_path, *flags) == failed(gate(TWO_SCORES, scoring=["accuracy", "latency"]))
    assert failed(gate(rd.read_runs(tmp_path, score="accuracy"))) == failed(gate(WIDE))


def test_a_harnesss_logs_pass_against_their_weakest_model():
    scores = rd.read_runs(RUNS / "inspect")
    result = run("gate", RUNS / "inspect", "--baseline", scores.mean().idxmin())
    assert result.exit_code == 0, result.stderr


def test_the_digest_covers_the_slices():
    hashes = {gate(WIDE.assign(topic=np.roll(WIDE["topic"], by))).input_hash for by in (0, 0, 1)}
    assert len(hashes) == 2


def test_a_failing_run_writes_every_output_and_may_write_them_again(tmp_path):
    outputs = {flag: tmp_path / f"out.{flag[2:]}" for flag in ("--markdown", "--html", "--csv")}
    flags = ["--baseline", "old", "--slices", "topic", "--title", "Release 7", "--author", "Model risk"]
    for _ in range(2):
        result = run(
            "gate", saved(WIDE, tmp_path), *flags, *(part for pair in outputs.items() for part in pair)
        )
        assert result.exit_code == 1, result.stderr
    own = gate(WIDE)
    assert_names(outputs["--markdown"].read_text(), "Release 7", "Model risk", "legal", own.flipped.index[0])
    assert_names(outputs["--html"].read_text(), "Release 7", "Failed", "news", "--slices topic", own.input_hash)
    outputs["--markdown"].write_text("My own notes")
    with refused("bad_file", option("overwrite")):
        run_or_raise("gate", tmp_path / "scores.csv", "--baseline", "old", "--markdown", outputs["--markdown"])


def test_names_stay_text_in_markdown():
    names = ["a|b `c` *d* _e_", "<img src=x> [link](http://x.test) &amp;", "@team #12 www.x.test $x$ ~~y~~"]
    result = gate(
        WIDE.assign(topic=WIDE["topic"].map(dict(zip(["legal", "maths", "news"], names, strict=True))))
    )
    text = result.to_markdown(title="# 1", remarks="1. first\n- second")
    parser = MarkdownIt().enable(["table", "strikethrough"])
    inline = {child.type for token in parser.parse(text) for child in token.children or ()}
    assert inline == {"text", "strong_open", "strong_close"}
    shown = unescape(parser.render(text))
    assert all(f"<td>{name}</td>" in shown.replace("\u2060", "") for name in names)
    assert not any(part in shown for part in ("@team", "#12", "www.x", "http://", "<li>"))
