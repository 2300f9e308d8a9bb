"""From text to values: numbers, dates, gaps and classes."""
