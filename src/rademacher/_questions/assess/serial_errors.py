"""Whether undated rows behave as a time series, in which a row's neighbours give its label away."""

import math

from rademacher import _engine
from rademacher._pipelines.autocorrelation import BEYOND_CHANCE
from rademacher._pipelines.folds import Folds
from rademacher._pipelines.refit import Refit
from rademacher._questions.assess.capacity import Capacity
from rademacher._questions.bound.result import Bound


def contradict(limit: Bound | None, name: str, refit: Refit, run: _engine.Run) -> bool:
    """On unbroken stretches of rows the model errs more than the `limit`, and than on shuffled folds.

    Independent rows give the same error both ways, but for chance.
    """
    from sklearn.model_selection import KFold

    def error(called: str, folds: Folds) -> float:
        return Capacity(f"{name} on {called}", refit, run.seed).cross_validated(folds, None, run)[0]

    rows, unbroken = refit.rows, Folds(None, refit.rows)
    on_stretches = error("unbroken stretches", unbroken)
    if limit and on_stretches <= limit.value:
        return False
    shuffled = error("shuffled folds", Folds(KFold(unbroken.splitter.n_splits, shuffle=True), rows))
    # Of one row's loss: a coin flip, or the square of a normal error.
    variance = on_stretches * (1 - on_stretches) if rows.classify else 2 * on_stretches**2
    return on_stretches - shuffled > BEYOND_CHANCE * math.sqrt(variance / rows.n)
