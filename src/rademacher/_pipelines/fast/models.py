"""A scikit-learn estimator as a batched one: a learner, a pipeline that ends in one, or a grid of those."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from rademacher._pipelines import estimators, scorers
from rademacher._pipelines.fast import grids, learners
from rademacher._pipelines.fast.fits import Batched, Fits, Outputs, require
from rademacher._pipelines.fast.settings import known_name
from rademacher._pipelines.fast.steps import chained


def batched(estimator: Any, X: Any) -> Batched:
    """`X` is None if earlier steps stand between it and the estimator."""
    name = known_name(estimator)
    if name == "Pipeline":
        *before, last = (step for _, step in estimator.steps)
        if not before:
            return batched(last, X)
        steps, final = chained(before, X), batched(last, None)
        fit, tolerance = partial(_after, steps.apply, final.fit), max(steps.tolerance, final.tolerance)
        return Batched(fit, tolerance, table=steps.table, width=steps.width, searches=final.searches)
    if name == "GridSearchCV":
        return _grid(estimator, X)
    require(name in learners.BY_NAME)
    return learners.BY_NAME[name].batched(estimator)  # type: ignore[no-any-return]


def _after(steps: Callable[[Fits], Fits], final: Callable[[Fits], Outputs], fits: Fits) -> Outputs:
    fits = steps(fits)
    outputs = final(fits)
    return outputs._replace(failed=outputs.failed | fits.failed)


def _grid(search: Any, X: Any) -> Batched:
    from sklearn.model_selection import check_cv

    splitter = check_cv(search.cv, np.arange(2), classifier=bool(estimators.classifies(search)))
    require(not splitter.shuffle or isinstance(splitter.random_state, int))
    candidates = [batched(candidate, X) for candidate in grids.candidates_of(search)]
    first = candidates[0].table
    for other in (candidate.table for candidate in candidates):
        require(
            other is first or (first is not None and other is not None and np.array_equal(first, other, True))
        )
    require(not any(candidate.searches for candidate in candidates))
    widths = [candidate.width or 0 for candidate in candidates]
    return Batched(
        partial(grids.best_of, candidates, splitter, search.scoring or scorers.usual_score(search.estimator)),
        max(candidate.tolerance for candidate in candidates),
        table=first,
        width=max(widths) if all(widths) else None,
        searches=True,
    )
