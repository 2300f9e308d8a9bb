"""A gate on a model judge's scores, corrected by simulated labels."""

import json

import numpy as np
import pandas as pd
import pytest
from support import codes, option, refused, run

import rademacher as rd


def judged(drop):
    """The judge favours the new model by 0.5, which hides its drop on the slice "a"."""
    rng, topic = np.random.default_rng(0), np.repeat(list("abc"), [1000, 1000, 60])
    people = pd.DataFrame(rng.normal(size=(2060, 2)), columns=["old", "new"]).rename(index="q{}".format)
    people["new"] -= drop * (topic == "a")
    judge = people + rng.normal([0, 0.5], 0.4, people.shape)
    return judge.assign(topic=topic).rename_axis("item"), people.sample(400, random_state=0).rename_axis("item")


def gate(table, **options):
    return rd.gate(table, **{"baseline": "old", "slices": "topic"} | options)


def test_labels_show_the_drop_that_the_judge_hides(tmp_path):
    table, labels = judged(0.5)
    result = gate(table, human=labels)
    assert (gate(table).passed, result.passed) == (True, False)
    assert result.table.loc[["a", "b", "c"], ["failed", "too_small"]].to_numpy().tolist() == [
        [True, False],
        [False, False],
        [False, True],
    ]
    assert result.judge["judge_bias"].tolist() == pytest.approx([0, 0.5], abs=0.05)
    alone = gate(labels.assign(topic=table["topic"]))
    assert result.detectable["a"] < 0.7 * alone.detectable["a"]
    table.to_csv(tmp_path / "judge.csv")
    labels.to_csv(tmp_path / "people.csv")
    flags = ["--baseline", "old", "--slices", "topic", "--human", tmp_path / "people.csv", "--json"]
    shown = json.loads(run("gate", tmp_path / "judge.csv", *flags).stdout)
    assert [row["gap"] for row in shown["table"]] == pytest.approx(result.table["gap"].tolist())


def test_labels_on_one_slice_alone_get_no_verdict():
    table, labels = judged(0)
    assert gate(table, human=labels).passed
    result = gate(table, human=labels[table["topic"][labels.index] == "b"])
    assert (result.withheld, result.passed, result.judge) == (True, False, None)
    assert "labels_not_random" in codes(result)


def test_of_several_scores_the_labels_say_which_is_theirs():
    table, labels = judged(0.5)
    both = {"helpful": table, "harmless": table}
    with refused("conflicting_options", option("human")):
        gate(both, human=labels)
    failed = gate(both, human={"harmless": labels}).table.query("failed")
    assert set(failed["scoring"]) == {"harmless"}


def test_benchmarks_that_were_labelled_at_different_rates_bias_no_slice():
    """The new model gains 1 on one benchmark and loses 1 on the other, which the judge cannot see."""
    rng, suite = np.random.default_rng(0), np.repeat(["x", "y"], 1000)
    people = pd.DataFrame(rng.normal(size=(2000, 2)), columns=["old", "new"])
    table = people.assign(suite=suite, topic=np.resize(["a", "b"], 2000))
    people["new"] += np.where(suite == "x", -1, 1)
    labels = people[rng.random(2000) < np.where(suite == "x", 0.5, 0.1)]
    gaps = gate(table, benchmarks="suite", human=labels).table["gap"]
    assert gaps[["topic=a", "topic=b", "benchmark=x"]].tolist() == pytest.approx([0, 0, -1], abs=0.15)
