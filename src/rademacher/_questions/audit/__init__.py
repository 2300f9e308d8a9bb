"""The best of many strategies: what `audit` computes with."""
