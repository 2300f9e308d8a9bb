"""Several tables as one family of strategies: `dates` lines them up, `repeats` counts each strategy once."""
