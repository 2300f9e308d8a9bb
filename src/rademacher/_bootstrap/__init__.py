"""Resamples and studentised means, for backtests and rankings."""
