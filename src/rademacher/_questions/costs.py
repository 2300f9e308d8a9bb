"""How many draws a class gets, in what batches, and when a run is too long to start."""

from rademacher._core import InputError, Sup
from rademacher._core.contracts import ONE_SECOND
from rademacher.classes._wrappers import SameSup

LONGEST_RUN = 3 * 3600 * ONE_SECOND
_REFITS = 30
_FEWEST_DRAWS, _ENOUGH_DRAWS, _USUAL_DRAWS = 64, 1_000, 10_000
_PATIENCE = 30 * ONE_SECOND  # for enough draws
_BATCH_OPERATIONS = ONE_SECOND / 5  # what the engine aims at
_SHORT_BATCH = ONE_SECOND / 50  # a run leaves up to one batch of lanes empty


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
        way_out = "" if ceiling is None else f", or method='ceiling' (--method ceiling) for R ≤ {ceiling:.4g}"
        raise InputError(
            f"{n_draws:,} draws would take about {operations / ONE_SECOND / 3600:,.0f} hours on {busy} "
            f"worker{'s' * (busy > 1)}, and the limit is about 3. Use fewer draws or more workers{way_out}."
        )


def in_full_lanes(sup: Sup) -> Sup:
    return _FullLanes(sup) if sup.lanes > 1 else sup


class _FullLanes(SameSup):
    """States its cost so that the engine's batches are whole multiples of the kernel's lanes."""

    def operations_per_draw(self) -> float:
        blocks = max(1, int(_SHORT_BATCH / self._inner.operations_per_draw() / self.lanes))
        return _BATCH_OPERATIONS / (blocks * self.lanes + 0.5)
