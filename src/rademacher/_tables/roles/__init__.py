"""From columns to their meaning. `assign` is the one place that gives a column its role."""
