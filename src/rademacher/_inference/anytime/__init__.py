"""Limits and p-values that hold at every look at a growing table."""
