"""Running a user's pipeline again on other labels: its rows, folds and scores, and the shortcuts to them."""
