"""Time and memory to read a table, against pandas.read_csv. Each reading runs in a process of its own.

The extra time goes to decoding the whole text and counting each row's cells before pandas parses it. A long
table also has its dates parsed and is made wide. Before pandas 3.1, reading every digit takes a slower parser.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow
import pyarrow.csv
from markdown_tables import heading

REPEATS = 5
PROGRAM = """
import json, logging, re, sys, time
import charset_normalizer, pandas
from rademacher import read_table
from rademacher._tables import intake

def peak():
    return 1024 * int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])

logging.disable()
before, start = peak(), time.process_time()
{"ours": read_table, "pandas": pandas.read_csv}[sys.argv[1]](sys.argv[2])
print(json.dumps([time.process_time() - start, peak() - before]))
"""
rng = np.random.default_rng(0)


def returns(n_rows, n_columns, decimals=None):
    values = rng.normal(0, 0.01, (n_rows, n_columns))
    frame = pd.DataFrame(values if decimals is None else values.round(decimals)).add_prefix("s")
    return frame.set_index(pd.bdate_range("2010-01-01", periods=n_rows).date).reset_index(names="date")


def compare(name, frame, path, line_end=b"\n"):
    options = pyarrow.csv.WriteOptions(quoting_style="none")
    pyarrow.csv.write_csv(pyarrow.Table.from_pandas(frame, preserve_index=False), path, options)
    path.write_bytes(path.read_bytes().replace(b"\n", line_end))
    runs = {"ours": [], "pandas": []}
    for _ in range(REPEATS):
        for reader, figures in runs.items():
            figures.append(json.loads(subprocess.check_output([sys.executable, "-c", PROGRAM, reader, path])))
    (ours, our_peak), (theirs, their_peak) = (np.min(figures, axis=0) for figures in runs.values())
    print(
        f"| {name} | {path.stat().st_size / 1e6:,.0f} MB | {ours:.2f} s | {theirs:.2f} s | {ours / theirs:.2f} "
        f"| {our_peak / 1e6:,.0f} MB | {their_peak / 1e6:,.0f} MB |",
        flush=True,
    )


def main():
    heading("Table", "File", "Time", "Peer's time", "Ratio", "Peak memory", "Peer's memory")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        compare("2,520 × 5,000, every digit", returns(2520, 5000), path)
        compare("2,520 × 5,000, six decimals", returns(2520, 5000, 6), path)
        compare("2,520 × 2,500, six decimals", returns(2520, 2500, 6), path)
        compare("2,520 × 5,000, six decimals, CR LF", returns(2520, 5000, 6), path, b"\r\n")
        compare(
            "2,520 × 5,000, a name with an accent", returns(2520, 5000, 6).rename(columns={"s0": "é"}), path
        )
        compare("2,520 × 500, long", returns(2520, 500, 6).melt("date", var_name="strategy"), path)


if __name__ == "__main__":
    main()
