"""A pipeline's real score beside its scores on noise."""

from rademacher._questions.shuffle_test import view  # which tells the display how to show a result
from rademacher._questions.shuffle_test.call import shuffle_test
from rademacher._questions.shuffle_test.result import ShuffleTest

__all__ = ["ShuffleTest", "shuffle_test", "view"]
