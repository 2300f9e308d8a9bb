"""A user's model, refitted on other labels: its rows, folds and scores, and the fast paths to them."""
