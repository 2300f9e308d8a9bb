"""Limits on the true error: from a complexity, from held-out rows, and for each family of models."""
