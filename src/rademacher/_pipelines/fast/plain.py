"""What scikit-learn's own fit predicts, in the terms of a batch of one fit."""

from copy import deepcopy
from typing import Any, NamedTuple

import numpy as np

from rademacher._core.labels import Codes
from rademacher._pipelines.estimators import final_step, scikit_learn_name
from rademacher._pipelines.fast import learners
from rademacher._pipelines.fast.fits import Outputs, require


class PlainFit(NamedTuple):
    outputs: Outputs
    rows: Codes  # that it predicted


def plain_fit(fitted: Any, X: Any, rows: Codes) -> PlainFit | None:
    """None if no fast path can stand in for it. Its errors are left for the scorer to meet."""
    try:
        return PlainFit(_outputs(fitted, X), rows)
    except Exception:
        return None


def _outputs(fitted: Any, X: Any) -> Outputs:
    name = scikit_learn_name(fitted)
    require(scikit_learn_name(final_step(fitted)) in (*learners.BY_NAME, "GridSearchCV"))
    if name == "GridSearchCV":
        return _outputs(fitted.best_estimator_, X)._replace(choice=np.array([fitted.best_index_]))
    if name == "Pipeline":
        X = deepcopy(X)  # a step may write to it
        for _, step in fitted.steps[:-1]:
            X = X if isinstance(step, str | None) else step.transform(X)
        return _outputs(fitted[-1], X)
    return learners.BY_NAME[name].plain(fitted, X)  # type: ignore[no-any-return]
