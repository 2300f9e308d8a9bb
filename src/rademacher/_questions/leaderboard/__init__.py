"""What can be said of the order of models scored on the same items."""

from rademacher._questions.leaderboard import view  # which tells the display how to show a result
from rademacher._questions.leaderboard.call import leaderboard
from rademacher._questions.leaderboard.result import Leaderboard

__all__ = ["Leaderboard", "leaderboard", "view"]
