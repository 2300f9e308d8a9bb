"""Guesses at a file's layout, for a table that does not state it."""
