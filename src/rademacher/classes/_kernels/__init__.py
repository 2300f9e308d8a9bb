"""Inner loops. All but `layout` and `best_paths` import numba, so a class imports one only to run it."""
