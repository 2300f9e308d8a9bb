"""Showing results. Views read them and compute no statistic."""

from rademacher._views.text import as_text

__all__ = ["as_text"]
