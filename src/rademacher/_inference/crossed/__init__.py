"""Designs with a second source of noise that runs across the units, such as seeds, dates or folds."""
