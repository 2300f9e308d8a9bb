"""One learner a file, with its settings in `settings.RULES`.

Each has `batched(estimator)`, and `plain(fitted, X)` for the same outputs from scikit-learn's own fit.
"""

from types import ModuleType

from rademacher._pipelines.fast.learners import discriminant, least_squares, logistic, naive_bayes, neighbours

BY_NAME: dict[str, ModuleType] = {
    "GaussianNB": naive_bayes,
    "KNeighborsClassifier": neighbours,
    "KNeighborsRegressor": neighbours,
    "LinearDiscriminantAnalysis": discriminant,
    "LinearRegression": least_squares,
    "LogisticRegression": logistic,
    "Ridge": least_squares,
    "RidgeClassifier": least_squares,
}
