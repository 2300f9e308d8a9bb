"""Sixty settings of a classifier scored on one validation set, and a test set that shows what was luck.

python examples/model_search.py
"""

import itertools

import pandas as pd
from sklearn.datasets import load_digits
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.model_selection import train_test_split

import rademacher as rd

X, y = load_digits(return_X_y=True)
X_train, X_rest, y_train, y_rest = train_test_split(X, y, train_size=300, random_state=0)

right = {}
for depth, features, seed in itertools.product((4, 8, 16), (2, 4, 8, 16), range(5)):
    model = ExtraTreesClassifier(20, max_depth=depth, max_features=features, random_state=seed)
    right[f"depth {depth}, {features} features, seed {seed}"] = (
        model.fit(X_train, y_train).predict(X_rest) == y_rest
    )
validation, test = pd.DataFrame(right)[:200], pd.DataFrame(right)[200:]

board = rd.leaderboard(validation, rng=0)
print(board)
print(f"\nThe winner scored {board.score:.3f}, or {board.score - board.optimism:.3f} less its optimism.")
print(f"On {len(test):,} images that played no part in the choice it scores {test[board.best].mean():.3f}.")
