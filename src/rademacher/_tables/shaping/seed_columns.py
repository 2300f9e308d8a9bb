"""Columns such as `cnn_seed0` and `cnn_seed1` are runs of one model."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from rademacher._core import info
from rademacher._core.phrases import listed
from rademacher._core.table import Repeats, Table
from rademacher._tables.shaping.repeats import means_by

_SEED = re.compile(r"(?i)[ _./,-]+seed[ _=-]?[0-9]+(?![a-z0-9.])")


def with_seeds_joined(table: Table) -> Table:
    """The seeds of a lone model stay apart, as there is nothing else to compare."""
    names = table.frame.columns
    models, kept = pd.factorize(pd.Index([_SEED.sub("", name) for name in names]))
    if table.repeats or not 1 < len(kept) < len(names):
        return table
    cells = table.frame.to_numpy(float)
    rows, runs = np.nonzero(~np.isnan(cells))
    repeats = Repeats("seed", rows, models[runs], runs, cells[rows, runs])
    means = means_by(rows * len(kept) + repeats.columns, repeats.values, len(cells) * len(kept))[0]
    message = f"Columns such as {listed(names.difference(kept), 2)} are read as seeds of their models. "
    note = info("repeats_averaged", message + "To rank each run, take the word seed out of their names.")
    frame = pd.DataFrame(means.reshape(len(cells), -1), table.frame.index, kept)
    return replace(table, frame=frame, repeats=repeats, notes=(*table.notes, note))
