"""A table gets the same roles and the same result, whether it comes as a file or as a frame."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import codes, refused

import rademacher as rd
from rademacher._tables import Purpose, Reading
from rademacher._tables.intake import as_table, read_file

N = 60
ROWS = np.arange(N)
DAYS = pd.bdate_range("2021-01-04", periods=N)
RUN = {"rng": 0, "n_draws": 39}
# Each column with the role that it is meant to have. The first of a set labels the rows.
DATES = [
    {"date": (DAYS, "date")},
    {"when": (DAYS.strftime("%d %b %Y"), "date")},
    {"day": (DAYS.strftime("%Y%m%d").astype(int), "date")},
    {"date": (DAYS[::-1], "date"), "month": (DAYS[::-1].month, "date")},
]
ITEMS = [
    {},
    {"item": ([f"q{at}" for at in ROWS], "item")},
    {"question_id": (1000 - 7 * ROWS, "item")},
    {"item": ([f"q{at // 3}" for at in ROWS], "item"), "seed": (ROWS % 3, "seed")},
    {"fold": (ROWS % 5, "fold"), "repeat": (ROWS // 5, "seed")},
]
EXTRAS = {"remark": (np.repeat(["fine", "slow", "odd", "late"], N // 4), "slice"), "row": (ROWS + 1, "item")}


@dataclass
class Case:
    frame: pd.DataFrame
    roles: dict
    options: dict
    index: str | None  # the column that the frame has as its index


@st.composite
def cases(draw, question):
    rng = np.random.default_rng(draw(st.integers(0, 999)))
    is_audit = question is rd.audit
    labels = draw(st.sampled_from(DATES + (ITEMS[:2] if is_audit else ITEMS)))
    key, named, options = next(iter(labels), None), {}, {}
    scores = rng.normal(0, 0.01, (3, N)).round(5)
    if is_audit and draw(st.booleans()):
        named["market"], options["benchmark"] = (rng.normal(0, 0.01, N).round(5), "companion"), "market"
    if not is_audit and "fold" not in labels and draw(st.booleans()):
        named["site"], options["groups"] = ([f"s{at // 6}" for at in ROWS], "group"), "site"
    if not is_audit and draw(st.booleans()):
        *scores, truth = rng.choice(["cat", "dog"], (4, N))
        named["label"], options = (truth, "truth"), options | {"y": "label", "scoring": "accuracy"}

    if len(labels) == 1 and draw(st.booleans()):
        columns = {name: (np.tile(values, 3), role) for name, (values, role) in (labels | named).items()}
        columns |= {"model": (np.repeat(list("abc"), N), "candidate"), "score": (np.ravel(scores), "score")}
    else:
        extras = draw(st.sets(st.sampled_from(list(EXTRAS)))) if key else ()
        columns = labels | named | {name: EXTRAS[name] for name in sorted(extras)}
        columns |= {name: (values, "score") for name, values in zip("abc", scores, strict=True)}
    order = [key] * bool(key) + draw(st.permutations([name for name in columns if name != key]))
    frame = pd.DataFrame({name: columns[name][0] for name in order})
    roles = {name: "unused" if is_audit and columns[name][1] == "slice" else columns[name][1] for name in order}
    return Case(frame, roles, options, draw(st.sampled_from([None, key])))


def roles_of(table):
    return {name: role for name, (role, _) in table.roles.items()}


def figures_of(result):
    fields = result.to_dict()
    del fields["provenance"]["source"], fields["notes"]
    return fields, [note.code for note in result.notes if note.severity == "doubt"]


@pytest.mark.slow
@pytest.mark.parametrize("question", [rd.leaderboard, rd.audit])
@settings(max_examples=40)
@given(data=st.data(), suffix=st.sampled_from(["csv", "parquet"]))
def test_a_file_and_its_frame_agree(tmp_path_factory, question, data, suffix):
    case = data.draw(cases(question))
    getattr(case.frame, f"to_{suffix}")(path := tmp_path_factory.mktemp("same") / f"t.{suffix}", index=False)
    frame = case.frame if case.index is None else case.frame.set_index(case.index)
    named = {option: [name] for option, name in case.options.items() if option != "scoring"}
    purpose = Purpose("periods" if question is rd.audit else "items", named)
    from_file, before = read_file(str(path), Reading(), purpose), frame.copy()

    assert roles_of(from_file) == roles_of(as_table(frame, "frame", (), purpose)) == case.roles
    of_file, of_frame = (question(table, **case.options, **RUN) for table in (from_file, frame))
    assert figures_of(of_file) == figures_of(of_frame)
    pd.testing.assert_frame_equal(frame, before)


def test_each_role_says_what_settled_it(tmp_path):
    frame = pd.DataFrame({"when": DAYS, "id": ROWS, "site": ROWS // 6, "cost": 2.5, "a": np.sin(ROWS)})
    frame.to_csv(path := tmp_path / "t.csv", index=False)
    table = read_file(str(path), Reading(exclude=("cost",)), Purpose("items", {"groups": ["Site"]}))
    assert table.roles == {
        "when": ("date", "structure"),
        "id": ("item", "name"),
        "site": ("group", "option"),
        "cost": ("unused", "option"),
        "a": ("score", "structure"),
    }
    assert as_table(frame.set_index("when"), "frame", (), Purpose()).roles["when"] == ("date", "index")
    bars = frame[["when"]].assign(Open=1.5, High=2.5, Low=0.5, Close=2.0)
    assert as_table(bars, "frame", (), Purpose()).roles["Close"] == ("score", "export")


def test_arrays_follow_their_rows_when_a_frame_is_sorted_by_date():
    rng = np.random.default_rng(0)
    truth, order = rng.normal(size=N), rng.permutation(N)
    frame = pd.DataFrame({"near": truth + 0.125, "far": truth - 1}, DAYS).iloc[order]
    for y in (truth[order], list(truth[order]), pd.Series(truth, DAYS)):
        scores = rd.leaderboard(frame, y=y, scoring="mae", **RUN).table["score"]
        assert scores.to_dict() == pytest.approx({"near": 0.125, "far": 1})


def test_a_slice_of_a_frame_has_row_numbers_and_no_years():
    frame = pd.DataFrame(np.random.default_rng(0).normal(0, 0.01, (3000, 2)))
    assert rd.audit(frame.iloc[2000:2060], **RUN).periods_per_year is None


def test_a_frame_keeps_what_was_settled_in_reading_its_file(read):
    scores = pd.DataFrame(np.random.default_rng(0).random((10, 2)), columns=["a", "b"])
    text = scores.assign(fold=range(1, 11)).to_csv(index=False)
    assert "assumed_folds" in codes(rd.leaderboard(read(text), **RUN))
    chosen = read(scores.assign(n=range(10)).to_csv(index=False), columns=["a", "n"])
    assert set(rd.leaderboard(chosen, **RUN).table.index) == {"a", "n"}


@pytest.mark.parametrize("kind", [np.float64, np.float32, np.int8])
def test_the_numbers_of_a_frame_are_not_copied(kind):
    values = np.random.default_rng(0).integers(0, 2, (N, 4)).astype(kind)
    for data in (values, pd.DataFrame(values, DAYS, copy=False)):
        assert np.shares_memory(as_table(data, "frame", (), Purpose()).frame.to_numpy(), values)


@pytest.mark.parametrize("kind", [bool, np.uint8, np.float16, "Float64"])
def test_narrow_types_give_the_same_scores(kind):
    right = np.random.default_rng(0).random((300, 3)) < 0.7
    right[:2] = [[False], [True]]
    frame = pd.DataFrame(right * 1.0, columns=list("abc")).astype(kind)
    assert rd.leaderboard(frame, **RUN).table["score"].tolist() == pytest.approx(right.mean(axis=0))


def test_a_table_that_is_sorted_by_a_model_keeps_it(read):
    rng = np.random.default_rng(0)
    fast = np.sort(rng.choice(np.arange(100, 900), 20, replace=False))
    frame = pd.DataFrame({"fast": fast, "mid": fast + rng.integers(100, 300, 20), "slow": fast + 600})
    for table in (frame, read(frame.to_csv(index=False))):
        result = rd.leaderboard(table, higher_is_better=False, **RUN)
        assert (result.best, result.winner) in (("fast", None), ("fast", "fast"))
    ids = frame.assign(mid=rng.integers(2, size=20), slow=rng.integers(2, size=20))
    assert rd.leaderboard(ids, **RUN).table.index.tolist() == ["mid", "slow"]


def test_candidates_that_look_like_dates_stay_candidates():
    rng = np.random.default_rng(0)
    months = 202301 + rng.integers(12, size=200)
    guesses = pd.DataFrame({"a": months, "b": rng.permutation(months), "c": rng.permutation(months)})
    guesses.loc[0, "a"] = 202301 + months[0] % 12
    assert rd.leaderboard(guesses, y=months, scoring="accuracy", **RUN).winner == "a"
    returns = pd.DataFrame(rng.normal([0.01, 0], 0.01, (N, 2)), DAYS, ["month_to_date", "other"])
    assert rd.audit(returns, **RUN).survivors == ("month_to_date",)


@pytest.mark.parametrize("labels", [[f"answer {at}" for at in ROWS], DAYS], ids=["names", "dates"])
def test_a_column_never_overrules_an_index_that_repeats(labels):
    scores = pd.DataFrame(np.random.default_rng(0).random((N, 2)), ROWS // 6, ["a", "b"])
    with refused("ambiguous", "other"):
        rd.leaderboard(scores.assign(other=labels), **RUN)
    assert rd.leaderboard(scores, **RUN).n == 10
    assert rd.leaderboard(scores.assign(other=labels).reset_index(drop=True), **RUN).n == N


def test_true_values_with_row_numbers_are_not_matched_to_a_shuffled_frame_by_guess():
    rng = np.random.default_rng(0)
    y, order = rng.integers(2, size=N), rng.permutation(N)
    frame = pd.DataFrame({"date": DAYS, "good": y, "bad": 1 - y}).iloc[order]
    with refused("mismatch", "y"):
        rd.leaderboard(frame, y=pd.Series(y[order]), scoring="accuracy", **RUN)
    assert rd.leaderboard(frame, y=y[order], scoring="accuracy", **RUN).score == 1


def test_durations_are_refused_and_not_taken_for_labels():
    seconds = np.random.default_rng(0).uniform([1, 2], [2, 3], (N, 2))
    frame = pd.DataFrame({"a": pd.to_timedelta(seconds[:, 0], unit="s"), "b": seconds[:, 1]})
    with refused("bad_value", "a"):
        rd.leaderboard(frame, **RUN)
    assert rd.leaderboard(frame.assign(a=frame["a"].dt.total_seconds()), **RUN).winner == "b"
