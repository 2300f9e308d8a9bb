"""What is measured: a value for each candidate, and each unit's influence on it."""
