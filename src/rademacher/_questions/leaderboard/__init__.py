"""Models scored on the same items: what `leaderboard` computes with."""
