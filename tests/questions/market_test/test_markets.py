"""What a noise market keeps, and the forms that prices may take."""

import numpy as np
import pandas as pd
import polars as pl
import prices as simulated
import pytest
from support import codes, note_of, refused

import rademacher as rd
from rademacher._questions.market_test import containers

RNG = np.random.default_rng(0)
CLOSE = simulated.dated(simulated.walk(RNG, 300), name="SPY")
BARS, OTHER_BARS = simulated.bars(RNG), simulated.bars(RNG)
FIELDS = ["Open", "High", "Low", "Close"]
COMMON = RNG.normal(0.001, 0.01, (300, 1)) + RNG.normal(0, 0.005, (300, 4))
PANEL = simulated.dated(simulated.compounded(COMMON), columns=["LOW", "OPEN", "C", "late"])
RAGGED = PANEL.mask(
    (np.arange(300)[:, None] < [0, 0, 0, 120]) | (np.arange(300)[:, None] > [300, 200, 300, 300])
)
RAGGED.iloc[[50, 51, 52, 90], 2] = np.nan
WIDE = pd.concat({"LOW": BARS, "KO": OTHER_BARS[40:]}, axis=1, sort=True)
LONG = pd.concat({"LOW": BARS, "KO": OTHER_BARS[40:]}, names=["ticker"]).reset_index()


def seen(prices, n_draws=2):
    """The result, the real prices as the research gets them, and its noise markets."""
    tables = []
    result = rd.market_test(lambda table: tables.append(table) or 0, prices, n_draws=n_draws, rng=0)
    return result, tables[0], tables[1 : n_draws + 1]


def noise(prices):
    return seen(prices)[2][0]


def assert_valid(bars):
    ends = bars[["Open", "Close"]]
    assert not ((ends.max(axis=1) > bars["High"]) | (ends.min(axis=1) < bars["Low"])).any()


def test_a_market_is_what_a_plain_loop_makes():
    for index, market in enumerate(seen(RAGGED)[2]):
        coins = pd.Series(rd.Signs().draw(0, index, index + 1, 300)[0], RAGGED.index)
        for name in RAGGED:
            real = RAGGED[name].dropna()
            returns = real.pct_change()[1:]
            gross = 1 + returns.mean() + coins[returns.index] * (returns - returns.mean())
            gross *= (real.iloc[-1] / real.iloc[0] / gross.prod()) ** (1 / len(gross))
            np.testing.assert_allclose(market[name].dropna(), real.iloc[0] * np.append(1, gross.cumprod()))


def test_it_keeps_drift_sizes_and_correlation_and_loses_the_trend():
    prices = simulated.dated(simulated.trending(RNG, 3000, 2, phi=0.4) * simulated.garch(RNG, 3000, 1))
    market = noise(prices)
    real, flipped = (table.pct_change()[1:] for table in (prices, market))
    np.testing.assert_allclose(market.iloc[[0, -1]], prices.iloc[[0, -1]])
    np.testing.assert_allclose(abs(flipped - real.mean()), abs(real - real.mean()), atol=0.001)
    np.testing.assert_allclose(flipped.corr(), real.corr(), atol=0.005)
    assert abs(flipped[0].autocorr()) < 0.07 < 0.15 < real[0].autocorr()


def test_a_price_that_did_not_move_does_not_and_a_vast_move_leaves_prices_positive():
    prices = CLOSE.asfreq("D").ffill().to_frame().assign(cash=1.0)
    prices.iloc[200:, 0] *= 30
    for market in seen(prices, 8)[2]:
        assert (market > 0).all(axis=None)
        assert (market.diff() == 0).equals(prices.diff() == 0)


def test_a_bar_is_mirrored_with_its_gap_and_stays_valid():
    market = noise(BARS)
    assert_valid(market)

    def parts(bars):
        gap, body = bars["Open"] / bars["Close"].shift(), bars["Close"] / bars["Open"]
        ends = bars[["Open", "Close"]]
        return gap[1:], body[1:], (bars["High"] / ends.max(axis=1))[1:], (ends.min(axis=1) / bars["Low"])[1:]

    (gap, body, above, below), flipped = parts(BARS), parts(market)
    coins = rd.Signs().draw(0, 0, 1, 300)[0, 1:]
    for real, found in zip((gap, body), flipped[:2], strict=True):
        assert np.ptp(found / (real.mean() + coins * (real - real.mean()))) < 1e-12
    np.testing.assert_allclose(flipped[2], np.where(coins > 0, above, below))
    np.testing.assert_allclose(flipped[3], np.where(coins > 0, below, above))
    assert market["Volume"].equals(BARS["Volume"])


TABLES = {
    "series": CLOSE,
    "ragged": RAGGED,
    "single precision": RAGGED.astype({"C": "float32"}),
    "nullable": RAGGED.astype({"C": "Float64", "late": "float64[pyarrow]"}),
    "nullable series": RAGGED["C"].astype("Float64"),
    "periods": PANEL.to_period("D"),
    "zoned and newest first": BARS.tz_localize("Asia/Tokyo")[::-1],
    "two levels": WIDE.swaplevel(axis=1).sort_index(axis=1),
    "long": LONG.astype({"ticker": "category"}).sample(frac=1, random_state=0),
    "long, by index": LONG.set_index(["Date", "ticker"]),
    "dates in a column": BARS.tz_localize("UTC")
    .reset_index()
    .assign(remark=pd.Series("a", range(300), object)),
    "bars with holes": BARS.mask((RNG.random((300, 5)) < 0.1) & [True, True, True, True, False]),
}


@pytest.mark.parametrize("has_blocks", [True, False], ids=["pandas 3", "pandas 2"])
@pytest.mark.parametrize("name", TABLES)
def test_research_gets_the_users_own_kind_of_table(name, has_blocks, monkeypatch):
    if not has_blocks:
        monkeypatch.setattr(containers, "_from_blocks", None)
    prices = TABLES[name]
    _, real, (market, _) = seen(prices)
    same = pd.testing.assert_series_equal if prices.ndim == 1 else pd.testing.assert_frame_equal
    same(real, prices, check_exact=True)
    same(market.isna(), prices.isna())
    assert np.all(market.dtypes == prices.dtypes)
    assert not market.equals(prices)


def test_bars_with_holes_stay_valid():
    assert_valid(noise(TABLES["bars with holes"]))


@pytest.mark.parametrize(
    ("form", "back"),
    [
        (lambda bars: bars.rename(columns=str.lower), lambda bars: bars.rename(columns=str.title)),
        (lambda bars: bars.iloc[::-1, ::-1], lambda bars: bars.iloc[::-1, ::-1]),
        (lambda bars: bars.add_prefix("SPY."), lambda bars: bars.set_axis(BARS.columns, axis=1)),
        (lambda bars: bars.set_axis(list("ohlcv"), axis=1), lambda bars: bars.set_axis(BARS.columns, axis=1)),
        (lambda bars: bars.to_numpy(), np.asarray),
        (lambda bars: bars.to_numpy().tolist(), np.asarray),
        (lambda bars: pl.from_pandas(bars.reset_index()), lambda bars: bars.drop("Date").to_numpy()),
        (lambda bars: WIDE, lambda bars: bars["LOW"]),
        (lambda bars: WIDE.swaplevel(axis=1), lambda bars: bars.xs("LOW", axis=1, level=1)),
        (lambda bars: TABLES["long"], lambda bars: bars.sort_index()[:300][BARS.columns]),
        (lambda bars: TABLES["long, by index"], lambda bars: bars.xs("LOW", level=1)),
    ],
)
def test_every_form_of_bars_gets_the_same_market(form, back):
    market = noise(given := form(BARS))
    assert type(market) is type(given)
    np.testing.assert_allclose(np.asarray(back(market), float), noise(BARS))


def test_a_long_panel_shares_its_coins_by_date():
    long = RAGGED.melt(ignore_index=False, var_name="permno", value_name="prc").dropna().reset_index()
    long["permno"] = long["permno"].map({name: 10001 + at for at, name in enumerate(RAGGED)})
    result, _, (market, _) = seen(long)
    assert (result.n, result.n_assets, result.periods_per_year) == (300, 4, 252)
    np.testing.assert_allclose(market.pivot(index="Date", columns="permno", values="prc"), noise(RAGGED))


@pytest.mark.parametrize("given", [CLOSE.to_numpy("float32"), np.ma.masked_invalid(RAGGED), pl.Series(CLOSE)])
def test_arrays_keep_their_class_shape_and_type(given):
    market = noise(given)
    assert (type(market), market.shape, market.dtype) == (type(given), given.shape, given.dtype)


def test_a_split_is_not_flipped_where_there_is_an_adjusted_close():
    split = np.where(np.arange(300) < 150, 4.0, 1.0)
    raw = BARS[FIELDS].mul(split, axis=0)
    market = noise(raw.join(BARS[FIELDS].add_prefix("Adj ")))
    np.testing.assert_allclose(market.iloc[:, 4:], noise(BARS)[FIELDS])
    np.testing.assert_allclose(market[FIELDS], noise(BARS)[FIELDS].mul(split, axis=0))
    market = noise(raw.assign(**{"Adj Close": BARS["Close"].mask(np.arange(300) == 70)}))
    np.testing.assert_allclose(market[FIELDS], noise(BARS)[FIELDS].mul(split, axis=0))


def test_a_price_within_the_bar_stays_within_it_and_other_columns_are_named():
    prices = BARS.assign(vwap=BARS[FIELDS].mean(axis=1), Dividends=0.0, momentum=BARS["Close"].diff(20))
    result, _, (market, _) = seen(prices)
    assert market["vwap"].between(market["Low"], market["High"]).all()
    assert market[["Dividends", "momentum"]].equals(prices[["Dividends", "momentum"]])
    message = note_of(result, "unchanged_columns").message
    assert ["vwap" in message, "Dividends" in message, "momentum" in message] == [False, False, True]
    assert seen(BARS.assign(**{"SPY Close": CLOSE}))[0].n_assets == 2
    assert seen(PANEL.rename(columns={"late": "Gold Price"}))[0].n_assets == 4


def test_assets_at_different_levels_or_alike_are_no_bars():
    for prices in (PANEL * [1, 10, 0.1, 1], pd.concat([CLOSE] * 4, axis=1, keys=list("abcd"))):
        result = seen(prices.to_numpy())[0]
        assert (result.n_assets, result.has_bars) == (4, False)


def test_whole_prices_become_floats_and_invalid_bars_valid_each_with_a_note():
    cents = (BARS * 100).astype(int)
    cents.iloc[5, 1] = cents.iloc[5, 2]
    result, real, (market, _) = seen(cents)
    assert {"prices_as_floats", "invalid_bars"} <= set(codes(result))
    assert real.dtypes.tolist() == market.dtypes.tolist() == [float] * 4 + [int]
    assert_valid(market)


@pytest.mark.parametrize("prices", [LONG, CLOSE.to_numpy(), RAGGED], ids=["long", "array", "ragged"])
def test_research_that_changes_its_input_spoils_nothing(prices):
    def total(table):
        return np.nansum(table if isinstance(table, np.ndarray) else table.select_dtypes("number"))

    def spoiling(table):
        found = total(table) + (getattr(getattr(table, "index", None), "name", None) == "spoilt")
        if isinstance(table, np.ndarray):
            table[:] = 1
        else:
            table.iloc[:, 2:] = 1
            table.index.name, table["new"] = "spoilt", 1
        return found

    before = prices.copy()
    clean, spoilt = (rd.market_test(one, prices, metric="sum", n_draws=5, rng=0) for one in (total, spoiling))
    assert spoilt.draws.tolist() == clean.draws.tolist()
    assert pd.DataFrame(prices).equals(pd.DataFrame(before))


RETURNS = CLOSE.pct_change().fillna(0.01)
REFUSED = {
    "returns": (RETURNS, refused("bad_value", "'SPY'"), (1 + RETURNS).cumprod()),
    "gross returns": (1 + RETURNS, refused("ambiguous"), (1 + RETURNS).cumprod()),
    "a peg": (1 + RETURNS / 100, refused("ambiguous"), 100 + RETURNS),
    "zeros": (RAGGED.fillna(0), refused("bad_value", "'OPEN'", str(RAGGED.index[201].date())), RAGGED),
    "a signal": (
        PANEL.assign(carry=-1.0),
        refused("bad_value", "'carry'"),
        PANEL.add_suffix(" Close").assign(carry=-1.0),
    ),
    "infinite": (np.append(CLOSE, np.inf), refused("bad_value", "row 300"), CLOSE),
    "short": (CLOSE[:10], refused("too_little_data", 9), CLOSE[:11]),
    "constant": (CLOSE * 0 + 5, refused("too_little_data", 0), CLOSE),
    "no tickers": (LONG.drop(columns="ticker"), refused("ambiguous", str(BARS.index[40].date())), LONG),
    "no dates": (LONG.drop(columns="Date"), refused("ambiguous"), LONG),
    "a missing date": (CLOSE.set_axis(CLOSE.index.where(np.arange(300) != 7)), refused("bad_value", 7), CLOSE),
    "text": (BARS.astype({"Close": str}), refused("bad_value", "'Close'"), BARS),
    "twice": (pd.concat([BARS, BARS], axis=1), refused("ambiguous", "'Open'"), WIDE),
    "a dict": ({"a": BARS}, refused("bad_shape"), pd.concat({"a": BARS}, axis=1)),
    "a path": ("prices.csv", refused("bad_shape"), BARS),
    "a cube": (np.ones((20, 2, 4)), refused("bad_shape"), PANEL),
    "volume alone": (BARS["Volume"], refused("bad_shape", "'Volume'"), BARS[["Close", "Volume"]]),
}


@pytest.mark.parametrize("name", REFUSED)
def test_what_is_no_market_is_refused_and_the_remedy_works(name):
    bad, refusal, mended = REFUSED[name]
    with refusal:
        seen(bad)
    assert not noise(mended).equals(mended)
