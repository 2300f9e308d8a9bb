"""A long or a transposed grid, turned so that each candidate has a column."""
