"""Known exports, one tool a file, each told by its exact keys."""
