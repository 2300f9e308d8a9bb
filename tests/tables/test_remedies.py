"""Each remedy that a message names, followed to the right answer. A new message gets a row in `CASES`."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pytest
from logs import written
from paths import FAULTS, RUNS
from support import answer, assert_names, refused, run_or_raise

RNG = np.random.default_rng(0)
ITEMS = pd.Index([f"q{at}" for at in range(60)], name="id")
DAYS = pd.bdate_range("2024-01-01", periods=60, name="date")
RIGHT = pd.DataFrame(RNG.random((60, 2)) < [0.8, 0.4], ITEMS, ["a", "b"]).astype(int)
RATINGS = pd.DataFrame({"a": RNG.integers(6, 11, 60), "b": RNG.integers(1, 9, 60)}, ITEMS)
RISKS = pd.DataFrame(RNG.random((60, 2)).round(3), ITEMS, ["a", "b"])
RETURNS = pd.DataFrame(RNG.normal(0, 0.01, (60, 2)).round(5), DAYS, ["a", "b"])
Y, IS_EARLY = RIGHT["b"], np.arange(60) < 10
BRIER = RISKS.sub(Y, axis=0).pow(2).mean()


@dataclass(frozen=True)
class Case:
    """`remedies` has the flags that the message names, and each candidate's score once they are given.

    A table is a path, a frame, or a dict of one frame a model. A remedy that is no flag comes with a new table.
    """

    table: Any
    remedies: dict[str, Any]
    command: str = "leaderboard"
    code: str = "ambiguous"  # of the error, or of the note that withholds the verdict
    unnamed: str = ""  # what the user knows, such as the name of the score


@dataclass(frozen=True)
class Instead:
    table: Any
    scores: Any


def stacked(wide, value="score"):
    return (
        wide.reset_index().melt(wide.index.name, var_name="model", value_name=value).set_index(wide.index.name)
    )


def by_model(long):
    return {model: rows.drop(columns="model") for model, rows in long.groupby("model")}


def sharpe(returns):
    return returns.mean() / returns.std()


def early(table, cell):
    return table.assign(a=table["a"].astype(object).mask(IS_EARLY, cell)).infer_objects()


CODED, GRADES = early(RATINGS, -1), early(RIGHT.map("IC".__getitem__), "skipped")
FLAGGED = stacked(early(RATINGS, 0)).assign(judge_failed=np.arange(120) < 10)
FOR_CODE = {"--shared-items": RATINGS[10:].mean(), "--not-na -1": CODED.mean()}
FOR_FLAG = {"--shared-items": RATINGS[10:].mean(), "--exclude judge_failed": early(RATINGS, 0).mean()}
SEEDS = stacked(RISKS[:8].set_axis(pd.RangeIndex(8, name="seed")), "val_f1").reset_index()
LEDGER = pd.read_csv(FAULTS / "backtest_ledger.csv")
PANEL = pd.read_csv(FAULTS / "panel_forecasts.csv")
PANEL_ERRORS = PANEL[["Smooth", "Boosted"]].sub(PANEL["y"], axis=0).abs().mean()
MEASURES = RISKS.set_axis(["val_acc", "val_f1"], axis=1)
SIDEWAYS = RISKS.T.rename_axis("method")
VOLUME = RETURNS.assign(volume=RNG.integers(1000, 9000, 60))
SEARCH = pd.read_csv(RUNS / "cv_results.csv", index_col=0).filter(like="split").filter(like="test")
BY_SETTING = SEARCH.mean(axis=1).rename(str)
LONG = stacked(RISKS)
TWICE = pd.concat([LONG.assign(kind="x"), LONG.assign(kind="y", score=LONG["score"] / 2)])
SHOPS = pd.concat([RETURNS.assign(outlet=f"s{at}") for at in range(5)]).rename(columns={"a": "mae"})
CORPUS = pd.read_csv(FAULTS / "corpus_wer.csv", index_col=0)
BY_WORD = CORPUS.assign(errors=CORPUS["wer"] * CORPUS["words"]).groupby("model")[["errors", "words"]].sum()
CORPUS_RATES = BY_WORD["errors"] / BY_WORD["words"]

CASES = {
    "a long table with no names": Case(
        LONG.set_axis(["q", "r"], axis=1).rename_axis("p"), {"--long p q r": RISKS.mean()}, unnamed="p q r"
    ),
    "a long table with no items": Case(
        RISKS.set_axis(pd.Index(["x", "y"] * 30, name="model")),
        {"": Instead(RISKS.set_axis(pd.Index(["x", "y"] * 30, name="make")), RISKS.mean())},
    ),
    "a long table with two measures": Case(
        stacked(RISKS, "bleu").assign(chrf=0.5),
        {"--column bleu": RISKS.mean(), "--long id model bleu": RISKS.mean()},
    ),
    "items in two variants": Case(
        pd.concat([RISKS.assign(kind="x"), RISKS.assign(kind="y")]), {"--groups id": RISKS.mean()}
    ),
    "shops, and a model that is called like a score": Case(
        SHOPS, dict.fromkeys(["--groups outlet", "--benchmarks outlet"], SHOPS[["mae", "b"]].mean())
    ),
    "a column that tells repeats apart": Case(
        TWICE,
        {
            "--benchmarks kind": 0.75 * RISKS.mean(),
            "--seeds kind": 0.75 * RISKS.mean(),
            "": Instead(TWICE.query("kind == 'x'"), RISKS.mean()),
        },
    ),
    "a row that came twice": Case(
        pd.concat([LONG, LONG[:1]]),
        {"": Instead(pd.concat([LONG.assign(seed=0), LONG[:1].assign(seed=1)]), RISKS.mean())},
        code="bad_value",
    ),
    "a gap in a long table": Case(
        LONG[1:],
        {"--shared-items": RISKS[1:].mean(), "--exclude a": RISKS[["b"]].mean()},
        code="bad_value",
        unnamed="a",
    ),
    "a corpus's counts and rates": Case(CORPUS, {"--column wer --weights words": CORPUS_RATES}),
    "a corpus's rates": Case(
        CORPUS.drop(columns="errors"),
        {"--weights words": CORPUS_RATES, "--exclude words": CORPUS.groupby("model")["wer"].mean()},
    ),
    "levels in numbers and words": Case(
        RISKS.assign(level=["1", "2", "3", "4", "5+"] * 12),
        dict.fromkeys(["--text level", "--exclude level"], RISKS.mean()),
        code="bad_value",
        unnamed="level",
    ),
    "a column with no header": Case(
        RISKS.set_axis(["", "b"], axis=1), {"": Instead(RISKS, RISKS.mean())}, code="bad_value"
    ),
    "a code for a failed judgement": Case(CODED, FOR_CODE),
    "that code in a long table": Case(stacked(CODED), FOR_CODE),
    "that code in a folder": Case(by_model(stacked(CODED)), FOR_CODE),
    "a far-off code": Case(
        early(RATINGS, 99),
        {"--na 99 --shared-items": RATINGS[10:].mean(), "--not-na 99": early(RATINGS, 99).mean()},
    ),
    "a usual code": Case(early(RATINGS, -999), {"--not-na -999": early(RATINGS, -999).mean()}),
    "a gap": Case(early(RIGHT, None), {"--shared-items": RIGHT[10:].mean()}, code="bad_value"),
    "zeros beside a flag": Case(FLAGGED, FOR_FLAG),
    "that flag in a folder": Case(by_model(FLAGGED), FOR_FLAG),
    "a flag for one model of a wide table": Case(
        early(RATINGS, 0).assign(a_failed=IS_EARLY),
        {"--shared-items": RATINGS[10:].mean(), "--exclude a_failed": early(RATINGS, 0).mean()},
    ),
    "a word among grades": Case(
        GRADES, {"--na skipped --shared-items": RIGHT[10:].mean()}, code="bad_value", unnamed="--shared-items"
    ),
    "a model that mostly has no grade": Case(
        RIGHT.map(["fail", "pass"].__getitem__).assign(c=np.where(IS_EARLY, "pass", "crash")),
        {"--exclude c": RIGHT.mean()},
        code="bad_value",
    ),
    "a word among numbers": Case(
        early(RIGHT, "x"),
        {"--na x --shared-items": RIGHT[10:].mean()},
        code="bad_value",
        unnamed="--shared-items",
    ),
    "true values by their name": Case(
        RISKS.assign(actual=Y), {"--y actual --scoring brier": BRIER}, unnamed="brier"
    ),
    "true values among a long table's models": Case(
        stacked(RISKS.assign(y_true=Y), "value"), {"--y y_true --scoring brier": BRIER}, unnamed="brier"
    ),
    "true values beside a long table's predictions": Case(
        stacked(RISKS, "prediction").join(Y.rename("actual")),
        {"--y actual --scoring brier": BRIER, "--exclude actual": RISKS.mean()},
        unnamed="brier",
    ),
    "true values in words, beside probabilities": Case(
        RISKS.assign(label=Y.map(["no", "yes"].__getitem__)),
        {"--y label --scoring brier": BRIER, "--exclude label": RISKS.mean()},
        unnamed="brier",
    ),
    "true values in words, beside predicted ones": Case(
        RIGHT.assign(gold=Y).map(["cat", "dog"].__getitem__),
        {"--y gold --scoring accuracy": RIGHT.eq(Y, axis=0).mean()},
        unnamed="accuracy",
    ),
    "true values in a panel of forecasts": Case(
        FAULTS / "panel_forecasts.csv", {"--y y --scoring mae": PANEL_ERRORS}, unnamed="mae"
    ),
    "the only column of 0 and 1": Case(
        RISKS.assign(churn=Y),
        {"--y churn --scoring brier": BRIER, "--higher-is-better": RISKS.assign(churn=Y).mean()},
        unnamed="brier",
    ),
    "true values in a folder": Case(
        by_model(stacked(RISKS, "y_pred").join(Y.rename("y_true"))),
        {"--y y_true --scoring brier": Instead(RISKS.assign(y_true=Y), BRIER)},
        unnamed="brier",
    ),
    "a tracker's runs": Case(
        FAULTS / "tracker_export.csv", {"": Instead(RISKS, RISKS.mean())}, code="unsupported"
    ),
    "a tracker's runs with seeds": Case(
        SEEDS.assign(State="finished").rename_axis("Name"),
        {"--long seed model val_f1": RISKS[:8].mean()},
        code="unsupported",
        unnamed="seed model val_f1",
    ),
    "measures as columns": Case(
        MEASURES, {"--column val_acc --column val_f1": MEASURES.mean()}, code="unsupported"
    ),
    "a backtest's ledger": Case(
        FAULTS / "backtest_ledger.csv",
        {
            "--column equity --levels": {"equity": sharpe(LEDGER["equity"].pct_change())},
            "--column strategy_return": {"strategy_return": sharpe(LEDGER["strategy_return"])},
        },
        "audit",
    ),
    "a column that is no curve": Case(
        (100 + RETURNS.cumsum()).assign(b=RIGHT["b"].to_numpy()),
        {"--column a": {"a": sharpe((100 + RETURNS["a"].cumsum()).pct_change())}},
        "audit --levels",
        "bad_value",
        unnamed="a",
    ),
    "a count among returns": Case(VOLUME, {"--exclude volume": sharpe(RETURNS)}, "audit"),
    "models in the rows": Case(SIDEWAYS, {"--transpose": RISKS.mean()}),
    "items that are called methods": Case(RISKS.rename_axis("method"), {"--no-transpose": RISKS.mean()}),
    "dates in the columns": Case(
        RETURNS.T.rename_axis("name"), {"--transpose": sharpe(RETURNS)}, "audit --header"
    ),
    "a mean among transposed items": Case(
        SIDEWAYS.assign(Average=RISKS.mean()), {"--exclude Average": RISKS.mean()}, "leaderboard --transpose"
    ),
    "a count among scores": Case(
        RISKS.assign(tokens=RATINGS["a"]),
        {
            "--exclude tokens": RISKS.mean(),
            "--groups tokens": RISKS.mean(),
            "--weights tokens": RISKS.T @ RATINGS["a"] / RATINGS["a"].sum(),
        },
        code="odd_column",
    ),
    "row numbers among scores": Case(
        RATINGS.assign(number=np.arange(60) * 3), {"--exclude number": RATINGS.mean()}, code="id_column"
    ),
    "a search with two scores": Case(
        SEARCH.join((1 - SEARCH).rename(columns=lambda name: name.replace("score", "other"))),
        {"--column score": BY_SETTING},
    ),
    "a list of trades": Case(
        FAULTS / "trade_list.csv", {"": Instead(RETURNS, sharpe(RETURNS))}, "audit", "unsupported"
    ),
    "thousands or decimals": Case(
        pd.DataFrame({"a": ["1,250", "2,500"] * 30}, ITEMS),
        {"--decimal comma": {"a": 1.875}, "--decimal point": {"a": 1875}},
    ),
}


def saved(table, path):
    if isinstance(table, dict):
        for model, rows in table.items():
            written(path / f"{model}.csv", rows.to_csv())
        return path
    return written(path.with_suffix(".csv"), table.to_csv()) if isinstance(table, pd.DataFrame) else table


def message_of(case, words):
    if case.code.endswith("_column"):
        return answer(*words, "--draws", 99)["reason"]["message"]
    with refused(case.code) as refusal:
        run_or_raise(*words)
    return refusal.error


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_each_remedy_leads_to_the_right_answer(case, tmp_path):
    command, *given = case.command.split()
    path = saved(case.table, tmp_path / "given")
    message = message_of(case, [command, path, *given])
    is_audit = command == "audit"
    for flags, expected in case.remedies.items():
        assert_names(message, *(word for word in flags.split() if word not in case.unnamed.split()))
        table, scores = (path, expected)
        if isinstance(expected, Instead):
            table, scores = saved(expected.table, tmp_path / "instead"), expected.scores
        found = answer(command, table, *given, *flags.split(), "--draws", 99)
        scale = found["periods_per_year"] ** 0.5 if is_audit else 1
        by_name = {row["name"]: row["sharpe" if is_audit else "score"] / scale for row in found["table"]}
        assert by_name == pytest.approx(dict(scores))


def test_a_ledgers_equity_has_its_known_sharpe_ratio():
    found = answer("audit", FAULTS / "backtest_ledger.csv", "--levels", "--column", "equity", "--draws", 99)
    assert (found["n"], round(found["score"], 4)) == (749, 1.2334)
