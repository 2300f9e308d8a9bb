"""What the questions answer with: one record each, and its saved form."""
