"""Rows and columns of totals, which would pass for one more period or candidate."""

from itertools import filterfalse, islice

import numpy as np

from rademacher._core import FloatArray, option
from rademacher._core.phrases import Unsaved, quoted
from rademacher._tables.cells.text import DATE, is_number
from rademacher._tables.grid import Grid, spells
from rademacher._tables.names import SUMMARY, TOTAL, names_rows

_PROBE = 200  # rows
_COMPARED_COLUMNS = 30
_COMPARED_CELLS = 300_000
_EDGES = ((0, 3), (1, 2), (0, 2), (1, 1), (0, 1), (1, 0))  # rows above and below, the most first
_FEWEST_BINARY = 7  # rows


def skip_labelled_summaries(grid: Grid, kept: list[str]) -> None:
    """Total counts anywhere. A word such as Mean may be an item, so among items it counts only at the end."""
    texts = grid.names_of("O")
    ends = [*texts[:2], *texts[-1:]]
    for name in dict.fromkeys([*ends, *filter(names_rows, texts)]):
        text = grid.frame[name]
        if name in kept or not spells(text.drop_duplicates(), SUMMARY).any():
            continue
        found = spells(text, SUMMARY).to_numpy()
        rest = text[~found].dropna().iloc[:_PROBE]
        is_numeric = 2 * is_number(rest).sum() > len(rest)
        if is_numeric and name != grid.first_name and not names_rows(name):
            continue
        if not is_numeric and 2 * spells(rest, DATE).sum() <= len(rest):
            found = found & ~text.duplicated(keep=False).to_numpy()  # or else it is a category
            at_end = np.logical_and.accumulate(found[::-1])[::-1] & (2 * rest.nunique() >= len(rest))
            found = at_end | (found & spells(text, TOTAL).to_numpy())
        if found.any():
            more = f" and {found.sum() - 1:,} more like it" if found.sum() > 1 else ""
            row = int(found.argmax())
            skipped = grid.place(row) + Unsaved(f", {quoted(text.iloc[row])}") + more
            grid.info("summary_row", "Skipped " + skipped + ", as a summary.")
            grid.skip_rows(found)


def skip_unlabelled_summaries(grid: Grid, kept: list[str]) -> None:
    """Rows at either end that hold the sum or the mean of the others, more closely than chance would."""
    n_compared = min(_COMPARED_COLUMNS, max(3, _COMPARED_CELLS // len(grid.frame)))
    names = list(islice(filterfalse(names_rows, grid.names_of("iuf")), n_compared))
    if not names or grid.first_name in kept:
        return
    values = grid.frame[names].to_numpy(float)
    for n_above, n_below in _EDGES:
        rest, edge = values[n_above : len(values) - n_below], np.r_[:n_above, -n_below:0]
        if len(rest) >= 3 and all(words := _figures_of(rest, values[edge])):
            for row, word in zip(edge.tolist(), words, strict=True):
                grid.info(
                    "summary_row", f"Skipped {grid.place(row)}, which holds the {word} of the other rows."
                )
            grid.skip_rows(np.isin(np.arange(len(values)), edge % len(values)))
            values = rest
            break
    _refuse_odd_edge(grid, values)


def _figures_of(rest: FloatArray, rows: FloatArray) -> list[str | None]:
    """Which figure of the rest each row holds, if any."""
    with np.errstate(all="ignore"):
        total = np.nansum(rest, axis=0)
        counts = (~np.isnan(rest)).sum(axis=0)
        mean = total / counts
        spread = np.sqrt(np.nansum((rest - mean) ** 2, axis=0) / (counts - 1))
        figures = {
            "sum": (total, spread * len(rest) ** 0.5),
            "mean": (mean, spread),
            "mean in percent": (100 * mean, 100 * spread),
        }

    def figure(row: FloatArray) -> str | None:
        used = np.isfinite(row) & np.isfinite(spread) & (spread > 0)
        # Small whole numbers often add up by chance.
        n_new = int((used & (row != 0) & ~(rest == row).any(axis=0)).sum())
        has_fractions, is_long = bool((row[used] % 1).any()), len(rest) >= 10
        if n_new < 2 - (has_fractions and is_long) or not (is_long or has_fractions or used.sum() > 2):
            return None
        slack = min(10 ** (-6 / n_new), 0.02)
        # A sum's room for rounding can span the ordinary rows, so only a row that stands out is given it.
        stands_out = not ((rest >= row).any(axis=0) & (rest <= row).any(axis=0) | ~used).all()
        for word, (expected, scale) in figures.items():
            if (np.abs(expected[used] - row[used]) <= slack * (scale if stands_out else spread)[used]).all():
                return word
        return None

    return list(map(figure, rows))


def _refuse_odd_edge(grid: Grid, values: FloatArray) -> None:
    """Among labelled rows of 0 and 1, other numbers at an end are figures such as a count or a model's size."""
    is_odd = (values != 0) & (values != 1) & ~np.isnan(values)
    labels = grid.frame.iloc[:, 0]
    if labels.dtype.kind != "O" or len(values) < _FEWEST_BINARY or is_odd[1:-2].any() or not labels.is_unique:
        return
    problem = "whose cells are not 0 or 1 as the others are. Delete that row if it is a summary. "
    advice = "If it is an item, give " + option("text", grid.first_name)
    is_odd_row = is_odd.sum(axis=1) > max(1, values.shape[1] / 2)
    grid.refuse_any(is_odd_row, grid.first_name, problem + advice, "ambiguous")
