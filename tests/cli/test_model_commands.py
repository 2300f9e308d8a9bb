import json
import shlex
import sys

import numpy as np
import pandas as pd
import pytest
import support
from sklearn.naive_bayes import GaussianNB
from support import assert_names, refused

import rademacher as rd
from rademacher._core.messages import Mention
from rademacher._pipelines.presets import PRESETS

RNG = np.random.default_rng(0)
TABLE = pd.DataFrame(RNG.normal(size=(90, 2)).round(3), columns=["age", "dose"])
TABLE["outcome"] = np.where(TABLE["age"] + RNG.normal(0, 0.3, 90) > 0, "ill", "well")

MODELS = """
from sklearn.naive_bayes import GaussianNB
bayes = GaussianNB()
def make():
    return GaussianNB()
def gap(X, y):
    return X["age"][y == "ill"].mean()
"""
SCRIPT = """
import csv, os, sys
with open(sys.argv[-1]) as table:
    rows = list(csv.DictReader(table))
print("fitting with seed", int(os.environ["RADEMACHER_SEED"]))
ages = [float(row["age"]) for row in rows if row["outcome"] == "ill"]
print(sum(ages) / len(ages), end="\\n\\n")
"""


@pytest.fixture(autouse=True)
def folder(in_a_folder, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path.copy())
    TABLE[:60].to_csv("train.csv", index=False)
    TABLE[60:][["outcome", "dose", "age"]].to_csv("test.csv", index=False)
    (tmp_path / "models.py").write_text(MODELS)
    (tmp_path / "score me.py").write_text(SCRIPT)


def run(line):
    args = shlex.split(line)
    return support.run_or_raise(args[0], "--seed=0", "--jobs=1", *args[1:])


def answer(line):
    result = run(f"{line} --json")
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout, parse_constant=pytest.fail)


@pytest.mark.parametrize("name", ["bayes", "make", "GaussianNB"])
def test_a_model_from_a_file_gives_the_librarys_answer(name):
    fields = answer(f"shuffle train.csv --target Outcome --model models.py:{name} --draws 3")
    expected = rd.shuffle_test(
        GaussianNB(), TABLE[["age", "dose"]][:60], TABLE["outcome"][:60], n_draws=3, rng=0
    )
    assert (fields["score"], fields["draws"]) == (expected.score, list(expected.draws))


def test_a_command_gets_the_shuffled_table_and_no_shell(tmp_path):
    command = shlex.quote(f"{shlex.quote(sys.executable)} -S 'score me.py' ; touch $(echo made) {{}}")
    fields = answer(f"shuffle train.csv --target outcome --command {command} --draws 5")
    in_python = answer("shuffle train.csv --target outcome --model models.py:gap --draws 5")
    assert [fields["score"], *fields["draws"]] == pytest.approx([in_python["score"], *in_python["draws"]])
    assert not (tmp_path / "made").exists()


def test_an_edited_script_does_not_resume(tmp_path):
    command = shlex.quote(f"{shlex.quote(sys.executable)} -S 'score me.py'")
    line = f"shuffle train.csv --target outcome --command {command} --draws 2 --checkpoint run"
    assert answer(line) == answer(line)
    (tmp_path / "score me.py").write_text(SCRIPT + "pass")
    with refused("bad_checkpoint", "model"):
        run(line)


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.slow
def test_presets_take_text_and_missing_values(preset):
    messy = TABLE.assign(
        site=RNG.choice(["north", "south", None], 90), dose=TABLE["dose"].where(TABLE.index % 9 > 0)
    )
    messy.to_csv("messy.csv", index=False)
    assert answer(f"shuffle messy.csv --target outcome --model {preset} --draws 1 --folds 2")["score"] > 0.7
    if preset != "logistic":
        fields = answer(f"assess messy.csv --target age --model {preset} --draws 1 --folds 2")
        assert (fields["loss"], fields["train_error"] < 0.6) == ("squared", True)


def test_the_gate_and_the_choice_of_noise_and_folds():
    line = "shuffle train.csv --model ridge --split random --require-significant --exclude"
    assert run(f"{line} dose --target outcome").exit_code == 0
    assert run(f"{line} age --target outcome").exit_code == 1
    fields = answer("shuffle train.csv --target age --model ridge --block 6 --split forward --scoring sharpe")
    assert (fields["noise"], fields["model"]) == ("shuffles of blocks of 6 rows", "Ridge, TimeSeriesSplit(5)")


def test_assess_with_held_out_rows_and_a_sweep():
    line = "assess train.csv --target outcome --test test.csv --draws 2"
    expected = rd.assess(
        GaussianNB(),
        TABLE[:60][["age", "dose"]],
        TABLE["outcome"][:60],
        test=(TABLE[60:][["age", "dose"]], TABLE["outcome"][60:]),
        n_draws=1,
    )
    assert answer(f"{line} --model models.py:bayes")["certificate"]["value"] == expected.certificate.value
    shown = run(f"{line} --model tree --sweep max_depth=1,None --csv curve.csv").stdout
    assert_names(shown, "95%", "max_depth=1", "max_depth=None")
    assert list(pd.read_csv("curve.csv")["name"]) == ["max_depth=1", "max_depth=None"]


@pytest.mark.parametrize(
    ("arguments", "refusal"),
    [
        ("", refused("conflicting_options", "--model", "--command")),
        ("--model xgboost", refused("bad_option", "xgboost", "linear")),
        ("--model absent.py:model", refused("bad_file", "absent.py")),
        ("--model models.py:absent", refused("bad_option", "models.py", "'absent'")),
        ("--model 'score me.py:rows'", refused("model_failed", "score me.py")),
        ("--model ridge --task regress", refused("bad_value", "regression")),
        ("--model ridge --noise shift --block 3", refused("conflicting_options", Mention("block"))),
        ("--model ridge --checkpoint train.csv", refused("bad_checkpoint", "train.csv")),
        ("--command no-such-program", refused("bad_option", "no-such-program")),
        ('--command "echo \'"', refused("bad_option", "--command")),
        ("--command echo --folds 3", refused("conflicting_options", "--folds")),
        ("--command echo", refused("model_failed", "number")),
        ("--command false", refused("model_failed", "status 1")),
    ],
)
def test_bad_input_exits_2_with_one_message(arguments, refusal):
    with refusal:
        run(f"shuffle train.csv --target outcome {arguments}")


def test_a_command_sees_the_columns_in_the_order_of_the_file(tmp_path):
    (tmp_path / "place.py").write_text("import sys; print(open(sys.argv[1]).readline().index('outcome'))")
    command = shlex.quote(f"{shlex.quote(sys.executable)} -S place.py")
    assert answer(f"shuffle test.csv --target outcome --command {command} --draws 1 --jobs 1")["score"] == 0


def test_held_out_rows_are_read_as_the_training_rows_were():
    grades = TABLE.assign(grade=np.where(np.arange(90) == 5, "5A", np.arange(90) % 4), id=np.arange(90))
    grades[:60].to_csv("train.csv", index=False)
    grades[60:].assign(dose=TABLE["dose"].where(TABLE.index != 70)).to_csv("test.csv", index=False)
    fields = answer("assess train.csv --target outcome --model ridge --text grade --test test.csv --draws 2")
    assert (fields["n_test"], fields["test_error"] < 0.3) == (30, True)
    assert fields["notes"][0]["code"] == "features"
    assert_names(fields["notes"][0]["message"], "numbers: 'age', 'dose';", "text: 'grade' (5", "'id'")
