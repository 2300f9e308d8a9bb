"""Seeds, folds, dates, groups and slices are handed on, the same from a file, its frame and `read_table`'s."""

import re

import numpy as np
import pandas as pd
import pytest
from paths import FAULTS, ROOT
from support import answer, codes, option, refused

import rademacher as rd
from rademacher._tables import Purpose, Reading
from rademacher._tables.intake import read_file
from rademacher._tables.items import as_items

QUESTIONS, DAYS = [f"q{at}" for at in range(24)], pd.date_range("2024-01-01", periods=12)
SHOPS = [f"s{at}" for at in range(6)]


def crossed(*scores, **levels):
    frame = pd.MultiIndex.from_product(levels.values(), names=levels).to_frame(index=False)
    return frame.assign(
        **dict(zip(scores, np.random.default_rng(0).random((len(scores), len(frame))), strict=True))
    )


def topics(frame, key="item"):
    return "t" + (pd.Series(pd.factorize(frame[key])[0]) // 4).astype(str)


def stamps(frame):
    return pd.date_range("2024-05-01", periods=len(frame), freq="37s")


def items(data, *, shared=False, long=None, **given):
    return as_items(data, given, (), shared=shared, higher_is_better=True, long=long)


def sources(table):
    return {name: table.roles[name].role for name in table.found}


def runs(table):
    """Each value before averaging, with its labels."""
    repeats, frame = table.repeats, table.frame
    labels = {"item": frame.index[repeats.rows], "model": frame.columns[repeats.columns], "run": repeats.seeds}
    return pd.DataFrame(labels | {"score": repeats.values})


def assert_same_runs(table, long, seed="seed"):
    matched = runs(table).round({"score": 9}).merge(long.round({"score": 9}), on=["item", "model", "score"])
    assert len(matched) == len(long) == len(table.repeats.values)
    assert (matched.groupby(["model", seed])["run"].nunique() == 1).all()
    assert (matched.groupby(["model", "run"])[seed].nunique() == 1).all()


@pytest.fixture
def saved(tmp_path):
    def saved(frame):
        frame.to_csv(path := tmp_path / "table.csv", index=False)
        return path

    return saved


@pytest.fixture(params=["file", "frame", "read_table"])
def arrived(request, saved):
    def arrived(frame, shared=False, **given):
        if request.param == "file":
            purpose = Purpose("items", {name: [column] for name, column in given.items()}, missing=shared)
            frame = read_file(str(saved(frame)), Reading(), purpose)
        elif request.param == "read_table":
            frame = rd.read_table(saved(frame))
        return items(frame, shared=shared, **given)

    return arrived


WIDE = crossed("a", "b", item=QUESTIONS)
BY_SEED = crossed("a", "b", item=QUESTIONS, seed=[42, 7, 1337])
SAMPLED = crossed("a", "b", question_id=QUESTIONS, k=range(3)).drop(columns="k")
LONG = crossed("score", item=QUESTIONS, model=["a", "b"])
SEEDED = crossed("score", model=["a", "b"], seed=range(3), item=QUESTIONS)
PANEL = crossed("a", "b", outlet=SHOPS, date=DAYS)
LONG_PANEL = crossed("score", model=["a", "b"], outlet=SHOPS, date=DAYS)
ASKED = LONG.rename(columns={"item": "question_id"})
# Each table, with its key, its number of rows once wide, and what is found.
KINDS = {
    "topic": (WIDE.assign(kind=topics), "item", 24, {"kind": "slice"}),
    "topic first": (WIDE.assign(item=topics).rename(columns={"item": "kind"}), None, 24, {"kind": "slice"}),
    "numbered topic": (WIDE.assign(topic=np.arange(24) // 4), "item", 24, {"topic": "slice"}),
    "numbered shop": (
        WIDE.assign(store_id=np.arange(24) // 4)[["store_id", "a", "b"]],
        None,
        24,
        {"store_id": "slice"},
    ),
    "other id": (WIDE.assign(passage_id=np.arange(24) // 4), "item", 24, {"passage_id": "slice"}),
    "same for all": (WIDE.assign(kind="test"), "item", 24, {}),
    "fold": (WIDE.assign(fold=np.arange(24) % 4), "item", 24, {"fold": "fold"}),
    "seeds": (BY_SEED.assign(kind=topics), "item", 72, {"seed": "seed", "kind": "slice"}),
    "seeds in words": (BY_SEED.assign(seed="s" + BY_SEED["seed"].astype(str)), "item", 72, {"seed": "seed"}),
    "random state": (BY_SEED.rename(columns={"seed": "random_state"}), "item", 72, {"random_state": "seed"}),
    "runs": (BY_SEED.rename(columns={"seed": "run"}), "item", 72, {"run": "seed"}),
    "any items": (BY_SEED.rename(columns={"item": "sentence"}), "sentence", 72, {"seed": "seed"}),
    "seeds alone": (crossed("a", "b", seed=range(5)), "seed", 5, {"seed": "seed"}),
    "long seeds alone": (crossed("accuracy", model=["a", "b"], seed=[3, 1, 4]), "seed", 3, {"seed": "seed"}),
    "answers": (SAMPLED.assign(answer=[f"it is {at}" for at in range(72)]), "question_id", 72, {}),
    "stamped answers": (SAMPLED.assign(timestamp=stamps), "question_id", 72, {"timestamp": "date"}),
    "panel": (PANEL, "date", 72, {"outlet": "group"}),
    "numbered panel": (crossed("a", "b", date=DAYS, store_id=range(6)), "date", 72, {"store_id": "group"}),
    "any seeded models": (crossed("acc", arch=["a", "b"], seed=range(4)), "seed", 4, {"seed": "seed"}),
    "long stamped texts": (LONG.rename(columns={"item": "text"}).assign(timestamp=stamps), "text", 24, {}),
    "long answers": (LONG.rename(columns={"item": "text"}).assign(answer=list("ABC") * 16), "text", 24, {}),
    "regions": (
        PANEL.assign(area=lambda rows: topics(rows, "outlet")),
        "date",
        72,
        {"outlet": "group", "area": "slice"},
    ),
    "numbered weeks": (
        crossed("a", "b", outlet=SHOPS, week=range(12)),
        None,
        72,
        {"outlet": "group", "week": "slice"},
    ),
    "two shops": (crossed("a", "b", date=DAYS, store_id=[0, 1]), "date", 24, {"store_id": "group"}),
    "numbers by subject": (crossed("a", "b", subject=SHOPS, id=range(12)), "id", 72, {"subject": "slice"}),
    "long numbers by subject": (
        crossed("score", model=["a", "b"], subject=SHOPS, id=range(12)),
        "id",
        72,
        {"subject": "slice"},
    ),
    "long weeks": (
        crossed("score", model=["a", "b"], store_id=range(6), week=range(12)),
        "week",
        72,
        {"store_id": "group", "week": "slice"},
    ),
    "long numbered items": (crossed("score", model=["a", "b"], seed=[1], q=range(24)), "q", 24, {}),
    "long panel": (LONG_PANEL, "date", 72, {"outlet": "group"}),
    "long shops": (LONG_PANEL.rename(columns={"outlet": "store_id"}), "date", 72, {"store_id": "group"}),
    "long topic": (LONG.assign(kind=topics, maker=LONG["model"] + " inc"), "item", 24, {"kind": "slice"}),
    "long any items": (
        LONG.assign(kind=topics).rename(columns={"item": "text"}),
        "text",
        24,
        {"kind": "slice"},
    ),
    "long fold": (LONG.assign(fold=np.arange(48) // 12), "item", 24, {"fold": "fold"}),
    "long stamps": (ASKED.assign(timestamp=stamps), "question_id", 24, {}),
    "long run dates": (ASKED.assign(date=np.tile(DAYS[:2], 24)), "question_id", 24, {}),
    "long item dates": (ASKED.assign(date=DAYS.repeat(4)), "question_id", 24, {"date": "date"}),
}


@pytest.mark.parametrize("kind", KINDS)
def test_what_is_found(arrived, kind):
    frame, key, n_rows, found = KINDS[kind]
    table = arrived(frame).table
    assert (list(table.frame), table.frame.index.name, len(table.frame)) == (["a", "b"], key, n_rows)
    assert sources(table) == found
    scores = frame.select_dtypes(float).iloc[:, 0]
    rows = scores.index[pd.Index(scores.round(9)).get_indexer(table.frame["a"].round(9))]
    for name, column in table.found.items():
        assert column.tolist() == frame.loc[rows, name].tolist()


@pytest.mark.parametrize(("name", "labels"), [("ticker", SHOPS), ("outlet", [205, 101, 7, 33, 48, 60])])
def test_any_labels_that_cross_the_dates_are_groups(name, labels):
    assert sources(items(crossed("a", "b", date=DAYS, **{name: labels})).table) == {name: "group"}


@pytest.mark.parametrize("name", ["seed", "day", "topic", "user"])
def test_right_and_wrong_are_scores_under_any_name(arrived, name):
    assert list(arrived(WIDE.assign(**{name: [1, 0, 1] * 8})).table.frame) == ["a", "b", name]


def test_labels_in_numbers_and_words(arrived):
    levels = ["1", "2", "3", "4", "5", "6+"] * 4
    assert sources(arrived(WIDE.assign(category=levels)).table) == {"category": "slice"}
    with refused("bad_value", option("groups", "level")):
        items(WIDE.assign(level=levels))
    assert items(WIDE.assign(level=levels), groups="level").beside["groups"].tolist() == levels


def published(role):
    (row,) = [
        line
        for line in (ROOT / "docs" / "input-files.md").read_text("utf-8").splitlines()
        if line.startswith(f"| {role} |")
    ]
    return re.findall("`(.+?)`", row.split("|")[-2])


@pytest.mark.parametrize(
    ("title", "role", "frame"),
    [
        ("Date", "date", crossed("a", "b", x=[20240301, 20240102, 20240215])),
        ("Item", "item", crossed("a", "b", x=[7, 3, 9], k=range(2)).drop(columns="k")),
        ("Candidate", "candidate", crossed("r", q=list("uvw"), x=["a", "b"])),
        ("Value", "score", LONG.rename(columns={"score": "x"}).assign(other=0.5)),
        ("Seed", "seed", SEEDED.rename(columns={"seed": "x"})),
        ("Fold", "fold", WIDE.assign(x=np.arange(24) % 4)),
        ("Slice", "slice", WIDE.assign(x=np.arange(24) % 4)),
    ],
)
def test_the_published_names_give_their_roles(title, role, frame):
    roles = {name: items(frame.rename(columns={"x": name})).table.roles[name].role for name in published(title)}
    assert set(roles.values()) == {role}, roles


def test_a_label_has_one_spelling(arrived):
    with refused("ambiguous", "'outlet'", "'S0'"):
        arrived(PANEL.assign(outlet=["S0", *PANEL["outlet"][1:]]))
    models = ["e\u0301", "b"] + ["\u00e9", "b"] * 23
    assert arrived(LONG.assign(model=models)).table.frame.shape == (24, 2)


def test_an_index_has_its_sources():
    by_topic = items(WIDE.assign(kind=topics).set_index(["kind", "item"])).table
    assert sources(by_topic) == {"kind": "slice"}
    for levels in (["outlet", "date"], ["date", "outlet"]):
        assert sources(items(PANEL.set_index(levels)).table) == {"outlet": "group"}
    assert sources(items(BY_SEED.set_index(["item", "seed"])).table) == {"seed": "seed"}
    stamped = SAMPLED.assign(when=stamps).set_index(["question_id", "when"])
    for frame in (stamped, stamped.rename_axis([None, None]), stamped.reset_index("when")):
        assert items(frame).table.frame.index.tolist() == SAMPLED["question_id"].tolist()
        assert rd.leaderboard(frame, n_draws=39).n == 24


def test_a_column_that_an_option_names_is_not_found(arrived, saved):
    frame = WIDE.assign(kind=topics)
    named = arrived(frame, groups="kind")
    assert (named.table.found, named.beside["groups"].tolist()) == ({}, frame["kind"].tolist())
    assert read_file(str(saved(frame)), Reading(exclude=("kind",)), Purpose("items")).found == {}


def test_repeats_keep_every_value(arrived):
    ragged = SEEDED[(SEEDED["model"] == "a") | (SEEDED["seed"] > 0)].sample(frac=1, random_state=0)
    ragged = ragged.assign(seed=ragged["seed"] + 10 * (ragged["model"] == "b"))
    assert_same_runs(arrived(ragged).table, ragged)
    assert "seeds" not in arrived(ragged, seeds="seed").beside
    gapped = ragged[(ragged["item"] != "q3") | (ragged["model"] == "a")]
    assert_same_runs(arrived(gapped, shared=True).table, gapped[gapped["item"] != "q3"])


def test_repeats_follow_their_dates_and_their_candidates(arrived, saved):
    dated = crossed("score", model=["a", "b"], seed=range(3), date=DAYS[::-1])
    assert_same_runs(arrived(dated).table, dated.rename(columns={"date": "item"}))
    chosen = read_file(str(saved(SEEDED)), Reading(exclude=("a",)), Purpose("items"))
    assert_same_runs(chosen, SEEDED[SEEDED["model"] == "b"])


def test_only_a_run_that_spans_the_items_is_a_seed(arrived):
    assert arrived(SEEDED.drop(columns="seed")).table.repeats is None
    assert arrived(SEEDED.assign(seed=np.arange(144) * 17)).table.repeats is None
    sampled = crossed("score", model=["a", "b"], seed=range(3), sample=range(2), item=QUESTIONS)
    means = sampled.groupby(["model", "seed", "item"], as_index=False)["score"].mean()
    assert_same_runs(arrived(sampled).table, means)


def test_seeds_that_differ_give_one_row_of_means(arrived):
    long = pd.DataFrame(
        {"model": list("aaabb"), "seed": [1, 2, 3, 4, 5], "accuracy": [0.1, 0.2, 0.6, 0.4, 0.8]}
    )
    by_run = long.assign(run_id=list("vwxyz")).drop(columns="seed")
    for frame in (long, by_run, long.pivot_table("accuracy", "seed", "model").reset_index()):
        table = arrived(frame).table
        assert table.frame.to_numpy().tolist() == [pytest.approx([0.3, 0.6])]
        assert_same_runs(table, long.rename(columns={"accuracy": "score"}).assign(item=0))


def test_seeds_and_weights_by_name_or_by_row():
    long = SEEDED.rename(columns={"seed": "init"}).assign(size=np.tile(np.arange(24.0), 6))
    by_row = {"seeds": long["init"].to_numpy(), "weights": long["size"].to_numpy()}
    for found in (items(long, seeds="init", weights="size"), items(long[["item", "model", "score"]], **by_row)):
        assert_same_runs(found.table, long, "init")
        assert {name: list(one) for name, one in found.beside.items()} == {"weights": list(range(24))}
    alone = items(pd.DataFrame({"model": list("aabbb"), "accuracy": [0.1, 0.3, 0.4, 0.5, 0.9]}), seeds=range(5))
    assert alone.table.frame.to_numpy().tolist() == [pytest.approx([0.2, 0.6])]
    wide = BY_SEED.assign(init=np.tile([0, 1, 9999], 24)).drop(columns="seed")
    for found in (items(wide, seeds="init"), items(wide.drop(columns="init"), seeds=wide["init"].tolist())):
        assert (list(found.table.frame), list(found.beside["seeds"])) == (["a", "b"], wide["init"].tolist())


def test_predictions_of_each_seed_stay_apart():
    found = items(SEEDED.assign(truth=np.tile(np.arange(24.0), 6)), y="truth")
    assert (len(found.table.frame), found.table.repeats, sources(found.table)) == (72, None, {"seed": "seed"})


def test_the_dates_of_a_long_tables_items_count_as_a_wide_tables_do():
    days = pd.date_range("2024", periods=100).repeat(2)
    wide = crossed("a", "b", order_id=range(1000, 1200)).assign(date=days)
    long = wide.melt(["order_id", "date"], var_name="model", value_name="score")
    found, expected = (rd.leaderboard(each, n_draws=99, rng=0) for each in (long, wide))
    pd.testing.assert_frame_equal(found.table, expected.table)
    assert found.block == expected.block is not None


def test_a_long_frame_is_named():
    nameless = LONG.set_axis(["p", "q", "r"], axis=1)
    with refused("ambiguous", option("long")):
        items(nameless)
    assert items(nameless, long=("p", "q", "r")).table.frame["b"].tolist() == LONG["score"][1::2].tolist()


@pytest.mark.parametrize("is_read", [False, True])
def test_stacked_benchmarks_keep_their_sources(saved, is_read):
    parts = {"x": SEEDED.assign(kind=topics), "y": SEEDED.assign(item="r" + SEEDED["item"], kind="other")}
    table = items({name: rd.read_table(saved(part)) if is_read else part for name, part in parts.items()}).table
    assert_same_runs(table, pd.concat(parts.values()))
    assert table.found["kind"][:24].tolist() == topics(WIDE).tolist()


class TestAFrameThatWasReadAndChanged:
    @pytest.mark.parametrize("columns", [["item", "kind", "a", "b"], ["a", "b", "kind"]], ids=["named", "not"])
    def test_its_slices_follow_its_rows(self, saved, tmp_path, columns):
        whole = WIDE.assign(kind=topics)
        frame, kinds = rd.read_table(saved(whole[columns])), whole["kind"].to_numpy()
        frame.to_parquet(tmp_path / "kept.parquet")
        order = np.random.default_rng(0).permutation(24)[:15]
        for changed, expected in [
            (frame.iloc[order], kinds[order]),
            (frame.head(10)[["b"]], kinds[:10]),
            (100 - 100 * frame, kinds),
            (frame.set_axis(["x", "y"], axis=1), kinds),
            (frame.reset_index(drop=True), kinds),
            (pd.read_parquet(tmp_path / "kept.parquet"), kinds),
        ]:
            assert items(changed).table.found["kind"].tolist() == list(expected)
        assert items(frame.T).table.found == {}
        for rows in (order, np.arange(24)[::-1]):
            with refused("mismatch", "'kind'"):
                items(lost := frame.iloc[rows].reset_index(drop=True))
        lost.attrs = {}
        assert items(lost).table.found == {}

    def test_its_repeats_follow_its_cells(self, saved):
        frame = rd.read_table(saved(SEEDED))
        some = SEEDED[SEEDED["item"].isin(QUESTIONS[::2]) & (SEEDED["model"] == "b")]
        assert_same_runs(items(frame.loc[QUESTIONS[::2][::-1], ["b"]]).table, some)
        assert_same_runs(items(1 - frame).table, SEEDED.assign(score=1 - SEEDED["score"]))
        assert_same_runs(items(frame.rename(columns={"a": "c"})).table, SEEDED.replace({"a": "c"}))
        for changed in (frame.round(1), frame.assign(c=frame["a"] ** 2)):
            with refused("mismatch", "'seed'"):
                items(changed)
        rounded = pd.read_csv(saved(SEEDED)).round(1)
        assert sorted(items(rounded).table.repeats.values) == sorted(rounded["score"])

    def test_it_gives_the_files_own_result(self, saved):
        for frame in (SEEDED, BY_SEED, PANEL, LONG_PANEL, WIDE.assign(kind=topics)):
            expected = answer("leaderboard", path := saved(frame), "--seed", 0, "--draws", 99)
            assert (
                rd.leaderboard(rd.read_table(path), rng=0, n_draws=99).to_dict()["table"] == expected["table"]
            )


class TestRealKinds:
    def test_a_forecast_panel(self, arrived):
        found = arrived(pd.read_csv(FAULTS / "panel_forecasts.csv"), y="y")
        errors = np.abs(found.values - found.beside["y"]).mean(axis=1)
        assert dict(zip(found.table.frame, errors.round(4), strict=True)) == {
            "Smooth": 1.9382,
            "Boosted": 2.2727,
        }
        assert (found.table.frame.index.name, sources(found.table)["unique_id"]) == ("ds", "group")

    def test_a_forecast_panel_needs_its_true_values(self, arrived):
        with refused("ambiguous", option("y", "y")):
            arrived(pd.read_csv(FAULTS / "panel_forecasts.csv"))

    @pytest.mark.parametrize("periods", [DAYS, range(12)], ids=["dates", "numbers"])
    def test_forecasts_with_intervals_from_windows_that_overlap(self, arrived, periods):
        cutoffs = pd.date_range("2023-12-01", periods=2)
        frame = crossed("y", "a", "a-lo-80", "a-hi-80", "b", cutoff=cutoffs, unique_id=range(6), ds=periods)
        if periods is not DAYS:
            frame["cutoff"] = frame["cutoff"].dt.day + 20
        table = arrived(frame, y="y").table
        assert (list(table.frame), len(table.frame), sources(table)["unique_id"]) == (["a", "b"], 144, "group")
        assert table.frame.index.name == "ds" if periods is DAYS else sources(table)["ds"] == "slice"

    def test_a_benchmark_of_frameworks(self, arrived):
        table = arrived(pd.read_csv(FAULTS / "automl_results.csv")).table
        assert table.frame.mean().round(4).to_dict() == {"autoA": 0.743, "autoB": 0.7221, "autoC": 0.7038}
        assert (len(table.frame), table.repeats, table.stated.score) == (12, None, "acc")
        assert (table.found, table.roles.get("utc", ("unused",))[0]) == ({}, "unused")

    def test_a_corpus(self, arrived):
        long = pd.read_csv(FAULTS / "corpus_wer.csv")
        with refused("ambiguous", "'errors'", "'wer'", option("weights", "words")):
            items(long)
        wide = long.pivot_table("wer", ["id", "words"], "model").reset_index()
        for frame in (long.drop(columns="errors"), wide):
            with refused("ambiguous", option("weights", "words")):
                arrived(frame)
            found = arrived(frame, weights="words")
            rates = np.average(found.values, axis=1, weights=found.beside["weights"]).round(4)
            assert dict(zip(found.table.frame, rates, strict=True)) == {"hush": 0.1092, "echo": 0.1327}
        agreeing = arrived(wide.assign(echo=wide["hush"] + 0.01)).table
        assert (set(agreeing.frame), codes(agreeing)[-1]) == ({"hush", "echo"}, "unused_weights")
