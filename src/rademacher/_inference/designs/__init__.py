"""Where the noise comes from: which rows vary together."""
