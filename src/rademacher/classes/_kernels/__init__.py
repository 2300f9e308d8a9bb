"""Compiled inner loops. Importing any of them imports numba, so the classes do it only when they run one."""
