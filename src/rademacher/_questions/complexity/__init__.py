"""A class's mean best fit to noise: counted, sampled, or limited by a ceiling."""
