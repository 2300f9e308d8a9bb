"""From bytes to a grid of named cells, one format a file."""
