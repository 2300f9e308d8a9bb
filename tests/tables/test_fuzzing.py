"""Any input gives a table or an InputError.

`PYTHONPATH=tests/helpers python tests/tables/test_fuzzing.py N` runs N cases of each kind.
"""

import datetime
import gzip
import json
import random
import sys
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from mutations import ODD_VALUES, changed, flipped, long_run, places, repacked, spoilt
from paths import SAMPLES
from workbooks import saved, shared_strings, workbook

import rademacher as rd

N_CASES = 150
SAVED = sorted(SAMPLES.glob("*.json"))
FRAME = pd.DataFrame(
    {
        "date": pd.date_range("2024-01-12", periods=5),
        "a": [0.5, -1.25, np.nan, 2, 3.5],
        "b": [1, 0, 1, 1, 0],
        "note": ["x", "a, b", 'say "hi"', "é", None],
    }
)
LONG = FRAME.drop(columns="note").melt("date", var_name="model").dropna()
TYPED = FRAME.assign(
    day=FRAME["date"].astype("date32[pyarrow]"),
    zoned=FRAME["date"].dt.tz_localize("Asia/Tokyo"),
    month=FRAME["date"].dt.to_period("M"),
    kind=pd.Categorical(list("xyxyx")),
    price=[Decimal("1.25")] * 5,
    tokens=[[1, 2]] * 5,
)
RECORD = [("date", "M8[D]"), ("s", "S2"), ("a", ">f2")]
ROWS = [["date", "a", "b"], *([datetime.date(2024, 1, day), day / 7, "=1+1"] for day in range(12, 17))]
TEXTS = {
    "delimited": [
        FRAME.to_csv(index=False),
        LONG.to_csv(sep="\t"),
        "Title\n\nDate;fast;slow\n16.01.2024;(0,4%);0,1%\n15.01.2024;1,2%;#N/A\nTotal;0,8%;0,1%\n\nx;y\n1;2\n",
        "time,a\n2016-12-31T23:59:59+01:00,1\n2016-12-31T23:59:60.5Z,2\n2017-01-01 0:00:01 UTC,4\n",
        'item,a,b\r\nq1,64.6(3.4),1 ± 2\r\n"q\n2",60.1(1.0),3 ± 1\r\nq3,1,\r\n',
        "fast,1,1\nslow,5,6\n202401,1.5,2\n202402,1,-99.99\n202403,2,3\n",
        "1 0.5 2\n3 0.25 1\n",
    ],
    "arff": [
        "% c\n@relation r\n@attribute 'a b' numeric\n@attribute d date \"dd/MM/yyyy HH:mm\"\n"
        "@attribute s string\n@attribute c {no,'y s'}\n@data\n1.5,'01/02/2024 10:00','it\\'s',no\n% c\n"
        "?,'02/02/2024 10:00',x,'y s'\n2,'03/02/2024 11:00',?,no\n"
    ],
    "r table": [
        '"a" "b c" "s"\n"1" 0.5 NA "x y"\n"2" -1 TRUE "say \\"hi\\""\n"3" 2 FALSE "z"\n',
        '"a","b"\n"p",0.5,1\n"q",1.5,0\n',
        "a\tb\n1\t0.5\t1\n2\t0.1\t0\n3\t0.7\t1\n",
    ],
    "json lines": [
        LONG.to_json(orient="records", lines=True, date_format="iso"),
        '{"id": 1, "a": 0.5, "ok": true, "log": {"t": [1]}, "s": "\\ud83d"}\n'
        '{"id": 2, "a": 1, "log": [], "s": "x"}\n',
    ],
}
BINARIES = {
    "parquet": [
        saved(lambda file: TYPED.to_parquet(file, compression=None)),
        saved(LONG.set_index(["model", "date"]).to_parquet),
        saved(FRAME[["a", "b"]].rename_axis("item").to_parquet),
    ],
    "numpy": [
        saved(lambda file: np.save(file, np.eye(3))),
        saved(lambda file: np.save(file, np.array([["ab", "1"], ["c", "2"]]))),
        saved(lambda file: np.save(file, np.array([(9, "x", 1), (10, "y", 2)], RECORD))),
    ],
    "workbook": [workbook(One=ROWS), shared_strings(workbook(Cover=[["Read me"]], Two=ROWS))],
}
OPTIONS = [{}, {}, {"features": True}, {"features": True}, {"columns": "a"}, {"exclude": "a"}, {"text": "a"}]
OPTIONS += [{"decimal": "comma"}, {"header": False}, {"header": True}, {"skip": 1}, {"index": "date"}]
KINDS = [*TEXTS, *BINARIES, "gzip", "saved result"]


def case(kind, rng):
    if kind in TEXTS:
        return spoilt(rng.choice(TEXTS[kind]).encode(), rng)
    if kind == "gzip":
        data = gzip.compress(case(rng.choice(["delimited", "numpy"]), rng), mtime=0)
        return spoilt(data, rng) if rng.random() < 0.5 else data
    if kind == "saved result":
        if rng.random() < 0.3:
            return flipped(rng.choice(SAVED).read_bytes(), rng)
        stored = json.loads(rng.choice(SAVED).read_bytes())
        for _ in range(rng.randint(1, 2)):
            stored = changed(stored, rng.choice(list(places(stored))), rng.choice(ODD_VALUES))
        return json.dumps(stored).encode()
    data = rng.choice(BINARIES[kind])
    if kind == "workbook" and rng.random() < 0.85:
        part = rng.choice(["worksheets/", "worksheets/", "sharedStrings", "workbook.xml", "styles"])
        spoil = rng.choice([spoilt, flipped])
        return repacked(data, lambda name, content: spoil(content, rng) if part in name else content)
    return rng.choice([spoilt, flipped, flipped])(data, rng)


def outcome(kind, seed, path):
    rng = random.Random(f"{kind} {seed}")
    path.write_bytes(case(kind, rng))
    try:
        if kind == "saved result":
            assert str(rd.load(path))
        else:
            assert rd.read_table(path, **rng.choice(OPTIONS)).size
    except rd.InputError:
        return "refused"
    return "read"


@pytest.mark.slow
@pytest.mark.parametrize("kind", KINDS)
def test_any_input_is_read_or_refused(kind, tmp_path):
    assert {outcome(kind, seed, tmp_path / "input") for seed in range(N_CASES)} == {"read", "refused"}


if __name__ == "__main__":
    long_run(outcome, range(int(sys.argv[1])), sys.argv[2:] or KINDS)
