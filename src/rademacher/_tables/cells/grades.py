"""Scores that are written as words, such as C and I, yes and no, or PASS and FAIL."""

from collections.abc import Sequence

import pandas as pd

from rademacher._core import option
from rademacher._core.phrases import listed
from rademacher._tables.cells.text import missing_words
from rademacher._tables.grid import Column, Grid
from rademacher._tables.options import Reading

# P and N are Inspect's, for a partly right answer and for none.
GRADES = {
    **dict.fromkeys(("c", "correct", "yes", "y", "pass", "passed", "true"), 1.0),
    "p": 0.5,
    **dict.fromkeys(("i", "n", "incorrect", "no", "fail", "failed", "false"), 0.0),
}
_PROBE = 200  # rows


def holding_grades(grid: Grid, names: Sequence[str]) -> list[str]:
    """Those columns of text whose cells mostly are. With no top grade, P and N are positive and negative."""
    found, values = [], set[float]()
    for name in names:
        cells = grid.frame[name].dropna().iloc[:_PROBE].tolist()
        grades = [GRADES[word] for cell in cells if (word := str(cell).lower()) in GRADES]
        if 2 * len(grades) > len(cells):
            found.append(name)
            values.update(grades)
    return found if 1 in values or 0.5 not in values else []


def read_grades(grid: Grid, names: Sequence[str], reading: Reading) -> None:
    gaps, meanings = missing_words(reading, among_numbers=True), dict[str, float]()
    columns: dict[str, Column] = {}
    for name in names:
        codes, words = pd.factorize(grid.frame[name].mask(grid.frame[name].isin(gaps)))
        for at, word in enumerate(words):
            if word.lower() not in GRADES:
                gap = "read it as missing with " + option("na", word[:60]) if grid.is_file else "make it NaN"
                advice = "Correct it, " + gap + ", or leave out the column" + grid.with_option("exclude", name)
                grid.refuse_any(codes == at, name, "not a grade as the others are. " + advice)
            meanings[word] = GRADES[word.lower()]
        values = pd.Series([*map(meanings.get, words), None], dtype=float).to_numpy()[codes]
        columns[name] = pd.Series(values, grid.frame.index)
    grid.replace(columns)
    read_as = listed(sorted(meanings.items()), 6, lambda pair: f"{pair[0]} is {pair[1]:g}")
    grid.info("grades", f"Words in {listed(names)} were read as scores: {read_as}.")
