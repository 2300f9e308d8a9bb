"""A permutation test from five fits. docs/proofs.md shows that its p-value is exact.

The rows are dealt into six blocks, and each of the last five is predicted by a fit to those before it. Given
those, a block's labels are in random order, so its standing among shuffles of them is uniform, and
independent of the earlier blocks' standings.

Undated rows that look like a series get a second reading, which shifts the labels within stretches of them. It
has no such proof, and its p-value runs low, so it must pass at δ/5.
"""
