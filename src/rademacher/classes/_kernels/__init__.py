"""Inner loops. All but `layout` and `best_paths` import numba, so a class imports one only to run it.

- Exact, two values: the sup is n − 2·(Hamming distance to the nearest hypothesis), so the mean is a distance
  transform of the cube, done a cache-sized slice at a time.
- Exact, real values or repeated rows: equal rows merge into binomially weighted groups. The sups are a max-plus
  product of two halves' signed sums, less the columns that cannot be best.
- Sampled, two values: XOR and popcount on packed bits. Without a vector popcount, carry-save adders leave one
  word in sixteen to count.
- Sampled, real values: tables of the 64 signed sums of six rows.
- Thresholds and stumps: one sort, then running sums with 64 draws across the vector lanes.
- Trees and forests: eight features are sorted at once in a network. Cuts are screened in single precision, and
  the best few are judged in scikit-learn's arithmetic.

The recursion for one-sided thresholds with ties is one part of work, so it shows no progress.
"""
