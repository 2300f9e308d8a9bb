"""A leaderboard or an audit that has no verdict claims nothing, anywhere, and its remedy works."""

import re

import markets
import numpy as np
import pandas as pd
import pytest
from support import codes, refused, run

import rademacher as rd
from rademacher._inference.dependence import Dependence

RNG = np.random.default_rng(0)
DAYS = pd.bdate_range("2020", periods=500, name="date")
SCORES = pd.DataFrame(RNG.normal([3, 4, 2], 1, (500, 3)), columns=["old", "new", "worst"])
RIGHT = (SCORES > 3) * 1
MARKET = pd.Series(RNG.normal(0.002, 0.01, 501))
FUNDS = pd.DataFrame(MARKET[1:].to_numpy()[:, None] + RNG.normal(0, 0.004, (500, 4)), DAYS).add_prefix("fund")
SMOOTH = pd.DataFrame(markets.autoregressive(0.7)(RNG, 500, 10) / 100, DAYS).add_prefix("fund")
DRIFTING = pd.DataFrame(markets.faint_drift(0.3, 0.98)(np.random.default_rng(4), 250, 20) / 100)
FLOWS = pd.Series(20.0 * (np.arange(500) % 20 == 3), DAYS)
LEVELS = (1000 + RNG.normal(0, 1, 500).cumsum() + FLOWS.cumsum()).to_frame("account")
QUICK = {"n_draws": 999, "rng": 0}
CLAIMS = re.compile(
    r"\b(beaten|beats?|tied|leads|winner|is better|no worse|undecided|survives?|could be|no edge|confidence|"
    r"hurdle|optimism|strongest|rank)\b",
    re.IGNORECASE,
)


def distance(y, prediction):
    return abs(y - prediction).mean()


# By the note's code: a table, the options that leave no verdict, and the same once the remedy is followed.
BOARDS = {
    "folds": (SCORES[:50].add([0, 1, 1]).assign(fold=np.arange(50)), {}, None, {"folds": 5}),
    "few_labels": (SCORES.set_axis(list("xy") * 250), {}, SCORES, {}),
    "unread_dates": (SCORES.set_axis(DAYS.where(np.arange(500) != 7)), {}, None, {"block": 1}),
    "too_persistent": (SCORES.set_axis(DAYS).cumsum(), {}, SCORES.set_axis(DAYS), {}),
    "direction": (
        SCORES[:40],
        {"y": np.arange(40) / 80 + 4, "scoring": distance},
        None,
        {"higher_is_better": False},
    ),
    "id_column": (SCORES.assign(number=np.arange(500) * 3), {}, SCORES.set_axis(np.arange(500) * 3), {}),
    "odd_column": (RIGHT.assign(tokens=np.arange(500) % 7 + 50), {}, RIGHT, {}),
}
AUDITS = {
    "short_block": (SMOOTH, {"block": 1}, {}),
    "benchmark_shifted": (
        FUNDS,
        {"benchmark": MARKET[:-1].to_numpy(), "hedge": True, "risk_free": 0},
        {"benchmark": MARKET[1:].to_numpy(), "hedge": True, "risk_free": 0},
    ),
    "factor_shifted": (
        FUNDS,
        {"factors": MARKET[:-1].to_numpy(), "risk_free": 0},
        {"factors": np.column_stack([MARKET[:-1], MARKET[1:]]), "risk_free": 0},
    ),
    "cash_flows_sign": (LEVELS, {"levels": True, "cash_flows": -FLOWS}, {"levels": True, "cash_flows": FLOWS}),
    "short_history": (DRIFTING, {}, None),
}


def assert_says_nothing(result, code, folder):
    reason = next(note for note in result.notes if note.code == code)
    assert (result.withheld, result.verdict.startswith(f"No verdict: {reason.brief}.")) == (True, True)
    assert CLAIMS.findall(result.to_text(verbose=True).partition("Doubt: ")[0]) == []
    result.save(folder / "result.json")
    assert rd.load(folder / "result.json").to_dict() == result.to_dict()


@pytest.mark.parametrize("code", BOARDS)
def test_a_leaderboard_without_a_verdict(code, tmp_path):
    table, options, mended, remedy = BOARDS[code]
    options = options | {"baseline": "old", "margin": 0.1, **QUICK}
    result = rd.leaderboard(table, **options)
    assert_says_nothing(result, code, tmp_path)
    assert (result.winner, result.better, result.worse, result.no_worse) == (None, (), (), ())
    assert sorted(result.tied) == sorted(result.table.index)
    others = result.table.drop("old")[["p_value", "rank_lower", "rank_upper", "gap_lower", "gap_upper"]]
    assert (others == [1, 1, len(result.table), -np.inf, np.inf]).all(axis=None)
    with refused("unsupported", "withheld"):
        result.items_needed("old", "new")
    assert rd.leaderboard(table if mended is None else mended, **options, **remedy).no_worse == ("new",)


def test_no_benchmark_has_a_winner_and_drifting_scores_have_no_interval():
    result = rd.leaderboard(SCORES.set_axis(DAYS).cumsum(), benchmarks=np.arange(500) % 2, **QUICK)
    assert result.winners == {"0": None, "1": None}
    assert np.isinf(result.table[["lower", "upper"]]).all(axis=None)


def test_a_column_that_may_be_no_model_does_no_harm_if_it_is_beaten_or_vouched_for():
    table = BOARDS["odd_column"][0]
    beaten = rd.leaderboard(table, higher_is_better=False, **QUICK)
    assert (beaten.winner, codes(beaten)) == ("worst", ["odd_column"])
    assert rd.leaderboard(table, baseline="tokens", **QUICK).winner == "tokens"


@pytest.mark.parametrize("code", AUDITS)
def test_an_audit_of_noise_without_a_verdict(code, tmp_path):
    table, options, remedy = AUDITS[code]
    result = rd.audit(table, **options, compare=True, **QUICK)
    assert_says_nothing(result, code, tmp_path)
    assert (result.survivors, result.ideas, result.optimism, result.compare) == ((), (), None, None)
    assert (result.p_value, result.hurdle) == (1, np.inf)
    assert (result.table[["p_adjusted", "p_raw", "lower", "hurdle"]] == [1, 1, -np.inf, np.inf]).all(axis=None)
    if remedy is not None:
        assert ((mended := rd.audit(table, **remedy, **QUICK)).withheld, mended.survivors) == (False, ())


def test_an_edge_that_dependence_cannot_explain_keeps_its_verdict():
    strong = SMOOTH + 0.01
    assert len(rd.audit(strong, block=1, **QUICK).survivors) == 10
    assert len(rd.audit(DRIFTING + 0.04, **QUICK).survivors) == 20
    # A benchmark that is taken off whole has the same mean, whichever period it is matched with.
    assert not rd.audit(FUNDS, benchmark=MARKET[:-1].to_numpy(), **QUICK).withheld


def test_no_figure_or_report_makes_a_claim(tmp_path):
    board = rd.leaderboard(BOARDS["folds"][0], baseline="old", **QUICK)
    for result in (board, rd.audit(SMOOTH, block=1, **QUICK)):
        rd.report(result, path=(path := tmp_path / f"{result.question}.html"))
        page = path.read_text(encoding="utf-8")
        assert re.findall("beaten|could be|no edge|[Hh]urdle [0-9]|Winner|Survivors|simultaneous", page) == []
        assert "with no verdict" in page


@pytest.mark.parametrize(
    ("table", "words"),
    [
        (BOARDS["folds"][0], "leaderboard - --baseline worst --require-better"),
        (BOARDS["folds"][0], "leaderboard - --baseline worst --margin 100 --require-no-worse"),
        (SMOOTH.reset_index(), "audit - --block 1 --require-survivor"),
    ],
)
def test_no_gate_passes(table, words):
    found = run(*words.split(), "--seed", 0, text=table.to_csv(index=False))
    assert (found.exit_code, found.stdout.startswith("No verdict")) == (1, True)


def test_an_error_of_the_users_function_is_shown_and_not_saved():
    def fragile(y, prediction):
        if (y == 0).sum() > 3:
            raise ValueError("password=hunter2")
        return prediction.mean()

    result = rd.leaderboard(SCORES[:40], y=np.arange(40), scoring=fragile, higher_is_better=True, **QUICK)
    assert "hunter2" in result.notes[codes(result).index("failed_resamples")].message
    assert "hunter2" not in str(result.to_dict())


@pytest.mark.parametrize(("missed", "is_withheld"), [(0.45, False), (0.55, True)])
def test_chosen_blocks_may_miss_half_as_much_as_they_show(missed, is_withheld, monkeypatch):
    monkeypatch.setattr(Dependence, "missed", lambda _, blocks: np.full(len(blocks), missed))
    noise = SCORES[["old"]] - SCORES["old"].mean()
    t_of_one = rd.audit(noise + 1, levels=False, **QUICK).table["t"].iloc[0]
    assert rd.audit(noise + 1.9 / t_of_one, **QUICK).withheld == is_withheld
