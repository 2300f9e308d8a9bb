"""One model's errors, scores and certified limits, or those of several side by side."""

from rademacher._questions.assess import comparison_view, view  # which tells the display how to show a result
from rademacher._questions.assess.call import assess
from rademacher._questions.assess.result import Assessment, Comparison

__all__ = ["Assessment", "Comparison", "assess", "comparison_view", "view"]
