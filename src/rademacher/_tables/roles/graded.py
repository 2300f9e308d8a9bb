"""Which columns of grades in words are scores."""

from collections.abc import Sequence

from rademacher._tables.cells.grades import holding_grades, read_grades
from rademacher._tables.grid import Grid, without
from rademacher._tables.names import CANDIDATE_NAME, VALUE_NAME, counts_repeats, names_rows
from rademacher._tables.options import Reading


def read_graded_scores(
    grid: Grid, reading: Reading, aside: Sequence[str], *, has_one_score: bool = False
) -> None:
    """Beside scores that are numbers, a column of yes and no more likely describes the item."""
    labels = grid.present([*aside, *reading.exclude, *filter(None, [reading.index]), *(reading.long or ())[:2]])
    others = [*labels, *grid.levels, *grid.as_text]
    if not (graded := holding_grades(grid, without(grid.names_of("O"), others))):
        return
    numbers = without(grid.names_of("iuf"), others)
    numbers = [name for name in numbers if not (names_rows(name) or counts_repeats(name))]
    if chosen := grid.present((reading.long or ())[2:] or reading.columns):
        graded = [name for name in graded if name in chosen]
    elif has_one_score or _names_models(grid):
        graded = [] if any(map(VALUE_NAME.fullmatch, numbers)) else graded
    elif len(graded) < len(numbers) or (len(graded) == len(numbers) and not _are_binary(grid, numbers)):
        graded = []
    else:  # a model that mostly crashed is no less a model. A lone letter may be a multiple-choice answer
        words = [word for word in grid.frame[graded[0]].dropna().unique() if len(word) > 1]
        rest = without(grid.names_of("O"), [*others, *graded])
        graded += [name for name in rest if grid.frame[name].isin(words).any()]
    if graded:
        read_grades(grid, graded, reading)


def _names_models(grid: Grid) -> bool:
    return any(not grid.frame[name].is_unique for name in filter(CANDIDATE_NAME.fullmatch, grid.names))


def _are_binary(grid: Grid, numbers: list[str]) -> bool:
    """As other models' are, if those were written as true and false."""
    cells = grid.frame[numbers]
    return not any(map(VALUE_NAME.fullmatch, numbers)) and bool(
        (cells.isin((0, 1)) | cells.isna()).all(axis=None)
    )
