"""Many fits at once, in NumPy, for the pipelines whose every step is known.

`check` sees only a few folds, so every fit also looks for the known causes of a gap, and a draw that has one is
refitted. If over half of the first draws have one, all are. The causes are:

- a class that is missing from the training rows, or rounding that could decide a class, a sign or a rank;
- a logistic regression that scikit-learn's solver may leave short of the optimum;
- a linear system that is ill-conditioned, or from which scikit-learn could drop a direction by its `tol`;
- for LDA and `SelectKBest`, a constant column whose sums round;
- a tie for the last selected column, the last neighbour, or the best regressor of a grid.

The path is also dropped where it gains nothing: on large sparse tables and, with stratified folds, on tables of
over 300 rows and 300 columns, or for neighbours among several thousand rows.
"""
