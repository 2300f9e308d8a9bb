"""Rows and columns of totals, which would pass for one more period or candidate."""

import re

import numpy as np

from rademacher._tables.cells import is_number
from rademacher._tables.grid import Grid
from rademacher._tables.phrases import listed, quoted
from rademacher._tables.spelling import CANDIDATE_NAME, DATE, SUMMARY, TOTAL, Kind, kind_of, names_rows

_PROBE = 200  # rows
_COMPARED = 30  # columns
_SUMMARY_COLUMN = re.compile(rf"{TOTAL}|(?i:sum|mean|average|avg|overall)")


def skip_labelled_summaries(grid: Grid, as_text: list[str]) -> None:
    """Total counts anywhere. A word such as Mean may be an item, so among items it counts only at the end."""
    texts = grid.names_of("O")
    ends = [*texts[:2], *texts[-1:]]
    for name in dict.fromkeys([*ends, *filter(names_rows, texts)]):
        text = grid.frame[name]
        if name in as_text or not (found := text.str.fullmatch(SUMMARY).to_numpy()).any():
            continue
        rest = text[~found].dropna().iloc[:_PROBE]
        is_numeric = 2 * is_number(rest).sum() > len(rest)
        if is_numeric and name != grid.names[0] and not names_rows(name):
            continue
        if not is_numeric and 2 * rest.str.fullmatch(DATE).sum() <= len(rest):
            found = found & ~text.duplicated(keep=False).to_numpy()  # or else it is a category
            at_end = np.logical_and.accumulate(found[::-1])[::-1] & (2 * rest.nunique() >= len(rest))
            found = at_end | (found & text.str.fullmatch(TOTAL).to_numpy())
        if found.any():
            more = f" and {found.sum() - 1:,} more like it" if found.sum() > 1 else ""
            row = int(found.argmax())
            grid.note(
                "summary_row", f"Skipped {grid.place(row)}, {quoted(text.iloc[row])}{more}, as a summary."
            )
            grid.skip_rows(found)


def skip_unlabelled_summary(grid: Grid) -> None:
    """A last row that holds the sum or the mean of the others, more closely than chance would."""
    names = [name for name in grid.names_of("iuf")[:_COMPARED] if not names_rows(name)]
    if len(grid.frame) < 4 or len(names) < 2:
        return
    rest, last = grid.frame[names].iloc[:-1].astype(float), grid.frame[names].iloc[-1].astype(float)
    with np.errstate(all="ignore"):
        spread = rest.std()
        is_telling = last.notna() & (spread > 0) & np.isfinite(spread)
        rest, last, spread = rest.loc[:, is_telling], last[is_telling], spread[is_telling]
    is_new = ~rest.eq(last).any() & (last != 0)  # small whole numbers often add up by chance
    has_fractions = (last % 1 != 0).any()
    if is_new.sum() < 2 or (len(rest) < 10 and len(last) < 3 and not has_fractions):
        return
    for word, figures, slack in (("sum", rest.sum(), len(rest) ** 0.5), ("mean", rest.mean(), 1)):
        if ((figures - last).abs() <= min(10 ** (-6 / is_new.sum()), 0.02) * spread * slack).all():
            grid.note("summary_row", f"Skipped {grid.place(-1)}, which holds the {word} of the rows above it.")
            grid.skip_rows(np.arange(len(grid.frame)) == len(rest))
            return


def note_doubtful_candidates(grid: Grid, names: list[str], key: str | None) -> None:
    are_dates = len(names) > 2 and all(kind_of(name) is Kind.DATE for name in names)
    if are_dates or (key is not None and key.casefold() != "name" and CANDIDATE_NAME.fullmatch(key)):
        grid.note(
            "maybe_transposed",
            "Each column counts as a candidate, and each row as a period or item. The names suggest the "
            "opposite. If so, transpose the table.",
        )
    if found := [name for name in names if _SUMMARY_COLUMN.fullmatch(name)]:
        grid.note("summary_column", f"{listed(found)} counts as a candidate. If it is a summary, --exclude it.")
