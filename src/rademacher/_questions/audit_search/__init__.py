"""The winner of a search: its candidates, their out-of-fold scores, and how much of the best one is luck."""
