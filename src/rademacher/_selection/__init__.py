"""The best of many columns: what `audit` and `leaderboard` compute with."""
