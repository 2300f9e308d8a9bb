"""How many draws a class gets, and when a run is too long to start."""

from rademacher._core import InputError, Sup, option
from rademacher._core.contracts import ONE_SECOND
from rademacher._core.phrases import counted

LONGEST_RUN = 3 * 3600 * ONE_SECOND
_REFITS = 30
_FEWEST_DRAWS, _ENOUGH_DRAWS, _USUAL_DRAWS = 64, 1_000, 10_000
_PATIENCE = 30 * ONE_SECOND  # for enough draws


def default_draws(sup: Sup) -> int:
    if sup.kind == "lower":
        return _REFITS
    each = sup.operations_per_draw()
    if _ENOUGH_DRAWS * each > _PATIENCE:
        return _FEWEST_DRAWS * max(1, int(_PATIENCE / each / _FEWEST_DRAWS))
    return max(_ENOUGH_DRAWS, min(_USUAL_DRAWS, 1000 * int(ONE_SECOND / 1000 / each)))


def duration(operations: float) -> str:
    hours = operations / ONE_SECOND / 3600
    return f"about {hours:.0f} hours" if hours < 48 else "days or longer"


def require_affordable(sups: list[Sup], n_draws: int, workers: int, ceiling: float | None) -> None:
    if sups[0].kind == "lower":  # a learner's cost is only a guess
        return
    busy = min(workers, -(-n_draws // sups[0].lanes))
    operations = max(n_draws, sups[0].lanes) * sum(sup.operations_per_draw() for sup in sups) / busy
    if operations > LONGEST_RUN:
        way_out = "" if ceiling is None else ", or " + option("method", "ceiling") + f" for R ≤ {ceiling:.4g}"
        raise InputError(
            f"{n_draws:,} draws would take about {operations / ONE_SECOND / 3600:,.0f} hours on "
            f"{counted(busy, 'worker')}, and the limit is about 3. Use fewer draws with "
            + option("n_draws")
            + " or more workers with "
            + option("n_jobs")
            + way_out
            + ".",
            code="too_large",
        )
