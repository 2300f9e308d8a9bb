"""The best stump, alone and beside refitted learners."""

from rademacher._results import Bound, Complexity
from rademacher._views.bound import status
from rademacher._views.layout import Block, figure, paragraph, table, with_error
from rademacher.classes import Stump


def stump_text(stump: Stump, n: int) -> str:
    errors = f"Training error {figure(stump.train_error)} (exact: {stump.n_errors:,} of {n:,} rows)"
    return f"{paragraph(str(stump), 'Best stump: ')}\n{errors}"


def side_by_side(models: dict[str, tuple[Complexity, Bound]]) -> Block:
    rows = [
        (
            name,
            figure(limit.train_error),
            with_error(measured.value, measured.stderr),
            figure(limit.value, up=limit.certified),
            status(limit),
        )
        for name, (measured, limit) in models.items()
    ]
    return table([("", "training error", "fit to coin flips", "with the bound's terms", ""), *rows], [1, 2, 3])
