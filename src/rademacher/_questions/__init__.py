"""One folder for each question: its call, options, result, view and methods."""
