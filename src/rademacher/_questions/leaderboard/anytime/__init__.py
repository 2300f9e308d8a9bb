"""The leaderboard with `anytime`: claims that hold at every look at a growing table."""
