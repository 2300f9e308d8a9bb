"""A PyTorch network, certified through skorch: once with rows set aside, and once as it was trained.

pip install torch skorch
python examples/pytorch_network.py
"""

import numpy as np
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split
from skorch import NeuralNetClassifier
from torch import nn

import rademacher as rd


class Network(nn.Sequential):
    def __init__(self):
        super().__init__(nn.Linear(64, 64), nn.ReLU(), nn.Linear(64, 10))


def untrained():
    """Given the class and not an instance, skorch starts each fit from new weights."""
    return NeuralNetClassifier(
        Network, criterion=nn.CrossEntropyLoss, lr=0.5, max_epochs=30, train_split=None, verbose=0
    )


X, y = load_digits(return_X_y=True)
X = (X / 16).astype(np.float32)

result = rd.assess(untrained(), X, y, holdout=0.2, n_draws=5, rng=0)
print(result)
network = result.fitted.module_  # the weights that the limit is for
print(f"\nShip this: {network}\n")

X_train, X_test, y_train, y_test = train_test_split(X, y, test_size=0.2, random_state=0)
trained = untrained().fit(X_train, y_train)
result = rd.assess(
    trained, X_train, y_train, test=(X_test, y_test), scoring="balanced_accuracy", n_draws=5, rng=0
)
assert result.fitted is trained
print(result)
