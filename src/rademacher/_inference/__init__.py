"""Resamples, block length and studentised means, for backtests and rankings."""
