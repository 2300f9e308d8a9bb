"""What every result shares: its record, its provenance and its saved form."""
